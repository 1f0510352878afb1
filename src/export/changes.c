#include "export/changes.h"

#include "export/json.h"
#include "export/terminal.h"
#include "export/text-table.h"
#include "export/verdict-words.h"
#include "model/quantity.h"
#include "query/names.h"

#include <glib/gi18n.h>
#include <math.h>

static IsoCost
size_of_change (const IsoChangeReport *report, IsoFunctionId function)
{
  const IsoFigures *before = &report->analysis->baseline->functions[function];
  const IsoFigures *after = &report->analysis->functions[function];

  return ABS (report->by_total ? after->total - before->total : after->self - before->self);
}

static int
compare_changes (gconstpointer a, gconstpointer b, gpointer report)
{
  return ISO_COMPARE (size_of_change (report, *(const IsoFunctionId *) b),
                      size_of_change (report, *(const IsoFunctionId *) a));
}

static IsoIds
rank_changes (const IsoChangeReport *report, gsize *n_shown)
{
  IsoIds functions = iso_analysis_rank (report->analysis, true);

  iso_vector_sort (&functions, compare_changes, report);
  *n_shown = report->limit > 0 ? MIN (report->limit, functions.len) : functions.len;
  return functions;
}

static IsoQuantity
format_cost (const IsoChangeReport *report, const IsoAnalysis *side, IsoCost cost)
{
  return report->shares ? iso_format_share (iso_share (cost, side->overall.total))
                        : iso_format_cost (side->metric, cost);
}

static void
add_cost (IsoTextTable *table, const IsoChangeReport *report, const IsoAnalysis *side, IsoCost low,
          IsoCost high)
{
  IsoQuantity from = format_cost (report, side, low), to = format_cost (report, side, high);

  if (g_str_equal (from.text, to.text))
    iso_text_table_add (table, "%s", from.text);
  else
    iso_text_table_add (table, "%s–%s", from.text, to.text);
}

static void
add_change (IsoTextTable *table, const IsoChangeReport *report, IsoCost before, IsoCost after,
            bool exact)
{
  const IsoAnalysis *analysis = report->analysis;
  double points = iso_share (after, analysis->overall.total) -
                  iso_share (before, analysis->baseline->overall.total);

  if (report->shares)
    iso_text_table_add (table, "%s%+.1f%%", exact ? "" : "≈", points * 100);
  else
    iso_text_table_add (table, "%s%s%s", exact ? "" : "≈", after > before ? "+" : "",
                        iso_format_cost (analysis->metric, after - before).text);
}

/* A total can't be compared with one of a recording that has no calls. */
static bool
is_flat (const IsoAnalysis *analysis)
{
  return analysis->flat || analysis->baseline->flat;
}

static void
add_row (IsoTextTable *table, const IsoChangeReport *report, IsoFunctionId function)
{
  const IsoAnalysis *analysis = report->analysis, *baseline = analysis->baseline;
  const IsoFigures *before = &baseline->functions[function],
                   *after = &analysis->functions[function];
  bool measured = !analysis->estimated && !baseline->estimated;
  g_autofree char *name =
      iso_name_fit (iso_function_name (analysis->profile, function), ISO_TERMINAL_NAME_WIDTH);

  iso_text_table_start_row (table);
  add_cost (table, report, baseline, before->self, before->self);
  add_cost (table, report, analysis, after->self, after->self);
  add_change (table, report, before->self, after->self, true);
  if (!is_flat (analysis)) {
    add_cost (table, report, baseline, before->total, before->total_max);
    add_cost (table, report, analysis, after->total, after->total_max);
    add_change (table, report, before->total, after->total,
                measured && before->total == before->total_max && after->total == after->total_max);
  }
  iso_text_table_add (table, "%s%s", name,
                      !iso_figures_present (after)    ? _ (" (gone)")
                      : !iso_figures_present (before) ? _ (" (new)")
                                                      : "");
}

static void
add_headings (IsoTextTable *table, bool flat)
{
  const char *const headings[] = { _ ("Self before"),  _ ("after"), _ ("change"),
                                   _ ("Total before"), _ ("after"), _ ("change") };

  iso_text_table_start_row (table);
  for (gsize i = 0; i < G_N_ELEMENTS (headings) / (flat ? 2 : 1); i++)
    iso_text_table_add (table, "%s", headings[i]);
  iso_text_table_end_figures (table);
  iso_text_table_add (table, "%s", _ ("Function"));
}

