/* The figures of paths through arcs. */

#include "query/paths/arc-moves.h"

#include "model/quantity.h"

static bool
leads_on (const IsoArcStepper *stepper, IsoArcNodeId node)
{
  const IsoFlow *flow = stepper->flow;
  const guint32 *first = stepper->down ? flow->first_out : flow->first_in;

  for (guint32 i = first[node]; i < first[node + 1]; i++) {
    const IsoArc *arc = &stepper->costs->arcs.data[(stepper->down ? flow->out : flow->in)[i]].arc;

    if (arc->from != arc->to)
      return true;
  }
  return false;
}

/* `repeats` if a stack may hold the path twice. */
static void
find_self (const IsoArcStepper *stepper, IsoStep *step, bool repeats)
{
  IsoFigures *figures = &step->path.figures;
  bool guessed = false;

  if (!stepper->down || (!stepper->whole && (step->path.recursion || repeats))) {
    figures->self = stepper->whole ? figures->total : ISO_UNKNOWN;
    return;
  }
  for (gsize i = 0; !step->path.recursion && i < step->arcs.cursors.len; i++) {
    const IsoArcCursor *cursor = &step->arcs.cursors.data[i];
    const IsoNodeFlow *flow = &stepper->flow->nodes[cursor->node];

    figures->self +=
        flow->self == flow->through
            ? cursor->cost
            : iso_scale_cost (flow->self, iso_share (cursor->cost, flow->through), &(double){ 0 });
    guessed |=
        flow->self != 0 && (cursor->lot != 0 || iso_arc_hides_depth (stepper, cursor->node) ||
                            (flow->self != flow->through && cursor->cost != flow->through));
  }

  /* In a function's own tree a measured total matters more than a guess at its self cost. */
  if (guessed && !figures->estimated && !stepper->walk->analysis->all_estimated) {
    figures->estimated = stepper->whole;
    figures->total_measured =
        stepper->whole && stepper->costs->has_contexts && !stepper->walk->analysis->estimated;
    figures->self = stepper->whole ? figures->self : ISO_UNKNOWN;
  }
}

/* The first step from a function is its edge in the graph. Returns whether a stack can hold it
 * twice. */
static bool
take_edge (const IsoArcStepper *stepper, IsoStep *step)
{
  IsoFunctionId root = stepper->walk->tree->paths.data[0].function, other = step->path.function;
  const IsoEdge *edge = iso_call_graph_find (
      stepper->walk->analysis->graph, stepper->down ? root : other, stepper->down ? other : root);
  IsoFigures *figures = &step->path.figures;
  bool range = edge->at_most && stepper->costs->has_contexts && !stepper->walk->analysis->estimated;

  figures->total = range ? edge->least : edge->cost;
  figures->total_max = edge->cost;
  figures->calls = edge->calls;
  figures->estimated = edge->at_most && !range;
  return edge->at_most || (edge->in_cycle && edge->cost != edge->flow);
}

static gint64
count_calls (const IsoArcStepper *stepper, const IsoStep *step)
{
  gint64 calls = 0;

  if (stepper->walk->analysis->functions[0].calls == ISO_UNKNOWN)
    return ISO_UNKNOWN;
  for (gsize i = 0; i < step->arcs.cursors.len; i++) {
    if (step->arcs.cursors.data[i].calls != ISO_UNKNOWN)
      calls += step->arcs.cursors.data[i].calls;
    else if (!stepper->down && !step->arcs.estimated && !stepper->walk->analysis->all_estimated &&
             step->arcs.cost == stepper->place->cost)
      return stepper->walk->figures.calls;
    else
      return ISO_UNKNOWN;
  }
  return calls;
}

