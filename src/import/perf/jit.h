#pragma once

#include "base/arena.h"
#include "import/perf/address-map.h"
#include "native/file-stamp.h"
#include "native/search.h"

/* The functions that one process generated, from its jitdump or else its perf-PID.map. */
typedef struct {
  IsoPerfAddressMap map; /* owned by indices of `names` */
  ISO_VECTOR (const char *) names;
  IsoArena strings;
  bool timed; /* otherwise a mapping's moment is only its rank in the file */
} IsoPerfJit;

typedef struct {
  const IsoSearch *search;
  guint32 pid;
  const char *dump_path; /* NULL unless the process announced a jitdump */
  IsoFileStamp dump_stamp;
  gint64 written_by; /* the process had ended by this Unix time, in nanoseconds */
  bool same_host;
  bool monotonic_clock; /* the samples have the clock that a jitdump has */
} IsoPerfJitSearch;

/* NULL if the process left neither file. */
IsoPerfJit *iso_perf_jit_find (const IsoPerfJitSearch *search);
void iso_perf_jit_free (IsoPerfJit *jit);

/* The function at an address, or NULL. Where several were there, and nothing tells when, it is the
 * last, and `ambiguous` is set. Narrows `valid` to the moments for which the answer is the same. */
const IsoPerfMapping *iso_perf_jit_function_at (const IsoPerfJit *jit, guint64 address,
                                                IsoPerfMoment moment, IsoPerfPeriod *valid,
                                                bool *ambiguous);
