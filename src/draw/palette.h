#pragma once

#include "draw/heat.h"

/* The colours of a picture that don't stand for anything. They match libadwaita's. */
typedef struct {
  bool dark;
  bool high_contrast;
  IsoColor background;
  IsoColor panel; /* rulers, legends and cards */
  IsoColor grid;
  IsoColor border;
  IsoColor faint_text;
  IsoColor text;
  IsoColor accent;
} IsoPalette;

IsoPalette iso_palette_new (bool dark, bool high_contrast);

/* The colour as it shows through a veil of the background: unchanged at 0, and gone at 1. */
IsoColor iso_palette_fade (const IsoPalette *palette, IsoColor color, double amount);
