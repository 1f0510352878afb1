/* The Trace Event Format, as Chrome, Node, clang, Intel SEAPI and many others write it. */

#include "base/error.h"
#include "import/choose.h"
#include "import/chrome/trace.h"
#include "import/json/scanner.h"
#include "import/scan.h"
#include "model/quantity.h"

#include <glib/gi18n.h>

static bool
starts_with_tag (IsoText text, const char *tag)
{
  return iso_text_length (text) >= strlen (tag) &&
         g_ascii_strncasecmp (text.start, tag, strlen (tag)) == 0;
}

/* Any page may be one: the traces come after megabytes of the viewer's code. */
static bool
is_page (IsoText head)
{
  iso_text_take (&head, "\xef\xbb\xbf");
  iso_json_peek (&head);
  return starts_with_tag (head, "<!doctype html") || starts_with_tag (head, "<html");
}

static bool
recognise (IsoText head)
{
  static const char *const keys[] = { "traceEvents", "stackFrames", NULL };
  IsoText root = iso_json_find_root (head), value;

  if (is_page (head) || iso_json_root_has_key (head, keys))
    return true;
  if (iso_json_peek (&root) == '[')
    return iso_text_find (root, "\"ph\"") != NULL;

  /* The events may follow more metadata than the head holds. */
  return iso_json_peek (&root) == '{' && iso_text_length (head) == ISO_HEAD_SIZE &&
         !iso_json_take_value (&root, &value) && iso_text_is_empty (root);
}

static bool
read_source (IsoTrace *trace, const IsoImport *import, const IsoSource *source, GError **error)
{
  IsoText head;
  g_autofree char *buffer = iso_read_head (source, &head, error);
  g_autofree char *label = import->n_sources > 1 ? g_path_get_basename (source->name) : NULL;

  if (buffer == NULL)
    return false;
  return is_page (head) ? iso_trace_read_page (trace, source, import->job, error)
                        : iso_trace_read_file (trace, source, label, import->job, error);
}

static bool
lane_has_time (const IsoLane *lane)
{
  const IsoSpanRow *row = lane->rows.data;

  for (gsize i = 0; lane->metric != ISO_NO_METRIC && i < row->start.len; i++) {
    if (row->end.data[i] > row->start.data[i])
      return true;
  }
  return false;
}

static bool
is_one_process (const IsoProfile *profile)
{
  for (gsize i = 1; i < profile->threads.len; i++) {
    if (profile->threads.data[i].pid != profile->threads.data[0].pid)
      return false;
  }
  return true;
}

/* The spans of a runtime such as Node name only its own stages, and its samples the program's
 * functions. Elsewhere spans come first, as a browser does much besides running scripts, unless
 * they only stand for the threads of a trace of samples. */
static IsoMetricId
choose_metric (IsoBuilder *builder)
{
  const IsoProfile *profile = builder->profile;
  IsoMetricId scripts = iso_profile_find_metric (profile, "sampled-time");
  bool spans = false;

  if (scripts != ISO_NO_METRIC && is_one_process (profile))
    return scripts;
  for (gsize i = 0; i < profile->lanes.len && !spans; i++)
    spans = lane_has_time (profile->lanes.data[i]);
  return spans || profile->tracks.len == 0 ? iso_trace_span_metric (builder)
                                           : profile->tracks.data[0]->metric;
}

static bool
fail_empty (const IsoImport *import, GError **error)
{
  if (import->builder->profile->problems.len > 0)
    return iso_fail (error, ISO_ERROR_DAMAGED,
                     _ ("%s: the trace is cut off or damaged before its first event; copy or "
                        "record it again"),
                     import->sources[0]->name);
  return iso_fail (error, ISO_ERROR_UNRECOGNISED,
                   _ ("%s: this is JSON or HTML, but it holds no trace events"),
                   import->sources[0]->name);
}

static bool
read_trace (const IsoImport *import, GError **error)
{
  g_autoptr (IsoTrace) trace = iso_trace_new (import->builder);

  for (gsize i = 0; i < import->n_sources; i++) {
    if (!read_source (trace, import, import->sources[i], error))
      return false;
  }
  if (trace->n_events == 0)
    return fail_empty (import, error);
  iso_trace_finish_lanes (trace);
  if (!iso_job_advance (import->job, 0, error))
    return false;
  iso_trace_finish_flows (trace);
  iso_trace_finish_counters (trace);
  iso_trace_finish_chunks (trace);
  iso_trace_finish_samples (trace);
  if (!iso_job_advance (import->job, 0, error))
    return false;
  iso_trace_name_threads (trace);
  import->builder->profile->default_metric = choose_metric (import->builder);
  if (trace->n_incomplete > 0)
    iso_builder_add_problem (
        import->builder, -1, NULL,
        ngettext ("%s event lacks a usable phase, time or length, and was left out",
                  "%s events lack a usable phase, time or length, and were left out",
                  trace->n_incomplete),
        iso_format_count ((gint64) trace->n_incomplete).text);
  return true;
}

const IsoFormat iso_format_chrome_trace = {
  .id = "chrome-trace",
  .title = N_ ("Chrome trace JSON"),
  .recognise = recognise,
  .read = read_trace,
  .joins_sources = true,
};
