#pragma once

#include "query/analysis.h"

typedef struct {
  IsoMetricId metric;
  IsoFigures figures;
  IsoCost selected; /* the selection's total, for shares */
  bool self_estimated;
  bool total_estimated;
  IsoMeans means; /* its metric gives the scale of these figures */
} IsoMetricRow;

/* A quotient of two metrics, such as instructions per cycle. NAN where the divisor is 0. */
typedef struct {
  const char *title; /* translated */
  double self;
  double total;
} IsoRatioRow;

/* One function by every metric that isn't hidden, within the same selection. */
typedef struct {
  ISO_VECTOR (IsoMetricRow) metrics;
  ISO_VECTOR (IsoRatioRow) ratios;
} IsoMetricTable;

/* Function 0 stands for the whole selection. Any other costs one analysis for each metric. */
IsoMetricTable *iso_metric_table_new (const IsoAnalysis *analysis, IsoFunctionId function);
void iso_metric_table_free (IsoMetricTable *table);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoMetricTable, iso_metric_table_free)
