#include "export/verdict-words.h"

#include "export/change-words.h"
#include "query/compare/differences.h"
#include "query/compare/variables.h"
#include "query/names/names.h"
#include "query/names/purposes.h"

#include <glib/gi18n.h>
#include <math.h>

/* A change in the machine's pace is mentioned from here on. */
#define NOTABLE_DRIFT 1.1

/* Likewise a change in the busiest thread's part of the work. */
#define NOTABLE_SHIFT 1.25

/* And one in the part of the time that a program had no processor. */
#define NOTABLE_HOLD 0.1

/* The headline has the elapsed times too if their ratio is this far from the cost's. */
#define NOTABLE_GAP 1.1

/* If its factor is theirs, then as soon as three digits would show that. */
#define VISIBLE_GAP 1.005

/* Slow instances with fewer samples than this say little of their functions. */
#define FEW_SAMPLES 30

static const char *
metric_title (const IsoProfile *profile, const IsoMetric *metric)
{
  return iso_profile_string (profile,
                             metric->description != 0 ? metric->description : metric->name);
}

/* NULL unless the cost is a kind of time that has a name of its own. */
static const char *
time_name (const IsoVerdict *verdict, const IsoMetric *metric)
{
  if (metric->event == ISO_EVENT_CPU_TIME || verdict->timed.n_pairs > 0)
    return _ ("CPU time");
  return metric->evidence == ISO_EVIDENCE_SPANS ? _ ("traced time") : NULL;
}

static char *
short_name (const IsoAnalysis *analysis, IsoFunctionId function)
{
  return iso_name_shorten (iso_function_name (analysis->profile, function), ISO_NAME_NO_TEMPLATES);
}

static char *
describe_one_side (const IsoVerdict *verdict, const IsoAnalysis *analysis)
{
  const IsoSelection *selection = analysis->selection;
  g_autofree char *name = NULL;

  for (gsize i = 0; name == NULL && i < selection->transforms.len; i++) {
    if (selection->transforms.data[i].kind == ISO_TRANSFORM_FOCUS)
      name = short_name (analysis, selection->transforms.data[i].subject);
  }
  return g_strdup_printf (iso_figures_present (&analysis->overall)
                              ? _ ("Can’t tell, because the baseline has nothing of %s")
                              : _ ("Can’t tell, because only the baseline has anything of %s"),
                          name != NULL ? name : _ ("the selection"));
}

static char *
describe_counts (const IsoVerdict *verdict, const IsoAnalysis *analysis)
{
  const IsoProfile *profile = analysis->profile;
  g_autofree char *own = iso_change_text (&verdict->cost, false);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < verdict->n_moved; i++) {
    g_autofree char *change = iso_change_text (&verdict->moved[i].change, false);

    g_string_append_printf (
        text, "%s %s, ", metric_title (profile, &profile->metrics.data[verdict->moved[i].metric]),
        change);
  }
  g_string_append_printf (text, "%s %s", metric_title (profile, analysis->metric),
                          iso_change_outcome (&verdict->cost) != ISO_NO_CHANGE ? own
                                                                               : _ ("unchanged"));
  return g_string_free (text, FALSE);
}

/* Whether starving may be all that sets the elapsed times apart from the cost. */
static bool
goes_by_cost (const IsoVerdict *verdict)
{
  IsoInterval elapsed = verdict->elapsed.interval, cost = verdict->cost.interval;

  return verdict->starved && verdict->cost_tells_speed &&
         iso_change_outcome (&verdict->cost) == verdict->outcome && elapsed.low <= cost.high &&
         cost.low <= elapsed.high;
}

/* The figure that moved by much and yet isn't proved to have; NULL if none did. */
static const IsoChange *
find_open_change (const IsoVerdict *verdict)
{
  bool crowded =
      verdict->starved || MAX (verdict->before.crowding, verdict->after.crowding) >= NOTABLE_SHIFT;
  const IsoChange *change =
      crowded || !iso_change_is_known (&verdict->elapsed) ? &verdict->cost : &verdict->elapsed;

  if (verdict->outcome != ISO_NO_CHANGE || verdict->timed.n_pairs > 0 || verdict->instances)
    return NULL;
  return iso_change_is_open (change) ? change : NULL;
}

