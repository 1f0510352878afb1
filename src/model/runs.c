#include "model/runs.h"

#include "model/merge.h"

#include <glib/gi18n.h>

/* The builder's metric for the same event, which the first part that has it describes. */
static IsoMetricId
map_metric (const IsoMerge *merge, IsoMetricId id, guint32 n_runs)
{
  const IsoMetric *from = &merge->source->metrics.data[id];
  IsoProfile *profile = merge->builder->profile;
  IsoStringId name = iso_merge_string (merge, from->name);

  for (IsoMetricId known = 0; known < profile->metrics.len; known++) {
    if (profile->metrics.data[known].name == name)
      return known;
  }

  IsoMetricId added = iso_builder_metric (merge->builder, name, from->unit, from->evidence);
  IsoMetric *to = &profile->metrics.data[added];

  to->description = iso_merge_string (merge, from->description);
  to->flags = from->flags;
  to->divisor = from->divisor * n_runs;
  to->terms.len = 0;
  return added;
}

static void
map_metrics (IsoMerge *merge, guint32 n_runs)
{
  const IsoProfile *source = merge->source;

  for (IsoMetricId id = 0; id < source->metrics.len; id++)
    merge->metrics[id] = map_metric (merge, id, n_runs);
  for (IsoMetricId id = 0; id < source->metrics.len; id++) {
    const IsoMetric *from = &source->metrics.data[id];
    IsoMetric *to = &merge->builder->profile->metrics.data[merge->metrics[id]];

    if (to->terms.len > 0)
      continue;
    for (gsize i = 0; i < from->terms.len; i++)
      iso_vector_push (&to->terms, (IsoTerm){ merge->metrics[from->terms.data[i].metric],
                                              from->terms.data[i].coefficient });
  }
}

typedef struct {
  IsoProblem worst;
  guint32 n_runs; /* that have it */
  guint32 latest_run;
} Trouble;

typedef ISO_VECTOR (Trouble) Troubles;

/* Every run has much the same problems, with other figures. The worst case of each stays. */
static void
note_problems (const IsoMerge *merge, Troubles *troubles)
{
  gsize n_earlier = troubles->len;

  for (gsize i = 0; i < merge->source->problems.len; i++) {
    IsoProblem problem = merge->source->problems.data[i];
    gsize same = 0;

    problem.message = iso_merge_string (merge, problem.message);
    problem.cure = iso_merge_string (merge, problem.cure);
    while (same < n_earlier && troubles->data[same].worst.message != problem.message &&
           (problem.cure == 0 || troubles->data[same].worst.cure != problem.cure))
      same++;
    if (same == n_earlier) {
      iso_vector_push (troubles, (Trouble){ problem, 1, merge->run });
      continue;
    }

    Trouble *trouble = &troubles->data[same];

    trouble->n_runs += trouble->latest_run != merge->run;
    trouble->latest_run = merge->run;
    if (problem.share > trouble->worst.share)
      trouble->worst = problem;
  }
}

static void
add_problem (IsoBuilder *builder, const Trouble *trouble, guint32 n_runs)
{
  const char *format = n_runs == 1                ? "%s"
                       : trouble->n_runs == 1     ? _ ("In one run: %s")
                       : trouble->n_runs < n_runs ? _ ("In several runs, at worst: %s")
                                                  : _ ("In every run, at worst: %s");

  iso_builder_add_problem (builder, trouble->worst.share,
                           iso_profile_string (builder->profile, trouble->worst.cure), format,
                           iso_profile_string (builder->profile, trouble->worst.message));
}

void
iso_builder_add_runs (IsoBuilder *builder, const IsoRunPart *parts, gsize n_parts)
{
  guint32 n_runs = parts[n_parts - 1].run + 1;
  Troubles troubles = { 0 };

  for (gsize i = 0; i < n_parts; i++) {
    const IsoProfile *source = parts[i].profile;
    g_autoptr (IsoMerge) merge = iso_merge_new (builder, source);

    merge->run = parts[i].run;
    if (parts[i].last > 0)
      merge->from = MAX (0, source->duration - parts[i].last);
    for (IsoThreadId thread = 0; parts[i].pid != 0 && thread < source->threads.len; thread++) {
      if (source->threads.data[thread].pid != parts[i].pid)
        merge->threads[thread] = ISO_THREAD_LEFT_OUT;
    }
    map_metrics (merge, n_runs);
    if (i == 0) {
      iso_merge_description (merge);
      builder->profile->default_metric = merge->metrics[source->default_metric];
    }
    note_problems (merge, &troubles);
    iso_merge_evidence (merge);
  }
  for (gsize i = 0; i < troubles.len; i++)
    add_problem (builder, &troubles.data[i], n_runs);
  iso_vector_free (&troubles);
  if (n_runs > 1) {
    g_autofree char *runs =
        g_strdup_printf (_ ("%u; costs are means per run, samples and spans are of all"), n_runs);

    iso_builder_add_fact (builder, N_ ("Runs"), runs);
  }
}

bool *
iso_metric_find_threads (const IsoProfile *profile, IsoMetricId id)
{
  const IsoMetric *metric = &profile->metrics.data[id];
  bool *threads = g_new0 (bool, profile->threads.len);

  for (gsize i = 0; i < profile->tracks.len; i++)
    threads[profile->tracks.data[i]->thread] |=
        iso_metric_coefficient (metric, profile->tracks.data[i]->metric) != 0;
  for (gsize i = 0; i < profile->lanes.len; i++)
    threads[profile->lanes.data[i]->thread] |=
        iso_metric_coefficient (metric, profile->lanes.data[i]->metric) != 0;
  for (gsize i = 0; i < profile->arc_sets.len; i++) {
    const IsoArcSet *set = profile->arc_sets.data[i];

    for (gsize column = 0; column < set->metrics.len; column++)
      threads[set->thread] |= iso_metric_coefficient (metric, set->metrics.data[column]) != 0;
  }
  return threads;
}

guint32
iso_metric_count_runs (const IsoProfile *profile, IsoMetricId id)
{
  g_autofree bool *threads = iso_metric_find_threads (profile, id);
  guint32 last = 0;

  for (IsoThreadId thread = 0; thread < profile->threads.len; thread++)
    last = threads[thread] ? MAX (last, profile->threads.data[thread].run) : last;
  return MIN (last, ISO_MAX_RUNS - 1) + 1;
}
