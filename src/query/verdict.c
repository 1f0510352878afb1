#include "query/verdict.h"

#include "base/limits.h"
#include "model/runs.h"
#include "query/weigh.h"

/* The part of the whole change that a function must account for, to be named as its cause. */
#define CAUSE_SHARE 0.25

/* A function has all but vanished if it shrank this many times more than the whole did. */
#define VANISHING_FACTOR 10

#define NEARLY_ALL 0.9

/* Noise is estimated from the spread of the runs, but the mean is the figure that the views show.
 */
static IsoBatch
batch_of (const IsoAnalysis *analysis, const double *runs, guint32 n_runs)
{
  const IsoMetric *metric = analysis->metric;
  double divisor = (double) metric->divisor;
  bool sampled = metric->evidence == ISO_EVIDENCE_SAMPLES && metric->n_samples != ISO_UNKNOWN;

  return (IsoBatch){
    .n_runs = n_runs,
    .mean = (double) analysis->overall.total / divisor,
    .deviation = iso_deviation (runs, n_runs) * n_runs / divisor,
    .n_samples = sampled ? analysis->overall.samples : 0,
    .arithmetic_pace = metric->arithmetic_pace,
    .memory_pace = metric->memory_pace,
  };
}

static IsoBatch
measure_after (const IsoAnalysis *analysis)
{
  const IsoProfile *profile = analysis->profile;
  guint32 n_runs = iso_metric_count_runs (profile, analysis->selection->metric);
  g_autofree IsoFigures *threads = n_runs > 1 ? iso_weigh_threads (analysis) : NULL;
  double runs[ISO_MAX_RUNS] = { 0 };

  for (IsoThreadId thread = 0; threads != NULL && thread < profile->threads.len; thread++)
    runs[MIN (profile->threads.data[thread].run, n_runs - 1)] += (double) threads[thread].total;
  return batch_of (analysis, runs, n_runs);
}

/* A baseline has the metric's terms once for each of its runs. */
static IsoBatch
measure_before (const IsoAnalysis *analysis)
{
  const IsoMetric *baseline = analysis->baseline->metric;
  gsize per_run = MAX (analysis->metric->terms.len, 1);
  guint32 n_runs = analysis->baseline->means.n_runs;
  double runs[ISO_MAX_RUNS] = { 0 };

  for (gsize i = 0; n_runs > 1 && i < n_runs * per_run; i++) {
    IsoTerm term = baseline->terms.data[i];

    runs[i / per_run] +=
        (double) term.coefficient * (double) iso_weigh_selection (analysis, term.metric).total;
  }
  return batch_of (analysis->baseline, runs, n_runs);
}

/* Each run starts at 0. A baseline's runs are told apart by their metrics, and others by their
 * threads. */
static void
note_end (const IsoAnalysis *side, gsize terms_per_run, IsoMetricId recorded, IsoThreadId thread,
          const IsoNumbers *times, IsoTime *ends)
{
  for (gsize i = 0; times->len > 0 && i < side->metric->terms.len; i++) {
    gsize run = terms_per_run > 0 ? i / terms_per_run : side->profile->threads.data[thread].run;

    if (side->metric->terms.data[i].metric == recorded && run < ISO_MAX_RUNS)
      ends[run] = MAX (ends[run], iso_vector_last (times));
  }
}

static IsoTime
mean_elapsed (const IsoAnalysis *side, gsize terms_per_run, guint32 n_runs)
{
  const IsoProfile *profile = side->profile;
  IsoTime ends[ISO_MAX_RUNS] = { 0 }, mean = 0;

  for (gsize i = 0; i < profile->tracks.len; i++) {
    const IsoTrack *track = profile->tracks.data[i];

    note_end (side, terms_per_run, track->metric, track->thread, &track->time, ends);
  }
  for (gsize i = 0; i < profile->lanes.len; i++) {
    const IsoLane *lane = profile->lanes.data[i];

    if (lane->rows.len > 0)
      note_end (side, terms_per_run, lane->metric, lane->thread, &lane->rows.data[0].end, ends);
  }
  for (guint32 run = 0; run < n_runs; run++)
    mean += ends[run] / n_runs;
  return mean;
}

