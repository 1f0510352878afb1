#pragma once

#include "draw/captions.h"
#include "draw/painter.h"

/* The times that a picture shows from left to right. */
typedef struct {
  double from;
  double to;
  double x;
  double width;
} IsoTimeAxis;

static inline double
iso_axis_x (IsoTimeAxis axis, double time)
{
  return axis.x + (time - axis.from) / (axis.to - axis.from) * axis.width;
}

static inline double
iso_axis_time (IsoTimeAxis axis, double x)
{
  return axis.from + (x - axis.x) / axis.width * (axis.to - axis.from);
}

/* A moment, with the digits that tell it from one that is `precision` away: "1.20435 s". */
IsoCaption iso_caption_moment (double time, double precision);

/* Lines at round times down `grid`, and their labels in `labels`. */
void iso_axis_paint_grid (IsoTimeAxis axis, const IsoPainter *painter, IsoRect grid);
void iso_axis_paint_labels (IsoTimeAxis axis, const IsoPainter *painter, IsoRect labels);
