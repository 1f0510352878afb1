#include "query/compare/verdict.h"

#include "model/quantity.h"
#include "query/compare/differences.h"
#include "query/source/charges.h"

#include <math.h>

/* Counted runs that differ by more than this part weren't of the same work. */
#define STEADY 0.001

/* Another count is worth a mention if its logarithm moved this far, and twice as far as the cost's,
 * and by at least one event for so many of the cost. */
#define NOTABLE_MOVE 0.05
#define COST_PER_EVENT 2000

/* From this part of it on, elapsed time tells more of the machine than of the program. */
#define MUCH_STARVING 0.25

/* From these parts on, threads that lack a processor may be why others spin. */
#define SOME_STARVING 0.1
#define SOME_SPINNING 0.05

/* A team that spins for this part of its time is held up by every interruption of one thread. */
#define MUCH_SPINNING 0.25

/* Blocked time is worth a mention if it doubled or halved, by this part of a run and this time. */
#define SOME_BLOCKING 0.05
#define LEAST_BLOCKING 1e7

/* An instance is slow from so many times the usual length on. */
#define SLOW_FACTOR 2

/* Two peaks are at different points of a program if this part of the heap has changed hands. */
#define OTHER_PEAK 0.1

static bool
is_repeatable (const IsoBatch *before, const IsoBatch *after)
{
  return before->counted && after->counted && !before->varies && !after->varies &&
         MAX (before->deviation, after->deviation) <= STEADY * after->mean;
}

static IsoChange
judge_cost (const IsoAnalysis *both, const IsoBatch *before, const IsoBatch *after)
{
  return (IsoChange){ iso_measure_selection (both->baseline), iso_measure_selection (both),
                      iso_ratio_interval (before, after),
                      is_repeatable (before, after) || (before->n_runs > 1 && after->n_runs > 1) };
}

/* That the side's means stand for. */
static double
seconds_of (const IsoAnalysis *side)
{
  return iso_value_middle (iso_measure_elapsed (side)) * side->runs.stretch / 1e9;
}

static IsoValue
per_second (IsoValue cost, const IsoAnalysis *side)
{
  return iso_value_ratio (cost, iso_value (seconds_of (side), ISO_UNIT_RATIO), cost.unit);
}

static void
turn_into_rates (IsoChange *cost, const IsoAnalysis *both)
{
  double longer = seconds_of (both) / seconds_of (both->baseline);

  /* Stretching makes an estimate of a sum, but not of a rate. */
  if (both->baseline->runs.stretch != 1 && !iso_value_is_estimate (cost->after))
    cost->before.flags &= ~ISO_VALUE_ESTIMATED;
  cost->before = per_second (cost->before, both->baseline);
  cost->after = per_second (cost->after, both);
  cost->interval = (IsoInterval){ cost->interval.low / longer, cost->interval.high / longer };
}

static bool
is_time_of_whole_runs (const IsoAnalysis *both)
{
  return !iso_selection_is_partial (both->selection) &&
         (both->metric->flags & (ISO_METRIC_BUSY_TIME | ISO_METRIC_COUNTED | ISO_METRIC_WAITING)) ==
             ISO_METRIC_BUSY_TIME;
}

static double
share_of_spinning (const IsoAnalysis *side)
{
  g_auto (IsoCharges) charges = iso_charges_new (side, NULL);
  IsoCost spinning = 0, all = 0;

  for (gsize i = 0; i < charges.charges.len; i++) {
    all += charges.charges.data[i].cost;
    if (charges.charges.data[i].activity.purpose == ISO_PURPOSE_SPINNING)
      spinning += charges.charges.data[i].cost;
  }
  return MIN (iso_share (spinning, all), 1 - SOME_SPINNING);
}

/* Threads spin for as long as the one that they wait for has no processor, which other programs
 * decide. So the cost's ratio may as well be that of its rest, and elapsed time's that of the
 * busiest thread's part of the rest. */