/* Only a simulator counts every instruction, and then all else but times is simulated too. */
static bool
is_counted (const IsoAnalysis *analysis)
{
  return analysis->metric->evidence == ISO_EVIDENCE_ARCS &&
         analysis->metric->unit == ISO_UNIT_COUNT &&
         !g_str_has_suffix (iso_metric_name (analysis->profile, analysis->selection->metric),
                            "Time") &&
         iso_profile_find_metric (analysis->profile, "Ir") != ISO_NO_METRIC;
}

/* Valgrind's files put all threads together, so only the call shows that there were several. */
static bool
starts_threads (const IsoProfile *profile)
{
  for (IsoFunctionId id = 1; id < profile->functions.len; id++) {
    if (g_str_has_prefix (iso_function_name (profile, id), "pthread_create"))
      return true;
  }
  return false;
}

/* A renamed function costs the same, but for this part. */
#define RENAME_SLACK 5

/* Counted runs that differ by more than this part weren't of the same work. */
#define STEADY 0.001

/* The two sides of a change. */
typedef struct {
  const IsoAnalysis *high;
  const IsoAnalysis *low;
  IsoCost cut_off;     /* the low side's cost under unknown callers, which any of them may have */
  const bool *renamed; /* for each function */
} Sides;

typedef IsoCost (*GapFunc) (Sides sides, IsoFunctionId function);

static IsoCost
self_gap (Sides sides, IsoFunctionId function)
{
  return sides.high->functions[function].self - sides.low->functions[function].self;
}

/* 0 unless the function has all but vanished on the low side. */
static IsoCost
vanished_total (Sides sides, IsoFunctionId function)
{
  const IsoFigures *more = &sides.high->functions[function],
                   *less = &sides.low->functions[function];
  bool known = more->total == more->total_max && less->total == less->total_max &&
               sides.high->flat == sides.low->flat;
  IsoCost at_most = less->total + sides.cut_off;
  bool vanished =
      at_most == 0 || (double) at_most * (double) sides.high->overall.total * VANISHING_FACTOR <
                          (double) more->total * (double) sides.low->overall.total;

  return known && vanished ? more->total - at_most : 0;
}

static int
compare_totals (gconstpointer a, gconstpointer b, gpointer side)
{
  const IsoFigures *figures = ((const IsoAnalysis *) side)->functions;

  return ISO_COMPARE (figures[*(const IsoFunctionId *) b].total,
                      figures[*(const IsoFunctionId *) a].total);
}

/* The functions that the opposite side lacks, by descending total. */
static IsoIds
list_unmatched (const IsoAnalysis *side, const IsoAnalysis *opposite)
{
  IsoIds ids = { 0 };

  for (IsoFunctionId id = 1; id < side->profile->functions.len; id++) {
    if (side->functions[id].total > 0 && !iso_figures_present (&opposite->functions[id]))
      iso_vector_push (&ids, id);
  }
  iso_vector_sort (&ids, compare_totals, side);
  return ids;
}

/* Those that went while one that costs about as much came. */
static bool *
find_renamed (Sides sides)
{
  g_auto (IsoIds) gone = list_unmatched (sides.high, sides.low);
  g_auto (IsoIds) come = list_unmatched (sides.low, sides.high);
  IsoCost change = sides.high->overall.total - sides.low->overall.total;
  bool *renamed = g_new0 (bool, sides.high->profile->functions.len);

  for (gsize i = 0, j = 0; i < gone.len && j < come.len;) {
    IsoCost total = sides.high->functions[gone.data[i]].total;
    IsoCost gap = total - sides.low->functions[come.data[j]].total;
    bool alike = ABS (gap) <= MIN (total / RENAME_SLACK, change / 2);

    renamed[gone.data[i]] = alike;
    i += alike || gap >= 0;
    j += alike || gap <= 0;
  }
  return renamed;
}

