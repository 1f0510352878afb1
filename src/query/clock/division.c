#include "query/clock/division.h"

#include "query/names/names.h"

#include <glib/gi18n.h>

#define LEAST_BLOCKED 0.01

#define LEAST_UNRECORDED 0.01
#define LEAST_TIME_ALONE 0.2

const char *
iso_state_title (IsoThreadState state)
{
  return state == ISO_STATE_RUNNING   ? _ ("Running")
         : state == ISO_STATE_STARVED ? _ ("Starved")
                                      : _ ("Blocked");
}

const char *
iso_state_explanation (IsoThreadState state)
{
  return state == ISO_STATE_RUNNING ? _ ("At least one thread was on a processor")
         : state == ISO_STATE_STARVED
             ? _ ("No thread ran, though one was ready: it had yet to get a processor")
             : _ ("Every thread was waiting for a timer, a file, a socket or the like");
}

/* What a span that hands work out doesn't spend in spans of its own, it spends waiting. */
static double
time_waiting_for_workers (const IsoAnalysis *analysis)
{
  const IsoProfile *profile = analysis->profile;
  g_autofree bool *counted = g_new0 (bool, profile->functions.len);
  double time = 0;

  for (gsize i = 0; i < profile->links.len; i++) {
    IsoSpanRef span = profile->links.data[i].from;
    IsoStackId stack = profile->lanes.data[span.lane]->rows.data[span.depth].stack.data[span.index];
    IsoFunctionId function = iso_stack_frame (profile, stack)->function;

    if (profile->links.data[i].kind == ISO_LINK_STARTS && !counted[function]) {
      counted[function] = true;
      time += iso_mean (analysis, analysis->functions[function].self);
    }
  }
  return time;
}

static void
divide_without_states (IsoTimeDivision *division, const IsoAnalysis *analysis)
{
  const IsoMetric *metric = analysis->metric;
  const IsoSelection *selection = analysis->selection;
  bool spans = metric->evidence == ISO_EVIDENCE_SPANS;

  if (!metric->timed || (!spans && metric->event != ISO_EVENT_CPU_TIME))
    return;
  division->elapsed = iso_measure_elapsed (analysis);
  if (iso_selection_has_range (selection) && iso_value_is_known (division->elapsed))
    division->elapsed = iso_value_time (
        MAX (0, MIN (selection->to, (IsoTime) division->elapsed.low) - MAX (selection->from, 0)));

  IsoValue busy = iso_value (iso_mean (analysis, analysis->overall.total) -
                                 (spans ? time_waiting_for_workers (analysis) : 0),
                             ISO_UNIT_NANOSECONDS);

  /* A thread may sleep inside a span. */
  busy.flags = spans ? ISO_VALUE_ESTIMATED : 0;
  division->busy_processors = iso_value_ratio (busy, division->elapsed, ISO_UNIT_RATIO);
}

/* A run has one length wherever it is shown. Its states begin at its exec, and end before the
 * kernel has cleared it away. */
static void
add_unrecorded_time (IsoTimeDivision *division, const IsoAnalysis *analysis)
{
  IsoValue whole = iso_measure_elapsed (analysis);

  if (iso_selection_has_range (analysis->selection) ||
      analysis->selection->hidden_threads.len > 0 || !iso_value_is_known (whole) ||
      whole.low <= division->elapsed.low)
    return;
  division->unrecorded = (IsoTime) (whole.low - division->elapsed.low);
  division->elapsed = whole;
}

static void
name_limiter (IsoTimeDivision *division, const IsoProfile *profile, const IsoElapsed *elapsed,
              const IsoTeamwork *teamwork)
{
  IsoLimiter limiter = iso_teamwork_find_limiter (teamwork, profile);
  double share = limiter.alone / (double) elapsed->elapsed;

  if (share > LEAST_TIME_ALONE) {
    division->limiter = iso_role_title (profile, limiter.role);
    division->limiter_alone = iso_value (share, ISO_UNIT_SHARE);
  }
}

