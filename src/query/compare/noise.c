#include "query/compare/noise.h"

#include "query/clock/elapsed.h"
#include "query/compare/statistics.h"
#include "query/threads.h"

#include <math.h>

/* Margins are natural logarithms of a ratio, so they add, and small ones read as fractions. */

/* Counts move a little with the size of the environment and with where things lie in memory. */
#define COUNT_MARGIN 0.001

/* For drift that the reference loops miss, and for all of it where they weren't timed. */
#define PACED_MARGIN 0.08
#define UNPACED_MARGIN 0.15

/* Stands in for the spread of runs, on a side that has only one. */
#define ASSUMED_DEVIATION 0.05

/* A steady program feels half of a change in the memory loop. One whose runs scatter depends on the
 * caches, and may feel more than the loop does. */
#define MIN_MEMORY_WEIGHT 0.5
#define MAX_MEMORY_WEIGHT 1.5
#define MEMORY_WEIGHT_BY_SCATTER 5

/* A program that shares its processor all the time may take this much more CPU time, because others
 * empty its caches. */
#define SHARING_COST 0.5

/* Keeps the allowance finite for a program that hardly ever had a processor. */
#define MOST_HELD_BACK 0.99

#define CHANCE_OF_ERROR 0.05
#define MAX_FREEDOM 200

/* So many samples all fall on one side by chance more than one time in twenty. */
#define MAX_CHANCE_SAMPLES 5

static IsoBatch
describe_runs (const IsoAnalysis *side)
{
  const IsoProfile *profile = side->profile;
  IsoBatch batch = { MAX (side->runs.n, 1), .instances = profile->runs.data[0].instance };
  IsoTime pace_elapsed = 0;

  for (IsoRunId id = 0; id < profile->runs.len; id++) {
    const IsoRun *run = &profile->runs.data[id];

    if (!side->runs.selected[id])
      continue;
    batch.arithmetic_pace += run->arithmetic_pace / side->runs.n;
    batch.memory_pace += run->memory_pace / side->runs.n;
    pace_elapsed += run->pace_elapsed / side->runs.n;
  }
  if (pace_elapsed > 0 && batch.memory_pace > 0)
    batch.crowding =
        MAX (1, (double) pace_elapsed / (double) (batch.arithmetic_pace + batch.memory_pace));
  return batch;
}

static double
system_cpu_time (const IsoAnalysis *side)
{
  double sum = 0;

  if (side->metric->event != ISO_EVENT_CPU_TIME || iso_selection_is_partial (side->selection))
    return 0;
  for (IsoRunId id = 0; id < side->profile->runs.len; id++) {
    IsoTime time = side->runs.selected[id] ? side->profile->runs.data[id].cpu_time : 0;

    if (time < 0)
      return 0;
    sum += (double) time;
  }
  return sum * side->runs.stretch / MAX (side->runs.n, 1);
}

/* Noise is estimated from the spread of the runs, but the mean is the figure that the views show.
 */
IsoBatch
iso_batch_of_cost (const IsoAnalysis *side)
{
  const IsoProfile *profile = side->profile;
  IsoValue mean = iso_measure_selection (side);
  IsoBatch batch = describe_runs (side);
  g_autofree IsoFigures *threads =
      profile->threads.len > 2 || side->runs.n > 1 ? iso_weigh_threads (side) : NULL;
  g_autofree double *costs = g_new0 (double, profile->runs.len),
                    *busiest = g_new0 (double, profile->runs.len);
  double sum = 0, sum_of_busiest = 0;
  guint32 n = 0;

  for (IsoThreadId thread = 0; threads != NULL && thread < profile->threads.len; thread++) {
    IsoRunId run = profile->threads.data[thread].run;
    double cost = iso_mean (side, threads[thread].total) * side->runs.n;

    costs[run] += cost;
    busiest[run] = MAX (busiest[run], cost);
  }
  for (IsoRunId run = 0; run < profile->runs.len; run++) {
    if (!side->runs.selected[run])
      continue;
    sum += costs[run];
    sum_of_busiest += busiest[run];
    costs[n++] = costs[run];
    if (side->metric->evidence == ISO_EVIDENCE_SAMPLES)
      batch.lost_share += profile->runs.data[run].lost_share / side->runs.n;
  }
  batch.mean = iso_value_middle (mean);
  batch.deviation = iso_deviation (costs, n);
  batch.busiest_share = sum > 0 ? sum_of_busiest / sum : 1;
  batch.n_samples = MAX (mean.samples, 0);
  batch.system_mean = system_cpu_time (side);
  batch.counted = side->metric->flags & ISO_METRIC_COUNTED;
  batch.varies = batch.counted && !(side->metric->flags & ISO_METRIC_DETERMINISTIC);
  batch.rates = side->runs.rates;
  if (!(side->metric->flags & ISO_METRIC_WAITING) && !batch.instances &&
      (batch.rates || side->metric->event == ISO_EVENT_CPU_TIME))
    batch.held_back = iso_batch_of_elapsed (side).held_back;
  return batch;
}

