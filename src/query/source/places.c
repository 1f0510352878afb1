#include "query/source/places.h"

#include "query/arcs/narrow.h"
#include "query/core/call-graph.h"
#include "query/names/purposes.h"
#include "query/source/shown-stacks.h"

typedef struct {
  const IsoAnalysis *analysis;
  const guint32 *place_of_frame;
  IsoPlaces places;
  IsoFigures blank;
  IsoIdMap call_index; /* (place, callee) to 1 + the index in the place's calls */
} Measure;

static void
add_known (gint64 *count, gint64 more)
{
  if (*count != ISO_UNKNOWN)
    *count += more;
}

static IsoPlaceCall *
find_call (Measure *measure, guint32 place_id, IsoFunctionId callee)
{
  IsoPlace *place = &measure->places.data[place_id];
  guint32 *index = iso_id_map_place (&measure->call_index, iso_pair (place_id, callee));

  if (*index == 0) {
    iso_vector_push (&place->calls, (IsoPlaceCall){ callee, measure->blank, .inlined = true });
    *index = place->calls.len;
  }
  return &place->calls.data[*index - 1];
}

/* A stack that ends at a place, or in a call from one. */
typedef struct {
  IsoStackId stack;
  guint32 above; /* the index of the nearest visit that it continues */
  guint32 size;  /* how many visits continue it, with itself */
} Visit;

typedef ISO_VECTOR (Visit) Visits;

/* Those that have cost. The first stands for the root. */
static Visits
list_visits (const Measure *measure, const IsoShownStacks *stacks)
{
  const IsoFrameId *frame_of = measure->analysis->profile->stacks.frame.data;
  g_autofree guint32 *nearest = iso_new_large (guint32, stacks->n_stacks);
  Visits visits = { 0 };

  iso_vector_push (&visits, (Visit){ 0 });
  for (IsoStackId stack = 1; stack < stacks->n_stacks; stack++) {
    IsoStackId caller = stacks->caller[stack];

    nearest[stack] = nearest[caller];
    if (iso_shown_stack_is_present (stacks, stack) &&
        (measure->place_of_frame[frame_of[stack]] != 0 ||
         measure->place_of_frame[frame_of[caller]] != 0)) {
      nearest[stack] = visits.len;
      iso_vector_push (&visits, (Visit){ stack, nearest[caller], 1 });
    }
  }
  return visits;
}

/* Gives the visits' indices, each followed by those of the visits that continue it. */
static IsoIds
order_depth_first (Visits *visits)
{
  g_autofree guint32 *next_free = g_new0 (guint32, visits->len);
  IsoIds order = { 0 };

  for (gsize i = visits->len - 1; i > 0; i--)
    visits->data[visits->data[i].above].size += visits->data[i].size;
  iso_vector_extend (&order, visits->len - 1);
  for (guint32 i = 1; i < visits->len; i++) {
    guint32 position = next_free[visits->data[i].above];

    order.data[position] = i;
    next_free[visits->data[i].above] += visits->data[i].size;
    next_free[i] = position + 1;
  }
  return order;
}

/* Adds the stacks at [position, end) to a total, unless a stack above them already brought them. */
static void
count_once (IsoFigures *figures, guint32 *counted_until, guint32 position, guint32 end,
            const IsoNodeCost *cost)
{
  if (position < *counted_until)
    return;
  *counted_until = end;
  figures->total += cost->total;
  figures->total_max = figures->total;
  add_known (&figures->samples, cost->samples);
}

