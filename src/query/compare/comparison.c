#include "query/compare/comparison.h"

#include "base/error.h"
#include "query/compare/differences.h"
#include "query/compare/join.h"
#include "query/compare/variables.h"

#include <glib/gi18n.h>

#define REACH (ISO_METRIC_NO_KERNEL | ISO_METRIC_ONLY_KERNEL)

static const char *
plain_name (const IsoProfile *profile, IsoMetricId id)
{
  const IsoMetric *metric = &profile->metrics.data[id];

  return iso_profile_string (profile, metric->plain_name != 0 ? metric->plain_name : metric->name);
}

/* A derived metric is compared through its terms. */
static IsoMetricId
find_twin (const IsoProfile *before, const IsoProfile *after, IsoMetricId id)
{
  const char *name = iso_metric_name (after, id);
  IsoMetricId twin = iso_profile_find_metric (before, name);

  for (IsoMetricId other = 0; twin == ISO_NO_METRIC && other < before->metrics.len; other++) {
    if (g_str_equal (plain_name (after, id), plain_name (before, other)) &&
        iso_profile_find_metric (after, iso_metric_name (before, other)) == ISO_NO_METRIC)
      twin = other;
  }
  if (twin == ISO_NO_METRIC || iso_metric_is_derived (before, twin) ||
      iso_metric_is_derived (after, id))
    return ISO_NO_METRIC;

  const IsoMetric *a = &after->metrics.data[id], *b = &before->metrics.data[twin];

  return a->unit == b->unit && a->evidence == b->evidence ? twin : ISO_NO_METRIC;
}

static bool
check_common_metric (const IsoProfile *before, const IsoProfile *after, GError **error)
{
  for (IsoMetricId id = 0; id < after->metrics.len; id++) {
    if (find_twin (before, after, id) != ISO_NO_METRIC)
      return true;
  }

  g_autofree char *older = iso_profile_list_metrics (before),
                  *newer = iso_profile_list_metrics (after);

  return iso_fail (error, ISO_ERROR_FAILED,
                   _ ("the two profiles have no metric in common (before: %s; after: %s): record "
                      "both with the same tool and events"),
                   older, newer);
}

/* Scales are powers of ten, and the two sides get the finer one. */
static void
pair_metric (IsoJoin *join, IsoMetricId id, IsoMetricId twin)
{
  const IsoProfile *before = join->other->source, *after = join->base->source;
  const IsoMetric *newer = &after->metrics.data[id], *older = &before->metrics.data[twin];
  IsoMetric *metrics = join->builder->profile->metrics.data;
  gint64 scale = MAX (newer->scale, older->scale);

  join->other->metrics[twin] = id;
  join->other->factors[twin] = scale / older->scale;
  join->base->factors[id] = scale / newer->scale;
  for (IsoMetricId user = 0; user < after->metrics.len; user++) {
    if (iso_metric_coefficient (&metrics[user], id) != 0)
      metrics[user].scale = scale;
  }
  if ((newer->flags & REACH) != (older->flags & REACH))
    iso_builder_add_problem (join->builder, -1, _ ("record both with the same events and rights"),
                             _ ("%s is compared with %s, and only one of them counts the kernel "
                                "or only one the program"),
                             iso_metric_name (after, id), iso_metric_name (before, twin));
}

static void
join_metrics (IsoJoin *join)
{
  const IsoProfile *before = join->other->source, *after = join->base->source;

  for (IsoMetricId id = 0; id < after->metrics.len; id++) {
    IsoMetricId twin = find_twin (before, after, id);

    if (twin != ISO_NO_METRIC && join->other->metrics[twin] == ISO_NO_METRIC)
      pair_metric (join, id, twin);
  }
}

static void
join_runs (IsoJoin *join)
{
  const IsoProfile *before = join->other->source;

  for (IsoRunId run = 0; run < before->runs.len; run++) {
    bool needed = false;

    for (IsoMetricId id = 0; id < before->metrics.len; id++)
      needed |= join->other->metrics[id] != ISO_NO_METRIC &&
                iso_metric_in_run (&before->metrics.data[id], run) != NULL;
    if (needed && before->runs.data[run].side == ISO_AFTER)
      iso_merge_append_run (join->other, run)->side = ISO_BEFORE;
  }
}

