#pragma once

#include "query/timeline/stretches.h"

#define ISO_OVERVIEW_BINS 4096

/* The cost of all threads over the whole run, in equal steps of time. Hidden threads count in the
 * first layer alone, and the selected range makes no difference. */
typedef struct {
  double before[ISO_N_LAYERS][ISO_OVERVIEW_BINS + 1]; /* the cost up to each step */
} IsoOverview;

/* The metric must be timed. `lit` and `matches` are as for iso_layers_of_stacks (). */
IsoOverview *iso_overview_new (const IsoAnalysis *analysis, IsoFunctionId lit, const bool *matches);

/* The cost between two parts of the run, each from 0 to 1. */
double iso_overview_cost (const IsoOverview *overview, IsoLayer layer, double from, double to);
