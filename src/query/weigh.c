#include "query/weigh.h"

typedef struct {
  const IsoSelection *selection;
  const bool *kept;
  const guint32 *bin_of_stack;
  IsoNodeCost *bins;
  gint64 coefficient;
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
    add (&scale, track->stack.data[i], clipped_length (selection, time[i], time[i] + weight[i]), true);
}

/* Each span gives its length to its own stack, and takes it from the span that it lies in. */
static void
weigh_row (Scale scale, const IsoSpanRow *row, const IsoSpanRow *above, const bool *stack_shown)
{
  IsoSlice spans = iso_selection_spans (scale.selection, row);
  gsize parent = above != NULL ? iso_selection_spans (scale.selection, above).first : 0;

  for (gsize i = spans.first; i < spans.end; i++) {
    IsoTime length = clipped_length (scale.selection, row->start.data[i], row->end.data[i]);

    add (&scale, row->stack.data[i], length, stack_shown[row->stack.data[i]]);
    if (above == NULL || length == 0)
      continue;
    while (above->end.data[parent] < row->end.data[i])
      parent++;
    add (&scale, above->stack.data[parent], -length, false);
  }
}

void
iso_weigh (const IsoAnalysis *analysis, const guint32 *bin_of_stack, IsoNodeCost *bins)
{
  const IsoProfile *profile = analysis->profile;
  Scale scale = { analysis->selection, analysis->stack_kept, bin_of_stack, bins };

  for (gsize i = 0; i < profile->tracks.len; i++) {
    const IsoTrack *track = profile->tracks.data[i];

    scale.coefficient = iso_metric_coefficient (analysis->metric, track->metric);
    if (scale.coefficient != 0 && iso_selection_shows_thread (scale.selection, track->thread))
      weigh_track (scale, track, profile->metrics.data[track->metric].flags & ISO_METRIC_WAITING);
  }
  for (gsize i = 0; i < profile->lanes.len; i++) {
    const IsoLane *lane = profile->lanes.data[i];

    scale.coefficient = iso_metric_coefficient (analysis->metric, lane->metric);
    if (scale.coefficient == 0 || !iso_selection_shows_thread (scale.selection, lane->thread))
      continue;
    for (gsize depth = 0; depth < lane->rows.len; depth++)
      weigh_row (scale, &lane->rows.data[depth], depth > 0 ? &lane->rows.data[depth - 1] : NULL, analysis->tree->stack_shown);
  }
}

static void
apply_filter (const IsoProfile *profile, IsoTransform filter, bool *kept)
{
  g_autofree bool *is_subject = g_new (bool, profile->frames.len);
  g_autofree bool *holds = g_new0 (bool, profile->stacks.parent.len);

  for (IsoFrameId frame = 0; frame < profile->frames.len; frame++)
    is_subject[frame] = profile->frames.data[frame].function == filter.subject;
  for (IsoStackId stack = 0; stack < profile->stacks.parent.len; stack++) {
    holds[stack] = holds[profile->stacks.parent.data[stack]] | is_subject[profile->stacks.frame.data[stack]];
    kept[stack] &= holds[stack] == (filter.kind == ISO_TRANSFORM_FOCUS);
  }
}

bool *
iso_filter_stacks (const IsoProfile *profile, const IsoSelection *selection)
{
  bool *kept = NULL;

  for (gsize i = 0; i < selection->transforms.len; i++) {
    if (!iso_transform_is_filter (selection->transforms.data[i]))
      continue;
    if (kept == NULL)
      kept = memset (g_atomic_rc_box_alloc (profile->stacks.parent.len), true, profile->stacks.parent.len);
    apply_filter (profile, selection->transforms.data[i], kept);
  }
  return kept;
}
