#pragma once

#include "query/core/call-graph.h"
#include "query/core/value-text.h"

/* From an analysis's sums to values. The mean over its runs is taken here, once, and here a figure
 * gets its unit, its bounds and its marks. */

typedef enum {
  ISO_SELF,
  ISO_TOTAL,
  ISO_CALLS,
  ISO_PER_CALL,     /* the total of one call */
  ISO_SELF_SAMPLES, /* these two are of all runs, because they say what the means rest on */
  ISO_SAMPLES,
} IsoMeasure;

/* `figures` are of this analysis, or NULL for what is unknown. */
IsoValue iso_measure (const IsoAnalysis *analysis, const IsoFigures *figures, IsoMeasure measure);

/* Function 0 is the whole selection. */
static inline IsoValue
iso_measure_function (const IsoAnalysis *analysis, IsoFunctionId function, IsoMeasure measure)
{
  return iso_measure (analysis, iso_function_figures (analysis, function), measure);
}

/* The same for one side of a comparison. A side that recorded no calls has no total that could be
 * compared with the other's. */
IsoValue iso_measure_side (const IsoAnalysis *both, IsoSide side, const IsoFigures *figures,
                           IsoMeasure measure);

/* A call's ISO_TOTAL or ISO_CALLS. */
IsoValue iso_measure_edge (const IsoAnalysis *analysis, const IsoEdge *edge, IsoMeasure measure);

/* The cost of all that is selected, and of the same runs with nothing left out. */
IsoValue iso_measure_selection (const IsoAnalysis *analysis);
IsoValue iso_measure_whole (const IsoAnalysis *analysis);

/* The time from a run's start to its end; unknown without times. */
IsoValue iso_measure_elapsed (const IsoAnalysis *analysis);

/* A measured sum of the metric's costs, or of anything else, as a mean per run. They take
 * ISO_UNKNOWN. */
IsoValue iso_measure_cost (const IsoAnalysis *analysis, IsoCost sum);
IsoValue iso_per_run (const IsoAnalysis *analysis, gint64 sum, IsoUnit unit);

/* A sum of costs as a plain mean, for lengths and colours. */
static inline double
iso_mean (const IsoAnalysis *analysis, IsoCost sum)
{
  return (double) sum * analysis->runs.stretch /
         ((double) analysis->metric->scale * MAX (analysis->runs.n, 1));
}

/* The larger mean of the two sides. Without a baseline, `before` is ignored. */
static inline double
iso_larger_mean (const IsoAnalysis *both, IsoCost after, IsoCost before)
{
  return both->baseline != NULL ? MAX (iso_mean (both, after), iso_mean (both->baseline, before))
                                : iso_mean (both, after);
}

/* By how much a function's self cost is above the baseline's, as a plain mean. */
static inline double
iso_self_change (const IsoAnalysis *both, IsoFunctionId function)
{
  return iso_mean (both, both->functions[function].self) -
         iso_mean (both->baseline, both->baseline->functions[function].self);
}

/* Appends " (mean of 3 runs)", or nothing for one run. */
void iso_append_runs_note (const IsoAnalysis *analysis, GString *text);