/* 0 if no gap is a large enough part of the change. */
static IsoFunctionId
find_widest (Sides sides, GapFunc gap)
{
  const IsoProfile *profile = sides.high->profile;
  IsoCost widest =
      (IsoCost) ((double) (sides.high->overall.total - sides.low->overall.total) * CAUSE_SHARE);
  IsoFunctionId found = 0;

  for (IsoFunctionId id = 1; id < profile->functions.len; id++) {
    if (*iso_function_name (profile, id) != '[' && gap (sides, id) > widest && !sides.renamed[id]) {
      widest = gap (sides, id);
      found = id;
    }
  }
  return found;
}

/* When a whole thread's work comes or goes, so does `_start` or `clone`, which tells nothing. This
 * is the innermost of the user's functions that took nearly as much with it. */
static IsoFunctionId
find_innermost (Sides sides, IsoFunctionId outermost)
{
  const IsoFigures *figures = sides.high->functions;
  double enough = (double) vanished_total (sides, outermost) * NEARLY_ALL;
  IsoFunctionId found = outermost;
  bool own = false;

  for (IsoFunctionId id = 1; id < sides.high->profile->functions.len; id++) {
    if (!sides.high->ownership->own_function[id] || (double) vanished_total (sides, id) < enough ||
        sides.renamed[id])
      continue;
    if (!own || figures[id].total < figures[found].total ||
        (figures[id].total == figures[found].total && figures[id].self > figures[found].self))
      found = id;
    own = true;
  }
  return found;
}

static IsoCost
cut_off_cost (const IsoAnalysis *side)
{
  IsoCost cost = 0;

  for (IsoFunctionId id = 1; id < side->profile->functions.len; id++) {
    if (g_str_equal (iso_function_name (side->profile, id), ISO_TRUNCATED))
      cost = MIN (cost + MAX (side->functions[id].total, 0), ISO_MAX_COST);
  }
  return cost;
}

/* A call that came or went says more than the self cost of whatever lies deepest under it. */
static void
find_cause (IsoVerdict *verdict, const IsoAnalysis *analysis)
{
  Sides sides = verdict->outcome == ISO_FASTER ? (Sides){ analysis->baseline, analysis }
                                               : (Sides){ analysis, analysis->baseline };
  g_autofree bool *renamed = find_renamed (sides);

  sides.cut_off = cut_off_cost (sides.low);
  sides.renamed = renamed;

  IsoFunctionId vanished = find_widest (sides, vanished_total);
  IsoFunctionId changed = find_widest (sides, self_gap);

  verdict->cause_by_total = vanished != 0 && (changed == 0 || vanished_total (sides, vanished) >=
                                                                  self_gap (sides, changed));
  verdict->cause = verdict->cause_by_total ? find_innermost (sides, vanished) : changed;
}

IsoVerdict
iso_verdict_new (const IsoAnalysis *analysis)
{
  IsoVerdict verdict = { .before = measure_before (analysis), .after = measure_after (analysis) };
  bool counted = is_counted (analysis);

  verdict.before.threaded = verdict.after.threaded = counted && starts_threads (analysis->profile);
  verdict.repeatable =
      counted && !verdict.after.threaded &&
      MAX (verdict.before.deviation, verdict.after.deviation) <= STEADY * verdict.after.mean;
  verdict.change = iso_ratio_interval (&verdict.before, &verdict.after, counted);
  verdict.outcome = verdict.change.high < 1  ? ISO_FASTER
                    : verdict.change.low > 1 ? ISO_SLOWER
                                             : ISO_NO_CHANGE;
  if (!iso_selection_is_partial (analysis->selection)) {
    verdict.elapsed_before =
        mean_elapsed (analysis->baseline, analysis->metric->terms.len, verdict.before.n_runs);
    verdict.elapsed_after = mean_elapsed (analysis, 0, verdict.after.n_runs);
  }
  if (verdict.outcome != ISO_NO_CHANGE)
    find_cause (&verdict, analysis);
  return verdict;
}

bool
iso_verdict_knows_noise (const IsoVerdict *verdict)
{
  return verdict->repeatable || (verdict->before.n_runs > 1 && verdict->after.n_runs > 1);
}

bool
iso_verdict_exceeds (const IsoVerdict *verdict, double percent)
{
  return verdict->after.mean * 100 > verdict->before.mean * (100 + percent) &&
         (verdict->outcome == ISO_SLOWER || !iso_verdict_knows_noise (verdict));
}
