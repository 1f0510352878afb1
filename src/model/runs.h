#pragma once

#include "model/builder.h"

/* Several runs of one program as one profile.
 *
 * Each run keeps its own threads and starts at time 0. The metrics' divisors make every cost a mean
 * per run. */

#define ISO_MAX_RUNS 50

/* A recording of one run, or of one of its processes. */
typedef struct {
  IsoProfile *profile;
  guint32 run;  /* from 0 */
  gint64 pid;   /* if not 0, only this process is kept */
  IsoTime last; /* if not 0, only this much of the end is kept */
} IsoRunPart;

/* Fills an empty builder. The parts come from one tool, in the order of their runs. */
void iso_builder_add_runs (IsoBuilder *builder, const IsoRunPart *parts, gsize n_parts);

/* Counts are whole, so each of n runs rounds its part differently. Where the runs agree, the parts
 * add up to exactly the count of one. */
static inline gint64
iso_part_of_mean (gint64 count, guint32 place, guint32 n)
{
  return n > 1 ? count / n + (count % n + MIN (place, n - 1)) / n : count;
}

/* For each thread, whether it has evidence of the metric. */
bool *iso_metric_find_threads (const IsoProfile *profile, IsoMetricId id);

/* How many runs a metric's evidence comes from; at least 1. */
guint32 iso_metric_count_runs (const IsoProfile *profile, IsoMetricId id);