/* Makes a step of one function's moves, unless they are empty. */
static void
add_step (IsoArcStepper *stepper, const IsoArcMove *moves, gsize n)
{
  IsoStep step = { { moves[0].function, .recursion = true } };
  IsoFigures *figures = &step.path.figures;
  bool once = true;
  double unrounded_cost = 0, unrounded_calls = 0;

  for (gsize i = 0; i < n; i++) {
    IsoArcCursor cursor = moves[i].cursor;

    iso_vector_push (&step.arcs.cursors, cursor);
    iso_vector_push (&step.arcs.nodes, cursor.node);
    step.arcs.cost += cursor.cost;
    unrounded_cost += cursor.unrounded_cost;
    unrounded_calls += cursor.unrounded_calls;
    once &= cursor.once || cursor.cost == 0;
    step.arcs.estimated |= moves[i].estimated;
    step.path.recursion &= moves[i].returns;
    step.path.expandable |= leads_on (stepper, cursor.node);
  }
  qsort (step.arcs.nodes.data, n, sizeof (guint32), iso_compare_nodes);
  step.path.expandable &= !step.path.recursion;
  figures->total = figures->total_max = step.arcs.cost;
  figures->self_samples = figures->samples = ISO_UNKNOWN;
  figures->calls = count_calls (stepper, &step);
  figures->estimated = step.arcs.estimated;
  if (!stepper->whole && stepper->walk->from == 0) {
    step.arcs.repeats = take_edge (stepper, &step);
  } else if (stepper->place->repeats && !once) {
    step.arcs.repeats = true;
    figures->total = figures->total_max =
        iso_scale_cost (stepper->walk->figures.total_max,
                        iso_share (step.arcs.cost, stepper->place->cost), &(double){ 0 });
    figures->estimated = true;
    unrounded_cost *= iso_share (stepper->walk->figures.total_max, stepper->place->cost);
  }
  if (unrounded_calls > 0 && figures->calls != ISO_UNKNOWN &&
      (stepper->whole || stepper->walk->from != 0))
    figures->per_call = (float) (unrounded_cost / unrounded_calls);
  if (figures->total_max == 0 && (stepper->whole || figures->calls <= 0)) {
    iso_arc_place_clear (&step.arcs);
    return;
  }
  find_self (stepper, &step, step.arcs.repeats);
  /* The other side of a comparison may go on from here. */
  if (step.path.recursion)
    iso_vector_free (&step.arcs.cursors);
  iso_vector_push (&stepper->steps, step);
}

IsoArcPlace
iso_arc_place_of_function (const IsoAnalysis *analysis, IsoFunctionId function)
{
  const IsoArcCosts *costs = &analysis->arc_costs;
  IsoArcPlace place = { 0 };

  for (IsoArcNodeId node = function; function != 0 && node < costs->nodes.len; node++) {
    if (costs->nodes.data[node].function != function)
      continue;
    iso_vector_push (&place.nodes, node);
    iso_vector_push (&place.cursors,
                     (IsoArcCursor){ node, .cost = analysis->flow.nodes[node].through,
                                     .once = iso_arc_level (costs, node) == ISO_LEVEL_OUTER });
  }
  return place;
}

void
iso_arc_place_clear (IsoArcPlace *place)
{
  iso_vector_free (&place->cursors);
  iso_vector_free (&place->nodes);
}

IsoSteps
iso_arc_steps (const IsoWalk *walk, const IsoArcPlace *place)
{
  const IsoAnalysis *analysis = walk->analysis;
  IsoArcStepper stepper = { walk,
                            &analysis->arc_costs,
                            &analysis->flow,
                            place,
                            walk->tree->direction == ISO_TO_CALLEES,
                            walk->tree->paths.data[0].function == 0 };

  iso_arc_find_moves (&stepper);
  for (gsize start = 0, end = 0; start < stepper.moves.len; start = end) {
    while (end < stepper.moves.len &&
           stepper.moves.data[end].function == stepper.moves.data[start].function)
      end++;
    add_step (&stepper, stepper.moves.data + start, end - start);
  }
  iso_vector_free (&stepper.moves);
  return stepper.steps;
}

static bool
has_several_sources (const IsoAnalysis *analysis, IsoArcNodeId node)
{
  const IsoFlow *flow = &analysis->flow;
  IsoArcNodeId source = iso_flow_starting (flow, node) > 0 ? node : 0;

  for (guint32 i = flow->first_in[node]; i < flow->first_in[node + 1]; i++) {
    const IsoArcRow *row = &analysis->arc_costs.arcs.data[flow->in[i]];

    if (row->arc.from == node)
      continue;
    if (row->cost != 0 && source != 0 && source != row->arc.from)
      return true;
    source = row->cost != 0 ? row->arc.from : source;
  }
  return false;
}

bool
iso_paths_are_shared_out (const IsoAnalysis *analysis)
{
  for (; analysis != NULL; analysis = analysis->baseline) {
    if (analysis->tree != NULL || analysis->flat)
      continue;
    if (analysis->estimated)
      return true;
    for (IsoArcNodeId node = 0; node < analysis->flow.n_nodes; node++) {
      const IsoNodeFlow *flow = &analysis->flow.nodes[node];

      if ((flow->loops && flow->repeats_caller) ||
          (flow->self != flow->through && has_several_sources (analysis, node)))
        return true;
    }
  }
  return false;
}
