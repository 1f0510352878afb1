#include "draw/graph/route.h"

#include <math.h>

#define STEPS_PER_CURVE 16

void
iso_route_finish (IsoRoute *route, double arrow_length)
{
  const IsoPoint *points = route->points.data;
  IsoPoint end = iso_vector_last (&route->points);
  IsoPoint before = iso_route_point (route, 1 - 0.02 / route->points.len);
  double angle = atan2 (end.y - before.y, end.x - before.x);
  IsoPoint low = end;
  IsoPoint high = end;

  route->tip = (IsoPoint){ end.x + arrow_length * cos (angle), end.y + arrow_length * sin (angle) };
  for (gsize i = 0; i < route->points.len; i++) {
    low = (IsoPoint){ fmin (low.x, points[i].x), fmin (low.y, points[i].y) };
    high = (IsoPoint){ fmax (high.x, points[i].x), fmax (high.y, points[i].y) };
  }
  route->bounds =
      iso_rect_grow ((IsoRect){ low.x, low.y, high.x - low.x, high.y - low.y }, arrow_length);
}

IsoPoint
iso_route_point (const IsoRoute *route, double along)
{
  gsize n_curves = route->points.len / 3;
  gsize curve = MIN ((gsize) (along * n_curves), n_curves - 1);
  const IsoPoint *points = route->points.data + 3 * curve;
  double t = along * n_curves - curve;
  double u = 1 - t;
  double weights[] = { u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t };
  IsoPoint point = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (weights); i++) {
    point.x += weights[i] * points[i].x;
    point.y += weights[i] * points[i].y;
  }
  return point;
}

/* To the right of a steep part, and above or below a flat one. */
IsoRect
iso_route_put_beside (const IsoRoute *route, double along, double gap, IsoRect label)
{
  IsoPoint point = iso_route_point (route, along);
  IsoPoint before = iso_route_point (route, along - 0.01);
  double angle = atan2 (point.y - before.y, point.x - before.x);
  IsoPoint normal = { fabs (sin (angle)), sin (angle) < 0 ? cos (angle) : -cos (angle) };
  double distance = gap + (normal.x * label.width + fabs (normal.y) * label.height) / 2;

  label.x = point.x + normal.x * distance - label.width / 2;
  label.y = point.y + normal.y * distance - label.height / 2;
  return label;
}

static double
distance_to_segment (IsoPoint point, IsoPoint from, IsoPoint to)
{
  double dx = to.x - from.x;
  double dy = to.y - from.y;
  double t = ((point.x - from.x) * dx + (point.y - from.y) * dy) / fmax (dx * dx + dy * dy, 1e-9);

  t = CLAMP (t, 0, 1);
  return hypot (from.x + t * dx - point.x, from.y + t * dy - point.y);
}

double
iso_route_distance (const IsoRoute *route, IsoPoint point)
{
  gsize n_steps = route->points.len / 3 * STEPS_PER_CURVE;
  IsoPoint from = route->points.data[0];
  double distance = distance_to_segment (point, iso_vector_last (&route->points), route->tip);

  for (gsize step = 1; step <= n_steps; step++) {
    IsoPoint to = iso_route_point (route, (double) step / n_steps);

    distance = fmin (distance, distance_to_segment (point, from, to));
    from = to;
  }
  return distance;
}
