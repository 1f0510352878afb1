#include "draw/timeline/activity.h"

#include <math.h>

IsoColor
iso_layer_color (const IsoPalette *palette, IsoLayer layer)
{
  switch (layer) {
  case ISO_LAYER_ALL:
    return iso_color_mix (palette->border, palette->text, 0.15);
  case ISO_LAYER_KEPT:
    return iso_heat_color (palette->dark ? 0.85 : 0.42, palette->dark);
  default:
    return palette->accent;
  }
}

static double
column_height (double value, double full, double height)
{
  /* Sums in floating point leave traces where there is nothing. */
  return value > full * 1e-6 ? CLAMP (round (value / full * height), 1, height) : 0;
}

static void
fill_columns (const IsoPainter *painter, IsoRect rect, const double *values, gsize n, double full,
              double lowered)
{
  for (gsize first = 0, end; first < n; first = end) {
    double height = column_height (values[first], full, rect.height);

    for (end = first + 1; end < n && column_height (values[end], full, rect.height) == height;)
      end++;
    if (height > lowered)
      cairo_rectangle (painter->cr, rect.x + first * ISO_COLUMN_WIDTH,
                       rect.y + rect.height - height + lowered, (end - first) * ISO_COLUMN_WIDTH,
                       height - lowered);
  }
  cairo_fill (painter->cr);
}

/* Pale below a strong top edge, so that a thread that is always busy doesn't look like a span. */
void
iso_paint_columns (const IsoPainter *painter, IsoRect rect, const double *values, gsize n,
                   double full, IsoColor color)
{
  iso_paint_use_color (painter, color);
  fill_columns (painter, rect, values, n, full, 0);
  iso_paint_use_color (painter, iso_palette_fade (&painter->palette, color,
                                                  painter->palette.high_contrast ? 0.3 : 0.55));
  fill_columns (painter, rect, values, n, full, 2);
}

void
iso_overview_paint (const IsoOverview *overview, const IsoPainter *painter, IsoTimeAxis axis,
                    double height)
{
  int line_height = painter->typesetter->size.line_height;
  IsoRect graph = { axis.x, line_height + 1, axis.width, height - line_height - 1 };
  gsize n = ceil (axis.width / ISO_COLUMN_WIDTH);
  double step = ISO_COLUMN_WIDTH / axis.width;
  g_autofree double *costs = g_new (double, n);
  double peak = 0;

  iso_axis_paint_grid (axis, painter, (IsoRect){ axis.x, 0, axis.width, height });
  iso_axis_paint_labels (axis, painter, (IsoRect){ axis.x, 0, axis.width, line_height + 1 });
  for (IsoLayer layer = 0; layer < ISO_N_LAYERS; layer++) {
    for (gsize i = 0; i < n; i++) {
      costs[i] = iso_overview_cost (overview, layer, i * step, (i + 1) * step);
      peak = fmax (peak, costs[i]);
    }
    iso_paint_columns (painter, graph, costs, n, peak, iso_layer_color (&painter->palette, layer));
  }
}
