#pragma once

#include "query/selection.h"

/* The runs that a selection's figures are means of: those of which it shows a thread. The two sides
 * of a comparison share one divisor, so there they are all runs. */
typedef struct {
  guint32 n_runs; /* at least 1 */
  guint64 runs;   /* a bit for each */
  IsoMetric
      metric; /* with their divisor. It borrows its terms, and its total is still of all runs */
} IsoMeans;

IsoMeans iso_means_of (const IsoProfile *profile, const IsoSelection *selection, IsoMetricId id);

/* What a count of calls or jumps on one thread adds to the mean. */
gint64 iso_means_part (const IsoMeans *means, const IsoThread *thread, gint64 count);

/* In a comparison, adds to a choice of threads their counterparts in all other runs. */
void iso_means_widen_choice (const IsoProfile *profile, bool *threads);
