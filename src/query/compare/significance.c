#include "query/compare/significance.h"

#include "query/compare/noise.h"
#include "query/compare/statistics.h"

#include <math.h>

#define CHANCE_OF_ERROR 0.05

/* Runs that took turns met the same machine, and so did the instances of one run. */
#define INTERLEAVED_ALLOWANCE 1.05

/* A change must also be this part of the whole: what the environment's size does to a count, and
 * what a single interruption does to a time whose spread nothing shows. */
#define LEAST_COUNTED 0.0005
#define LEAST_UNSAMPLED 0.01

/* Stands in for the spread of a function whose side has one run. */
#define ASSUMED_DEVIATION 0.05

#define NEARLY_ALL 0.9

/* So many runs of a side show their spread well enough. */
#define MAX_WEIGHED_RUNS 20

static const IsoMeasure measures[] = { ISO_SELF, ISO_TOTAL };

typedef struct {
  const IsoAnalysis *analysis;
  IsoBatch batch;
  double *squares; /* for each function and measure, of the runs' distances from the mean */
  guint32 n_weighed;
} Side;

static void
weigh_runs (Side *side)
{
  const IsoAnalysis *all = side->analysis;
  const IsoProfile *profile = all->profile;
  g_autoptr (IsoSelection) alone = iso_selection_copy (all->selection);

  guint32 n_seen = 0, stride = 1 + (side->batch.n_runs - 1) / MAX_WEIGHED_RUNS;

  side->squares = g_new0 (double, profile->functions.len * 2);
  for (IsoRunId run = 0; all->runs.n > 1 && run < profile->runs.len; run++) {
    if (!all->runs.selected[run] || n_seen++ % stride != 0)
      continue;
    side->n_weighed++;
    for (IsoRunId other = 0; other < profile->runs.len; other++)
      iso_selection_show_run (alone, other, other == run);

    g_autoptr (IsoAnalysis) one = iso_analysis_new_side (profile, alone, all->runs.side, all);

    one->runs.stretch = all->runs.stretch;
    for (gsize id = 1; id < profile->functions.len; id++) {
      const IsoFigures *own = &one->functions[id], *sum = &all->functions[id];

      side->squares[id * 2] += pow (iso_mean (one, own->self) - iso_mean (all, sum->self), 2);
      side->squares[id * 2 + 1] += pow (iso_mean (one, own->total) - iso_mean (all, sum->total), 2);
    }
  }
}

/* How much one sample adds to a mean; 0 if the cost isn't sampled. */
static double
sample_weight (const Side *side, IsoValue value)
{
  const IsoMetric *metric = side->analysis->metric;

  if (value.samples > 0)
    return fabs (iso_value_middle (value)) / (double) value.samples;
  if (side->batch.n_samples > 0)
    return side->batch.mean / (double) side->batch.n_samples;
  return metric->evidence == ISO_EVIDENCE_SAMPLES && metric->unit == ISO_UNIT_COUNT
             ? side->analysis->runs.stretch / side->batch.n_runs
             : 0;
}

/* Of the side's mean, if the truth were `level` on both sides. */
static double
variance_of (const Side *side, gsize cell, IsoValue value, double level)
{
  guint32 n = side->batch.n_runs;
  double sampling = sample_weight (side, value) * level;

  if (side->batch.instances && sampling > 0)
    return sampling;
  if (n > 1)
    return MAX (side->squares[cell] / (side->n_weighed - 1) / n, sampling);
  if (side->batch.counted && !side->batch.varies)
    return 0;
  return sampling + pow (ASSUMED_DEVIATION * level, 2);
}

typedef struct {
  Side before;
  Side after;
  IsoInterval allowance;
  double least;
  double quantile;
} Test;

static bool
has_changed (const Test *test, IsoFunctionId function, int which)
{
  const IsoAnalysis *both = test->after.analysis;
  IsoValue before =
      iso_measure_side (both, ISO_BEFORE, &both->baseline->functions[function], measures[which]);
  IsoValue after = iso_measure_side (both, ISO_AFTER, &both->functions[function], measures[which]);
  double gap = (double) MAX (after.low / test->allowance.high - before.high,
                             before.low * test->allowance.low - after.high);
  double level = (iso_value_middle (before) + iso_value_middle (after)) / 2;
  gsize cell = (gsize) function * 2 + which;

  return iso_value_is_known (before) && iso_value_is_known (after) && gap > test->least &&
         gap > test->quantile * sqrt (variance_of (&test->before, cell, before, level) +
                                      variance_of (&test->after, cell, after, level));
}

static Side
side_new (const IsoAnalysis *analysis)
{
  Side side = { analysis, iso_batch_of_cost (analysis) };

  weigh_runs (&side);
  return side;
}

