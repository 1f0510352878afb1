#include "app/table/siblings.h"

#include "query/names.h"

#include <math.h>

typedef struct {
  bool by_number;
  bool reversed;
} Sort;

static int
compare_siblings (gconstpointer left, gconstpointer right, gpointer data)
{
  const IsoSibling *a = left;
  const IsoSibling *b = right;
  const Sort *sort = data;

  if (a->missed != b->missed)
    return a->missed - b->missed;
  if (a->unknown != b->unknown)
    return a->unknown - b->unknown;

  int order = sort->by_number ? ISO_COMPARE (b->value, a->value) : strcasecmp (a->text, b->text);

  if (order == 0)
    return ISO_COMPARE (b->total, a->total);
  return sort->reversed ? -order : order;
}

static void
add_sort_key (const IsoRows *rows, const IsoRow *row, IsoSibling *sibling, GPtrArray *names)
{
  IsoCell cell = iso_rows_cell (rows, row, rows->sort_column);
  IsoCellKind kind = rows->columns.data[rows->sort_column].kind;

  sibling->missed = rows->kind->matches_first && iso_rows_miss_search (rows, row);
  sibling->total = row->figures != NULL ? row->figures->total : 0;
  if (iso_cell_kind_is_number (kind)) {
    sibling->unknown = isnan (cell.value);
    sibling->value = kind == ISO_CELL_CHANGE ? fabs (cell.value) : cell.value;
    return;
  }

  sibling->text = kind == ISO_CELL_PATH ? iso_path_last_part (cell.text) : cell.text;
  sibling->unknown = sibling->text[0] == '\0';
  if (kind == ISO_CELL_NAME && row->function != 0 && strchr (cell.text, ' ') != NULL) {
    g_ptr_array_add (names, iso_name_shorten (cell.text, ISO_NAME_NO_RETURN_TYPE));
    sibling->text = names->pdata[names->len - 1];
  }
}

static void
widen_counts (IsoRows *rows, const IsoRow *row)
{
  for (gsize i = 0; i < rows->columns.len; i++) {
    IsoColumn *column = &rows->columns.data[i];

    if (column->kind == ISO_CELL_COUNT)
      column->largest = fmax (column->largest, iso_rows_cell (rows, row, i).value);
  }
}

IsoSiblings
iso_rows_list_children (IsoRows *rows, IsoRowId parent)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_auto (IsoIds) ids = { 0 };
  IsoSiblings siblings = { 0 };

  rows->kind->list_children (rows, parent, &ids);
  iso_vector_reserve (&siblings, ids.len);
  for (gsize i = 0; i < ids.len; i++) {
    IsoRow row = iso_rows_describe (rows, ids.data[i]);
    IsoSibling sibling = { row.id, row.key, row.has_children, row.starts_open };

    widen_counts (rows, &row);
    if (rows->sort_column >= 0)
      add_sort_key (rows, &row, &sibling, names);
    iso_vector_push (&siblings, sibling);
  }
  if (rows->sort_column >= 0) {
    Sort sort = { iso_cell_kind_is_number (rows->columns.data[rows->sort_column].kind),
                  rows->reversed };

    iso_vector_sort (&siblings, compare_siblings, &sort);
  }
  return siblings;
}
