#include "config.h"

#include "app/table/columns.h"
#include "app/table/row-kinds.h"
#include "query/groups.h"
#include "query/names.h"

#include <glib/gi18n.h>

/* A row's id is its function's, and groups are numbered on from the last function. */
typedef struct {
  IsoRows rows;
  gsize n_functions;
  IsoRegionStats *stats;
  GPtrArray *others; /* an analysis for each of the other metrics */

  const IsoGroups *groups; /* the query's memo owns them */
  IsoFigures *group_figures;
  IsoFigures *group_before;
  bool *group_matches;
  IsoFunctionId *first_member; /* of each group, among the functions that are present */
  IsoFunctionId *next_member;
} FunctionRows;

static const IsoFigures *
other_figures (const IsoRows *rows, const IsoRow *row, IsoMetricId metric,
               const IsoAnalysis **analysis)
{
  const GPtrArray *others = ((const FunctionRows *) rows)->others;

  for (guint i = 0; *analysis == NULL || (*analysis)->selection->metric != metric; i++)
    *analysis = others->pdata[i];

  const IsoFigures *figures = &(*analysis)->functions[row->function];

  return row->function != 0 && iso_figures_present (figures) ? figures : NULL;
}

static IsoCell
other_cost_cell (const IsoRows *rows, const IsoRow *row, IsoMetricId metric, IsoFigure figure)
{
  const IsoAnalysis *analysis = NULL;
  const IsoFigures *figures = other_figures (rows, row, metric, &analysis);
  IsoCell cell = iso_cost_cell (analysis->metric, figures, figure);

  cell.estimated = figure == ISO_FIGURE_TOTAL && analysis->estimated;
  return cell;
}

static IsoCell
other_self_cell (const IsoRows *rows, const IsoRow *row, guint32 metric)
{
  return other_cost_cell (rows, row, metric, ISO_FIGURE_SELF);
}

static IsoCell
other_total_cell (const IsoRows *rows, const IsoRow *row, guint32 metric)
{
  return other_cost_cell (rows, row, metric, ISO_FIGURE_TOTAL);
}

static IsoCell
other_calls_cell (const IsoRows *rows, const IsoRow *row, guint32 metric)
{
  const IsoAnalysis *analysis = NULL;
  const IsoFigures *figures = other_figures (rows, row, metric, &analysis);

  return iso_number_cell (figures != NULL ? figures->calls : ISO_UNKNOWN, ISO_UNIT_COUNT);
}

static void
add_other_metric (FunctionRows *self, IsoMetricId metric, bool *has_calls)
{
  IsoRows *rows = &self->rows;
  const IsoAnalysis *main = rows->query.analysis;
  const char *name = iso_metric_name (main->profile, metric);
  g_autoptr (IsoSelection) selection = iso_selection_copy (main->selection);

  selection->metric = metric;

  IsoAnalysis *analysis = iso_analysis_new (main->profile, selection, main);

  g_ptr_array_add (self->others, analysis);
  iso_columns_add (rows, (IsoColumn){ N_ ("Self"), ISO_CELL_AMOUNT, other_self_cell, metric,
                                      .qualifier = name });
  iso_columns_add (rows,
                   (IsoColumn){ N_ ("Total"), ISO_CELL_AMOUNT, other_total_cell, metric,
                                .ranges = iso_analysis_has_ranges (analysis), .qualifier = name });
  if (!*has_calls && iso_analysis_blank_figures (analysis).calls != ISO_UNKNOWN) {
    iso_columns_add (rows, (IsoColumn){ N_ ("Calls"), ISO_CELL_COUNT, other_calls_cell, metric });
    *has_calls = true;
  }
}

static bool
function_is_present (const FunctionRows *self, IsoFunctionId function)
{
  const IsoAnalysis *analysis = self->rows.query.analysis;

  for (guint i = 0; i < self->others->len; i++) {
    if (iso_figures_present (&((const IsoAnalysis *) self->others->pdata[i])->functions[function]))
      return true;
  }
  return iso_figures_present (&analysis->functions[function]) ||
         (analysis->baseline != NULL &&
          iso_figures_present (&analysis->baseline->functions[function]));
}

