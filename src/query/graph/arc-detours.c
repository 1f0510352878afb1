/* Arcs are read as a flow. Each node that isn't chosen gets the shares of its cost whose nearest
 * chosen function is this or that one, and passes them on to what it calls. */

#include "query/graph/detours.h"

#include "base/key-sort.h"

#include <math.h>

#define MAX_SWEEPS 30
#define SETTLED 1e-4
#define MAX_SHARES 4000000
#define MAX_WAY 100
#define SHARES_AT_ONCE 8 /* for vector instructions */

#define NO_ORIGIN G_MAXUINT32
#define SEVERAL_ORIGINS (G_MAXUINT32 - 1)

/* A node that isn't chosen, and leads to one that is. */
typedef struct {
  guint64 rank; /* callers come first, and the nodes of a cycle have the same */
  IsoArcNodeId node;
  guint32 origin;  /* if all of its cost has the same */
  float explained; /* the sum of its shares */
  guint32 first_inflow;
  guint32 end_of_inflows;
} Relay;

/* A part of a relay's cost, from another relay or else from an origin. */
typedef struct {
  guint32 origin; /* SEVERAL_ORIGINS for a caller that is too light to follow */
  guint32 relay;  /* plus one */
  float share;
} Inflow;

typedef struct {
  IsoDetours *detours;
  const IsoAnalysis *analysis;
  const IsoArcCosts *costs;
  const IsoFlow *flow;
  const guint32 *number_of;
  guint32 width; /* of a relay's shares */
  IsoIds chosen; /* nodes */
  ISO_VECTOR (Relay) relays;
  ISO_VECTOR (Inflow) inflows;
  guint32 *relay_of; /* by node, plus one */
  float *shares;
  ISO_VECTOR (bool) lossy; /* for each chosen function: a light relay leads to it */
} Search;

#define FOR_EACH_CALL_OF(row, search, node)                                                        \
  for (const guint32 *at_ = (search)->flow->in + (search)->flow->first_in[node];                   \
       at_ < (search)->flow->in + (search)->flow->first_in[(node) + 1] &&                          \
       ((row) = &(search)->costs->arcs.data[*at_]) != NULL;                                        \
       at_++)

static guint32
number_at (const Search *search, IsoArcNodeId node)
{
  return search->number_of[search->costs->nodes.data[node].function];
}

static void
add_callers (Search *search, IsoArcNodeId node, IsoCost floor)
{
  const IsoArcRow *row;

  FOR_EACH_CALL_OF (row, search, node)
  {
    IsoArcNodeId from = row->arc.from;

    if (row->cost <= 0 || search->relay_of[from] != 0 || number_at (search, from) != 0 ||
        search->flow->nodes[from].through < floor)
      continue;

    iso_vector_push (&search->relays,
                     (Relay){ ~search->flow->cycles.component[from], from, NO_ORIGIN });
    search->relay_of[from] = search->relays.len;
  }
}

/* Fails if there are too many. */
static bool
find_relays (Search *search, IsoCost floor)
{
  while (search->relays.len > 0)
    search->relay_of[search->relays.data[--search->relays.len].node] = 0;
  for (gsize i = 0; i < search->chosen.len; i++)
    add_callers (search, search->chosen.data[i], floor);
  for (gsize i = 0; i < search->relays.len; i++) {
    if (search->relays.len > MAX_SHARES / search->width)
      return false;
    add_callers (search, search->relays.data[i].node, floor);
  }
  iso_sort_by_first (search->relays.data, search->relays.len, sizeof (Relay));
  for (gsize i = 0; i < search->relays.len; i++)
    search->relay_of[search->relays.data[i].node] = i + 1;
  return true;
}

static guint32
join_origins (guint32 a, guint32 b)
{
  return a == NO_ORIGIN || a == b ? b : b == NO_ORIGIN ? a : SEVERAL_ORIGINS;
}

/* The sweeps pass over each relay's calls many times, so their callers are looked up once. */
static void
list_inflows (Search *search, Relay *relay)
{
  const IsoNodeFlow *flow = &search->flow->nodes[relay->node];
  float all = (float) MAX (flow->through, flow->inflow);
  IsoCost starting = iso_flow_starting (search->flow, relay->node);
  const IsoArcRow *row;

  relay->first_inflow = search->inflows.len;
  if (starting > 0)
    iso_vector_push (&search->inflows, (Inflow){ 0, 0, (float) starting / all });
  FOR_EACH_CALL_OF (row, search, relay->node)
  {
    if (row->cost <= 0 || row->arc.from == relay->node)
      continue;

    guint32 caller = search->relay_of[row->arc.from];
    guint32 number = caller == 0 ? number_at (search, row->arc.from) : 0;

    iso_vector_push (&search->inflows, (Inflow){ number != 0 ? number : SEVERAL_ORIGINS, caller,
                                                 (float) row->cost / all });
  }
  relay->end_of_inflows = search->inflows.len;
}

