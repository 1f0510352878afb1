#include "draw/graph/route.h"

#include <math.h>

#define STEPS_PER_CURVE 16

static IsoRect
bounds_of (const IsoPoint *points, gsize n)
{
  IsoPoint low = points[0], high = points[0];

  for (gsize i = 1; i < n; i++) {
    low = (IsoPoint){ MIN (low.x, points[i].x), MIN (low.y, points[i].y) };
    high = (IsoPoint){ MAX (high.x, points[i].x), MAX (high.y, points[i].y) };
  }
  return (IsoRect){ low.x, low.y, high.x - low.x, high.y - low.y };
}

void
iso_route_finish (IsoRoute *route, double arrow_length)
{
  IsoPoint end = iso_vector_last (&route->points);
  IsoPoint before = iso_route_point (route, 1 - 0.02 / route->points.len);
  double angle = atan2 (end.y - before.y, end.x - before.x);

  route->tip = (IsoPoint){ end.x + arrow_length * cos (angle), end.y + arrow_length * sin (angle) };
  route->bounds = iso_rect_grow (bounds_of (route->points.data, route->points.len), arrow_length);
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

IsoRect
iso_route_put_beside (const IsoRoute *route, double along, int side, double gap, IsoRect label)
{
  IsoPoint point = iso_route_point (route, along);
  IsoPoint before = iso_route_point (route, along - 0.01);
  double angle = atan2 (point.y - before.y, point.x - before.x);
  IsoPoint normal = { fabs (sin (angle)), sin (angle) < 0 ? cos (angle) : -cos (angle) };
  double distance = side * (gap + (normal.x * label.width + fabs (normal.y) * label.height) / 2);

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

static bool
segment_crosses (IsoPoint from, IsoPoint to, IsoRect rect)
{
  IsoPoint center = iso_rect_center (rect);
  double dx = to.x - from.x, dy = to.y - from.y;

  /* They are apart if they are so along either axis, or across the segment. */
  return fabs (from.x + dx / 2 - center.x) <= (fabs (dx) + rect.width) / 2 &&
         fabs (from.y + dy / 2 - center.y) <= (fabs (dy) + rect.height) / 2 &&
         fabs ((center.x - from.x) * dy - (center.y - from.y) * dx) <=
             (rect.width * fabs (dy) + rect.height * fabs (dx)) / 2;
}

bool
iso_route_crosses (const IsoRoute *route, IsoRect rect)
{
  gsize n_curves = route->points.len / 3;

  if (!iso_rects_overlap (route->bounds, rect))
    return false;
  for (gsize curve = 0; curve < n_curves; curve++) {
    const IsoPoint *points = route->points.data + 3 * curve;
    IsoPoint from = points[0];

    if (!iso_rects_overlap (iso_rect_grow (bounds_of (points, 4), 1), rect))
      continue;
    for (gsize step = 1; step <= STEPS_PER_CURVE; step++) {
      IsoPoint to = iso_route_point (route, (curve + (double) step / STEPS_PER_CURVE) / n_curves);

      if (segment_crosses (from, to, rect))
        return true;
      from = to;
    }
  }
  return segment_crosses (iso_vector_last (&route->points), route->tip, rect);
}
