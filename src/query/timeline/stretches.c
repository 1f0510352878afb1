#include "query/timeline/stretches.h"

#include <math.h>

#define GAPS_EXAMINED 255

static gsize
first_later (const IsoNumbers *times, gsize from, IsoTime time)
{
  gsize reach = 1;

  for (; from + reach < times->len && times->data[from + reach - 1] <= time; reach *= 4)
    from += reach;
  if (from >= times->len)
    return times->len;
  return from + iso_lower_bound (times->data + from, MIN (reach, times->len - from), time + 1);
}

gsize
iso_first_after (const IsoNumbers *times, gsize from, double time)
{
  return time < 0x1p63 ? first_later (times, from, (IsoTime) floor (fmax (time, -1))) : times->len;
}

static int
compare_times (const void *a, const void *b, void *context)
{
  return ISO_COMPARE (*(const IsoTime *) a, *(const IsoTime *) b);
}

static IsoTime
usual_gap (const IsoProfile *profile, const IsoTrack *track)
{
  g_auto (IsoNumbers) gaps = { 0 };

  /* A tool that adds events up gives all those of one period the same time. */
  for (gsize i = 1; i < track->time.len; i += 1 + track->time.len / GAPS_EXAMINED) {
    gsize next = first_later (&track->time, i, track->time.data[i - 1]);

    if (next < track->time.len)
      iso_vector_push (&gaps, track->time.data[next] - track->time.data[i - 1]);
  }
  iso_vector_sort (&gaps, compare_times, NULL);

  /* The gaps between a few samples say more about pauses than about the sampling. */
  IsoTime gap = gaps.len > 0 ? gaps.data[gaps.len / 2] : G_MAXINT64;

  return MAX (gaps.len >= 8 ? gap : MIN (gap, profile->duration / 500), 1);
}

IsoTime
iso_side_duration (const IsoAnalysis *analysis)
{
  const IsoProfile *profile = analysis->profile;
  IsoTime duration = 0;

  if (analysis->runs.side == ISO_AFTER)
    return profile->duration;
  for (IsoRunId id = 0; id < profile->runs.len; id++) {
    if (profile->runs.data[id].side == ISO_BEFORE)
      duration = MAX (duration, profile->runs.data[id].duration);
  }
  return duration;
}

IsoStrands
iso_strands_new (const IsoAnalysis *analysis)
{
  const IsoProfile *profile = analysis->profile;
  const IsoMetric *metric = analysis->metric;
  IsoStrands strands = { 0 };

  for (gsize i = 0; i < profile->tracks.len; i++) {
    const IsoTrack *track = profile->tracks.data[i];
    const IsoMetric *recorded = &profile->metrics.data[track->metric];
    IsoStrand strand = { track->thread, track, NULL, iso_metric_coefficient (metric, track->metric),
                         .waiting = recorded->flags & ISO_METRIC_WAITING };

    if (strand.coefficient == 0 || track->time.len == 0 ||
        iso_thread_side (profile, track->thread) != analysis->runs.side)
      continue;
    if (recorded->unit != ISO_UNIT_NANOSECONDS)
      strand.period = usual_gap (profile, track);
    iso_vector_push (&strands, strand);
  }
  for (gsize i = 0; i < profile->lanes.len; i++) {
    const IsoLane *lane = profile->lanes.data[i];
    IsoStrand strand = { lane->thread, NULL, lane, iso_metric_coefficient (metric, lane->metric) };

    if (strand.coefficient != 0 && lane->rows.len > 0 &&
        iso_thread_side (profile, lane->thread) == analysis->runs.side)
      iso_vector_push (&strands, strand);
  }
  return strands;
}

/* `next` is the time of the following sample. No time or weight is large enough to overflow. */
static inline IsoTime
end_of_sample (const IsoStrand *strand, IsoTime start, IsoCost weight, IsoTime next)
{
  IsoTime length = strand->period != 0 ? strand->period : MAX (weight, 0);
  IsoTime jitter = strand->waiting ? 0 : length / 2;
  IsoTime paused = next - start > length + jitter;

  /* A busy machine pauses threads at random, so a branch here would be mispredicted. */
  return next + paused * (start + length - next);
}

static inline IsoTime
time_after (const IsoNumbers *times, gsize sample)
{
  return sample + 1 < times->len ? times->data[sample + 1] : G_MAXINT64;
}

IsoTime
iso_strand_sample_end (const IsoStrand *strand, gsize sample)
{
  const IsoTrack *track = strand->track;

  return end_of_sample (strand, track->time.data[sample], track->weight.data[sample],
                        time_after (&track->time, sample));
}