static void
add_shares (float *restrict sums, const float *restrict shares, float factor, guint32 width)
{
  for (gsize block = 0; block < width; block += SHARES_AT_ONCE) {
    for (gsize i = 0; i < SHARES_AT_ONCE; i++)
      sums[block + i] += factor * shares[block + i];
  }
}

/* Returns by how much it changed. No share ever falls, so their sum rises by as much as any. */
static double
update_relay (Search *search, gsize index)
{
  Relay *relay = &search->relays.data[index], before = *relay;
  float *shares = search->shares + index * search->width;

  memset (shares, 0, search->width * sizeof *shares);
  relay->origin = NO_ORIGIN;
  relay->explained = 0;
  for (guint32 i = relay->first_inflow; i < relay->end_of_inflows; i++) {
    Inflow in = search->inflows.data[i];

    if (in.relay != 0) {
      const Relay *caller = &search->relays.data[in.relay - 1];

      in.origin = caller->origin;
      add_shares (shares, search->shares + (gsize) (in.relay - 1) * search->width, in.share,
                  search->width);
      relay->explained += in.share * caller->explained;
    } else if (in.origin != SEVERAL_ORIGINS) {
      shares[in.origin] += in.share;
      relay->explained += in.share;
    }
    relay->origin = join_origins (relay->origin, in.origin);
  }
  return relay->origin != before.origin ? 1 : relay->explained - before.explained;
}

/* Of the relays from `first` to `end`, which are those of one cycle, or one that is in none. */
static void
settle (Search *search, gsize first, gsize end)
{
  double change = 1;

  for (int sweep = 0; sweep < MAX_SWEEPS && change > SETTLED; sweep++) {
    change = 0;
    for (gsize i = first; i < end; i++) {
      double own = update_relay (search, i);

      change = end - first > 1 ? MAX (change, own) : 0;
    }
  }
  for (gsize i = first; change >= 1 && i < end; i++)
    search->relays.data[i].origin = SEVERAL_ORIGINS;
}

static void
find_shares (Search *search)
{
  Relay *relays = search->relays.data;

  search->shares = g_new0 (float, search->relays.len * search->width);
  for (gsize first = 0, end = 0; first < search->relays.len; first = end) {
    search->inflows.len = 0;
    for (; end < search->relays.len && relays[end].rank == relays[first].rank; end++)
      list_inflows (search, &relays[end]);
    settle (search, first, end);
  }
}

/* The part of the row's cost that has this origin. */
static double
part_from (const Search *search, const IsoArcRow *row, guint32 origin)
{
  guint32 number = number_at (search, row->arc.from);
  gsize relay = search->relay_of[row->arc.from];

  if (relay == 0)
    return number != 0 && number == origin ? (double) row->cost : 0;
  return (double) row->cost * search->shares[(relay - 1) * search->width + origin];
}

static void
trace_way (const Search *search, IsoDetour *detour, IsoArcNodeId node)
{
  g_auto (IsoIdMap) visited = { 0 };

  while (node != 0 && number_at (search, node) == 0 && detour->way.len < MAX_WAY) {
    double most = detour->from == 0 ? (double) iso_flow_starting (search->flow, node) : 0;
    IsoArcNodeId next = 0;
    const IsoArcRow *row;

    *iso_id_map_place (&visited, node) = true;
    iso_vector_push (&detour->way, search->costs->nodes.data[node].function);
    FOR_EACH_CALL_OF (row, search, node)
    {
      double part = part_from (search, row, detour->from);

      if (part > most && !iso_id_map_get (&visited, row->arc.from)) {
        most = part;
        next = row->arc.from;
      }
    }
    node = next;
  }
  iso_reverse_ids (&detour->way);
}

/* The relay through which most of a detour enters. */
typedef struct {
  IsoArcNodeId node;
  IsoCost cost;
} Entrance;

typedef ISO_VECTOR (Entrance) Entrances;

