#include "import/gprof/flow.h"

#include "base/components.h"
#include "base/limits.h"

#include <math.h>

typedef enum { OUTWARD, INWARD } Direction;

/* The arcs of each function in one direction: arcs[first[f]] up to arcs[first[f + 1]]. */
typedef struct {
  guint32 *first;
  guint32 *arcs;
  IsoFunctionId *far_ends;
} Adjacency;

typedef struct {
  const IsoProfile *profile;
  IsoArcSet *set;
  IsoCost *costs;
  Adjacency sides[2];
  IsoComponents components;
  IsoCost *balance; /* by function: its self cost and what leaves it, less what enters */
  guint32 *rank;    /* by function: from 1 in the search of its cycle */
  IsoIds visited;
  IsoIds chosen; /* the arcs that share an amount */
} Flow;

/* Past the limit a sum sticks at twice that, and the profile is refused. */
static IsoCost
add (IsoCost a, IsoCost b)
{
  return CLAMP (CLAMP (a, -ISO_MAX_COST, ISO_MAX_COST) + CLAMP (b, -ISO_MAX_COST, ISO_MAX_COST),
                -2 * ISO_MAX_COST, 2 * ISO_MAX_COST);
}

static IsoFunctionId
end_of (const IsoProfile *profile, IsoArc arc, bool callee)
{
  return callee ? arc.callee : profile->frames.data[arc.site].function;
}

static Adjacency
adjacency_new (const IsoProfile *profile, const IsoArcSet *set, Direction direction)
{
  gsize n = set->arcs.len;
  Adjacency side = { g_new0 (guint32, profile->functions.len + 1), g_new (guint32, n),
                     g_new (IsoFunctionId, n) };

  for (gsize i = 0; i < n; i++)
    side.first[end_of (profile, set->arcs.data[i], direction == INWARD)]++;
  for (gsize function = 1; function <= profile->functions.len; function++)
    side.first[function] += side.first[function - 1];
  for (gsize i = n; i-- > 0;) {
    guint32 place = --side.first[end_of (profile, set->arcs.data[i], direction == INWARD)];

    side.arcs[place] = i;
    side.far_ends[place] = end_of (profile, set->arcs.data[i], direction == OUTWARD);
  }
  return side;
}

static Flow
flow_new (const IsoProfile *profile, IsoArcSet *set)
{
  gsize n = profile->functions.len;
  Flow flow = {
    profile,
    set,
    set->arc_costs.data,
    { adjacency_new (profile, set, OUTWARD), adjacency_new (profile, set, INWARD) },
    .balance = g_new0 (IsoCost, n),
    .rank = g_new0 (guint32, n),
  };

  flow.components =
      iso_components_find (n, flow.sides[OUTWARD].first, flow.sides[OUTWARD].far_ends);
  for (gsize row = 0; row < set->frames.len; row++) {
    IsoCost *balance = &flow.balance[profile->frames.data[set->frames.data[row]].function];

    *balance = add (*balance, set->self_costs.data[row]);
  }
  return flow;
}

static void
flow_clear (Flow *flow)
{
  for (gsize i = 0; i < G_N_ELEMENTS (flow->sides); i++) {
    g_free (flow->sides[i].first);
    g_free (flow->sides[i].arcs);
    g_free (flow->sides[i].far_ends);
  }
  iso_components_clear (&flow->components);
  g_free (flow->balance);
  g_free (flow->rank);
  iso_vector_free (&flow->visited);
  iso_vector_free (&flow->chosen);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Flow, flow_clear)

static bool
together (const Flow *flow, IsoFunctionId a, IsoFunctionId b)
{
  return flow->components.component[a] == flow->components.component[b];
}

static void
charge (Flow *flow, guint32 index, IsoCost cost)
{
  IsoArc arc = flow->set->arcs.data[index];
  IsoCost *caller = &flow->balance[end_of (flow->profile, arc, false)];

  flow->costs[index] = add (flow->costs[index], cost);
  *caller = add (*caller, cost);
  flow->balance[arc.callee] = add (flow->balance[arc.callee], -cost);
}

/* Divides an amount among the chosen arcs by their calls, or evenly if they have none. Rounding the
 * running sum loses nothing. */
