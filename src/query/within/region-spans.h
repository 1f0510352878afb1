#pragma once

#include "model/profile.h"

/* A region is all the spans that go by one name, and each of them is an instance of it. */

typedef struct {
  IsoTime start;
  IsoTime end;
  IsoSpanRef span;
  IsoRunId run;
  guint32 number; /* in its run, from 1, by start */
  bool heavy; /* in IsoInstances: it isn't as long as an outlier only because others were starved */
  bool held_up; /* in IsoInstances: it is as long as an outlier only because it was starved */
} IsoRegionSpan;

typedef ISO_VECTOR (IsoRegionSpan) IsoRegionSpans;

/* The spans that a user means by `name`, by run and number. Empty if there are none. */
IsoRegionSpans iso_region_spans_new (const IsoProfile *profile, const char *name);

/* The same, failing with ISO_ERROR_USAGE where there are none. */
bool iso_choose_region (const IsoProfile *profile, const char *name, IsoRegionSpans *spans,
                        GError **error);

/* Whether a run that measured the metric has spans too, on each side that has the metric. */
bool iso_metric_has_regions (const IsoProfile *profile, IsoMetricId metric);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoRegionSpans, iso_vector_free)
