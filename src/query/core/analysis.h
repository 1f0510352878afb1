#pragma once

#include "query/core/arc-costs.h"
#include "query/core/call-tree.h"
#include "query/core/figures.h"
#include "query/core/periods.h"
#include "query/core/run-set.h"

typedef struct IsoCallGraph IsoCallGraph;

/* The costs of a selection, summed over one side's runs: what every view and every export starts
 * from.
 *
 * It is a pure function of the profile and the selection, immutable and reference-counted. */
typedef struct IsoAnalysis IsoAnalysis;

struct IsoAnalysis {
  IsoProfile *profile; /* the restacking's: see iso_profile_as_recorded () */
  IsoSelection *selection;
  IsoRunSet runs;
  const IsoMetric *metric; /* as those runs measured it */
  IsoOwnership *ownership;
  bool *recorded; /* for each function, whether the side's recording has it; NULL if it has all */

  /* `total` is the selection's, and metric->total the whole's. `self` is the cost that no function
   * has, because the stack is empty or all of its frames were removed. */
  IsoFigures overall;
  IsoFigures *functions; /* for each function of the profile */
  bool estimated;        /* the totals weren't measured, as in gprof's files */
  bool all_estimated;    /* nor were the self costs and the calls, as when arcs are filtered */
  bool flat;             /* the evidence has no calls at all, so a total is only the self cost */

  /* For samples and spans; NULL for arcs. */
  IsoCallTree *tree;
  IsoCallTree *whole_tree; /* with no frame removed, for going back to; NULL if none was made */
  IsoNodeCost *nodes;
  bool *stack_kept; /* by the filters; NULL if there are none */

  /* Before the filters, and only where there are several samples to a stack; otherwise NULL. It
   * spares all else a pass over the samples. */
  IsoNodeCost *stack_costs;

  /* For arcs; empty and NULL otherwise. */
  IsoArcCosts arc_costs;
  IsoFlow flow;
  IsoCallGraph *graph;
  bool lines_estimated; /* a caller's lines were given shares, though the functions may be exact */
  bool calls_estimated; /* the numbers of calls were, where a filter keeps part of their cost */

  IsoAnalysis *baseline; /* the other side of a comparison, under the same selection */
  bool *significant;     /* kept for query/compare/significance.h */

  /* Where the selection shows one side of a comparison, that has no baseline, and this has both. */
  IsoAnalysis *comparison;

  IsoRestacking *restacking;
  IsoWithin *within; /* NULL unless the selection has a region */
};

IsoAnalysis *iso_analysis_ref (const IsoAnalysis *analysis);
void iso_analysis_unref (IsoAnalysis *analysis);

/* The analysis of both sides, whichever is shown; NULL if the metric isn't compared. */
static inline const IsoAnalysis *
iso_analysis_of_both (const IsoAnalysis *analysis)
{
  return analysis->baseline != NULL ? analysis : analysis->comparison;
}

/* Whether joining workers and regions changed nothing. */
static inline bool
iso_analysis_has_recorded_stacks (const IsoAnalysis *analysis)
{
  return analysis->profile == iso_profile_as_recorded (analysis->profile) &&
         analysis->restacking->doubtful_functions == NULL;
}

static inline bool
iso_analysis_keeps (const IsoAnalysis *analysis, IsoStackId stack)
{
  return analysis->stack_kept == NULL || analysis->stack_kept[stack];
}

/* Whether some of the thread's time [from, to), or that instant, is in the selection's region. */
static inline bool
iso_analysis_is_within (const IsoAnalysis *analysis, IsoThreadId thread, IsoTime from, IsoTime to)
{
  return analysis->within == NULL ||
         iso_periods_touch (&analysis->within->threads[thread], from, to);
}

/* Whether the thread is shown, in a run that the figures are of. */
static inline bool
iso_analysis_selects_thread (const IsoAnalysis *analysis, IsoThreadId thread)
{
  return analysis->runs.selected[analysis->profile->threads.data[thread].run] &&
         iso_selection_shows_thread (analysis->selection, thread);
}

/* Whether the lane's spans count in the metric, on such a thread. */
static inline bool
iso_analysis_selects_lane (const IsoAnalysis *analysis, const IsoLane *lane)
{
  return iso_metric_coefficient (analysis->metric, lane->metric) != 0 &&
         iso_analysis_selects_thread (analysis, lane->thread);
}

/* Whether the side's recording has the function at all, selected or not. */
static inline bool
iso_analysis_recorded (const IsoAnalysis *analysis, IsoFunctionId function)
{
  return analysis->recorded == NULL || function == 0 || analysis->recorded[function];
}

/* Function 0 is the whole selection. */
static inline const IsoFigures *
iso_function_figures (const IsoAnalysis *analysis, IsoFunctionId function)
{
  return function != 0 ? &analysis->functions[function] : &analysis->overall;
}

/* No cost, and ISO_UNKNOWN for what the metric's evidence doesn't hold. */
IsoFigures iso_analysis_blank_figures (const IsoAnalysis *analysis);
IsoFigures *iso_analysis_blank_table (const IsoAnalysis *analysis, gsize n);

/* Every function that is present here or in the baseline, by descending self or total cost. */
IsoIds iso_analysis_rank (const IsoAnalysis *analysis, bool by_total);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoAnalysis, iso_analysis_unref)