/* Options and searches find a function by either name. */
static void
keep_earlier_names (IsoJoin *join)
{
  const IsoProfile *before = join->other->source;

  for (IsoFunctionId id = 1; id < before->functions.len; id++) {
    IsoStringId name = iso_merge_string (join->other, before->functions.data[id].name);
    IsoFunction *function = &join->builder->profile->functions.data[join->other->functions[id]];

    if (name != function->name && function->earlier_name == 0)
      function->earlier_name = name;
  }
}

static void
join_files (IsoJoin *join, const IsoSourceCopies *sources)
{
  const IsoProfile *before = join->other->source;
  IsoProfile *profile = join->builder->profile;

  for (IsoFileId id = 1; id < before->files.len; id++) {
    IsoFileId twin = join->base->files[join->matching->other.file_partner[id]];

    if (twin != 0)
      join->other->files[id] = 0;

    IsoFileId own = iso_merge_file (join->other, id);
    IsoFile *file = &profile->files.data[own];

    file->earlier = true;
    file->twin = twin;
    if (file->md5 == 0 && sources != NULL)
      file->md5 = iso_builder_string (join->builder, sources->checksums[id]);
    if (file->text == NULL && sources != NULL && sources->texts[id] != NULL)
      file->text = g_bytes_ref (sources->texts[id]);
    if (twin != 0)
      profile->files.data[twin].twin = own;
  }
}

static void
check_arguments (const IsoJoin *join)
{
  const char *before = iso_profile_string (join->other->source, join->other->source->command);
  const char *after = iso_profile_string (join->base->source, join->base->source->command);

  if (iso_arguments_differ (before, after))
    iso_builder_add_problem (join->builder, -1, NULL,
                             _ ("the two runs had different arguments: “%s” before, “%s” after"),
                             before, after);
}

IsoProfile *
iso_profile_compare (const IsoProfile *before, const IsoProfile *after,
                     const IsoSourceCopies *sources, GError **error)
{
  return iso_profile_compare_timed (before, after, sources, &(IsoTimedPairs){ 0 }, "", error);
}

IsoProfile *
iso_profile_compare_timed (const IsoProfile *before, const IsoProfile *after,
                           const IsoSourceCopies *sources, const IsoTimedPairs *pairs,
                           const char *warnings, GError **error)
{
  if (!check_common_metric (before, after, error))
    return NULL;

  g_auto (IsoJoin) join = iso_join_begin (after, before, ISO_MATCH_VERSIONS);

  join_metrics (&join);
  join_runs (&join);
  keep_earlier_names (&join);
  if (pairs->len == 0)
    check_arguments (&join);
  for (gsize i = 0; i < pairs->len; i++)
    iso_vector_push (&join.builder->profile->pairs, pairs->data[i]);
  iso_merge_evidence (join.base);
  join_files (&join, sources);
  join.other->no_addresses = true;
  join.other->costs_only = true;
  iso_merge_evidence (join.other);
  iso_merge_problems (join.base, NULL);
  iso_merge_problems (join.other, _ ("In the baseline"));
  iso_builder_add_fact (join.builder, ISO_FACT_BASELINE, iso_profile_string (before, before->path));

  iso_builder_add_fact (join.builder, ISO_FACT_TIMING_WARNINGS, warnings);
  iso_builder_add_fact (join.builder, ISO_FACT_BASELINE_STATUS,
                        iso_profile_fact (before, ISO_FACT_STATUS));
  iso_builder_add_fact (join.builder, ISO_FACT_BASELINE_VARIABLES,
                        iso_profile_fact (before, ISO_FACT_VARIABLES));

  IsoProfile *joined = iso_builder_finish (join.builder, error);

  for (IsoMetricId id = 0;
       joined != NULL && !iso_metric_is_compared (joined, joined->default_metric) &&
       id < joined->metrics.len;
       id++)
    joined->default_metric = id;
  return joined;
}
