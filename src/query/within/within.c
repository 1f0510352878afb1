#include "query/within/within.h"

typedef struct {
  IsoThreadId thread;
  IsoPeriod time;
} Place;

/* Work that one place handed to another. */
typedef struct {
  Place from;
  Place to;
  guint32 visit; /* the last search that took it */
} Handed;

struct IsoWithinFinder {
  const IsoRestacking *restacking;
  ISO_VECTOR (Handed) handed; /* by the thread and the start of `from` */
  guint32 n_searches;
};

static Place
place_of (const IsoProfile *profile, IsoSpanRef span)
{
  const IsoLane *lane = profile->lanes.data[span.lane];
  const IsoSpanRow *row = &lane->rows.data[span.depth];

  return (Place){ lane->thread, { row->start.data[span.index], row->end.data[span.index] } };
}

static int
compare_places (gconstpointer a, gconstpointer b, gpointer unused)
{
  const Place *x = a, *y = b;

  return x->thread != y->thread ? ISO_COMPARE (x->thread, y->thread)
                                : ISO_COMPARE (x->time.from, y->time.from);
}

/* What no link records, joining has inferred sample by sample. */
static void
add_inferred (IsoWithinFinder *self, const IsoTrack *track, const guint32 *callers)
{
  bool lasts = self->restacking->profile->metrics.data[track->metric].flags & ISO_METRIC_WAITING;

  for (gsize i = 0; i < track->time.len; i++) {
    IsoTime time = track->time.data[i];

    if (callers[i] != 0)
      iso_vector_push (
          &self->handed,
          (Handed){ { callers[i] - 1, { time, time } },
                    { track->thread, { time, time + (lasts ? track->weight.data[i] : 1) } } });
  }
}

IsoWithinFinder *
iso_within_finder_new (const IsoRestacking *restacking)
{
  const IsoProfile *profile = restacking->profile;
  IsoWithinFinder *self = g_new0 (IsoWithinFinder, 1);

  self->restacking = restacking;
  for (gsize i = 0; i < profile->links.len; i++) {
    const IsoLink *link = &profile->links.data[i];

    if (link->kind == ISO_LINK_STARTS)
      iso_vector_push (&self->handed,
                       (Handed){ place_of (profile, link->from), place_of (profile, link->to) });
  }
  for (gsize i = 0; i < profile->tracks.len; i++) {
    if (restacking->callers[i] != NULL)
      add_inferred (self, profile->tracks.data[i], restacking->callers[i]);
  }
  iso_vector_sort (&self->handed, compare_places, NULL);
  return self;
}

void
iso_within_finder_free (IsoWithinFinder *self)
{
  iso_vector_free (&self->handed);
  g_free (self);
}

typedef ISO_VECTOR (Place) Places;

static void
add_handed_from (IsoWithinFinder *self, Place place, Places *pending)
{
  gsize low = 0, high = self->handed.len;

  while (low < high) {
    gsize middle = low + (high - low) / 2;

    if (compare_places (&self->handed.data[middle].from, &place, NULL) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  for (; low < self->handed.len; low++) {
    Handed *handed = &self->handed.data[low];

    if (handed->from.thread != place.thread || handed->from.time.from >= place.time.to)
      break;
    if (handed->visit != self->n_searches && handed->from.time.to <= place.time.to) {
      handed->visit = self->n_searches;
      iso_vector_push (pending, handed->to);
    }
  }
}

/* A frame, as ITT has them, is a time in the whole process. */
static bool
covers_process (const IsoProfile *profile, IsoSpanRef span)
{
  const IsoLane *lane = profile->lanes.data[span.lane];
  IsoStackId stack = lane->rows.data[span.depth].stack.data[span.index];

  return lane->metric == ISO_NO_METRIC &&
         g_str_equal (iso_function_name (profile, iso_stack_frame (profile, stack)->function),
                      "frame");
}

static void
add_places (const IsoProfile *profile, IsoSpanRef span, Places *pending)
{
  Place place = place_of (profile, span);
  const IsoThread *own = &profile->threads.data[place.thread];

  if (!covers_process (profile, span)) {
    iso_vector_push (pending, place);
    return;
  }
  for (IsoThreadId id = 0; id < profile->threads.len; id++) {
    if (profile->threads.data[id].pid == own->pid && profile->threads.data[id].run == own->run)
      iso_vector_push (pending, (Place){ id, place.time });
  }
}

/* A thread's spans are with its stage 0, whatever it was called at the time. */
static void
share_with_stages (const IsoProfile *profile, IsoWithin *within)
{
  g_auto (IsoIdMap) with_spans = { 0 };

  for (int staged = false; staged <= true; staged++) {
    for (IsoThreadId id = 0; id < profile->threads.len; id++) {
      const IsoThread *thread = &profile->threads.data[id];
      guint64 key = iso_hash_mix (iso_pair (thread->run, thread->origin)) ^
                    iso_pair (thread->part, thread->tid);
      guint32 first = staged && thread->stage != 0 ? iso_id_map_get (&with_spans, key) : 0;

      if (!staged && thread->stage == 0 && within->threads[id].len > 0)
        *iso_id_map_place (&with_spans, key) = id + 1;
      for (gsize i = 0; first != 0 && i < within->threads[first - 1].len; i++)
        iso_vector_push (&within->threads[id], within->threads[first - 1].data[i]);
    }
  }
}

IsoWithin *
iso_within_find (IsoWithinFinder *self, const IsoRegionSpan *spans, gsize n_spans)
{
  const IsoProfile *profile = self->restacking->profile;
  IsoWithin *within = g_atomic_rc_box_new (IsoWithin);
  Places pending = { 0 };

  *within = (IsoWithin){ profile->threads.len, g_new0 (IsoPeriods, profile->threads.len),
                         g_new0 (bool, profile->runs.len) };
  self->n_searches++;
  for (gsize i = 0; i < profile->lanes.len; i++)
    within->traced[profile->threads.data[profile->lanes.data[i]->thread].run] = true;
  for (gsize i = 0; i < n_spans; i++) {
    add_places (profile, spans[i].span, &pending);
    while (pending.len > 0) {
      Place place = pending.data[--pending.len];
      IsoPeriods *own = &within->threads[place.thread];

      /* Under recursion, most instances lie inside the one before. */
      if (own->len > 0 && iso_vector_last (own).from <= place.time.from &&
          iso_vector_last (own).to >= place.time.to)
        continue;
      iso_vector_push (own, place.time);
      add_handed_from (self, place, &pending);
    }
  }
  share_with_stages (profile, within);
  for (gsize i = 0; i < within->n_threads; i++)
    iso_periods_tidy (&within->threads[i]);
  iso_vector_free (&pending);
  return within;
}
