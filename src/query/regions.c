#include "query/regions.h"

#include "query/instances/ranks.h"

typedef struct {
  IsoNumbers lengths;
  IsoThreadId latest_role;
} Seen;

static void
add_span (IsoRegionStats *stats, Seen *seen, const IsoSpanDetail *detail, IsoThreadId role,
          IsoTime length)
{
  if (stats->count == 0 || role != seen->latest_role)
    stats->n_threads++;
  if (stats->count == 0 || length < stats->min)
    stats->min = length;
  if (stats->count == 0 || length > stats->max)
    stats->max = length;
  stats->count++;
  stats->sum += length;
  seen->latest_role = role;
  iso_vector_push (&seen->lengths, length);
  if (detail == NULL)
    return;
  stats->skipped += CLAMP (detail->skipped, 0, G_MAXINT32);
  for (int i = 0; i < ISO_N_OFFLOADS; i++)
    stats->offloaded[i] += CLAMP (detail->offloaded[i], 0, length);
}

static void
add_lane (const IsoAnalysis *analysis, guint32 index, bool by_path, IsoRegionStats *stats,
          Seen *seen)
{
  const IsoProfile *profile = analysis->profile;
  const IsoCallTree *tree = analysis->tree;
  const IsoLane *lane = profile->lanes.data[index];

  for (guint32 depth = 0; depth < lane->rows.len; depth++) {
    const IsoSpanRow *row = &lane->rows.data[depth];
    IsoIndexRange spans = iso_selection_spans (analysis->selection, row);

    for (gsize i = spans.first; i < spans.end; i++) {
      IsoStackId stack = row->stack.data[i];
      guint32 key =
          by_path ? tree->node_of_stack[stack] : tree->function[tree->node_of_stack[stack]];

      if (iso_call_tree_counts (tree, profile, stack) && iso_analysis_keeps (analysis, stack) &&
          iso_analysis_is_within (analysis, lane->thread, row->start.data[i], row->end.data[i]))
        add_span (&stats[key], &seen[key],
                  row->detail.data[i] != 0 ? &profile->details.data[row->detail.data[i]] : NULL,
                  profile->threads.data[lane->thread].role, row->end.data[i] - row->start.data[i]);
    }
  }
}

static int
compare_roles (gconstpointer a, gconstpointer b, gpointer data)
{
  const IsoProfile *profile = data;

  return ISO_COMPARE (
      profile->threads.data[profile->lanes.data[*(const guint32 *) a]->thread].role,
      profile->threads.data[profile->lanes.data[*(const guint32 *) b]->thread].role);
}

IsoValue
iso_measure_region (const IsoAnalysis *analysis, const IsoRegionStats *stats,
                    IsoRegionMeasure measure)
{
  if (stats == NULL || (stats->count == 0 && measure != ISO_REGION_COUNT))
    return iso_value_unknown ();
  switch (measure) {
  case ISO_REGION_COUNT:
    return iso_per_run (analysis, stats->count, ISO_UNIT_TALLY);
  case ISO_REGION_THREADS:
    return iso_value_tally (stats->n_threads);
  case ISO_REGION_MIN:
    return iso_value_time (stats->min);
  case ISO_REGION_MEDIAN:
    return iso_value_time (stats->median);
  case ISO_REGION_MEAN:
    return iso_value_time (stats->sum / stats->count);
  case ISO_REGION_MAX:
    return iso_value_time (stats->max);
  case ISO_REGION_WALL:
    return iso_per_run (analysis, stats->sum, ISO_UNIT_NANOSECONDS);
  case ISO_REGION_SKIPPED:
    return iso_per_run (analysis, stats->skipped, ISO_UNIT_TALLY);
  default:
    return iso_per_run (analysis, stats->offloaded[measure - ISO_REGION_OFFLOADED],
                        ISO_UNIT_NANOSECONDS);
  }
}

IsoRegionStats *
iso_region_stats_new (const IsoAnalysis *analysis, bool by_path)
{
  const IsoProfile *profile = analysis->profile;
  gsize n = by_path ? analysis->tree->n_nodes : profile->functions.len;
  IsoRegionStats *stats = g_new0 (IsoRegionStats, n);
  g_autofree Seen *seen = g_new0 (Seen, n);
  g_auto (IsoIds) lanes = { 0 };

  for (gsize key = 1; key < n; key++)
    iso_vector_reserve (&seen[key].lengths,
                        by_path ? analysis->nodes[key].self_samples
                                : (gsize) MAX (0, analysis->functions[key].self_samples));
  for (guint32 i = 0; i < profile->lanes.len; i++) {
    if (iso_analysis_selects_lane (analysis, profile->lanes.data[i]))
      iso_vector_push (&lanes, i);
  }
  iso_vector_sort (&lanes, compare_roles, profile);
  for (gsize i = 0; i < lanes.len; i++)
    add_lane (analysis, lanes.data[i], by_path, stats, seen);
  for (gsize key = 0; key < n; key++) {
    if (stats[key].count > 0)
      stats[key].median = iso_lengths_median (seen[key].lengths.data, seen[key].lengths.len);
    iso_vector_free (&seen[key].lengths);
  }
  return stats;
}
