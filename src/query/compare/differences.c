#include "query/compare/differences.h"

#include "model/quantity.h"
#include "query/compare/variables.h"
#include "query/core/measure.h"

#include <glib/gi18n.h>

#define NOTABLE_LOSS 0.005

/* Where a recording was written is no argument of the program's. Without a program, the command is
 * perf's own. */
#define OUTPUT_PATHS                                                                               \
  "\\S*/\\.isotherm-\\w{6}\\S*|^\\S*\\bperf\\S* record\\b.*?\\K (-o|--output)[ =]\\S+"

static char *
words_missing_from (const char *text, const char *other)
{
  g_auto (GStrv) words = g_strsplit (text, " ", -1), others = g_strsplit (other, " ", -1);
  GString *missing = g_string_new (NULL);

  for (char **word = words; *word != NULL; word++) {
    if (**word != '\0' && !g_strv_contains ((const char *const *) others, *word))
      g_string_append_printf (missing, "%s%s", missing->len > 0 ? " " : "", *word);
  }
  return g_string_free (missing, FALSE);
}

char *
iso_describe_flag_change (const char *before, const char *after)
{
  g_autofree char *dropped = words_missing_from (before, after);
  g_autofree char *added = words_missing_from (after, before);

  if (*before == '\0' || *after == '\0' || (*dropped == '\0' && *added == '\0'))
    return NULL;
  if (*dropped == '\0' || *added == '\0')
    return g_strdup_printf (*added != '\0' ? _ ("with %s") : _ ("without %s"),
                            *added != '\0' ? added : dropped);
  return g_strdup_printf ("%s → %s", dropped, added);
}

bool
iso_arguments_differ (const char *before, const char *after)
{
  g_autoptr (GRegex) paths = g_regex_new (OUTPUT_PATHS, G_REGEX_RAW, 0, NULL);
  g_autofree char *a = g_regex_replace_literal (paths, before, -1, 0, "", 0, NULL);
  g_autofree char *b = g_regex_replace_literal (paths, after, -1, 0, "", 0, NULL);

  return a != NULL && b != NULL && *a != '\0' && *b != '\0' &&
         !g_str_equal (a + strcspn (a, " "), b + strcspn (b, " "));
}

bool
iso_endings_differ (const IsoProfile *both)
{
  const char *before = iso_profile_fact (both, ISO_FACT_BASELINE_STATUS),
             *after = iso_profile_fact (both, ISO_FACT_STATUS);

  return *before != '\0' && *after != '\0' && !g_str_equal (before, after);
}

static double
lost_share (const IsoAnalysis *side)
{
  double share = 0;

  for (IsoRunId id = 0; id < side->profile->runs.len; id++)
    share += side->runs.selected[id] ? side->profile->runs.data[id].lost_share / side->runs.n : 0;
  return share;
}

GStrv
iso_list_differences (const IsoAnalysis *both)
{
  const IsoProfile *profile = both->profile;
  const IsoRun *before = &profile->runs.data[both->baseline->runs.recording],
               *after = &profile->runs.data[both->runs.recording];
  g_autofree char *flags =
      iso_describe_flag_change (iso_profile_string (profile, before->build_flags),
                                iso_profile_string (profile, after->build_flags));
  char *variables =
      profile->runs.data[0].instance || profile->pairs.len > 0
          ? NULL
          : iso_describe_variable_change (iso_profile_fact (profile, ISO_FACT_BASELINE_VARIABLES),
                                          iso_profile_fact (profile, ISO_FACT_VARIABLES));
  GPtrArray *sentences = g_ptr_array_new ();

  const char *warnings = iso_profile_fact (profile, ISO_FACT_TIMING_WARNINGS);

  if (profile->pairs.len > 0 && *warnings != '\0')
    g_ptr_array_add (sentences, g_strdup (warnings));
  if (variables != NULL)
    g_ptr_array_add (sentences, variables);

  if (flags != NULL)
    g_ptr_array_add (sentences, g_strdup_printf (_ ("The build differs: %s."), flags));
  if (iso_arguments_differ (iso_profile_string (profile, before->command),
                            iso_profile_string (profile, after->command)))
    g_ptr_array_add (sentences, g_strdup (_ ("The arguments differ.")));
  if (both->baseline->runs.stretch != 1)
    g_ptr_array_add (
        sentences, g_strdup_printf (_ ("The baseline lasted %s, and its figures are scaled to %s."),
                                    iso_value_text (iso_measure_elapsed (both->baseline)).text,
                                    iso_value_text (iso_measure_elapsed (both)).text));
  if (both->metric->evidence == ISO_EVIDENCE_SAMPLES &&
      MAX (lost_share (both), lost_share (both->baseline)) >= NOTABLE_LOSS)
    g_ptr_array_add (sentences,
                     g_strdup_printf (_ ("Allows for lost samples: %s before, %s after."),
                                      iso_format_share (lost_share (both->baseline)).text,
                                      iso_format_share (lost_share (both)).text));
  g_ptr_array_add (sentences, NULL);
  return (GStrv) g_ptr_array_free (sentences, FALSE);
}
