#pragma once

#include "base/vector.h"
#include "native/bytes.h"

#include <elfutils/libdw.h>

#define ISO_MD5_BYTES 16

typedef struct {
  IsoText name; /* empty where a number stands for no file */
  guint64 folder;
  const guint8 *md5; /* or NULL */
} IsoLineFile;

typedef ISO_VECTOR (IsoLineFile) IsoLineFiles;

/* The start of a unit's table of lines. It points into the sections of the unit's libdw handle.
 *
 * libdw gives the files only with all of the rows, in ten times the time and memory that
 * line-rows.h takes, and it leaves out the checksums. */
typedef struct {
  IsoLineFiles folders;
  IsoLineFiles files;

  IsoBytes program; /* which makes the rows, by the numbers that follow */
  guint8 instruction_size;
  gint8 line_base;
  guint8 line_range;
  IsoBytes n_operands; /* of each standard opcode, from 1 */
} IsoLineHeader;

/* It is left empty if the unit has no table, or a damaged one. */
void iso_line_header_read (IsoLineHeader *header, Dwarf_Die *unit);
void iso_line_header_clear (IsoLineHeader *header);

/* A file with its folder, which may be relative to the unit's; NULL if there is no such file. */
char *iso_line_header_path (const IsoLineHeader *header, guint64 file);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoLineHeader, iso_line_header_clear)
