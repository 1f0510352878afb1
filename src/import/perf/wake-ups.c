#include "import/perf/wake-ups.h"

#include <glib/gi18n.h>

#define LEAST_ESTIMATED 0.01
#define LEAST_UNKNOWN 0.1 /* of the recording's length */

typedef struct {
  double blocked; /* before any was moved */
  double starved;
  double moved;

  /* The time that may be delay in the waits whose wake-up is known or estimated, and in the others.
   */
  double resolved;
  double unknown;
} Sums;

typedef struct {
  const IsoThread *thread;
  IsoTrack *blocked;
  const IsoTrack *starved;
  IsoIds open;       /* the blocked waits that ended at a wake-up which wasn't recorded */
  IsoNumbers delays; /* for each of those */
} Waits;

static IsoTime
end_of (const IsoTrack *track, gsize index)
{
  return track->time.data[index] + track->weight.data[index];
}

static void
list_open_waits (Waits *waits, Sums *sums)
{
  const IsoNumbers *starvings = &waits->starved->time;

  for (gsize i = 0, next = 0; i < waits->blocked->time.len; i++) {
    IsoTime end = end_of (waits->blocked, i), length = waits->blocked->weight.data[i];

    while (next < starvings->len && starvings->data[next] < end)
      next++;
    sums->blocked += (double) length;
    if (next < starvings->len && starvings->data[next] == end)
      sums->resolved += (double) MIN (length, ISO_LONGEST_WAKE_UP);
    else if (end < waits->thread->watched_to)
      iso_vector_push (&waits->open, i);
  }
  iso_vector_extend (&waits->delays, waits->open.len);
}

/* Shares the delay among some of the open waits. Returns what they had no room for. */
static IsoTime
share_out (Waits *waits, gsize first, gsize end, IsoTime delay)
{
  for (gsize n_with_room = end - first; n_with_room > 0 && delay >= (IsoTime) n_with_room;) {
    IsoTime each = delay / (IsoTime) n_with_room;

    n_with_room = 0;
    for (gsize i = first; i < end; i++) {
      /* It was blocked, however briefly. */
      IsoTime room = waits->blocked->weight.data[waits->open.data[i]] - 1 - waits->delays.data[i];

      waits->delays.data[i] += MIN (room, each);
      delay -= MIN (room, each);
      n_with_room += room > each;
    }
  }
  return delay;
}

static gsize
count_ended (const Waits *waits, gsize n, IsoTime time)
{
  while (n < waits->open.len && end_of (waits->blocked, waits->open.data[n]) <= time)
    n++;
  return n;
}

/* The kernel adds a delay when it ends. */
static IsoTime
take_starving (const Waits *waits, gsize *next, IsoTime time)
{
  IsoTime sum = 0;

  for (; *next < waits->starved->time.len && end_of (waits->starved, *next) <= time; ++*next)
    sum += waits->starved->weight.data[*next];
  return sum;
}

static void
follow_readings (Waits *waits, IsoRunDelay last, const IsoRunDelay *readings, gsize n_readings,
                 Sums *sums)
{
  gsize first = count_ended (waits, 0, last.time), n_done = first, next_starving = 0;
  IsoTime carried = 0;

  take_starving (waits, &next_starving, last.time);
  for (gsize i = 0; i < n_readings; last = readings[i++]) {
    gsize n_ended = count_ended (waits, n_done, readings[i].time);
    IsoTime gain =
        readings[i].delay - last.delay - take_starving (waits, &next_starving, readings[i].time);
    IsoTime left = share_out (waits, n_done, n_ended, carried + gain);

    /* A delay may be counted on one side of a reading, and end on the other. What is still left
     * after that has another cause, such as lost switches. */
    carried = CLAMP (left, MIN (gain, 0), MAX (gain, 0));
    n_done = n_ended;
  }
  for (gsize i = 0; i < waits->open.len; i++) {
    *(i >= first && i < n_done ? &sums->resolved : &sums->unknown) +=
        (double) MIN (waits->blocked->weight.data[waits->open.data[i]], ISO_LONGEST_WAKE_UP);
    sums->moved += (double) waits->delays.data[i];
  }
}

