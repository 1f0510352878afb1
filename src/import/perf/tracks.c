#include "import/perf/naming.h"

#include <glib/gi18n.h>

/* Where the rows of one worker's series go. */
typedef struct {
  IsoTrack *track;
  guint32 counter; /* one of the totals, plus one */
  bool timed;
  bool at_switch;
} Outlet;

typedef struct {
  const IsoPerfWorker *worker;
  const guint32 *places;
  IsoIds stacks; /* the profile's for each of the worker's, as far as chunks have come */
  Outlet *outlets;
} Inlet;

typedef struct {
  IsoPerfRecording *recording;
  const IsoPerfNames *names;
  ISO_VECTOR (Inlet) inlets;
  IsoIds metrics; /* of each event */
  IsoIdMap track_sizes;
  IsoIdMap counters;
  IsoIdMap thread_counters;
  ISO_VECTOR (guint64) totals;
  IsoIdMap user_stacks; /* by deferral */
  IsoIds kernel_frames;
} Merge;

static guint64
deferral_key (const IsoPerfDeferral *deferral)
{
  return iso_hash_mix (deferral->cookie) ^ deferral->tid;
}

static void
add_stacks (Merge *merge, const IsoPerfChunk *chunk)
{
  Inlet *inlet = &merge->inlets.data[chunk->worker];
  const IsoStackTable *own = &inlet->worker->stacks;
  const IsoPerfNames *names = merge->names;

  for (IsoStackId id = inlet->stacks.len; id < chunk->n_stacks; id++) {
    IsoStackId stack = inlet->stacks.data[own->parent.data[id]];
    guint32 place = inlet->places[own->frame.data[id]];

    for (guint32 i = names->first_frame.data[place]; i < names->first_frame.data[place + 1]; i++)
      stack = iso_builder_stack (merge->recording->builder, stack, names->frames.data[i]);
    iso_vector_push (&inlet->stacks, stack);
  }
  for (gsize i = 0; i < chunk->deferred_stacks.len; i++) {
    const IsoPerfDeferral *deferral = &chunk->deferred_stacks.data[i];

    if (inlet->stacks.data[deferral->subject] != 0)
      *iso_id_map_place (&merge->user_stacks, deferral_key (deferral)) =
          inlet->stacks.data[deferral->subject];
  }
}

/* Puts a sample's kernel frames on top of the user stack that came later. */
static IsoStackId
complete_stack (Merge *merge, IsoStackId kernel_stack, const IsoPerfDeferral *deferral)
{
  IsoBuilder *builder = merge->recording->builder;
  const IsoStackTable *stacks = &builder->profile->stacks;
  IsoStackId stack = iso_id_map_get (&merge->user_stacks, deferral_key (deferral));

  if (stack == 0)
    stack = iso_builder_stack (
        builder, 0,
        merge->names->frames.data[merge->names->first_frame
                                      .data[merge->inlets.data[0].places[ISO_PERF_TRUNCATED]]]);
  merge->kernel_frames.len = 0;
  for (; kernel_stack != 0; kernel_stack = stacks->parent.data[kernel_stack])
    iso_vector_push (&merge->kernel_frames, stacks->frame.data[kernel_stack]);
  for (gsize i = merge->kernel_frames.len; i-- > 0;)
    stack = iso_builder_stack (builder, stack, merge->kernel_frames.data[i]);
  return stack;
}

/* A counter that threads inherit keeps a total for each. */
static guint32
find_total (Merge *merge, const IsoPerfSeries *series, const IsoPerfEvent *event)
{
  guint32 *counter = iso_id_map_place (&merge->counters, series->counter);

  if (*counter == 0)
    *counter = merge->counters.n_used;

  guint32 *total = iso_id_map_place (&merge->thread_counters,
                                     iso_pair (*counter, event->inherited ? series->tid : 0));

  if (*total == 0) {
    iso_vector_push (&merge->totals, 0);
    *total = merge->totals.len;
  }
  return *total;
}

