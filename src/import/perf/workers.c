#include "import/perf/workers.h"

#include "base/parallel.h"

#include <glib/gi18n.h>

/* A stream's usual batch takes less time than starting a thread is worth. */
#define CHUNKS_WORTH_SHARING 32

typedef struct {
  IsoPerfRecording *recording;
  IsoPerfWorkers *workers;

  /* A compressed part is one stream, so its chunks take turns at unpacking it. That is quicker than
   * keeping what the scan unpacked, and takes no room. */
  GMutex lock;
  GCond turn_passed;
  gsize turn;
  IsoPerfRecords stream;
} Run;

static IsoPerfWorker *
new_worker (IsoPerfRecording *recording)
{
  IsoPerfWorker *worker = g_new0 (IsoPerfWorker, 1);

  iso_perf_places_init (&worker->places, recording);
  worker->walk.places = &worker->places;
  if (!recording->streamed)
    worker->known_chains = g_new0 (IsoPerfKnownChain, ISO_PERF_N_KNOWN_CHAINS);
  return worker;
}

static void
begin_batch (IsoPerfWorker *worker)
{
  iso_stack_table_init (&worker->stacks);
  iso_vector_extend (&worker->series, 1);
  iso_vector_extend (&worker->n_rows, 1);
}

void
iso_perf_workers_forget_rows (IsoPerfWorkers *workers)
{
  for (gsize i = 0; i < workers->len; i++) {
    IsoPerfWorker *worker = workers->data[i];

    iso_stack_table_clear (&worker->stacks);
    iso_id_hash_clear (&worker->series_index);
    worker->series.len = worker->n_rows.len = worker->last_path.len = 0;
    worker->n_unreadable = 0;
    worker->last_valid = (IsoPerfPeriod){ 0 };
    worker->last_series_id = 0;
  }
}

void
iso_perf_workers_clear (IsoPerfWorkers *workers)
{
  for (gsize i = 0; i < workers->len; i++) {
    IsoPerfWorker *worker = workers->data[i];

    iso_perf_places_clear (&worker->places);
    iso_perf_records_clear (&worker->records);
    iso_vector_free (&worker->series);
    iso_vector_free (&worker->copied);
    iso_vector_free (&worker->walk.path);
    iso_vector_free (&worker->last_path);
    iso_vector_free (&worker->last_stacks);
    iso_vector_free (&worker->n_rows);
    g_free (worker->known_chains);
    g_free (worker);
  }
  iso_vector_free (workers);
}

static bool
next_with_stack (IsoPerfRecords *records, IsoPerfRecord *record)
{
  while (iso_perf_records_next (records, record)) {
    if (iso_perf_record_has_stack (record))
      return true;
  }
  return false;
}

static const IsoPerfPart *
part_of (const Run *run, gsize chunk)
{
  return &run->recording->header.parts.data[run->recording->chunks.data[chunk].part];
}

static void
skip_plain_turns (Run *run)
{
  while (run->turn < run->recording->chunks.len && !part_of (run, run->turn)->compressed)
    run->turn++;
}

static bool
copy_in_turn (Run *run, gsize item, IsoPerfWorker *worker, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&run->lock);
  const IsoPerfPart *part = part_of (run, item);
  IsoPerfRecord record;

  while (run->turn != item)
    g_cond_wait (&run->turn_passed, &run->lock);
  if (run->stream.part != part)
    iso_perf_records_open (&run->stream, part, part->start);
  worker->copied.len = 0;
  for (guint32 n = run->recording->chunks.data[item].n_records;
       n > 0 && next_with_stack (&run->stream, &record); n--) {
    gsize size = PERF_RECORD_HEADER_SIZE + iso_bytes_left (&record.body);

    iso_vector_reserve (&worker->copied, worker->copied.len + size);
    memcpy (worker->copied.data + worker->copied.len, record.body.end - size, size);
    worker->copied.len += size;
  }
  run->turn++;
  skip_plain_turns (run);
  g_cond_broadcast (&run->turn_passed);
  return iso_perf_records_check (&run->stream, error);
}

static bool
read_chunk (gsize item, guint worker_index, void *context, GError **error)
{
  Run *run = context;
  IsoPerfWorker *worker = run->workers->data[worker_index];
  IsoPerfChunk *chunk = &run->recording->chunks.data[item];
  const IsoPerfPart *part = part_of (run, item);
  IsoPerfRecord record;
  guint32 n_read = 0;

  iso_vector_reserve (&chunk->rows, chunk->n_records);
  if (part->compressed && !copy_in_turn (run, item, worker, error))
    return false;
  if (part->compressed || run->recording->streamed) {
    const IsoPerfBytes *held = part->compressed ? &worker->copied : &chunk->held;

    for (IsoBytes bytes = iso_bytes (held->data, held->len, part->swapped);
         iso_perf_take_record (&bytes, &record); n_read++)
      iso_perf_worker_read (worker, chunk, &record, chunk->n_before + n_read);
  } else {
    iso_perf_records_open (&worker->records, part, chunk->offset);
    for (; n_read < chunk->n_records && next_with_stack (&worker->records, &record); n_read++)
      iso_perf_worker_read (worker, chunk, &record, chunk->n_before + n_read);
  }

  /* The file has shrunk or changed since the scan. */
  worker->n_unreadable += chunk->n_records - n_read;
  chunk->worker = worker_index;
  chunk->n_stacks = worker->stacks.parent.len;
  return iso_perf_records_check (&worker->records, error) &&
         iso_job_advance (run->recording->import->job, 1, error);
}

bool
iso_perf_workers_run (IsoPerfWorkers *workers, IsoPerfRecording *recording, GError **error)
{
  Run run = { recording, workers };

  gsize n_chunks = recording->chunks.len;
  bool alone = recording->streamed && n_chunks < CHUNKS_WORTH_SHARING, done = true;

  for (gsize i = 0; i < workers->len; i++)
    iso_perf_places_forget_addresses (&workers->data[i]->places);
  while (workers->len < MIN (alone ? 1 : iso_parallel_n_workers (), n_chunks))
    iso_vector_push (workers, new_worker (recording));
  for (gsize i = 0; i < workers->len; i++)
    begin_batch (workers->data[i]);
  g_mutex_init (&run.lock);
  g_cond_init (&run.turn_passed);
  skip_plain_turns (&run);
  iso_job_begin (recording->import->job, _ ("Unwinding stacks"), recording->chunks.len);

  for (gsize i = 0; alone && done && i < n_chunks; i++)
    done = read_chunk (i, 0, &run, error);
  if (!alone)
    done = iso_parallel_for (n_chunks, read_chunk, &run, error);

  for (gsize i = 0; i < workers->len; i++) {
    recording->tally.unreadable_samples += workers->data[i]->n_unreadable;
    iso_stack_table_drop_index (&workers->data[i]->stacks);
  }
  iso_perf_records_clear (&run.stream);
  g_cond_clear (&run.turn_passed);
  g_mutex_clear (&run.lock);
  return done;
}
