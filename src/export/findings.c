#include "export/findings.h"

#include "export/markdown.h"
#include "export/terminal.h"
#include "query/names/names.h"

#include <glib/gi18n.h>

#define TEXT_WIDTH 96
#define INDENT "   "

static const char *
nothing_found (const IsoFindings *findings)
{
  return findings->untimed
             ? _ ("No findings: they explain time, which this recording doesn’t measure.")
             : _ ("No findings: no cause that Isotherm knows stands out in this recording.");
}

static char *
title_of (const IsoProfile *profile, const IsoHotLine *line)
{
  return iso_own_place_title (profile, (IsoOwnPlace){ line->function, line->file, line->line });
}

/* Breaks it between words. */
static void
append_paragraph (GString *out, const char *first, const char *indent, const char *text)
{
  g_auto (GStrv) words = g_strsplit (text, " ", -1);
  glong width = g_utf8_strlen (first, -1);

  g_string_append (out, first);
  for (char **word = words; *word != NULL; word++) {
    glong length = g_utf8_strlen (*word, -1);

    if (word > words && width + length >= TEXT_WIDTH) {
      g_string_append_printf (out, "\n%s", indent);
      width = (glong) strlen (indent);
    } else if (word > words) {
      g_string_append_c (out, ' ');
      width++;
    }
    iso_terminal_append (out, *word);
    width += length;
  }
  g_string_append_c (out, '\n');
}

static void
append_finding_text (GString *out, const IsoProfile *profile, const IsoFinding *finding, gsize n)
{
  g_autofree char *number = g_strdup_printf ("\n%zu. ", n);
  g_autofree char *message = iso_finding_message (finding);
  g_autofree char *place = iso_finding_place (profile, finding);
  g_autofree char *advice = g_strdup_printf (_ ("Try: %s"), finding->advice);

  append_paragraph (out, number, INDENT, message);
  if (*place != '\0') {
    g_string_append (out, INDENT);
    iso_terminal_append (out, place);
    g_string_append (out, finding->source != NULL ? "   " : "");
    iso_terminal_append (out, finding->source != NULL ? finding->source : "");
    g_string_append_c (out, '\n');
  }
  append_paragraph (out, INDENT, INDENT, advice);
}

static void
append_hot_lines_text (GString *out, const IsoExplanation *explanation)
{
  const IsoAnalysis *analysis = explanation->analysis;

  for (gsize i = 0; i < explanation->hot->lines.len; i++) {
    const IsoHotLine *line = &explanation->hot->lines.data[i];
    IsoValue cost = iso_measure_hot_line (analysis, explanation->hot, line);
    g_autofree char *title = title_of (analysis->profile, line);

    if (i == 0)
      g_string_append_printf (out, "\n%s\n", _ ("Hottest lines of your code:"));
    iso_terminal_append_padded (out, iso_value_text (cost).text, 10);
    iso_terminal_append_padded (out, iso_share_text (cost, iso_measure_selection (analysis)).text,
                                7);
    g_string_append (out, "  ");
    iso_terminal_append_padded (out, title, line->text != NULL ? -22 : 0);
    g_string_append (out, line->text != NULL ? "  " : "");
    iso_terminal_append (out, line->text != NULL ? line->text : "");
    g_string_append (out, line->cause != NULL ? "   ← " : "");
    iso_terminal_append (out, line->cause != NULL ? line->cause : "");
    g_string_append_c (out, '\n');
  }
}

static const char *
build_flags_of (const IsoAnalysis *analysis)
{
  return iso_profile_string (analysis->profile,
                             analysis->profile->runs.data[analysis->runs.recording].build_flags);
}