char *
iso_verdict_outcome (const IsoVerdict *verdict, const IsoAnalysis *analysis)
{
  const char *name = time_name (verdict, analysis->metric);

  if (verdict->failed)
    return g_strdup_printf (_ ("Can’t tell, because the exit status went from %s to %s"),
                            iso_profile_fact (analysis->profile, ISO_FACT_BASELINE_STATUS),
                            iso_profile_fact (analysis->profile, ISO_FACT_STATUS));
  if (verdict->unlike)
    return g_strdup (_ ("Can’t tell, because the two have different numbers of instances"));
  if (verdict->one_sided)
    return describe_one_side (verdict, analysis);
  if (verdict->incomplete)
    return g_strdup (_ ("Can’t tell, because a recording is incomplete"));
  if (verdict->held_up)
    return g_strdup_printf (_ ("%s slower, for lack of a processor"),
                            iso_format_factor (iso_change_ratio (&verdict->elapsed)).text);
  if (verdict->n_moved > 0)
    return describe_counts (verdict, analysis);
  if (find_open_change (verdict) != NULL && iso_change_outcome (&verdict->cost) == ISO_NO_CHANGE)
    return g_strdup (_ ("Too noisy to tell"));
  if (verdict->rates) {
    g_autofree char *change = iso_outcome_text (&verdict->cost, false);

    return g_strdup_printf (_ ("%s per second"), change);
  }
  if (iso_change_is_known (&verdict->elapsed) && !goes_by_cost (verdict))
    return iso_times_outcome_text (
        &verdict->elapsed, &verdict->cost, verdict->cost_tells_speed,
        name != NULL ? name : metric_title (analysis->profile, analysis->metric));
  return iso_outcome_text (&verdict->cost, analysis->metric->flags & ISO_METRIC_BUSY_TIME);
}

static char *
describe_totals (const IsoVerdict *verdict, const IsoAnalysis *analysis)
{
  const IsoProfile *profile = analysis->profile;
  bool other = verdict->by_moved;
  const IsoMetric *metric =
      other ? &profile->metrics.data[verdict->moved[0].metric] : analysis->metric;
  const IsoChange *change = other ? &verdict->moved[0].change : &verdict->cost;
  IsoValueText before = iso_value_text (change->before), after = iso_value_text (change->after);
  const char *name = time_name (verdict, metric);

  /* These follow the chosen count's factor, and a narrow window cuts off their end. */
  if (other)
    return g_strdup_printf ("%s %s → %s", metric_title (profile, metric), before.text, after.text);
  if (name != NULL)
    return g_strdup_printf (_ ("%s → %s of %s"), before.text, after.text, name);
  return g_strdup_printf ("%s → %s (%s)", before.text, after.text, metric_title (profile, metric));
}

static char *
describe_cause (const IsoCause *cause, const IsoAnalysis *analysis)
{
  g_autofree char *name = short_name (analysis, cause->function);

  if (cause->gone)
    return g_strdup_printf (_ ("%s is gone"), name);
  if (cause->is_new)
    return g_strdup_printf (_ ("%s is new"), name);
  if (cause->library_call != 0) {
    g_autofree char *callee =
        iso_public_name (iso_function_name (analysis->profile, cause->library_call));

    return g_strdup_printf (_ ("%s with its library calls went from %s to %s, mostly in %s"), name,
                            iso_value_text (cause->before).text, iso_value_text (cause->after).text,
                            callee);
  }
  return g_strdup_printf (cause->with_libraries ? _ ("%s with its library calls went from %s to %s")
                          : cause->without_callees ? _ ("%s itself went from %s to %s")
                                                   : _ ("%s went from %s to %s"),
                          name, iso_value_text (cause->before).text,
                          iso_value_text (cause->after).text);
}

/* The figures begin with those that the headline's factor is of. */
static bool
leads_with_elapsed (const IsoVerdict *verdict)
{
  double gap = iso_change_ratio (&verdict->elapsed) / iso_change_ratio (&verdict->cost);
  bool gives_factor = verdict->instances || !verdict->cost_tells_speed ||
                      iso_change_outcome (&verdict->cost) == ISO_NO_CHANGE;

  if (find_open_change (verdict) == &verdict->elapsed)
    return fabs (log (gap)) > log (NOTABLE_GAP);
  return iso_change_outcome (&verdict->elapsed) != ISO_NO_CHANGE && !goes_by_cost (verdict) &&
         fabs (log (gap)) > log (gives_factor ? VISIBLE_GAP : NOTABLE_GAP);
}

