#pragma once

#include "query/analyse.h"

/* Only a heap's tools count events with their whole stacks, and they leave the allocator out. */
bool iso_metric_counts_allocations (const IsoMetric *metric);

/* For each function of such an analysis, whether it is the user's own way of calling the allocator:
 * it is named like that, and allocates at one line only. NULL for any other analysis. */
bool *iso_find_allocator_wrappers (const IsoAnalysis *analysis);

/* For each function, whether it is a constructor, a destructor or an assignment of the user's that
 * the compiler may have written: it has such arguments, and stands on one line. What it costs is
 * the doing of the line that calls it. */
bool *iso_find_one_line_members (const IsoAnalysis *analysis);

/* The wrapper that the line calls; 0 if there is none. `wrappers` may be NULL. */
IsoFunctionId iso_wrapper_called_at (const IsoProfile *profile, const bool *wrappers,
                                     IsoFileId file, guint32 line);
