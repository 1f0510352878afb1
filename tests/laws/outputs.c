#include "laws/outputs.h"

#include "draw/graph/labels.h"
#include "export/table-csv.h"
#include "query/tables/row-kinds.h"
#include "support/programs.h"
#include "support/reports.h"

#include <math.h>

/* The JSON is taken as the reference, and read back into values without the product's help. */
static IsoValue
read_value (json_object *row, const char *key, const char *mark, IsoUnit unit)
{
  g_autofree char *upper = g_strconcat (key, "_max", NULL);
  json_object *number = json_object_object_get (row, key),
              *high = json_object_object_get (row, upper);
  IsoValue value = iso_value (json_object_get_double (number), unit);

  value.high = high != NULL ? json_object_get_double (high) : value.low;
  value.flags =
      json_object_get_boolean (json_object_object_get (row, mark)) ? ISO_VALUE_ESTIMATED : 0;
  return number != NULL ? value : iso_value_unknown ();
}

/* JSON has fifteen digits, which may round the other way at the third. */
static void
assert_same_value (IsoValue read, IsoValue value)
{
  g_assert_cmpint (iso_value_is_known (read), ==, iso_value_is_known (value));
  g_assert_cmpint (iso_value_is_estimate (read), ==, iso_value_is_estimate (value));
  g_assert_cmpfloat_with_epsilon (read.low, value.low, 1e-6);
  g_assert_cmpfloat_with_epsilon (read.high, value.high, 1e-6);
}

static char *
line_ending_in (const char *text, const char *name)
{
  g_autofree char *pattern = g_strdup_printf ("^ *[≈≤\\d–].*  %s\\b.*$", name);
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  g_assert_true (g_regex_match (regex, text, 0, &match));
  return g_match_info_fetch (match, 0);
}

/* The words are cells of the line, in this order. */
static void
assert_cells (const char *line, const char *const *words)
{
  g_autofree char *padded = g_strconcat ("  ", line, NULL);
  const char *rest = padded;

  for (; *words != NULL; words++) {
    g_autofree char *cell = g_strconcat ("  ", *words, "  ", NULL);

    assert_contains (rest, cell);
    rest = strstr (rest, cell) + strlen (cell) - 2;
  }
}

static void
assert_csv_is_json (const char *csv, json_object *rows)
{
  g_auto (GStrv) lines = g_strsplit (csv, "\n", -1);
  g_auto (GStrv) keys = g_strsplit (g_strchomp (lines[0]), ",", -1);

  g_assert_cmpuint (g_strv_length (lines), ==, json_object_array_length (rows) + 2);
  for (gsize i = 0; i < json_object_array_length (rows); i++) {
    json_object *row = json_object_array_get_idx (rows, i);
    g_auto (GStrv) cells = g_strsplit (g_strchomp (lines[i + 1]), ",", -1);

    g_assert_cmpuint (g_strv_length (cells), ==, json_object_object_length (row));
    for (gsize j = 0; keys[j] != NULL; j++) {
      const char *value = json_object_get_string (json_object_object_get (row, keys[j]));

      g_assert_cmpstr (cells[j], ==, value != NULL ? value : "");
    }
  }
}

static IsoValue
table_value (const IsoRows *rows, IsoFunctionId function, const char *title, const char *implied)
{
  IsoRow row = iso_rows_describe (rows, function);
  gsize i = 0;

  while (g_strcmp0 (rows->columns.data[i].title, title) != 0 ||
         g_strcmp0 (rows->columns.data[i].implied, implied) != 0)
    g_assert_cmpuint (++i, <, rows->columns.len);
  return iso_rows_cell (rows, &row, i).value;
}

static void
assert_pictures_show (const IsoGraphSlice *slice, IsoFunctionId function, IsoValue self,
                      IsoValue total)
{
  for (guint32 node = 0; node < slice->nodes.len; node++) {
    if (slice->nodes.data[node] != function)
      continue;

    g_autoptr (IsoCard) card = iso_node_describe (slice, node, ISO_UNKNOWN);
    g_autofree char *details = iso_card_details (card, "|");
    g_autofree char *costs = g_strdup_printf ("Total %s|Self %s", iso_value_text (total).text,
                                              iso_value_text (self).text);

    assert_contains (details, costs);
    if (slice->analysis->baseline == NULL)
      g_assert_cmpstr (iso_node_brief (slice, node, ISO_UNKNOWN).text, ==,
                       iso_value_text (total).text);
  }
}