static void
allow_for_spinning (const IsoAnalysis *both, IsoVerdict *verdict, bool starved)
{
  double before = share_of_spinning (both->baseline), after = share_of_spinning (both);
  double shift = (1 - after) / (1 - before);
  double of_busiest = shift * verdict->after.busiest_share / verdict->before.busiest_share;
  IsoInterval *cost = &verdict->cost.interval, *elapsed = &verdict->elapsed.interval;

  verdict->recording_slows = fabs (after - before) >= MUCH_SPINNING;
  if (!starved || fabs (after - before) < SOME_SPINNING)
    return;
  verdict->spinning[ISO_BEFORE] = before;
  verdict->spinning[ISO_AFTER] = after;
  *elapsed = (IsoInterval){ MIN (elapsed->low, cost->low * of_busiest),
                            MAX (elapsed->high, cost->high * of_busiest) };
  *cost = (IsoInterval){ cost->low * MIN (shift, 1), cost->high * MAX (shift, 1) };
}

/* They would make the slow instances seem slower than the program makes them. */
static void
leave_out_starving (const IsoBatch *before, const IsoBatch *after, IsoVerdict *verdict)
{
  if (MAX (before->starved / before->mean, after->starved / after->mean) < SOME_STARVING ||
      before->starved >= before->mean || after->starved >= after->mean)
    return;
  verdict->held_up = after->mean >= SLOW_FACTOR * before->mean &&
                     after->mean - after->starved < SLOW_FACTOR * (before->mean - before->starved);
  if (verdict->held_up)
    return;
  verdict->left_out[ISO_BEFORE] = llround (before->starved);
  verdict->left_out[ISO_AFTER] = llround (after->starved);
  verdict->elapsed.before = iso_value_time (llround (before->mean - before->starved));
  verdict->elapsed.after = iso_value_time (llround (after->mean - after->starved));
}

static void
note_blocking (const IsoBatch *before, const IsoBatch *after, IsoVerdict *verdict)
{
  double gap = fabs (after->blocked - before->blocked);

  if (gap >= MAX (LEAST_BLOCKING, SOME_BLOCKING * before->mean) &&
      gap >= MIN (before->blocked, after->blocked)) {
    verdict->blocked[ISO_BEFORE] = llround (before->blocked);
    verdict->blocked[ISO_AFTER] = llround (after->blocked);
  }
}

static void
judge_elapsed (const IsoAnalysis *both, IsoVerdict *verdict)
{
  IsoBatch before = iso_batch_of_elapsed (both->baseline), after = iso_batch_of_elapsed (both);
  bool is_time = both->metric->unit == ISO_UNIT_NANOSECONDS;
  double busy[2] = { is_time ? verdict->after.mean : after.mean,
                     is_time ? verdict->before.mean : before.mean };

  if (before.mean <= 0 || after.mean <= 0)
    return;
  verdict->starved = !verdict->instances && MAX (before.starved / before.mean,
                                                 after.starved / after.mean) >= MUCH_STARVING;
  verdict->elapsed = (IsoChange){ iso_measure_elapsed (both->baseline), iso_measure_elapsed (both),
                                  iso_elapsed_interval (&before, &after, busy),
                                  before.n_runs > 1 && after.n_runs > 1 };
  if (!verdict->instances)
    note_blocking (&before, &after, verdict);
  if (verdict->instances)
    leave_out_starving (&before, &after, verdict);
  else if (MIN (verdict->before.busiest_share, verdict->after.busiest_share) < 1 - SOME_SPINNING)
    allow_for_spinning (both, verdict,
                        MAX (before.threads_starved, after.threads_starved) >= SOME_STARVING);
}

/* A run lasts at least as long as its busiest thread works. */
static bool
busiest_thread_follows (const IsoVerdict *verdict)
{
  double shift = verdict->after.busiest_share / verdict->before.busiest_share;

  return shift == 1 ||
         iso_change_is_followed (&verdict->cost, iso_change_ratio (&verdict->cost) * shift);
}

static double
distance (const IsoChange *change)
{
  return fabs (log (iso_change_ratio (change)));
}

static IsoAnalysis *
by_metric (const IsoAnalysis *both, IsoMetricId metric)
{
  IsoSelection selection = *both->selection;

  selection.metric = metric;
  return iso_analysis_new (both->profile, &selection, both);
}

