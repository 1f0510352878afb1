/* Checks each record, and keeps it. */

#include "import/collected/state.h"

#include "base/limits.h"

#define MAX_BYTES ((gsize) 512 << 20)

/* A thread that takes up the same loop again within this time is still in one part of it. */
#define PART_GAP_NANOSECONDS 2000

#define ID_KEY ((guint64) 1 << 63)
#define MADE_KEY ((guint64) 1 << 62)

IsoCollected *
iso_collected_new (const IsoCollectedClock *clock, const IsoLoadOptions *options)
{
  IsoCollected *collected = g_new0 (IsoCollected, 1);

  collected->options = options;
  collected->clock = clock;
  iso_vector_push (&collected->sites, (IsoCollectedSite){ { 0 }, g_strdup (""), g_strdup ("") });
  return collected;
}

void
iso_collected_free (IsoCollected *collected)
{
  for (gsize i = 0; i < collected->threads.len; i++) {
    IsoCollectedThread *thread = &collected->threads.data[i];

    for (gsize j = 0; j < thread->spans.len; j++)
      iso_collected_free_arguments (thread->spans.data[j].arguments);
    iso_vector_free (&thread->spans);
    iso_vector_free (&thread->open);
    g_free (thread->name);
    g_free (thread->process_name);
  }
  for (gsize i = 0; i < collected->sites.len; i++) {
    g_free (collected->sites.data[i].first);
    g_free (collected->sites.data[i].second);
    g_free (collected->sites.data[i].quoted);
    g_free (collected->sites.data[i].words);
  }
  for (gsize i = 0; i < collected->events.len; i++)
    iso_collected_free_arguments (collected->events.data[i].arguments);
  iso_vector_free (&collected->threads);
  iso_vector_free (&collected->sites);
  iso_vector_free (&collected->events);
  iso_vector_free (&collected->tallies);
  iso_id_map_clear (&collected->thread_ranks);
  iso_id_map_clear (&collected->site_rows);
  g_clear_pointer (&collected->namer, iso_perf_stream_free);
  g_clear_pointer (&collected->named, iso_profile_unref);
  g_free (collected);
}

/* Counts memory that is about to be taken; false if that is past the limit. */
static bool
reserve_memory (IsoCollected *collected, gsize n_bytes)
{
  bool fits = collected->n_bytes + n_bytes <= MAX_BYTES;

  collected->n_bytes += fits ? n_bytes : 0;
  collected->n_past_limit += !fits;
  return fits;
}

/* ISO_NO_SPAN if there is no room for another. */
static guint32
thread_row (IsoCollected *collected, guint32 pid, guint32 tid)
{
  guint32 rank = iso_id_map_get (&collected->thread_ranks, iso_pair (pid, tid));

  if (rank == 0 && reserve_memory (collected, 4 * sizeof (IsoCollectedThread))) {
    iso_vector_push (&collected->threads,
                     (IsoCollectedThread){ pid, tid, .last_ended = ISO_NO_SPAN });
    rank = *iso_id_map_place (&collected->thread_ranks, iso_pair (pid, tid)) =
        collected->threads.len;
  }
  return rank - 1;
}

/* An id means something in one process, and a loop's key in all. */
static guint64
key_at (const IsoCollectedThread *thread, const IsoCollectedRecord *record, gsize index)
{
  guint64 key = record->size >= 8 * (index + 1) ? record->body[index] : 0;

  return key & ID_KEY ? iso_hash_mix (key ^ thread->pid) | ID_KEY : key;
}

static IsoCollectedSpan *
innermost (IsoCollectedThread *thread)
{
  guint32 index = thread->open.len > 0 ? iso_vector_last (&thread->open) : ISO_NO_SPAN;

  return index != ISO_NO_SPAN ? &thread->spans.data[index] : NULL;
}

static bool
resume_part (IsoCollectedThread *thread, guint64 key)
{
  IsoCollectedSpan *last =
      thread->last_ended != ISO_NO_SPAN ? &thread->spans.data[thread->last_ended] : NULL;

  if (last == NULL || last->site != 0 || last->key != key || last->unfinished ||
      thread->now - last->end > PART_GAP_NANOSECONDS)
    return false;
  last->end = ISO_STILL_OPEN;
  iso_vector_push (&thread->open, thread->last_ended);
  return true;
}

