#include "export/columns.h"

#define MAX_COLUMNS 32

/* With a smaller total, rounding each row would show. */
#define LARGE_COUNT 10000000

static IsoExportColumn
make_column (const IsoAnalysis *analysis, IsoMetricId id)
{
  IsoMeans means = iso_means_of (analysis->profile, analysis->selection, id);
  const IsoMetric *metric = &means.metric;
  const char *name = iso_metric_name (analysis->profile, id);

  if (metric->divisor == 1 || metric->unit != ISO_UNIT_COUNT ||
      metric->magnitude / metric->divisor >= LARGE_COUNT)
    return (IsoExportColumn){ id, g_strdup (name), metric->divisor };
  return (IsoExportColumn){ id, g_strdup_printf ("%s_x%" G_GINT64_FORMAT, name, metric->divisor),
                            1 };
}

IsoExportColumns
iso_export_columns_new (const IsoAnalysis *analysis, bool others)
{
  const IsoProfile *profile = analysis->profile;
  IsoExportColumns columns = { 0 };

  iso_vector_push (&columns, make_column (analysis, analysis->selection->metric));
  for (IsoMetricId id = 0; others && id < profile->metrics.len && columns.len < MAX_COLUMNS; id++) {
    const IsoMetric *metric = &profile->metrics.data[id];

    if (id != analysis->selection->metric && metric->evidence == analysis->metric->evidence &&
        metric->timed == analysis->metric->timed && !(metric->flags & ISO_METRIC_HIDDEN) &&
        !iso_metric_is_derived (profile, id))
      iso_vector_push (&columns, make_column (analysis, id));
  }
  return columns;
}

void
iso_export_columns_clear (IsoExportColumns *columns)
{
  for (gsize i = 0; i < columns->len; i++)
    g_free (columns->data[i].name);
  iso_vector_free (columns);
}

IsoAnalysis *
iso_export_column_analyse (const IsoExportColumn *column, const IsoAnalysis *analysis)
{
  if (column->metric == analysis->selection->metric)
    return iso_analysis_ref (analysis);

  g_autoptr (IsoSelection) selection = iso_selection_copy (analysis->selection);

  selection->metric = column->metric;
  return iso_analysis_new (analysis->profile, selection, analysis);
}

gint64
iso_export_column_value (const IsoExportColumn *column, IsoCost cost)
{
  return (cost + (cost < 0 ? -1 : 1) * (column->divisor / 2)) / column->divisor;
}
