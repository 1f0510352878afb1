#include "import/perf/batch.h"

#include "base/error.h"
#include "import/perf/processes.h"
#include "import/perf/settled-waits.h"

#include <glib/gi18n.h>

void
iso_perf_reader_init (IsoPerfReader *reader, const IsoImport *import)
{
  *reader = (IsoPerfReader){ { import, import->builder } };
  iso_perf_header_init (&reader->recording.header);
  iso_perf_modules_init (&reader->recording.modules);
  reader->recording.modules.search =
      (IsoSearch){ import->options->sysroot, import->options->debug_dirs };
}

void
iso_perf_chunks_clear (IsoPerfChunks *chunks)
{
  for (gsize i = 0; i < chunks->len; i++) {
    iso_vector_free (&chunks->data[i].held);
    iso_vector_free (&chunks->data[i].rows);
    iso_vector_free (&chunks->data[i].deferred_rows);
    iso_vector_free (&chunks->data[i].deferred_stacks);
  }
  iso_vector_free (chunks);
}

void
iso_perf_reader_clear (IsoPerfReader *reader)
{
  IsoPerfRecording *recording = &reader->recording;

  iso_perf_names_clear (&reader->names);
  iso_perf_workers_clear (&reader->workers);
  iso_perf_kernel_clear (recording);
  iso_perf_chunks_clear (&recording->chunks);
  iso_perf_unfinished_clear (&recording->unfinished);
  iso_vector_free (&recording->switches);
  iso_vector_free (&recording->run_delays);
  iso_perf_settled_waits_clear (recording);
  iso_vector_free (&recording->event_tallies);
  iso_vector_free (&recording->thread_lives);
  iso_id_map_clear (&recording->threads);
  iso_id_map_clear (&recording->n_lives);
  iso_perf_history_clear (&recording->history);
  iso_perf_modules_clear (&recording->modules);
  iso_perf_header_clear (&recording->header);
}

bool
iso_perf_check_events (const IsoPerfRecording *recording, GError **error)
{
  return recording->header.events.all.len > 0 ||
         iso_fail (
             error, ISO_ERROR_DAMAGED,
             _ ("%s: this perf recording ends before it says what was recorded; record again"),
             recording->import->sources[0]->name);
}

/* A stream may declare an event at any time. */
static void
take_new_events (IsoPerfRecording *recording)
{
  iso_perf_events_finish (&recording->header.events);
  iso_vector_extend (&recording->event_tallies, recording->header.events.all.len);
}

bool
iso_perf_reader_read_batch (IsoPerfReader *reader, IsoPerfMoment until, GError **error)
{
  IsoPerfRecording *recording = &reader->recording;

  take_new_events (recording);
  iso_perf_modules_finish (&recording->modules, &recording->header);
  iso_perf_history_replay (&recording->history, until);

  bool read = iso_perf_workers_run (&reader->workers, recording, error) &&
              iso_perf_name_places (&reader->names, recording, &reader->workers, error) &&
              (recording->streamed || iso_perf_modules_check_files (&recording->modules, error)) &&
              iso_perf_add_tracks (recording, &reader->workers, &reader->names, error);

  iso_perf_workers_forget_rows (&reader->workers);
  iso_perf_chunks_clear (&recording->chunks);
  return read;
}

void
iso_perf_describe (IsoPerfRecording *recording)
{
  take_new_events (recording);
  iso_perf_add_metrics (recording);
  iso_perf_note_lifetime (recording);
  iso_perf_add_off_cpu (recording);
  iso_perf_complete_stacks (recording);
  iso_perf_add_processes (recording);
  iso_perf_name_threads (recording);
  iso_perf_add_problems (recording);
  iso_perf_add_facts (recording);
}
