#include "export/table-csv.h"

#include "base/error.h"
#include "export/csv.h"
#include "export/json.h"

#include <errno.h>

typedef struct {
  FILE *out;
  const IsoRows *rows;
  bool *ranges; /* for each column */
  bool estimates;
  GPtrArray *cells;
} Sheet;

static void
survey (Sheet *sheet)
{
  const IsoRows *rows = sheet->rows;
  bool keyed = rows->columns.data[0].key != NULL;

  for (gsize column = 0; keyed && column < rows->columns.len; column++)
    sheet->ranges[column] = rows->columns.data[column].ranges;
  for (gsize line = 0; !keyed && line < rows->lines.len; line++) {
    IsoRow row = iso_rows_describe (rows, rows->lines.data[line].id);

    for (gsize column = 0; column < rows->columns.len; column++) {
      IsoCell cell = iso_rows_cell (rows, &row, column);

      sheet->ranges[column] |= iso_value_is_range (cell.value);
      sheet->estimates |= iso_value_is_estimate (cell.value);
    }
  }
}

/* Takes over the number or mark, which is written as in JSON. */
static void
add_json (Sheet *sheet, json_object *value)
{
  g_ptr_array_add (sheet->cells, g_strdup (json_object_get_string (value)));
  json_object_put (value);
}

static void
add_titles (Sheet *sheet)
{
  for (gsize i = 0; i < sheet->rows->columns.len; i++) {
    const IsoColumn *column = &sheet->rows->columns.data[i];
    const char *prefix = column->qualifier != NULL ? column->qualifier : column->implied;
    char *title = column->key != NULL ? iso_column_key (column)
                  : prefix != NULL    ? g_strconcat (prefix, " ", column->title, NULL)
                                      : g_strdup (column->title);

    g_ptr_array_add (sheet->cells, title);
    if (sheet->ranges[i])
      g_ptr_array_add (sheet->cells,
                       g_strconcat (title, column->key != NULL ? "_max" : " At Most", NULL));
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
    IsoCellKind kind = rows->columns.data[column].kind;

    if (iso_cell_kind_is_number (kind))
      add_json (sheet,
                kind == ISO_CELL_MARK ? iso_json_mark (cell.value) : iso_json_value (cell.value));
    else
      g_ptr_array_add (sheet->cells, g_strdup (cell.text));
    if (sheet->ranges[column])
      add_json (sheet, iso_json_upper_bound (cell.value));
    estimated |= iso_value_is_estimate (cell.value);
  }
  if (rows->nested)
    add_json (sheet, iso_json_count (line->depth));
  if (sheet->estimates)
    add_json (sheet, json_object_new_boolean (estimated));
}

static void
flush (Sheet *sheet)
{
  g_autoptr (GString) line = g_string_new (NULL);

  iso_csv_append_row (line, (const char *const *) sheet->cells->pdata, sheet->cells->len);
  fwrite (line->str, 1, line->len, sheet->out);
  g_ptr_array_set_size (sheet->cells, 0);
}

void
iso_table_write_csv (FILE *out, const IsoRows *rows)
{
  g_autofree bool *ranges = g_new0 (bool, rows->columns.len);
  g_autoptr (GPtrArray) cells = g_ptr_array_new_with_free_func (g_free);
  Sheet sheet = { out, rows, ranges, false, cells };

  survey (&sheet);
  add_titles (&sheet);
  flush (&sheet);
  for (gsize line = 0; line < rows->lines.len && !ferror (out); line++) {
    add_line (&sheet, &rows->lines.data[line]);
    flush (&sheet);
  }
}

GBytes *
iso_rows_csv (const IsoRows *rows, GError **error)
{
  char *text = NULL;
  size_t size = 0;
  FILE *out = open_memstream (&text, &size);

  iso_table_write_csv (out, rows);
  bool whole = !ferror (out);

  if (fclose (out) == 0 && whole)
    return g_bytes_new_take (text, size);
  free (text);
  iso_fail (error, ISO_ERROR_LIMIT, "%s", g_strerror (ENOMEM));
  return NULL;
}
