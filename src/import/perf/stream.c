#include "import/perf/stream.h"

#include "base/error.h"
#include "base/proc.h"
#include "import/perf/batch.h"
#include "import/perf/late-names.h"
#include "import/perf/scan.h"
#include "import/perf/settled-waits.h"
#include "import/perf/trim.h"
#include "model/builder-copy.h"

#include <glib/gi18n.h>
#include <malloc.h>

/* What comes from two processors at once may be this far out of order. */
#define KEPT_MARGIN (ISO_NANOSECONDS_PER_SECOND / 2)

/* The kernel stamps a record a moment before it can be read. */
#define SETTLING_MARGIN (ISO_NANOSECONDS_PER_SECOND / 10)

struct IsoPerfStream {
  IsoSource source; /* only its name */
  const IsoSource *sources;
  IsoImport import;
  IsoPerfReader reader;
  IsoPerfPart *part;
  IsoPerfScan scan;
  ISO_VECTOR (guint8) unread; /* the stream's bytes from part.start on */

  IsoRunDelayQueue *run_delays;
  IsoTime keep_last;
  IsoTime trimmed_at;
  gsize n_unsettled; /* switches that were left the last time */
};

bool
iso_perf_is_stream (const void *head)
{
  bool swapped;

  return iso_perf_read_pipe_header (head, &swapped);
}

IsoPerfStream *
iso_perf_stream_new (const IsoPerfStreamOptions *options)
{
  static const IsoLoadOptions no_options;
  IsoPerfStream *stream = g_new0 (IsoPerfStream, 1);

  stream->source = (IsoSource){ (char *) options->name, .fd = -1 };
  stream->sources = &stream->source;
  stream->import = (IsoImport){ &stream->sources, 1, options->load ? options->load : &no_options,
                                .builder = iso_builder_new () };
  stream->run_delays = options->run_delays;
  stream->keep_last = options->keep_last;
  iso_perf_reader_init (&stream->reader, &stream->import);
  stream->scan.recording = &stream->reader.recording;
  iso_vector_push (&stream->scan.recording->header.parts, (IsoPerfPart){ &stream->source });
  stream->part = stream->scan.recording->header.parts.data;
  stream->scan.recording->streamed = stream->scan.recording->growing = true;
  stream->scan.recording->starts_at_exec = options->starts_at_exec;
  stream->scan.recording->argument_finder = options->argument_finder;
  stream->scan.recording->attachment = options->keep_last == 0 ? options->attachment : NULL;
  stream->scan.recording->modules.debuginfod = options->debuginfod;
  iso_perf_records_open (&stream->scan.records, stream->part, ISO_PERF_PIPE_HEADER_SIZE);
  return stream;
}

void
iso_perf_stream_free (IsoPerfStream *stream)
{
  iso_perf_records_clear (&stream->scan.records);
  iso_perf_reader_clear (&stream->reader);
  g_clear_pointer (&stream->import.builder, iso_builder_free);
  iso_vector_free (&stream->unread);
  g_free (stream);
}

/* Settling goes through those that it left before. */
static void
settle_if_due (IsoPerfStream *stream)
{
  IsoPerfRecording *recording = &stream->reader.recording;

  if (stream->scan.last_settled_switch == 0 ||
      recording->switches.len <= stream->n_unsettled + stream->n_unsettled / 8)
    return;
  iso_perf_events_finish (&recording->header.events);
  iso_perf_settle_waits (recording, stream->scan.last_settled_switch - SETTLING_MARGIN);
  stream->n_unsettled = recording->switches.len;
}

static void
take_run_delays (IsoPerfStream *stream)
{
  if (stream->run_delays != NULL)
    iso_run_delay_queue_take (stream->run_delays, &stream->reader.recording.run_delays);
}

/* Trimming takes time in proportion to what is kept. */
static void
trim_if_due (IsoPerfStream *stream)
{
  IsoPerfRecording *recording = &stream->reader.recording;
  IsoTime now = MAX (recording->tally.last_time, stream->scan.last_settled_switch);

  if (stream->keep_last == 0 || now - stream->trimmed_at < stream->keep_last / 4 + KEPT_MARGIN)
    return;
  stream->trimmed_at = now;
  take_run_delays (stream);
  iso_perf_trim (recording, now - stream->keep_last - KEPT_MARGIN);

  /* Otherwise the heap stays as large as it was in the busiest moment. */
  malloc_trim (0);
}

/* Otherwise each process that ever generated code would keep a descriptor, or be looked for in
 * every batch. A lost record may make one seem to have ended, so the system has to agree. */
static void
note_ended_writers (IsoPerfRecording *recording)
{
  for (gsize i = 0; i < recording->modules.all.len; i++) {
    IsoPerfModule *module = recording->modules.all.data[i];

    if (module->kind != ISO_PERF_MODULE_JIT || !module->opened)
      continue;

    guint32 space = iso_perf_succession_find (&recording->history.processes, module->pid,
                                              G_MAXINT64, &ISO_PERF_ALWAYS);

    module->writer_ended =
        (space == 0 || recording->history.spaces.data[space].ended_at != 0) &&
        (module->writer_ended || !iso_process_status ((int) module->pid, &(IsoProcessStatus){ 0 }));
  }
}

