#pragma once

#include "base/text.h"
#include "base/vector.h"

/* A table of the processed format is an object of columns. One of Gecko's is a list of rows, with a
 * schema that gives each column's place. */

/* The numbers of a column × 10^decimals, with ISO_UNKNOWN for any other value. Empty if there is no
 * such column. */
IsoNumbers iso_firefox_column (IsoText table, const char *name, int decimals);

typedef struct {
  const char *name;
  int decimals;
  IsoNumbers *numbers; /* where to put them */
} IsoFirefoxColumn;

/* The same for several columns of a table that may be long. */
void iso_firefox_columns (IsoText text, const IsoFirefoxColumn *columns, gsize n);

/* ISO_UNKNOWN past the column's end. */
gint64 iso_firefox_cell (const IsoNumbers *column, gint64 row);