/* A simulator's many events are summed up by those that are derived from them. */
static bool
is_leading_count (const IsoProfile *profile, IsoMetricId id)
{
  const IsoMetric *metric = &profile->metrics.data[id];

  return (metric->flags & ISO_METRIC_COUNTED) && iso_metric_is_compared (profile, id) &&
         (iso_metric_is_derived (profile, id) || metric->event != ISO_EVENT_OTHER);
}

static int
compare_moves (gconstpointer a, gconstpointer b, gpointer unused)
{
  return ISO_COMPARE (distance (&((const IsoMovedMetric *) b)->change),
                      distance (&((const IsoMovedMetric *) a)->change));
}

static void
find_moved (const IsoAnalysis *both, IsoVerdict *verdict)
{
  ISO_AUTO_VECTOR (IsoMovedMetric) moved = { 0 };

  for (IsoMetricId id = 0; id < both->profile->metrics.len; id++) {
    if (id == both->selection->metric || !is_leading_count (both->profile, id))
      continue;

    g_autoptr (IsoAnalysis) other = by_metric (both, id);
    IsoBatch before = iso_batch_of_cost (other->baseline), after = iso_batch_of_cost (other);
    IsoChange change = judge_cost (other, &before, &after);

    if (iso_change_outcome (&change) != ISO_NO_CHANGE &&
        distance (&change) >= MAX (NOTABLE_MOVE, 2 * distance (&verdict->cost)) &&
        fabs (after.mean - before.mean) * COST_PER_EVENT >= verdict->before.mean)
      iso_vector_push (&moved, (IsoMovedMetric){ id, change });
  }
  iso_vector_sort (&moved, compare_moves, NULL);
  for (; verdict->n_moved < MIN (moved.len, ISO_MAX_MOVED_METRICS); verdict->n_moved++)
    verdict->moved[verdict->n_moved] = moved.data[verdict->n_moved];
}

/* Estimated cycles weigh the counts against each other. */
static void
follow_moved (const IsoAnalysis *both, IsoVerdict *verdict)
{
  IsoOutcome direction = iso_change_outcome (&verdict->moved[0].change);

  verdict->by_moved =
      iso_change_outcome (&verdict->cost) != direction || distance (&verdict->cost) < NOTABLE_MOVE;

  g_autoptr (IsoAnalysis) telling =
      verdict->by_moved ? by_metric (both, verdict->moved[0].metric) : iso_analysis_ref (both);

  verdict->cause = iso_find_cause (telling, direction, true);
  for (guint i = 0; i < verdict->n_moved; i++) {
    const IsoMovedMetric *moved = &verdict->moved[i];

    if (verdict->outcome == ISO_NO_CHANGE ||
        both->profile->metrics.data[moved->metric].event == ISO_EVENT_ESTIMATED_CYCLES)
      verdict->outcome = iso_change_outcome (&moved->change);
  }
}

/* Instances are chosen by how long they took, so that they differ in it is no guess. */
static void
take_as_measured (IsoChange *change)
{
  if (!iso_change_is_known (change))
    return;
  change->interval = (IsoInterval){ iso_change_ratio (change), iso_change_ratio (change) };
  change->knows_noise = false;
}

static bool
is_peak (const IsoProfile *profile, IsoMetricId metric)
{
  return g_str_equal (iso_metric_name (profile, metric), "peak");
}

/* Fewer allocations are often bought with more memory. */
static void
judge_peak (const IsoAnalysis *both, IsoVerdict *verdict)
{
  for (IsoMetricId id = 0; id < both->profile->metrics.len; id++) {
    if (id == both->selection->metric || !is_peak (both->profile, id) ||
        !iso_metric_is_compared (both->profile, id) || iso_selection_is_partial (both->selection))
      continue;

    g_autoptr (IsoAnalysis) peak = by_metric (both, id);
    IsoBatch before = iso_batch_of_cost (peak->baseline), after = iso_batch_of_cost (peak);
    IsoChange change = judge_cost (peak, &before, &after);

    if (iso_change_outcome (&change) == ISO_SLOWER && distance (&change) >= NOTABLE_MOVE)
      verdict->peak = change;
  }
}

