#pragma once

#include "query/analysis.h"

/* Adds the selected samples or spans to the `self` and `self_samples` of `bins`.
 *
 * A stack's bin is bin_of_stack[stack], or the stack itself if that is NULL. A span whose frame was
 * removed adds its time but isn't counted. */
void iso_weigh (const IsoAnalysis *analysis, const guint32 *bin_of_stack, IsoNodeCost *bins);

/* The selected cost of each thread, for any evidence. */
IsoFigures *iso_weigh_threads (const IsoAnalysis *analysis);

/* The total and the samples of the same selection by any metric, for less than an analysis. */
IsoFigures iso_weigh_selection (const IsoAnalysis *analysis, IsoMetricId id);

/* Whether the filters keep each stack, in an atomic rc-box; NULL if there are no filters. */
bool *iso_filter_stacks (const IsoProfile *profile, const IsoSelection *selection);
