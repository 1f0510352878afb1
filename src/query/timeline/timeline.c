#include "query/timeline/timeline.h"

#include "query/timeline/process-tree.h"

#include <math.h>

#include "base/parallel.h"

static guint32
deepest_stack (const IsoCallTree *tree, const IsoTrack *track)
{
  guint32 depth = 0;

  for (gsize i = 0; i < track->stack.len; i++)
    depth = MAX (depth, tree->depth[tree->node_of_stack[track->stack.data[i]]]);
  return depth;
}

static void
reuse_depths (const IsoTimeline *earlier, const IsoAnalysis *analysis, IsoThreadLine *lines)
{
  if (earlier->analysis->tree != analysis->tree ||
      earlier->analysis->profile != analysis->profile ||
      earlier->analysis->selection->metric != analysis->selection->metric)
    return;
  for (gsize i = 0; i < earlier->threads.len; i++)
    lines[earlier->threads.data[i].thread].depth = earlier->threads.data[i].depth;
}

typedef struct {
  IsoTimeline *timeline;
  IsoThreadLine *lines; /* for each thread of the profile */
  IsoBins *bins;        /* for each worker */
} Builder;

/* It fills a copy, because the ledgers that other workers fill lie in the same cache lines. */
static void
measure_strand (const IsoAnalysis *analysis, IsoLedger *empty, IsoBins *bins)
{
  IsoLedger ledger = *empty;
  g_auto (IsoStrandWalk) walk = { &ledger.strand };
  bool shown = iso_analysis_selects_thread (analysis, ledger.strand.thread);

  while (iso_strand_walk_next (&walk)) {
    IsoSums sums = iso_ledger_add (&ledger, &walk);

    iso_bins_add (bins, iso_side_duration (analysis), &walk, &sums, shown ? ledger.layers : NULL);
  }
  *empty = ledger;
}

static bool
measure_thread (gsize thread, guint worker, void *context, GError **error)
{
  const Builder *builder = context;
  IsoThreadLine *line = &builder->lines[thread];

  for (gsize i = 0; i < line->ledgers.len; i++) {
    IsoLedger *ledger = &builder->timeline->ledgers.data[line->ledgers.data[i]];

    measure_strand (builder->timeline->analysis, ledger, &builder->bins[worker]);
    line->cost += (IsoCost) ledger->total.cost[ISO_LAYER_ALL];
    if (line->samples.track == NULL && ledger->strand.track != NULL)
      line->samples = ledger->strand;
  }

  /* An allocation says nothing of how long its callers ran, so a heap gets no flame chart. */
  if (line->samples.track != NULL && line->depth == 0 &&
      !(builder->timeline->analysis->metric->flags & ISO_METRIC_COUNTED))
    line->depth = deepest_stack (builder->timeline->analysis->tree, line->samples.track);
  return true;
}

static void
add_ledgers (IsoTimeline *timeline, IsoThreadLine *lines)
{
  const IsoProfile *profile = timeline->analysis->profile;
  g_auto (IsoStrands) strands = iso_strands_new (timeline->analysis);
  guint n_workers = iso_parallel_n_workers ();
  g_autofree IsoBins *bins = g_new0 (IsoBins, n_workers);

  for (guint32 i = 0; i < strands.len; i++) {
    if (timeline->analysis->within != NULL) {
      strands.data[i].inside = &timeline->analysis->within->threads[strands.data[i].thread];
      strands.data[i].outside = profile->stacks.parent.len;
    }
    iso_vector_push (&timeline->ledgers, (IsoLedger){ strands.data[i], timeline->layers });
    iso_vector_push (&lines[strands.data[i].thread].ledgers, i);
  }
  iso_parallel_for (profile->threads.len, measure_thread, &(Builder){ timeline, lines, bins },
                    NULL);
  iso_overview_fill (&timeline->overview, bins, n_workers);
}

static void
add_waits (const IsoProfile *profile, IsoSide side, IsoThreadLine *lines)
{
  g_autofree IsoWaits *waits = iso_waits_of_threads (profile, side);

  for (IsoThreadId thread = 0; thread < profile->threads.len; thread++)
    lines[thread].waits = waits[thread];
}

