#include "query/timeline/timeline.h"

#include <math.h>

typedef struct {
  IsoTimeline *timeline;
  const guint8 *layers;
  IsoThreadLine *line;
} Builder;

gsize
iso_first_after (const IsoNumbers *times, gsize from, double time)
{
  IsoTime wanted = (IsoTime) floor (CLAMP (time, -1, 0x1p62)) + 1;
  gsize reach = 1;

  for (; from + reach < times->len && times->data[from + reach - 1] < wanted; reach *= 4)
    from += reach;
  if (from >= times->len)
    return times->len;
  return from + iso_lower_bound (times->data + from, MIN (reach, times->len - from), wanted);
}

/* Times that follow each other at a cost of one for each nanosecond need only one entry. */
static void
extend_series (IsoSeries *series, IsoStretch stretch)
{
  gsize n = series->end.len;
  IsoCost before = n > 0 ? series->until.data[n - 1] : 0;
  IsoCost last_cost = before - (n > 1 ? series->until.data[n - 2] : 0);

  if (n > 0 && series->end.data[n - 1] == stretch.start &&
      stretch.cost == stretch.end - stretch.start &&
      last_cost == stretch.start - series->start.data[n - 1]) {
    series->end.data[n - 1] = stretch.end;
    series->until.data[n - 1] += stretch.cost;
    return;
  }
  iso_vector_push (&series->start, stretch.start);
  iso_vector_push (&series->end, stretch.end);
  iso_vector_push (&series->until, before + stretch.cost);
}

static void
add_stretch (IsoStretch stretch, void *context)
{
  Builder *builder = context;
  const IsoAnalysis *analysis = builder->timeline->analysis;
  IsoThreadLine *line = builder->line;
  IsoActivity *activity = &iso_vector_last (&line->activities);

  for (IsoLayer layer = 0; layer <= builder->layers[stretch.stack]; layer++) {
    if (layer != ISO_LAYER_KEPT || analysis->stack_kept != NULL)
      extend_series (&activity->layers[layer], stretch);
  }
  line->cost += stretch.cost;
  line->busy += stretch.end - stretch.start;
}

static guint32
deepest_stack (const IsoCallTree *tree, const IsoTrack *track)
{
  guint32 depth = 0;

  for (gsize i = 0; i < track->stack.len; i++)
    depth = MAX (depth, tree->depth[tree->node_of_stack[track->stack.data[i]]]);
  return depth;
}

static void
add_strands (Builder *builder, IsoThreadLine *lines)
{
  const IsoAnalysis *analysis = builder->timeline->analysis;
  g_auto (IsoStrands) strands = iso_strands_new (analysis->profile, analysis->metric);

  for (gsize i = 0; i < strands.len; i++) {
    const IsoStrand *strand = &strands.data[i];
    IsoThreadLine *line = &lines[strand->thread];
    double other_time = line->busy;
    IsoCost other_cost = line->cost;

    builder->line = line;
    line->busy = 0;
    iso_vector_push (&line->activities, (IsoActivity){ 0 });
    iso_strand_walk (strand, add_stretch, builder);

    /* Where samples are times, those are more exact than the gaps between them. */
    if (strand->period == 0)
      line->busy = (double) (line->cost - other_cost) / strand->coefficient;
    line->busy = fmax (line->busy, other_time);
    if (strand->track != NULL && line->samples.track == NULL) {
      line->samples = *strand;
      line->depth = deepest_stack (analysis->tree, strand->track);
    }
  }
}

static IsoStackId
own_part_of (const IsoAnalysis *analysis, IsoStackId whole)
{
  const IsoProfile *profile = analysis->profile;

  for (IsoStackId stack = whole; stack != 0; stack = profile->stacks.parent.data[stack]) {
    if (analysis->ownership->own_function[iso_stack_frame (profile, stack)->function])
      return stack;
  }
  return whole;
}

static void
add_wait (IsoStretch stretch, void *context)
{
  const Builder *builder = context;
  IsoSpanRow *waits = &builder->line->waits;

  iso_vector_push (&waits->start, stretch.start);
  iso_vector_push (&waits->end, stretch.end);
  iso_vector_push (&waits->stack, own_part_of (builder->timeline->analysis, stretch.stack));
}

