#include "query/names/purposes.h"
#include "query/names/runtimes.h"
#include "query/tables/columns.h"
#include "query/tables/own-calls.h"
#include "query/tables/row-kinds.h"

#include <glib/gi18n.h>

/* A row's id is its function's. */
typedef struct {
  IsoRows rows;
  IsoFigures *figures;
  IsoFigures *before; /* NULL unless there is a baseline */
  const char *tag;    /* of a function that was given the cost of others */
} HotFunctionRows;

static void
init (IsoRows *rows)
{
  HotFunctionRows *self = (HotFunctionRows *) rows;
  const IsoAnalysis *analysis = rows->query.analysis;

  self->tag = iso_has_named_own_code (analysis) ? _ ("with its library code")
                                                : _ ("with its unnamed callees");
  self->figures = iso_own_call_figures (analysis);
  if (analysis->baseline != NULL)
    self->before = iso_own_call_figures (analysis->baseline);
  iso_columns_add_name (rows, N_ ("Function"));
  rows->sort_column = iso_columns_add_cost (rows, ISO_SELF);
  if (!analysis->flat)
    iso_columns_add_cost (rows, ISO_TOTAL);
  iso_columns_add_function_change (rows);
  iso_columns_add_module (rows);
}

static void
clear (IsoRows *rows)
{
  g_free (((HotFunctionRows *) rows)->figures);
  g_free (((HotFunctionRows *) rows)->before);
}

static bool
is_listed (const IsoAnalysis *analysis, const IsoFigures *figures, IsoFunctionId function)
{
  return figures[function].self != 0 ||
         (analysis->ownership->own_function[function] && iso_figures_present (&figures[function]));
}

static void
list_children (IsoRows *rows, IsoRowId parent, IsoIds *children)
{
  const HotFunctionRows *self = (const HotFunctionRows *) rows;
  const IsoAnalysis *analysis = rows->query.analysis;

  for (IsoFunctionId id = 1; id < analysis->profile->functions.len; id++) {
    if (is_listed (analysis, self->figures, id) ||
        (self->before != NULL && is_listed (analysis->baseline, self->before, id)))
      iso_vector_push (children, id);
  }
}

static void
describe (const IsoRows *rows, IsoRow *row)
{
  const HotFunctionRows *self = (const HotFunctionRows *) rows;
  const IsoAnalysis *analysis = rows->query.analysis;

  row->function = row->id;

  row->figures = &self->figures[row->id];
  row->before = self->before != NULL ? &self->before[row->id] : NULL;
  if (row->figures->self != analysis->functions[row->id].self ||
      (row->before != NULL && row->before->self != analysis->baseline->functions[row->id].self))
    row->tag = self->tag;
  row->name = row->tag != NULL || row->figures->self == row->figures->total
                  ? iso_name_of_call (analysis->profile, row->id)
                  : iso_function_name (analysis->profile, row->id);
  if (row->name != iso_function_name (analysis->profile, row->id) && *row->name == '[')
    row->tag = NULL;
  if (iso_function_only_schedules (analysis->profile, row->id))
    row->tag = _ ("parallel runtime: waits, and hands out work");
}

const IsoRowsKind iso_hot_function_rows = { sizeof (HotFunctionRows), init, clear, list_children,
                                            describe };
