#include "query/comparison.h"

#include "base/error.h"
#include "model/runs.h"
#include "query/join.h"

#include <glib/gi18n.h>

/* The length of an event's name without perf's modifiers, as in "cycles:ppp". */
static gsize
event_length (const char *name)
{
  const char *colon = strrchr (name, ':');

  return colon != NULL && colon[1 + strspn (colon + 1, "ukhIGHpPSDWe")] == '\0'
             ? (gsize) (colon - name)
             : strlen (name);
}

static bool
same_event (const char *a, const char *b)
{
  return event_length (a) == event_length (b) && strncmp (a, b, event_length (a)) == 0;
}

/* Which of user space and the kernel an event counts, as two bits. */
static guint
event_reach (const char *name)
{
  const char *modifiers = name + event_length (name);
  guint reach = (strchr (modifiers, 'u') != NULL) | (strchr (modifiers, 'k') != NULL) << 1;

  return reach != 0 ? reach : 3;
}

/* Estimated cycles, for one, have fewer terms where branches weren't simulated. */
static bool
comparable (const IsoMetric *a, const IsoMetric *b)
{
  return a->unit == b->unit && a->evidence == b->evidence && a->terms.len == b->terms.len &&
         !((a->flags | b->flags) & ISO_METRIC_HIDDEN);
}