static void
add_waits (Builder *builder, IsoThreadLine *lines)
{
  const IsoProfile *profile = builder->timeline->analysis->profile;

  for (IsoMetricId id = 0; id < profile->metrics.len; id++) {
    const IsoMetric *metric = &profile->metrics.data[id];

    if ((metric->flags & (ISO_METRIC_WAITING | ISO_METRIC_HIDDEN)) != ISO_METRIC_WAITING)
      continue;

    g_auto (IsoStrands) strands = iso_strands_new (profile, metric);

    for (gsize i = 0; i < strands.len; i++) {
      builder->line = &lines[strands.data[i].thread];
      if (builder->line->waits.start.len == 0)
        iso_strand_walk (&strands.data[i], add_wait, builder);
    }
  }
}

/* A baseline's lanes count in hidden metrics alone. */
static bool
is_lane_shown (const IsoProfile *profile, const IsoLane *lane)
{
  bool shown = lane->metric == ISO_NO_METRIC;

  for (const IsoMetric *metric = profile->metrics.data;
       !shown && metric < profile->metrics.data + profile->metrics.len; metric++)
    shown =
        !(metric->flags & ISO_METRIC_HIDDEN) && iso_metric_coefficient (metric, lane->metric) != 0;
  return shown && lane->rows.len > 0;
}

static void
add_lanes_and_marks (const IsoProfile *profile, IsoThreadLine *lines)
{
  for (int named = false; named <= true; named++) {
    for (guint32 i = 0; i < profile->lanes.len; i++) {
      const IsoLane *lane = profile->lanes.data[i];

      if ((lane->name != 0) == named && is_lane_shown (profile, lane))
        iso_vector_push (&lines[lane->thread].lanes, i);
    }
  }
  for (gsize i = 0; i < profile->marks.len; i++) {
    IsoThreadLine *line = &lines[profile->marks.data[i].thread];

    if (line->mark_times.len == 0)
      line->first_mark = i;
    iso_vector_push (&line->mark_times, profile->marks.data[i].time);
  }
}

static IsoProcessLine *
find_process (IsoTimeline *timeline, IsoIdMap *index, gint64 pid, guint32 run)
{
  guint32 *place = iso_id_map_place (index, iso_hash_mix (pid) + run);

  if (*place == 0) {
    iso_vector_push (&timeline->processes, (IsoProcessLine){ pid, run });
    *place = timeline->processes.len;
  }
  return &timeline->processes.data[*place - 1];
}

static void
add_counters (IsoTimeline *timeline, IsoIdMap *index)
{
  const IsoProfile *profile = timeline->analysis->profile;

  for (guint32 i = 0; i < profile->counters.len; i++) {
    const IsoCounter *counter = &profile->counters.data[i];
    IsoProcessLine *process = find_process (timeline, index, counter->pid, 0);
    IsoCounterLine line = { i };

    for (gsize point = 0; point < counter->value.len; point++) {
      line.low = fmin (line.low, counter->value.data[point]);
      line.high = fmax (line.high, counter->value.data[point]);
    }
    iso_vector_push (&process->counters, line);
  }
}

static int
compare_processes (const void *a, const void *b, void *context)
{
  const IsoProcessLine *first = a;
  const IsoProcessLine *second = b;

  if (first->run != second->run)
    return ISO_COMPARE (first->run, second->run);
  return ISO_COMPARE (second->cost, first->cost);
}

static int
compare_threads (const void *a, const void *b, void *context)
{
  const IsoTimeline *timeline = context;
  const IsoThread *threads = timeline->analysis->profile->threads.data;

  return ISO_COMPARE (threads[timeline->threads.data[*(const guint32 *) a].thread].tid,
                      threads[timeline->threads.data[*(const guint32 *) b].thread].tid);
}

static void
group_by_process (IsoTimeline *timeline)
{
  const IsoProfile *profile = timeline->analysis->profile;
  g_auto (IsoIdMap) index = { 0 };

  for (guint32 i = 0; i < timeline->threads.len; i++) {
    const IsoThread *thread = &profile->threads.data[timeline->threads.data[i].thread];
    IsoProcessLine *process = find_process (timeline, &index, thread->pid, thread->run);

    iso_vector_push (&process->threads, i);
    process->cost += timeline->threads.data[i].cost;
    if (process->name == 0)
      process->name = thread->process_name;
  }
  add_counters (timeline, &index);
  iso_vector_sort (&timeline->processes, compare_processes, NULL);
  for (gsize i = 0; i < timeline->processes.len; i++)
    iso_vector_sort (&timeline->processes.data[i].threads, compare_threads, timeline);
}

