#include "draw/timeline/axis.h"

#include <math.h>

#define CHARS_PER_TICK 17

static IsoCaption
moment_in_unit (double time, double precision, double magnitude)
{
  static const char *const units[] = { "ns", "µs", "ms", "s" };
  int unit = fmin (log10 (fmax (magnitude, 1)) / 3, 3);
  int decimals = CLAMP (3 * unit - (int) floor (log10 (fmax (precision, 1)) + 1e-9), 0, 9);

  return iso_caption_printf ("%.*f %s", decimals, time / pow (1000, unit), units[unit]);
}

IsoCaption
iso_caption_moment (double time, double precision)
{
  return moment_in_unit (time, fmin (precision, time / 100), time);
}

/* 1, 2 or 5 times a power of ten. */
static double
tick_step (IsoTimeAxis axis, const IsoPainter *painter)
{
  double least = fmax ((axis.to - axis.from) / fmax (axis.width, 1) * CHARS_PER_TICK *
                           painter->typesetter->size.char_width,
                       1);
  double power = pow (10, floor (log10 (least)));

  return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

void
iso_axis_paint_grid (IsoTimeAxis axis, const IsoPainter *painter, IsoRect grid)
{
  double step = tick_step (axis, painter);

  for (gint64 tick = ceil (axis.from / step); tick <= axis.to / step; tick++)
    iso_paint_rect (painter,
                    (IsoRect){ floor (iso_axis_x (axis, tick * step)), grid.y, 1, grid.height },
                    painter->palette.grid);
}

void
iso_axis_paint_labels (IsoTimeAxis axis, const IsoPainter *painter, IsoRect labels)
{
  double step = tick_step (axis, painter);

  for (gint64 tick = ceil (axis.from / step); tick <= axis.to / step; tick++) {
    IsoCaption text = moment_in_unit (tick * step, step, axis.to);
    IsoRect rect = { floor (iso_axis_x (axis, tick * step)) + 5, labels.y,
                     iso_typesetter_width (painter->typesetter, text.text, ISO_FACE_PLAIN),
                     labels.height };

    if (rect.x + rect.width <= labels.x + labels.width)
      iso_paint_text (painter, rect, text.text, (IsoInk){ painter->palette.faint_text });
  }
}