char *
iso_verdict_figures (const IsoVerdict *verdict, const IsoAnalysis *analysis)
{
  GString *text = g_string_new (NULL);
  g_autofree char *totals = describe_totals (verdict, analysis);
  g_autofree char *cause =
      verdict->cause.function != 0 ? describe_cause (&verdict->cause, analysis) : NULL;

  if (leads_with_elapsed (verdict))
    g_string_printf (text, _ ("%s → %s elapsed, "), iso_value_text (verdict->elapsed.before).text,
                     iso_value_text (verdict->elapsed.after).text);
  g_string_append_printf (text, verdict->rates ? _ ("%s per second") : "%s", totals);
  if (cause != NULL)
    g_string_append_printf (text,
                            verdict->outcome == ISO_NO_CHANGE &&
                                    iso_change_outcome (&verdict->cost) == ISO_NO_CHANGE
                                ? _ ("; but %s")
                                : "; %s",
                            cause);
  if (iso_change_is_known (&verdict->peak))
    g_string_append_printf (text, _ ("; the heap’s peak rose from %s to %s"),
                            iso_value_text (verdict->peak.before).text,
                            iso_value_text (verdict->peak.after).text);
  return g_string_free (text, FALSE);
}

char *
iso_verdict_headline (const IsoVerdict *verdict, const IsoAnalysis *analysis)
{
  g_autofree char *outcome = iso_verdict_outcome (verdict, analysis);
  g_autofree char *figures = iso_verdict_figures (verdict, analysis);

  return g_strconcat (outcome, ": ", figures, NULL);
}

char *
iso_verdict_caveat (const IsoVerdict *verdict)
{
  if (verdict->failed)
    return g_strdup (_ ("A run that fails may not have done all its work."));
  if (verdict->unlike)
    return g_strdup (_ ("Each side has its own of that length. Compare the two in the Regions "
                        "pane, with Now and Before."));
  if (verdict->one_sided)
    return verdict->of_region
               ? NULL
               : g_strdup (
                     _ ("It may have been inlined, renamed or removed: judge its caller instead."));
  if (verdict->incomplete)
    return g_strdup (_ ("Record both programs to their end."));
  if (verdict->rates)
    return g_strdup (_ ("A recording of fixed duration doesn’t hold a whole job, so this compares "
                        "rates, not work: a faster program that stays busy costs the same. To see "
                        "a gain, give both the same number of requests a second."));
  if (verdict->recording_slows)
    return g_strdup (
        _ ("On one side threads often wait for each other, and recording slows that more than "
           "other work. Time the two without a profiler, with Prove It or “isotherm-cli bench”."));
  if (verdict->peak_moved)
    return g_strdup (_ ("Other functions hold the heap at this peak, so it may come at another "
                        "point of the program. A function that has more or less there need not "
                        "have changed."));
  if (verdict->instances && verdict->after.n_samples > 0 && verdict->after.n_samples < FEW_SAMPLES)
    return g_strdup_printf (
        ngettext ("The slow hold only %d sample, so their functions’ figures are rough; the "
                  "metric “time” has the regions inside them exactly.",
                  "The slow hold only %d samples, so their functions’ figures are rough; the "
                  "metric “time” has the regions inside them exactly.",
                  verdict->after.n_samples),
        (int) verdict->after.n_samples);
  if (verdict->cost.knows_noise || verdict->instances)
    return NULL;
  if (verdict->after.counted)
    return g_strdup (_ ("The program has threads or a random seed, so its counts vary and their "
                        "noise is unknown: record several runs to measure it."));
  if (verdict->before.n_runs == 1 && verdict->after.n_runs == 1)
    return g_strdup (_ ("The noise is unknown, with one run a side: record several runs to measure "
                        "it."));
  return g_strdup (_ ("The noise is unknown on the side that has one run: record several runs to "
                      "measure it."));
}

