/* The Firefox Profiler's JSON: the processed format, which samply writes too, and Gecko's. */
#include "import/firefox/stacks.h"
#include "import/firefox/table.h"
#include "import/json/document.h"
#include "import/json/values.h"
#include "import/node-tree.h"
#include "import/scan.h"
#include "import/slices/nesting.h"
#include "import/units.h"

#include <glib/gi18n.h>

#define MILLISECONDS 6 /* decimals, to nanoseconds */

enum { INSTANT, INTERVAL, INTERVAL_START, INTERVAL_END };

/* The root, or one of the child processes that Gecko's format nests in it. */
typedef struct {
  IsoText meta;
  IsoText threads;
  IsoText children;
  IsoText shared;
  IsoFirefoxTables tables;
} Process;

typedef struct {
  IsoText name;
  IsoText process_name;
  IsoText pid;
  IsoText tid;
  IsoText samples;
  IsoText markers;
  IsoFirefoxTables tables;
} Thread;

typedef struct {
  IsoBuilder *builder;
  IsoBinaries *binaries;
  IsoNesting nesting;
  IsoNamedUnit cpu_unit;
  IsoTime started;     /* the root's Unix time */
  IsoTime shift;       /* how much later the process at hand started */
  IsoIdMap n_with_ids; /* how many threads had each pair of ids */
  gsize n_undefined;
} Reader;

static bool
is_time (IsoTime time)
{
  return time >= -ISO_LONGEST_SLICE && time <= ISO_LONGEST_SLICE;
}

/* Leaves none unless every sample has one. */
static void
check_times (IsoNumbers *times, bool are_deltas, gsize n_samples)
{
  for (gsize i = 0; i < times->len; i++) {
    if (are_deltas && i > 0 && is_time (times->data[i]))
      times->data[i] += times->data[i - 1];
    if (!is_time (times->data[i]))
      times->len = 0;
  }
  if (times->len < n_samples)
    times->len = 0;
}

static IsoTrack *
get_track (Reader *reader, IsoThreadId thread, const char *name, IsoUnit unit)
{
  IsoBuilder *builder = reader->builder;

  return iso_builder_track (
      builder, thread,
      iso_builder_metric (builder, iso_builder_string (builder, name), unit, ISO_EVIDENCE_SAMPLES));
}

static void
add_sample (const Reader *reader, IsoTrack *track, const IsoNumbers *times, gsize row,
            IsoStackId stack, IsoCost weight)
{
  if (times->len > 0)
    iso_track_add_timed (track, times->data[row] + reader->shift, stack, weight);
  else
    iso_track_add (track, stack, weight);
}

/* A sample is taken whether or not its thread runs, and says how much CPU time that has used since
 * the one before. */
static void
add_samples (Reader *reader, IsoThreadId thread, IsoText samples, const IsoIds *stacks)
{
  IsoText kind = iso_json_find_member (samples, "weightType");
  bool traced = iso_text_equals (kind, "\"tracing-ms\""),
       bytes = iso_text_equals (kind, "\"bytes\"");
  g_auto (IsoNumbers) rows = { 0 }, moments = { 0 }, deltas = { 0 }, weights = { 0 }, cpu = { 0 };
  const IsoFirefoxColumn columns[] = { { "time", MILLISECONDS, &moments },
                                       { "timeDeltas", MILLISECONDS, &deltas },
                                       { "stack", 0, &rows },
                                       { "weight", traced ? MILLISECONDS : 0, &weights },
                                       { "threadCPUDelta", reader->cpu_unit.decimals, &cpu } };

  iso_firefox_columns (samples, columns, G_N_ELEMENTS (columns));

  IsoNumbers *times = deltas.len > 0 ? &deltas : &moments;
  IsoTrack *track = get_track (reader, thread,
                               traced  ? "sampled-time"
                               : bytes ? "bytes"
                                       : "samples",
                               traced  ? ISO_UNIT_NANOSECONDS
                               : bytes ? ISO_UNIT_BYTES
                                       : ISO_UNIT_COUNT);
  IsoTrack *cpu_track = NULL;

  check_times (times, deltas.len > 0, rows.len);
  iso_vector_reserve (&track->stack, rows.len);
  iso_vector_reserve (&track->weight, rows.len);
  iso_vector_reserve (&track->time, times->len);

  for (gint64 i = 0; i < (gint64) rows.len && iso_builder_goes_on (reader->builder); i++) {
    IsoStackId stack = iso_firefox_id (stacks, rows.data[i]);
    IsoCost weight = iso_firefox_cell (&weights, i), used = iso_firefox_cell (&cpu, i);

    if (rows.data[i] == ISO_UNKNOWN)
      continue;
    if (stack == 0) {
      reader->n_undefined++;
      stack = iso_builder_stack (reader->builder, 0, iso_node_tree_missing_frame (reader->builder));
    }
    add_sample (reader, track, times, i, stack, weight != ISO_UNKNOWN ? weight : 1);
    if (used <= 0 || reader->cpu_unit.unit != ISO_UNIT_NANOSECONDS)
      continue;
    if (cpu_track == NULL)
      cpu_track = get_track (reader, thread, "cpu-time", ISO_UNIT_NANOSECONDS);
    add_sample (reader, cpu_track, times, i, stack, used);
  }
}