bool
iso_timeline_is_possible (const IsoAnalysis *analysis)
{
  const IsoProfile *profile = analysis->profile;
  bool has_others = profile->lanes.len > 0 || profile->marks.len > 0 || profile->counters.len > 0;

  return analysis->tree != NULL && (analysis->metric->timed || has_others);
}

IsoTimeline *
iso_timeline_new (const IsoAnalysis *analysis, IsoFunctionId lit, const bool *matches)
{
  const IsoProfile *profile = analysis->profile;
  IsoTimeline *timeline = g_new0 (IsoTimeline, 1);
  g_autofree guint8 *layers = iso_layers_of_stacks (analysis, lit, matches);
  g_autofree IsoThreadLine *lines = g_new0 (IsoThreadLine, profile->threads.len);
  Builder builder = { timeline, layers };
  double busy_time = 0;
  double cost = 0;

  timeline->analysis = iso_analysis_ref (analysis);
  add_strands (&builder, lines);
  add_waits (&builder, lines);
  add_lanes_and_marks (profile, lines);

  for (IsoThreadId thread = 0; thread < profile->threads.len; thread++) {
    IsoThreadLine line = lines[thread];

    busy_time += line.busy;
    cost += line.cost;
    line.thread = thread;
    line.busy = CLAMP (line.busy / MAX (profile->duration, 1), 0, 1);
    if (line.activities.len + line.waits.start.len + line.lanes.len + line.mark_times.len > 0)
      iso_vector_push (&timeline->threads, line);
  }
  timeline->full_rate = cost > 0 && busy_time > 0 ? cost / busy_time : 1;
  group_by_process (timeline);
  return timeline;
}

static void
clear_thread_line (IsoThreadLine *line)
{
  for (gsize i = 0; i < line->activities.len; i++) {
    for (IsoLayer layer = 0; layer < ISO_N_LAYERS; layer++) {
      IsoSeries *series = &line->activities.data[i].layers[layer];

      iso_vector_free (&series->start);
      iso_vector_free (&series->end);
      iso_vector_free (&series->until);
    }
  }
  iso_vector_free (&line->activities);
  iso_vector_free (&line->waits.start);
  iso_vector_free (&line->waits.end);
  iso_vector_free (&line->waits.stack);
  iso_vector_free (&line->lanes);
  iso_vector_free (&line->mark_times);
}

void
iso_timeline_free (IsoTimeline *timeline)
{
  for (gsize i = 0; i < timeline->threads.len; i++)
    clear_thread_line (&timeline->threads.data[i]);
  for (gsize i = 0; i < timeline->processes.len; i++) {
    iso_vector_free (&timeline->processes.data[i].threads);
    iso_vector_free (&timeline->processes.data[i].counters);
  }
  iso_vector_free (&timeline->threads);
  iso_vector_free (&timeline->processes);
  iso_analysis_unref (timeline->analysis);
  g_free (timeline);
}

/* `cursor` only moves on, so times must ascend from one call to the next. */
static double
cost_until (const IsoSeries *series, gsize *cursor, double time)
{
  gsize i = *cursor = iso_first_after (&series->end, *cursor, time);
  double cost = i > 0 ? series->until.data[i - 1] : 0;

  if (i < series->start.len && series->start.data[i] < time)
    cost += (series->until.data[i] - cost) * (time - series->start.data[i]) /
            (series->end.data[i] - series->start.data[i]);
  return cost;
}

void
iso_timeline_measure (const IsoTimeline *timeline, const IsoThreadLine *line, IsoLayer layer,
                      double from, double step, gsize n, double *costs)
{
  if (layer == ISO_LAYER_KEPT && timeline->analysis->stack_kept == NULL)
    layer = ISO_LAYER_ALL;
  memset (costs, 0, n * sizeof *costs);
  for (gsize strand = 0; strand < line->activities.len; strand++) {
    const IsoSeries *series = &line->activities.data[strand].layers[layer];
    gsize cursor = 0;
    double before = cost_until (series, &cursor, from);

    for (gsize i = 0; i < n && cursor < series->end.len; i++) {
      double after = cost_until (series, &cursor, from + (i + 1) * step);

      costs[i] += after - before;
      before = after;
    }
  }
}
