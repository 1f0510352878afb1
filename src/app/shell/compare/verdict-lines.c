#include "app/shell/compare/verdict-lines.h"

#include "export/verdict-words.h"

#include <glib/gi18n.h>

IsoVerdictWords *
iso_verdict_words_new (const IsoAnalysis *analysis)
{
  const IsoAnalysis *both = iso_analysis_of_both (analysis);
  IsoVerdictWords *words = g_new0 (IsoVerdictWords, 1);

  if (both == NULL) {
    words->words = g_strdup_printf (_ ("The baseline has no %s to compare with"),
                                    iso_profile_string (analysis->profile, analysis->metric->name));
    words->details = g_strdup (_ ("Choose a metric that both runs have."));
    return words;
  }

  IsoVerdict verdict = iso_verdict_new (both);
  g_autofree char *outcome = iso_verdict_outcome (&verdict, both);
  bool partial = iso_selection_is_partial (both->selection);

  *words = (IsoVerdictWords){
    verdict.outcome,
    /* Translators: %s is a verdict, such as "2.10× faster". */
    partial ? g_strdup_printf (_ ("Selection only: %s"), outcome) : g_strdup (outcome),
    iso_verdict_figures (&verdict, both),
    iso_verdict_details (&verdict, both),
    !partial && both->selection->metric == both->profile->default_metric,
    verdict.one_sided || verdict.incomplete,
  };
  return words;
}

void
iso_verdict_words_free (IsoVerdictWords *words)
{
  g_free (words->words);
  g_free (words->figures);
  g_free (words->details);
  g_free (words);
}

static void
append_since (GString *headline, const char *words, guint64 number)
{
  /* Translators: such as "2.10× faster since run 3". */
  g_string_append_printf (headline, _ ("%s since run %u"), words, (guint) number);
}

/* The change since the baseline comes first, then that since the start. */
static char *
describe_progress (const char *words, bool with_start, const IsoRunSeries *series,
                   const IsoPastRun *baseline)
{
  const IsoRunStep *overall = &series->since_start;
  GString *headline = g_string_new (NULL);

  append_since (headline, words, baseline->number);
  if (with_start && overall->since != 0 && overall->since != baseline->number) {
    g_string_append (headline, " · ");
    append_since (headline, overall->words, overall->since);
  }
  return g_string_free (headline, FALSE);
}

/* The cause, which follows the totals, goes on the second line: a narrow window has no room for it
 * on the first. */
static IsoVerdictLines
lines_of_files (const IsoVerdictWords *words)
{
  g_auto (GStrv) parts = g_strsplit (words->figures, "; ", 2);

  return (IsoVerdictLines){ words->outcome, g_strjoin (": ", words->words, parts[0], NULL),
                            parts[1] != NULL ? g_strconcat (parts[1], ". ", words->details, NULL)
                                             : g_strdup (words->details) };
}

/* The timing knows no filter and no other metric, so the verdict on those follows its figures. */
static IsoVerdictLines
lines_of_proof (const IsoVerdictWords *words, const IsoRunSeries *series,
                const IsoPastRun *baseline, const IsoProofState *proof)
{
  g_autofree char *timed = g_strdup_printf (
      words->of_whole ? _ ("Timed: %s") : _ ("Whole program, timed: %s"), proof->words);

  return (IsoVerdictLines){ proof->outcome, describe_progress (timed, false, series, baseline),
                            words->of_whole || words->figures == NULL
                                ? g_strdup (proof->details)
                                : g_strdup_printf ("%s %s, %s.", proof->details, words->words,
                                                   words->figures) };
}

IsoVerdictLines
iso_verdict_lines_new (const IsoVerdictWords *words, const IsoRunSeries *series,
                       const IsoPastRun *baseline, const IsoProofState *proof)
{
  if (baseline != NULL && proof != NULL && proof->words != NULL)
    return lines_of_proof (words, series, baseline, proof);
  if (words->figures == NULL)
    return (IsoVerdictLines){ words->outcome, g_strdup (words->words), g_strdup (words->details) };
  if (baseline == NULL)
    return lines_of_files (words);
  return (IsoVerdictLines){
    words->outcome,
    words->refused ? g_strdup (words->words)
                   : describe_progress (words->words, words->of_whole, series, baseline),
    proof != NULL && proof->running ? g_strdup (proof->details)
                                    : g_strconcat (words->figures, ". ", words->details, NULL)
  };
}

void
iso_verdict_lines_clear (IsoVerdictLines *lines)
{
  g_free (lines->headline);
  g_free (lines->detail);
}