static inline bool
begin_span (IsoCollected *collected, IsoCollectedThread *thread, guint32 site, guint64 key)
{
  guint16 depth = thread->open.len;

  if (depth == ISO_COLLECT_MAX_DEPTH)
    return false;
  if (site == 0 && resume_part (thread, key)) {
    /* It is open again. */
  } else if (depth > 0 && innermost (thread) == NULL) {
    collected->n_past_limit++;
    iso_vector_push (&thread->open, ISO_NO_SPAN);
  } else if (reserve_memory (collected, sizeof (IsoCollectedSpan))) {
    iso_vector_push (&thread->open, thread->spans.len);
    iso_vector_push (&thread->spans,
                     (IsoCollectedSpan){ thread->now, ISO_STILL_OPEN, key, NULL, site, depth });
  } else {
    iso_vector_push (&thread->open, ISO_NO_SPAN);
  }
  thread->last_ended = ISO_NO_SPAN;
  return true;
}

static inline void
end_span (IsoCollectedThread *thread, bool unfinished)
{
  IsoCollectedSpan *span = innermost (thread);

  thread->last_ended = thread->open.data[--thread->open.len];
  if (span != NULL) {
    span->end = thread->now;
    span->unfinished = unfinished;
  }
}

static IsoCollectedEvent *
add_event (IsoCollected *collected, IsoCollectedThread *thread, const IsoCollectedRecord *record,
           guint64 key)
{
  if (!reserve_memory (collected, sizeof (IsoCollectedEvent)))
    return NULL;
  iso_vector_push (&collected->events,
                   (IsoCollectedEvent){ record->time, record->kind,
                                        thread - collected->threads.data, record->site, key });
  return &iso_vector_last (&collected->events);
}

static void
add_argument (IsoCollected *collected, IsoCollectedThread *thread, const IsoCollectedRecord *record)
{
  guint64 key = key_at (thread, record, 0);
  IsoCollectedSpan *span = innermost (thread);
  IsoCollectedArguments **arguments = NULL;

  if (span != NULL && (key == 0 || key == span->key)) {
    arguments = reserve_memory (collected, 0) ? &span->arguments : NULL;
  } else if (key != 0 || thread->open.len == 0) {
    IsoCollectedEvent *event = add_event (collected, thread, record, key);

    arguments = event != NULL ? &event->arguments : NULL;
  }
  if (arguments != NULL)
    collected->n_bytes +=
        iso_collected_add_argument (arguments, record->site, record->body + 1, record->size - 8);
}

static void
add_relation (IsoCollected *collected, IsoCollectedThread *thread, const IsoCollectedRecord *record)
{
  guint64 key = key_at (thread, record, 0);
  IsoCollectedSpan *span = key == 0 ? innermost (thread) : NULL;

  if (span != NULL && span->site != 0) {
    if (span->key == 0)
      span->key = ++collected->n_made_keys | MADE_KEY;
    key = span->key;
  }

  IsoCollectedEvent *event = key != 0 ? add_event (collected, thread, record, key) : NULL;

  if (event != NULL)
    event->other_key = key_at (thread, record, 1);
}

static char *
copy_text (const void *bytes, gsize size)
{
  return g_utf8_make_valid (bytes, (gssize) strnlen (bytes, MIN (size, ISO_COLLECT_MAX_TEXT)));
}

static bool
add_site (IsoCollected *collected, const IsoCollectedRecord *record)
{
  IsoCollectedSite site = { { record->body[0], record->body[1] } };
  const char *rest = (const char *) (record->body + 2);
  gsize size = record->size - sizeof site.head;
  bool is_code = site.head.kind >= ISO_COLLECT_SITE_FUNCTION;

  if (record->site == 0 || iso_id_map_get (&collected->site_rows, record->site) != 0 ||
      site.head.kind == 0 || site.head.kind > ISO_COLLECT_SITE_OPENCV_LOOP ||
      (is_code && size > 8 * ISO_COLLECT_MAX_FRAMES))
    return false;
  if (!reserve_memory (collected, 4 * sizeof site + size))
    return true;

  gsize length = is_code ? 0 : strnlen (rest, size);

  site.first = site.head.kind == ISO_COLLECT_SITE_SEGMENT
                   ? g_strndup (rest, MIN (length, ISO_COLLECT_MAX_TEXT))
                   : copy_text (rest, length);
  site.second =
      !is_code && length < size ? copy_text (rest + length + 1, size - length - 1) : g_strdup ("");
  collected->summary.has_opencv_marks |= site.head.kind == ISO_COLLECT_SITE_OPENCV;
  site.n_words = is_code ? size / 8 : 0;
  site.words = g_memdup2 (rest, 8 * site.n_words);
  *iso_id_map_place (&collected->site_rows, record->site) = collected->sites.len;
  iso_vector_push (&collected->sites, site);
  return true;
}

