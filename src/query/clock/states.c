#include "query/clock/states.h"

IsoMetricId
iso_find_event (const IsoAnalysis *analysis, IsoEvent event)
{
  const IsoProfile *profile = analysis->profile;

  for (IsoMetricId id = 0; id < profile->metrics.len; id++) {
    const IsoMetric *metric = &profile->metrics.data[id];

    if (metric->event == event && iso_metric_in_run (metric, analysis->runs.recording) != NULL)
      return id;
  }
  return ISO_NO_METRIC;
}

IsoMetricFlags
iso_event_flags (const IsoAnalysis *analysis, IsoEvent event)
{
  IsoMetricId id = iso_find_event (analysis, event);
  IsoMetricFlags flags = 0;

  if (id == ISO_NO_METRIC)
    return flags;

  const IsoMetric *metric = &analysis->profile->metrics.data[id];

  for (gsize i = 0; i < metric->measurements.len; i++) {
    if (analysis->runs.selected[metric->measurements.data[i].run])
      flags |= metric->measurements.data[i].flags;
  }
  return flags;
}

const IsoWake *
iso_find_wake (const IsoProfile *profile, IsoThreadId woken, IsoTime time)
{
  gsize low = 0, high = profile->wakes.len;

  while (low < high) {
    gsize middle = low + (high - low) / 2;
    const IsoWake *wake = &profile->wakes.data[middle];

    if (wake->woken == woken && wake->time == time)
      return wake;
    if (wake->woken != woken ? wake->woken < woken : wake->time < time)
      low = middle + 1;
    else
      high = middle;
  }
  return NULL;
}

static void
append (IsoStateSpans *spans, IsoStateSpan span, IsoTime from, IsoTime to)
{
  span.start = MAX (span.start, from);
  span.end = MIN (span.end, to);
  if (span.start < span.end)
    iso_vector_push (spans, span);
}

static IsoTime
next_time (const IsoTrack *track, gsize index)
{
  return track != NULL && index < track->time.len ? track->time.data[index] : G_MAXINT64;
}

static void
fill (IsoStateSpans *spans, const IsoTrack *const tracks[ISO_N_STATES], IsoTime from, IsoTime to)
{
  gsize next[ISO_N_STATES] = { 0 };

  while (from < to) {
    IsoTime starved = next_time (tracks[ISO_STATE_STARVED], next[ISO_STATE_STARVED]);
    IsoTime blocked = next_time (tracks[ISO_STATE_BLOCKED], next[ISO_STATE_BLOCKED]);
    IsoThreadState state = starved < blocked ? ISO_STATE_STARVED : ISO_STATE_BLOCKED;
    IsoTime start = MIN (starved, blocked);

    append (spans, (IsoStateSpan){ from, start, ISO_STATE_RUNNING }, from, to);
    if (start >= to)
      return;

    gsize i = next[state]++;
    IsoTime end = start + MAX (tracks[state]->weight.data[i], 0);

    append (spans, (IsoStateSpan){ start, end, state, tracks[state]->stack.data[i] }, from, to);
    from = MAX (from, end);
  }
}

IsoThreadStates
iso_thread_states_new (const IsoAnalysis *analysis)
{
  const IsoProfile *profile = analysis->profile;
  const IsoSelection *selection = analysis->selection;
  IsoMetricId blocked = iso_find_event (analysis, ISO_EVENT_BLOCKED);
  IsoMetricId starved = iso_find_event (analysis, ISO_EVENT_STARVED);

  if (blocked == ISO_NO_METRIC || starved == ISO_NO_METRIC)
    return (IsoThreadStates){ 0 };

  IsoThreadStates states = {
    profile->threads.len, g_new0 (IsoStateSpans, profile->threads.len + 1),
    iso_event_flags (analysis, ISO_EVENT_STARVED) & ISO_METRIC_WAKES_ESTIMATED,
    iso_event_flags (analysis, ISO_EVENT_BLOCKED) & ISO_METRIC_WAKES_UNKNOWN
  };
  g_autofree const IsoTrack **tracks = g_new0 (const IsoTrack *, states.n_threads *ISO_N_STATES);

  for (gsize i = 0; i < profile->tracks.len; i++) {
    const IsoTrack *track = profile->tracks.data[i];

    if (track->metric == blocked || track->metric == starved)
      tracks[(gsize) track->thread * ISO_N_STATES +
             (track->metric == blocked ? ISO_STATE_BLOCKED : ISO_STATE_STARVED)] = track;
  }
  for (IsoThreadId id = 0; id < states.n_threads; id++) {
    const IsoThread *thread = &profile->threads.data[id];

    if (iso_analysis_selects_thread (analysis, id))
      fill (&states.of_thread[id], &tracks[(gsize) id * ISO_N_STATES],
            MAX (thread->watched_from, selection->from), MIN (thread->watched_to, selection->to));
  }
  return states;
}

void
iso_thread_states_clear (IsoThreadStates *states)
{
  for (gsize i = 0; i < states->n_threads; i++)
    iso_vector_free (&states->of_thread[i]);
  g_free (states->of_thread);
}