/* An end belongs to the latest start of its name. */
static void
add_markers (Reader *reader, IsoThreadId thread, IsoText markers, const IsoIds *strings)
{
  IsoBuilder *builder = reader->builder;
  g_auto (IsoNumbers) names = iso_firefox_column (markers, "name", 0);
  g_auto (IsoNumbers) phases = iso_firefox_column (markers, "phase", 0);
  g_auto (IsoNumbers) starts = iso_firefox_column (markers, "startTime", MILLISECONDS);
  g_auto (IsoNumbers) ends = iso_firefox_column (markers, "endTime", MILLISECONDS);
  g_auto (IsoIdMap) latest = { 0 }; /* by name: the row, plus two, or 1 once it is closed */
  g_auto (IsoSlices) slices = { 0 };

  for (gint64 i = 0; i < (gint64) names.len && iso_builder_goes_on (builder); i++) {
    IsoStringId name = iso_firefox_id (strings, names.data[i]);
    gint64 phase = iso_firefox_cell (&phases, i);
    IsoTime start = iso_firefox_cell (&starts, i), end = iso_firefox_cell (&ends, i);

    if (phase == INTERVAL_END)
      start = iso_firefox_cell (&starts, (gint64) iso_id_map_get (&latest, name) - 2);
    if (phase == INTERVAL_START || phase == INTERVAL_END)
      *iso_id_map_place (&latest, name) = phase == INTERVAL_START ? i + 2 : 1;
    if (phase == INSTANT && is_time (start)) {
      iso_vector_push (&builder->profile->marks, (IsoMark){ start + reader->shift, thread, name });
    } else if (phase != INTERVAL_START && is_time (start) && is_time (end) && start <= end) {
      IsoFrame frame = { .function = iso_builder_function (builder, name, 0, 0) };

      iso_vector_push (&slices, (IsoSlice){ start + reader->shift, end + reader->shift,
                                            iso_builder_frame (builder, frame), .group = 1 });
    }
  }
  if (slices.len > 0)
    iso_nesting_add_async (&reader->nesting, thread, iso_builder_string (builder, "Markers"),
                           &slices);
}

/* samply writes "4711.1" for what an id became after an exec. */
static gint64
read_id (IsoText value)
{
  IsoText digits = iso_json_unquote (value);
  guint64 id;

  return iso_text_take_decimal (&digits, &id) && id <= G_MAXINT64 ? (gint64) id : ISO_UNKNOWN;
}

/* Each of the file's threads stays one of its own, so an id that comes again is another part. */
static IsoThreadId
add_thread (Reader *reader, const Thread *thread)
{
  IsoBuilder *builder = reader->builder;
  IsoThread identity = { read_id (thread->pid), read_id (thread->tid),
                         .name = iso_json_intern (builder, thread->name),
                         .process_name = iso_json_intern (builder, thread->process_name) };
  guint32 n_met = ++*iso_id_map_place (&reader->n_with_ids, iso_pair (identity.pid, identity.tid));

  identity.part = n_met > 1 ? n_met : 0;
  return iso_builder_thread (builder, identity);
}

static bool
has_rows (IsoText table, const char *column)
{
  IsoText rows = iso_json_find_member (table, column), first;

  if (iso_text_is_empty (rows))
    rows = iso_json_find_member (table, "data");
  return iso_json_next_item (&rows, &first);
}

static void
read_thread (Reader *reader, const Thread *thread, const IsoFirefoxRows *shared)
{
  const IsoFirefoxTables *tables = &thread->tables;
  IsoFirefoxRows rows = *shared, own = { 0 };

  if (!has_rows (thread->samples, "stack") && !has_rows (thread->markers, "name"))
    return;
  if (!iso_text_is_empty (tables->strings))
    rows.strings = own.strings = iso_firefox_read_strings (reader->builder, tables->strings);
  if (!iso_text_is_empty (tables->libraries)) {
    iso_firefox_read_libraries (&own, reader->builder, tables->libraries);
    rows.libraries = own.libraries;
  }
  if (!iso_text_is_empty (tables->stacks))
    rows.stacks = own.stacks =
        iso_firefox_read_stacks (&rows, tables, reader->builder, reader->binaries);

  IsoThreadId id = add_thread (reader, thread);

  add_samples (reader, id, thread->samples, &rows.stacks);
  add_markers (reader, id, thread->markers, &rows.strings);
  iso_firefox_rows_clear (&own);
}

