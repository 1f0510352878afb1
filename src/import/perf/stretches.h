#pragma once

#include "base/job.h"
#include "base/vector.h"
#include "import/perf/records.h"

/* In the order of their starts. */
typedef ISO_VECTOR (IsoPerfStretch) IsoPerfStretches;

/* Finds the stretches of samples from an offset on, in parallel. Where a record starts is known
 * only from the one before it, so each worker has to guess its first. A stretch is therefore right
 * if a record does start at its start, and means nothing otherwise. */
bool iso_perf_stretches_find (IsoPerfStretches *stretches, const IsoPerfPart *part, guint64 offset,
                              IsoJob *job, GError **error);