static bool
read_due_chunks (IsoPerfStream *stream, bool idle, GError **error)
{
  IsoPerfRecording *recording = &stream->reader.recording;
  IsoPerfScan *scan = &stream->scan;
  gsize n_due = idle ? recording->chunks.len : scan->n_settled;
  IsoPerfMoment until = idle ? G_MAXUINT64 : 0;
  IsoPerfChunks later = { 0 };

  if (n_due == 0 && recording->growing)
    return true;
  for (gsize i = 0; i < recording->chunks.len; i++) {
    if (i >= n_due) {
      iso_vector_push (&later, recording->chunks.data[i]);
      continue;
    }
    until = MAX (until, recording->chunks.data[i].last_moment);
    scan->n_held -= recording->chunks.data[i].held.len;
  }
  recording->chunks.len = n_due;
  scan->n_in_rounds -= MIN (scan->n_in_rounds, n_due);
  scan->n_settled = 0;
  if (later.len == 0)
    scan->chunk_end = 0;
  recording->modules.recorded_by = g_get_real_time () * 1000;
  note_ended_writers (recording);
  iso_perf_modules_refresh (&recording->modules, recording->growing);

  bool read = iso_perf_reader_read_batch (&stream->reader, until, error);

  recording->chunks = later;
  return read;
}

bool
iso_perf_stream_catch_up (IsoPerfStream *stream, bool idle, GError **error)
{
  if (stream->reader.recording.header.events.all.len == 0)
    return true;
  if (!read_due_chunks (stream, idle, error))
    return false;
  settle_if_due (stream);
  trim_if_due (stream);
  return true;
}

static bool
scan_unread (IsoPerfStream *stream, GError **error)
{
  IsoPerfPart *part = stream->part;

  part->memory = stream->unread.data;
  part->end = part->start + stream->unread.len;
  for (bool more = true; more;) {
    if (!iso_perf_scan_more (&stream->scan, error))
      return false;
    more = stream->scan.n_held >= ISO_PERF_MAX_HELD_BYTES;
    if (more && !(iso_perf_check_events (&stream->reader.recording, error) &&
                  iso_perf_stream_catch_up (stream, true, error)))
      return false;
  }

  gsize n_read = stream->scan.records.offset - part->start;

  stream->unread.len -= n_read;
  memmove (stream->unread.data, stream->unread.data + n_read, stream->unread.len);
  part->start += n_read;
  return stream->unread.len < ISO_PERF_MAX_HELD_BYTES ||
         iso_fail (error, ISO_ERROR_LIMIT, _ ("%s: a record is larger than the limit of %d MiB"),
                   stream->source.name, (int) (ISO_PERF_MAX_HELD_BYTES >> 20));
}

bool
iso_perf_stream_feed (IsoPerfStream *stream, const void *bytes, gsize length, GError **error)
{
  if (length == 0)
    return true;
  iso_vector_reserve (&stream->unread, stream->unread.len + length);
  memcpy (stream->unread.data + stream->unread.len, bytes, length);
  stream->unread.len += length;
  if (stream->part->start == 0 && stream->unread.len < ISO_PERF_PIPE_HEADER_SIZE)
    return true;
  if (stream->part->start == 0 &&
      !iso_perf_read_pipe_header (stream->unread.data, &stream->part->swapped))
    return iso_fail (error, ISO_ERROR_UNRECOGNISED, _ ("%s: not what “perf record -o -” writes"),
                     stream->source.name);
  return scan_unread (stream, error);
}

/* Describing adds threads that only waited, so what finds the threads is copied with them. */
IsoBuilder *
iso_perf_stream_snapshot (IsoPerfStream *stream)
{
  IsoPerfRecording *recording = &stream->reader.recording;
  const IsoPerfRecording original = *recording;

  if (original.builder->profile->tracks.len == 0)
    return NULL;

  IsoBuilder *copy = iso_builder_copy (original.builder);

  recording->builder = copy;
  recording->threads = iso_id_map_copy (&original.threads);
  recording->n_lives = iso_id_map_copy (&original.n_lives);
  take_run_delays (stream);
  iso_perf_describe (recording);
  iso_id_map_clear (&recording->threads);
  iso_id_map_clear (&recording->n_lives);
  recording->builder = original.builder;
  recording->threads = original.threads;
  recording->n_lives = original.n_lives;
  recording->thread_lives.len = original.thread_lives.len;
  recording->tally = original.tally;
  return copy;
}

IsoBuilder *
iso_perf_stream_end (IsoPerfStream *stream, GError **error)
{
  IsoPerfRecording *recording = &stream->reader.recording;

  recording->growing = false;
  if (!iso_perf_check_events (recording, error) ||
      !iso_perf_stream_catch_up (stream, true, error) ||
      !iso_perf_rename_generated_code (&stream->reader, error))
    return NULL;
  iso_perf_scan_report_damage (&stream->scan, recording->tally.samples);
  take_run_delays (stream);
  iso_perf_describe (recording);
  return g_steal_pointer (&stream->import.builder);
}