void
iso_explanation_text (GString *out, const IsoExplanation *explanation)
{
  const IsoProfile *profile = explanation->analysis->profile;
  const char *flags = build_flags_of (explanation->analysis);
  g_autofree char *time = iso_time_division_describe (&explanation->findings->time);
  g_autofree char *build = g_strdup_printf (_ ("Built with %s"), flags);

  if (profile->command != 0) {
    iso_terminal_append (out, iso_profile_string (profile, profile->command));
    g_string_append_c (out, '\n');
  }
  if (*flags != '\0')
    append_paragraph (out, "", "", build);
  if (time != NULL)
    append_paragraph (out, "", "", time);
  for (gsize i = 0; i < explanation->findings->items.len; i++)
    append_finding_text (out, profile, &explanation->findings->items.data[i], i + 1);
  if (explanation->findings->items.len == 0)
    g_string_append_printf (out, "%s%s\n", out->len > 0 ? "\n" : "",
                            nothing_found (explanation->findings));
  append_hot_lines_text (out, explanation);
}

static void
append_markdown_list (GString *out, const IsoFindings *findings)
{
  for (gsize i = 0; i < findings->items.len; i++) {
    const IsoFinding *finding = &findings->items.data[i];
    g_autofree char *place = iso_finding_place (findings->profile, finding);

    g_string_append_printf (out, "%zu. **", i + 1);
    iso_markdown_append_text (out, finding->headline);
    g_string_append (out, *finding->detail != '\0' ? "** " : "**");
    iso_markdown_append_text (out, finding->detail);
    if (*place != '\0') {
      g_string_append (out, "\\\n" INDENT " ");
      iso_markdown_append_code (out, place, false);
    }
    if (finding->source != NULL && *finding->source != '\0') {
      g_string_append_c (out, ' ');
      iso_markdown_append_code (out, finding->source, false);
    }
    g_string_append (out, "\\\n" INDENT " ");
    iso_markdown_append_text (out, finding->advice);
    g_string_append_c (out, '\n');
  }
}

static void
append_hot_lines_markdown (GString *out, const IsoExplanation *explanation)
{
  const IsoAnalysis *analysis = explanation->analysis;

  for (gsize i = 0; i < explanation->hot->lines.len; i++) {
    const IsoHotLine *line = &explanation->hot->lines.data[i];
    IsoValue cost = iso_measure_hot_line (analysis, explanation->hot, line);
    g_autofree char *title = title_of (analysis->profile, line);

    if (i == 0)
      g_string_append_printf (out, "\n| %s | %s | %s | %s |\n|--:|---|---|---|\n", _ ("Cost"),
                              _ ("Place"), _ ("Line"), _ ("Why"));
    g_string_append_printf (out, "| %s | ",
                            iso_value_and_share_text (cost, iso_measure_selection (analysis)).text);
    iso_markdown_append_code (out, title, true);
    g_string_append (out, " | ");
    if (line->text != NULL && *line->text != '\0')
      iso_markdown_append_code (out, line->text, true);
    g_string_append (out, " | ");
    iso_markdown_append_text (out, line->cause != NULL ? line->cause : "");
    g_string_append (out, " |\n");
  }
}

void
iso_explanation_markdown (GString *out, const IsoExplanation *explanation)
{
  const IsoProfile *profile = explanation->analysis->profile;
  g_autofree char *time = iso_time_division_describe (&explanation->findings->time);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_string_append_printf (out, "### %s", _ ("Findings"));
  if (profile->command != 0) {
    g_string_append (out, ": ");
    iso_markdown_append_code (out, iso_profile_string (profile, profile->command), false);
  }
  g_string_append (out, "\n\n");
  if (time != NULL) {
    iso_markdown_append_text (out, time);
    g_string_append (out, "\n\n");
  }
  append_markdown_list (out, explanation->findings);
  if (explanation->findings->items.len == 0)
    g_string_append_printf (out, "%s\n", nothing_found (explanation->findings));
  append_hot_lines_markdown (out, explanation);
  for (gsize i = 0; i < profile->problems.len; i++) {
    g_autofree char *sentence = iso_problem_sentence (profile, &profile->problems.data[i]);

    g_strv_builder_add (builder, sentence);
  }

  g_auto (GStrv) warnings = g_strv_builder_end (builder);

  iso_markdown_append_warnings (out, (const char *const *) warnings);
}
