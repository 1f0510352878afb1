#include "query/arcs/analysis.h"

#include "query/arcs/cycles.h"
#include "query/arcs/narrow.h"
#include "query/core/removals.h"

static IsoCost
sum_self (const IsoArcCosts *costs)
{
  IsoCost sum = 0;

  for (gsize i = 0; i < costs->self.len; i++)
    sum += costs->self.data[i].cost;
  return sum;
}

/* Works out the flow, the graph and the functions' figures from the rows as they now are. Returns
 * the figures that these replace. */
static IsoFigures *
measure_functions (IsoAnalysis *analysis)
{
  const IsoArcCosts *costs = &analysis->arc_costs;
  guint32 n = analysis->profile->functions.len;
  IsoFigures *earlier = analysis->functions;

  iso_flow_clear (&analysis->flow);
  g_clear_pointer (&analysis->graph, iso_call_graph_unref);
  analysis->flow = iso_flow_new (costs);
  analysis->functions = iso_analysis_blank_table (analysis, n);
  for (IsoArcNodeId node = 0; node < costs->nodes.len; node++)
    analysis->functions[costs->nodes.data[node].function].self += analysis->flow.nodes[node].self;
  analysis->graph =
      iso_call_graph_from_arcs (costs, NULL, n, analysis->functions[0].calls != ISO_UNKNOWN);
  iso_bound_totals (analysis->graph, analysis->functions, analysis->overall.total);
  iso_narrow_functions (analysis, NULL, analysis->functions, n);
  return earlier;
}

static bool
is_exact (const IsoAnalysis *analysis, const IsoFigures *figures)
{
  return figures->total == figures->total_max && !analysis->estimated &&
         (!analysis->all_estimated || figures->total_measured);
}

static IsoFunctionId
only_subject (const bool *subjects, guint32 n)
{
  IsoFunctionId only = 0;

  for (IsoFunctionId id = 1; id < n; id++) {
    if (subjects[id] && only != 0)
      return 0;
    only = subjects[id] ? id : only;
  }
  return only;
}

/* No transform raises a total, though an estimate might. */
static void
limit_total (IsoFigures *figures, IsoCost most)
{
  figures->total_max = MAX (figures->self, MIN (figures->total_max, most));
  figures->total = MIN (figures->total, figures->total_max);
}

static void
scale_rows (IsoArcCosts *costs, double factor)
{
  double carry = 0;

  for (gsize i = 0; i < costs->self.len; i++)
    costs->self.data[i].cost = iso_scale_cost (costs->self.data[i].cost, factor, &carry);
  for (gsize i = 0; i < costs->arcs.len; i++)
    costs->arcs.data[i].cost = iso_scale_cost (costs->arcs.data[i].cost, factor, &(double){ 0 });
}

/* `focused` has the functions that are in every stack that is left. */
static void
filter (IsoAnalysis *analysis, IsoTransformKind kind, const bool *subjects, bool *focused)
{
  guint32 n = analysis->profile->functions.len;
  IsoFunctionId only = only_subject (subjects, n);
  IsoCost whole = analysis->overall.total, held = analysis->functions[only].total;
  bool known = only != 0 && is_exact (analysis, &analysis->functions[only]) &&
               is_exact (analysis, &analysis->overall);

  IsoCost most = analysis->functions[only].total_max;
  bool follows_estimate = analysis->all_estimated && !analysis->flow.negative;

  iso_filter_arcs (analysis, kind, subjects, only);

  /* Arcs that an earlier filter estimated can give the subject more than it is known to cost. */
  if (follows_estimate && only != 0 && kind == ISO_TRANSFORM_FOCUS &&
      sum_self (&analysis->arc_costs) > most)
    scale_rows (&analysis->arc_costs, (double) most / (double) sum_self (&analysis->arc_costs));
  analysis->overall.total = analysis->overall.total_max = sum_self (&analysis->arc_costs);
  analysis->overall.total_measured =
      known && analysis->overall.total == (kind == ISO_TRANSFORM_FOCUS ? held : whole - held);
  focused[only] |= kind == ISO_TRANSFORM_FOCUS;

  g_autofree IsoFigures *before = measure_functions (analysis);

  for (IsoFunctionId id = 1; id < n && !analysis->flow.negative; id++) {
    IsoFigures *figures = &analysis->functions[id];

    if (focused[id]) {
      figures->total = figures->total_max = analysis->overall.total;
      figures->total_measured = analysis->overall.total_measured;
    } else {
      limit_total (figures, before[id].total_max);
    }
  }
}

