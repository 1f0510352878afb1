#include "config.h"

#include "app/wording.h"

#include "app/table/columns.h"
#include "query/names.h"

#include <glib/gi18n.h>

#define SEPARATOR "  ·  "

static char *
describe_cost (IsoSession *session, const IsoFigures *figures, IsoFigure figure)
{
  const IsoAnalysis *analysis = iso_session_get_analysis (session);
  IsoCost whole =
      iso_percent_base_cost (iso_session_get_percent_base (session), analysis, ISO_UNKNOWN);
  IsoCell cell = iso_cost_cell (analysis->metric, figures, figure);

  cell.whole = (double) whole / (double) analysis->metric->divisor;
  cell.estimated = figure == ISO_FIGURE_TOTAL && analysis->estimated;

  g_autofree char *amount = iso_cell_format (&cell, ISO_CELL_COST);
  g_autofree char *share = iso_cell_format_share (&cell);

  return share[0] != '\0' ? g_strdup_printf ("%s (%s)", amount, share) : g_steal_pointer (&amount);
}

static void
append_counts (GString *text, const IsoMetric *metric, const IsoFigures *figures)
{
  if (figures->calls != ISO_UNKNOWN && figures->calls > 0) {
    g_string_append (text, SEPARATOR);
    g_string_append_printf (text, ngettext ("%s call", "%s calls", figures->calls),
                            iso_format_count (figures->calls).text);
  }
  if (figures->samples != ISO_UNKNOWN && metric->evidence == ISO_EVIDENCE_SAMPLES) {
    g_string_append (text, SEPARATOR);
    g_string_append_printf (text, ngettext ("%s sample", "%s samples", figures->samples),
                            iso_format_count (figures->samples).text);
  }
}

char *
iso_describe_figures (IsoSession *session, const IsoFigures *figures)
{
  g_autofree char *self = describe_cost (session, figures, ISO_FIGURE_SELF);
  g_autofree char *total = describe_cost (session, figures, ISO_FIGURE_TOTAL);
  GString *text = g_string_new (NULL);

  g_string_append_printf (text, _ ("Self %s"), self);
  g_string_append (text, SEPARATOR);
  if (figures->total_max > figures->total)
    g_string_append_printf (text, _ ("Total %s, a range because of recursion"), total);
  else
    g_string_append_printf (text, _ ("Total %s"), total);
  append_counts (text, iso_session_get_analysis (session)->metric, figures);
  return g_string_free (text, false);
}

char *
iso_describe_function (IsoSession *session, IsoFunctionId function, const IsoFigures *figures)
{
  const IsoAnalysis *analysis = iso_session_get_analysis (session);
  const IsoProfile *profile = analysis->profile;
  const IsoFunction *record = &profile->functions.data[function];
  g_autofree char *numbers =
      iso_describe_figures (session, figures != NULL ? figures : &analysis->functions[function]);
  GString *text = g_string_new (numbers);

  if (record->module != 0)
    g_string_append_printf (text, SEPARATOR "%s",
                            iso_path_last_part (iso_module_path (profile, record->module)));
  if (record->file != 0)
    g_string_append_printf (text, SEPARATOR "%s",
                            iso_path_last_part (iso_file_path (profile, record->file)));
  if (record->file != 0 && record->line != 0)
    g_string_append_printf (text, ":%u", record->line);
  g_string_append_printf (text, SEPARATOR "%s", iso_function_name (profile, function));
  return g_string_free (text, false);
}

char *
iso_describe_selection (IsoSession *session)
{
  const IsoAnalysis *analysis = iso_session_get_analysis (session);
  const IsoMetric *metric = analysis->metric;
  IsoFigures overall = analysis->overall;
  GString *text = g_string_new (iso_profile_string (analysis->profile, metric->name));

  g_string_append (text, SEPARATOR);
  if (overall.total == metric->total)
    g_string_append (text, iso_format_cost (metric, overall.total).text);
  else
    /* Translators: a cost, the cost of the whole recording, and a percentage. */
    g_string_append_printf (text, _ ("%s of %s (%s) selected"),
                            iso_format_cost (metric, overall.total).text,
                            iso_format_cost (metric, metric->total).text,
                            iso_format_share (iso_share (overall.total, metric->total)).text);
  overall.calls = ISO_UNKNOWN;
  append_counts (text, metric, &overall);
  return g_string_free (text, false);
}

char *
iso_brief_name (IsoSession *session, IsoFunctionId function)
{
  return iso_name_shorten (iso_function_name (iso_session_get_profile (session), function),
                           ISO_NAME_NO_TEMPLATES);
}

char *
iso_menu_label (const char *text)
{
  GString *label = g_string_new (text);

  g_string_replace (label, "_", "__", 0);
  return g_string_free (label, false);
}