IsoTimeDivision
iso_time_division_new (const IsoAnalysis *analysis, const IsoElapsed *elapsed,
                       const IsoTeamwork *teamwork)
{
  IsoValue unknown = iso_value_unknown ();
  IsoTimeDivision division = { unknown, { unknown, unknown, unknown }, unknown, NULL, unknown };

  if (analysis->tree == NULL || analysis->stack_kept != NULL || analysis->selection->region != NULL)
    return division;
  if (elapsed->elapsed == 0) {
    divide_without_states (&division, analysis);
    return division;
  }
  division.elapsed = iso_per_run (analysis, elapsed->elapsed, ISO_UNIT_NANOSECONDS);
  add_unrecorded_time (&division, analysis);
  for (IsoThreadState state = 0; state < ISO_N_STATES; state++)
    division.parts[state] =
        iso_per_run (analysis, elapsed->of_program[state], ISO_UNIT_NANOSECONDS);

  /* The switches themselves take CPU time, which lies in no thread's time between them. */
  double busy = MAX (elapsed->of_threads[ISO_STATE_RUNNING],
                     analysis->metric->event == ISO_EVENT_CPU_TIME ? analysis->overall.total : 0);

  division.busy_processors = iso_value (busy / (double) elapsed->elapsed, ISO_UNIT_RATIO);
  division.starving_is_hidden =
      elapsed->wakes_unknown &&
      elapsed->of_program[ISO_STATE_BLOCKED] > LEAST_BLOCKED * (double) elapsed->elapsed;
  if (elapsed->wakes_estimated && elapsed->of_program[ISO_STATE_STARVED] > 0)
    division.parts[ISO_STATE_STARVED].flags |= ISO_VALUE_ESTIMATED;
  if (iso_blocked_time_is_estimated (elapsed, (double) elapsed->of_program[ISO_STATE_BLOCKED]))
    division.parts[ISO_STATE_BLOCKED].flags |= ISO_VALUE_ESTIMATED;
  name_limiter (&division, analysis->profile, elapsed, teamwork);
  return division;
}

void
iso_time_division_clear (IsoTimeDivision *division)
{
  g_free (division->limiter);
}

/* Only the part on busy processors and the limiting thread. */
static char *
describe_threads (const IsoTimeDivision *division)
{
  GString *text = g_string_new (NULL);

  g_string_printf (text, _ ("On average %s processors were busy."),
                   iso_value_text (division->busy_processors).text);
  if (division->limiter != NULL) {
    g_string_append_c (text, ' ');
    g_string_append_printf (text,
                            _ ("The thread %s sets the pace: it works alone for %s of the time."),
                            division->limiter, iso_value_text (division->limiter_alone).text);
  }
  return g_string_free (text, FALSE);
}

char *
iso_time_division_describe (const IsoTimeDivision *division)
{
  const IsoValue *parts = division->parts;

  if (!iso_value_is_known (division->busy_processors))
    return NULL;

  GString *text = g_string_new (NULL);

  if (iso_value_is_known (parts[ISO_STATE_RUNNING]))
    g_string_printf (
        text,
        division->starving_is_hidden ? _ ("%s elapsed: %s running, %s known to be starved, %s "
                                          "blocked or waiting for a processor after a wake-up.")
                                     : _ ("%s elapsed: %s running, %s starved, %s blocked."),
        iso_value_text (division->elapsed).text, iso_value_text (parts[ISO_STATE_RUNNING]).text,
        iso_value_text (parts[ISO_STATE_STARVED]).text,
        iso_value_text (parts[ISO_STATE_BLOCKED]).text);
  else
    g_string_printf (text, _ ("%s elapsed."), iso_value_text (division->elapsed).text);

  if (division->unrecorded > LEAST_UNRECORDED * division->elapsed.low) {
    g_string_append_c (text, ' ');
    g_string_append_printf (text, _ ("The other %s, such as its start and end, were not recorded."),
                            iso_value_text (iso_value_time (division->unrecorded)).text);
  }

  g_autofree char *threads = describe_threads (division);

  g_string_append_printf (text, " %s", threads);
  return g_string_free (text, FALSE);
}
