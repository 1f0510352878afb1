#include "export/arcs.h"

#include "export/stacks.h"
#include "query/core/call-graph.h"
#include "query/core/memory-check.h"

#define BYTES_BETWEEN_CHECKS (8 << 20)
#define BYTES_PER_SITE 64 /* with its indexes, and without its costs */
#define MAX_CALLERS 1000

/* Fills the set, one column at a time. */
typedef struct {
  IsoExportArcs *arcs;
  gsize column;
  IsoCost *row;           /* zero in the other columns */
  IsoIdMap levels_called; /* by site and callee, for the arcs in the first column's cycles */
  IsoIdMap names;
  IsoIdMap sites;
  gsize checked_bytes;
} Filler;

static guint32
find_name (Filler *filler, IsoExportName name)
{
  guint32 *id =
      iso_id_map_place (&filler->names, iso_pair (name.function, name.callers * 2 + name.inner));

  if (*id == 0) {
    *id = filler->arcs->names.len;
    iso_vector_push (&filler->arcs->names, name);
  }
  return *id;
}

static guint32
find_site (Filler *filler, guint32 place, guint32 name)
{
  guint32 *id = iso_id_map_place (&filler->sites, iso_pair (place, name));

  if (*id == 0) {
    *id = filler->arcs->sites.len;
    iso_vector_push (&filler->arcs->sites, (IsoExportSite){ place, name });
  }
  return *id;
}

/* The name of the place's function, with no callers. */
static guint32
name_at (Filler *filler, const IsoProfile *profile, guint32 place, bool inner)
{
  return find_name (filler, (IsoExportName){ iso_export_place (profile, place).function, inner });
}

static void
add_self (Filler *filler, guint32 place, guint32 name, IsoCost cost)
{
  filler->row[filler->column] = cost;
  if (cost != 0)
    iso_arc_set_add_self (filler->arcs->set, find_site (filler, place, name), filler->row);
}

/* The calls are those that the first column knows. */
static void
add_call (Filler *filler, IsoExportSite site, guint32 callee, gint64 calls, IsoCost cost)
{
  filler->row[filler->column] = cost;
  calls = filler->column == 0 ? MAX (calls, 0) : 0;
  if (cost != 0 || calls != 0)
    iso_arc_set_add_call (filler->arcs->set, find_site (filler, site.place, site.name), callee,
                          calls, filler->row);
}

enum { OUTER = 1, INNER = 2 };

/* For each function, what the calls within its cycle may add to its outermost level. Other tools
 * add up the calls for its total, which must not exceed our upper bound. */
static IsoCost *
measure_room (const IsoAnalysis *analysis)
{
  const IsoCallGraph *graph = analysis->graph;
  IsoCost *room = g_new (IsoCost, graph->n_functions);

  for (IsoFunctionId id = 0; id < graph->n_functions; id++)
    room[id] = analysis->functions[id].total_max;
  for (guint32 i = 0; i < graph->n_edges; i++)
    room[graph->edges[i].callee] -= graph->edges[i].in_cycle ? 0 : graph->edges[i].flow;
  return room;
}

/* An arc needs a call of its own, so a single call can't go to both levels, and later columns can
 * only use the arcs of the first. */
static void
add_arc (Filler *filler, const IsoAnalysis *analysis, const IsoArcRow *row, IsoCost *room)
{
  IsoArc arc = row->arc;
  IsoFunctionId caller = analysis->profile->frames.data[arc.site].function;
  const IsoEdge *edge = iso_call_graph_find (analysis->graph, caller, arc.callee);
  bool in_cycle = edge != NULL && edge->in_cycle;
  guint64 key = iso_pair (arc.site, arc.callee);
  guint32 levels = filler->column > 0 ? iso_id_map_get (&filler->levels_called, key) : 0;

  if (filler->column == 0 && in_cycle) {
    levels = caller == arc.callee ? INNER
             : arc.calls > 1      ? OUTER | INNER
             : row->cost <= *room ? OUTER
                                  : INNER;
    *iso_id_map_place (&filler->levels_called, key) |= levels;
  }

  IsoCost outer = levels == INNER             ? 0
                  : levels == (OUTER | INNER) ? CLAMP (*room, 0, MAX (row->cost, 0))
                                              : row->cost;
  gint64 outer_calls = levels == INNER ? 0 : levels == (OUTER | INNER) ? 1 : arc.calls;

  IsoExportSite site = { arc.site, find_name (filler, (IsoExportName){ caller }) };

  *room -= in_cycle ? outer : 0;
  add_call (filler, site, find_name (filler, (IsoExportName){ arc.callee }), outer_calls, outer);
  add_call (filler, site, find_name (filler, (IsoExportName){ arc.callee, true }),
            arc.calls - outer_calls, row->cost - outer);
}

