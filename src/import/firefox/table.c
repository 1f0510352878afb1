#include "import/firefox/table.h"

#include "base/parallel.h"
#include "import/json/values.h"

#define BYTES_WORTH_SHARING (1 << 20)

typedef struct {
  const IsoFirefoxColumn *columns;
  IsoText schema;
  IsoText rows;
  IsoText *items; /* of each column */
} Table;

static IsoNumbers
column_of_rows (IsoText rows, gint64 place, int decimals)
{
  IsoNumbers column = { 0 };
  IsoText row;

  while (place >= 0 && iso_json_next_item (&rows, &row)) {
    gint64 number = ISO_UNKNOWN, n_taken = 0;

    while (n_taken <= place && iso_json_next_number (&row, decimals, &number))
      n_taken++;
    iso_vector_push (&column, n_taken > place ? number : ISO_UNKNOWN);
  }
  return column;
}

static bool
read_column (gsize index, guint worker, void *context, GError **error)
{
  const Table *table = context;
  IsoFirefoxColumn column = table->columns[index];
  IsoText items = table->items[index];
  IsoNumbers numbers = { 0 };
  gint64 number;

  if (!iso_text_is_empty (table->schema)) {
    gint64 place = iso_json_index (iso_json_find_member (table->schema, column.name));

    numbers = column_of_rows (table->rows, place, column.decimals);
  } else {
    while (iso_json_next_number (&items, column.decimals, &number))
      iso_vector_push (&numbers, number);
  }
  *column.numbers = numbers;
  return true;
}

void
iso_firefox_columns (IsoText text, const IsoFirefoxColumn *columns, gsize n)
{
  g_autofree IsoText *items = g_new0 (IsoText, n);
  g_autofree IsoJsonPick *picks = g_new0 (IsoJsonPick, n + 3);
  Table table = { columns, .items = items };
  bool shared = iso_text_length (text) >= BYTES_WORTH_SHARING;

  picks[0] = (IsoJsonPick){ "schema", &table.schema };
  picks[1] = (IsoJsonPick){ "data", &table.rows };
  for (gsize i = 0; i < n; i++)
    picks[i + 2] = (IsoJsonPick){ columns[i].name, &items[i] };
  iso_json_take_object (&text, picks);
  for (gsize i = 0; !shared && i < n; i++)
    read_column (i, 0, &table, NULL);
  if (shared)
    iso_parallel_for (n, read_column, &table, NULL);
}

IsoNumbers
iso_firefox_column (IsoText table, const char *name, int decimals)
{
  IsoNumbers numbers = { 0 };

  iso_firefox_columns (table, &(IsoFirefoxColumn){ name, decimals, &numbers }, 1);
  return numbers;
}

gint64
iso_firefox_cell (const IsoNumbers *column, gint64 row)
{
  return (guint64) row < column->len ? column->data[row] : ISO_UNKNOWN;
}
