#include "query/core/weigh.h"

typedef struct {
  const IsoSelection *selection;
  const bool *kept;
  const guint32 *bin_of_stack;
  IsoNodeCost *bins;
  gint64 coefficient;
  IsoTime counted_to; /* what starts earlier was counted in an earlier period */
} Scale;

static inline void
add (const Scale *scale, IsoStackId stack, IsoCost cost, bool counted)
{
  if (scale->kept != NULL && !scale->kept[stack])
    return;

  IsoNodeCost *bin = &scale->bins[scale->bin_of_stack != NULL ? scale->bin_of_stack[stack] : stack];

  bin->self += cost * scale->coefficient;
  bin->self_samples += counted;
}

static inline IsoTime
clipped_length (const IsoSelection *selection, IsoTime start, IsoTime end)
{
  return MIN (end, selection->to) - MAX (start, selection->from);
}

static void
weigh_track (Scale scale, const IsoTrack *track, bool waiting)
{
  const IsoSelection *selection = scale.selection;
  const IsoTime *time = track->time.data;
  const IsoCost *weight = track->weight.data;
  gsize first = 0, end = track->stack.len;

  if (track->time.len > 0) {
    if (selection->from >= selection->to)
      return;
    first = iso_lower_bound (time, end, selection->from);
    end = iso_lower_bound (time, end, selection->to);
  }
  if (!waiting || track->time.len == 0) {
    for (gsize i = first; i < end; i++)
      add (&scale, track->stack.data[i], weight[i], true);
    return;
  }
  if (first > 0 && time[first - 1] + weight[first - 1] > selection->from)
    first--;
  for (gsize i = first; i < end; i++)
    add (&scale, track->stack.data[i], clipped_length (selection, time[i], time[i] + weight[i]),
         time[i] >= scale.counted_to);
}

/* Each span gives its length to its own stack, and takes it from the span that it lies in. */
static void
weigh_row (Scale scale, const IsoSpanRow *row, const IsoSpanRow *above, const IsoAnalysis *analysis)
{
  IsoIndexRange spans = iso_selection_spans (scale.selection, row);
  gsize parent = above != NULL ? iso_selection_spans (scale.selection, above).first : 0;

  for (gsize i = spans.first; i < spans.end; i++) {
    IsoTime length = clipped_length (scale.selection, row->start.data[i], row->end.data[i]);

    add (&scale, row->stack.data[i], length,
         row->start.data[i] >= scale.counted_to &&
             iso_call_tree_counts (analysis->tree, analysis->profile, row->stack.data[i]));
    if (above == NULL || length == 0)
      continue;
    while (above->end.data[parent] < row->end.data[i])
      parent++;
    add (&scale, above->stack.data[parent], -length, false);
  }
}

/* One of `track` and `lane` is NULL. */
static void
weigh_range (Scale scale, const IsoAnalysis *analysis, const IsoTrack *track, const IsoLane *lane)
{
  if (track != NULL)
    weigh_track (scale, track,
                 analysis->profile->metrics.data[track->metric].flags & ISO_METRIC_WAITING);
  for (gsize depth = 0; lane != NULL && depth < lane->rows.len; depth++)
    weigh_row (scale, &lane->rows.data[depth], depth > 0 ? &lane->rows.data[depth - 1] : NULL,
               analysis);
}

/* A region is a range for each of the times that the thread spent in it. */
static void
weigh_within (Scale scale, const IsoAnalysis *analysis, const IsoTrack *track, const IsoLane *lane)
{
  if (analysis->within == NULL) {
    weigh_range (scale, analysis, track, lane);
    return;
  }

  const IsoSelection *selection = analysis->selection;
  const IsoPeriods *inside =
      &analysis->within->threads[track != NULL ? track->thread : lane->thread];
  IsoSelection part = { 0 };

  scale.selection = &part;
  for (gsize i = iso_periods_find (inside, selection->from);
       i < inside->len && inside->data[i].from < selection->to &&
       (track == NULL || track->time.len > 0);
       i++) {
    part.from = MAX (inside->data[i].from, selection->from);
    part.to = MIN (inside->data[i].to, selection->to);
    weigh_range (scale, analysis, track, lane);
    scale.counted_to = part.to;
  }
}

/* With `by_thread`, bins are counted from the thread's. */
static void
weigh (const IsoAnalysis *analysis, const bool *kept, const guint32 *bin_of_stack,
       IsoNodeCost *bins, bool by_thread)
{
  const IsoProfile *profile = analysis->profile;
  Scale scale = { analysis->selection, kept, bin_of_stack, .counted_to = G_MININT64 };

  for (gsize i = 0; i < profile->tracks.len; i++) {
    const IsoTrack *track = profile->tracks.data[i];

    scale.coefficient = iso_metric_coefficient (analysis->metric, track->metric);
    scale.bins = by_thread ? bins + track->thread : bins;
    if (scale.coefficient != 0 && iso_analysis_selects_thread (analysis, track->thread))
      weigh_within (scale, analysis, track, NULL);
  }
  for (gsize i = 0; i < profile->lanes.len; i++) {
    const IsoLane *lane = profile->lanes.data[i];

    if (!iso_analysis_selects_lane (analysis, lane))
      continue;
    scale.coefficient = iso_metric_coefficient (analysis->metric, lane->metric);
    scale.bins = by_thread ? bins + lane->thread : bins;
    weigh_within (scale, analysis, NULL, lane);
  }
}