/* `names` are by node, or NULL for the functions' plain ones. */
static void
add_self_costs (Filler *filler, const IsoAnalysis *analysis, const guint32 *names)
{
  const IsoProfile *profile = analysis->profile;
  guint32 nowhere = iso_export_no_stack (profile);
  IsoCost unplaced = analysis->overall.total;

  for (gsize i = 0; i < analysis->arc_costs.self.len; i++) {
    const IsoSelfRow *row = &analysis->arc_costs.self.data[i];

    if (row->frame == 0)
      continue;
    if (names == NULL)
      add_self (filler, row->frame, name_at (filler, profile, row->frame, false), row->cost);
    else if (!analysis->arc_costs.nodes.data[row->node].context.pool)
      add_self (filler, row->frame, names[row->node], row->cost);
    unplaced -= row->cost;
  }
  add_self (filler, nowhere, name_at (filler, profile, nowhere, false), unplaced);
}

static void
add_arcs_within_bounds (Filler *filler, const IsoAnalysis *analysis)
{
  const IsoArcCosts *costs = &analysis->arc_costs;
  g_autofree IsoCost *room = measure_room (analysis);

  add_self_costs (filler, analysis, NULL);

  /* Single calls go first, while there is room for them. */
  for (int several = 0; several < 2; several++) {
    for (gsize i = 0; i < costs->arcs.len; i++) {
      const IsoArcRow *row = &costs->arcs.data[i];

      if (row->arc.site != 0 && (row->arc.calls > 1) == several)
        add_arc (filler, analysis, row, &room[row->arc.callee]);
    }
  }
}

/* Whether the nodes that aren't known to be inner levels add up to each function's total. */
static bool
has_true_levels (const IsoAnalysis *analysis)
{
  const IsoArcCosts *costs = &analysis->arc_costs;

  if (analysis->tree != NULL || !costs->has_contexts)
    return analysis->tree != NULL;

  g_autofree IsoCost *outer = g_new0 (IsoCost, analysis->profile->functions.len);

  for (IsoArcNodeId node = 0; node < costs->nodes.len; node++) {
    if (iso_arc_level (costs, node) != ISO_LEVEL_INNER)
      outer[costs->nodes.data[node].function] += analysis->flow.nodes[node].through;
  }
  for (IsoFunctionId id = 1; id < analysis->profile->functions.len; id++) {
    /* Callgrind's own arcs can be a few instructions off. */
    if (outer[id] - analysis->functions[id].total > ABS (outer[id]) / 100000)
      return false;
  }
  return true;
}

/* As many of the node's callers as were recorded. Every way up has the same ones. */
static IsoStackId
find_callers (Filler *filler, const IsoAnalysis *analysis, IsoArcNodeId node)
{
  const IsoArcCosts *costs = &analysis->arc_costs;
  const IsoFlow *flow = &analysis->flow;
  guint32 n = MIN (costs->nodes.data[node].context.n_callers, MAX_CALLERS);
  IsoStackId callers = 0;
  guint32 n_steps = 0;

  for (guint32 i = flow->first_in[node]; n > 0 && i < flow->first_in[node + 1]; i++) {
    const IsoArcRow *row = &costs->arcs.data[flow->in[i]];

    if (row->arc.from == node)
      continue;

    /* Callgrind doesn't list a function that calls itself again. */
    if (iso_arc_caller (costs, row) != row->arc.callee) {
      callers =
          iso_stack_table_intern (&filler->arcs->callers, callers, iso_arc_caller (costs, row));
      n--;
    }
    node = row->arc.from;
    i = flow->first_in[node] - 1;
    if (++n_steps > 2 * MAX_CALLERS)
      break;
  }
  return callers;
}

static int
compare_nodes (gconstpointer a, gconstpointer b, gpointer unused)
{
  return ISO_COMPARE (((const IsoSelfRow *) a)->node, ((const IsoSelfRow *) b)->node);
}

/* Shares can be many times the profile's rows, and how many shows only as they are dealt. */
static bool
has_memory_to_grow (Filler *filler)
{
  gsize n_bytes = filler->arcs->set->self_costs.len * sizeof (IsoCost) +
                  filler->arcs->sites.len * BYTES_PER_SITE;

  if (filler->arcs->error == NULL && n_bytes > filler->checked_bytes + BYTES_BETWEEN_CHECKS) {
    filler->checked_bytes = n_bytes;
    iso_check_memory (n_bytes, &filler->arcs->error);
  }
  return filler->arcs->error == NULL;
}

/* The format has no cost without a place, so each member of a pool gets a share of its places. */
static void
add_pools (Filler *filler, const IsoArcCosts *costs, const guint32 *names)
{
  g_autofree IsoCost *left = g_new0 (IsoCost, costs->nodes.len);
  g_autofree gsize *first = g_new0 (gsize, costs->nodes.len);
  ISO_AUTO_VECTOR (IsoSelfRow) places = { 0 };

  for (gsize i = 0; i < costs->self.len; i++) {
    if (costs->nodes.data[costs->self.data[i].node].context.pool)
      iso_vector_push (&places, costs->self.data[i]);
  }
  iso_vector_sort (&places, compare_nodes, NULL);
  for (gsize i = places.len; i-- > 0;) {
    first[places.data[i].node] = i;
    left[places.data[i].node] += places.data[i].cost;
  }
  for (gsize i = 0; i < costs->pooled.len && has_memory_to_grow (filler); i++) {
    IsoSelfRow member = costs->pooled.data[i];
    IsoArcNodeId pool = member.frame & ~ISO_IN_POOL;
    IsoCost rest = left[pool];

    left[pool] -= member.cost;
    for (gsize j = first[pool]; member.cost != 0 && j < places.len && places.data[j].node == pool;
         j++) {
      IsoCost share = iso_deal_cost (places.data[j].cost, &member.cost, &rest);

      places.data[j].cost -= share;
      add_self (filler, places.data[j].frame, names[member.node], share);
    }
  }
}

