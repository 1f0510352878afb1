#pragma once

#include "draw/timeline/items.h"

/* The column on the left of a timeline. A thread's band there has an arrow that opens it, its name,
 * its busy share and a box that shows or hides it. */

void iso_timeline_paint_name (const IsoTimelinePicture *picture, const IsoPainter *painter,
                              const IsoBand *band);

/* Where a click hides or shows the thread or the process. */
IsoRect iso_timeline_check_box (const IsoTimelinePicture *picture, const IsoBand *band);
