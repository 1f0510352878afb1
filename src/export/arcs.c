#include "export/arcs.h"

#include "export/stacks.h"
#include "query/call-graph.h"

/* Fills one column of the set. */
typedef struct {
  IsoArcSet *set;
  gsize column;
  IsoCost *row; /* zero in the other columns */
} Filler;

static void
add_self (const Filler *filler, guint32 place, IsoCost cost)
{
  filler->row[filler->column] = cost;
  if (cost != 0)
    iso_arc_set_add_self (filler->set, place, filler->row);
}

/* The calls are those that the first column knows. */
static void
add_call (const Filler *filler, guint32 site, guint32 callee, gint64 calls, IsoCost cost)
{
  filler->row[filler->column] = cost;
  calls = filler->column == 0 ? MAX (calls, 0) : 0;
  if (cost != 0 || calls != 0)
    iso_arc_set_add_call (filler->set, site, callee, calls, filler->row);
}

/* What the calls within a cycle may add to a function's outermost level. */
typedef struct {
  IsoCost room;
  bool entered; /* from outside the cycle */
} Level;

static Level *
measure_levels (const IsoAnalysis *analysis)
{
  const IsoCallGraph *graph = analysis->graph;
  Level *levels = g_new0 (Level, graph->n_functions);

  for (IsoFunctionId id = 0; id < graph->n_functions; id++)
    levels[id].room = analysis->functions[id].total_max;
  for (guint32 i = 0; i < graph->n_edges; i++) {
    const IsoEdge *edge = &graph->edges[i];

    if (!edge->at_most && edge->flow != 0) {
      levels[edge->callee].room -= edge->flow;
      levels[edge->callee].entered = true;
    }
  }
  return levels;
}

/* Other tools add up a function's calls for its total, so what exceeds that total's upper bound
 * goes to the inner levels. Every arc needs a call of its own. */
static void
add_call_in_cycle (const Filler *filler, const IsoArcRow *row, bool to_itself, Level *level)
{
  IsoArc arc = row->arc;
  IsoCost outer = CLAMP (level->room, 0, MAX (row->cost, 0));

  if (to_itself || arc.calls < 2) {
    add_call (filler, arc.site * 2, arc.callee * 2 + (to_itself || level->entered), arc.calls,
              row->cost);
    level->room -= to_itself || level->entered ? 0 : row->cost;
    return;
  }
  level->room -= outer;
  add_call (filler, arc.site * 2, arc.callee * 2, 1, outer);
  add_call (filler, arc.site * 2, arc.callee * 2 + 1, arc.calls - 1, row->cost - outer);
}

static void
add_arcs (const Filler *filler, const IsoAnalysis *analysis)
{
  const IsoArcCosts *costs = &analysis->arc_costs;
  g_autofree Level *levels = measure_levels (analysis);
  IsoCost unplaced = analysis->overall.total;

  for (gsize i = 0; i < costs->self.len; i++) {
    if (costs->self.data[i].frame == 0)
      continue;
    add_self (filler, costs->self.data[i].frame * 2, costs->self.data[i].cost);
    unplaced -= costs->self.data[i].cost;
  }
  add_self (filler, iso_export_no_stack (analysis->profile) * 2, unplaced);
  for (gsize i = 0; i < costs->arcs.len; i++) {
    const IsoArcRow *row = &costs->arcs.data[i];
    IsoFunctionId caller = analysis->profile->frames.data[row->arc.site].function;
    const IsoEdge *edge = iso_call_graph_find (analysis->graph, caller, row->arc.callee);

    if (row->arc.site == 0)
      continue;
    if (edge != NULL && edge->at_most)
      add_call_in_cycle (filler, row, caller == row->arc.callee, &levels[row->arc.callee]);
    else
      add_call (filler, row->arc.site * 2, row->arc.callee * 2, row->arc.calls, row->cost);
  }
}

/* For each stack, whether its innermost function is also further up. It walks the tree depth first,
 * counting how often each function is on the path. */
static bool *
find_inner_levels (const IsoExportStacks *stacks)
{
  const IsoIds *parents = &stacks->table.parent;
  g_autofree IsoStackId *first_child = g_new0 (IsoStackId, parents->len);
  g_autofree IsoStackId *sibling = g_new0 (IsoStackId, parents->len);
  g_autofree guint32 *on_path = g_new0 (guint32, iso_export_n_functions (stacks->profile));
  bool *inner = g_new0 (bool, parents->len);

  for (IsoStackId id = 1; id < parents->len; id++) {
    sibling[id] = first_child[parents->data[id]];
    first_child[parents->data[id]] = id;
  }
  for (IsoStackId id = 0; id != 0 || first_child[0] != 0;) {
    IsoStackId child = first_child[id], stack = child != 0 ? child : id;
    guint32 *count =
        &on_path[iso_export_place (stacks->profile, stacks->table.frame.data[stack]).function];

    if (child != 0) {
      first_child[id] = sibling[child];
      inner[child] = (*count)++ > 0;
    } else {
      (*count)--;
    }
    id = child != 0 ? child : parents->data[id];
  }
  return inner;
}

static void
add_stacks (const Filler *filler, const IsoAnalysis *analysis)
{
  g_auto (IsoExportStacks) stacks = iso_export_stacks_new (analysis, true);
  g_autofree bool *inner = find_inner_levels (&stacks);
  const guint32 *places = stacks.table.frame.data;
  bool spans = analysis->metric->evidence == ISO_EVIDENCE_SPANS;

  for (IsoStackId id = 1; id < stacks.costs.len; id++) {
    const IsoNodeCost *cost = &stacks.costs.data[id];
    IsoStackId caller = stacks.table.parent.data[id];

    add_self (filler, places[id] * 2 + inner[id], cost->self);
    if (caller != 0)
      add_call (filler, places[caller] * 2 + inner[caller],
                iso_export_place (stacks.profile, places[id]).function * 2 + inner[id],
                spans ? iso_analysis_mean_calls (analysis, cost->self_samples) : 0, cost->total);
  }
}

IsoExportArcs
iso_export_arcs_new (const IsoAnalysis *analysis, const IsoExportColumns *columns)
{
  IsoExportArcs arcs = { g_new0 (IsoArcSet, 1),
                         iso_analysis_blank_figures (analysis).calls != ISO_UNKNOWN };

  for (gsize i = 0; i < columns->len; i++)
    iso_vector_push (&arcs.set->metrics, columns->data[i].metric);
  for (gsize i = 0; i < columns->len; i++) {
    g_autoptr (IsoAnalysis) own = iso_export_column_analyse (&columns->data[i], analysis);
    g_autofree IsoCost *row = g_new0 (IsoCost, columns->len);

    (own->tree != NULL ? add_stacks : add_arcs) (&(Filler){ arcs.set, i, row }, own);
    arcs.estimated |= own->estimated;
  }
  return arcs;
}

void
iso_export_arcs_clear (IsoExportArcs *arcs)
{
  g_clear_pointer (&arcs->set, iso_arc_set_free);
}