static gsize
count_earlier (const IsoRunDelays *all, gint64 tid, IsoTime time)
{
  gsize low = 0, high = all->len;

  while (low < high) {
    gsize middle = low + (high - low) / 2;

    if (all->data[middle].tid != tid ? all->data[middle].tid < tid : all->data[middle].time < time)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static void
find_delays (Waits *waits, const IsoRunDelays *all, IsoTime start, Sums *sums)
{
  const IsoThread *thread = waits->thread;
  const IsoNumbers *starvings = &waits->starved->time;
  gsize first = count_earlier (all, thread->tid, thread->watched_from);
  gsize end = count_earlier (all, thread->tid, thread->watched_to + 1);
  IsoRunDelay base = { thread->watched_from };
  bool born = base.time > start && starvings->len > 0 && starvings->data[0] == base.time;

  if (!born && first > 0 && all->data[first - 1].tid == thread->tid)
    base = all->data[first - 1];
  else if (!born && first < end)
    base = all->data[first++];
  follow_readings (waits, base, first < end ? all->data + first : NULL, end - first, sums);
}

/* Both tracks stay in order of time. */
static void
move_delays (const Waits *waits, IsoTrack *starved, gsize n_moved)
{
  IsoTrack *blocked = waits->blocked;
  gsize n_old = starved->time.len, n = n_old + n_moved;

  iso_vector_extend (&starved->time, n);
  iso_vector_extend (&starved->weight, n);
  iso_vector_extend (&starved->stack, n);
  for (gsize i = waits->open.len; i-- > 0;) {
    gsize wait = waits->open.data[i];

    if (waits->delays.data[i] == 0)
      continue;
    blocked->weight.data[wait] -= waits->delays.data[i];
    for (; n_old > 0 && starved->time.data[n_old - 1] > end_of (blocked, wait); n_old--, n--) {
      starved->time.data[n - 1] = starved->time.data[n_old - 1];
      starved->weight.data[n - 1] = starved->weight.data[n_old - 1];
      starved->stack.data[n - 1] = starved->stack.data[n_old - 1];
    }
    starved->time.data[--n] = end_of (blocked, wait);
    starved->weight.data[n] = waits->delays.data[i];
    starved->stack.data[n] = blocked->stack.data[wait];
  }
}

static void
flag_metrics (IsoBuilder *builder, IsoMetric *blocked, IsoMetric *starved, const Sums *sums,
              IsoTime length)
{
  if (sums->moved > LEAST_ESTIMATED * sums->blocked)
    blocked->flags |= ISO_METRIC_WAKES_ESTIMATED;
  if (sums->moved > LEAST_ESTIMATED * sums->starved)
    starved->flags |= ISO_METRIC_WAKES_ESTIMATED;
  if (sums->unknown <= LEAST_UNKNOWN * (double) length || sums->unknown <= sums->resolved / 3)
    return;
  blocked->flags |= ISO_METRIC_WAKES_UNKNOWN;
  blocked->description = iso_builder_string (
      builder, _ ("Time spent waiting for a timer, a file, a lock or the like, and then for a "
                  "processor"));
  starved->description =
      iso_builder_string (builder, _ ("Time known to be spent ready to run, without a processor"));
}

void
iso_perf_estimate_wake_ups (IsoPerfRecording *recording, IsoMetricId blocked, IsoMetricId starved,
                            IsoTime start)
{
  static const IsoTrack no_track;
  IsoProfile *profile = recording->builder->profile;
  g_autofree const IsoTrack **starvings = g_new0 (const IsoTrack *, profile->threads.len + 1);
  gsize n_tracks = profile->tracks.len;
  Sums sums = { 0 };

  for (gsize i = 0; i < n_tracks; i++) {
    const IsoTrack *track = profile->tracks.data[i];

    if (track->metric != starved)
      continue;
    starvings[track->thread] = track;
    for (gsize j = 0; j < track->weight.len; j++)
      sums.starved += (double) track->weight.data[j];
  }
  for (gsize i = 0; i < n_tracks; i++) {
    IsoTrack *track = profile->tracks.data[i];
    Waits waits = { &profile->threads.data[track->thread], track,
                    starvings[track->thread] != NULL ? starvings[track->thread] : &no_track };
    gsize n_moved = 0;

    if (track->metric != blocked)
      continue;
    list_open_waits (&waits, &sums);
    find_delays (&waits, &recording->run_delays, start, &sums);
    for (gsize j = 0; j < waits.delays.len; j++)
      n_moved += waits.delays.data[j] > 0;
    if (n_moved > 0)
      move_delays (&waits, iso_builder_track (recording->builder, track->thread, starved), n_moved);
    iso_vector_free (&waits.open);
    iso_vector_free (&waits.delays);
  }
  flag_metrics (recording->builder, &profile->metrics.data[blocked],
                &profile->metrics.data[starved], &sums, recording->tally.last_time - start);
}