static IsoTime
read_start (IsoText meta)
{
  IsoTime start;

  return iso_json_scale (iso_json_find_member (meta, "startTime"), MILLISECONDS, &start) &&
                 start > 0
             ? start
             : 0;
}

static void
read_process (Reader *reader, Process *process)
{
  IsoFirefoxTables *tables = &process->tables;
  IsoFirefoxRows shared = { 0 };
  IsoTime start = read_start (process->meta);
  Thread thread = { 0 };
  const IsoJsonPick *picks = ISO_JSON_PICKS (
      { "name", &thread.name }, { "processName", &thread.process_name }, { "pid", &thread.pid },
      { "tid", &thread.tid }, { "samples", &thread.samples }, { "markers", &thread.markers },
      ISO_FIREFOX_TABLE_PICKS (&thread.tables));

  reader->shift = start > 0 && is_time (start - reader->started) ? start - reader->started : 0;
  iso_json_take_object (&process->shared, ISO_JSON_PICKS (ISO_FIREFOX_TABLE_PICKS (tables)));
  iso_firefox_read_libraries (&shared, reader->builder, tables->libraries);
  shared.strings = iso_firefox_read_strings (reader->builder, tables->strings);
  shared.stacks = iso_firefox_read_stacks (&shared, tables, reader->builder, reader->binaries);
  for (; iso_json_next_object (&process->threads, picks) && iso_builder_goes_on (reader->builder);
       thread = (Thread){ 0 }) {
    thread.tables.sources = tables->sources;
    read_thread (reader, &thread, &shared);
  }
  iso_firefox_rows_clear (&shared);
}

static bool
take_process (IsoText *text, Process *process)
{
  return iso_json_take_object (
      text, ISO_JSON_PICKS ({ "meta", &process->meta }, { "threads", &process->threads },
                            { "processes", &process->children }, { "shared", &process->shared },
                            { "libs", &process->tables.libraries }));
}

static void
describe (Reader *reader, IsoText meta)
{
  IsoBuilder *builder = reader->builder;
  IsoText unit =
      iso_json_find_member (iso_json_find_member (meta, "sampleUnits"), "threadCPUDelta");

  reader->cpu_unit =
      iso_unit_from_name (iso_profile_string (builder->profile, iso_json_intern (builder, unit)));
  reader->started = read_start (meta);
  iso_builder_add_fact (
      builder, N_ ("Name"),
      iso_profile_string (builder->profile,
                          iso_json_intern (builder, iso_json_find_member (meta, "product"))));
}

static bool
read_firefox (const IsoImport *import, GError **error)
{
  g_auto (IsoJsonDocument) document = { 0 };
  ISO_AUTO_VECTOR (Process) processes = { 0 };

  if (!iso_json_document_read (&document, import, error))
    return false;

  g_autoptr (IsoBinaries) binaries = iso_binaries_new (import);
  Reader reader = { import->builder, binaries, { import->builder, ISO_LATEST_TIME } };

  iso_vector_extend (&processes, 1);

  bool taken = take_process (&document.unread, &processes.data[0]);

  describe (&reader, processes.data[0].meta);
  for (gsize i = 0; i < processes.len && iso_builder_goes_on (import->builder); i++) {
    Process process = processes.data[i];

    for (IsoText child; iso_json_next_item (&process.children, &child);) {
      iso_vector_extend (&processes, processes.len + 1);
      take_process (&child, &iso_vector_last (&processes));
    }
    read_process (&reader, &process);
  }
  iso_node_tree_report_missing (import->builder, reader.n_undefined);
  iso_binaries_report (binaries);
  iso_nesting_clear (&reader.nesting);
  iso_id_map_clear (&reader.n_with_ids);
  return iso_json_document_check (&document, taken, error);
}

/* Its tables may be too long for more than the description to be in the head. */
static bool
recognise (IsoText head)
{
  static const char *const keys[] = { "meta", "libs", "threads", NULL };
  static const char *const signs[] = { "\"preprocessedProfileVersion\"", "\"stackTable\"",
                                       "\"stackwalk\"", "\"breakpadId\"", NULL };

  return iso_json_root_has_key (head, keys) && iso_json_head_mentions (head, signs);
}

const IsoFormat iso_format_firefox = {
  .id = "firefox",
  .title = N_ ("samply and Firefox Profiler JSON"),
  .recognise = recognise,
  .read = read_firefox,
};
