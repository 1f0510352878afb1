#pragma once

#include "base/decimal.h"
#include "import/json/scanner.h"
#include "model/builder.h"

/* What the scanner's values mean. Each takes any value, or an empty text for one that is missing.
 */

/* The commonest cases of the next. False for the others. */
G_ALWAYS_INLINE static inline bool
iso_json_scale_whole (guint64 whole, int decimals, gint64 *number)
{
  if (whole >> 53 != 0 || (decimals != 0 && decimals != 3))
    return false;
  *number = (gint64) whole * (decimals == 0 ? 1 : 1000);
  return true;
}

/* The number × 10^decimals, worked out from its digits. It may be quoted. */
G_ALWAYS_INLINE static inline bool
iso_json_scale (IsoText value, int decimals, gint64 *number)
{
  IsoText digits = value;
  guint64 whole;

  if (iso_text_take_decimal (&digits, &whole) && iso_text_is_empty (digits) &&
      iso_json_scale_whole (whole, decimals, number))
    return true;

  IsoText any = iso_json_unquote (value);

  return iso_text_take_scaled (&any, decimals, number) && iso_text_is_empty (any);
}

/* Steps through an array as iso_json_next_item () does, scaling each item. One that is no number
 * gives ISO_UNKNOWN. */
G_ALWAYS_INLINE static inline bool
iso_json_next_number (IsoText *array, int decimals, gint64 *number)
{
  IsoText rest = *array, item;
  guint64 whole;

  if (G_LIKELY (iso_text_take (&rest, ",") && iso_text_take_decimal (&rest, &whole) &&
                iso_text_has_prefix (rest, ",") &&
                iso_json_scale_whole (whole, decimals, number))) {
    *array = rest;
    return true;
  }
  if (!iso_json_next_item (array, &item))
    return false;
  if (!iso_json_scale (item, decimals, number))
    *number = ISO_UNKNOWN;
  return true;
}

/* A line, a count or an index: the number if it is from 0 to below 2^31, and otherwise -1. */
static inline gint64
iso_json_index (IsoText value)
{
  gint64 index;

  return iso_json_scale (value, 0, &index) && index >= 0 && index < G_MAXINT32 ? index : -1;
}

/* A string's text, or another value as it is written, as one of the profile's strings. */
static inline IsoStringId
iso_json_intern (IsoBuilder *builder, IsoText value)
{
  g_autofree char *unescaped = NULL;

  return iso_builder_text (builder, iso_json_unescape (value, &unescaped));
}