/* An inlined function's instructions mingle with its caller's, and a sample falls on whichever has
 * to wait. So where the two changed in opposite ways, the samples may only have moved. */
static void
unmark_moves_within_callers (const IsoAnalysis *both, bool *significant)
{
  const IsoProfile *profile = both->profile;
  g_autoptr (IsoCallGraph) graph = iso_call_graph_new (both);

  for (IsoStackId stack = 1; stack < profile->stacks.parent.len; stack++) {
    const IsoFrame *frame = iso_stack_frame (profile, stack);
    IsoFunctionId callee = frame->function;

    if (!frame->inlined || !significant[callee])
      continue;

    IsoFunctionId caller = iso_stack_frame (profile, profile->stacks.parent.data[stack])->function;
    const IsoEdge *call = iso_call_graph_find (graph, caller, callee);
    double change = iso_self_change (both, callee);

    if (call != NULL && call->cost >= both->functions[callee].total / 2 && change != 0 &&
        iso_self_change (both, caller) / change <= -0.5)
      significant[callee] = significant[profile->functions.len + callee] = false;
  }
}

/* The bar is lower for the whole, which is tested once. What has nearly all of its change passes
 * with it. */
static void
mark_bearers_of_whole_change (const Test *test, bool *significant)
{
  const IsoAnalysis *both = test->after.analysis;
  gsize n_functions = both->profile->functions.len;
  IsoInterval interval = iso_ratio_interval (&test->before.batch, &test->after.batch);
  double change = test->after.batch.mean - test->before.batch.mean;

  for (IsoFunctionId id = 1; (interval.low > 1 || interval.high < 1) && id < n_functions; id++) {
    IsoValue own = iso_value_minus (
        iso_measure_side (both, ISO_AFTER, &both->functions[id], ISO_TOTAL),
        iso_measure_side (both, ISO_BEFORE, &both->baseline->functions[id], ISO_TOTAL));

    if (MIN (own.low / change, own.high / change) >= NEARLY_ALL)
      significant[id] = significant[n_functions + id] = true;
  }
}

/* For each function whether either measure changed; then for each whether its total did; and then
 * whether its self cost did. */
static bool *
find_significant (const IsoAnalysis *both)
{
  gsize n_functions = both->profile->functions.len, n_rows = 1;
  bool *significant = g_new0 (bool, n_functions * 3);

  if (both->within != NULL && both->within->unlike)
    return significant;

  Test test = { side_new (both->baseline), side_new (both) };
  double whole = test.after.batch.counted ? MIN (test.before.batch.mean, test.after.batch.mean)
                                          : MAX (test.before.batch.mean, test.after.batch.mean);

  for (gsize id = 1; id < n_functions; id++)
    n_rows += iso_figures_present (&both->functions[id]) ||
              iso_figures_present (&both->baseline->functions[id]);
  test.quantile = iso_normal_quantile (CHANCE_OF_ERROR / (double) (n_rows * 2));
  test.allowance =
      (both->profile->pairs.len > 0 || test.after.batch.instances) && !test.after.batch.counted
          ? (IsoInterval){ 1 / INTERLEAVED_ALLOWANCE, INTERLEAVED_ALLOWANCE }
          : iso_allowance (&test.before.batch, &test.after.batch);
  test.least = whole * (test.after.batch.counted                         ? LEAST_COUNTED
                        : both->metric->evidence != ISO_EVIDENCE_SAMPLES ? LEAST_UNSAMPLED
                                                                         : 0);
  for (IsoFunctionId id = 1; id < n_functions; id++) {
    significant[n_functions + id] = has_changed (&test, id, 1);
    significant[2 * n_functions + id] = has_changed (&test, id, 0);
    significant[id] = significant[n_functions + id] || significant[2 * n_functions + id];
  }
  if ((both->metric->flags & (ISO_METRIC_BUSY_TIME | ISO_METRIC_COUNTED)) == ISO_METRIC_BUSY_TIME)
    unmark_moves_within_callers (both, significant);
  mark_bearers_of_whole_change (&test, significant);
  g_free (test.before.squares);
  g_free (test.after.squares);
  return significant;
}

const bool *
iso_significant_functions (const IsoAnalysis *both)
{
  bool **kept = &((IsoAnalysis *) both)->significant;

  if (g_once_init_enter (kept))
    g_once_init_leave (kept, find_significant (both));
  return *kept;
}

bool
iso_total_is_significant (const IsoAnalysis *both, IsoFunctionId function)
{
  return iso_significant_functions (both)[both->profile->functions.len + function];
}

bool
iso_self_is_significant (const IsoAnalysis *both, IsoFunctionId function)
{
  return iso_significant_functions (both)[2 * both->profile->functions.len + function];
}
