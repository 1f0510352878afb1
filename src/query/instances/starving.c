#include "query/instances/starving.h"

#include "base/id-hash.h"
#include "model/span-ref.h"

/* About what it takes a thread to lose its processor and to get going again. */
#define SWITCHING_TIME 100000

typedef struct {
  IsoTime start;
  IsoTime end;
} Gap;

struct IsoStarving {
  const IsoProfile *profile;
  const IsoTrack **tracks;  /* of starved time, for each thread; may be NULL */
  const IsoTrack **blocked; /* likewise */
  gsize *cursors;           /* for each thread, where the last search of that track ended */
  IsoIds *helpers;          /* for each thread, the lanes that it ever handed work to */
  bool *hands_out;          /* for each stack, whether some span with it did */
  ISO_VECTOR (Gap) gaps;
};

static void
find_teams (IsoStarving *self)
{
  const IsoProfile *profile = self->profile;
  g_auto (IsoIdMap) known = { 0 };

  for (gsize i = 0; i < profile->links.len; i++) {
    const IsoLink *link = &profile->links.data[i];
    IsoThreadId caller = profile->lanes.data[link->from.lane]->thread;
    IsoThreadId helper = profile->lanes.data[link->to.lane]->thread;

    if (link->kind != ISO_LINK_STARTS || self->tracks[helper] == NULL)
      continue;
    self->hands_out[iso_span_row (profile, link->from)->stack.data[link->from.index]] = true;

    guint32 *seen = iso_id_map_place (&known, iso_pair (caller + 1, link->to.lane));

    if (*seen == 0)
      iso_vector_push (&self->helpers[caller], link->to.lane);
    *seen = 1;
  }
}

IsoStarving *
iso_starving_new (const IsoProfile *profile)
{
  IsoStarving *self = g_new0 (IsoStarving, 1);

  self->profile = profile;
  self->tracks = g_new0 (const IsoTrack *, profile->threads.len);
  self->blocked = g_new0 (const IsoTrack *, profile->threads.len);
  self->cursors = g_new0 (gsize, profile->threads.len);
  self->helpers = g_new0 (IsoIds, profile->threads.len);
  self->hands_out = g_new0 (bool, profile->stacks.parent.len);
  for (gsize i = 0; i < profile->tracks.len; i++) {
    const IsoTrack *track = profile->tracks.data[i];

    if (profile->metrics.data[track->metric].event == ISO_EVENT_STARVED)
      self->tracks[track->thread] = track;
    else if (profile->metrics.data[track->metric].event == ISO_EVENT_BLOCKED)
      self->blocked[track->thread] = track;
  }
  find_teams (self);
  return self;
}

void
iso_starving_free (IsoStarving *self)
{
  for (gsize i = 0; i < self->profile->threads.len; i++)
    iso_vector_free (&self->helpers[i]);
  iso_vector_free (&self->gaps);
  g_free (self->hands_out);
  g_free (self->helpers);
  g_free (self->cursors);
  g_free (self->blocked);
  g_free (self->tracks);
  g_free (self);
}

static bool
is_in_span (const IsoSpanRow *row, IsoTime time)
{
  gsize after = iso_lower_bound (row->start.data, row->start.len, time + 1);

  return after > 0 && time < row->end.data[after - 1];
}

/* With `work`, only those that begin in one of its spans. */
static void
add_gaps (IsoStarving *self, IsoThreadId thread, IsoTime start, IsoTime end, const IsoSpanRow *work)
{
  const IsoTrack *track = self->tracks[thread];

  if (track == NULL)
    return;

  const IsoTime *times = track->time.data;
  gsize first = self->cursors[thread];

  if ((first > 0 && times[first - 1] >= start) || (first < track->time.len && times[first] < start))
    first = self->cursors[thread] = iso_lower_bound (times, track->time.len, start);
  for (gsize i = first - (first > 0); i < track->time.len && times[i] < end; i++) {
    Gap gap = { MAX (times[i], start), MIN (times[i] + track->weight.data[i], end) };

    if (gap.start < gap.end && (work == NULL || is_in_span (work, times[i])))
      iso_vector_push (&self->gaps, gap);
  }
}