static void
share (Flow *flow, IsoCost amount)
{
  long double all_calls = 0, calls = 0;
  IsoCost given = 0;

  for (gsize i = 0; i < flow->chosen.len; i++)
    all_calls += flow->set->arcs.data[flow->chosen.data[i]].calls;
  for (gsize i = 0; i < flow->chosen.len; i++) {
    calls += all_calls > 0 ? flow->set->arcs.data[flow->chosen.data[i]].calls : 1;

    IsoCost due = llroundl (calls / (all_calls > 0 ? all_calls : flow->chosen.len) * amount);

    charge (flow, flow->chosen.data[i], due - given);
    given = due;
  }
  flow->chosen.len = 0;
}

/* Ranks the members of a cycle by their distance from the root. */
static void
search_from (Flow *flow, IsoFunctionId root, Direction direction)
{
  const Adjacency *side = &flow->sides[direction];

  for (; flow->visited.len > 0; flow->visited.len--)
    flow->rank[iso_vector_last (&flow->visited)] = 0;
  iso_vector_push (&flow->visited, root);
  flow->rank[root] = 1;
  for (gsize next = 0; next < flow->visited.len; next++) {
    IsoFunctionId function = flow->visited.data[next];

    for (guint32 i = side->first[function]; i < side->first[function + 1]; i++) {
      if (together (flow, root, side->far_ends[i]) && flow->rank[side->far_ends[i]] == 0) {
        iso_vector_push (&flow->visited, side->far_ends[i]);
        flow->rank[side->far_ends[i]] = flow->visited.len;
      }
    }
  }
}

/* Outward, brings each member what it lacks from the root. Inward, takes what it has too much of to
 * the root. Only arcs between a member and those nearer to the root are used. */
static void
route (Flow *flow, IsoFunctionId root, Direction direction)
{
  const Adjacency *back = &flow->sides[direction == OUTWARD ? INWARD : OUTWARD];

  search_from (flow, root, direction);
  for (gsize rank = flow->visited.len; rank > 1; rank--) {
    IsoFunctionId member = flow->visited.data[rank - 1];
    IsoCost amount = direction == OUTWARD ? flow->balance[member] : -flow->balance[member];

    for (guint32 i = back->first[member]; amount > 0 && i < back->first[member + 1]; i++) {
      if (together (flow, root, back->far_ends[i]) && flow->rank[back->far_ends[i]] < rank)
        iso_vector_push (&flow->chosen, back->arcs[i]);
    }
    share (flow, amount);
  }
}

/* The root is the member at which most enters. */
static void
balance_cycle (Flow *flow, const IsoFunctionId *members, gsize n)
{
  IsoFunctionId root = members[0];

  for (gsize i = 1; i < n; i++)
    root = flow->balance[members[i]] < flow->balance[root] ? members[i] : root;
  route (flow, root, INWARD);
  route (flow, root, OUTWARD);
}

static void
share_among_callers (Flow *flow, const IsoFunctionId *members, gsize n)
{
  const Adjacency *callers = &flow->sides[INWARD];
  IsoCost total = 0;

  for (gsize m = 0; m < n; m++) {
    total = add (total, flow->balance[members[m]]);
    for (guint32 i = callers->first[members[m]]; i < callers->first[members[m] + 1]; i++) {
      if (!together (flow, members[m], callers->far_ends[i]))
        iso_vector_push (&flow->chosen, callers->arcs[i]);
    }
  }
  share (flow, total);
}

static gsize
component_size (const Flow *flow, gsize first, gsize n_functions)
{
  const IsoFunctionId *order = flow->components.order;
  gsize end = first + 1;

  while (end < n_functions && together (flow, order[first], order[end]))
    end++;
  return end - first;
}

void
iso_flow_share_by_calls (const IsoProfile *profile, IsoArcSet *set)
{
  g_auto (Flow) flow = flow_new (profile, set);

  for (gsize first = 0, n; first < profile->functions.len; first += n) {
    n = component_size (&flow, first, profile->functions.len);
    share_among_callers (&flow, &flow.components.order[first], n);
    balance_cycle (&flow, &flow.components.order[first], n);
  }
}

bool
iso_flow_fill_cycles (const IsoProfile *profile, IsoArcSet *set)
{
  g_auto (Flow) flow = flow_new (profile, set);

  for (guint32 i = 0; i < set->arcs.len; i++) {
    IsoCost known = flow.costs[i];

    flow.costs[i] = 0;
    charge (&flow, i, known);
  }
  for (gsize first = 0, n; first < profile->functions.len; first += n) {
    n = component_size (&flow, first, profile->functions.len);
    balance_cycle (&flow, &flow.components.order[first], n);
  }
  return flow.components.n_components < profile->functions.len;
}
