#include "app/source/code-view-private.h"

#include "model/quantity.h"

#include <adwaita.h>

bool
iso_code_is_dark (void)
{
  return adw_style_manager_get_dark (adw_style_manager_get_default ());
}

/* A line's parent is its function. */
double
iso_code_share (IsoCodeView *self, IsoCost cost)
{
  return iso_session_share (self->session, cost,
                            self->code.analysis->functions[self->code.function].total_max);
}

GdkRGBA
iso_code_rgba (IsoColor color, float alpha)
{
  return (GdkRGBA){ color.red, color.green, color.blue, alpha };
}

GdkRGBA
iso_code_ink (float alpha)
{
  float level = iso_code_is_dark () ? 1 : 0;

  return (GdkRGBA){ level, level, level, alpha };
}

GdkRGBA
iso_code_accent (IsoCodeView *self, float alpha)
{
  GdkRGBA color = { 0 };

  gtk_style_context_lookup_color (gtk_widget_get_style_context (GTK_WIDGET (self)), "accent_color",
                                  &color);
  color.alpha = alpha;
  return color;
}

static IsoCost
weight_of (const IsoPlace *place)
{
  return place != NULL ? iso_figures_weight (&place->figures) : 0;
}

IsoColor
iso_code_color_of (IsoCodeView *self, const IsoCodeRow *row)
{
  if (self->code.compared)
    return iso_change_color (iso_change (weight_of (row->before), weight_of (row->place)),
                             iso_code_is_dark ());
  return iso_heat_color (CLAMP (iso_code_share (self, weight_of (row->place)), 0, 1),
                         iso_code_is_dark ());
}

double
iso_code_strength_of (IsoCodeView *self, const IsoCodeRow *row)
{
  if (self->ranking.len == 0)
    return 0;

  IsoCost heaviest = iso_code_row_weight (&self->code.rows.data[self->ranking.data[0]]);

  return CLAMP (iso_share (iso_code_row_weight (row), heaviest), 0, 1);
}
