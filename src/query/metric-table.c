#include "query/metric-table.h"

#include "model/derive.h"

#include <glib/gi18n.h>

/* A simulator counts reads and writes apart, and two kinds of branches: the divisor is their sum.
 */
static const struct {
  const char *title;
  IsoEvent above;
  IsoEvent below;
  IsoEvent also_below; /* or ISO_N_EVENTS */
} ratios[] = {
  { N_ ("Instructions per cycle"), ISO_EVENT_INSTRUCTIONS, ISO_EVENT_CYCLES, ISO_N_EVENTS },
  { N_ ("Misses per cache reference"), ISO_EVENT_CACHE_MISSES, ISO_EVENT_CACHE_REFERENCES,
    ISO_N_EVENTS },
  { N_ ("L1 misses per data access"), ISO_EVENT_L1_MISSES, ISO_EVENT_DATA_ACCESSES, ISO_N_EVENTS },
  { N_ ("Last-level misses per L1 miss"), ISO_EVENT_CACHE_MISSES, ISO_EVENT_L1_MISSES,
    ISO_N_EVENTS },
  { N_ ("Misses per branch"), ISO_EVENT_BRANCH_MISSES, ISO_EVENT_BRANCHES,
    ISO_EVENT_INDIRECT_BRANCHES },
  { N_ ("Instructions per estimated cycle"), ISO_EVENT_INSTRUCTIONS, ISO_EVENT_ESTIMATED_CYCLES,
    ISO_N_EVENTS },
};

/* Only events that were measured in the same way, on the same kind of core, are divided. */
static bool
is_divisor (const IsoMetric *above, const IsoMetric *below, gsize ratio)
{
  return (below->event == ratios[ratio].below || below->event == ratios[ratio].also_below) &&
         above->evidence == below->evidence && above->processor == below->processor;
}

/* The first one in the same recording, or else the first in an added one, or NULL. */
static const IsoMetric *
find_divisor (const IsoProfile *profile, const IsoMetric *above, gsize ratio)
{
  const IsoMetric *added = NULL;

  for (IsoMetricId id = 0; id < profile->metrics.len; id++) {
    const IsoMetric *below = &profile->metrics.data[id];

    if (!is_divisor (above, below, ratio))
      continue;
    if (iso_metrics_share_recording (above, below))
      return below;
    if (!added)
      added = below;
  }
  return added;
}

static void
add_ratio (IsoMetricTable *table, const IsoProfile *profile, const IsoMetricRow *above, gsize ratio)
{
  const IsoMetric *first = &profile->metrics.data[above->metric];
  const IsoMetric *divisor =
      first->event == ratios[ratio].above ? find_divisor (profile, first, ratio) : NULL;

  if (!divisor)
    return;

  IsoMetricRow sum = table->metrics.data[divisor - profile->metrics.data];

  for (gsize i = sum.metric + 1; i < table->metrics.len; i++) {
    const IsoMetric *other = &profile->metrics.data[i];

    if ((other->flags & ISO_METRIC_COUNTED) && is_divisor (first, other, ratio) &&
        iso_metrics_share_recording (divisor, other)) {
      sum.self = iso_value_plus (sum.self, table->metrics.data[i].self);
      sum.total = iso_value_plus (sum.total, table->metrics.data[i].total);
    }
  }
  iso_vector_push (&table->ratios,
                   (IsoRatioRow){ _ (ratios[ratio].title),
                                  iso_value_ratio (above->self, sum.self, ISO_UNIT_RATIO),
                                  iso_value_ratio (above->total, sum.total, ISO_UNIT_RATIO) });
}

static IsoMetricRow
measure_row (const IsoAnalysis *analysis, IsoFunctionId function)
{
  return (IsoMetricRow){ analysis->selection->metric,
                         iso_measure_function (analysis, function, ISO_SELF),
                         iso_measure_function (analysis, function, ISO_TOTAL),
                         iso_measure_function (analysis, function, ISO_SAMPLES),
                         iso_measure_selection (analysis),
                         iso_measure_whole (analysis) };
}

/* With nothing left out, the profile has the sums already. */
static IsoMetricRow
measure_everything (const IsoProfile *profile, IsoMetricId metric, IsoSide side)
{
  IsoSelection all = { metric, G_MININT64, G_MAXINT64 };
  g_auto (IsoRunSet) runs = iso_run_set_new (profile, &all, side);
  IsoCost total = runs.metric.total;
  IsoAnalysis sums = { (IsoProfile *) profile, &all, runs, &runs.metric,
                       .overall = { 0, total, total, ISO_UNKNOWN, runs.metric.n_samples,
                                    ISO_UNKNOWN } };

  return measure_row (&sums, 0);
}

IsoValue
iso_measure_profile (const IsoProfile *profile)
{
  return measure_everything (profile, profile->default_metric, ISO_AFTER).whole;
}

IsoMetricTable *
iso_metric_table_new (const IsoAnalysis *analysis, IsoFunctionId function)
{
  const IsoProfile *profile = analysis->profile;
  IsoMetricTable *table = g_new0 (IsoMetricTable, 1);
  bool everything = function == 0 && !iso_selection_is_partial (analysis->selection);

  for (IsoMetricId id = 0; id < profile->metrics.len; id++) {
    g_autoptr (IsoAnalysis) other = everything      ? NULL
                                    : function == 0 ? iso_analysis_sums_by_metric (analysis, id)
                                                    : iso_analysis_by_metric (analysis, id);

    iso_vector_push (&table->metrics, everything
                                          ? measure_everything (profile, id, analysis->runs.side)
                                          : measure_row (other, function));
  }
  for (gsize i = 0; i < table->metrics.len; i++) {
    for (gsize ratio = 0; ratio < G_N_ELEMENTS (ratios); ratio++)
      add_ratio (table, profile, &table->metrics.data[i], ratio);
  }
  return table;
}

void
iso_metric_table_free (IsoMetricTable *table)
{
  iso_vector_free (&table->metrics);
  iso_vector_free (&table->ratios);
  g_free (table);
}
