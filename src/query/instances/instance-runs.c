#include "query/instances/instance-runs.h"

#include "base/heap.h"
#include "model/merge.h"

#include <glib/gi18n.h>

typedef struct {
  const IsoProfile *source;
  IsoMerge *merge;
  IsoStackId *stacks; /* the builder's for each of the source's; 0 until it is needed */
  IsoIds pending;

  /* Of the instance that is being copied. */
  IsoRunId run;
  IsoTime origin;
  const IsoWithin *within;
} Cutter;

static IsoStackId
copy_stack (Cutter *self, IsoStackId stack)
{
  const IsoIds *parents = &self->source->stacks.parent;
  IsoStackId copy;

  for (; (copy = self->stacks[stack]) == 0 && stack != 0; stack = parents->data[stack])
    iso_vector_push (&self->pending, stack);
  while (self->pending.len > 0) {
    stack = self->pending.data[--self->pending.len];

    IsoFrame frame = *iso_stack_frame (self->source, stack);

    frame.function = iso_merge_function (self->merge, frame.function);
    frame.file = iso_merge_file (self->merge, frame.file);
    copy = self->stacks[stack] = iso_builder_stack (
        self->merge->builder, copy, iso_builder_frame (self->merge->builder, frame));
  }
  return copy;
}

static IsoThreadId
copy_thread (Cutter *self, IsoThreadId id)
{
  const IsoThread *thread = &self->source->threads.data[id];

  return iso_builder_thread (self->merge->builder,
                             (IsoThread){ thread->pid, thread->tid, thread->part, self->run,
                                          iso_merge_string (self->merge, thread->name),
                                          iso_merge_string (self->merge, thread->process_name),
                                          thread->stage,
                                          iso_merge_string (self->merge, thread->origin) });
}

static void
copy_samples (Cutter *self, const IsoTrack *from, IsoPeriod period)
{
  bool lasts = self->source->metrics.data[from->metric].flags & ISO_METRIC_WAITING;
  gsize i = iso_lower_bound (from->time.data, from->time.len, period.from);
  IsoTrack *to = NULL;

  if (lasts && i > 0 && from->time.data[i - 1] + from->weight.data[i - 1] > period.from)
    i--;
  for (; i < from->time.len && from->time.data[i] < period.to; i++) {
    IsoTime time = MAX (from->time.data[i], period.from);
    IsoCost weight = from->weight.data[i];

    if (to == NULL)
      to = iso_builder_track (self->merge->builder, copy_thread (self, from->thread),
                              self->merge->metrics[from->metric]);
    iso_track_add_timed (to, time - self->origin, copy_stack (self, from->stack.data[i]),
                         lasts ? MIN (from->time.data[i] + weight, period.to) - time : weight);
  }
}

static void
copy_spans (Cutter *self, const IsoLane *from, const IsoPeriods *inside)
{
  IsoLane *to = iso_builder_add_lane (self->merge->builder, copy_thread (self, from->thread),
                                      self->merge->metrics[from->metric],
                                      iso_merge_string (self->merge, from->name));

  for (const IsoPeriod *at = inside->data; at < inside->data + inside->len; at++) {
    for (guint32 depth = 0; depth < from->rows.len; depth++) {
      const IsoSpanRow *row = &from->rows.data[depth];

      for (gsize i = iso_lower_bound (row->end.data, row->end.len, at->from + 1);
           i < row->end.len && row->start.data[i] < at->to; i++)
        iso_lane_add (to, depth, MAX (row->start.data[i], at->from) - self->origin,
                      MIN (row->end.data[i], at->to) - self->origin,
                      copy_stack (self, row->stack.data[i]), 0);
    }
  }
}

static void
copy_evidence (Cutter *self)
{
  const IsoProfile *source = self->source;

  for (gsize i = 0; i < source->tracks.len; i++) {
    const IsoTrack *track = source->tracks.data[i];
    const IsoPeriods *inside = &self->within->threads[track->thread];

    for (gsize j = 0; self->merge->metrics[track->metric] != ISO_NO_METRIC && j < inside->len; j++)
      copy_samples (self, track, inside->data[j]);
  }
  for (gsize i = 0; i < source->lanes.len; i++) {
    const IsoLane *lane = source->lanes.data[i];

    if (lane->metric != ISO_NO_METRIC && self->merge->metrics[lane->metric] != ISO_NO_METRIC &&
        self->within->threads[lane->thread].len > 0)
      copy_spans (self, lane, &self->within->threads[lane->thread]);
  }
}

static void
add_run (Cutter *self, const IsoRegionSpan *span, guint32 number)
{
  IsoBuilder *builder = self->merge->builder;
  const IsoRun *recorded = &self->source->runs.data[span->run];
  g_autofree char *label = g_strdup_printf (_ ("Instance %u"), span->number);

  self->origin = span->start;
  for (gsize i = 0; i < self->within->n_threads; i++) {
    if (self->within->threads[i].len > 0)
      self->origin = MIN (self->origin, self->within->threads[i].data[0].from);
  }
  self->run = iso_builder_add_run (builder, ISO_AFTER, number);

  IsoRun *run = &builder->profile->runs.data[self->run];

  run->label = iso_builder_string (builder, label);
  run->build_flags = iso_merge_string (self->merge, recorded->build_flags);
  run->elapsed = span->end - span->start;
  run->duration = span->end - self->origin;
  run->instance = true;
}

static void
add_metrics (Cutter *self, IsoRunId run)
{
  const IsoProfile *source = self->source;
  IsoProfile *profile = self->merge->builder->profile;

  for (IsoMetricId id = 0; id < source->metrics.len; id++) {
    const IsoMetric *metric = &source->metrics.data[id];
    bool possible = metric->timed && iso_metric_in_run (metric, run) != NULL;

    for (gsize i = 0; i < metric->terms.len; i++)
      possible &= metric->terms.data[i].metric == id ||
                  self->merge->metrics[metric->terms.data[i].metric] != ISO_NO_METRIC;
    if (!possible)
      continue;
    iso_merge_append_metric (self->merge, id);
    for (const IsoTerm *term = metric->terms.data; term < metric->terms.data + metric->terms.len;
         term++)
      iso_vector_push (&iso_vector_last (&profile->metrics).terms,
                       (IsoTerm){ self->merge->metrics[term->metric], term->coefficient });
    if (id == source->default_metric)
      profile->default_metric = self->merge->metrics[id];
  }
}

IsoProfile *
iso_profile_of_instances (const IsoRestacking *restacking, const IsoRegionSpan *spans,
                          gsize n_spans, GError **error)
{
  const IsoProfile *source = restacking->profile;
  g_autoptr (IsoBuilder) builder = iso_builder_new ();
  g_autoptr (IsoMerge) merge = iso_merge_new (builder, source);
  g_autoptr (IsoWithinFinder) finder = iso_within_finder_new (restacking);
  g_autofree IsoStackId *stacks = iso_new_large (IsoStackId, source->stacks.parent.len);
  Cutter cutter = { source, merge, stacks };

  builder->keeps_times = true;
  builder->profile->runs.len = 0;
  iso_merge_description (merge);
  add_metrics (&cutter, spans[0].run);
  for (gsize i = 0; i < n_spans; i++) {
    g_autoptr (IsoWithin) within = iso_within_find (finder, &spans[i], 1);

    cutter.within = within;
    add_run (&cutter, &spans[i], i + 1);
    copy_evidence (&cutter);
  }
  iso_vector_free (&cutter.pending);
  return iso_builder_finish (builder, error);
}