static char *
describe_confidence (const IsoVerdict *verdict)
{
  guint before = verdict->before.n_runs, after = verdict->after.n_runs;
  g_autofree char *interval = iso_interval_text (&verdict->cost);

  if (verdict->timed.n_pairs > 0)
    return g_strdup_printf (
        _ ("95%% confidence interval of CPU time: %s (%u interleaved pairs, without a profiler)."),
        interval, verdict->timed.n_pairs);
  if (verdict->instances)
    return g_strdup_printf (_ ("95%% confidence interval of the cost: %s."), interval);
  if (before == 1 || after == 1)
    return g_strdup (_ ("These figures are counted, not sampled, so one run is enough unless the "
                        "program makes random choices."));
  if (verdict->before.mean <= 0 || verdict->after.mean <= 0)
    return g_strdup_printf (
        _ ("One side has no cost, so there is no ratio (runs: %u before, %u after)."), before,
        after);
  return g_strdup_printf (
      leads_with_elapsed (verdict)
          ? _ ("95%% confidence interval of the cost: %s (runs: %u before, %u after).")
          : _ ("95%% confidence interval: %s (runs: %u before, %u after)."),
      interval, before, after);
}

/* Takes over the sentence, which may be NULL. */
static void
add_sentence (GString *text, char *sentence)
{
  if (sentence != NULL)
    g_string_append_printf (text, "%s%s", text->len > 0 ? " " : "", sentence);
  g_free (sentence);
}

static char *
describe_elapsed (const IsoChange *elapsed)
{
  IsoValueText before = iso_value_text (elapsed->before), after = iso_value_text (elapsed->after);
  g_autofree char *interval = iso_interval_text (elapsed);

  if (!iso_change_is_known (elapsed))
    return NULL;
  if (!elapsed->knows_noise)
    return g_strdup_printf (_ ("Elapsed: %s → %s."), before.text, after.text);
  if (iso_change_outcome (elapsed) == ISO_NO_CHANGE)
    return g_strdup_printf (_ ("Elapsed: %s → %s, which is within noise."), before.text,
                            after.text);
  return g_strdup_printf (_ ("Elapsed: %s → %s (%s)."), before.text, after.text, interval);
}

static char *
describe_threads (const IsoVerdict *verdict)
{
  double before = verdict->before.busiest_share, after = verdict->after.busiest_share;

  if (verdict->cost_tells_speed || MAX (before, after) < NOTABLE_SHIFT * MIN (before, after))
    return NULL;
  return g_strdup_printf (_ ("The busiest thread’s part of the cost went from %s to %s."),
                          iso_format_share (before).text, iso_format_share (after).text);
}

char *
iso_verdict_waiting (const IsoVerdict *verdict)
{
  const IsoTime *blocked = verdict->blocked;
  GString *text = g_string_new (NULL);

  if (blocked[ISO_BEFORE] != blocked[ISO_AFTER])
    g_string_printf (text, _ ("Waiting, with no thread running, went from %s to %s."),
                     iso_format_time (blocked[ISO_BEFORE]).text,
                     iso_format_time (blocked[ISO_AFTER]).text);
  add_sentence (text, describe_threads (verdict));
  return g_string_free (text, text->len == 0);
}

static char *
describe_drift (const IsoVerdict *verdict)
{
  IsoInterval drift = iso_drift (&verdict->before, &verdict->after);
  double factor = MAX (drift.high, 1 / drift.low);

  if (verdict->after.counted || verdict->timed.n_pairs > 0 || factor < NOTABLE_DRIFT)
    return NULL;
  return g_strdup_printf (factor == drift.high
                              ? _ ("Allows for the machine being up to %s slower.")
                              : _ ("Allows for the machine being up to %s faster."),
                          iso_format_factor (factor).text);
}

static char *
describe_open_change (const IsoVerdict *verdict, const IsoAnalysis *analysis)
{
  const IsoChange *change = find_open_change (verdict);

  /* Only a whole program can be timed. */
  if (change == NULL || verdict->recording_slows || !iso_change_is_known (&verdict->elapsed))
    return NULL;

  /* That of the figures which the headline gives. */
  double ratio = iso_change_ratio (leads_with_elapsed (verdict) ? change : &verdict->cost);
  bool in_cost = log (iso_change_ratio (&verdict->cost)) / log (ratio) >= 0.5;
  IsoCause suspect =
      in_cost && verdict->cause.function == 0 ? iso_find_suspect (analysis) : (IsoCause){ 0 };
  GString *text = g_string_new (NULL);

  g_string_printf (text,
                   _ ("The %s may be real, or the machine’s doing. Prove It or “isotherm-cli "
                      "bench” can tell."),
                   iso_format_rise (ratio).text);
  if (suspect.function != 0) {
    g_autofree char *cause = describe_cause (&suspect, analysis);

    /* Translators: %s is such as "parse went from 12.5 ms to 32.0 ms". */
    add_sentence (text, g_strdup_printf (_ ("Most of it is in one place: %s."), cause));
  }
  return g_string_free (text, FALSE);
}