static void
measure_stacks (Measure *measure)
{
  const IsoProfile *profile = measure->analysis->profile;
  const IsoFrameId *frame_of = profile->stacks.frame.data;
  g_auto (IsoShownStacks) stacks = iso_shown_stacks_new (measure->analysis);
  Visits visits = list_visits (measure, &stacks);
  g_auto (IsoIds) order = order_depth_first (&visits);
  g_autofree guint32 *place_counted = g_new0 (guint32, measure->places.len);
  g_auto (IsoIdMap) call_counted = { 0 };

  for (guint32 position = 0; position < order.len; position++) {
    const Visit *visit = &visits.data[order.data[position]];
    IsoStackId stack = visit->stack;
    const IsoNodeCost *cost = &stacks.cost[stack];
    guint32 end = position + visit->size;
    guint32 here = measure->place_of_frame[frame_of[stack]];
    guint32 site = measure->place_of_frame[frame_of[stacks.caller[stack]]];
    const IsoFrame *frame = iso_stack_frame (profile, stack);

    if (here != 0) {
      IsoPlace *place = &measure->places.data[here];

      if (place->function == 0)
        place->function = frame->function;
      place->figures.self += cost->self;
      add_known (&place->figures.self_samples, cost->self_samples);
      add_known (&place->figures.calls, stacks.recorded[stack]);
      count_once (&place->figures, &place_counted[here], position, end, cost);
    }
    if (site != 0 && !iso_function_is_interrupt (profile, frame->function)) {
      IsoPlaceCall *call = find_call (measure, site, frame->function);

      call->inlined &= frame->inlined;
      add_known (&call->figures.calls, stacks.recorded[stack]);
      count_once (&call->figures, iso_id_map_place (&call_counted, iso_pair (site, call->callee)),
                  position, end, cost);
    }
  }
  iso_vector_free (&visits);
}

/* Returns the frame's place, and notes whether several functions have cost there. */
static guint32
enter_place (Measure *measure, IsoFrameId frame, bool *shared)
{
  guint32 id = measure->place_of_frame[frame];

  if (id != 0) {
    IsoFunctionId function = measure->analysis->profile->frames.data[frame].function;
    IsoPlace *place = &measure->places.data[id];

    if (place->function == 0)
      place->function = function;
    shared[id] |= place->function != function;
    place->figures.estimated |= measure->analysis->arc_costs.nodes.data[function].lines_estimated;
  }
  return id;
}

/* An arc that can lead back to its place may repeat cost, so it only raises the upper bound. */
static void
add_arc (Measure *measure, guint32 place, const IsoArcRow *row)
{
  const IsoAnalysis *analysis = measure->analysis;
  IsoFunctionId caller = analysis->profile->frames.data[row->arc.site].function;
  const IsoEdge *edge = iso_call_graph_find (analysis->graph, caller, row->arc.callee);
  IsoPlaceCall *call = find_call (measure, place, row->arc.callee);

  call->inlined = false;
  call->figures.estimated |= analysis->arc_costs.nodes.data[caller].lines_estimated;
  add_known (&call->figures.calls, row->arc.calls);
  call->figures.total_max += row->cost;
  if (caller != row->arc.callee && edge != NULL && !edge->in_cycle)
    call->figures.total += row->cost;
}

static void
limit_bound (IsoFigures *figures, IsoCost most)
{
  figures->total_max = MAX (figures->total, MIN (figures->total_max, most));
}

/* One function's call may reach another function of the same place, as a template's instances do,
 * so the calls of a shared place are no more certain than those in a cycle. */
static void
sum_calls (const IsoAnalysis *analysis, IsoPlace *place, bool shared)
{
  IsoCost most = shared ? analysis->overall.total : analysis->functions[place->function].total_max;

  place->figures.total = place->figures.total_max = place->figures.self;
  for (gsize i = 0; i < place->calls.len; i++) {
    IsoFigures *call = &place->calls.data[i].figures;

    if (shared)
      call->total = MIN (call->total, 0);
    if (analysis->all_estimated && most >= 0)
      call->total = MIN (call->total, most);
    limit_bound (call, MIN (most, analysis->functions[place->calls.data[i].callee].total_max));
    place->figures.total += call->total;
    place->figures.total_max += call->total_max;
  }
  if (analysis->all_estimated && most >= 0)
    place->figures.total = MIN (place->figures.total, most);
  limit_bound (&place->figures, most);
}