static void
set_name (char **name, const IsoCollectedRecord *record)
{
  g_free (*name);
  *name = copy_text (record->body, record->size);
}

static void
add_counter_change (IsoCollected *collected, IsoCollectedThread *thread,
                    const IsoCollectedRecord *record)
{
  IsoCollectedEvent *event = add_event (collected, thread, record, 0);

  if (event != NULL)
    memcpy (&event->value, record->body, sizeof event->value);
}

/* False if it is damaged. */
static bool
add_record (IsoCollected *collected, IsoCollectedThread *thread, const IsoCollectedRecord *record)
{

  switch (record->kind) {
  case ISO_COLLECT_BEGIN:
    return record->site != 0 &&
           begin_span (collected, thread, record->site, key_at (thread, record, 0));
  case ISO_COLLECT_PART:
    return begin_span (collected, thread, 0, key_at (thread, record, 0));
  case ISO_COLLECT_OVERLAP_BEGIN:
  case ISO_COLLECT_OVERLAP_END:
  case ISO_COLLECT_MARK:
  case ISO_COLLECT_PAUSE:
  case ISO_COLLECT_RESUME:
    collected->summary.was_paused |= record->kind == ISO_COLLECT_PAUSE;
    add_event (collected, thread, record, key_at (thread, record, 0));
    return true;
  case ISO_COLLECT_ARGUMENT:
    add_argument (collected, thread, record);
    return true;
  case ISO_COLLECT_CHILD_OF:
  case ISO_COLLECT_RELATED_TO:
    add_relation (collected, thread, record);
    return true;
  case ISO_COLLECT_COUNTER_SET:
  case ISO_COLLECT_COUNTER_ADD:
    add_counter_change (collected, thread, record);
    return true;
  case ISO_COLLECT_THREAD_NAME:
    set_name (&thread->name, record);
    return true;
  case ISO_COLLECT_PROCESS_NAME:
    set_name (&thread->process_name, record);
    return true;
  case ISO_COLLECT_SITE:
    return add_site (collected, record);
  default:
    return false;
  }
}

void
iso_collected_add_records (IsoCollected *collected, const IsoCollectOrigin *origin,
                           bool starts_chunk, const guint64 *words, gsize n_words)
{
  guint32 index = thread_row (collected, origin->pid, origin->tid);

  if (index == ISO_NO_SPAN)
    return;

  IsoCollectedThread *thread = &collected->threads.data[index];

  collected->summary.n_bytes += 8 * n_words;
  while (starts_chunk && thread->open.len > origin->depth)
    end_span (thread, true);
  for (const guint64 *end = words + n_words; words < end;) {
    IsoCollectedRecord record;
    bool is_whole = iso_collected_take_record (&words, end, collected->clock, &record);

    /* A frame that is submitted afterwards has earlier times. */
    thread->now = MAX (thread->now, record.time);
    if (record.kind == ISO_COLLECT_END) {
      if (thread->open.len > 0)
        end_span (thread, false);
    } else if (!is_whole || !add_record (collected, thread, &record)) {
      collected->n_damaged++;
      return;
    }
  }
}

void
iso_collected_set_tally (IsoCollected *collected, guint32 index, guint32 pid, guint32 tid,
                         guint32 site, guint64 count)
{
  guint32 thread = thread_row (collected, pid, tid);

  if (thread == ISO_NO_SPAN || index >= ISO_COLLECT_N_TALLIES)
    return;
  iso_vector_extend (&collected->tallies, index + 1);
  collected->tallies.data[index] =
      (IsoCollectedTally){ thread, site, MIN (count, ISO_MAX_COST / 2 / ISO_COLLECT_N_TALLIES) };
}

void
iso_collected_set_losses (IsoCollected *collected, guint64 n_dropped, guint64 n_foreign_times)
{
  collected->n_dropped = MIN (n_dropped, ISO_MAX_COST);
  collected->n_foreign_times = MIN (n_foreign_times, ISO_MAX_COST);
}

IsoCollectedSummary
iso_collected_summary (const IsoCollected *collected)
{
  IsoCollectedSummary summary = collected->summary;

  summary.is_empty = collected->events.len == 0 && collected->n_dropped == 0 &&
                     collected->n_damaged == 0 && collected->n_foreign_times == 0;
  for (gsize i = 0; i < collected->threads.len && summary.is_empty; i++)
    summary.is_empty =
        collected->threads.data[i].spans.len == 0 && collected->threads.data[i].name == NULL;
  return summary;
}