static bool
peak_has_moved (const IsoAnalysis *both, const IsoVerdict *verdict)
{
  double gained = 0, lost = 0;

  if (!is_peak (both->profile, both->selection->metric))
    return false;
  for (IsoFunctionId id = 1; id < both->profile->functions.len; id++) {
    double change = iso_self_change (both, id);

    gained += MAX (change, 0);
    lost += MAX (-change, 0);
  }
  return MIN (gained, lost) > OTHER_PEAK * MAX (verdict->before.mean, verdict->after.mean);
}

IsoVerdict
iso_verdict_new (const IsoAnalysis *analysis)
{
  IsoVerdict verdict = { .before = iso_batch_of_cost (analysis->baseline),
                         .after = iso_batch_of_cost (analysis),
                         .elapsed = iso_change_unknown (),
                         .peak = iso_change_unknown (),
                         .instances = analysis->profile->runs.data[0].instance,
                         .cost_tells_speed = true,
                         .rates = analysis->runs.rates };

  verdict.cost = judge_cost (analysis, &verdict.before, &verdict.after);
  verdict.one_sided = iso_selection_is_partial (analysis->selection) &&
                      iso_figures_present (&analysis->overall) !=
                          iso_figures_present (&analysis->baseline->overall);
  verdict.failed =
      !iso_selection_has_range (analysis->selection) && iso_endings_differ (analysis->profile);
  verdict.unlike = analysis->within != NULL && analysis->within->unlike;
  verdict.incomplete = verdict.failed || verdict.unlike ||
                       (iso_has_partial_run (analysis) && !verdict.rates &&
                        !iso_selection_has_range (analysis->selection));
  verdict.of_region = analysis->selection->region != NULL;
  if (verdict.one_sided || verdict.incomplete) {
    verdict.cost.interval = iso_change_unknown ().interval;
    return verdict;
  }
  if (verdict.rates) {
    turn_into_rates (&verdict.cost, analysis);
    return verdict;
  }

  if (verdict.instances && analysis->metric->evidence == ISO_EVIDENCE_SPANS)
    take_as_measured (&verdict.cost);

  IsoOutcome profiled = iso_change_outcome (&verdict.cost);

  if (is_time_of_whole_runs (analysis) && analysis->profile->pairs.len > 0) {
    IsoBatch before = iso_batch_of_elapsed (analysis->baseline),
             after = iso_batch_of_elapsed (analysis);

    note_blocking (&before, &after, &verdict);
    verdict.timed = iso_paired_verdict (&analysis->profile->pairs);
    verdict.cost = verdict.timed.cpu_time;
    verdict.elapsed = verdict.timed.elapsed;
    verdict.cost_tells_speed = verdict.timed.cpu_tells_speed;
  } else if (verdict.instances && !iso_selection_is_partial (analysis->selection) &&
             !(analysis->metric->flags & ISO_METRIC_WAITING) &&
             analysis->metric->unit == ISO_UNIT_NANOSECONDS) {
    judge_elapsed (analysis, &verdict);
    take_as_measured (&verdict.elapsed);
  } else if (is_time_of_whole_runs (analysis)) {
    judge_elapsed (analysis, &verdict);
    verdict.cost_tells_speed =
        !iso_change_is_known (&verdict.elapsed) || busiest_thread_follows (&verdict);
  } else if (verdict.after.counted && (analysis->metric->flags & ISO_METRIC_BUSY_TIME)) {
    find_moved (analysis, &verdict);
  }

  IsoOutcome direction = iso_change_outcome (&verdict.cost);

  verdict.outcome = iso_overall_outcome (&verdict.elapsed, &verdict.cost, verdict.cost_tells_speed);
  judge_peak (analysis, &verdict);
  verdict.peak_moved = peak_has_moved (analysis, &verdict);
  if (verdict.n_moved > 0)
    follow_moved (analysis, &verdict);
  else if (!verdict.peak_moved && !verdict.held_up &&
           (direction != ISO_NO_CHANGE ||
            verdict.spinning[ISO_BEFORE] == verdict.spinning[ISO_AFTER]))
    verdict.cause =
        iso_find_cause (analysis, direction, direction != ISO_NO_CHANGE && direction == profiled);
  return verdict;
}
