#pragma once

#include "native/line-header.h"
#include "native/units.h"

/* The code from an address to that of the next row, which may be the same, is of this line. */
typedef struct {
  guint64 address;
  guint32 file;
  guint32 line;
} IsoLineRow;

/* A unit's table of lines. All zeros is an empty one. */
typedef struct {
  ISO_VECTOR (IsoLineRow) all;

  /* Each has some ascending rows, which are followed by one that only says where they end.
   * Code that the linker discarded has none. */
  IsoCodeRanges sequences;
} IsoLineRows;

void iso_line_rows_read (IsoLineRows *rows, const IsoLineHeader *header);
void iso_line_rows_clear (IsoLineRows *rows);

/* The rows of a sequence. */
const IsoLineRow *iso_line_rows_of (const IsoLineRows *rows, const IsoCodeRange *sequence,
                                    gsize *n_rows);

/* NULL if there is no code at the address. */
const IsoLineRow *iso_line_rows_find (const IsoLineRows *rows, guint64 address);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoLineRows, iso_line_rows_clear)
