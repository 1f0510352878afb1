#include "query/core/run-set.h"

#include <math.h>

/* Lengths that are within this part of each other pass for the same. */
#define SAME_LENGTH 0.02

static void
find_rates (IsoRunSet *runs, const IsoProfile *profile, const IsoSelection *selection)
{
  double lengths[2] = { 0 }, counts[2] = { 0 };
  bool partial = false;

  for (gsize i = 0; i < runs->metric.measurements.len; i++) {
    IsoRunId id = runs->metric.measurements.data[i].run;
    const IsoRun *run = &profile->runs.data[id];

    if (!iso_selection_shows_run (selection, id))
      continue;
    partial |= run->partial;
    lengths[run->side] += (double) MAX (MAX (run->elapsed, run->duration), 0);
    counts[run->side]++;
  }
  runs->rates = partial && lengths[ISO_BEFORE] > 0 && lengths[ISO_AFTER] > 0 &&
                !iso_selection_has_range (selection);
  runs->stretch = 1;
  if (!runs->rates || runs->side != ISO_BEFORE || selection->shown != ISO_SHOW_CHANGE)
    return;

  double longer = lengths[ISO_AFTER] / counts[ISO_AFTER] / lengths[ISO_BEFORE] * counts[ISO_BEFORE];

  if (fabs (longer - 1) > SAME_LENGTH)
    runs->stretch = longer;
}

IsoRunSet
iso_run_set_new (const IsoProfile *profile, const IsoSelection *selection, IsoSide side)
{
  const IsoMetric *metric = &profile->metrics.data[selection->metric];
  IsoRunSet runs = { side, 0, g_new0 (bool, profile->runs.len), G_MAXUINT32, *metric };
  IsoMetricSums sums = { 0 };

  guint any = 0, all = ISO_METRIC_FLAGS_OF_ALL;
  for (gsize i = 0; i < metric->measurements.len; i++) {
    const IsoMeasurement *measurement = &metric->measurements.data[i];
    bool selected = iso_selection_shows_run (selection, measurement->run);

    if (profile->runs.data[measurement->run].side != side)
      continue;
    runs.recording = MIN (runs.recording, measurement->run);
    runs.selected[measurement->run] = selected;
    runs.n += selected;
    any |= measurement->flags;
    all &= measurement->flags;
    sums.timed |= measurement->sums.timed;
    if (selected)
      iso_metric_sums_add (&sums, measurement->sums, 1);
  }
  runs.metric.flags = (any & ~ISO_METRIC_FLAGS_OF_ALL) | (any & all);
  runs.metric.total = sums.total;
  runs.metric.n_samples = sums.n_samples;
  runs.metric.timed = sums.timed;
  find_rates (&runs, profile, selection);
  return runs;
}

void
iso_run_set_clear (IsoRunSet *runs)
{
  g_clear_pointer (&runs->selected, g_free);
}

static void
mark_all (bool *marks, const IsoIds *ids)
{
  for (gsize i = 0; i < ids->len; i++)
    marks[ids->data[i]] = true;
}

bool *
iso_run_set_find_functions (const IsoRunSet *runs, const IsoProfile *profile)
{
  const IsoThread *threads = profile->threads.data;
  g_autofree bool *members = g_new0 (bool, profile->runs.len);
  bool all = true;

  for (IsoRunId id = 0; id < profile->runs.len; id++) {
    members[id] =
        profile->runs.data[id].side == runs->side && iso_metric_in_run (&runs->metric, id) != NULL;
    all &= members[id];
  }
  if (all)
    return NULL;

  g_autofree bool *stacks = g_new0 (bool, profile->stacks.parent.len);
  g_autofree bool *frames = g_new0 (bool, profile->frames.len);
  bool *functions = g_atomic_rc_box_alloc0 (profile->functions.len);

  for (gsize i = 0; i < profile->tracks.len; i++) {
    if (members[threads[profile->tracks.data[i]->thread].run])
      mark_all (stacks, &profile->tracks.data[i]->stack);
  }
  for (gsize i = 0; i < profile->lanes.len; i++) {
    const IsoLane *lane = profile->lanes.data[i];

    for (gsize depth = 0; members[threads[lane->thread].run] && depth < lane->rows.len; depth++)
      mark_all (stacks, &lane->rows.data[depth].stack);
  }
  for (gsize i = 0; i < profile->arc_sets.len; i++) {
    const IsoArcSet *set = profile->arc_sets.data[i];

    if (!members[threads[set->thread].run])
      continue;
    mark_all (frames, &set->frames);
    for (gsize row = 0; row < set->arcs.len; row++)
      frames[set->arcs.data[row].site] = functions[set->arcs.data[row].callee] = true;
  }
  for (IsoStackId stack = profile->stacks.parent.len; stack-- > 1;) {
    stacks[profile->stacks.parent.data[stack]] |= stacks[stack];
    frames[profile->stacks.frame.data[stack]] |= stacks[stack];
  }
  for (IsoFrameId frame = 1; frame < profile->frames.len; frame++)
    functions[profile->frames.data[frame].function] |= frames[frame];
  return functions;
}

bool
iso_metric_has_times (const IsoProfile *profile, IsoMetricId metric)
{
  g_auto (IsoRunSet) before = iso_run_set_new (profile, &(IsoSelection){ metric }, ISO_BEFORE);

  return profile->metrics.data[metric].timed && (before.n == 0 || before.metric.timed);
}
