#pragma once

#include "query/call-tree.h"
#include "query/figures.h"
#include "query/means.h"

typedef struct IsoCallGraph IsoCallGraph;

typedef struct {
  IsoFrameId frame;
  IsoCost cost;
} IsoSelfRow;

typedef struct {
  IsoArc arc;
  IsoCost cost;
} IsoArcRow;

/* A profile's arcs as a selection leaves them. A frame or an arc may have several rows. */
typedef struct {
  ISO_VECTOR (IsoSelfRow) self;
  ISO_VECTOR (IsoArcRow) arcs;
} IsoArcCosts;

/* The costs of a selection: what every view and every export starts from.
 *
 * It is a pure function of the profile and the selection, immutable and reference-counted. */
typedef struct IsoAnalysis IsoAnalysis;

struct IsoAnalysis {
  IsoProfile *profile;
  IsoSelection *selection;
  IsoMeans means;
  const IsoMetric *metric; /* that of the means */
  IsoOwnership *ownership;

  /* `total` is the selection's, and metric->total the whole's. `self` is the cost that no function
   * has, because the stack is empty or all of its frames were removed. */
  IsoFigures overall;
  IsoFigures *functions; /* for each function of the profile */
  bool estimated;        /* the totals weren't measured, as in gprof's files */
  bool all_estimated;    /* nor were the self costs and the calls, as when arcs are filtered */
  bool flat;             /* the evidence has no calls at all, so a total is only the self cost */

  /* For samples and spans; NULL for arcs. */
  IsoCallTree *tree;
  IsoNodeCost *nodes;
  bool *stack_kept; /* by the filters; NULL if there are none */

  /* For arcs; empty and NULL otherwise. */
  IsoArcCosts arc_costs;
  IsoCallGraph *graph;

  IsoAnalysis *baseline; /* the same selection of the metric's baseline, if it has one */
};

/* `earlier` may be NULL. What it has in common with this one is shared, not worked out again. */
IsoAnalysis *iso_analysis_new (const IsoProfile *profile, const IsoSelection *selection,
                               const IsoAnalysis *earlier);
IsoAnalysis *iso_analysis_ref (const IsoAnalysis *analysis);
void iso_analysis_unref (IsoAnalysis *analysis);

static inline bool
iso_analysis_keeps (const IsoAnalysis *analysis, IsoStackId stack)
{
  return analysis->stack_kept == NULL || analysis->stack_kept[stack];
}

static inline bool
iso_analysis_estimates (const IsoAnalysis *analysis, bool self)
{
  return self ? analysis->all_estimated : analysis->estimated;
}

/* "≈" if the selection's own total is an estimate, and "" otherwise. */
static inline const char *
iso_analysis_total_mark (const IsoAnalysis *analysis)
{
  return analysis->all_estimated && analysis->overall.total != analysis->metric->total ? "≈" : "";
}

/* Whether it is a part of the whole that can be given as "this of that": a mean of fewer runs
 * can't. */
static inline bool
iso_analysis_is_part_of_whole (const IsoAnalysis *analysis)
{
  const IsoMetric *whole = &analysis->profile->metrics.data[analysis->selection->metric];

  return analysis->overall.total != whole->total && analysis->metric->divisor == whole->divisor;
}

/* Whether the lane's spans count in the metric, on a thread that is shown. */
static inline bool
iso_analysis_selects_lane (const IsoAnalysis *analysis, const IsoLane *lane)
{
  return iso_metric_coefficient (analysis->metric, lane->metric) != 0 &&
         iso_selection_shows_thread (analysis->selection, lane->thread);
}

/* Like a cost, a number of calls is a mean over the runs. */
static inline gint64
iso_analysis_mean_calls (const IsoAnalysis *analysis, gint64 n_spans)
{
  return n_spans > 0 ? MAX (1, (n_spans + analysis->means.n_runs / 2) / analysis->means.n_runs)
                     : n_spans;
}

/* No cost, and ISO_UNKNOWN for what the metric's evidence doesn't hold. */
IsoFigures iso_analysis_blank_figures (const IsoAnalysis *analysis);
IsoFigures *iso_analysis_blank_table (const IsoAnalysis *analysis, gsize n);

/* For samples and spans: the selected cost of each recorded stack, in `self` and `self_samples`. */
IsoNodeCost *iso_analysis_weigh_stacks (const IsoAnalysis *analysis);

/* Every function that is present here or in the baseline, by descending self or total cost. */
IsoIds iso_analysis_rank (const IsoAnalysis *analysis, bool by_total);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoAnalysis, iso_analysis_unref)