void
iso_changes_text (GString *out, const IsoChangeReport *report)
{
  gsize n_shown;
  g_auto (IsoIds) functions = rank_changes (report, &n_shown);
  g_autofree char *headline = iso_verdict_headline (report->verdict, report->analysis);
  g_autofree char *confidence = iso_verdict_details (report->verdict);
  g_auto (IsoTextTable) table = { 0 };
  gsize n_left = functions.len - n_shown;

  iso_terminal_append (out, headline);
  g_string_append_printf (out, "\n%s\n\n", confidence);
  add_headings (&table, is_flat (report->analysis));
  for (gsize i = 0; i < n_shown; i++)
    add_row (&table, report, functions.data[i]);
  iso_text_table_append (&table, out);
  if (n_left > 0) {
    g_string_append_printf (out,
                            ngettext ("%s more row; --limit 0 lists all.",
                                      "%s more rows; --limit 0 lists all.", n_left),
                            iso_format_count ((gint64) n_left).text);
    g_string_append_c (out, '\n');
  }
}

static json_object *
figures_object (const IsoAnalysis *side, const IsoAnalysis *other, IsoFunctionId function)
{
  const IsoFigures *figures = &side->functions[function];
  json_object *object = json_object_new_object ();

  iso_json_set (object, "self", iso_json_cost (side->metric, figures->self));
  iso_json_set (object, "total",
                side->flat && !other->flat ? NULL : iso_json_cost (side->metric, figures->total));
  if (figures->total_max != figures->total)
    iso_json_set (object, "total_max", iso_json_cost (side->metric, figures->total_max));
  iso_json_set (object, "calls", iso_json_count (figures->calls));
  return object;
}

static json_object *
function_object (const IsoAnalysis *analysis, IsoFunctionId id)
{
  const IsoProfile *profile = analysis->profile;
  const IsoFunction *function = &profile->functions.data[id];
  json_object *object = json_object_new_object ();

  iso_json_set (object, "name", iso_json_text (iso_function_name (profile, id)));
  iso_json_set (object, "module", iso_json_text (iso_module_path (profile, function->module)));
  iso_json_set (object, "file", iso_json_text (iso_file_path (profile, function->file)));
  iso_json_set (object, "before", figures_object (analysis->baseline, analysis, id));
  iso_json_set (object, "after", figures_object (analysis, analysis->baseline, id));
  return object;
}

static json_object *
finite_number (double value)
{
  return isfinite (value) ? json_object_new_double (value) : NULL;
}

static void
set_statistics (json_object *object, const IsoVerdict *verdict)
{
  json_object *runs = iso_json_set (object, "runs", json_object_new_object ());
  json_object *interval = NULL;

  iso_json_set (runs, "before", iso_json_count (verdict->before.n_runs));
  iso_json_set (runs, "after", iso_json_count (verdict->after.n_runs));
  iso_json_set (object, "ratio", finite_number (verdict->after.mean / verdict->before.mean));
  if (iso_verdict_knows_noise (verdict)) {
    interval = json_object_new_object ();
    iso_json_set (interval, "low", finite_number (verdict->change.low));
    iso_json_set (interval, "high", finite_number (verdict->change.high));
  }
  iso_json_set (object, "interval", interval);
}

void
iso_changes_json (GString *out, const IsoChangeReport *report)
{
  static const char *const outcomes[] = { "no detectable change", "faster", "slower" };
  const IsoAnalysis *analysis = report->analysis;
  const IsoMetric *metric = analysis->metric;
  g_autoptr (json_object) object = json_object_new_object ();
  gsize n_shown;
  g_auto (IsoIds) functions = rank_changes (report, &n_shown);

  iso_json_set (object, "metric",
                iso_json_text (iso_profile_string (analysis->profile, metric->name)));
  iso_json_set (object, "unit", iso_json_text (iso_unit_name (metric->unit)));
  iso_json_set (object, "before", iso_json_cost (metric, analysis->baseline->overall.total));
  iso_json_set (object, "after", iso_json_cost (metric, analysis->overall.total));
  iso_json_set (object, "verdict", iso_json_text (outcomes[report->verdict->outcome]));
  set_statistics (object, report->verdict);

  json_object *rows = iso_json_set (object, "functions", json_object_new_array ());
  json_object *warnings = iso_json_set (object, "warnings", iso_json_warnings (analysis->profile));

  for (gsize i = 0; i < n_shown; i++)
    json_object_array_add (rows, function_object (analysis, functions.data[i]));
  if (!iso_verdict_knows_noise (report->verdict)) {
    g_autofree char *confidence = iso_verdict_noise (report->verdict);

    json_object_array_add (warnings, iso_json_text (confidence));
  }
  iso_json_append (out, object);
}
