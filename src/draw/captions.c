#include "draw/captions.h"

#include <glib/gi18n.h>

IsoCaption
iso_caption_printf (const char *format, ...)
{
  IsoCaption caption;
  const char *end;
  va_list arguments;

  va_start (arguments, format);
  g_vsnprintf (caption.text, sizeof caption.text, format, arguments);
  va_end (arguments);

  /* It may have been cut off inside a character. */
  g_utf8_validate (caption.text, -1, &end);
  caption.text[end - caption.text] = '\0';
  return caption;
}

const char *
iso_caption_name (const IsoProfile *profile, IsoFunctionId function)
{
  return function != 0 ? iso_function_name (profile, function) : _ ("All");
}

static IsoCaption
range (const char *low, const char *high)
{
  if (g_str_equal (low, high))
    return iso_caption_printf ("%s", low);
  /* Translators: a range, such as "80 ms to 90 ms". */
  return iso_caption_printf (_ ("%s to %s"), low, high);
}

IsoCaption
iso_caption_amount (const IsoAnalysis *analysis, IsoCost low, IsoCost high)
{
  return range (iso_format_cost (analysis->metric, low).text,
                iso_format_cost (analysis->metric, MAX (low, high)).text);
}

IsoCaption
iso_caption_brief (const IsoAnalysis *analysis, IsoCost low, IsoCost high, IsoCost whole)
{
  if (whole == ISO_UNKNOWN)
    return iso_caption_amount (analysis, low, high);
  return range (iso_format_share (iso_share (low, whole)).text,
                iso_format_share (iso_share (MAX (low, high), whole)).text);
}

IsoCaption
iso_caption_cost (const IsoAnalysis *analysis, IsoCost low, IsoCost high, IsoCost whole)
{
  if (whole == ISO_UNKNOWN)
    return iso_caption_amount (analysis, low, high);
  return iso_caption_printf ("%s (%s)", iso_caption_amount (analysis, low, high).text,
                             iso_caption_brief (analysis, low, high, whole).text);
}

static IsoCaption
with_sign (const IsoAnalysis *analysis, IsoCost change)
{
  return iso_caption_printf ("%s%s",
                             change < 0   ? "−"
                             : change > 0 ? "+"
                                          : "",
                             iso_format_cost (analysis->metric, ABS (change)).text);
}

IsoCaption
iso_caption_difference (const IsoAnalysis *analysis, const IsoFigures *before,
                        const IsoFigures *after)
{
  return range (with_sign (analysis, after->total - before->total_max).text,
                with_sign (analysis, after->total_max - before->total).text);
}

IsoCaption
iso_caption_change (const IsoAnalysis *analysis, const IsoFigures *before, const IsoFigures *after)
{
  IsoCost change = after->total - before->total_max;
  IsoCost most = after->total_max - before->total;
  IsoCaption amount = iso_caption_difference (analysis, before, after);

  if (change == 0 && most == 0)
    return iso_caption_printf ("%s", _ ("no change"));
  if (!iso_figures_present (before) || !iso_figures_present (after))
    return iso_caption_printf ("%s (%s)", amount.text,
                               iso_figures_present (after) ? _ ("new") : _ ("gone"));
  if (before->total == 0 || most != change)
    return amount;
  return iso_caption_printf ("%s (%s%s)", amount.text, change < 0 ? "−" : "+",
                             iso_format_share (iso_share (ABS (change), ABS (before->total))).text);
}

bool
iso_totals_compare (const IsoAnalysis *analysis)
{
  return analysis->baseline != NULL && analysis->baseline->flat == analysis->flat;
}
