#include "query/names/names.h"
#include "query/names/purposes.h"
#include "query/tables/columns.h"
#include "query/tables/function-measures.h"
#include "query/tables/row-kinds.h"

#include <glib/gi18n.h>

/* A row's id is its function's, and groups are numbered on from the last function. */
typedef struct {
  IsoRows rows;
  gsize n_functions;
  const IsoFunctionMeasures *measures;

  /* The metrics have several kinds of evidence. Where one of them has nothing on a function, it may
   * never have measured it, which is not the same as no cost. */
  bool combined;

  bool *group_matches;
  IsoFunctionId *first_member; /* of each group, among the functions that are present */
  IsoFunctionId *next_member;
} FunctionRows;

static void
add_other_metric (IsoRows *rows, const IsoAnalysis *analysis, bool *has_calls)
{
  const char *name = iso_metric_name (analysis->profile, analysis->selection->metric);

  iso_vector_push (&rows->others, iso_analysis_ref (analysis));

  iso_columns_add (rows, (IsoColumn){ N_ ("Self"), ISO_CELL_AMOUNT, iso_other_metric_cell,
                                      iso_other_metric_argument (analysis, ISO_SELF),
                                      .qualifier = name });
  if (!analysis->flat)
    iso_columns_add (rows, (IsoColumn){ N_ ("Total"), ISO_CELL_AMOUNT, iso_other_metric_cell,
                                        iso_other_metric_argument (analysis, ISO_TOTAL),
                                        .qualifier = name });
  if (!*has_calls && iso_analysis_blank_figures (analysis).calls != ISO_UNKNOWN) {
    iso_columns_add (rows, (IsoColumn){ N_ ("Calls"), ISO_CELL_COUNT, iso_other_metric_cell,
                                        iso_other_metric_argument (analysis, ISO_CALLS) });
    *has_calls = true;
  }
}

static bool
function_is_present (const FunctionRows *self, IsoFunctionId function)
{
  const IsoAnalysis *analysis = self->rows.query.analysis;

  for (guint i = 0; i < self->measures->others->len; i++) {
    if (iso_figures_present (
            &((const IsoAnalysis *) self->measures->others->pdata[i])->functions[function]))
      return true;
  }
  return iso_figures_present (&analysis->functions[function]) ||
         (analysis->baseline != NULL &&
          iso_figures_present (&analysis->baseline->functions[function]));
}

static void
gather_members (FunctionRows *self)
{
  const bool *matches = self->rows.query.matches;

  self->group_matches = g_new0 (bool, self->measures->groups->n_groups);
  self->first_member = g_new0 (IsoFunctionId, self->measures->groups->n_groups);
  self->next_member = g_new0 (IsoFunctionId, self->n_functions);
  for (IsoFunctionId function = self->n_functions; function-- > 1;) {
    guint32 group = self->measures->groups->group_of[function];

    if (!function_is_present (self, function))
      continue;
    self->next_member[function] = self->first_member[group];
    self->first_member[group] = function;
    self->group_matches[group] |= matches != NULL && matches[function];
  }
}

static void
add_detail_columns (FunctionRows *self)
{
  IsoRows *rows = &self->rows;
  const IsoAnalysis *analysis = rows->query.analysis;
  bool has_calls = iso_analysis_blank_figures (analysis).calls != ISO_UNKNOWN;

  for (guint i = 0; i < self->measures->others->len; i++)
    add_other_metric (rows, self->measures->others->pdata[i], &has_calls);
  if (self->measures->stats != NULL) {
    iso_columns_add_region_stats (rows, self->measures->stats, self->n_functions);
  } else {
    iso_columns_add_calls (rows);
    iso_columns_add_cost_per_call (rows);
  }
}

