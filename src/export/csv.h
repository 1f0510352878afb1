#pragma once

#include <glib.h>

/* Appends one line of cells; a NULL cell is empty. A cell that a spreadsheet would take for a
 * formula gets an apostrophe in front, unless it is a plain number. */
void iso_csv_append_row (GString *csv, const char *const *cells, gsize n_cells);
