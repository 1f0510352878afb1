#pragma once

#include "import/perf/recording.h"
#include "import/perf/sample.h"

/* These add the module and the change that a record tells of. Its trailer has been taken off. */
void iso_perf_read_mapping (IsoPerfRecording *recording, IsoPerfRecord record,
                            IsoPerfMoment moment);
void iso_perf_read_kernel_symbol (IsoPerfRecording *recording, IsoPerfRecord record,
                                  IsoPerfMoment moment);
