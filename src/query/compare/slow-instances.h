#pragma once

#include "query/analyse.h"
#include "query/instances/instances.h"

/* A comparison of a region's instances, each of them a run: the typical ones are the baseline, and
 * the slow ones come after.
 *
 * The slow ones are the instances that the analysis's selection names in that region, or else the
 * outliers. The typical ones are the others that are no outliers. Of more than a thousand on a
 * side, a thousand are taken at even steps. It fails if either side would be empty. */
IsoProfile *iso_compare_slow_instances (const IsoAnalysis *analysis, const char *region,
                                        GError **error);

/* The same for one who has the instances already. */
IsoProfile *iso_compare_instances (const IsoRestacking *restacking, const IsoInstances *all,
                                   const IsoSelection *selection, GError **error);
