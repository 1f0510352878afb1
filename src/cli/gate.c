#include "cli/gate.h"

#include "base/error.h"
#include "cli/input.h"
#include "cli/output.h"
#include "export/change-words.h"
#include "export/markdown.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdio.h>

enum { BOTH, COST, ELAPSED };

bool
iso_gate_options_choose (const IsoGateOptions *options, IsoRiseLimits *limits, GError **error)
{
  const char *text = options->fail_above;
  int watched = iso_input_choose ("--gate", options->watched,
                                  (const char *const[]){ "both", "cost", "elapsed", NULL }, error);
  char *end = NULL;

  *limits = (IsoRiseLimits){ INFINITY, INFINITY };
  if (watched < 0)
    return false;
  if (text == NULL)
    return options->watched == NULL ||
           iso_fail (error, ISO_ERROR_USAGE, _ ("--gate needs a limit: add --fail-above PERCENT"));

  double percent = g_ascii_strtod (text, &end);

  *limits = (IsoRiseLimits){ watched != COST ? percent : INFINITY,
                             watched != ELAPSED ? percent : INFINITY };
  return (end > text && (*end == '\0' || g_str_equal (end, "%")) && percent >= 0) ||
         iso_fail (error, ISO_ERROR_USAGE,
                   _ ("--fail-above takes a percentage, such as 5, not “%s”"), text);
}

void
iso_gate_options_clear (IsoGateOptions *options)
{
  g_free (options->fail_above);
  g_free (options->watched);
}

bool
iso_gate_is_set (IsoRiseLimits limits)
{
  return isfinite (limits.elapsed) || isfinite (limits.cost);
}

/* Takes over the sentence. */
static void
say (const IsoGate *gate, IsoGateResult result, char *sentence)
{
  const char *titles[] = { [ISO_GATE_PASSED] = _ ("Passed"),
                           [ISO_GATE_UNDECIDED] = _ ("Undecided"),
                           [ISO_GATE_FAILED] = _ ("Failed") };
  g_autoptr (GString) text = g_string_new (NULL);

  iso_markdown_append_text (text, sentence);
  if (gate->markdown)
    printf ("\n**%s:** %s.\n", titles[result], text->str);
  fflush (stdout);
  if (result != ISO_GATE_PASSED)
    iso_output_say ("%s", sentence);
  g_free (sentence);
}

static char *
describe (const IsoGate *gate, IsoGateResult result, const IsoChange *change, double limit,
          const char *name)
{
  double ratio = iso_change_ratio (change), rise = (ratio - 1) * 100, most = change->interval.high;

  if (result == ISO_GATE_PASSED && most > 1 + limit / 100 && isfinite (most))
    return g_strdup_printf (
        _ ("%s changed by %s, and the limit is a rise of %g%%, but noise could hide as much as %s"),
        name, iso_format_rise (ratio).text, limit, iso_format_rise (most).text);
  if (result == ISO_GATE_PASSED)
    return g_strdup_printf (_ ("%s changed by %s, and the limit is a rise of %g%%"), name,
                            iso_format_rise (ratio).text, limit);
  if (isinf (rise))
    return g_strdup_printf (_ ("%s rose from nothing, which is above any limit"), name);
  if (result == ISO_GATE_FAILED)
    return g_strdup_printf (_ ("%s rose by %.1f%%, which is above the limit of %g%%"), name, rise,
                            limit);
  return g_strdup_printf (
      _ ("the gate can’t tell: %s rose by %.1f%%, which is above the limit of %g%%, but "
         "noise leaves that open: %s"),
      name, rise, limit, gate->cure);
}

static IsoGateResult
judge (const IsoChange *change, double limit)
{
  return isinf (limit)                  ? ISO_GATE_PASSED
         : iso_change_is_known (change) ? iso_change_gate (change, limit)
                                        : ISO_GATE_UNDECIDED;
}

static void
report (const IsoGate *gate, const IsoChange *change, double limit, const char *name)
{
  IsoGateResult result = judge (change, limit);

  if (isfinite (limit))
    say (gate, result,
         iso_change_is_known (change)
             ? describe (gate, result, change, limit, name)
             : g_strdup_printf (_ ("the gate can’t tell, because %s is unknown here: %s"), name,
                                gate->cure));
}

IsoExit
iso_gate_apply (const IsoGate *gate, const IsoChange *elapsed, const IsoChange *cost)
{
  static const IsoExit statuses[] = { [ISO_GATE_PASSED] = ISO_EXIT_DONE,
                                      [ISO_GATE_UNDECIDED] = ISO_EXIT_UNDECIDED,
                                      [ISO_GATE_FAILED] = ISO_EXIT_REGRESSED };
  IsoGateResult of_cost = judge (cost, gate->limits.cost),
                of_elapsed = judge (elapsed, gate->limits.elapsed);

  /* Only what decided it is told: a pass or a doubt beside a failure would confuse. */
  if (of_cost >= of_elapsed)
    report (gate, cost, gate->limits.cost, gate->cost_name);
  if (of_elapsed >= of_cost && of_cost != ISO_GATE_FAILED)
    report (gate, elapsed, gate->limits.elapsed, _ ("the elapsed time"));
  return statuses[MAX (of_cost, of_elapsed)];
}

IsoExit
iso_gate_give_up (const IsoGate *gate, const char *reason)
{
  say (gate, ISO_GATE_UNDECIDED, g_strdup (reason));
  return ISO_EXIT_UNDECIDED;
}
