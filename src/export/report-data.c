/* The report for programs. The CSV's columns are the members of the JSON's rows. */

#include "export/report.h"

#include "export/csv.h"
#include "export/json.h"
#include "model/quantity.h"
#include "query/metric-table.h"

#include <math.h>

static const char *const row_keys[] = {
  [ISO_LIST_FUNCTIONS] = "functions", [ISO_LIST_MODULES] = "modules",
  [ISO_LIST_FILES] = "files",         [ISO_LIST_CLASSES] = "classes",
  [ISO_LIST_PATHS] = "paths",         [ISO_LIST_THREADS] = "thread_costs",
  [ISO_LIST_CALLERS] = "callers",     [ISO_LIST_CALLEES] = "callees",
};

static void
set_figures (json_object *object, const IsoMetric *metric, const IsoFigures *figures)
{
  iso_json_set (object, "self", iso_json_cost (metric, figures->self));
  iso_json_set (object, "total", iso_json_cost (metric, figures->total));
  iso_json_set (object, "total_max", iso_json_cost (metric, figures->total_max));
  iso_json_set (object, "calls", iso_json_count (figures->calls));
  iso_json_set (object, "self_samples", iso_json_count (figures->self_samples));
  iso_json_set (object, "samples", iso_json_count (figures->samples));
}

/* Without spans there is only their count. */
static void
set_region (json_object *object, const IsoRegionStats *region)
{
  const struct {
    const char *key;
    gint64 value;
  } members[] = {
    { "count", region->count },
    { "threads", region->n_threads },
    { "min", region->min },
    { "median", region->median },
    { "mean", region->mean },
    { "max", region->max },
    { "wall", region->sum },
    { "ipp", region->offloaded[ISO_OFFLOAD_IPP] },
    { "opencl", region->offloaded[ISO_OFFLOAD_OPENCL] },
    { "openvx", region->offloaded[ISO_OFFLOAD_OPENVX] },
    { "skipped", region->skipped },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (members); i++)
    iso_json_set (object, members[i].key,
                  iso_json_count (i == 0 || region->count > 0 ? members[i].value : ISO_UNKNOWN));
}

static void
set_column (json_object *object, const IsoListing *listing, const IsoAnalysis *column,
            IsoFunctionId function)
{
  g_autoptr (json_object) figures = json_object_new_object ();
  struct json_object_iter member;

  IsoFigures measured = *iso_listing_column_figures (listing, column, function);

  if (column->flat)
    measured.total = measured.total_max = ISO_UNKNOWN;
  set_figures (figures, column->metric, &measured);
  json_object_object_foreachC (figures, member) {
    g_autofree char *key = g_strconcat (
        iso_metric_name (column->profile, column->selection->metric), ".", member.key, NULL);

    json_object_object_add (object, key, json_object_get (member.val));
  }
}

static json_object *
row_object (const IsoListing *listing, const IsoListingRow *row)
{
  const IsoAnalysis *analysis = listing->analysis;
  const IsoFunction *function = &analysis->profile->functions.data[row->function];
  json_object *object = json_object_new_object ();

  iso_json_set (object, "name", iso_json_text (row->name));
  iso_json_set (object, "module",
                iso_json_text (iso_module_path (analysis->profile, function->module)));
  iso_json_set (object, "file", iso_json_text (iso_file_path (analysis->profile, function->file)));
  set_figures (object, &listing->metric, &row->figures);
  iso_json_set (object, "estimated", json_object_new_boolean (row->estimated));
  for (gsize i = 0; i < listing->columns.len; i++)
    set_column (object, listing, listing->columns.data[i], row->function);
  if (listing->regions != NULL) {
    static const IsoRegionStats none;

    set_region (object, row->function != 0 ? &listing->regions[row->key] : &none);
  }
  return object;
}

static void
add_metric (json_object *array, const IsoProfile *profile, const IsoMetricRow *row)
{
  IsoMetricId id = row->metric;
  const IsoMetric *metric = &profile->metrics.data[id];
  json_object *object = json_object_new_object ();

  iso_json_set (object, "name", json_object_new_string (iso_metric_name (profile, id)));
  iso_json_set (object, "unit", json_object_new_string (iso_unit_name (metric->unit)));
  iso_json_set (object, "total", iso_json_cost (&row->means.metric, row->selected));
  iso_json_set (object, "estimated", json_object_new_boolean (row->total_estimated));
  iso_json_set (object, "samples", iso_json_count (row->figures.samples));
  iso_json_set (object, "whole", iso_json_cost (metric, metric->total));
  iso_json_set (object, "derived", json_object_new_boolean (iso_metric_is_derived (profile, id)));
  json_object_array_add (array, object);
}

