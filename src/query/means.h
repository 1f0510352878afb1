#pragma once

#include "query/selection.h"

/* The runs that a selection's figures are means of: those of which it shows a thread. The two sides
 * of a comparison share one divisor, so there they are all runs. */
typedef struct {
  guint32 n_runs; /* at least 1 */
  guint64 runs;   /* a bit for each */

  /* With their divisor. It borrows its terms, and its total is still of all runs. */
  IsoMetric metric;
} IsoMeans;

IsoMeans iso_means_of (const IsoProfile *profile, const IsoSelection *selection, IsoMetricId id);

/* Appends " (mean of 3 runs)", or nothing for one run. */
void iso_means_append_note (const IsoMeans *means, GString *text);

/* What a count of calls or jumps on one thread adds to the mean. */
gint64 iso_means_part (const IsoMeans *means, const IsoThread *thread, gint64 count);

/* In a comparison, adds to a choice of threads their counterparts in all other runs. */
void iso_means_widen_choice (const IsoProfile *profile, bool *threads);

/* Shows or hides the chosen threads, widened so. With `alone`, it hides all others. */
void iso_means_choose_threads (const IsoProfile *profile, IsoSelection *selection, bool *chosen,
                               bool shown, bool alone);