static IsoFunctionId
function_of (const IsoProfile *profile, json_object *row)
{
  IsoFunctionId id = 1;

  while (!g_str_equal (iso_function_name (profile, id), text_at (row, "/name")))
    id++;
  return id;
}

static void
assert_changes_agree (const IsoAnalysis *analysis, const IsoRows *table)
{
  g_autofree char *json = report_as (analysis, (IsoReportRequest){ ISO_LIST_CHANGES }, REPORT_JSON);
  g_autofree char *text = report_as (analysis, (IsoReportRequest){ ISO_LIST_CHANGES }, REPORT_TEXT);
  g_autoptr (json_object) report = parse_json (json);

  g_assert_null (strstr (text, "∞× to ∞×"));
  g_assert_null (strstr (text, "gone"));
  FOR_EACH_AT (row, report, "/functions")
  {
    IsoFunctionId function = function_of (analysis->profile, row);
    IsoValue before = table_value (table, function, "Self Before", NULL),
             after = table_value (table, function, "After", "Self");
    IsoValue change = table_value (table, function, "Change", "Self");
    g_autofree char *line = line_ending_in (text, text_at (row, "/name"));

    assert_same_value (read_value (json_at (row, "/before"), "self", "self_estimated", 0), before);
    assert_same_value (read_value (json_at (row, "/after"), "self", "self_estimated", 0), after);
    assert_same_value (read_value (json_at (row, "/before"), "total", "estimated", 0),
                       table_value (table, function, "Total Before", NULL));
    g_assert_cmpfloat_with_epsilon (change.low, after.low - before.low, 1e-9);
    assert_cells (line, (const char *[]){ iso_value_text (before).text, iso_value_text (after).text,
                                          iso_value_text (change).text, NULL });
  }
}

void
assert_outputs_agree (const IsoAnalysis *analysis)
{
  g_autofree char *json = report_as (analysis, (IsoReportRequest){ 0 }, REPORT_JSON);
  g_autofree char *csv = report_as (analysis, (IsoReportRequest){ 0 }, REPORT_CSV);
  g_autofree char *text = report_as (analysis, (IsoReportRequest){ 0 }, REPORT_TEXT);
  g_autoptr (json_object) report = parse_json (json);
  g_autoptr (IsoRows) table = iso_rows_new (
      &iso_function_rows,
      &(IsoRowsQuery){ iso_analysis_ref (analysis), .variant = ISO_FUNCTIONS_UNGROUPED }, NULL);
  g_autoptr (GBytes) sheet = iso_rows_csv (table, NULL);
  g_autoptr (IsoGraphSlice) slice = iso_graph_slice_new (analysis, ISO_SLICE_DEFAULTS);
  bool compared = analysis->baseline != NULL;

  assert_csv_is_json (csv, json_at (report, "/functions"));
  FOR_EACH_AT (row, report, "/functions")
  {
    IsoFunctionId function = function_of (analysis->profile, row);
    IsoValue self =
        table_value (table, function, compared ? "After" : "Self", compared ? "Self" : NULL);
    IsoValue total =
        table_value (table, function, compared ? "After" : "Total", compared ? "Total" : NULL);
    g_autofree char *line = line_ending_in (text, text_at (row, "/name"));
    g_autofree char *cells = g_strdup_printf ("\n%s,%s,%s", text_at (row, "/name"),
                                              text_at (row, "/self"), text_at (row, "/total"));

    assert_same_value (read_value (row, "self", "self_estimated", self.unit), self);
    assert_same_value (read_value (row, "total", "estimated", total.unit), total);
    assert_cells (
        line, (const char *[]){ iso_value_text (self).text, iso_value_text (total).text, NULL });
    assert_pictures_show (slice, function, self, total);
    if (!compared)
      assert_contains (g_bytes_get_data (sheet, NULL), cells);
  }
  if (compared)
    assert_changes_agree (analysis, table);
}
