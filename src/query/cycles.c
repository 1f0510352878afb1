#include "query/cycles.h"

#define UNASSIGNED G_MAXUINT32

typedef struct {
  guint32 visit;  /* from 1, in the order of the search */
  guint32 lowest; /* the earliest visit that it can reach among those still open */
  guint32 next_edge;
} Mark;

/* Tarjan's algorithm, with the path of the search in a vector. */
typedef struct {
  const IsoCallGraph *graph;
  const bool *usable;
  IsoCycles cycles;
  Mark *marks;
  IsoIds path;
  IsoIds open;
  guint32 n_visited;
  guint32 n_ordered;
} Search;

static void
enter (Search *search, IsoFunctionId function)
{
  search->n_visited++;
  search->marks[function] =
      (Mark){ search->n_visited, search->n_visited, search->graph->first_out[function] };
  search->cycles.component[function] = UNASSIGNED;
  iso_vector_push (&search->path, function);
  iso_vector_push (&search->open, function);
}

static void
leave (Search *search, IsoFunctionId function)
{
  const Mark *mark = &search->marks[function];
  IsoFunctionId member;

  search->path.len--;
  if (mark->lowest < mark->visit) {
    Mark *caller = &search->marks[iso_vector_last (&search->path)];

    caller->lowest = MIN (caller->lowest, mark->lowest);
    return;
  }
  do {
    member = search->open.data[--search->open.len];
    search->cycles.component[member] = search->cycles.n_components;
    search->cycles.order[search->n_ordered++] = member;
  } while (member != function);
  search->cycles.n_components++;
}

static void
step (Search *search)
{
  IsoFunctionId function = iso_vector_last (&search->path);
  Mark *mark = &search->marks[function];

  if (mark->next_edge == search->graph->first_out[function + 1]) {
    leave (search, function);
    return;
  }

  guint32 index = mark->next_edge++;
  const IsoEdge *edge = &search->graph->edges[index];

  if (edge->flow == 0 || (search->usable != NULL && !search->usable[index]))
    return;
  if (search->marks[edge->callee].visit == 0)
    enter (search, edge->callee);
  else if (search->cycles.component[edge->callee] == UNASSIGNED)
    mark->lowest = MIN (mark->lowest, search->marks[edge->callee].visit);
}

IsoCycles
iso_cycles_find (const IsoCallGraph *graph, const bool *usable)
{
  guint32 n = graph->n_functions;
  g_autofree Mark *marks = g_new0 (Mark, n);
  Search search = { graph, usable, { 0, g_new (guint32, n), g_new (IsoFunctionId, n) }, marks };

  for (IsoFunctionId function = 0; function < n; function++) {
    if (marks[function].visit == 0)
      enter (&search, function);
    while (search.path.len > 0)
      step (&search);
  }
  iso_vector_free (&search.path);
  iso_vector_free (&search.open);
  return search.cycles;
}

void
iso_cycles_clear (IsoCycles *cycles)
{
  g_clear_pointer (&cycles->component, g_free);
  g_clear_pointer (&cycles->order, g_free);
}

typedef struct {
  IsoCost entering; /* from outside its component */
  IsoCost leaving;  /* to outside it */
  IsoCost in;       /* from any other function */
  IsoCost out;
  bool in_cycle;
} Flows;

static Flows *
sum_flows (const IsoCallGraph *graph, const guint32 *component, IsoFigures *figures)
{
  Flows *flows = g_new0 (Flows, graph->n_functions);

  for (guint32 i = 0; i < graph->n_edges; i++) {
    const IsoEdge *edge = &graph->edges[i];

    if (edge->calls != ISO_UNKNOWN)
      figures[edge->callee].calls += edge->calls;
    if (edge->caller == edge->callee)
      continue;
    flows[edge->caller].out += edge->flow;
    flows[edge->callee].in += edge->flow;
    if (component[edge->caller] == component[edge->callee]) {
      flows[edge->caller].in_cycle = true;
    } else {
      flows[edge->caller].leaving += edge->flow;
      flows[edge->callee].entering += edge->flow;
    }
  }
  return flows;
}

void
iso_bound_totals (IsoCallGraph *graph, IsoFigures *figures, IsoCost whole)
{
  g_auto (IsoCycles) cycles = iso_cycles_find (graph, NULL);
  g_autofree Flows *flows = sum_flows (graph, cycles.component, figures);
  g_autofree IsoCost *cycle_total = g_new0 (IsoCost, cycles.n_components);

  for (IsoFunctionId id = 0; id < graph->n_functions; id++) {
    cycle_total[cycles.component[id]] += figures[id].self + flows[id].leaving;
    if (figures[id].self < 0)
      whole = G_MAXINT64;
  }
  for (IsoFunctionId id = 0; id < graph->n_functions; id++) {
    IsoFigures *function = &figures[id];
    const Flows *flow = &flows[id];

    function->total = function->total_max = MIN (function->self + flow->out, whole);
    if (flow->in_cycle) {
      IsoCost as_root = MAX (0, function->self + flow->out - flow->in);

      function->total_max = MIN (function->total_max, cycle_total[cycles.component[id]]);
      function->total =
          MIN (function->total_max, MAX (function->self + flow->leaving, flow->entering + as_root));
    }
  }
  for (guint32 i = 0; i < graph->n_edges; i++) {
    IsoEdge *edge = &graph->edges[i];

    edge->at_most =
        edge->flow != 0 && cycles.component[edge->caller] == cycles.component[edge->callee];
    if (edge->at_most)
      edge->cost =
          MIN (edge->flow, MIN (figures[edge->caller].total_max, figures[edge->callee].total_max));
    else
      edge->cost = MIN (edge->flow, whole);
  }
}
