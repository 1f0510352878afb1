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
range (IsoQuantity low, IsoQuantity high)
{
  if (g_str_equal (low.text, high.text))
    return iso_caption_printf ("%s", low.text);
  /* Translators: a range, such as "80 ms to 90 ms". */
  return iso_caption_printf (_ ("%s to %s"), low.text, high.text);
}

IsoCaption
iso_caption_amount (const IsoAnalysis *analysis, IsoCost low, IsoCost high)
{
  return range (iso_format_cost (analysis->metric, low),
                iso_format_cost (analysis->metric, MAX (low, high)));
}

IsoCaption
iso_caption_share (IsoCost low, IsoCost high, IsoCost whole)
{
  return range (iso_format_share (iso_share (low, whole)),
                iso_format_share (iso_share (MAX (low, high), whole)));
}

IsoCaption
iso_caption_cost (const IsoAnalysis *analysis, IsoCost low, IsoCost high, IsoCost whole)
{
  return iso_caption_printf ("%s (%s)", iso_caption_amount (analysis, low, high).text,
                             iso_caption_share (low, high, whole).text);
}

IsoCaption
iso_caption_change (const IsoAnalysis *analysis, const IsoFigures *before, const IsoFigures *after)
{
  IsoCost change = after->total - before->total;
  const char *sign = change < 0 ? "−" : "+";
  IsoQuantity amount = iso_format_cost (analysis->metric, ABS (change));
  bool inexact = before->total_max > before->total || after->total_max > after->total;
  const char *about = inexact ? "≈ " : "";

  if (change == 0)
    return iso_caption_printf ("%s%s", about, _ ("no change"));
  if (!iso_figures_present (before) || !iso_figures_present (after))
    return iso_caption_printf ("%s%s%s (%s)", about, sign, amount.text,
                               iso_figures_present (after) ? _ ("new") : _ ("gone"));
  if (before->total == 0)
    return iso_caption_printf ("%s%s%s", about, sign, amount.text);
  return iso_caption_printf ("%s%s%s (%s%s)", about, sign, amount.text, sign,
                             iso_format_share (iso_share (ABS (change), ABS (before->total))).text);
}