/* Of each instance's own thread, which is the one with the longest span. */
static IsoTime
starved_time_of_instances (const IsoAnalysis *side)
{
  const IsoProfile *profile = side->profile;
  g_autofree IsoTime *longest = g_new0 (IsoTime, profile->runs.len);
  g_autofree IsoThreadId *own = g_new0 (IsoThreadId, profile->runs.len);
  IsoTime starved = 0;

  for (gsize i = 0; i < profile->lanes.len; i++) {
    const IsoLane *lane = profile->lanes.data[i];
    IsoRunId run = profile->threads.data[lane->thread].run;

    for (gsize j = 0; lane->rows.len > 0 && j < lane->rows.data[0].start.len; j++) {
      IsoTime length = lane->rows.data[0].end.data[j] - lane->rows.data[0].start.data[j];

      own[run] = length > longest[run] ? lane->thread : own[run];
      longest[run] = MAX (longest[run], length);
    }
  }
  for (gsize i = 0; i < profile->tracks.len; i++) {
    const IsoTrack *track = profile->tracks.data[i];
    IsoRunId run = profile->threads.data[track->thread].run;

    if (profile->metrics.data[track->metric].event != ISO_EVENT_STARVED ||
        !side->runs.selected[run] || own[run] != track->thread)
      continue;
    for (gsize j = 0; j < track->weight.len; j++)
      starved += track->weight.data[j];
  }
  return starved;
}

IsoBatch
iso_batch_of_elapsed (const IsoAnalysis *side)
{
  const IsoProfile *profile = side->profile;
  IsoBatch batch = describe_runs (side);
  g_auto (IsoThreadStates) states = iso_thread_states_new (side);
  g_auto (IsoElapsed) elapsed = iso_elapsed_new (side, &states, NULL);
  g_autofree double *times = g_new0 (double, profile->runs.len);
  guint32 n = 0;

  for (IsoRunId id = 0; id < profile->runs.len; id++) {
    if (side->runs.selected[id])
      times[n++] = (double) MAX (profile->runs.data[id].elapsed, profile->runs.data[id].duration);
  }
  batch.mean = iso_value_middle (iso_measure_elapsed (side));
  batch.deviation = iso_deviation (times, n);
  batch.starved = (double) (batch.instances ? starved_time_of_instances (side)
                                            : elapsed.of_program[ISO_STATE_STARVED]) /
                  batch.n_runs;
  if (batch.mean > 0 && !batch.instances)
    batch.held_back = MIN (batch.starved / batch.mean, MOST_HELD_BACK);
  batch.blocked =
      elapsed.elapsed > 0 ? (double) elapsed.of_program[ISO_STATE_BLOCKED] / batch.n_runs : NAN;

  /* Without states, the fixed loops stand in for the threads. */
  double ready = elapsed.of_threads[ISO_STATE_STARVED] + elapsed.of_threads[ISO_STATE_RUNNING];

  batch.threads_starved =
      ready > 0 ? elapsed.of_threads[ISO_STATE_STARVED] / ready : 1 - 1 / MAX (batch.crowding, 1);
  return batch;
}

