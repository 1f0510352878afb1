#pragma once

#include "draw/scheme.h"
#include "draw/timeline/items.h"

/* Colours that stand for cost go by `analysis`, because a timeline outlasts a range. */
void iso_timeline_picture_paint (const IsoTimelinePicture *picture, const IsoPainter *painter,
                                 const IsoAnalysis *analysis, IsoEmphasis emphasis);

/* Spans rarely differ in their kind of code, so they go by function. */
IsoColoring iso_timeline_default_coloring (const IsoProfile *profile);
