#include "query/means.h"

#include "model/runs.h"

static guint64
bit_of (const IsoThread *thread)
{
  return (guint64) 1 << MIN (thread->run, ISO_MAX_RUNS - 1);
}

IsoMeans
iso_means_of (const IsoProfile *profile, const IsoSelection *selection, IsoMetricId id)
{
  const IsoMetric *metric = &profile->metrics.data[id];
  guint32 n_all = iso_metric_count_runs (profile, id);
  IsoMeans means = { n_all, ((guint64) 1 << n_all) - 1, *metric };
  guint64 shown = 0;

  if (n_all == 1 || metric->divisor % n_all != 0 || metric->baseline != ISO_NO_METRIC ||
      (metric->flags & ISO_METRIC_HIDDEN))
    return means;
  for (IsoThreadId thread = 0; thread < profile->threads.len; thread++) {
    if (iso_selection_shows_thread (selection, thread))
      shown |= bit_of (&profile->threads.data[thread]);
  }
  if ((shown & means.runs) != 0) {
    means.runs &= shown;
    means.n_runs = __builtin_popcountll (means.runs);
    means.metric.divisor = metric->divisor / n_all * means.n_runs;
  }
  return means;
}

/* A baseline's arcs were averaged when it was joined, as its threads then stand for other runs. */
gint64
iso_means_part (const IsoMeans *means, const IsoThread *thread, gint64 count)
{
  if (means->metric.flags & ISO_METRIC_HIDDEN)
    return count;
  return iso_part_of_mean (count, __builtin_popcountll (means->runs & (bit_of (thread) - 1)),
                           means->n_runs);
}
