#pragma once

#include "query/timeline/ledger.h"

#define ISO_OVERVIEW_BINS 4096

/* The cost of all threads over the whole run, in equal steps of time. Hidden threads count in the
 * first layer alone, and the selected range makes no difference. */
typedef struct {
  double before[ISO_N_LAYERS][ISO_OVERVIEW_BINS + 1]; /* the cost up to each step */
} IsoOverview;

/* What one worker gathers for an overview: each step's cost, by the last layer that has it. */
typedef struct {
  double cost[ISO_N_LAYERS][ISO_OVERVIEW_BINS];
} IsoBins;

/* Adds the walk's batch, which has these sums. `layers` is NULL for a thread that is hidden. */
void iso_bins_add (IsoBins *bins, IsoTime duration, const IsoStrandWalk *walk, const IsoSums *sums,
                   const guint8 *layers);

void iso_overview_fill (IsoOverview *overview, const IsoBins *parts, gsize n_parts);

/* The cost between two parts of the run, each from 0 to 1. */
double iso_overview_cost (const IsoOverview *overview, IsoLayer layer, double from, double to);
