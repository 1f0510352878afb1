#include "query/timeline/duration.h"

#include "query/timeline/stretches.h"

static IsoTime
overlap (const IsoSelection *selection, IsoPeriod period)
{
  return MAX (0, MIN (selection->to, period.to) - MAX (selection->from, period.from));
}

static IsoTime
time_in_region (const IsoAnalysis *analysis, IsoRunId run)
{
  const IsoWithin *within = analysis->within;
  IsoPeriods all = { 0 };
  IsoTime sum = 0;

  for (IsoThreadId id = 0; id < within->n_threads; id++) {
    if (analysis->profile->threads.data[id].run != run)
      continue;
    for (gsize i = 0; i < within->threads[id].len; i++)
      iso_vector_push (&all, within->threads[id].data[i]);
  }
  iso_periods_tidy (&all);
  for (gsize i = 0; i < all.len; i++)
    sum += overlap (analysis->selection, all.data[i]);
  iso_vector_free (&all);
  return sum;
}

IsoValue
iso_measure_duration (const IsoAnalysis *analysis)
{
  IsoTime sum = 0;

  if (analysis->within == NULL)
    return iso_selection_has_range (analysis->selection)
               ? iso_value_time (
                     overlap (analysis->selection, (IsoPeriod){ 0, iso_side_duration (analysis) }))
               : iso_measure_elapsed (analysis);
  for (IsoRunId run = 0; run < analysis->profile->runs.len; run++)
    sum += analysis->runs.selected[run] ? time_in_region (analysis, run) : 0;
  return iso_per_run (analysis, sum, ISO_UNIT_NANOSECONDS);
}
