#pragma once

#include "import/perf/recording.h"

/* Estimates the wake-ups that weren't recorded.
 *
 * What a thread's run delay gained between two readings, less the starving that its switches show,
 * lay between a wake-up and a processor. It is taken from the ends of the waits that ended
 * meanwhile, in equal parts as far as they are long enough. So a thread's sum is the kernel's, and
 * one wait's part is an estimate. The two metrics are flagged with what is estimated, or remains
 * unknown. */
void iso_perf_estimate_wake_ups (IsoPerfRecording *recording, IsoMetricId blocked,
                                 IsoMetricId starved, IsoTime start);
