#include "draw/palette.h"

static const IsoPalette light_palette = {
  .background = ISO_RGB (0xffffff),
  .panel = ISO_RGB (0xf7f7f7),
  .grid = ISO_RGB (0xebebeb),
  .border = ISO_RGB (0xd4d4d4),
  .faint_text = ISO_RGB (0x68686c),
  .text = ISO_RGB (0x242428),
  .accent = ISO_RGB (0x1c71d8),
};

static const IsoPalette dark_palette = {
  .dark = true,
  .background = ISO_RGB (0x1e1e1e),
  .panel = ISO_RGB (0x292929),
  .grid = ISO_RGB (0x303030),
  .border = ISO_RGB (0x484848),
  .faint_text = ISO_RGB (0xa8a8ac),
  .text = ISO_RGB (0xf6f6f6),
  .accent = ISO_RGB (0x78aeed),
};

IsoPalette
iso_palette_new (bool dark, bool high_contrast)
{
  IsoPalette palette = dark ? dark_palette : light_palette;

  if (high_contrast) {
    palette.high_contrast = true;
    palette.text = iso_label_color (palette.background);
    palette.faint_text = palette.text;
    palette.border = iso_palette_fade (&palette, palette.text, 0.4);
    palette.grid = iso_palette_fade (&palette, palette.text, 0.75);
  }
  return palette;
}

IsoColor
iso_palette_fade (const IsoPalette *palette, IsoColor color, double amount)
{
  return iso_color_mix (color, palette->background, amount);
}
