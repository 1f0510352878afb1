#pragma once

#include <glib.h>
#include <stdbool.h>

/* Cells for a terminal, in columns as wide as their widest. A cell longer than any name should be
 * pushes only its own row along. All zeros is an empty table. */
typedef struct {
  GPtrArray *rows; /* each an array of strings */
  guint n_figures; /* so many columns are aligned right, and the rest left */
} IsoTextTable;

void iso_text_table_start_row (IsoTextTable *table);
void iso_text_table_add (IsoTextTable *table, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* The cells added to this row so far are the figures. */
void iso_text_table_end_figures (IsoTextTable *table);

void iso_text_table_append (const IsoTextTable *table, GString *out);
void iso_text_table_clear (IsoTextTable *table);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoTextTable, iso_text_table_clear)
