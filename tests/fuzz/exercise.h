#pragma once

#include "model/profile.h"

/* Does with a profile what the window and the command line can, and aborts where a result breaks
 * a promise. `choices` picks the metric, the function and the filters. */
void exercise_profile (const IsoProfile *profile, GRand *choices);
