#include "import/perf/workers.h"

/* The part of "cpu_core/cycles/" that is the same for each kind of core. */
static const char *
hybrid_name (const IsoPerfEvent *event)
{
  return g_str_has_prefix (event->name, "cpu_") ? strchr (event->name, '/') : NULL;
}

static bool
is_better_default (const IsoPerfEvent *event, guint64 n_samples, const IsoPerfEvent *best,
                   guint64 best_n_samples)
{
  if (iso_perf_event_is_switch (best) != iso_perf_event_is_switch (event))
    return iso_perf_event_is_switch (best);
  return hybrid_name (event) != NULL && g_strcmp0 (hybrid_name (event), hybrid_name (best)) == 0 &&
         n_samples > best_n_samples;
}

void
iso_perf_add_metrics (IsoPerfRecording *recording, const IsoPerfWorkers *workers, IsoIds *metrics)
{
  const IsoPerfEvent *events = recording->header.events.all.data;
  gsize n_events = recording->header.events.all.len, best = n_events;
  g_autofree guint64 *n_samples = g_new0 (guint64, n_events);

  for (gsize i = 0; i < workers->len; i++) {
    const IsoPerfWorker *worker = workers->data[i];

    for (gsize j = 0; j < worker->series.len; j++)
      n_samples[worker->series.data[j].event] += worker->n_rows.data[j];
  }
  for (gsize i = 0; i < n_events; i++) {
    if (n_samples[i] > 0 &&
        (best == n_events ||
         is_better_default (&events[i], n_samples[i], &events[best], n_samples[best])))
      best = i;
  }
  if (best == n_events)
    best = 0;
  iso_vector_extend (metrics, n_events);
  for (gsize i = 0; i < n_events; i++) {
    if (n_samples[i] > 0 || i == best)
      metrics->data[i] = iso_builder_metric (
          recording->builder, iso_builder_string (recording->builder, events[i].name),
          iso_perf_event_unit (&events[i]), ISO_EVIDENCE_SAMPLES);
  }
  recording->builder->profile->default_metric = metrics->data[best];
}
