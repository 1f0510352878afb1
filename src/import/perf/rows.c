#include "base/limits.h"
#include "import/perf/workers.h"

#include <xxhash.h>

/* No counter gets this far between two samples, so a larger weight is damage. */
#define MAX_WEIGHT ((guint64) 1 << 52)

static bool
series_matches (const void *table, guint32 id, const void *key)
{
  return memcmp ((const IsoPerfSeries *) table + id, key, sizeof (IsoPerfSeries)) == 0;
}

static guint32
intern_series (IsoPerfWorker *worker, guint32 event, guint64 counter)
{
  IsoPerfSeries *series = &worker->last_series;

  if (G_LIKELY (worker->last_series_id != 0 && series->event == event &&
                series->counter == counter))
    return worker->last_series_id;
  series->event = event;
  series->counter = counter;

  guint64 hash = iso_hash_mix (iso_hash_mix (iso_pair (series->tid, event) ^ series->life) +
                               counter + (series->processor << 48));
  guint32 *id =
      iso_id_hash_place (&worker->series_index, hash, series_matches, worker->series.data, series);

  if (*id == 0) {
    *id = worker->series.len;
    iso_vector_push (&worker->series, *series);
    iso_vector_push (&worker->n_rows, 0);
  }
  worker->last_series_id = *id;
  return *id;
}

static void
enter_thread (IsoPerfWorker *worker, IsoPerfOrigin origin, guint64 n_before)
{
  const IsoPerfRecording *recording = worker->places.recording;
  IsoPerfMoment moment = !iso_perf_is_timed (recording) ? n_before
                         : origin.time > 0              ? MIN (origin.time, G_MAXINT64)
                                                        : G_MAXINT64;
  IsoPerfPeriod *valid = &worker->last_valid;

  worker->walk.moment = moment;
  if (G_LIKELY (origin.tid == worker->last_series.tid && origin.pid == worker->last_series.pid &&
                moment >= valid->from && moment < valid->until))
    return;
  *valid = ISO_PERF_ALWAYS;
  worker->walk.space =
      iso_perf_succession_find (&recording->history.processes, origin.pid, moment, valid);
  worker->last_series_id = 0;
  worker->last_series = (IsoPerfSeries){
    .life = iso_perf_succession_find (&recording->history.threads, origin.tid, moment, valid),
    .pid = origin.pid,
    .tid = origin.tid,
  };
}

static IsoStackId
intern_walk (IsoPerfWorker *worker)
{
  const guint32 *path = worker->walk.path.data;
  gsize depth = worker->walk.path.len, n_shared = MIN (depth, worker->last_path.len), level = 0;

  iso_vector_reserve (&worker->last_path, depth);
  iso_vector_reserve (&worker->last_stacks, depth);
  while (level < n_shared && worker->last_path.data[level] == path[depth - 1 - level])
    level++;

  IsoStackId stack = level > 0 ? worker->last_stacks.data[level - 1] : 0;

  for (; level < depth; level++) {
    stack = iso_stack_table_intern (&worker->stacks, stack, path[depth - 1 - level]);
    worker->last_path.data[level] = path[depth - 1 - level];
    worker->last_stacks.data[level] = stack;
  }
  worker->last_path.len = depth;
  return stack;
}

/* Most chains have been met before. Those with registers or branches are left out, as their stack
 * depends on more. */
static IsoPerfKnownChain
find_stack (IsoPerfWorker *worker, const IsoPerfSample *sample)
{
  IsoPerfWalk *walk = &worker->walk;
  IsoPerfKnownChain *known = NULL;
  XXH128_hash_t hash = { 0 };

  if (worker->known_chains != NULL && sample->register_abi == 0 &&
      iso_bytes_left (&sample->branches) == 0 && iso_bytes_left (&sample->chain) > 0) {
    guint64 seed = iso_hash_mix (iso_hash_mix (sample->ip) ^ iso_pair (walk->space, sample->mode));

    hash = XXH3_128bits_withSeed (sample->chain.at, iso_bytes_left (&sample->chain),
                                  seed ^ (guintptr) sample->origin.event);
    known = &worker->known_chains[hash.high64 % ISO_PERF_N_KNOWN_CHAINS];
    if (known->hash == hash.low64 && walk->moment >= known->valid.from &&
        walk->moment < known->valid.until) {
      walk->deferred = false;
      return *known;
    }
  }
  iso_perf_walk_sample (walk, sample);

  IsoPerfKnownChain found = { hash.low64, walk->valid, intern_walk (worker), walk->flaw };

  if (known != NULL && !walk->deferred)
    *known = found;
  return found;
}

