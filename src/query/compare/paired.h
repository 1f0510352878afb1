#pragma once

#include "model/timed-pair.h"
#include "query/compare/change.h"

/* What interleaved pairs say. docs/proving.md gives the method.
 *
 * Timing may end early only at a few fixed numbers of pairs, the looks, and the intervals pay for
 * each of them. So both hold together 19 times in 20, wherever the timing ended. */
typedef struct {
  guint32 n_pairs;
  IsoChange elapsed; /* before and after are typical times, whose ratio is the estimate */
  IsoChange cpu_time;
  IsoValue peak_memory[2]; /* by IsoSide */
  /* By IsoSide, the typical part of a run that was spent waiting for a processor; NAN unless one
   * thread did the work. */
  double starved_share[2];

  /* Both sides have one busy thread, and without those waits elapsed time follows CPU time. */
  bool cpu_tells_speed;
  IsoOutcome outcome;
} IsoPairedVerdict;

/* There must be a pair. */
IsoPairedVerdict iso_paired_verdict (const IsoTimedPairs *pairs);

/* Limits on the rise, in percent; infinite for none. */
typedef struct {
  double elapsed;
  double cost;
} IsoRiseLimits;

bool iso_pairs_is_look (guint32 n_pairs);

/* Whether this is a look, and more pairs wouldn't alter the answer or the gates' results. */
bool iso_pairs_suffice (const IsoTimedPairs *pairs, IsoRiseLimits limits);
