#pragma once

#include "query/core/analysis.h"

/* A region, over all of its instances in the runs that aren't a baseline's. */
typedef struct {
  IsoFunctionId function; /* one of those with its name */
  gsize count;
  IsoTime sum;
  IsoTime thread_sum; /* the most on any one thread, by which a region outranks those inside it */
  IsoTime median;
  IsoTime longest;
  gsize n_outliers;
  IsoTime excess; /* by which the outliers outlast as many typical instances */
  bool partly_timed;
} IsoRegionSummary;

/* Every region, by descending sum of its lengths. */
typedef ISO_VECTOR (IsoRegionSummary) IsoRegionList;

IsoRegionList iso_region_list_new (const IsoProfile *profile);

/* The same for the regions whose functions are marked. */
IsoRegionList iso_region_list_of_functions (const IsoProfile *profile, const bool *wanted);

/* The same for the instances that touch the analysis's range and region, on its threads. */
IsoRegionList iso_region_list_of_selection (const IsoAnalysis *analysis);

/* The one most worth a look: the outermost whose outliers lose much time, or else that repeats.
 * The outliers of a partly timed region say nothing, as its typical instances are missing. The list
 * mustn't be empty. */
gsize iso_region_list_pick (const IsoRegionList *list);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoRegionList, iso_vector_free)
