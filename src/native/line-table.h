#pragma once

#include "native/binary.h"

/* That a line has machine code, as a recording says. */
typedef struct {
  guint64 address; /* 0 for anywhere */
  const char *path;
  guint32 line;
} IsoLineClaim;

/* Whether the binary's line tables know one of the files, and have no code for a claim on it.
 *
 * With `units_only`, it judges only the files that it was compiled from, and no headers. That is
 * for claims that may be about other binaries too. */
bool iso_line_table_contradicts (IsoBinary *binary, const IsoLineClaim *claims, gsize n_claims,
                                 bool units_only);
