#include "query/paths/arc-moves.h"

#include "model/quantity.h"

static int
compare_moves (gconstpointer a, gconstpointer b, gpointer unused)
{
  const IsoArcMove *x = a, *y = b;

  if (x->function != y->function)
    return ISO_COMPARE (x->function, y->function);
  return ISO_COMPARE (iso_pair (x->cursor.lot, x->cursor.node),
                      iso_pair (y->cursor.lot, y->cursor.node));
}

/* Sorts the moves from `first` on, and makes one of those that end alike. */
static void
join_moves (IsoArcMoves *moves, gsize first)
{
  gsize n = first;

  if (moves->len - first > 1)
    g_qsort_with_data (moves->data + first, (int) (moves->len - first), sizeof (IsoArcMove),
                       compare_moves, NULL);
  for (gsize i = first; i < moves->len; i++) {
    const IsoArcMove *move = &moves->data[i];

    if (n == first || compare_moves (move, &moves->data[n - 1], NULL) != 0) {
      moves->data[n++] = *move;
      continue;
    }

    IsoArcMove *sum = &moves->data[n - 1];

    sum->cursor.cost += move->cursor.cost;
    sum->cursor.calls = sum->cursor.calls != ISO_UNKNOWN && move->cursor.calls != ISO_UNKNOWN
                            ? sum->cursor.calls + move->cursor.calls
                            : ISO_UNKNOWN;

    sum->cursor.once &= move->cursor.once;
    sum->estimated |= move->estimated;
    sum->returns &= move->returns;
  }
  moves->len = n;
}

static bool
is_on_path (const IsoArcStepper *stepper, IsoArcNodeId node)
{
  const IsoPathTree *tree = stepper->walk->tree;
  IsoFunctionId function = stepper->costs->nodes.data[node].function;
  bool outer = stepper->down && iso_arc_level (stepper->costs, node) == ISO_LEVEL_OUTER;

  for (IsoPathId path = stepper->walk->from;; path = tree->paths.data[path].parent) {
    if (tree->paths.data[path].function == function) {
      const IsoIds *nodes = &tree->cursors.data[path].arcs[stepper->walk->side].nodes;

      if (outer || (nodes->len > 0 && bsearch (&node, nodes->data, nodes->len, sizeof node,
                                               iso_compare_nodes) != NULL))
        return true;
    }
    if (path == 0)
      return false;
  }
}

static bool
is_outermost (const IsoArcStepper *stepper, IsoArcNodeId node)
{
  return iso_arc_level (stepper->costs, node) == ISO_LEVEL_OUTER;
}

static IsoCost
passing (const IsoArcStepper *stepper, IsoArcNodeId node)
{
  const IsoNodeFlow *flow = &stepper->flow->nodes[node];

  return stepper->down ? flow->through : MAX (flow->through, flow->inflow);
}

/* Adds a move with the whole of its arcs for each neighbour. */
static void
list_neighbours (IsoArcStepper *stepper, IsoArcNodeId node, bool with_itself)
{
  const IsoFlow *flow = stepper->flow;
  const guint32 *first = stepper->down ? flow->first_out : flow->first_in;
  gsize n_before = stepper->moves.len;

  for (guint32 i = first[node]; i < first[node + 1]; i++) {
    const IsoArcRow *row = &stepper->costs->arcs.data[(stepper->down ? flow->out : flow->in)[i]];
    IsoArcNodeId next = stepper->down ? row->arc.to : row->arc.from;

    if (next != node || with_itself)
      iso_vector_push (&stepper->moves,
                       (IsoArcMove){ stepper->costs->nodes.data[next].function,
                                     { next, .cost = row->cost, row->arc.calls } });
  }
  join_moves (&stepper->moves, n_before);
}

/* The function that all of the node's cost goes on to, or 0. Its moves are from `first` on. */
static IsoFunctionId
sole_function (const IsoArcStepper *stepper, IsoArcNodeId node, gsize first)
{
  IsoFunctionId sole = 0;
  IsoCost sum = 0;

  for (gsize i = first; i < stepper->moves.len; i++) {
    const IsoArcMove *move = &stepper->moves.data[i];

    if (move->cursor.cost != 0 && sole != 0 && sole != move->function)
      return 0;
    sole = move->cursor.cost != 0 ? move->function : sole;
    sum += move->cursor.cost;
  }
  return sum == passing (stepper, node) ? sole : 0;
}

/* Returns the function that all of the cursor's cost goes on to, or 0. Where the cost divides by
 * assumption, the moves join `lot`. */