static void
add_lanes_and_marks (const IsoProfile *profile, IsoSide side, IsoThreadLine *lines)
{
  for (int named = false; named <= true; named++) {
    for (guint32 i = 0; i < profile->lanes.len; i++) {
      const IsoLane *lane = profile->lanes.data[i];

      if ((lane->name != 0) == named && lane->rows.len > 0 &&
          iso_thread_side (profile, lane->thread) == side)
        iso_vector_push (&lines[lane->thread].lanes, i);
    }
  }
  for (gsize i = 0; i < profile->marks.len; i++) {
    IsoThreadLine *line = &lines[profile->marks.data[i].thread];

    if (iso_thread_side (profile, profile->marks.data[i].thread) != side)
      continue;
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
    if (profile->runs.data[counter->run].side != timeline->analysis->runs.side)
      continue;

    IsoProcessLine *process = find_process (timeline, index, counter->pid, counter->run);
    IsoCounterLine line = { i };

    for (gsize point = 0; point < counter->value.len; point++) {
      line.low = fmin (line.low, counter->value.data[point]);
      line.high = fmax (line.high, counter->value.data[point]);
    }
    iso_vector_push (&process->counters, line);
  }
}

typedef struct {
  const IsoTimeline *timeline;
  IsoCost most; /* of one thread in the process */
} ThreadOrder;

/* Threads that are about as busy keep the order of their ids, so that a pool reads as one. */
static guint
idleness (const ThreadOrder *order, const IsoThreadLine *line)
{
  return line->cost > 0 ? g_bit_storage (order->most / line->cost) : G_MAXUINT;
}

static int
compare_threads (const void *a, const void *b, void *context)
{
  const ThreadOrder *order = context;
  const IsoThread *threads = order->timeline->analysis->profile->threads.data;
  const IsoThreadLine *x = &order->timeline->threads.data[*(const guint32 *) a];
  const IsoThreadLine *y = &order->timeline->threads.data[*(const guint32 *) b];

  if (idleness (order, x) != idleness (order, y))
    return ISO_COMPARE (idleness (order, x), idleness (order, y));
  return ISO_COMPARE (threads[x->thread].tid, threads[y->thread].tid);
}

static void
order_threads (const IsoTimeline *timeline, IsoIds *lines)
{
  ThreadOrder order = { timeline };

  for (gsize i = 0; i < lines->len; i++)
    order.most = MAX (order.most, timeline->threads.data[lines->data[i]].cost);
  iso_vector_sort (lines, compare_threads, &order);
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
    if (process->process == 0 && thread->process != 0) {
      process->process = thread->process;
      process->name = profile->processes.data[thread->process - 1].name;
    }
    if (process->name == 0)
      process->name = thread->process_name;
  }
  add_counters (timeline, &index);
  iso_timeline_order_processes (timeline);
  for (gsize i = 0; i < timeline->processes.len; i++)
    order_threads (timeline, &timeline->processes.data[i].threads);
}

bool
iso_timeline_is_possible (const IsoAnalysis *analysis)
{
  const IsoProfile *profile = analysis->profile;
  bool has_others = profile->lanes.len > 0 || profile->marks.len > 0 || profile->counters.len > 0;

  return analysis->tree != NULL && (analysis->metric->timed || has_others);
}

/* Its strands may cover the same time, so they don't add up. */
static double
busy_time (const IsoTimeline *timeline, const IsoThreadLine *line, double from, double to)
{
  double time = 0;

  for (gsize i = 0; i < line->ledgers.len; i++)
    time = fmax (time,
                 iso_ledger_busy_time (&timeline->ledgers.data[line->ledgers.data[i]], from, to));
  return time;
}