static void
measure_groups (FunctionRows *self)
{
  IsoRowsQuery *query = &self->rows.query;

  if (query->memo == NULL) {
    IsoGroups *groups = iso_groups_new (query->analysis->profile, query->variant);

    query->memo = g_bytes_new_with_free_func (groups, sizeof *groups,
                                              (GDestroyNotify) iso_groups_free, groups);
  }
  self->groups = g_bytes_get_data (query->memo, NULL);
  self->group_figures = iso_groups_measure (self->groups, query->analysis);
  if (query->analysis->baseline != NULL)
    self->group_before = iso_groups_measure (self->groups, query->analysis->baseline);

  self->group_matches = g_new0 (bool, self->groups->n_groups);
  self->first_member = g_new0 (IsoFunctionId, self->groups->n_groups);
  self->next_member = g_new0 (IsoFunctionId, self->n_functions);
  for (IsoFunctionId function = self->n_functions; function-- > 1;) {
    guint32 group = self->groups->group_of[function];

    if (!function_is_present (self, function))
      continue;
    self->next_member[function] = self->first_member[group];
    self->first_member[group] = function;
    self->group_matches[group] |= query->matches != NULL && query->matches[function];
  }
}

static void
add_detail_columns (FunctionRows *self)
{
  IsoRows *rows = &self->rows;
  const IsoAnalysis *analysis = rows->query.analysis;
  bool has_calls = iso_analysis_blank_figures (analysis).calls != ISO_UNKNOWN;

  for (gsize i = 0; i < rows->query.other_metrics.len; i++) {
    IsoMetricId metric = rows->query.other_metrics.data[i];

    if (metric != analysis->selection->metric && metric < analysis->profile->metrics.len)
      add_other_metric (self, metric, &has_calls);
  }
  if (analysis->metric->evidence == ISO_EVIDENCE_SPANS) {
    self->stats = iso_region_stats_new (analysis, false);
    iso_columns_add_region_stats (rows, self->stats, self->n_functions);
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
  self->others = g_ptr_array_new_with_free_func ((GDestroyNotify) iso_analysis_unref);

  iso_columns_add_name (rows, N_ ("Function"));
  rows->sort_column = iso_columns_add_cost (rows, ISO_FIGURE_SELF);
  if (!rows->query.analysis->flat)
    iso_columns_add_cost (rows, ISO_FIGURE_TOTAL);
  if (variant != ISO_FUNCTIONS_BRIEF)
    add_detail_columns (self);
  if (variant != ISO_GROUP_BY_MODULE)
    iso_columns_add_module (rows);
  if (variant != ISO_GROUP_BY_FILE && variant != ISO_FUNCTIONS_BRIEF)
    iso_columns_add_file (rows);
  if (variant >= 0)
    measure_groups (self);
}

static void
clear (IsoRows *rows)
{
  FunctionRows *self = (FunctionRows *) rows;

  g_ptr_array_unref (self->others);
  g_free (self->stats);
  g_free (self->group_figures);
  g_free (self->group_before);
  g_free (self->group_matches);
  g_free (self->first_member);
  g_free (self->next_member);
}

static void
list_children (IsoRows *rows, IsoRowId parent, IsoIds *children)
{
  FunctionRows *self = (FunctionRows *) rows;

  if (self->groups == NULL) {
    for (IsoFunctionId function = 1; function < self->n_functions; function++) {
      if (function_is_present (self, function))
        iso_vector_push (children, function);
    }
  } else if (parent == ISO_ROOT_ROW) {
    for (guint32 group = 0; group < self->groups->n_groups; group++) {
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
  const char *name = iso_string_pool_get (&self->groups->names, group);

  row->name = group == 0                                       ? C_ ("group", "(none)")
              : self->rows.query.variant == ISO_GROUP_BY_CLASS ? name
                                                               : iso_path_last_part (name);
  row->detail = name;
  row->has_children = true;
  row->starts_open = self->group_matches[group];
  row->figures = &self->group_figures[group];
  row->before = self->group_before != NULL ? &self->group_before[group] : NULL;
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

  /* One that only another metric knows was perhaps never measured by this one. */
  if (analysis->baseline != NULL || iso_figures_present (&analysis->functions[row->id]))
    row->figures = &analysis->functions[row->id];
  if (analysis->baseline != NULL)
    row->before = &analysis->baseline->functions[row->id];
  if (self->stats != NULL)
    row->stats = &self->stats[row->id];
  if (self->groups != NULL)
    row->parent_total = self->group_figures[self->groups->group_of[row->id]].total;
}

static void
locate (const IsoRows *rows, const IsoIds *stack, IsoIds *keys)
{
  const FunctionRows *self = (const FunctionRows *) rows;

  if (self->groups != NULL)
    iso_vector_push (keys, self->n_functions + self->groups->group_of[iso_vector_last (stack)]);
  iso_vector_push (keys, iso_vector_last (stack));
}

const IsoRowsKind iso_function_rows = {
  sizeof (FunctionRows), init, clear, list_children, describe, locate, .matches_first = true,
};