static Outlet
open_outlet (Merge *merge, const IsoPerfSeries *series, gsize n_rows)
{
  IsoPerfRecording *recording = merge->recording;
  const IsoPerfEvent *event = &recording->header.events.all.data[series->event];
  IsoThreadId thread = iso_perf_thread (recording, series->life, series->pid, series->tid);
  IsoTrack *track =
      iso_builder_track (recording->builder, thread, merge->metrics.data[series->event]);
  Outlet outlet = { track, series->counter != 0 ? find_total (merge, series, event) : 0,
                    (event->sample_type & PERF_SAMPLE_TIME) && !iso_perf_event_is_summary (event),
                    recording->tally.switches > 0 && iso_perf_event_is_switch (event) };

  /* Growing step by step would copy a long track over and over. */
  guint32 *n_expected = iso_id_map_place (&merge->track_sizes, (guintptr) track);

  *n_expected += n_rows;
  iso_vector_reserve (&track->stack, *n_expected);
  iso_vector_reserve (&track->weight, *n_expected);
  if (outlet.timed)
    iso_vector_reserve (&track->time, *n_expected);
  return outlet;
}

static inline void
add_row (Merge *merge, Inlet *inlet, const IsoPerfRow *row, IsoStackId stack)
{
  IsoPerfRecording *recording = merge->recording;
  const IsoPerfSeries *series = &inlet->worker->series.data[row->series];
  Outlet *outlet = &inlet->outlets[row->series];
  IsoCost weight = (IsoCost) row->value;

  if (G_UNLIKELY (outlet->track == NULL))
    *outlet = open_outlet (merge, series, inlet->worker->n_rows.data[row->series]);
  if (outlet->counter != 0) {
    guint64 *total = &merge->totals.data[outlet->counter - 1];

    /* A total that fell belongs to a new thread with an old id. */
    weight -= row->value >= *total ? (IsoCost) *total : 0;
    *total = row->value;
    if (weight == 0)
      return;
  }
  if (outlet->timed) {
    iso_vector_push (&outlet->track->time, row->time);
    recording->tally.last_time = MAX (recording->tally.last_time, row->time);
  }
  iso_track_add (outlet->track, stack, weight);
  if (outlet->at_switch)
    iso_vector_push (&recording->switches, (IsoPerfSwitch){ row->time, series->pid, series->tid,
                                                            ISO_PERF_SWITCH_SAMPLE, stack });
  if (outlet->track->metric == recording->builder->profile->default_metric)
    recording->tally.flawed[row->flaw] += (double) weight;
}

static void
add_rows (Merge *merge, IsoPerfChunk *chunk)
{
  Inlet *inlet = &merge->inlets.data[chunk->worker];
  gsize n_completed = 0;

  for (gsize i = 0; i < chunk->rows.len; i++) {
    IsoStackId stack = inlet->stacks.data[chunk->rows.data[i].stack];

    if (n_completed < chunk->deferred_rows.len &&
        chunk->deferred_rows.data[n_completed].subject == i)
      stack = complete_stack (merge, stack, &chunk->deferred_rows.data[n_completed++]);
    add_row (merge, inlet, &chunk->rows.data[i], stack);
  }
  iso_vector_free (&chunk->rows);
}

static void
merge_clear (Merge *merge)
{
  for (gsize i = 0; i < merge->inlets.len; i++) {
    iso_vector_free (&merge->inlets.data[i].stacks);
    g_free (merge->inlets.data[i].outlets);
  }
  iso_vector_free (&merge->inlets);
  iso_vector_free (&merge->metrics);
  iso_vector_free (&merge->totals);
  iso_vector_free (&merge->kernel_frames);
  iso_id_map_clear (&merge->track_sizes);
  iso_id_map_clear (&merge->counters);
  iso_id_map_clear (&merge->thread_counters);
  iso_id_map_clear (&merge->user_stacks);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Merge, merge_clear)

bool
iso_perf_add_tracks (IsoPerfRecording *recording, const IsoPerfWorkers *workers,
                     const IsoPerfNames *names, GError **error)
{
  g_auto (Merge) merge = { recording, names };
  IsoJob *job = recording->import->job;

  for (gsize i = 0; i < workers->len; i++) {
    iso_vector_push (&merge.inlets,
                     (Inlet){ workers->data[i], names->of_worker.data[i].data,
                              .outlets = g_new0 (Outlet, workers->data[i]->series.len) });
    iso_vector_extend (&merge.inlets.data[i].stacks, 1);
  }
  iso_perf_add_metrics (recording, workers, &merge.metrics);
  iso_job_begin (job, _ ("Adding up"), recording->chunks.len);
  for (gsize i = 0; i < recording->chunks.len; i++) {
    add_stacks (&merge, &recording->chunks.data[i]);
    if (!iso_job_advance (job, 1, error))
      return false;
  }
  for (gsize i = 0; i < recording->chunks.len; i++)
    add_rows (&merge, &recording->chunks.data[i]);
  return true;
}
