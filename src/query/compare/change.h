#pragma once

#include "query/core/value.h"

typedef struct {
  double low;
  double high;
} IsoInterval;

typedef enum { ISO_NO_CHANGE, ISO_FASTER, ISO_SLOWER } IsoOutcome;

/* How one quantity moved, as far as noise lets one tell. */
typedef struct {
  IsoValue before; /* both are unknown if it wasn't measured */
  IsoValue after;
  IsoInterval interval; /* of after / before, with at least 95% confidence */
  bool knows_noise;     /* otherwise the interval rests on an assumption */
} IsoChange;

IsoChange iso_change_unknown (void);

static inline bool
iso_change_is_known (const IsoChange *change)
{
  return iso_value_is_known (change->before) && iso_value_is_known (change->after);
}

/* after / before; 1 if both are nothing, and infinite if only the first is. */
double iso_change_ratio (const IsoChange *change);

/* No change while the interval holds 1. */
IsoOutcome iso_change_outcome (const IsoChange *change);

/* The outcome for the user: elapsed time decides where it moved, and otherwise the cost, if that
 * tells the speed. It doesn't where work went to more threads, or to fewer. */
IsoOutcome iso_overall_outcome (const IsoChange *elapsed, const IsoChange *cost,
                                bool cost_tells_speed);

/* Whether a ratio goes the way of the change's, and as far to within half. */
bool iso_change_is_followed (const IsoChange *change, double ratio);

/* From best to worst. */
typedef enum { ISO_GATE_PASSED, ISO_GATE_UNDECIDED, ISO_GATE_FAILED } IsoGateResult;

/* Passes only if the measured rise is within the limit, and fails only if the whole interval is
 * above it. */
IsoGateResult iso_change_gate (const IsoChange *change, double percent);
