#include "config.h"

#include "app/table/rows-text.h"

#include "export/csv.h"
#include "export/terminal.h"

#include <glib/gi18n.h>
#include <math.h>

static char *
qualify (const IsoColumn *column, const char *title)
{
  return column->qualifier != NULL ? g_strconcat (column->qualifier, " ", title, NULL)
                                   : g_strdup (title);
}

char *
iso_column_title (const IsoColumn *column)
{
  return qualify (column, _ (column->title));
}

static char *
cell_words (const IsoRows *rows, const IsoRow *row, gsize column)
{
  IsoCellKind kind = rows->columns.data[column].kind;
  IsoCell cell = iso_rows_cell (rows, row, column);
  g_autofree char *value = iso_cell_format (&cell, kind);
  g_autofree char *share = kind == ISO_CELL_COST ? iso_cell_format_share (&cell) : g_strdup ("");

  return g_strchomp (g_strconcat (value, " ", share, NULL));
}

char *
iso_rows_speak_line (const IsoRows *rows, gsize line)
{
  IsoRow row = iso_rows_describe (rows, rows->lines.data[line].id);
  GString *text = g_string_new (row.name);

  if (row.tag != NULL)
    g_string_append_printf (text, " (%s)", row.tag);
  for (gsize column = 1; column < rows->columns.len; column++) {
    g_autofree char *words = cell_words (rows, &row, column);
    g_autofree char *title = iso_column_title (&rows->columns.data[column]);

    if (words[0] != '\0')
      g_string_append_printf (text, ", %s %s", title, words);
  }
  return g_string_free (text, false);
}

char *
iso_rows_copy_text (const IsoRows *rows, gsize first, gsize last)
{
  GString *text = g_string_new (NULL);
  guint32 least_depth = G_MAXUINT32;

  for (gsize column = 0; column < rows->columns.len; column++) {
    g_autofree char *title = iso_column_title (&rows->columns.data[column]);

    iso_terminal_append (text, title);
    g_string_append_c (text, column + 1 < rows->columns.len ? '\t' : '\n');
  }
  for (gsize line = first; line <= last; line++)
    least_depth = MIN (least_depth, rows->lines.data[line].depth);
  for (gsize line = first; line <= last; line++) {
    IsoRow row = iso_rows_describe (rows, rows->lines.data[line].id);

    g_string_append_printf (text, "%*s", 2 * (int) (rows->lines.data[line].depth - least_depth),
                            "");
    for (gsize column = 0; column < rows->columns.len; column++) {
      g_autofree char *words = cell_words (rows, &row, column);

      iso_terminal_append (text, words);
      g_string_append_c (text, column + 1 < rows->columns.len ? '\t' : '\n');
    }
  }
  return g_string_free (text, false);
}

static char *
exact_number (double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  if (isnan (value))
    return NULL;
  return g_strdup (
      g_ascii_formatd (text, sizeof text, value == round (value) ? "%.0f" : "%.15g", value));
}

static void
flush_csv_row (GString *csv, GPtrArray *cells)
{
  iso_csv_append_row (csv, (const char *const *) cells->pdata, cells->len);
  g_ptr_array_set_size (cells, 0);
}

static void
add_csv_cells (const IsoRows *rows, const IsoRow *row, GPtrArray *cells)
{
  for (gsize i = 0; i < rows->columns.len; i++) {
    const IsoColumn *column = &rows->columns.data[i];
    IsoCell cell = iso_rows_cell (rows, row, i);

    g_ptr_array_add (cells, iso_cell_kind_is_number (column->kind) ? exact_number (cell.value)
                                                                   : g_strdup (cell.text));
    if (column->ranges)
      g_ptr_array_add (cells, exact_number (cell.value + cell.spread));
  }
}

GBytes *
iso_rows_csv (const IsoRows *rows)
{
  g_autoptr (GPtrArray) cells = g_ptr_array_new_with_free_func (g_free);
  GString *csv = g_string_new (NULL);
  bool estimated = rows->query.analysis->estimated;

  for (gsize line = 0; line < rows->lines.len; line++)
    estimated |= iso_rows_describe (rows, rows->lines.data[line].id).estimated;

  for (gsize i = 0; i < rows->columns.len; i++) {
    const IsoColumn *column = &rows->columns.data[i];
    char *title = qualify (column, column->title);

    g_ptr_array_add (cells, title);
    if (column->ranges)
      g_ptr_array_add (cells, g_strconcat (title, " At Most", NULL));
  }
  if (rows->nested)
    g_ptr_array_add (cells, g_strdup ("Depth"));
  if (estimated)
    g_ptr_array_add (cells, g_strdup ("Estimated"));
  flush_csv_row (csv, cells);

  for (gsize line = 0; line < rows->lines.len; line++) {
    IsoRow row = iso_rows_describe (rows, rows->lines.data[line].id);

    add_csv_cells (rows, &row, cells);
    if (rows->nested)
      g_ptr_array_add (cells, exact_number (rows->lines.data[line].depth));
    if (estimated)
      g_ptr_array_add (cells, exact_number (row.estimated || rows->query.analysis->estimated));
    flush_csv_row (csv, cells);
  }
  return g_string_free_to_bytes (csv);
}
