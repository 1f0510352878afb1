#include "app/table/rows-csv.h"

#include "export/csv.h"

#include <math.h>

typedef struct {
  const IsoRows *rows;
  bool *ranges; /* for each column */
  bool estimates;
  GPtrArray *cells;
} Sheet;

static void
survey (Sheet *sheet)
{
  const IsoRows *rows = sheet->rows;

  for (gsize line = 0; line < rows->lines.len; line++) {
    IsoRow row = iso_rows_describe (rows, rows->lines.data[line].id);

    for (gsize column = 0; column < rows->columns.len; column++) {
      IsoCell cell = iso_rows_cell (rows, &row, column);

      sheet->ranges[column] |= cell.spread > 0;
      sheet->estimates |= cell.estimated;
    }
  }
}

static void
add_number (Sheet *sheet, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_ascii_formatd (text, sizeof text, value == round (value) ? "%.0f" : "%.15g", value);
  g_ptr_array_add (sheet->cells, isnan (value) ? NULL : g_strdup (text));
}

static void
add_titles (Sheet *sheet)
{
  for (gsize i = 0; i < sheet->rows->columns.len; i++) {
    const IsoColumn *column = &sheet->rows->columns.data[i];
    const char *prefix = column->qualifier != NULL ? column->qualifier : column->implied;
    char *title =
        prefix != NULL ? g_strconcat (prefix, " ", column->title, NULL) : g_strdup (column->title);

    g_ptr_array_add (sheet->cells, title);
    if (sheet->ranges[i])
      g_ptr_array_add (sheet->cells, g_strconcat (title, " At Most", NULL));
  }
  if (sheet->rows->nested)
    g_ptr_array_add (sheet->cells, g_strdup ("Depth"));
  if (sheet->estimates)
    g_ptr_array_add (sheet->cells, g_strdup ("Estimated"));
}

static void
add_line (Sheet *sheet, const IsoLine *line)
{
  const IsoRows *rows = sheet->rows;
  IsoRow row = iso_rows_describe (rows, line->id);
  bool estimated = false;

  for (gsize column = 0; column < rows->columns.len; column++) {
    IsoCell cell = iso_rows_cell (rows, &row, column);

    if (iso_cell_kind_is_number (rows->columns.data[column].kind))
      add_number (sheet, cell.value);
    else
      g_ptr_array_add (sheet->cells, g_strdup (cell.text));
    if (sheet->ranges[column])
      add_number (sheet, cell.value + cell.spread);
    estimated |= cell.estimated;
  }
  if (rows->nested)
    add_number (sheet, line->depth);
  if (sheet->estimates)
    g_ptr_array_add (sheet->cells, g_strdup (estimated ? "true" : "false"));
}

static void
flush (Sheet *sheet, GString *csv)
{
  iso_csv_append_row (csv, (const char *const *) sheet->cells->pdata, sheet->cells->len);
  g_ptr_array_set_size (sheet->cells, 0);
}

GBytes *
iso_rows_csv (const IsoRows *rows)
{
  g_autofree bool *ranges = g_new0 (bool, rows->columns.len);
  g_autoptr (GPtrArray) cells = g_ptr_array_new_with_free_func (g_free);
  Sheet sheet = { rows, ranges, false, cells };
  GString *csv = g_string_new (NULL);

  survey (&sheet);
  add_titles (&sheet);
  flush (&sheet, csv);
  for (gsize line = 0; line < rows->lines.len; line++) {
    add_line (&sheet, &rows->lines.data[line]);
    flush (&sheet, csv);
  }
  return g_string_free_to_bytes (csv);
}