/* Which function a sample falls in is chance, but their number in all is not: a clock ticks. Where
 * the system counted the same CPU time, the sum is only as uncertain as the two are apart. */
static double
sampling_variance (const IsoBatch *batch)
{
  if (batch->n_samples <= 0)
    return 0;

  double one = 1.0 / (double) batch->n_samples;

  if (batch->system_mean <= 0)
    return one;
  return MIN (one, pow (fabs (log (batch->mean / batch->system_mean)) + one, 2));
}

/* The variance of the logarithm of the mean. Runs that happen to agree don't get it below what
 * their few samples allow. */
static double
variance_of (const IsoBatch *batch)
{
  double sampling = sampling_variance (batch);

  if (batch->n_runs == 1)
    return batch->counted && !batch->varies ? 0 : sampling + pow (ASSUMED_DEVIATION, 2);
  return MAX (pow (batch->deviation / batch->mean, 2) / batch->n_runs, sampling);
}

/* Half of Welch's interval. */
static double
noise_margin (const IsoBatch *before, const IsoBatch *after)
{
  double a = variance_of (before), b = variance_of (after);
  double doubt = (before->n_runs > 1 ? a * a / (before->n_runs - 1) : 0) +
                 (after->n_runs > 1 ? b * b / (after->n_runs - 1) : 0);

  if (!(doubt > 0))
    return iso_normal_quantile (CHANCE_OF_ERROR) * sqrt (a + b);

  double freedom = CLAMP (pow (a + b, 2) / doubt + 1e-9, 1, MAX_FREEDOM);

  return iso_student_quantile (CHANCE_OF_ERROR, (guint) freedom) * sqrt (a + b);
}

/* The larger relative deviation. */
static double
scatter (const IsoBatch *before, const IsoBatch *after)
{
  return MAX (before->mean > 0 ? before->deviation / before->mean : 0,
              after->mean > 0 ? after->deviation / after->mean : 0);
}

static bool
is_paced (const IsoBatch *batch)
{
  return batch->arithmetic_pace > 0 && batch->memory_pace > 0;
}

IsoInterval
iso_drift (const IsoBatch *before, const IsoBatch *after)
{
  if (!is_paced (before) || !is_paced (after))
    return (IsoInterval){ 1, 1 };

  double arithmetic = (double) after->arithmetic_pace / (double) before->arithmetic_pace;
  double weight = MIN (MAX_MEMORY_WEIGHT,
                       MIN_MEMORY_WEIGHT + MEMORY_WEIGHT_BY_SCATTER * scatter (before, after));
  double memory = pow ((double) after->memory_pace / (double) before->memory_pace, weight);

  return (IsoInterval){ MIN (1, MIN (arithmetic, memory)), MAX (1, MAX (arithmetic, memory)) };
}

/* Whatever scatters the runs of a batch also comes and goes between batches, and no number of runs
 * averages that away. */
static double
unseen_drift (const IsoBatch *before, const IsoBatch *after)
{
  return (is_paced (before) && is_paced (after) ? PACED_MARGIN : UNPACED_MARGIN) +
         scatter (before, after);
}

/* With nothing on one side, only the other's samples say whether that is chance. */
static IsoInterval
interval_around_nothing (const IsoBatch *before, const IsoBatch *after)
{
  gint64 n_samples = before->n_samples + after->n_samples;

  if (before->mean == after->mean)
    return (IsoInterval){ 1, 1 };
  if (n_samples > 0 && n_samples <= MAX_CHANCE_SAMPLES)
    return (IsoInterval){ 0, INFINITY };
  return after->mean < before->mean ? (IsoInterval){ 0, 0 } : (IsoInterval){ INFINITY, INFINITY };
}

/* Lost samples make a side look cheaper than it was. So does starving, for a rate: a server whose
 * clients wait for each answer then gets fewer requests. */