IsoTimeline *
iso_timeline_new (const IsoAnalysis *analysis, IsoFunctionId lit, const bool *matches,
                  const IsoTimeline *earlier)
{
  const IsoProfile *profile = analysis->profile;
  IsoTimeline *timeline = g_atomic_rc_box_new0 (IsoTimeline);
  g_autofree IsoThreadLine *lines = g_new0 (IsoThreadLine, profile->threads.len);
  double busy = 0;
  double cost = 0;

  timeline->analysis = iso_analysis_ref (analysis);
  timeline->layers = iso_layers_of_stacks (analysis, lit, matches);
  if (earlier != NULL)
    reuse_depths (earlier, analysis, lines);
  add_ledgers (timeline, lines);
  add_waits (profile, analysis->runs.side, lines);
  add_lanes_and_marks (profile, analysis->runs.side, lines);

  for (IsoThreadId thread = 0; thread < profile->threads.len; thread++) {
    IsoThreadLine line = lines[thread];

    busy += busy_time (timeline, &line, -INFINITY, INFINITY);
    cost += line.cost;
    line.thread = thread;
    if (line.ledgers.len + line.waits.doing.len + line.lanes.len + line.mark_times.len > 0)
      iso_vector_push (&timeline->threads, line);
  }
  timeline->full_rate = cost > 0 && busy > 0 ? cost / busy : 1;
  timeline->processors = iso_processor_lines_new (analysis);
  group_by_process (timeline);
  return timeline;
}

static void
clear_thread_line (IsoThreadLine *line)
{
  iso_vector_free (&line->ledgers);
  iso_waits_clear (&line->waits);
  iso_vector_free (&line->lanes);
  iso_vector_free (&line->mark_times);
}

static void
clear_timeline (gpointer data)
{
  IsoTimeline *timeline = data;

  for (gsize i = 0; i < timeline->threads.len; i++)
    clear_thread_line (&timeline->threads.data[i]);
  for (gsize i = 0; i < timeline->processes.len; i++) {
    iso_vector_free (&timeline->processes.data[i].threads);
    iso_vector_free (&timeline->processes.data[i].counters);
  }
  for (gsize i = 0; i < timeline->ledgers.len; i++)
    iso_ledger_clear (&timeline->ledgers.data[i]);
  iso_vector_free (&timeline->ledgers);
  iso_vector_free (&timeline->threads);
  iso_vector_free (&timeline->processes);
  iso_processor_lines_clear (&timeline->processors);
  iso_analysis_unref (timeline->analysis);
  g_free (timeline->layers);
}

IsoTimeline *
iso_timeline_ref (const IsoTimeline *timeline)
{
  return g_atomic_rc_box_acquire ((IsoTimeline *) timeline);
}

void
iso_timeline_unref (IsoTimeline *timeline)
{
  g_atomic_rc_box_release_full (timeline, clear_timeline);
}

void
iso_timeline_measure (const IsoTimeline *timeline, const IsoThreadLine *line, double from,
                      double step, gsize n, double *costs)
{
  memset (costs, 0, ISO_N_LAYERS * n * sizeof *costs);
  for (gsize strand = 0; strand < line->ledgers.len; strand++) {
    g_auto (IsoLedgerReader) reader = { &timeline->ledgers.data[line->ledgers.data[strand]] };
    IsoSums before = iso_ledger_read (&reader, from);

    for (gsize i = 0; i < n; i++) {
      IsoSums after = iso_ledger_read (&reader, from + (i + 1) * step);

      for (IsoLayer layer = 0; layer < ISO_N_LAYERS; layer++)
        costs[layer * n + i] += after.cost[layer] - before.cost[layer];
      before = after;
    }
  }
}

double
iso_timeline_busy_share (const IsoTimeline *timeline, const IsoThreadLine *line, IsoTime from,
                         IsoTime to)
{
  const IsoAnalysis *analysis = timeline->analysis;
  const IsoThread *thread = &analysis->profile->threads.data[line->thread];
  double length =
      (double) MIN (to, analysis->profile->runs.data[thread->run].duration) - MAX (from, 0);
  IsoWaitSums first = iso_waits_sum (&line->waits, from), last = iso_waits_sum (&line->waits, to);
  bool by_states =
      thread->watched_from < thread->watched_to && !(analysis->metric->flags & ISO_METRIC_WAITING);
  double busy = by_states ? last.watched - last.waited - (first.watched - first.waited)
                          : busy_time (timeline, line, from, to);
  double share = busy / fmax (length, 1);

  return CLAMP (share, 0, 1);
}
