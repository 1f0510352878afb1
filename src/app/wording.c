#include "config.h"

#include "app/wording.h"

#include "app/table/columns.h"
#include "query/names.h"

#include <glib/gi18n.h>

#define SEPARATOR "  ·  "

static char *
describe_cost (IsoSession *session, const IsoRow *row, IsoFigure figure)
{
  const IsoAnalysis *analysis = iso_session_get_analysis (session);
  IsoCost whole =
      iso_percent_base_cost (iso_session_get_percent_base (session), analysis, row->parent_total);
  IsoCell cell = iso_cost_cell (analysis->metric, row->figures, figure);

  cell.whole = (double) whole / (double) analysis->metric->divisor;
  cell.estimated = row->estimated || iso_analysis_estimates (analysis, figure == ISO_FIGURE_SELF);

  g_autofree char *amount = iso_cell_format (&cell, ISO_CELL_COST);
  g_autofree char *share = iso_cell_format_share (&cell);

  if (analysis->baseline != NULL && row->before != NULL) {
    IsoCell earlier = iso_cost_cell (analysis->baseline->metric,
                                     iso_side_figures (analysis, row, true, figure), figure);

    earlier.estimated = cell.estimated;

    g_autofree char *before = iso_cell_format (&earlier, ISO_CELL_COST);

    return g_strdup_printf ("%s → %s", before, amount);
  }
  if (share[0] == '\0' || analysis->baseline != NULL)
    return g_steal_pointer (&amount);
  return g_strdup_printf ("%s (%s)", amount, share);
}

static void
append_counts (GString *text, const IsoAnalysis *analysis, const IsoFigures *figures)
{
  if (figures->calls != ISO_UNKNOWN && figures->calls > 0) {
    IsoCell cell = iso_calls_cell (analysis, figures);
    g_autofree char *calls = iso_cell_format (&cell, ISO_CELL_COUNT);

    g_string_append (text, SEPARATOR);
    g_string_append_printf (text, ngettext ("%s call", "%s calls", figures->calls), calls);
  }
  if (figures->samples != ISO_UNKNOWN && analysis->metric->evidence == ISO_EVIDENCE_SAMPLES) {
    g_string_append (text, SEPARATOR);
    g_string_append_printf (text, ngettext ("%s sample", "%s samples", figures->samples),
                            iso_format_count (figures->samples).text);
  }
}

static GString *
describe_costs (IsoSession *session, const IsoRow *row)
{
  const IsoAnalysis *analysis = iso_session_get_analysis (session);
  g_autofree char *self = describe_cost (session, row, ISO_FIGURE_SELF);
  g_autofree char *total = describe_cost (session, row, ISO_FIGURE_TOTAL);
  GString *text = g_string_new (NULL);

  if (!row->is_caller)
    g_string_append_printf (text, _ ("Self %s"), self);
  if (row->is_caller || !analysis->flat) {
    g_string_append (text, row->is_caller ? "" : SEPARATOR);
    if (row->figures->total_max > row->figures->total)
      g_string_append_printf (text, _ ("Total %s, a range: no stacks were recorded"), total);
    else
      g_string_append_printf (text, _ ("Total %s"), total);
  }

  IsoFigures counts = *row->figures;

  if (row->is_caller)
    counts.calls = ISO_UNKNOWN;
  append_counts (text, analysis, &counts);
  return text;
}

char *
iso_describe_figures (IsoSession *session, const IsoFigures *figures)
{
  return g_string_free (
      describe_costs (session, &(IsoRow){ .figures = figures, .parent_total = ISO_UNKNOWN }),
      false);
}

char *
iso_describe_function (IsoSession *session, IsoFunctionId function, const IsoFigures *figures)
{
  return iso_describe_row (
      session, &(IsoRow){ .function = function, .figures = figures, .parent_total = ISO_UNKNOWN });
}

char *
iso_describe_row (IsoSession *session, const IsoRow *row)
{
  const IsoAnalysis *analysis = iso_session_get_analysis (session);
  const IsoProfile *profile = analysis->profile;
  IsoFunctionId function = row->function;
  const IsoFunction *record = &profile->functions.data[function];
  IsoRow own = {
    .figures = &analysis->functions[function],
    .before = analysis->baseline != NULL ? &analysis->baseline->functions[function] : NULL,
    .parent_total = ISO_UNKNOWN,
  };
  GString *text = describe_costs (session, row->figures != NULL ? row : &own);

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
  g_string_append (text, iso_analysis_total_mark (analysis));
  if (!iso_analysis_is_part_of_whole (analysis))
    g_string_append (text, iso_format_cost (metric, overall.total).text);
  else
    /* Translators: a cost, the cost of the whole recording, and a percentage. */
    g_string_append_printf (text, _ ("%s of %s (%s) selected"),
                            iso_format_cost (metric, overall.total).text,
                            iso_format_cost (metric, metric->total).text,
                            iso_format_share (iso_share (overall.total, metric->total)).text);
  iso_means_append_note (&analysis->means, text);
  overall.calls = ISO_UNKNOWN;
  append_counts (text, analysis, &overall);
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
