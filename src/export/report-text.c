#include "export/report.h"

#include "export/terminal.h"
#include "export/text-table.h"
#include "model/quantity.h"
#include "query/names.h"

#include <glib/gi18n.h>

typedef struct {
  const IsoListing *listing;
  const IsoAnalysis *analysis;
  IsoCost whole;
  bool has_totals;
  bool has_calls;
  bool has_offload[ISO_N_OFFLOADS];
} Columns;

G_GNUC_PRINTF (2, 3) static void append_line (GString *out, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *line = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  iso_terminal_append (out, line);
  g_string_append_c (out, '\n');
}

static char *
row_title (const IsoListing *listing, const IsoListingRow *row)
{
  if (listing->kind != ISO_LIST_PATHS)
    return row->function != 0 ? iso_name_fit (row->name, ISO_TERMINAL_NAME_WIDTH)
                              : g_strdup (*row->name != '\0' ? row->name : "–");

  g_auto (GStrv) names = g_strsplit (row->name, ISO_PATH_SEPARATOR, -1);

  for (GStrv name = names; *name != NULL; name++) {
    g_autofree char *full = *name;

    *name = iso_name_shorten (full, ISO_NAME_NO_TEMPLATES);
  }
  return g_strjoinv (ISO_PATH_SEPARATOR, names);
}

static void
append_overview (GString *out, const IsoAnalysis *analysis)
{
  const IsoProfile *profile = analysis->profile;
  const IsoMetric *metric = analysis->metric;
  gint64 n = analysis->overall.samples;
  g_autoptr (GString) line = g_string_new (NULL);

  if (profile->command != 0)
    append_line (out, "%s", iso_profile_string (profile, profile->command));
  g_string_printf (line, "%s: %s", iso_metric_name (profile, analysis->selection->metric),
                   iso_analysis_total_mark (analysis));
  if (iso_analysis_is_part_of_whole (analysis))
    g_string_append_printf (line, _ ("%s selected of %s"),
                            iso_format_cost (metric, analysis->overall.total).text,
                            iso_format_cost (metric, metric->total).text);
  else
    g_string_append (line, iso_format_cost (metric, analysis->overall.total).text);
  iso_means_append_note (&analysis->means, line);
  if (n != ISO_UNKNOWN) {
    g_string_append (line, ", ");
    g_string_append_printf (line,
                            metric->evidence == ISO_EVIDENCE_SPANS
                                ? ngettext ("%s span", "%s spans", n)
                                : ngettext ("%s sample", "%s samples", n),
                            iso_format_count (n).text);
  }
  append_line (out, "%s", line->str);

  g_string_truncate (line, 0);
  for (IsoMetricId id = 0; id < profile->metrics.len; id++) {
    if (id != analysis->selection->metric && !(profile->metrics.data[id].flags & ISO_METRIC_HIDDEN))
      g_string_append_printf (line, " %s", iso_metric_name (profile, id));
  }
  if (line->len > 0)
    append_line (out, _ ("Other metrics:%s"), line->str);
}

static Columns
choose_columns (const IsoListing *listing, IsoCost whole)
{
  Columns columns = { listing, listing->analysis, whole,
                      !listing->analysis->flat && listing->kind != ISO_LIST_THREADS };

  for (gsize i = 0; i < listing->rows.len; i++) {
    columns.has_calls |= listing->rows.data[i].figures.calls != ISO_UNKNOWN;
    for (int j = 0; listing->regions != NULL && j < ISO_N_OFFLOADS; j++)
      columns.has_offload[j] |= listing->regions[listing->rows.data[i].key].offloaded[j] > 0;
  }
  return columns;
}

static void
add_cells (IsoTextTable *table, const char *const *cells)
{
  for (; *cells != NULL; cells++)
    iso_text_table_add (table, "%s", *cells);
}

#define ADD_CELLS(table, ...) add_cells (table, (const char *const[]){ __VA_ARGS__, NULL })

static bool
adds_calls (const Columns *columns, const IsoAnalysis *other)
{
  return other->metric->evidence != columns->analysis->metric->evidence &&
         iso_analysis_blank_figures (other).calls != ISO_UNKNOWN;
}

