#pragma once

#include <glib.h>
#include <stdbool.h>

/* The colours that stand for cost, the same in every view and picture.
 *
 * Heat changes steadily in lightness, and change runs from blue to orange, so neither needs red to
 * be told from green. */

/* sRGB, each from 0 to 1. */
typedef struct {
  float red;
  float green;
  float blue;
} IsoColor;

#define ISO_RGB(hex)                                                                               \
  {                                                                                                \
    ((hex) >> 16) / 255.f, ((hex) >> 8 & 0xff) / 255.f, ((hex) &0xff) / 255.f                      \
  }

/* For a share of the cost, from 0 to 1. Small shares get more of the scale than large ones. `dark`
 * is for a dark background. */
IsoColor iso_heat_color (double share, bool dark);

/* For a change from -1 (the cost vanished) through 0 to 1 (it is all new). */
IsoColor iso_change_color (double change, bool dark);

/* The change from one cost to another, as iso_change_color () takes it. */
double iso_change (double before, double after);

/* Black or white, whichever reads better on the colour. The contrast is at least 4.5 to 1. */
IsoColor iso_label_color (IsoColor background);

/* The ratio that WCAG defines, from 1 to 21. */
double iso_color_contrast (IsoColor a, IsoColor b);

/* `from` at 0, and `to` at 1. */
IsoColor iso_color_mix (IsoColor from, IsoColor to, double amount);
