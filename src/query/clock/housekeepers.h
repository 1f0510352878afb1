#pragma once

#include "query/clock/states.h"
#include "query/source/activities.h"

/* Whether the span is a wait for a socket or an event. It isn't if `activities` is NULL. */
bool iso_wait_is_for_input (const IsoStateSpan *span, const IsoActivities *activities);

/* For each thread, whether it only keeps house, so that its timers hold up no work. Such a thread
 * runs very little, or only sleeps or waits on a condition between its rounds while busier threads
 * wait for input. `activities` may be NULL, and is needed for the second kind. */
bool *iso_find_housekeepers (const IsoThreadStates *states, const IsoActivities *activities);
