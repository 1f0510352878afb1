#pragma once

#include "query/tables/rows.h"

#include <stdio.h>

/* Writes a table's lines one by one, with exact figures in their unit, the same in every locale.
 *
 * Columns that have keys go by those. Any other table gets English titles, and columns for the
 * upper ends of ranges, for depths and for the mark of an estimate, where it has such. */
void iso_table_write_csv (FILE *out, const IsoRows *rows);

/* The same in memory. Fails if there is not enough. */
GBytes *iso_rows_csv (const IsoRows *rows, GError **error);
