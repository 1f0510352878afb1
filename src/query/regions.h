#pragma once

#include "query/analyse.h"

/* The spans of one function or call path that touch the selected range.
 *
 * Lengths are wall time of whole spans: unlike costs, they aren't clipped to the range. Counts and
 * sums are of all the selected runs. */
typedef struct {
  gint64 count;      /* where it is 0, so is everything else */
  guint32 n_threads; /* a role counts once */
  IsoTime min;
  IsoTime median;

  IsoTime max;
  IsoTime sum;
  IsoTime offloaded[ISO_N_OFFLOADS];
  gint64 skipped;
} IsoRegionStats;

/* One for each function of the profile, or with `by_path` for each node of the analysis's tree.
 * The metric's evidence must be spans. */
IsoRegionStats *iso_region_stats_new (const IsoAnalysis *analysis, bool by_path);

typedef enum {
  ISO_REGION_COUNT,
  ISO_REGION_THREADS,
  ISO_REGION_MIN,
  ISO_REGION_MEDIAN,
  ISO_REGION_MEAN,
  ISO_REGION_MAX,
  ISO_REGION_WALL,
  ISO_REGION_OFFLOADED, /* the first of one for each IsoOffload */
  ISO_REGION_SKIPPED = ISO_REGION_OFFLOADED + ISO_N_OFFLOADS,
} IsoRegionMeasure;

/* Counts and sums are means per run. Without spans, only the count is known. `stats` may be NULL.
 */
IsoValue iso_measure_region (const IsoAnalysis *analysis, const IsoRegionStats *stats,
                             IsoRegionMeasure measure);

/* How a function's spans spread their work over threads, as parallel_for_ does.
 *
 * A thread's load is the length of the child spans that it ran for one such span. Counts and times
 * are sums over the selected runs. */
typedef struct {
  IsoFunctionId function;
  IsoFunctionId caller;
  gint64 count;        /* of its spans, with those that stayed on one thread */
  guint32 max_threads; /* that worked for one of them */
  IsoTime wall;        /* their length */
  IsoTime work;        /* all loads */
  IsoTime longest;     /* the sum of each span's largest load */
  double evenness;     /* work / max_threads / longest: 1 if all always did the same */
} IsoSpread;

typedef ISO_VECTOR (IsoSpread) IsoSpreads;

/* One for each function and caller that ever handed work out, by descending wall time. */
IsoSpreads iso_spreads_new (const IsoAnalysis *analysis);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoSpreads, iso_vector_free)
