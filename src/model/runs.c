#include "model/runs.h"

#include "model/merge.h"
#include "model/seal.h"
#include "model/variant.h"

#include <glib/gi18n.h>

/* The builder's metric for the same event, which the first part that has it describes. */
static void
map_metric (IsoMerge *merge, IsoMetricId id)
{
  merge->metrics[id] =
      iso_profile_find_metric (merge->builder->profile, iso_metric_name (merge->source, id));
  if (merge->metrics[id] == ISO_NO_METRIC)
    iso_merge_append_metric (merge, id);
}

static void
map_metrics (IsoMerge *merge)
{
  const IsoProfile *source = merge->source;

  for (IsoMetricId id = 0; id < source->metrics.len; id++)
    map_metric (merge, id);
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
      iso_vector_push (troubles, (Trouble){ problem, 1, merge->runs[0] });
      continue;
    }

    Trouble *trouble = &troubles->data[same];

    trouble->n_runs += trouble->latest_run != merge->runs[0];
    trouble->latest_run = merge->runs[0];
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

/* The processes of one run overlap, so it lasts as long as the longest. */
static void
map_run (IsoMerge *merge, guint32 number, bool is_new)
{
  if (is_new) {
    iso_merge_append_run (merge, 0)->number = number + 1;
    return;
  }

  IsoRun *run = &merge->builder->profile->runs.data[number];

  merge->runs[0] = number;
  run->elapsed = MAX (run->elapsed, merge->source->runs.data[0].elapsed);
}

/* A reader leaves out an event that never happened, and that run lowers its mean. */
static void
measure_in_every_run (IsoMetric *metric, guint32 n_runs)
{
  IsoMetric found = *metric;

  memset (&metric->measurements, 0, sizeof metric->measurements);
  for (IsoRunId run = 0; run < n_runs; run++) {
    const IsoMeasurement *known = iso_metric_in_run (&found, run);

    iso_vector_push (&metric->measurements,
                     (IsoMeasurement){ run, known != NULL ? known->flags : metric->flags });
  }
  iso_vector_free (&found.measurements);
}

static void
keep_ids (IsoMerge *merge)
{
  for (IsoModuleId id = 1; id < merge->source->modules.len; id++)
    iso_merge_module (merge, id);
  for (IsoFileId id = 1; id < merge->source->files.len; id++)
    iso_merge_file (merge, id);
  for (IsoFunctionId id = 1; id < merge->source->functions.len; id++)
    iso_merge_function (merge, id);
}

static bool
keeps_process (const IsoRunPart *part, gint64 pid)
{
  for (gsize i = 0; i < part->pids.len; i++) {
    if (part->pids.data[i] == pid)
      return true;
  }
  return part->pids.len == 0;
}

void
iso_builder_add_runs (IsoBuilder *builder, const IsoRunPart *parts, gsize n_parts)
{
  guint32 n_runs = parts[n_parts - 1].run + 1;
  Troubles troubles = { 0 };

  for (gsize i = 0; i < n_parts; i++) {
    const IsoProfile *source = parts[i].profile;
    g_autoptr (IsoMerge) merge = iso_merge_new (builder, source);

    if (parts[i].keeps_ids)
      keep_ids (merge);
    if (parts[i].last > 0)
      merge->from = MAX (0, source->duration - parts[i].last);
    for (IsoThreadId thread = 0; thread < source->threads.len; thread++) {
      if (!keeps_process (&parts[i], source->threads.data[thread].pid))
        merge->threads[thread] = ISO_THREAD_LEFT_OUT;
    }
    map_run (merge, parts[i].run, i == 0 || parts[i].run != parts[i - 1].run);
    map_metrics (merge);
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
  for (IsoMetricId id = 0; id < builder->profile->metrics.len; id++)
    measure_in_every_run (&builder->profile->metrics.data[id], n_runs);
}

static IsoProfile *
with_notes (const IsoProfile *source, IsoNotesFunc add_notes, const void *context)
{
  IsoProfile *variant = iso_variant_new (source);

  iso_variant_copy (variant, &variant->runs);
  memset (&variant->problems, 0, sizeof variant->problems);
  for (gsize i = 0; i < source->problems.len; i++)
    iso_vector_push (&variant->problems, source->problems.data[i]);
  memset (&variant->facts, 0, sizeof variant->facts);
  for (gsize i = 0; i < source->facts.len; i++)
    iso_vector_push (&variant->facts, source->facts.data[i]);
  add_notes (&(IsoBuilder){ variant }, context);
  iso_variant_keep (variant, variant->problems.data);
  iso_variant_keep (variant, variant->facts.data);
  iso_profile_sort_problems (variant);
  return variant;
}

IsoProfile *
iso_profile_of_runs (const IsoRunPart *parts, gsize n_parts, IsoNotesFunc add_notes,
                     const void *context, GError **error)
{
  if (n_parts == 1 && parts->pids.len == 0 && parts->last == 0 && parts->profile->runs.len == 1)
    return with_notes (parts->profile, add_notes, context);

  g_autoptr (IsoBuilder) builder = iso_builder_new ();

  iso_builder_add_runs (builder, parts, n_parts);
  add_notes (builder, context);
  return iso_builder_finish (builder, error);
}