static void
add_headings (IsoTextTable *table, const Columns *columns)
{
  static const char *const offloads[] = { "IPP", "OpenCL", "OpenVX" };
  static const char *const subjects[] = { N_ ("Function"), N_ ("Module"),    N_ ("File"),
                                          N_ ("Class"),    N_ ("Call path"), N_ ("Thread"),
                                          N_ ("Caller"),   N_ ("Callee") };
  IsoListingKind kind = columns->listing->kind;

  iso_text_table_start_row (table);
  ADD_CELLS (table, kind == ISO_LIST_CALLERS ? _ ("Callee’s self") : _ ("Self"), "");
  if (columns->has_totals)
    ADD_CELLS (table, _ ("Total"), "");
  if (columns->has_calls)
    ADD_CELLS (table, _ ("Calls"));
  if (columns->listing->regions != NULL)
    ADD_CELLS (table, _ ("Threads"), _ ("Min"), _ ("Median"), _ ("Mean"), _ ("Max"));
  for (int i = 0; i < ISO_N_OFFLOADS; i++) {
    if (columns->has_offload[i])
      ADD_CELLS (table, offloads[i]);
  }
  for (gsize i = 0; i < columns->listing->columns.len; i++) {
    const IsoAnalysis *other = columns->listing->columns.data[i];

    iso_text_table_add (table, other->flat ? _ ("Self %s") : _ ("Total %s"),
                        iso_metric_name (other->profile, other->selection->metric));
    ADD_CELLS (table, "");
    if (adds_calls (columns, other))
      ADD_CELLS (table, _ ("Calls"));
  }
  iso_text_table_end_figures (table);
  ADD_CELLS (table, _ (subjects[kind]));
}

static void
add_cost (IsoTextTable *table, const Columns *columns, IsoCost low, IsoCost high, bool estimated)
{
  const IsoMetric *metric =
      columns->listing != NULL ? &columns->listing->metric : columns->analysis->metric;
  IsoQuantity costs[] = { iso_format_cost (metric, low), iso_format_cost (metric, high) };
  IsoQuantity shares[] = { iso_format_share (iso_share (low, columns->whole)),
                           iso_format_share (iso_share (high, columns->whole)) };
  const char *mark = estimated ? "≈" : "";

  if (low == ISO_UNKNOWN) {
    ADD_CELLS (table, costs[0].text, "");
  } else if (g_str_equal (costs[0].text, costs[1].text)) {
    iso_text_table_add (table, "%s%s", mark, costs[0].text);
    ADD_CELLS (table, shares[0].text);
  } else {
    iso_text_table_add (table, "%s%s–%s", mark, costs[0].text, costs[1].text);
    iso_text_table_add (table, "%s–%s", shares[0].text, shares[1].text);
  }
}

static void
add_calls (IsoTextTable *table, const IsoAnalysis *analysis, gint64 calls)
{
  iso_text_table_add (table, "%s%s", analysis->all_estimated && calls > 0 ? "≈" : "",
                      iso_format_count (calls).text);
}

static void
add_row (IsoTextTable *table, const Columns *columns, const IsoListingRow *row)
{
  const IsoProfile *profile = columns->analysis->profile;
  g_autofree char *title = row_title (columns->listing, row);

  iso_text_table_start_row (table);
  add_cost (table, columns, row->figures.self, row->figures.self, row->self_estimated);
  if (columns->has_totals)
    add_cost (table, columns, row->figures.total, row->figures.total_max, row->estimated);
  if (columns->has_calls)
    add_calls (table, columns->analysis, row->figures.calls);
  if (columns->listing->regions != NULL) {
    const IsoRegionStats *region = &columns->listing->regions[row->key];
    const IsoTime lengths[] = { region->min, region->median, region->mean, region->max };

    ADD_CELLS (
        table,
        iso_format_count (region->count > 0 ? (gint64) region->n_threads : ISO_UNKNOWN).text);
    for (gsize i = 0; i < G_N_ELEMENTS (lengths); i++)
      ADD_CELLS (
          table,
          (region->count > 0 ? iso_format_time (lengths[i]) : iso_format_count (ISO_UNKNOWN)).text);
    for (int i = 0; i < ISO_N_OFFLOADS; i++) {
      if (columns->has_offload[i])
        ADD_CELLS (table, iso_format_share (iso_share (region->offloaded[i], region->sum)).text);
    }
  }
  for (gsize i = 0; i < columns->listing->columns.len; i++) {
    const IsoAnalysis *other = columns->listing->columns.data[i];
    const IsoFigures *figures = iso_listing_column_figures (columns->listing, other, row->function);

    add_cost (table, &(Columns){ .analysis = other, .whole = other->overall.total }, figures->total,
              figures->total_max, other->estimated);
    if (adds_calls (columns, other))
      add_calls (table, other, figures->calls);
  }
  ADD_CELLS (table, title,
             iso_path_last_part (
                 iso_module_path (profile, profile->functions.data[row->function].module)));
}