/* It works on copies, which the compiler can tell that writing the batch leaves alone. */
static gsize
read_samples (IsoStrandWalk *walk)
{
  IsoStrand strand = *walk->strand;
  IsoTrack track = *strand.track;
  gsize first = MIN (walk->n_batches * ISO_BATCH_SIZE, track.time.len);
  gsize n = MIN (track.time.len - first, ISO_BATCH_SIZE);

  for (gsize i = first; i < first + n; i++) {
    IsoTime start = track.time.data[i];
    IsoCost weight = track.weight.data[i];

    walk->batch[i - first] =
        (IsoStretch){ start, end_of_sample (&strand, start, weight, time_after (&track.time, i)),
                      track.stack.data[i], weight * strand.coefficient };
  }
  return n;
}

/* When the first span of the row that isn't over begins, or never. A row is only brought up to date
 * here, so a skip costs nothing at the depths that aren't reached. */
static inline IsoTime
next_start (const IsoSpanRow *row, guint32 *next, IsoTime now)
{
  if (*next < row->end.len && G_UNLIKELY (row->end.data[*next] <= now))
    *next = first_later (&row->end, *next + 1, now);
  return *next < row->end.len ? row->start.data[*next] : G_MAXINT64;
}

static gsize
read_spans (IsoStrandWalk *walk)
{
  const IsoSpanRow *rows = walk->strand->lane->rows.data;
  gsize n_rows = walk->strand->lane->rows.len;
  gint64 coefficient = walk->strand->coefficient;
  gsize n_open = walk->n_open;
  IsoTime now = walk->now;
  gsize n = 0;

  iso_vector_extend (&walk->next, n_rows);

  guint32 *next = walk->next.data;

  while (n < ISO_BATCH_SIZE && now < G_MAXINT64) {
    IsoTime end = n_open > 0 ? rows[n_open - 1].end.data[next[n_open - 1]] : G_MAXINT64;
    IsoTime child = n_open < n_rows ? next_start (&rows[n_open], &next[n_open], now) : G_MAXINT64;
    IsoTime until = MIN (child, end);

    if (until > now && n_open > 0)
      walk->batch[n++] = (IsoStretch){ now, until, rows[n_open - 1].stack.data[next[n_open - 1]],
                                       (until - now) * coefficient };
    now = MAX (now, until);
    if (child < end)
      n_open++;
    else if (n_open > 0)
      next[--n_open]++;
  }
  walk->n_open = n_open;
  walk->now = now;
  return n;
}

static void
mark_outside (IsoStrandWalk *walk)
{
  const IsoStrand *strand = walk->strand;

  for (IsoStretch *stretch = walk->batch; stretch < walk->batch + walk->length; stretch++) {
    bool instant = strand->track != NULL && !strand->waiting;
    IsoTime time = stretch->start + (instant ? 0 : (stretch->end - stretch->start) / 2);

    if (!iso_periods_touch (strand->inside, time, time))
      stretch->stack = strand->outside;
  }
}

bool
iso_strand_walk_next (IsoStrandWalk *walk)
{
  walk->length = walk->strand->track != NULL ? read_samples (walk) : read_spans (walk);
  if (walk->strand->inside != NULL)
    mark_outside (walk);
  walk->n_batches++;
  return walk->length > 0;
}

void
iso_strand_walk_skip (IsoStrandWalk *walk, gsize batch, IsoTime start)
{
  walk->n_batches = batch;
  walk->now = start;
}

void
iso_strand_walk_clear (IsoStrandWalk *walk)
{
  iso_vector_free (&walk->next);
}

/* Raises the stacks in which one of the functions is shown from the second layer to the last. */
static void
find_lit_stacks (const IsoAnalysis *analysis, IsoFunctionId lit, const bool *matches,
                 guint8 *layers)
{
  const IsoProfile *profile = analysis->profile;
  const IsoStackId *parent = profile->stacks.parent.data;
  const IsoFrameId *frame = profile->stacks.frame.data;
  const bool *shown = analysis->tree->stack_shown;
  gsize n_stacks = profile->stacks.parent.len;
  g_autofree bool *is_lit = g_new (bool, profile->frames.len);

  for (IsoFrameId i = 0; i < profile->frames.len; i++) {
    IsoFunctionId function = profile->frames.data[i].function;

    is_lit[i] = matches != NULL ? matches[function] : function == lit;
  }
  for (gsize stack = 1; stack < n_stacks; stack++)
    layers[stack] =
        MAX (layers[parent[stack]], ISO_LAYER_KEPT + (is_lit[frame[stack]] & shown[stack]));
}

guint8 *
iso_layers_of_stacks (const IsoAnalysis *analysis, IsoFunctionId lit, const bool *matches)
{
  gsize n_stacks = analysis->profile->stacks.parent.len;
  const bool *kept = analysis->stack_kept;
  guint8 *layers = memset (g_malloc0 (n_stacks + 1), ISO_LAYER_KEPT, n_stacks);

  if (lit != 0 || matches != NULL)
    find_lit_stacks (analysis, lit, matches, layers);
  for (gsize stack = 0; kept != NULL && stack < n_stacks; stack++)
    layers[stack] *= kept[stack];
  return layers;
}