IsoNodeCost *
iso_stack_costs_new (const IsoAnalysis *analysis)
{
  gsize n = analysis->profile->stacks.parent.len;

  if (analysis->metric->evidence != ISO_EVIDENCE_SAMPLES ||
      analysis->metric->n_samples < 2 * (gint64) n)
    return NULL;

  IsoNodeCost *stacks = g_atomic_rc_box_alloc0 (n * sizeof *stacks);

  weigh (analysis, NULL, NULL, stacks, false);
  return stacks;
}

void
iso_weigh (const IsoAnalysis *analysis, const guint32 *bin_of_stack, IsoNodeCost *bins)
{
  const IsoNodeCost *stacks = analysis->stack_costs;

  if (stacks == NULL) {
    weigh (analysis, analysis->stack_kept, bin_of_stack, bins, false);
    return;
  }
  for (IsoStackId stack = 0; stack < analysis->profile->stacks.parent.len; stack++) {
    IsoNodeCost *bin = &bins[bin_of_stack != NULL ? bin_of_stack[stack] : stack];

    if (iso_analysis_keeps (analysis, stack)) {
      bin->self += stacks[stack].self;
      bin->self_samples += stacks[stack].self_samples;
    }
  }
}

/* Adds the self costs by frame, or all to the first bin. */
static void
weigh_arc_set (const IsoArcSet *set, const IsoMetric *metric, IsoCost *bins, bool by_frame)
{
  for (gsize column = 0; column < set->metrics.len; column++) {
    gint64 coefficient = iso_metric_coefficient (metric, set->metrics.data[column]);

    for (gsize row = 0; coefficient != 0 && row < set->frames.len; row++)
      bins[by_frame ? set->frames.data[row] : 0] +=
          coefficient * set->self_costs.data[row * set->metrics.len + column];
  }
}

void
iso_weigh_arc_frames (const IsoAnalysis *analysis, const IsoMetric *metric, IsoCost *frames)
{
  for (gsize i = 0; i < analysis->profile->arc_sets.len; i++) {
    const IsoArcSet *set = analysis->profile->arc_sets.data[i];

    if (iso_analysis_selects_thread (analysis, set->thread))
      weigh_arc_set (set, metric, frames, true);
  }
}

IsoNodeCost *
iso_analysis_weigh_stacks (const IsoAnalysis *analysis)
{
  IsoNodeCost *stacks = iso_new_large (IsoNodeCost, analysis->profile->stacks.parent.len);

  iso_weigh (analysis, NULL, stacks);
  return stacks;
}

IsoNodeCost *
iso_weigh_each_thread (const IsoAnalysis *analysis)
{
  IsoNodeCost *bins = g_new0 (IsoNodeCost, analysis->profile->threads.len);
  g_autofree guint32 *one_bin = iso_new_large (guint32, analysis->profile->stacks.parent.len);

  if (analysis->metric->evidence != ISO_EVIDENCE_ARCS)
    weigh (analysis, analysis->stack_kept, one_bin, bins, true);
  for (gsize i = 0; i < analysis->profile->arc_sets.len; i++) {
    const IsoArcSet *set = analysis->profile->arc_sets.data[i];

    if (iso_analysis_selects_thread (analysis, set->thread))
      weigh_arc_set (set, analysis->metric, &bins[set->thread].self, false);
  }
  return bins;
}

static void
apply_filter (const IsoProfile *profile, IsoTransformKind kind, const bool *subjects, bool *kept)
{
  g_autofree bool *is_subject = g_new (bool, profile->frames.len);
  g_autofree bool *holds = iso_new_large (bool, profile->stacks.parent.len);

  for (IsoFrameId frame = 0; frame < profile->frames.len; frame++)
    is_subject[frame] = subjects[profile->frames.data[frame].function];
  for (IsoStackId stack = 0; stack < profile->stacks.parent.len; stack++) {
    holds[stack] =
        holds[profile->stacks.parent.data[stack]] | is_subject[profile->stacks.frame.data[stack]];
    kept[stack] &= holds[stack] == (kind == ISO_TRANSFORM_FOCUS);
  }
}

bool *
iso_filter_stacks (const IsoProfile *profile, const IsoSelection *selection)
{
  bool *kept = NULL;

  for (gsize i = 0; i < selection->transforms.len; i++) {
    g_autofree bool *subjects =
        iso_selection_filter_subjects (selection, i, profile->functions.len);

    if (subjects == NULL)
      continue;
    if (kept == NULL)
      kept = memset (g_atomic_rc_box_alloc (profile->stacks.parent.len), true,
                     profile->stacks.parent.len);
    apply_filter (profile, selection->transforms.data[i].kind, subjects, kept);
  }
  return kept;
}
