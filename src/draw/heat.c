#include "draw/heat.h"

#include <math.h>

#define N_STOPS 5

/* Each has a row for a light background and one for a dark. */
static const IsoColor heat_stops[2][N_STOPS] = {
  { ISO_RGB (0xe2ebf5), ISO_RGB (0xf8dc96), ISO_RGB (0xfab055), ISO_RGB (0xee7435),
    ISO_RGB (0xb8252c) },
  { ISO_RGB (0x333f54), ISO_RGB (0x67486f), ISO_RGB (0xa84a5b), ISO_RGB (0xe2653a),
    ISO_RGB (0xffa040) },
};

static const IsoColor change_stops[2][N_STOPS] = {
  { ISO_RGB (0x2b6cb8), ISO_RGB (0x98c2e8), ISO_RGB (0xe6e5e3), ISO_RGB (0xf8b57e),
    ISO_RGB (0xc4471a) },
  { ISO_RGB (0x66b0ff), ISO_RGB (0x38669b), ISO_RGB (0x48484c), ISO_RGB (0x9e5833),
    ISO_RGB (0xff8f45) },
};

static IsoColor
color_along (const IsoColor stops[N_STOPS], double position)
{
  double scaled = fmin (fmax (position, 0), 1) * (N_STOPS - 1);
  int below = MIN ((int) scaled, N_STOPS - 2);

  return iso_color_mix (stops[below], stops[below + 1], scaled - below);
}

IsoColor
iso_heat_color (double share, bool dark)
{
  return color_along (heat_stops[dark], sqrt (fmax (share, 0)));
}

IsoColor
iso_change_color (double change, bool dark)
{
  return color_along (change_stops[dark], (change + 1) / 2);
}

double
iso_change (double before, double after)
{
  double larger = fmax (fabs (before), fabs (after));

  return larger > 0 ? CLAMP ((after - before) / larger, -1, 1) : 0;
}

static double
linear (double channel)
{
  return channel <= 0.04045 ? channel / 12.92 : pow ((channel + 0.055) / 1.055, 2.4);
}

static double
luminance (IsoColor color)
{
  return 0.2126 * linear (color.red) + 0.7152 * linear (color.green) + 0.0722 * linear (color.blue);
}

double
iso_color_contrast (IsoColor a, IsoColor b)
{
  double ratio = (luminance (a) + 0.05) / (luminance (b) + 0.05);

  return fmax (ratio, 1 / ratio);
}

IsoColor
iso_label_color (IsoColor background)
{
  static const IsoColor black = { 0, 0, 0 };
  static const IsoColor white = { 1, 1, 1 };

  return iso_color_contrast (background, white) >= 4.5 ? white : black;
}

IsoColor
iso_color_mix (IsoColor from, IsoColor to, double amount)
{
  return (IsoColor){
    from.red + (to.red - from.red) * amount,
    from.green + (to.green - from.green) * amount,
    from.blue + (to.blue - from.blue) * amount,
  };
}
