#pragma once

#include "model/builder.h"

/* Metrics that are weighted sums of others.
 *
 * A formula reads like "Ir + 10 L1m + 100 * LLm - Dw", with whole coefficients. Its metrics must
 * be of one recording, with the same kind of evidence. A bad one is ISO_ERROR_USAGE. */

/* Returns the new metric, or ISO_NO_METRIC. */
IsoMetricId iso_builder_derive (IsoBuilder *builder, const char *name, const char *formula,
                                GError **error);

/* The same profile with one more metric, the last. All ids stay valid. */
IsoProfile *iso_profile_derive (const IsoProfile *profile, const char *name, const char *formula,
                                GError **error);

bool iso_metrics_share_recording (const IsoMetric *a, const IsoMetric *b);