/* Cost may only have moved out of the selection. */
static char *
describe_whole (const IsoVerdict *verdict, const IsoAnalysis *analysis)
{
  if (verdict->instances || verdict->rates || !iso_selection_is_partial (analysis->selection))
    return NULL;
  return g_strdup_printf (_ ("The whole program went from %s to %s."),
                          iso_value_text (iso_measure_whole (analysis->baseline)).text,
                          iso_value_text (iso_measure_whole (analysis)).text);
}

char *
iso_verdict_details (const IsoVerdict *verdict, const IsoAnalysis *analysis)
{
  g_auto (GStrv) differences = iso_list_differences (analysis);
  GString *details = g_string_new (NULL);

  if (verdict->by_moved)
    g_string_printf (details, _ ("Functions are listed by %s; choose the metric %s to see where."),
                     metric_title (analysis->profile, analysis->metric),
                     iso_metric_name (analysis->profile, verdict->moved[0].metric));
  if (verdict->instances)
    add_sentence (details, g_strdup_printf (
                               _ ("From a typical instance to a slow one (%u typical, %u slow)."),
                               verdict->before.n_runs, verdict->after.n_runs));
  if (iso_selection_picks_by_length (analysis->selection) && !verdict->unlike)
    add_sentence (details, g_strdup (_ ("Both sides have the instances that either one selects.")));
  add_sentence (details, describe_whole (verdict, analysis));
  add_sentence (details, describe_open_change (verdict, analysis));
  add_sentence (details, iso_verdict_caveat (verdict));
  if (verdict->cost.knows_noise && !verdict->one_sided && !verdict->incomplete)
    add_sentence (details, describe_confidence (verdict));
  if (verdict->elapsed.knows_noise || !leads_with_elapsed (verdict))
    add_sentence (details, describe_elapsed (&verdict->elapsed));
  if (verdict->left_out[ISO_BEFORE] + verdict->left_out[ISO_AFTER] > 0)
    add_sentence (details, g_strdup_printf (_ ("Elapsed time leaves out waits for a processor: %s "
                                               "in a typical one, %s in a slow one."),
                                            iso_format_time (verdict->left_out[ISO_BEFORE]).text,
                                            iso_format_time (verdict->left_out[ISO_AFTER]).text));
  if (verdict->starved)
    add_sentence (details, g_strdup (_ ("Much of that was waiting for a processor.")));
  if (verdict->spinning[ISO_BEFORE] != verdict->spinning[ISO_AFTER])
    add_sentence (details, g_strdup_printf (_ ("Allows for spinning, which grows when threads lack "
                                               "a processor: %s of the cost before, %s after."),
                                            iso_format_share (verdict->spinning[ISO_BEFORE]).text,
                                            iso_format_share (verdict->spinning[ISO_AFTER]).text));
  if (verdict->timed.n_pairs == 0 &&
      fabs (verdict->after.held_back - verdict->before.held_back) >= NOTABLE_HOLD)
    add_sentence (details, g_strdup_printf (
                               verdict->rates ? _ ("Allows for waits for a processor, which lower "
                                                   "a rate: %s of the time before, %s after.")
                                              : _ ("Allows for sharing a processor, which adds to "
                                                   "CPU time: %s of the time before, %s after."),
                               iso_format_share (verdict->before.held_back).text,
                               iso_format_share (verdict->after.held_back).text));
  add_sentence (details, iso_verdict_waiting (verdict));
  for (char **difference = differences; *difference != NULL; difference++)
    add_sentence (details, g_strdup (*difference));
  add_sentence (details, describe_drift (verdict));
  return g_string_free (details, FALSE);
}