static void
add_row (IsoPerfWorker *worker, IsoPerfChunk *chunk, IsoPerfRow row, const IsoPerfEvent *event,
         guint64 counter)
{
  gsize index = event - worker->places.recording->header.events.all.data;

  row.series = intern_series (worker, index, counter);
  worker->n_rows.data[row.series]++;
  if (worker->walk.deferred)
    iso_vector_push (&chunk->deferred_rows,
                     (IsoPerfDeferral){ worker->walk.cookie, worker->last_series.tid,
                                        chunk->rows.len,
                                        .in_user_code = worker->walk.in_user_code });
  iso_vector_push (&chunk->rows, row);
}

/* sched_waking has four common fields and a name of 16 bytes before the thread's id, and two
 * numbers after it. Any other layout gives 0. The second field has flags for three kinds of
 * interrupt. */
static guint32
woken_thread (IsoBytes fields)
{
  bool usual = iso_bytes_left (&fields) == 36;

  iso_bytes_skip (&fields, 2);

  guint32 by_interrupt = iso_bytes_u8 (&fields) & 0x58 ? ISO_PERF_BY_INTERRUPT : 0;

  iso_bytes_skip (&fields, 21);
  return usual ? iso_bytes_u32 (&fields) | by_interrupt : 0;
}

static bool
precedes_program (const IsoPerfRecording *recording, guint64 time)
{
  return recording->starts_at_exec &&
         (recording->history.first_exec == 0 || time < recording->history.first_exec);
}

static bool
read_sample (IsoPerfWorker *worker, IsoPerfChunk *chunk, const IsoPerfRecord *record,
             guint64 n_before)
{
  const IsoPerfEvents *events = &worker->places.recording->header.events;
  IsoPerfSample sample;

  if (!iso_perf_read_sample (events, record, &sample) || sample.period > MAX_WEIGHT ||
      (sample.origin.time > ISO_MAX_COST && !iso_perf_event_is_summary (sample.origin.event)))
    return false;
  if (G_UNLIKELY (precedes_program (worker->places.recording, sample.origin.time)))
    return true;
  enter_thread (worker, sample.origin, n_before);
  if (worker->last_series.processor != sample.processor) {
    worker->last_series.processor = sample.processor;
    worker->last_series_id = 0;
  }
  IsoPerfKnownChain chain = find_stack (worker, &sample);
  IsoPerfRow row = { (IsoTime) sample.origin.time, sample.period, chain.stack, .flaw = chain.flaw };
  guint64 counter;

  if (G_UNLIKELY (sample.origin.event->wakes))
    row.value = iso_perf_wake_value (woken_thread (sample.raw), sample.period);
  if (iso_bytes_left (&sample.counters) == 0 ||
      !(sample.origin.event->read_format & PERF_READ_ID)) {
    add_row (worker, chunk, row, sample.origin.event, 0);
    return true;
  }
  while (iso_perf_take_counter (&sample, &counter, &row.value)) {
    const IsoPerfEvent *event = iso_perf_events_find (events, counter);

    if (event == NULL || counter == 0 || row.value > ISO_MAX_COST)
      return false;
    add_row (worker, chunk, row, event, counter);
  }
  return true;
}

static void
read_deferred_stack (IsoPerfWorker *worker, IsoPerfChunk *chunk, IsoBytes body, guint64 n_before)
{
  IsoPerfOrigin origin = iso_perf_take_trailer (&worker->places.recording->header.events, &body);
  guint64 cookie = iso_bytes_u64 (&body);

  if (origin.event == NULL)
    return;
  enter_thread (worker, origin, n_before);
  iso_perf_walk_deferred (&worker->walk, iso_bytes_take (&body, iso_bytes_u64 (&body), 8),
                          origin.event);
  iso_vector_push (
      &chunk->deferred_stacks,
      (IsoPerfDeferral){ cookie, origin.tid, intern_walk (worker), worker->walk.flaw });
}

void
iso_perf_worker_read (IsoPerfWorker *worker, IsoPerfChunk *chunk, const IsoPerfRecord *record,
                      guint64 n_before)
{
  if (record->type == PERF_RECORD_CALLCHAIN_DEFERRED)
    read_deferred_stack (worker, chunk, record->body, n_before);
  else if (!read_sample (worker, chunk, record, n_before))
    worker->n_unreadable++;
}
