#pragma once

#include "draw/painter.h"

/* The way that an edge takes. */
typedef struct {
  ISO_VECTOR (IsoPoint) points; /* a start, and three for each Bézier curve, of which it has some */
  IsoPoint tip;                 /* of the arrow, whose base is the last point */
  IsoRect bounds;
  IsoRect label; /* with no width where there is no room for one */
} IsoRoute;

/* Works out the tip and the bounds from the points. */
void iso_route_finish (IsoRoute *route, double arrow_length);

/* From 0 at the route's start to 1 at its end. */
IsoPoint iso_route_point (const IsoRoute *route, double along);

/* Moves the label to `gap` beside that point. Side 1 is right of a steep part, -1 is left, and 0
 * is on the route. */
IsoRect iso_route_put_beside (const IsoRoute *route, double along, int side, double gap,
                              IsoRect label);

double iso_route_distance (const IsoRoute *route, IsoPoint point);
bool iso_route_crosses (const IsoRoute *route, IsoRect rect);
