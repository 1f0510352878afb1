#include "query/graph-slice.h"

#include "query/path-tree.h"

#define NO_NODE G_MAXUINT32
#define EDGES_PER_NODE 2

/* A function merely passes a call on if one callee takes this much of its cost. */
#define PASSED_ON 0.98

typedef ISO_VECTOR (IsoSliceCall) Calls;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Calls, iso_vector_free)

typedef struct {
  IsoSliceEdge edge;
  bool taken;
} Candidate;

typedef struct {
  IsoGraphSlice *slice;
  IsoCallGraph *graph;
  IsoCallGraph *earlier; /* the baseline's; may be NULL */
  IsoCost least;
  guint32 *node_of;        /* for each function */
  IsoFunctionId *relay_to; /* for each function that is skipped, the one that it calls */
  ISO_VECTOR (Candidate) candidates;
} Slicer;

IsoCost
iso_function_weight (const IsoAnalysis *analysis, IsoFunctionId function)
{
  IsoCost weight = iso_function_figures (analysis, function)->total_max;

  if (analysis->baseline != NULL)
    weight = MAX (weight, iso_function_figures (analysis->baseline, function)->total_max);
  return weight;
}

static IsoEdge
edge_or_blank (const IsoCallGraph *graph, IsoFunctionId caller, IsoFunctionId callee)
{
  const IsoEdge *edge = graph != NULL ? iso_call_graph_find (graph, caller, callee) : NULL;

  return edge != NULL ? *edge : (IsoEdge){ caller, callee, .calls = ISO_UNKNOWN };
}

static IsoSliceCall
find_call (const Slicer *slicer, IsoFunctionId caller, IsoFunctionId callee)
{
  return (IsoSliceCall){ edge_or_blank (slicer->graph, caller, callee),
                         edge_or_blank (slicer->earlier, caller, callee) };
}

static Calls
calls_of (const Slicer *slicer, IsoFunctionId function, IsoDirection direction)
{
  const IsoCallGraph *graphs[] = { slicer->graph, slicer->earlier };
  Calls calls = { 0 };

  for (gsize side = 0; side < G_N_ELEMENTS (graphs) && graphs[side] != NULL; side++) {
    const IsoCallGraph *graph = graphs[side];
    const guint32 *first = direction == ISO_TO_CALLEES ? graph->first_out : graph->first_in;

    for (guint32 i = first[function]; i < first[function + 1]; i++) {
      const IsoEdge *edge = &graph->edges[direction == ISO_TO_CALLEES ? i : graph->incoming[i]];

      if (side == 0 || iso_call_graph_find (slicer->graph, edge->caller, edge->callee) == NULL)
        iso_vector_push (&calls, find_call (slicer, edge->caller, edge->callee));
    }
  }
  return calls;
}

static void
add_node (Slicer *slicer, IsoFunctionId function)
{
  if (slicer->node_of[function] == NO_NODE &&
      slicer->slice->nodes.len < slicer->slice->options.max_nodes) {
    slicer->node_of[function] = slicer->slice->nodes.len;
    iso_vector_push (&slicer->slice->nodes, function);
  }
}

/* With one caller each, all the cost of a chain's last call has come through the whole chain. */
static IsoFunctionId
find_relay_target (const Slicer *slicer, IsoFunctionId function)
{
  const IsoAnalysis *analysis = slicer->slice->analysis;

  if (slicer->slice->options.every_call || analysis->ownership->own_function[function])
    return 0;

  g_auto (Calls) in = calls_of (slicer, function, ISO_TO_CALLERS);
  g_auto (Calls) out = calls_of (slicer, function, ISO_TO_CALLEES);

  for (gsize i = 0; in.len == 1 && i < out.len; i++) {
    const IsoSliceCall *call = &out.data[i];

    if (call->now.callee != function && !call->now.at_most &&
        iso_slice_call_weight (call) >= PASSED_ON * iso_function_weight (analysis, function) &&
        iso_slice_call_weight (call) <= iso_slice_call_weight (&in.data[0]) &&
        analysis->functions[function].self < MAX (slicer->least, 1))
      return call->now.callee;
  }
  return 0;
}

