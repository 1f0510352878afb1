#include "query/tables/own-calls.h"

#include "query/core/call-graph.h"
#include "query/core/measure.h"
#include "query/names/unnamed.h"

#include <math.h>

bool
iso_has_named_own_code (const IsoAnalysis *analysis)
{
  for (IsoFunctionId id = 1; id < analysis->profile->functions.len; id++) {
    if (analysis->ownership->own_function[id] && iso_figures_present (&analysis->functions[id]) &&
        !iso_function_is_unnamed (analysis->profile, id))
      return true;
  }
  return false;
}

/* For each node, the innermost own function on its path, or 0. */
static IsoFunctionId *
find_own_callers (const IsoAnalysis *analysis)
{
  const IsoCallTree *tree = analysis->tree;
  IsoFunctionId *callers = iso_new_large (IsoFunctionId, tree->n_nodes);

  for (IsoNodeId node = 1; node < tree->n_nodes; node++)
    callers[node] = analysis->ownership->own_function[tree->function[node]]
                        ? tree->function[node]
                        : callers[tree->parent[node]];
  return callers;
}

static bool
enters_module (const IsoAnalysis *analysis, IsoFunctionId caller, IsoFunctionId callee)
{
  const IsoFunction *functions = analysis->profile->functions.data;

  return caller == 0 || (functions[caller].module != functions[callee].module &&
                         analysis->ownership->function_kind[callee] != ISO_CODE_KERNEL);
}

/* What a node hands on to its callees. */
typedef struct {
  IsoFunctionId function;
  IsoFunctionId charged;
  bool in_own_code; /* it or a caller is own code */
} Level;

/* For each node, the function that its self cost goes to. Without `unnamed`, that goes by whose
 * code it is. */
static IsoFunctionId *
find_charged (const IsoAnalysis *analysis, const bool *unnamed)
{
  const IsoCallTree *tree = analysis->tree;
  const bool *own = analysis->ownership->own_function;
  const IsoFunction *functions = analysis->profile->functions.data;
  IsoFunctionId *charged = iso_new_large (IsoFunctionId, tree->n_nodes);
  g_autofree Level *path = g_new0 (Level, tree->max_depth + 1);

  for (IsoNodeId node = 1; node < tree->n_nodes; node++) {
    IsoFunctionId function = tree->function[node];
    Level caller = path[tree->depth[node] - 1];
    bool in_own_code = caller.in_own_code | own[function];
    bool starts = unnamed != NULL
                      ? !unnamed[function] || unnamed[caller.charged] ||
                            functions[function].module != functions[caller.charged].module
                  : in_own_code ? own[function] | own[caller.function]
                                : enters_module (analysis, caller.function, function);

    charged[node] = starts ? function : caller.charged;
    path[tree->depth[node]] = (Level){ function, charged[node], in_own_code };
  }
  return charged;
}

static gpointer
charge_by_owner (gconstpointer analysis)
{
  return find_charged (analysis, NULL);
}

static gpointer
charge_by_name (gconstpointer data)
{
  const IsoAnalysis *analysis = data;
  g_autofree bool *unnamed = g_new (bool, analysis->profile->functions.len);

  for (IsoFunctionId id = 0; id < analysis->profile->functions.len; id++)
    unnamed[id] = id == 0 || iso_function_is_unnamed (analysis->profile, id);
  return find_charged (analysis, unnamed);
}

static void
move_stack_costs (const IsoAnalysis *analysis, IsoFigures *figures)
{
  static const IsoDerivation by_owner = { charge_by_owner, g_free };
  static const IsoDerivation by_name = { charge_by_name, g_free };
  const IsoFunctionId *charged = iso_call_tree_derive (
      analysis->tree, iso_has_named_own_code (analysis) ? &by_owner : &by_name, analysis);
  g_autofree IsoNodeCost *sums = g_new0 (IsoNodeCost, analysis->profile->functions.len);

  for (IsoNodeId node = 1; node < analysis->tree->n_nodes; node++) {
    sums[charged[node]].self += analysis->nodes[node].self;
    sums[charged[node]].self_samples += analysis->nodes[node].self_samples;
  }
  for (IsoFunctionId id = 1; id < analysis->profile->functions.len; id++) {
    figures[id].self = sums[id].self;
    if (figures[id].self_samples != ISO_UNKNOWN)
      figures[id].self_samples = sums[id].self_samples;
  }
}

