#include "query/metric-table.h"

#include "query/weigh.h"

#include <glib/gi18n.h>
#include <math.h>

static const struct {
  const char *title;
  const char *dividend;
  const char *divisor;
} ratios[] = {
  { N_ ("Instructions per cycle"), "instructions", "cycles" },
  { N_ ("Instructions per cycle"), "instructions", "cpu-cycles" },
  { N_ ("Misses per cache reference"), "cache-misses", "cache-references" },
  { N_ ("Misses per branch"), "branch-misses", "branches" },
  { N_ ("Misses per branch"), "branch-misses", "branch-instructions" },
  { N_ ("Instructions per estimated cycle"), "Ir", "CEst" },
};

/* Finds `event` in a name such as "cpu_core/cycles:u/", and gives what stands before it. */
static bool
names_event (const char *name, const char *event, IsoText *unit)
{
  const char *slash = strchr (name, '/');
  IsoText rest = iso_text (slash != NULL && !g_str_has_prefix (name, event) ? slash + 1 : name);

  *unit = (IsoText){ name, rest.start };
  return iso_text_take (&rest, event) && strchr (":/,", *rest.start) != NULL;
}

static double
quotient (IsoCost dividend, IsoCost divisor)
{
  return divisor != 0 ? (double) dividend / (double) divisor : NAN;
}

/* On a hybrid processor, only events of the same kind of core are divided. */
static void
add_ratio (IsoMetricTable *table, const IsoProfile *profile, const IsoMetricRow *above, gsize ratio)
{
  IsoText unit, other_unit;

  if (!names_event (iso_metric_name (profile, above->metric), ratios[ratio].dividend, &unit))
    return;
  for (gsize i = 0; i < table->metrics.len; i++) {
    const IsoMetricRow *below = &table->metrics.data[i];

    if (names_event (iso_metric_name (profile, below->metric), ratios[ratio].divisor,
                     &other_unit) &&
        iso_text_length (unit) == iso_text_length (other_unit) &&
        memcmp (unit.start, other_unit.start, iso_text_length (unit)) == 0) {
      iso_vector_push (&table->ratios,
                       (IsoRatioRow){ _ (ratios[ratio].title),
                                      quotient (above->figures.self, below->figures.self),
                                      quotient (above->figures.total, below->figures.total) });
      return;
    }
  }
}

IsoMetricTable *
iso_metric_table_new (const IsoAnalysis *analysis, IsoFunctionId function)
{
  const IsoProfile *profile = analysis->profile;
  IsoMetricTable *table = g_new0 (IsoMetricTable, 1);
  g_autoptr (IsoSelection) selection = iso_selection_copy (analysis->selection);

  for (selection->metric = 0; selection->metric < profile->metrics.len; selection->metric++) {
    const IsoMetric *metric = &profile->metrics.data[selection->metric];

    if (metric->flags & ISO_METRIC_HIDDEN)
      continue;
    if (function == 0) {
      IsoFigures all = iso_weigh_selection (analysis, selection->metric);
      bool estimated = all.total != metric->total && analysis->all_estimated &&
                       metric->evidence == analysis->metric->evidence;

      iso_vector_push (&table->metrics,
                       (IsoMetricRow){ selection->metric, all, all.total, estimated, estimated,
                                       iso_means_of (profile, selection, selection->metric) });
      continue;
    }

    g_autoptr (IsoAnalysis) other = selection->metric == analysis->selection->metric
                                        ? iso_analysis_ref (analysis)
                                        : iso_analysis_new (profile, selection, analysis);

    iso_vector_push (&table->metrics, (IsoMetricRow){ selection->metric, other->functions[function],
                                                      other->overall.total, other->all_estimated,
                                                      other->estimated, other->means });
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
