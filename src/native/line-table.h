#pragma once

#include "native/binary.h"

/* That a line has machine code, as a recording says. */
typedef struct {
  guint64 address; /* 0 for anywhere */
  const char *path;
  guint32 line;
} IsoLineClaim;

/* The set of the absolute paths, with no "." or "..", that the binary was compiled from. */
GHashTable *iso_line_table_list_units (IsoBinary *binary);

/* Whether the binary's line tables know one of the files, and have no code for a claim on it. */
bool iso_line_table_contradicts (IsoBinary *binary, const IsoLineClaim *claims, gsize n_claims);