IsoInterval
iso_allowance (const IsoBatch *before, const IsoBatch *after)
{
  bool counted = before->counted && after->counted;
  IsoInterval drift = counted ? (IsoInterval){ 1, 1 } : iso_drift (before, after);
  double margin = counted ? COUNT_MARGIN : unseen_drift (before, after);
  double kept = (1 - after->lost_share) / (1 - before->lost_share);
  double let_run = after->rates ? (1 - after->held_back) / (1 - before->held_back) : 1;
  double shared = exp (SHARING_COST * (after->held_back - before->held_back));

  if (counted && (before->varies || after->varies))
    margin += scatter (before, after);
  return (IsoInterval){
    drift.low * MIN (kept, 1) * MIN (let_run, 1) * MIN (shared, 1) / exp (margin),
    drift.high * MAX (kept, 1) * MAX (let_run, 1) * MAX (shared, 1) * exp (margin)
  };
}

/* How much instances differ among themselves leaves no doubt about their mean. */
static IsoInterval
interval_of_samples (const IsoBatch *before, const IsoBatch *after)
{
  double ratio = after->mean / before->mean;
  double noise = exp (iso_normal_quantile (CHANCE_OF_ERROR) *
                      sqrt (1.0 / (double) before->n_samples + 1.0 / (double) after->n_samples));

  return (IsoInterval){ ratio / noise, ratio * noise };
}

IsoInterval
iso_ratio_interval (const IsoBatch *before, const IsoBatch *after)
{
  if (before->mean <= 0 || after->mean <= 0)
    return interval_around_nothing (before, after);

  if (after->instances && MIN (before->n_samples, after->n_samples) > 0)
    return interval_of_samples (before, after);

  double noise = exp (noise_margin (before, after)), ratio = after->mean / before->mean;
  IsoInterval allowance = iso_allowance (before, after);

  return (IsoInterval){ ratio / allowance.high / noise, ratio / allowance.low * noise };
}

/* The part of a run in which it wanted a processor. */
static double
busy_share (const IsoBatch *batch, double busy)
{
  return CLAMP (busy * MAX (batch->crowding, 1) / batch->mean, 0, 1);
}

/* By what factor the more crowded side's runs were the longer for that. */
static double
stretch (const IsoBatch *crowded, const IsoBatch *other, double share)
{
  return 1 / (1 - share * (1 - other->crowding / crowded->crowding));
}

/* Other programs decide how long a run is starved, so the ratio may as well be that of the rest. */
static IsoInterval
allow_for_starving (IsoInterval interval, const IsoBatch *before, const IsoBatch *after)
{
  double earlier = 1 - before->starved / before->mean, later = 1 - after->starved / after->mean;

  if (earlier <= 0 || later <= 0)
    return interval;
  return (IsoInterval){ interval.low * MIN (later / earlier, 1),
                        interval.high * MAX (later / earlier, 1) };
}

/* Neither the machine's pace nor its crowding moves the time that a program spends asleep. */
IsoInterval
iso_elapsed_interval (const IsoBatch *before, const IsoBatch *after, const double busy[2])
{
  IsoInterval interval = iso_ratio_interval (before, after), drift = iso_drift (before, after);
  double earlier = busy_share (before, busy[ISO_BEFORE]),
         later = busy_share (after, busy[ISO_AFTER]);

  interval.low *= pow (drift.high, 1 - later);
  interval.high *= pow (drift.low, 1 - earlier);
  IsoInterval starved = allow_for_starving (interval, before, after);

  if (before->crowding == 0 || after->crowding == 0)
    return starved;
  if (after->crowding > before->crowding)
    interval.low /= stretch (after, before, later);
  else
    interval.high *= stretch (before, after, earlier);
  return (IsoInterval){ MIN (interval.low, starved.low), MAX (interval.high, starved.high) };
}

bool
iso_has_partial_run (const IsoAnalysis *both)
{
  bool partial = false;

  for (IsoRunId id = 0; id < both->profile->runs.len; id++)
    partial |= both->profile->runs.data[id].partial &&
               (both->runs.selected[id] || both->baseline->runs.selected[id]);
  return partial;
}
