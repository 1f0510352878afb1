#pragma once

#include "model/evidence.h"

/* Orders timed samples by time, stably.
 *
 * A recording is a few ascending runs that overlap only at their ends, one for each time that a
 * buffer was flushed. So runs are merged, and only where they overlap. */
void iso_track_sort (IsoTrack *track);
