#include "app/table/cell.h"

#include "query/names.h"

#include <math.h>

static char *
format_amount (const IsoCell *cell)
{
  IsoQuantity low = iso_format_value (cell->unit, cell->value);
  IsoQuantity high = iso_format_value (cell->unit, cell->value + cell->spread);
  const char *sign = cell->estimated && cell->value != 0 ? "≈" : "";

  if (g_str_equal (low.text, high.text))
    return g_strconcat (sign, low.text, NULL);

  /* "1.20–1.45 s", where both ends have the same unit. */
  char *low_unit = low.text + strcspn (low.text, " ");

  if (g_str_equal (low_unit, high.text + strcspn (high.text, " ")))
    *low_unit = '\0';
  return g_strconcat (sign, low.text, "–", high.text, NULL);
}

char *
iso_cell_format (const IsoCell *cell, IsoCellKind kind)
{
  if (kind == ISO_CELL_PATH)
    return g_strdup (iso_path_last_part (cell->text));
  if (!iso_cell_kind_is_number (kind))
    return g_strdup (cell->text);
  if (isnan (cell->value))
    return g_strdup (iso_format_count (ISO_UNKNOWN).text);
  if (kind == ISO_CELL_COUNT)
    return g_strconcat (cell->estimated && cell->value != 0 ? "≈" : "",
                        iso_format_count (llround (cell->value)).text, NULL);
  if (kind == ISO_CELL_SHARE)
    return g_strdup (iso_format_share (cell->value).text);
  if (kind == ISO_CELL_CHANGE && cell->value != 0)
    return g_strconcat (cell->estimated ? "≈" : "", cell->value > 0 ? "+" : "−",
                        iso_format_value (cell->unit, fabs (cell->value)).text, NULL);
  return format_amount (cell);
}

char *
iso_cell_format_lower_bound (const IsoCell *cell)
{
  return g_strconcat ("≥", iso_format_value (cell->unit, cell->value).text, NULL);
}

char *
iso_cell_format_share (const IsoCell *cell)
{
  if (cell->whole == 0 || isnan (cell->value) || (cell->value == 0 && cell->spread == 0))
    return g_strdup ("");

  IsoQuantity low = iso_format_share (cell->value / cell->whole);
  IsoQuantity high = iso_format_share ((cell->value + cell->spread) / cell->whole);

  if (g_str_equal (low.text, high.text))
    return g_strdup (low.text);

  /* The lower bound may itself read "less than". */
  return g_strconcat (low.text[0] == '<' ? "≤" : "≥", low.text[0] == '<' ? high.text : low.text,
                      NULL);
}