static IsoMetricId
find_twin (const IsoProfile *before, const IsoProfile *after, IsoMetricId id)
{
  const char *name = iso_metric_name (after, id);
  IsoMetricId twin = iso_profile_find_metric (before, name);

  for (IsoMetricId other = 0; twin == ISO_NO_METRIC && other < before->metrics.len; other++) {
    if (same_event (name, iso_metric_name (before, other)) &&
        iso_profile_find_metric (after, iso_metric_name (before, other)) == ISO_NO_METRIC)
      twin = other;
  }
  return twin != ISO_NO_METRIC && comparable (&after->metrics.data[id], &before->metrics.data[twin])
             ? twin
             : ISO_NO_METRIC;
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

/* Adds `factor` times the part's terms to the sum. False if a coefficient leaves 64 bits. */
static bool
add_terms (IsoMetric *sum, const IsoMetric *part, gint64 factor)
{
  bool fits = true;

  for (gsize i = 0; i < part->terms.len; i++) {
    IsoTerm term = part->terms.data[i];

    fits &= !__builtin_mul_overflow (term.coefficient, factor, &term.coefficient);
    iso_vector_push (&sum->terms, term);
  }
  return fits;
}

/* Appends a metric like another, with no terms yet. */
static IsoMetricId
add_like (IsoProfile *profile, IsoMetricId model, gint64 divisor)
{
  IsoMetric metric = profile->metrics.data[model];

  memset (&metric.terms, 0, sizeof metric.terms);
  metric.divisor = divisor;
  iso_vector_push (&profile->metrics, metric);
  return profile->metrics.len - 1;
}

static gint64
greatest_common_divisor (gint64 a, gint64 b)
{
  while (b != 0) {
    gint64 rest = a % b;

    a = b;
    b = rest;
  }
  return a;
}

/* Gives the newer's metric its baseline, bringing both to one divisor. Where that takes a multiple
 * of the metric, the multiple replaces it. */
static bool
set_baseline (IsoJoin *join, IsoMetricId id, IsoMetricId twin, guint32 n_runs)
{
  IsoProfile *profile = join->builder->profile;
  IsoMetricId first = join->other->metrics[twin];
  gint64 newer = profile->metrics.data[id].divisor, older = profile->metrics.data[first].divisor;
  gint64 divisor;
  bool fits = true;

  if (__builtin_mul_overflow (newer / greatest_common_divisor (newer, older), older, &divisor))
    return false;

  IsoMetricId baseline =
      n_runs == 1 && older == divisor ? first : add_like (profile, first, divisor);

  for (guint32 run = 0; baseline != first && run < n_runs; run++)
    fits &= add_terms (&profile->metrics.data[baseline],
                       &profile->metrics.data[first + run * join->other->metrics_per_run],
                       divisor / older);

  IsoMetricId shown = newer == divisor ? id : add_like (profile, id, divisor);

  if (shown != id) {
    fits &= add_terms (&profile->metrics.data[shown], &profile->metrics.data[id], divisor / newer);
    profile->metrics.data[id].flags |= ISO_METRIC_HIDDEN;
  }
  profile->metrics.data[shown].baseline = baseline;
  if (profile->default_metric == ISO_NO_METRIC || id == join->base->source->default_metric)
    profile->default_metric = shown;
  return fits;
}

static guint32
count_runs (const IsoProfile *profile)
{
  guint32 last = 0;

  for (IsoThreadId thread = 0; thread < profile->threads.len; thread++)
    last = MAX (last, profile->threads.data[thread].run);
  return MIN (last, ISO_MAX_RUNS) + 1;
}

static bool
join_metrics (IsoJoin *join, GError **error)
{
  const IsoProfile *before = join->other->source, *after = join->base->source;
  IsoProfile *profile = join->builder->profile;
  guint32 n_runs = count_runs (before);

  if (n_runs > ISO_MAX_RUNS)
    return iso_fail (error, ISO_ERROR_LIMIT, _ ("the baseline has more than the limit of %d runs"),
                     ISO_MAX_RUNS);
  for (guint32 run = 0; run < n_runs; run++)
    iso_merge_append_metrics (join->other);
  join->other->metrics_per_run = before->metrics.len;
  for (IsoMetricId id = 0; id < before->metrics.len; id++)
    join->other->metrics[id] = after->metrics.len + id;
  for (IsoMetricId id = 0; id < profile->metrics.len; id++) {
    profile->metrics.data[id].baseline = ISO_NO_METRIC;
    if (id >= after->metrics.len)
      profile->metrics.data[id].flags |= ISO_METRIC_HIDDEN;
  }

  profile->default_metric = ISO_NO_METRIC;
  for (IsoMetricId id = 0; id < after->metrics.len; id++) {
    IsoMetricId twin = find_twin (before, after, id);

    if (twin == ISO_NO_METRIC)
      continue;
    if (!set_baseline (join, id, twin, iso_metric_count_runs (before, twin)))
      return iso_fail (error, ISO_ERROR_LIMIT, _ ("the two profiles’ scales are too far apart"));
    if (event_reach (iso_metric_name (before, twin)) != event_reach (iso_metric_name (after, id)))
      iso_builder_add_problem (join->builder, -1, _ ("record both with the same events and rights"),
                               _ ("%s is compared with %s, and only one of them counts the kernel "
                                  "or only one the program"),
                               iso_metric_name (after, id), iso_metric_name (before, twin));
  }
  return true;
}

/* Threads that take turns at standing for those of the other run. */
typedef struct {
  IsoIds threads;
  gsize turn;
  bool wanted; /* the other run has their name too */
} Namesakes;

static IsoThreadId
take_turn (Namesakes *namesakes)
{
  return namesakes->threads.data[namesakes->turn++ % namesakes->threads.len];
}

/* An older thread goes to a newer one of its name, or else to one whose name is new, as when the
 * program was renamed. Failing both, its name gets one row of its own. */
static void
join_threads (IsoJoin *join)
{
  const IsoProfile *before = join->other->source;
  const IsoProfile *profile = join->builder->profile;
  ISO_AUTO_VECTOR (Namesakes) groups = { 0 };
  g_auto (IsoIdMap) group_of_name = { 0 };
  g_auto (IsoIds) group_of = { 0 };
  gsize n_newer = profile->threads.len;

  iso_vector_extend (&groups, 1);
  for (gsize i = 0; i < n_newer + before->threads.len; i++) {
    IsoStringId name = i < n_newer
                           ? profile->threads.data[i].name
                           : iso_merge_string (join->other, before->threads.data[i - n_newer].name);
    guint32 *group = iso_id_map_place (&group_of_name, name);

    if (*group == 0) {
      *group = groups.len;
      iso_vector_extend (&groups, groups.len + 1);
    }
    iso_vector_push (&group_of, *group);
    groups.data[*group].wanted |= i >= n_newer;
  }
  for (IsoThreadId thread = 0; thread < n_newer; thread++) {
    Namesakes *group = &groups.data[group_of.data[thread]];

    iso_vector_push (&(group->wanted ? group : groups.data)->threads, thread);
  }
  for (IsoThreadId thread = 0; thread < before->threads.len; thread++) {
    Namesakes *group = &groups.data[group_of.data[n_newer + thread]];

    if (group->threads.len == 0 && groups.data[0].threads.len > 0)
      group = groups.data;
    if (group->threads.len == 0)
      iso_vector_push (&group->threads, iso_merge_thread (join->other, thread));
    join->other->threads[thread] = take_turn (group);
  }
  for (gsize i = 0; i < groups.len; i++)
    iso_vector_free (&groups.data[i].threads);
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

/* The program's own name may well differ, as between two builds. */
static void
check_arguments (const IsoJoin *join)
{
  const char *before = iso_profile_string (join->other->source, join->other->source->command);
  const char *after = iso_profile_string (join->base->source, join->base->source->command);

  if (*before != '\0' && *after != '\0' &&
      !g_str_equal (before + strcspn (before, " "), after + strcspn (after, " ")))
    iso_builder_add_problem (join->builder, -1, NULL,
                             _ ("the two runs had different arguments: “%s” before, “%s” after"),
                             before, after);
}

IsoProfile *
iso_profile_compare (const IsoProfile *before, const IsoProfile *after,
                     const IsoSourceCopies *sources, GError **error)
{
  if (!check_common_metric (before, after, error))
    return NULL;

  g_auto (IsoJoin) join = iso_join_begin (after, before, ISO_MATCH_VERSIONS);

  if (!join_metrics (&join, error))
    return NULL;
  check_arguments (&join);
  join_threads (&join);
  join_files (&join, sources);
  join.other->no_addresses = true;
  join.other->costs_only = true;
  join.other->n_runs = iso_metric_count_runs (before, before->default_metric);
  iso_merge_evidence (join.other);
  iso_merge_problems (join.base, NULL);
  iso_merge_problems (join.other, _ ("In the baseline"));
  iso_builder_add_fact (join.builder, N_ ("Baseline"), iso_profile_string (before, before->path));

  IsoProfile *joined = iso_builder_finish (join.builder, error);

  if (joined != NULL)
    joined->duration = after->duration;
  return joined;
}
