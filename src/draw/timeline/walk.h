#pragma once

#include "draw/timeline/items.h"

/* Where the arrow keys lead from a picture's selected item. They stay on it if there is no way on.
 */

/* Down for 1 and up for -1: to a callee or the caller, or else to the next band that has something
 * on show. With `by_thread`, to the next thread. */
IsoItem iso_timeline_walk_down (const IsoTimelinePicture *picture, int step, bool by_thread);

/* To the next box at the same level: left for -1 and right for 1. */
IsoItem iso_timeline_walk_aside (const IsoTimelinePicture *picture, int step);