static void
init (IsoRows *rows)
{
  FunctionRows *self = (FunctionRows *) rows;
  int variant = rows->query.variant;

  self->n_functions = rows->query.analysis->profile->functions.len;
  self->measures = iso_function_measures_for (&rows->query);
  for (guint i = 0; i < self->measures->others->len; i++) {
    const IsoAnalysis *other = self->measures->others->pdata[i];

    self->combined |= other->metric->evidence != rows->query.analysis->metric->evidence;
  }

  iso_columns_add_name (rows, N_ ("Function"));
  rows->sort_column = iso_columns_add_cost (rows, ISO_SELF);
  if (!rows->query.analysis->flat)
    iso_columns_add_cost (rows, ISO_TOTAL);
  iso_columns_add_function_change (rows);

  add_detail_columns (self);
  if (variant != ISO_GROUP_BY_MODULE)
    iso_columns_add_module (rows);
  if (variant != ISO_GROUP_BY_FILE)
    iso_columns_add_file (rows);
  if (variant >= 0)
    gather_members (self);
}

static void
clear (IsoRows *rows)
{
  FunctionRows *self = (FunctionRows *) rows;

  g_free (self->group_matches);
  g_free (self->first_member);
  g_free (self->next_member);
}

static void
list_children (IsoRows *rows, IsoRowId parent, IsoIds *children)
{
  FunctionRows *self = (FunctionRows *) rows;

  if (self->measures->groups == NULL) {
    for (IsoFunctionId function = 1; function < self->n_functions; function++) {
      if (function_is_present (self, function))
        iso_vector_push (children, function);
    }
  } else if (parent == ISO_ROOT_ROW) {
    for (guint32 group = 0; group < self->measures->groups->n_groups; group++) {
      if (self->first_member[group] != 0)
        iso_vector_push (children, self->n_functions + group);
    }
  } else {
    for (IsoFunctionId function = self->first_member[parent - self->n_functions]; function != 0;
         function = self->next_member[function])
      iso_vector_push (children, function);
  }
}

static void
describe_group (const FunctionRows *self, guint32 group, IsoRow *row)
{
  const char *name = iso_string_pool_get (&self->measures->groups->names, group);

  row->name = group == 0                                       ? C_ ("group", "(none)")
              : self->rows.query.variant == ISO_GROUP_BY_CLASS ? name
                                                               : iso_path_last_part (name);
  row->detail = name;
  row->has_children = true;
  row->starts_open = self->group_matches[group];
  row->figures = &self->measures->group_figures[group];
  row->before = self->measures->group_before != NULL ? &self->measures->group_before[group] : NULL;
}

static void
describe (const IsoRows *rows, IsoRow *row)
{
  const FunctionRows *self = (const FunctionRows *) rows;
  const IsoAnalysis *analysis = rows->query.analysis;

  if (row->id >= self->n_functions) {
    describe_group (self, row->id - self->n_functions, row);
    return;
  }
  row->function = row->id;
  row->name = iso_function_name (analysis->profile, row->id);
  row->tag = iso_function_tag (analysis->profile, row->id);
  if (!self->combined || iso_figures_present (&analysis->functions[row->id]))
    row->figures = &analysis->functions[row->id];
  if (analysis->baseline != NULL)
    row->before = &analysis->baseline->functions[row->id];
  if (self->measures->stats != NULL)
    row->stats = &self->measures->stats[row->id];
  if (self->measures->groups != NULL)
    row->parent_total =
        self->measures->group_figures[self->measures->groups->group_of[row->id]].total;
}

static void
locate (const IsoRows *rows, const IsoIds *stack, IsoIds *keys)
{
  const FunctionRows *self = (const FunctionRows *) rows;

  if (self->measures->groups != NULL)
    iso_vector_push (keys,
                     self->n_functions + self->measures->groups->group_of[iso_vector_last (stack)]);
  iso_vector_push (keys, iso_vector_last (stack));
}

const IsoRowsKind iso_function_rows = {
  sizeof (FunctionRows), init, clear, list_children, describe, locate, .matches_first = true,
};