/* For each function, whether it is own code or can lead to some. */
static bool *
find_ways_to_own_code (const IsoAnalysis *analysis)
{
  const IsoCallGraph *graph = analysis->graph;
  bool *leads = g_memdup2 (analysis->ownership->own_function, graph->n_functions * sizeof (bool));
  g_auto (IsoIds) pending = { 0 };

  for (IsoFunctionId id = 1; id < graph->n_functions; id++) {
    if (leads[id])
      iso_vector_push (&pending, id);
  }
  while (pending.len > 0) {
    IsoFunctionId callee = pending.data[--pending.len];

    for (guint32 i = graph->first_in[callee]; i < graph->first_in[callee + 1]; i++) {
      IsoFunctionId caller = graph->edges[graph->incoming[i]].caller;

      if (!leads[caller])
        iso_vector_push (&pending, caller);
      leads[caller] = true;
    }
  }
  return leads;
}

/* Arcs can't tell which part of a call went back to own code. So a library function that may call
 * back keeps only its own cost, and what it calls is listed as if the user had called that. */
static void
move_arc_costs (const IsoAnalysis *analysis, IsoFigures *figures)
{
  const IsoCallGraph *graph = analysis->graph;
  g_autofree bool *leads = find_ways_to_own_code (analysis);

  for (IsoFunctionId id = 1; id < graph->n_functions; id++) {
    if (leads[id])
      continue;

    bool is_root = graph->first_in[id] == graph->first_in[id + 1];

    figures[id].self = is_root ? figures[id].total : 0;
    for (guint32 i = graph->first_in[id]; i < graph->first_in[id + 1]; i++) {
      const IsoEdge *edge = &graph->edges[graph->incoming[i]];

      figures[id].self += leads[edge->caller] ? edge->flow : 0;
    }
  }
}

/* A self cost can't be marked as an estimate, so estimated arcs leave it alone. */
static bool
can_move_costs (const IsoAnalysis *analysis)
{
  return !analysis->flat && analysis->metric->evidence != ISO_EVIDENCE_SPANS &&
         (analysis->tree != NULL || (!analysis->estimated && iso_has_named_own_code (analysis)));
}

IsoFigures *
iso_own_call_figures (const IsoAnalysis *analysis)
{
  IsoFigures *figures =
      g_memdup2 (analysis->functions, analysis->profile->functions.len * sizeof *figures);

  if (can_move_costs (analysis))
    (analysis->tree != NULL ? move_stack_costs : move_arc_costs) (analysis, figures);
  return figures;
}

static IsoCost *
charge_own_functions (const IsoAnalysis *analysis)
{
  IsoCost *costs = g_new0 (IsoCost, analysis->profile->functions.len);

  if (analysis->tree != NULL) {
    g_autofree IsoFunctionId *callers = find_own_callers (analysis);

    for (IsoNodeId node = 1; node < analysis->tree->n_nodes; node++)
      costs[callers[node]] += analysis->nodes[node].self;
    return costs;
  }

  g_autofree bool *leads = find_ways_to_own_code (analysis);

  for (IsoFunctionId id = 1; id < analysis->graph->n_functions; id++)
    costs[id] = analysis->functions[id].self;
  for (guint32 i = 0; i < analysis->graph->n_edges; i++) {
    const IsoEdge *edge = &analysis->graph->edges[i];

    costs[edge->caller] += leads[edge->callee] ? 0 : edge->flow;
  }
  return costs;
}

static double
mean_of (const IsoAnalysis *analysis, IsoCost cost)
{
  return iso_value_middle (iso_measure_cost (analysis, cost));
}

IsoFunctionId
iso_hottest_own_function (const IsoAnalysis *analysis)
{
  if (!iso_has_named_own_code (analysis))
    return 0;

  const IsoAnalysis *baseline = analysis->baseline;
  g_autofree IsoCost *costs = charge_own_functions (analysis);
  g_autofree IsoCost *before = baseline != NULL ? charge_own_functions (baseline) : NULL;
  IsoFunctionId hottest = 0;
  double most = 0;

  for (IsoFunctionId id = 1; id < analysis->profile->functions.len; id++) {
    double cost = fabs (mean_of (analysis, costs[id]) -
                        (before != NULL ? mean_of (baseline, before[id]) : 0));

    if (analysis->ownership->own_function[id] && cost > most) {
      hottest = id;
      most = cost;
    }
  }
  return hottest;
}