static int
compare_by_weight (const void *a, const void *b, void *analysis)
{
  return ISO_COMPARE (iso_function_weight (analysis, *(const IsoFunctionId *) b),
                      iso_function_weight (analysis, *(const IsoFunctionId *) a));
}

static IsoCost
self_weight (const IsoAnalysis *analysis, IsoFunctionId function)
{
  const IsoAnalysis *other = analysis->baseline != NULL ? analysis->baseline : analysis;

  return MAX (analysis->functions[function].self, other->functions[function].self);
}

static int
compare_by_self (const void *a, const void *b, void *analysis)
{
  return ISO_COMPARE (self_weight (analysis, *(const IsoFunctionId *) b),
                      self_weight (analysis, *(const IsoFunctionId *) a));
}

/* Some places go by self cost, or deep stacks would fill them all with wrappers. */
static void
choose_heaviest (Slicer *slicer)
{
  const IsoAnalysis *analysis = slicer->slice->analysis;
  g_auto (IsoIds) heavy = { 0 };

  for (IsoFunctionId function = 1; function < analysis->profile->functions.len; function++) {
    if (iso_function_weight (analysis, function) < MAX (slicer->least, 1))
      continue;
    slicer->relay_to[function] = find_relay_target (slicer, function);
    if (slicer->relay_to[function] == 0)
      iso_vector_push (&heavy, function);
  }

  iso_vector_sort (&heavy, compare_by_self, analysis);
  for (gsize i = 0; i < MIN (heavy.len, slicer->slice->options.max_nodes / 3); i++) {
    if (self_weight (analysis, heavy.data[i]) >= MAX (slicer->least, 1))
      add_node (slicer, heavy.data[i]);
  }
  iso_vector_sort (&heavy, compare_by_weight, analysis);
  for (gsize i = 0; i < heavy.len; i++)
    add_node (slicer, heavy.data[i]);
}

static void
list_candidates (Slicer *slicer)
{
  const IsoIds *nodes = &slicer->slice->nodes;

  for (guint32 node = 0; node < nodes->len; node++) {
    g_auto (Calls) calls = calls_of (slicer, nodes->data[node], ISO_TO_CALLEES);

    for (gsize i = 0; i < calls.len; i++) {
      IsoSliceEdge edge = { node, 0, calls.data[i], calls.data[i].now.callee, .measured = true };
      IsoFunctionId caller = nodes->data[node];
      IsoFunctionId callee = edge.callee;

      /* It ends, because a loop of relays would have one with a second caller. */
      for (; slicer->relay_to[callee] != 0; edge.n_skipped++) {
        caller = callee;
        callee = slicer->relay_to[callee];
      }
      edge.to = slicer->node_of[callee];
      edge.call = find_call (slicer, caller, callee);
      if (edge.to != NO_NODE)
        iso_vector_push (&slicer->candidates, (Candidate){ edge });
    }
  }
}

static void
take (Slicer *slicer, Candidate *candidate)
{
  candidate->taken = true;
  iso_vector_push (&slicer->slice->edges, candidate->edge);
}

static int
compare_candidates (const void *a, const void *b, void *context)
{
  return ISO_COMPARE (iso_slice_call_weight (&((const Candidate *) b)->edge.call),
                      iso_slice_call_weight (&((const Candidate *) a)->edge.call));
}

/* The heaviest candidate from a node that is reached to one that isn't. */
static Candidate *
find_way_out (const Slicer *slicer, const bool *reached)
{
  for (gsize i = 0; i < slicer->candidates.len; i++) {
    Candidate *candidate = &slicer->candidates.data[i];

    if (reached[candidate->edge.from] && !reached[candidate->edge.to])
      return candidate;
  }
  return NULL;
}

static int
compare_calls (const void *a, const void *b, void *context)
{
  return ISO_COMPARE (iso_slice_call_weight (a), iso_slice_call_weight (b));
}

