#include "query/tables/siblings.h"

#include "base/key-sort.h"
#include "query/names/names.h"

#include <math.h>

enum { UNKNOWN = 1, MISSED = 2 };

typedef struct {
  IsoSibling sibling;
  guint8 lateness; /* UNKNOWN and MISSED */
  IsoCost total;
  union {
    double value;
    const char *text; /* what is left of it to sort by */
  };
} Child;

typedef struct {
  Child *children;
  IsoKeyed *order;
  IsoKeyed *scratch;
  gsize n;
  guint64 flip; /* all ones to reverse the order of keys */
} Sort;

typedef struct {
  gsize start;
  gsize end;
} Stretch;

/* Sorts by the first eight bytes, then each stretch that ties by the next eight, and so on. */
static void
sort_by_text (const Sort *sort)
{
  ISO_AUTO_VECTOR (Stretch) ties = { 0 };
  IsoKeyed *order = sort->order;

  iso_vector_push (&ties, (Stretch){ 0, sort->n });
  while (ties.len > 0) {
    Stretch tie = ties.data[--ties.len];

    for (gsize i = tie.start; i < tie.end; i++)
      order[i].key = iso_key_of_text (&sort->children[order[i].index].text) ^ sort->flip;
    iso_key_sort (order + tie.start, sort->scratch, tie.end - tie.start);
    for (gsize start = tie.start, end = start; start < tie.end; start = end) {
      while (end < tie.end && order[end].key == order[start].key)
        end++;
      if (end - start > 1 && (guint8) (order[start].key ^ sort->flip) != '\0')
        iso_vector_push (&ties, (Stretch){ start, end });
    }
  }
}

/* Each sort is stable, so the last counts most. */
static void
sort_children (const Sort *sort, bool by_number)
{
  IsoKeyed *order = sort->order;

  for (gsize i = 0; i < sort->n; i++)
    order[i].key = ~iso_key_of_integer (sort->children[order[i].index].total);
  iso_key_sort (order, sort->scratch, sort->n);

  if (by_number) {
    for (gsize i = 0; i < sort->n; i++)
      order[i].key = ~iso_key_of_double (sort->children[order[i].index].value) ^ sort->flip;
    iso_key_sort (order, sort->scratch, sort->n);
  } else {
    sort_by_text (sort);
  }

  for (gsize i = 0; i < sort->n; i++)
    order[i].key = sort->children[order[i].index].lateness;
  iso_key_sort (order, sort->scratch, sort->n);
}

static bool
may_have_return_type (const char *name)
{
  return strchr (name, ' ') != NULL && strchr (name, '(') != NULL;
}

static void
read_sorted_cell (const IsoRows *rows, const IsoRow *row, Child *child, GPtrArray *names)
{
  IsoCell cell = iso_rows_cell (rows, row, rows->sort_column);
  IsoCellKind kind = rows->columns.data[rows->sort_column].kind;

  child->lateness = iso_row_misses_search (row, rows->query.matches) ? MISSED : 0;
  child->total = row->figures != NULL ? row->figures->total : 0;
  if (iso_cell_kind_is_number (kind)) {
    if (!iso_value_is_known (cell.value))
      child->lateness |= UNKNOWN;
    else
      child->value =
          kind == ISO_CELL_CHANGE ? fabs (iso_value_middle (cell.value)) : (double) cell.value.low;
    return;
  }

  child->text = kind == ISO_CELL_PATH ? iso_path_last_part (cell.text) : cell.text;
  if (child->text[0] == '\0')
    child->lateness |= UNKNOWN;
  if (kind == ISO_CELL_NAME && row->function != 0 && may_have_return_type (cell.text)) {
    g_ptr_array_add (names, iso_name_shorten (cell.text, ISO_NAME_NO_RETURN_TYPE));
    child->text = names->pdata[names->len - 1];
  }
}

static void
widen_counts (IsoRows *rows, const IsoRow *row)
{
  for (gsize i = 0; i < rows->columns.len; i++) {
    IsoColumn *column = &rows->columns.data[i];

    if (column->kind == ISO_CELL_COUNT)
      column->largest =
          fmax (column->largest, iso_value_middle (iso_rows_cell (rows, row, i).value));
  }
}

static guint64
lasting_key (const IsoRows *rows, const IsoRow *row)
{
  GBytes *keys = rows->query.function_keys;

  if (row->function == 0 && row->has_children && row->detail != NULL)
    return iso_pair (G_MAXUINT32, g_str_hash (row->detail));
  if (keys == NULL || row->function == 0 || (row->key != row->function && row->line == 0))
    return row->key;
  return iso_pair (((const guint32 *) g_bytes_get_data (keys, NULL))[row->function], row->line);
}

IsoSiblings
iso_rows_list_children (IsoRows *rows, IsoRowId parent)
{
  g_auto (IsoIds) ids = { 0 };

  rows->kind->list_children (rows, parent, &ids);

  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autofree Child *children = g_new (Child, ids.len);
  g_autofree IsoKeyed *order = g_new (IsoKeyed, 2 * ids.len);
  IsoSiblings siblings = { 0 };

  for (gsize i = 0; i < ids.len; i++) {
    IsoRow row = iso_rows_describe (rows, ids.data[i]);

    children[i] =
        (Child){ { row.id, lasting_key (rows, &row), row.has_children, row.starts_open } };
    order[i].index = i;
    widen_counts (rows, &row);
    if (rows->sort_column >= 0)
      read_sorted_cell (rows, &row, &children[i], names);
  }
  if (rows->sort_column >= 0 && ids.len > 1)
    sort_children (
        &(Sort){ children, order, order + ids.len, ids.len, rows->reversed ? G_MAXUINT64 : 0 },
        iso_cell_kind_is_number (rows->columns.data[rows->sort_column].kind));
  iso_vector_reserve (&siblings, ids.len);
  for (gsize i = 0; i < ids.len; i++)
    iso_vector_push (&siblings, children[order[i].index].sibling);
  return siblings;
}