static void
narrow_calls (Measure *measure)
{
  const IsoArcCosts *costs = &measure->analysis->arc_costs;
  g_autofree guint32 *first_call = g_new (guint32, measure->places.len);
  g_autofree guint32 *call_of_row = g_new (guint32, costs->arcs.len);
  ISO_AUTO_VECTOR (IsoFigures) calls = { 0 };

  for (gsize id = 0; id < measure->places.len; id++) {
    first_call[id] = calls.len;
    for (gsize i = 0; i < measure->places.data[id].calls.len; i++)
      iso_vector_push (&calls, measure->places.data[id].calls.data[i].figures);
  }
  for (gsize i = 0; i < costs->arcs.len; i++) {
    const IsoArc *arc = &costs->arcs.data[i].arc;
    guint32 id = measure->place_of_frame[arc->site];

    call_of_row[i] =
        id != 0
            ? first_call[id] + iso_id_map_get (&measure->call_index, iso_pair (id, arc->callee)) - 1
            : ISO_NO_SET;
  }
  iso_narrow_rows (measure->analysis, NULL, call_of_row, calls.data, calls.len);
  for (gsize id = 0; id < measure->places.len; id++) {
    for (gsize i = 0; i < measure->places.data[id].calls.len; i++)
      measure->places.data[id].calls.data[i].figures = calls.data[first_call[id] + i];
  }
}

/* Place 0 has no range, so its rows are left alone. */
static void
narrow_places (Measure *measure)
{
  const IsoArcCosts *costs = &measure->analysis->arc_costs;
  g_autofree guint32 *place_of_self = g_new (guint32, costs->self.len);
  g_autofree guint32 *place_of_arc = g_new (guint32, costs->arcs.len);
  g_autofree IsoFigures *figures = g_new (IsoFigures, measure->places.len);

  for (gsize i = 0; i < costs->self.len; i++)
    place_of_self[i] = measure->place_of_frame[costs->self.data[i].frame];
  for (gsize i = 0; i < costs->arcs.len; i++)
    place_of_arc[i] = measure->place_of_frame[costs->arcs.data[i].arc.site];
  for (gsize id = 0; id < measure->places.len; id++) {
    const IsoPlace *place = &measure->places.data[id];

    figures[id] = place->figures;
    for (gsize i = 0; i < place->calls.len; i++)
      figures[id].total =
          CLAMP (place->calls.data[i].figures.total, figures[id].total, figures[id].total_max);
  }
  iso_narrow_rows (measure->analysis, place_of_self, place_of_arc, figures, measure->places.len);
  for (gsize id = 0; id < measure->places.len; id++)
    measure->places.data[id].figures = figures[id];
}

static void
measure_arcs (Measure *measure)
{
  const IsoArcCosts *costs = &measure->analysis->arc_costs;
  g_autofree bool *shared = g_new0 (bool, measure->places.len);

  for (gsize i = 0; i < costs->self.len; i++) {
    guint32 place = enter_place (measure, costs->self.data[i].frame, shared);

    if (place != 0)
      measure->places.data[place].figures.self += costs->self.data[i].cost;
  }
  for (gsize i = 0; i < costs->arcs.len; i++) {
    guint32 place = enter_place (measure, costs->arcs.data[i].arc.site, shared);

    if (place != 0)
      add_arc (measure, place, &costs->arcs.data[i]);
  }
  for (gsize i = 1; i < measure->places.len; i++) {
    measure->places.data[i].figures.calls = ISO_UNKNOWN;
    sum_calls (measure->analysis, &measure->places.data[i], shared[i]);
  }
  if (costs->has_contexts) {
    narrow_calls (measure);
    narrow_places (measure);
  }
}

static bool
set_counts (const IsoAnalysis *analysis, const IsoArcSet *set)
{
  for (gsize i = 0; i < set->metrics.len; i++) {
    if (iso_metric_coefficient (analysis->metric, set->metrics.data[i]) != 0)
      return iso_analysis_selects_thread (analysis, set->thread);
  }
  return false;
}

