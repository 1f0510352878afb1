#include "query/compare/change.h"

#include <math.h>

IsoChange
iso_change_unknown (void)
{
  return (IsoChange){ iso_value_unknown (), iso_value_unknown (), { 0, INFINITY } };
}

double
iso_change_ratio (const IsoChange *change)
{
  double before = iso_value_middle (change->before), after = iso_value_middle (change->after);

  return before == after ? 1 : before == 0 ? INFINITY : after / before;
}

IsoOutcome
iso_change_outcome (const IsoChange *change)
{
  return change->interval.high < 1  ? ISO_FASTER
         : change->interval.low > 1 ? ISO_SLOWER
                                    : ISO_NO_CHANGE;
}

IsoOutcome
iso_overall_outcome (const IsoChange *elapsed, const IsoChange *cost, bool cost_tells_speed)
{
  return iso_change_outcome (
      iso_change_outcome (elapsed) == ISO_NO_CHANGE && cost_tells_speed ? cost : elapsed);
}

bool
iso_change_is_followed (const IsoChange *change, double ratio)
{
  double move = log (iso_change_ratio (change));

  return fabs (log (ratio) - move) <= fabs (move) / 2;
}

IsoGateResult
iso_change_gate (const IsoChange *change, double percent)
{
  if (iso_value_middle (change->after) * 100 <= iso_value_middle (change->before) * (100 + percent))
    return ISO_GATE_PASSED;
  return change->interval.low > 1 + percent / 100 ? ISO_GATE_FAILED : ISO_GATE_UNDECIDED;
}