static IsoTime
starved_time (IsoStarving *self, IsoSpanRef span, bool with_team)
{
  const IsoSpanRow *row = iso_span_row (self->profile, span);
  IsoThreadId thread = self->profile->lanes.data[span.lane]->thread;
  IsoTime start = row->start.data[span.index], end = row->end.data[span.index];
  IsoTime starved = 0, counted_to = start;

  self->gaps.len = 0;
  add_gaps (self, thread, start, end, NULL);
  for (gsize i = 0; with_team && i < self->helpers[thread].len; i++) {
    const IsoLane *lane = self->profile->lanes.data[self->helpers[thread].data[i]];

    add_gaps (self, lane->thread, start, end,
              self->hands_out[row->stack.data[span.index]] ? NULL : &lane->rows.data[0]);
  }
  if (with_team && self->gaps.len > 1)
    iso_vector_merge_series (&self->gaps);
  for (gsize i = 0; i < self->gaps.len; i++) {
    starved += MAX (self->gaps.data[i].end - MAX (self->gaps.data[i].start, counted_to), 0);
    counted_to = MAX (counted_to, self->gaps.data[i].end);
  }
  return starved;
}

IsoTime
iso_span_unstarved_length (IsoStarving *self, IsoSpanRef span)
{
  return iso_span_length (self->profile, span) - starved_time (self, span, false);
}

static IsoTime
time_in_spans (const IsoSpanRow *row, IsoTime start, IsoTime end)
{
  IsoTime time = 0;

  for (gsize i = iso_lower_bound (row->end.data, row->end.len, start);
       i < row->start.len && row->start.data[i] < end; i++)
    time += MIN (row->end.data[i], end) - MAX (row->start.data[i], start);
  return time;
}

IsoTime
iso_span_team_work (IsoStarving *self, IsoSpanRef span)
{
  const IsoSpanRow *row = iso_span_row (self->profile, span);
  const IsoIds *helpers = &self->helpers[self->profile->lanes.data[span.lane]->thread];
  IsoTime start = row->start.data[span.index], end = row->end.data[span.index], work = 0;

  if (helpers->len == 0)
    return 0;
  for (gsize i = 0; i < helpers->len; i++) {
    const IsoLane *lane = self->profile->lanes.data[helpers->data[i]];
    IsoTime busy = time_in_spans (&lane->rows.data[0], start, end);

    self->gaps.len = 0;
    add_gaps (self, lane->thread, start, end, &lane->rows.data[0]);
    for (gsize j = 0; j < self->gaps.len; j++)
      busy -= self->gaps.data[j].end - self->gaps.data[j].start;
    work += CLAMP (busy, 0, G_MAXINT64 / 2 - work);
  }
  return work + MIN (end - start - starved_time (self, span, true), G_MAXINT64 / 2);
}

static IsoTime
blocked_time (const IsoStarving *self, IsoSpanRef span)
{
  const IsoTrack *track = self->blocked[self->profile->lanes.data[span.lane]->thread];
  const IsoSpanRow *row = iso_span_row (self->profile, span);
  IsoTime end = row->end.data[span.index], time = 0;

  if (track == NULL)
    return 0;
  for (gsize i = iso_lower_bound (track->time.data, track->time.len, row->start.data[span.index]);
       i < track->time.len && track->time.data[i] < end; i++)
    time += MIN (track->weight.data[i], end - track->time.data[i]);
  return time;
}

/* A thread whose helpers got no processor does their share too, so a team goes by its work. Blocked
 * time doesn't count, since it may be a wait for any thread that is starved. */
bool
iso_span_is_heavy (IsoStarving *self, IsoSpanRef span, IsoTime busy_limit, IsoTime limit,
                   IsoTime work_limit)
{
  if (busy_limit - busy_limit / 5 <= limit || iso_span_length (self->profile, span) <= limit)
    return false;

  IsoTime doubtful = blocked_time (self, span) + SWITCHING_TIME;

  return iso_span_unstarved_length (self, span) - doubtful > limit &&
         (work_limit == 0 || iso_span_team_work (self, span) - doubtful > work_limit);
}

bool
iso_span_was_held_up (IsoStarving *self, IsoSpanRef span, IsoTime limit, IsoTime work_limit)
{
  IsoTime starved = starved_time (self, span, true);

  return starved > 0 &&
         iso_span_length (self->profile, span) - starved - MIN (starved, SWITCHING_TIME) <= limit &&
         iso_span_team_work (self, span) - SWITCHING_TIME <= work_limit;
}
