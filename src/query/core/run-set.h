#pragma once

#include "query/core/selection.h"

/* The runs that figures are means of: the selected ones on one side that measured a metric. A mean
 * is of all of them, whether or not a thread or a function appears in each. */
typedef struct {
  IsoSide side;
  guint32 n;          /* 0 if none is selected, and then nothing is known */
  bool *selected;     /* for each run of the profile */
  IsoRunId recording; /* the side's first run that measured the metric, selected or not */

  /* With the flags and sums of these runs. It borrows its terms and measurements. */
  IsoMetric metric;

  /* A side of the comparison was recorded for a length of time and not for a whole job, so that
   * only the costs per second can be compared. */
  bool rates;

  /* Then a baseline's means are multiplied by this, as if it had lasted as long as the other side.
   * Otherwise it is 1. */
  double stretch;
} IsoRunSet;

IsoRunSet iso_run_set_new (const IsoProfile *profile, const IsoSelection *selection, IsoSide side);
void iso_run_set_clear (IsoRunSet *runs);

/* For each function, whether the recording has it, in an atomic rc-box. NULL if the profile holds
 * no other recording. */
bool *iso_run_set_find_functions (const IsoRunSet *runs, const IsoProfile *profile);

/* Whether a time range can be applied to the metric, on each side that has it. */
bool iso_metric_has_times (const IsoProfile *profile, IsoMetricId metric);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoRunSet, iso_run_set_clear)
