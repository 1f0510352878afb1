#pragma once

#include "query/clock/states.h"
#include "query/source/activities.h"

/* For each thread, whether it only keeps house, so that its timers hold up no work. Such a thread
 * runs very little, or does nothing but sleep between its rounds while busier threads wait for
 * input. `activities` may be NULL, and is needed for the second kind. */
bool *iso_find_housekeepers (const IsoThreadStates *states, const IsoActivities *activities);