/* A stack can enter a recursive function many times, and is to count once. */
static double
share_counted (const Search *search, IsoArcNodeId node, const double *entering)
{
  IsoFunctionId function = search->costs->nodes.data[node].function;
  double total = (double) search->analysis->functions[function].total_max;

  if (iso_arc_level (search->costs, node) == ISO_LEVEL_OUTER)
    return 1;
  return MIN (1, total / MAX (entering[number_at (search, node)], 1));
}

static void
add_part (Search *search, Entrances *entrances, IsoDetour part, IsoArcNodeId relay)
{
  if (part.cost <= 0)
    return;

  gsize i = iso_detours_place (search->detours, part.from, part.to);
  IsoDetour *detour = &search->detours->list.data[i];

  iso_vector_extend (entrances, i + 1);
  detour->cost += part.cost;
  detour->indirect += relay != 0 ? part.cost : 0;
  detour->shared_out |= part.shared_out;
  if (relay != 0 && part.cost > entrances->data[i].cost)
    entrances->data[i] = (Entrance){ relay, part.cost };
}

static void
add_calls_of (Search *search, Entrances *entrances, IsoArcNodeId node, double counted)
{
  guint32 to = number_at (search, node);
  bool repeats = iso_arc_level (search->costs, node) != ISO_LEVEL_OUTER &&
                 (counted < 1 || search->flow->nodes[node].in_cycle);
  const IsoArcRow *row;

  add_part (search, entrances, (IsoDetour){ 0, to, iso_flow_starting (search->flow, node) }, 0);
  FOR_EACH_CALL_OF (row, search, node)
  {
    guint32 number = number_at (search, row->arc.from);
    gsize relay = search->relay_of[row->arc.from];
    guint32 origin = relay != 0 ? search->relays.data[relay - 1].origin : number;
    IsoCost cost = iso_scale_cost (row->cost, counted, &(double){ 0 });

    if (number == 0 && relay == 0)
      search->lossy.data[to] |= cost > 0;
    else if (origin < search->width)
      add_part (search, entrances, (IsoDetour){ origin, to, cost, .shared_out = repeats },
                relay != 0 ? row->arc.from : 0);
    for (guint32 from = 0; relay != 0 && origin >= search->width && from < search->width; from++)
      add_part (search, entrances,
                (IsoDetour){ from, to, llround (part_from (search, row, from) * counted),
                             .shared_out = true },
                row->arc.from);
    search->lossy.data[to] |= relay != 0 && origin >= search->width;
  }
}

static void
add_detours (Search *search)
{
  g_autofree double *entering = g_new0 (double, search->width);
  Entrances entrances = { 0 };

  iso_vector_extend (&search->lossy, search->width);
  for (gsize i = 0; i < search->chosen.len; i++)
    entering[number_at (search, search->chosen.data[i])] +=
        (double) search->flow->nodes[search->chosen.data[i]].through;
  for (gsize i = 0; i < search->chosen.len; i++)
    add_calls_of (search, &entrances, search->chosen.data[i],
                  share_counted (search, search->chosen.data[i], entering));
  for (gsize i = 0; i < entrances.len; i++) {
    IsoDetour *detour = &search->detours->list.data[i];

    detour->shared_out |= search->lossy.data[detour->to];
    trace_way (search, detour, entrances.data[i].node);
  }
  iso_vector_free (&entrances);
}

void
iso_detours_in_arcs (IsoDetours *detours, const IsoAnalysis *analysis, const guint32 *number_of,
                     guint32 n_chosen, IsoCost floor)
{
  Search search = { detours,         analysis,  &analysis->arc_costs,
                    &analysis->flow, number_of, (n_chosen / SHARES_AT_ONCE + 1) * SHARES_AT_ONCE };

  search.relay_of = g_new0 (guint32, search.flow->n_nodes);
  for (IsoArcNodeId node = 1; node < search.flow->n_nodes; node++) {
    if (search.flow->nodes[node].through >= floor && number_at (&search, node) != 0)
      iso_vector_push (&search.chosen, node);
  }
  while (!find_relays (&search, floor))
    floor = MAX (floor + floor / 2 + 1, analysis->overall.total / 100000);
  find_shares (&search);
  add_detours (&search);
  iso_vector_free (&search.chosen);
  iso_vector_free (&search.relays);
  iso_vector_free (&search.inflows);
  iso_vector_free (&search.lossy);
  g_free (search.relay_of);
  g_free (search.shares);
}