/* Searches callers, the heaviest first, for a node that is reached or else a root, and returns
 * that. `towards` leads from there back to `function`. */
static IsoFunctionId
climb (const Slicer *slicer, IsoFunctionId function, const bool *reached, IsoFunctionId *towards)
{
  g_auto (IsoIds) pending = { 0 };
  IsoFunctionId start = function;

  towards[start] = start;
  iso_vector_push (&pending, start);
  while (pending.len > 0) {
    function = pending.data[--pending.len];

    g_auto (Calls) calls = calls_of (slicer, function, ISO_TO_CALLERS);
    guint32 node = slicer->node_of[function];

    if ((node != NO_NODE && reached[node]) || calls.len == 0 ||
        (calls.len == 1 && calls.data[0].now.caller == function))
      return function;
    iso_vector_sort (&calls, compare_calls, NULL);
    for (gsize i = 0; i < calls.len; i++) {
      if (towards[calls.data[i].now.caller] == 0) {
        towards[calls.data[i].now.caller] = function;
        iso_vector_push (&pending, calls.data[i].now.caller);
      }
    }
  }
  return start;
}

/* An edge from a node that is reached, or from the top, to the first node on the way to `node`. */
static IsoSliceEdge
bridge_to (const Slicer *slicer, guint32 node, const bool *reached)
{
  const IsoIds *nodes = &slicer->slice->nodes;
  g_autofree IsoFunctionId *towards = g_new0 (IsoFunctionId, slicer->graph->n_functions);
  IsoFunctionId function = climb (slicer, nodes->data[node], reached, towards);
  IsoSliceEdge edge = { .from = nodes->len };

  if (slicer->node_of[function] != NO_NODE && reached[slicer->node_of[function]]) {
    edge.from = slicer->node_of[function];
    function = towards[function];
  }
  for (edge.callee = function; slicer->node_of[function] == NO_NODE; function = towards[function])
    edge.n_skipped++;
  edge.to = slicer->node_of[function];
  return edge;
}

/* Gives each node one edge by which it is reached from the top, which is one past the last node. */
static void
connect_from_top (Slicer *slicer)
{
  IsoGraphSlice *slice = slicer->slice;
  guint32 top = slice->nodes.len;
  g_autofree bool *reached = g_new0 (bool, top + 1);
  guint32 n_roots = 0;

  for (guint32 node = 0; node < top;) {
    if (reached[node]) {
      node++;
      continue;
    }

    Candidate *way = find_way_out (slicer, reached);

    if (way != NULL)
      take (slicer, way);
    else
      iso_vector_push (&slice->edges, bridge_to (slicer, node, reached));
    reached[iso_vector_last (&slice->edges).to] = true;
    n_roots += iso_vector_last (&slice->edges).from == top;
  }

  /* The first edge is always from the top. */
  if (n_roots == 1) {
    slice->edges.len--;
    memmove (slice->edges.data, slice->edges.data + 1, slice->edges.len * sizeof (IsoSliceEdge));
  } else if (n_roots > 1) {
    iso_vector_push (&slice->nodes, 0);
  }
}

typedef struct {
  IsoFunctionId function;
  IsoDirection direction;
  guint distance;
  IsoCost weight; /* of the lightest call on the way */
  guint64 call;   /* caller and callee */
} Step;

typedef ISO_VECTOR (Step) Steps;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Steps, iso_vector_free)

static void
add_steps (const Slicer *slicer, Step from, Steps *steps)
{
  g_auto (Calls) calls = calls_of (slicer, from.function, from.direction);

  for (gsize i = 0; i < calls.len && from.distance < slicer->slice->options.depth; i++) {
    const IsoEdge *edge = &calls.data[i].now;
    Step step = { from.direction == ISO_TO_CALLEES ? edge->callee : edge->caller, from.direction,
                  from.distance + 1, MIN (from.weight, iso_slice_call_weight (&calls.data[i])),
                  iso_pair (edge->caller, edge->callee) };

    if (step.weight >= slicer->least)
      iso_vector_push (steps, step);
  }
}