static void
add_arcs_by_context (Filler *filler, const IsoAnalysis *analysis)
{
  const IsoArcCosts *costs = &analysis->arc_costs;
  g_autofree guint32 *names = g_new0 (guint32, costs->nodes.len);

  for (IsoArcNodeId node = 1; node < costs->nodes.len; node++)
    names[node] =
        find_name (filler, (IsoExportName){ costs->nodes.data[node].function,
                                            iso_arc_level (costs, node) == ISO_LEVEL_INNER,
                                            find_callers (filler, analysis, node) });
  add_self_costs (filler, analysis, names);
  add_pools (filler, costs, names);
  for (gsize i = 0; i < costs->arcs.len; i++) {
    const IsoArcRow *row = &costs->arcs.data[i];

    if (row->arc.site != 0)
      add_call (filler, (IsoExportSite){ row->arc.site, names[row->arc.from] }, names[row->arc.to],
                row->arc.calls, row->cost);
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
add_stacks (Filler *filler, const IsoAnalysis *analysis)
{
  g_auto (IsoExportStacks) stacks = iso_export_stacks_new (analysis, true);
  g_autofree bool *inner = find_inner_levels (&stacks);
  const guint32 *places = stacks.table.frame.data;
  bool spans = analysis->metric->evidence == ISO_EVIDENCE_SPANS;

  filler->arcs->estimated |= stacks.estimated;
  for (IsoStackId id = 1; id < stacks.costs.len; id++) {
    const IsoNodeCost *cost = &stacks.costs.data[id];
    IsoStackId caller = stacks.table.parent.data[id];

    guint32 name = name_at (filler, stacks.profile, places[id], inner[id]);

    add_self (filler, places[id], name, cost->self);
    if (caller != 0)
      add_call (filler,
                (IsoExportSite){ places[caller],
                                 name_at (filler, stacks.profile, places[caller], inner[caller]) },
                name, spans ? cost->self_samples : 0, cost->total);
  }
}

/* Fails if the arcs are to have true levels, and a column has none. */
static bool
fill (IsoExportArcs *arcs, const IsoAnalysis *analysis, const IsoExportColumns *columns,
      bool true_levels)
{
  g_autofree IsoCost *row = g_new0 (IsoCost, columns->len);
  Filler filler = { arcs, .row = row };

  *arcs = (IsoExportArcs){ g_new0 (IsoArcSet, 1), .true_levels = true_levels,
                           .counted = iso_analysis_blank_figures (analysis).calls != ISO_UNKNOWN };
  iso_vector_extend (&arcs->names, 1);
  iso_vector_extend (&arcs->sites, 1);
  iso_stack_table_init (&arcs->callers);
  for (gsize i = 0; i < columns->len; i++)
    iso_vector_push (&arcs->set->metrics, columns->data[i].metric);
  for (; filler.column < columns->len; row[filler.column++] = 0) {
    g_autoptr (IsoAnalysis) own =
        iso_analysis_by_metric (analysis, columns->data[filler.column].metric);

    if (true_levels && !has_true_levels (own))
      break;
    if (own->tree != NULL)
      add_stacks (&filler, own);
    else
      (true_levels ? add_arcs_by_context : add_arcs_within_bounds) (&filler, own);
    arcs->estimated |= own->estimated || own->lines_estimated || own->calls_estimated;
  }
  iso_id_map_clear (&filler.levels_called);
  iso_id_map_clear (&filler.names);
  iso_id_map_clear (&filler.sites);
  return filler.column == columns->len;
}

IsoExportArcs
iso_export_arcs_new (const IsoAnalysis *analysis, const IsoExportColumns *columns)
{
  IsoExportArcs arcs;

  if (!fill (&arcs, analysis, columns, true)) {
    iso_export_arcs_clear (&arcs);
    fill (&arcs, analysis, columns, false);
  }

  /* The format has only whole calls, and a call that was made in any run was made. */
  for (gsize i = 0; analysis->runs.n > 1 && i < arcs.set->arcs.len; i++) {
    gint64 *calls = &arcs.set->arcs.data[i].calls;

    *calls = MAX (*calls > 0, (*calls + analysis->runs.n / 2) / analysis->runs.n);
  }
  return arcs;
}

void
iso_export_arcs_clear (IsoExportArcs *arcs)
{
  g_clear_error (&arcs->error);
  g_clear_pointer (&arcs->set, iso_arc_set_free);
  iso_vector_free (&arcs->names);
  iso_vector_free (&arcs->sites);
  iso_stack_table_clear (&arcs->callers);
}
