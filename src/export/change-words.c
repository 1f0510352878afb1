#include "export/change-words.h"

#include "export/json.h"

#include <glib/gi18n.h>
#include <math.h>

/* Times that are within this ratio, beside one that moved, are called the same. For elapsed times,
 * the whole interval must also be within the second. */
#define SAME 1.05
#define SURELY_SAME 1.2

/* Two times that both moved are told apart once their ratios are this far from each other. */
#define APART 1.25

#define OPEN_GAP 1.1

IsoQuantity
iso_format_factor (double factor)
{
  IsoQuantity quantity;
  int decimals = factor >= 99.95 ? 0 : factor >= 9.995 ? 1 : fabs (factor - 1) >= 0.05 ? 2 : 3;

  if (isinf (factor))
    return (IsoQuantity){ "∞×" };
  g_snprintf (quantity.text, sizeof quantity.text, "%.*f×", decimals, factor);
  return quantity;
}

IsoQuantity
iso_format_rise (double ratio)
{
  IsoQuantity quantity;

  if (ratio >= 2)
    return iso_format_factor (ratio);
  g_snprintf (quantity.text, sizeof quantity.text, "%s%.1f%%",
              fabs (ratio - 1) < 0.0005 ? ""
              : ratio < 1               ? "−"
                                        : "+",
              fabs (ratio - 1) * 100);
  return quantity;
}

static IsoQuantity
factor_of (const IsoChange *change)
{
  double ratio = iso_change_ratio (change);

  return iso_format_factor (MAX (ratio, 1 / ratio));
}

char *
iso_change_text (const IsoChange *change, bool is_speed)
{
  double before = iso_value_middle (change->before), after = iso_value_middle (change->after);
  bool fell = after < before;

  if (MIN (before, after) <= 0)
    return g_strdup (fell ? _ ("Lower") : _ ("Higher"));
  if (is_speed)
    return g_strdup_printf (fell ? _ ("%s faster") : _ ("%s slower"), factor_of (change).text);
  return g_strdup_printf (fell ? _ ("%s lower") : _ ("%s higher"), factor_of (change).text);
}

bool
iso_change_is_open (const IsoChange *change)
{
  return iso_change_outcome (change) == ISO_NO_CHANGE &&
         fabs (log (iso_change_ratio (change))) >= log (OPEN_GAP);
}

char *
iso_outcome_text (const IsoChange *change, bool is_speed)
{
  return iso_change_outcome (change) != ISO_NO_CHANGE ? iso_change_text (change, is_speed)
                                                      : g_strdup (_ ("No detectable change"));
}

static bool
holds (const IsoChange *change, double ratio)
{
  return change->interval.low <= ratio && ratio <= change->interval.high;
}

static bool
is_within (double ratio, double factor)
{
  return ratio <= factor && 1 / ratio <= factor;
}

/* What noise leaves open must be small beside the other change, which it is named with. */
static bool
is_same (const IsoChange *change, double other_ratio)
{
  double open = MIN (SURELY_SAME, sqrt (MAX (other_ratio, 1 / other_ratio)));

  return is_within (iso_change_ratio (change), SAME) &&
         (!change->knows_noise ||
          (is_within (change->interval.low, open) && is_within (change->interval.high, open)));
}

static char *
describe_use (const IsoChange *cost, const char *name)
{
  IsoOutcome outcome = iso_change_outcome (cost);

  if (outcome != ISO_NO_CHANGE)
    /* Translators: such as "using 1.30× less CPU time". */
    return g_strdup_printf (outcome == ISO_FASTER ? _ ("using %s less %s") : _ ("using %s more %s"),
                            factor_of (cost).text, name);
  return g_strdup_printf (is_within (iso_change_ratio (cost), SAME)
                              ? _ ("using the same %s")
                              : _ ("with no detectable change in %s"),
                          name);
}

char *
iso_times_outcome_text (const IsoChange *elapsed, const IsoChange *cost, bool cost_tells_speed,
                        const char *cost_name)
{
  IsoOutcome of_elapsed = iso_change_outcome (elapsed), of_cost = iso_change_outcome (cost);
  double elapsed_ratio = iso_change_ratio (elapsed), cost_ratio = iso_change_ratio (cost);
  bool together =
      of_elapsed == ISO_NO_CHANGE
          ? of_cost == ISO_NO_CHANGE || (cost_tells_speed && holds (elapsed, cost_ratio))
          : holds (cost, elapsed_ratio) ||
                (of_cost == of_elapsed && ((cost_tells_speed && holds (elapsed, cost_ratio)) ||
                                           is_within (elapsed_ratio / cost_ratio, APART)));

  bool exact = of_elapsed != ISO_NO_CHANGE && elapsed->interval.low == elapsed->interval.high;

  if (iso_change_is_open (elapsed) && iso_change_is_open (cost))
    return g_strdup (_ ("Too noisy to tell"));
  if (together)
    return iso_outcome_text (
        of_cost != ISO_NO_CHANGE && cost_tells_speed && !exact ? cost : elapsed, true);

  g_autofree char *use = describe_use (cost, cost_name);
  g_autofree char *speed = of_elapsed != ISO_NO_CHANGE     ? iso_change_text (elapsed, true)
                           : is_same (elapsed, cost_ratio) ? g_strdup (_ ("The same elapsed time"))
                           : iso_change_is_open (elapsed)
                               ? g_strdup (_ ("Elapsed time too noisy to tell"))
                               : g_strdup (_ ("No detectable change in elapsed time"));

  return g_strdup_printf ("%s, %s", speed, use);
}

char *
iso_interval_text (const IsoChange *change)
{
  IsoInterval interval = change->interval;

  if (iso_change_outcome (change) == ISO_NO_CHANGE)
    return g_strdup_printf (_ ("%s to %s"), iso_format_rise (interval.low).text,
                            iso_format_rise (interval.high).text);
  if (iso_change_outcome (change) == ISO_FASTER)
    interval = (IsoInterval){ 1 / interval.high, 1 / interval.low };
  return g_strdup_printf (_ ("%s to %s"), iso_format_factor (interval.low).text,
                          iso_format_factor (interval.high).text);
}

json_object *
iso_json_outcome (IsoOutcome outcome)
{
  static const char *const names[] = { "no detectable change", "faster", "slower" };

  return iso_json_text (names[outcome]);
}

static json_object *
finite_number (double value)
{
  return isfinite (value) ? json_object_new_double (value) : NULL;
}

void
iso_json_set_ratio (json_object *object, const IsoChange *change)
{
  json_object *interval = change->knows_noise ? json_object_new_object () : NULL;

  iso_json_set (
      object, "ratio",
      finite_number (iso_value_middle (change->after) / iso_value_middle (change->before)));
  if (iso_json_set (object, "interval", interval) == NULL)
    return;
  iso_json_set (interval, "low", finite_number (change->interval.low));
  iso_json_set (interval, "high", finite_number (change->interval.high));
}

json_object *
iso_json_change (const IsoChange *change)
{
  if (!iso_change_is_known (change))
    return NULL;

  json_object *object = json_object_new_object ();

  iso_json_set (object, "before", iso_json_value (change->before));
  iso_json_set (object, "after", iso_json_value (change->after));
  iso_json_set_ratio (object, change);
  iso_json_set (object, "verdict", iso_json_outcome (iso_change_outcome (change)));
  return object;
}