/* A function that keeps its stacks keeps its total, whatever becomes of the frames around it. */
static void
remove_frames (IsoAnalysis *analysis, const guint8 *removals)
{
  guint32 n = analysis->profile->functions.len;
  g_autofree bool *intact = g_new (bool, n);
  bool tells_more = analysis->arc_costs.has_contexts;

  for (IsoFunctionId id = 0; id < n; id++) {
    intact[id] = true;
    analysis->functions[id].total_measured = is_exact (analysis, &analysis->functions[id]);
  }
  analysis->overall.total_measured = is_exact (analysis, &analysis->overall);
  if (removals != NULL)
    iso_merge_arcs (analysis, removals, intact);
  iso_fold_arcs (&analysis->arc_costs, removals);

  g_autofree IsoFigures *before = measure_functions (analysis);

  for (IsoFunctionId id = 1; tells_more && id < n; id++) {
    IsoFigures *figures = &analysis->functions[id];

    if (intact[id] && before[id].total == before[id].total_max &&
        (before[id].total >= figures->self || analysis->flow.negative)) {
      figures->total = figures->total_max = before[id].total;
      figures->total_measured = before[id].total_measured;
    } else if (!analysis->flow.negative) {
      figures->total = MAX (figures->total, intact[id] ? before[id].total : 0);
      limit_total (figures, before[id].total_max);
    }
  }
}

static int
compare_transforms (gconstpointer a, gconstpointer b, gpointer unused)
{
  const IsoTransform *x = a, *y = b;

  return ISO_COMPARE (iso_pair (x->kind, x->subject), iso_pair (y->kind, y->subject));
}

static bool
has_pieces (const IsoArcCosts *costs)
{
  for (gsize node = 0; node < costs->nodes.len; node++) {
    if (costs->nodes.data[node].context.piece)
      return true;
  }
  return false;
}

static void
transform (IsoAnalysis *analysis)
{
  guint32 n = analysis->profile->functions.len;
  g_autoptr (IsoSelection) sorted = iso_selection_copy (analysis->selection);
  g_autofree bool *focused = g_new0 (bool, n);
  bool merges = false;

  /* One estimate feeds the next, so a fixed order keeps the result the same for the same set. */
  iso_vector_sort (&sorted->transforms, compare_transforms, NULL);
  for (gsize i = 0; i < sorted->transforms.len; i++) {
    IsoTransform step = sorted->transforms.data[i];
    g_autofree bool *subjects = iso_selection_filter_subjects (sorted, i, n);

    if (subjects != NULL)
      filter (analysis, step.kind, subjects, focused);
    merges |= !iso_transform_is_filter (step) && step.kind != ISO_TRANSFORM_HIDE_INLINED;
  }

  g_autofree guint8 *removals =
      merges ? iso_removals_new (analysis->profile, sorted, analysis->ownership) : NULL;

  if (merges || has_pieces (&analysis->arc_costs))
    remove_frames (analysis, removals);
}

/* No call costs more than either of its ends. */
static void
narrow_edges (IsoAnalysis *analysis)
{
  const IsoArcCosts *costs = &analysis->arc_costs;
  IsoCallGraph *graph = analysis->graph;
  g_autofree guint32 *edge_of_row = g_new (guint32, costs->arcs.len);
  ISO_AUTO_VECTOR (IsoFigures) bounds = { 0 };
  g_autofree guint32 *set_of_edge = g_new (guint32, graph->n_edges);

  for (guint32 i = 0; i < graph->n_edges; i++) {
    IsoEdge *edge = &graph->edges[i];
    IsoCost most = MIN (analysis->functions[edge->caller].total_max,
                        analysis->functions[edge->callee].total_max);

    if (edge->in_cycle || (analysis->all_estimated && !analysis->flow.negative))
      edge->cost = MIN (edge->cost, most);
    set_of_edge[i] = edge->in_cycle ? bounds.len : ISO_NO_SET;
    if (edge->in_cycle)
      iso_vector_push (&bounds, (IsoFigures){ .total_max = edge->cost });
  }
  if (!costs->has_contexts || bounds.len == 0)
    return;
  for (gsize i = 0; i < costs->arcs.len; i++) {
    const IsoArcRow *row = &costs->arcs.data[i];

    edge_of_row[i] =
        set_of_edge[iso_call_graph_find (graph, iso_arc_caller (costs, row), row->arc.callee) -
                    graph->edges];
  }
  iso_narrow_rows (analysis, NULL, edge_of_row, bounds.data, bounds.len);
  for (guint32 i = 0; i < graph->n_edges; i++) {
    IsoEdge *edge = &graph->edges[i];

    if (edge->in_cycle) {
      edge->least = bounds.data[set_of_edge[i]].total;
      edge->cost = bounds.data[set_of_edge[i]].total_max;
      edge->at_most = edge->least != edge->cost;
    }
  }
}

void
iso_analyse_arcs (IsoAnalysis *analysis)
{
  iso_gather_arcs (analysis);

  IsoCost whole = sum_self (&analysis->arc_costs);

  analysis->overall = (IsoFigures){ 0, whole, whole, ISO_UNKNOWN, ISO_UNKNOWN, ISO_UNKNOWN };
  g_free (measure_functions (analysis));
  transform (analysis);
  analysis->overall.self = MAX (0, analysis->overall.total - sum_self (&analysis->arc_costs));
  narrow_edges (analysis);
  iso_empty_pools (analysis);
}