static IsoFunctionId
move_cursor (IsoArcStepper *stepper, IsoArcCursor from, guint32 lot)
{
  bool at_root = stepper->walk->from == 0;
  gsize first = stepper->moves.len;
  IsoCost all = passing (stepper, from.node);
  bool has_all = at_root || (from.cost == all && from.lot == 0);
  double carry = 0;

  stepper->lost_depth |= !at_root && iso_arc_hides_depth (stepper, from.node);
  list_neighbours (stepper, from.node, at_root);

  IsoFunctionId sole = sole_function (stepper, from.node, first);
  bool one_way = false;

  for (gsize i = first; i < stepper->moves.len; i++)
    one_way |= sole != 0 && stepper->moves.data[i].cursor.cost == all;
  for (gsize i = first; i < stepper->moves.len; i++) {
    IsoArcMove *move = &stepper->moves.data[i];
    IsoArcCursor *to = &move->cursor;
    IsoCost arcs = to->cost;

    to->once = from.once || is_outermost (stepper, to->node);
    to->once &= to->node != from.node;
    move->returns =
        (stepper->flow->nodes[to->node].in_cycle || to->node == from.node || arcs == 0) &&
        is_on_path (stepper, to->node);

    if (at_root)
      continue;
    to->cost = arcs == all ? from.cost : iso_scale_cost (arcs, iso_share (from.cost, all), &carry);
    to->lot = arcs != 0 && !has_all && (from.lot != 0 || !one_way) ? lot : 0;
    if (stepper->walk->analysis->all_estimated && stepper->down && to->calls > 0) {
      double reaching = from.unrounded_cost > 0 ? from.unrounded_cost : (double) from.cost;
      double share = all > 0 ? MIN (reaching / (double) all, 1) : 0;

      to->unrounded_cost = (double) arcs * share;
      to->unrounded_calls = (double) to->calls * share;
    }
    /* Among estimates, rounding would decide whether the calls are known. */
    if (stepper->walk->analysis->all_estimated)
      to->calls = stepper->down
                      ? iso_scale_cost (to->calls, iso_share (from.cost, all), &(double){ 0 })
                      : ISO_UNKNOWN;
    else if (stepper->down)
      to->calls = has_all ? to->calls : ISO_UNKNOWN;
    else
      to->calls = arcs == all && to->lot == 0 ? from.calls : ISO_UNKNOWN;
  }
  return sole;
}

/* A lot is an exact cost that is spread over several nodes by assumption. It stays exact for as
 * long as all of it goes the same way. */
static void
move_cursors (IsoArcStepper *stepper)
{
  const IsoArcCursor *cursors = stepper->place->cursors.data;
  gsize n = stepper->place->cursors.len;

  for (gsize start = 0, end; start < n; start = end) {
    gsize first_move = stepper->moves.len;
    IsoFunctionId sole = move_cursor (stepper, cursors[start], start + 1);

    for (end = start + 1;
         end < n && cursors[end].lot != 0 && cursors[end].lot == cursors[start].lot; end++) {
      if (move_cursor (stepper, cursors[end], start + 1) != sole)
        sole = 0;
    }
    for (gsize i = first_move; i < stepper->moves.len; i++) {
      IsoArcMove *move = &stepper->moves.data[i];

      move->estimated = move->cursor.lot != 0 && sole == 0;
    }
  }
  for (gsize i = 0; i < stepper->moves.len; i++) {
    IsoArcMove *move = &stepper->moves.data[i];

    move->estimated |= stepper->place->estimated || stepper->lost_depth;
    move->cursor.lot = move->estimated ? 0 : move->cursor.lot;
  }
}

static void
add_move (IsoArcStepper *stepper, IsoArcNodeId node, IsoCost cost, gint64 calls, bool estimated)
{
  iso_vector_push (&stepper->moves, (IsoArcMove){ stepper->costs->nodes.data[node].function,
                                                  { node, .cost = cost, calls, .once = true },
                                                  estimated });
}

/* The cost that starts in a node. In a file whose arcs don't quite add up, called nodes seem to
 * start some too, and they get only what the uncalled ones leave of the whole. */
static void
move_to_roots (IsoArcStepper *stepper)
{
  const IsoFlow *flow = stepper->flow;
  const IsoFigures *overall = &stepper->walk->analysis->overall;
  IsoCost sums[2] = { 0 }, room = overall->total - overall->self;
  double carry = 0;

  for (IsoArcNodeId node = 1; node < flow->n_nodes; node++)
    sums[flow->nodes[node].inflow != 0] += iso_flow_starting (flow, node);

  double factors[2] = { iso_share (room, sums[0]), iso_share (room - sums[0], sums[1]) };

  for (IsoArcNodeId node = 1; node < flow->n_nodes; node++) {
    IsoCost starting = iso_flow_starting (flow, node);
    IsoCost cost = iso_scale_cost (starting, factors[flow->nodes[node].inflow != 0], &carry);

    if (cost != 0)
      add_move (stepper, node, cost, ISO_UNKNOWN, cost != starting);
  }
}

static void
move_to_leaves (IsoArcStepper *stepper)
{
  const IsoFlow *flow = stepper->flow;

  for (IsoArcNodeId node = 1; node < flow->n_nodes; node++) {
    gint64 calls = 0;

    for (guint32 i = flow->first_in[node]; i < flow->first_in[node + 1]; i++)
      calls += stepper->costs->arcs.data[flow->in[i]].arc.calls;
    if (flow->nodes[node].self != 0 || calls != 0)
      add_move (stepper, node, flow->nodes[node].self, calls, false);
  }
}

void
iso_arc_find_moves (IsoArcStepper *stepper)
{
  if (stepper->walk->from != 0 || !stepper->whole)
    move_cursors (stepper);
  else if (stepper->down)
    move_to_roots (stepper);
  else
    move_to_leaves (stepper);
  join_moves (&stepper->moves, 0);
}