static void
add_jumps (Measure *measure, const IsoArcSet *set, IsoIdMap *jump_index)
{

  for (gsize i = 0; i < set->jumps.len; i++) {
    const IsoJump *jump = &set->jumps.data[i];
    guint32 from = measure->place_of_frame[jump->from];
    guint32 to = measure->place_of_frame[jump->to];

    if (from == 0 || to == 0 || measure->places.data[from].function == 0)
      continue;

    IsoPlace *place = &measure->places.data[from];
    guint32 *index = iso_id_map_place (jump_index, iso_pair (from, to * 2 + jump->conditional));

    if (*index == 0) {
      iso_vector_push (&place->jumps,
                       (IsoJump){ jump->from, jump->to, .conditional = jump->conditional });
      *index = place->jumps.len;
    }

    IsoJump *sum = &place->jumps.data[*index - 1];

    /* Nothing limits these counts on loading, so they stop at the largest number. */
    sum->executed += CLAMP (jump->executed, 0, G_MAXINT64 - sum->executed);
    sum->taken += CLAMP (jump->taken, 0, G_MAXINT64 - sum->taken);
  }
}

static void
measure_jumps (Measure *measure)
{
  const IsoAnalysis *analysis = measure->analysis;
  g_auto (IsoIdMap) jump_index = { 0 };

  /* Which of the jumps a filter would keep isn't recorded. */
  for (gsize i = 0; i < analysis->selection->transforms.len; i++) {
    if (iso_transform_is_filter (analysis->selection->transforms.data[i]))
      return;
  }
  for (gsize i = 0; i < analysis->profile->arc_sets.len; i++) {
    if (set_counts (analysis, analysis->profile->arc_sets.data[i]))
      add_jumps (measure, analysis->profile->arc_sets.data[i], &jump_index);
  }
}

static int
compare_calls (gconstpointer a, gconstpointer b, gpointer unused)
{
  return ISO_COMPARE (iso_figures_weight (&((const IsoPlaceCall *) b)->figures),
                      iso_figures_weight (&((const IsoPlaceCall *) a)->figures));
}

IsoPlaces
iso_places_measure (const IsoAnalysis *analysis, const guint32 *place_of_frame, gsize n_places)
{
  Measure measure = { analysis, place_of_frame, .blank = iso_analysis_blank_figures (analysis) };

  for (gsize i = 0; i < n_places; i++)
    iso_vector_push (&measure.places, (IsoPlace){ measure.blank });
  if (analysis->tree != NULL) {
    measure_stacks (&measure);
  } else {
    measure_arcs (&measure);
    measure_jumps (&measure);
  }
  for (gsize i = 0; i < n_places; i++) {
    measure.places.data[i].weight =
        iso_mean (analysis, iso_figures_weight (&measure.places.data[i].figures));
    if (measure.places.data[i].calls.len > 1)
      iso_vector_sort (&measure.places.data[i].calls, compare_calls, NULL);
  }
  iso_id_map_clear (&measure.call_index);
  return measure.places;
}

const IsoFigures *
iso_place_spent_in (const IsoPlace *place, IsoFunctionId callee)
{
  for (gsize i = 0; place != NULL && i < place->calls.len; i++) {
    if (place->calls.data[i].callee == callee)
      return &place->calls.data[i].figures;
  }
  return NULL;
}

void
iso_place_add_inlined (IsoPlace *place, const IsoAnalysis *analysis, const IsoPlace *inlined)
{
  place->function = inlined->function;
  place->figures.total += inlined->figures.total;
  place->figures.total_max += inlined->figures.total_max;
  limit_bound (&place->figures, analysis->functions[place->function].total_max);
  place->weight = iso_mean (analysis, iso_figures_weight (&place->figures));
  iso_vector_push (&place->calls,
                   (IsoPlaceCall){ place->function, inlined->figures, .inlined = true });
  iso_vector_sort (&place->calls, compare_calls, NULL);
}

void
iso_places_clear (IsoPlaces *places)
{
  for (gsize i = 0; i < places->len; i++) {
    iso_vector_free (&places->data[i].calls);
    iso_vector_free (&places->data[i].jumps);
  }
  iso_vector_free (places);
}