static void
append_notes (GString *out, const Columns *columns)
{
  const IsoListing *listing = columns->listing;
  const IsoAnalysis *analysis = columns->analysis;
  bool any_range = false, any_estimate = false;

  for (gsize i = 0; i < listing->rows.len; i++) {
    any_range |= listing->rows.data[i].figures.total != listing->rows.data[i].figures.total_max;
    any_estimate |= listing->rows.data[i].estimated;
  }
  if (listing->n_left_out > 0)
    append_line (out,
                 ngettext ("%s more row; --limit 0 lists all.",
                           "%s more rows; --limit 0 lists all.", listing->n_left_out),
                 iso_format_count ((gint64) listing->n_left_out).text);
  if (analysis->overall.self != 0 && listing->kind == ISO_LIST_FUNCTIONS)
    append_line (out, _ ("%s is in no function that is shown."),
                 iso_format_cost (analysis->metric, analysis->overall.self).text);
  if (any_range)
    append_line (out, "%s",
                 _ ("A range: the function is in a cycle of calls, and the file holds only bounds "
                    "on its total."));
  if (any_estimate)
    append_line (out, "%s", _ ("≈: estimated, because the file holds calls but no stacks."));
}

static void
append_spreads (GString *out, const IsoListing *listing)
{
  g_auto (IsoTextTable) table = { 0 };

  iso_text_table_start_row (&table);
  ADD_CELLS (&table, _ ("Wall"), _ ("Work"), _ ("Calls"), _ ("Threads"), _ ("Evenness"));
  iso_text_table_end_figures (&table);
  ADD_CELLS (&table, _ ("Parallel loop in"));
  for (gsize i = 0; i < listing->spreads.len; i++) {
    const IsoSpread *spread = &listing->spreads.data[i];
    g_autofree char *name =
        iso_name_fit (iso_function_name (listing->analysis->profile,
                                         spread->caller != 0 ? spread->caller : spread->function),
                      ISO_TERMINAL_NAME_WIDTH);

    iso_text_table_start_row (&table);
    ADD_CELLS (&table, iso_format_time (spread->wall).text, iso_format_time (spread->work).text,
               iso_format_count (spread->count).text, iso_format_count (spread->max_threads).text,
               iso_format_share (spread->evenness).text, name);
  }
  g_string_append_c (out, '\n');
  iso_text_table_append (&table, out);
}

void
iso_report_text (GString *out, const IsoListing *listing, IsoCost whole)
{
  Columns columns = choose_columns (listing, whole);
  g_auto (IsoTextTable) table = { 0 };

  append_overview (out, listing->analysis);
  if (listing->subject != 0)
    append_line (out, _ ("Function: %s"),
                 iso_function_name (listing->analysis->profile, listing->subject));
  add_headings (&table, &columns);
  if (listing->searched) {
    iso_text_table_start_row (&table);
    add_cost (&table, &columns, listing->matched.self, listing->matched.self,
              listing->analysis->all_estimated);
    if (columns.has_totals)
      add_cost (&table, &columns, listing->matched.total, listing->matched.total_max,
                listing->analysis->estimated);
    for (guint i = columns.has_totals ? 4 : 2; i < table.n_figures; i++)
      ADD_CELLS (&table, "");
    ADD_CELLS (&table, _ ("(all matches)"));
  }
  for (gsize i = 0; i < listing->rows.len; i++)
    add_row (&table, &columns, &listing->rows.data[i]);
  g_string_append_c (out, '\n');
  iso_text_table_append (&table, out);
  append_notes (out, &columns);
  if (listing->spreads.len > 0)
    append_spreads (out, listing);
}