static json_object *
metrics_array (const IsoAnalysis *analysis)
{
  g_autoptr (IsoMetricTable) table = iso_metric_table_new (analysis, 0);
  json_object *array = json_object_new_array ();

  for (gsize i = 0; i < table->metrics.len; i++)
    add_metric (array, analysis->profile, &table->metrics.data[i]);
  return array;
}

static json_object *
threads_array (const IsoAnalysis *analysis)
{
  const IsoProfile *profile = analysis->profile;
  json_object *array = json_object_new_array ();

  for (IsoThreadId id = 0; id < profile->threads.len; id++) {
    const IsoThread *thread = &profile->threads.data[id];

    if (!iso_selection_shows_thread (analysis->selection, id))
      continue;

    json_object *object = json_object_new_object ();

    iso_json_set (object, "pid", iso_json_count (thread->pid));
    iso_json_set (object, "tid", iso_json_count (thread->tid));
    iso_json_set (object, "name", iso_json_text (iso_profile_string (profile, thread->name)));
    if (thread->part > 0)
      iso_json_set (object, "part", iso_json_count (thread->part));
    json_object_array_add (array, object);
  }
  return array;
}

static json_object *
spreads_array (const IsoListing *listing)
{
  const IsoProfile *profile = listing->analysis->profile;
  json_object *array = json_object_new_array ();

  for (gsize i = 0; i < listing->spreads.len; i++) {
    const IsoSpread *spread = &listing->spreads.data[i];
    json_object *object = json_object_new_object ();

    iso_json_set (object, "name", iso_json_text (iso_function_name (profile, spread->function)));
    iso_json_set (object, "caller", iso_json_text (iso_function_name (profile, spread->caller)));
    iso_json_set (object, "count", iso_json_count (spread->count));
    iso_json_set (object, "threads", iso_json_count (spread->max_threads));
    iso_json_set (object, "wall", iso_json_count (spread->wall));
    iso_json_set (object, "work", iso_json_count (spread->work));
    iso_json_set (
        object, "evenness",
        iso_json_cost (&(IsoMetric){ .divisor = 1000 }, lround (spread->evenness * 1000)));
    json_object_array_add (array, object);
  }
  return array;
}

void
iso_report_json (GString *out, const IsoListing *listing)
{
  const IsoAnalysis *analysis = listing->analysis;
  const IsoProfile *profile = analysis->profile;
  g_autoptr (json_object) report = json_object_new_object ();

  iso_json_set (report, "format", iso_json_text (iso_profile_string (profile, profile->format)));
  iso_json_set (report, "command", iso_json_text (iso_profile_string (profile, profile->command)));
  iso_json_set (report, "duration",
                iso_json_count (analysis->metric->timed ? profile->duration : ISO_UNKNOWN));
  iso_json_set (report, "metrics", metrics_array (analysis));
  iso_json_set (report, "metric",
                json_object_new_string (iso_metric_name (profile, analysis->selection->metric)));
  iso_json_set (report, "threads", threads_array (analysis));
  if (listing->subject != 0)
    iso_json_set (report, "function",
                  iso_json_text (iso_function_name (profile, listing->subject)));
  if (listing->searched)
    set_figures (iso_json_set (report, "matches", json_object_new_object ()), analysis->metric,
                 &listing->matched);

  json_object *rows = iso_json_set (report, row_keys[listing->kind], json_object_new_array ());

  for (gsize i = 0; i < listing->rows.len; i++)
    json_object_array_add (rows, row_object (listing, &listing->rows.data[i]));
  if (listing->regions != NULL)
    iso_json_set (report, "parallel", spreads_array (listing));
  iso_json_set (report, "warnings", iso_json_warnings (profile));
  iso_json_append (out, report);
}

static void
append_csv_row (GString *out, const IsoListing *listing, const IsoListingRow *row, bool heading)
{
  g_autoptr (json_object) object = row_object (listing, row);
  ISO_AUTO_VECTOR (const char *) cells = { 0 };
  struct json_object_iter member;

  json_object_object_foreachC (object, member)
    iso_vector_push (&cells, heading ? member.key : json_object_get_string (member.val));
  iso_csv_append_row (out, cells.data, cells.len);
}

void
iso_report_csv (GString *out, const IsoListing *listing)
{
  append_csv_row (out, listing, &(IsoListingRow){ 0 }, true);
  for (gsize i = 0; i < listing->rows.len; i++)
    append_csv_row (out, listing, &listing->rows.data[i], false);
}
