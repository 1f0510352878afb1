#include "app/widgets/code/code-view-private.h"

#include "model/quantity.h"

#include <adwaita.h>

bool
iso_code_is_dark (void)
{
  return adw_style_manager_get_dark (adw_style_manager_get_default ());
}

IsoValue
iso_code_whole (IsoCodeView *self)
{
  const IsoAnalysis *analysis = self->code.analysis;

  return iso_measure_cost (
      analysis, iso_percent_base_cost (iso_session_get_percent_base (self->session), analysis,
                                       analysis->functions[self->code.function].total_max));
}

double
iso_code_share (IsoCodeView *self, double mean)
{
  double whole = iso_value_middle (iso_code_whole (self));

  return whole != 0 ? mean / whole : 0;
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
iso_code_text_ink (float alpha)
{
  return iso_code_ink (
      adw_style_manager_get_high_contrast (adw_style_manager_get_default ()) ? 1 : alpha);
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

IsoColor
iso_code_color_of (IsoCodeView *self, const IsoCodeRow *row)
{
  if (self->code.compared)
    return iso_change_color (
        row->unmatched ? 0
                       : iso_change (iso_place_weight (row->before), iso_place_weight (row->place)),
        iso_code_is_dark ());
  return iso_heat_color (CLAMP (iso_code_share (self, iso_place_weight (row->place)), 0, 1),
                         iso_code_is_dark ());
}

double
iso_code_strength_of (IsoCodeView *self, const IsoCodeRow *row)
{
  if (self->ranking.len == 0)
    return 0;

  double heaviest = iso_code_row_weight (&self->code.rows.data[self->ranking.data[0]]);

  return heaviest > 0 ? CLAMP (iso_code_row_weight (row) / heaviest, 0, 1) : 0;
}