static Step
take_heaviest_step (Steps *steps)
{
  Step *best = steps->data;

  for (Step *step = best; step < steps->data + steps->len; step++) {
    if (step->weight > best->weight ||
        (step->weight == best->weight && step->distance < best->distance))
      best = step;
  }

  Step taken = *best;

  *best = steps->data[--steps->len];
  return taken;
}

/* Adds callers and callees, and notes the calls by which they were found. */
static void
choose_surroundings (Slicer *slicer, IsoIdMap *followed)
{
  const IsoSliceOptions *options = &slicer->slice->options;
  g_auto (Steps) steps = { 0 };

  add_node (slicer, options->around);
  add_steps (slicer, (Step){ options->around, ISO_TO_CALLERS, 0, G_MAXINT64 }, &steps);
  add_steps (slicer, (Step){ options->around, ISO_TO_CALLEES, 0, G_MAXINT64 }, &steps);
  while (steps.len > 0 && slicer->slice->nodes.len < options->max_nodes) {
    Step step = take_heaviest_step (&steps);

    if (slicer->node_of[step.function] == NO_NODE) {
      add_node (slicer, step.function);
      *iso_id_map_place (followed, step.call) = true;
      add_steps (slicer, step, &steps);
    }
  }
}

static void
choose_edges (Slicer *slicer, const IsoIdMap *followed)
{
  IsoGraphSlice *slice = slicer->slice;

  list_candidates (slicer);
  iso_vector_sort (&slicer->candidates, compare_candidates, NULL);
  if (slice->options.around == 0)
    connect_from_top (slicer);
  for (gsize i = 0; i < slicer->candidates.len; i++) {
    const IsoEdge *call = &slicer->candidates.data[i].edge.call.now;

    if (iso_id_map_get (followed, iso_pair (call->caller, call->callee)))
      take (slicer, &slicer->candidates.data[i]);
  }
  for (gsize i = 0; i < slicer->candidates.len; i++) {
    Candidate *candidate = &slicer->candidates.data[i];

    if (!candidate->taken && slice->edges.len < MAX (EDGES_PER_NODE * slice->nodes.len, 60) &&
        iso_slice_call_weight (&candidate->edge.call) >= slicer->least / 4)
      take (slicer, candidate);
  }
}

IsoGraphSlice *
iso_graph_slice_new (const IsoAnalysis *analysis, IsoSliceOptions options)
{
  gsize n_functions = analysis->profile->functions.len;
  IsoGraphSlice *slice = g_new0 (IsoGraphSlice, 1);
  g_autoptr (IsoCallGraph) graph = iso_call_graph_new (analysis);
  g_autoptr (IsoCallGraph) earlier =
      analysis->baseline != NULL ? iso_call_graph_new (analysis->baseline) : NULL;
  g_autofree guint32 *node_of = g_new (guint32, n_functions);
  g_autofree IsoFunctionId *relay_to = g_new0 (IsoFunctionId, n_functions);
  g_auto (IsoIdMap) followed = { 0 };
  IsoCost least = options.threshold * iso_function_weight (analysis, options.around);
  Slicer slicer = { slice, graph, earlier, least, node_of, relay_to };

  slice->analysis = iso_analysis_ref (analysis);
  slice->options = options;
  for (IsoFunctionId function = 0; function < n_functions; function++) {
    node_of[function] = NO_NODE;
    slice->n_functions += function != 0 && (iso_figures_present (&analysis->functions[function]) ||
                                            iso_function_weight (analysis, function) > 0);
  }

  if (options.around == 0)
    choose_heaviest (&slicer);
  else
    choose_surroundings (&slicer, &followed);
  choose_edges (&slicer, &followed);
  iso_vector_free (&slicer.candidates);
  return slice;
}

void
iso_graph_slice_free (IsoGraphSlice *slice)
{
  iso_analysis_unref (slice->analysis);
  iso_vector_free (&slice->nodes);
  iso_vector_free (&slice->edges);
  g_free (slice);
}
