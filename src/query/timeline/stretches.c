#include "query/timeline/stretches.h"

#define GAPS_EXAMINED 255

static int
compare_times (const void *a, const void *b, void *context)
{
  return ISO_COMPARE (*(const IsoTime *) a, *(const IsoTime *) b);
}

static IsoTime
usual_gap (const IsoProfile *profile, const IsoTrack *track)
{
  g_auto (IsoNumbers) gaps = { 0 };

  for (gsize i = 1; i < track->time.len; i += 1 + track->time.len / GAPS_EXAMINED)
    iso_vector_push (&gaps, track->time.data[i] - track->time.data[i - 1]);
  iso_vector_sort (&gaps, compare_times, NULL);

  /* The gaps between a few samples say more about pauses than about the sampling. */
  IsoTime gap = gaps.len > 0 ? gaps.data[gaps.len / 2] : G_MAXINT64;

  return MAX (gaps.len >= 8 ? gap : MIN (gap, profile->duration / 500), 1);
}

IsoStrands
iso_strands_new (const IsoProfile *profile, const IsoMetric *metric)
{
  IsoStrands strands = { 0 };

  for (gsize i = 0; i < profile->tracks.len; i++) {
    const IsoTrack *track = profile->tracks.data[i];
    const IsoMetric *recorded = &profile->metrics.data[track->metric];
    IsoStrand strand = { track->thread, track, NULL, iso_metric_coefficient (metric, track->metric),
                         .waiting = recorded->flags & ISO_METRIC_WAITING };

    if (strand.coefficient == 0 || track->time.len == 0)
      continue;
    if (recorded->unit != ISO_UNIT_NANOSECONDS)
      strand.period = usual_gap (profile, track);
    iso_vector_push (&strands, strand);
  }
  for (gsize i = 0; i < profile->lanes.len; i++) {
    const IsoLane *lane = profile->lanes.data[i];
    IsoStrand strand = { lane->thread, NULL, lane, iso_metric_coefficient (metric, lane->metric) };

    if (strand.coefficient != 0 && lane->rows.len > 0)
      iso_vector_push (&strands, strand);
  }
  return strands;
}

IsoTime
iso_strand_sample_end (const IsoStrand *strand, gsize sample)
{
  const IsoTrack *track = strand->track;
  IsoTime start = track->time.data[sample];
  IsoTime length = strand->period != 0 ? strand->period : MAX (track->weight.data[sample], 0);
  IsoTime jitter = strand->waiting ? 0 : length / 2;

  if (sample + 1 < track->time.len && track->time.data[sample + 1] - start - jitter <= length)
    return track->time.data[sample + 1];
  return start + MIN (length, G_MAXINT64 - start);
}

static void
walk_track (const IsoStrand *strand, IsoStretchFunc func, void *context)
{
  const IsoTrack *track = strand->track;

  for (gsize i = 0; i < track->time.len; i++)
    func ((IsoStretch){ track->time.data[i], iso_strand_sample_end (strand, i),
                        track->stack.data[i], track->weight.data[i] * strand->coefficient },
          context);
}

/* next[d] is the span that is open at depth d, or else the first there that hasn't begun. */
static void
walk_lane (const IsoStrand *strand, IsoStretchFunc func, void *context)
{
  const IsoSpanRow *rows = strand->lane->rows.data;
  gsize n_rows = strand->lane->rows.len;
  g_autofree gsize *next = g_new0 (gsize, n_rows);
  gsize n_open = 0;
  IsoTime now = 0;

  while (n_open > 0 || next[0] < rows[0].start.len) {
    if (n_open == 0) {
      now = rows[0].start.data[next[0]];
      n_open++;
    }

    const IsoSpanRow *row = &rows[n_open - 1];
    IsoTime end = row->end.data[next[n_open - 1]];
    bool has_child =
        n_open < n_rows && next[n_open] < row[1].start.len && row[1].end.data[next[n_open]] <= end;
    IsoTime until = has_child ? row[1].start.data[next[n_open]] : end;

    if (until > now)
      func ((IsoStretch){ now, until, row->stack.data[next[n_open - 1]],
                          (until - now) * strand->coefficient },
            context);
    now = MAX (now, until);
    if (has_child)
      n_open++;
    else
      next[--n_open]++;
  }
}

void
iso_strand_walk (const IsoStrand *strand, IsoStretchFunc func, void *context)
{
  if (strand->track != NULL)
    walk_track (strand, func, context);
  else
    walk_lane (strand, func, context);
}

guint8 *
iso_layers_of_stacks (const IsoAnalysis *analysis, IsoFunctionId lit, const bool *matches)
{
  const IsoProfile *profile = analysis->profile;
  gsize n_stacks = profile->stacks.parent.len;
  guint8 *layers = g_new0 (guint8, n_stacks);
  g_autofree bool *holds = g_new0 (bool, n_stacks);

  if (lit == 0 && matches == NULL && analysis->stack_kept == NULL)
    return memset (layers, ISO_LAYER_KEPT, n_stacks);
  for (IsoStackId stack = 0; stack < n_stacks; stack++) {
    IsoFunctionId function = iso_stack_frame (profile, stack)->function;

    if (stack != 0)
      holds[stack] = holds[profile->stacks.parent.data[stack]] ||
                     ((matches != NULL ? matches[function] : function == lit) &&
                      analysis->tree->stack_shown[stack]);
    if (iso_analysis_keeps (analysis, stack))
      layers[stack] = holds[stack] ? ISO_LAYER_LIT : ISO_LAYER_KEPT;
  }
  return layers;
}
