#pragma once

#include "model/vocabulary.h"

/* One execution of a program without a profiler. All but the first may be ISO_UNKNOWN. */
typedef struct {
  IsoTime elapsed;
  IsoTime cpu_time;
  gint64 peak_memory;

  /* The elapsed time less its waits for a processor. It is known only if one thread did the work.
   */
  IsoTime unstarved;
} IsoTiming;

/* Two programs timed one right after the other, so that both met the same machine. */
typedef struct {
  IsoTiming side[2]; /* by IsoSide */
} IsoTimedPair;

typedef ISO_VECTOR (IsoTimedPair) IsoTimedPairs;

#define ISO_MAX_PAIRS 1000

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoTimedPairs, iso_vector_free)
