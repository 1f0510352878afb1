#include "query/analysis.h"

#include "query/arc-analysis.h"
#include "query/call-graph.h"
#include "query/weigh.h"

IsoFigures
iso_analysis_blank_figures (const IsoAnalysis *analysis)
{
  const IsoMetric *metric = analysis->metric;
  gint64 samples = metric->n_samples == ISO_UNKNOWN ? ISO_UNKNOWN : 0;
  bool counted = metric->evidence == ISO_EVIDENCE_SPANS ||
                 (metric->evidence == ISO_EVIDENCE_ARCS && !analysis->flat &&
                  !(metric->flags & ISO_METRIC_NO_CALL_COUNTS));

  return (IsoFigures){ .self_samples = samples,
                       .samples = samples,
                       .calls = counted ? 0 : ISO_UNKNOWN };
}

IsoFigures *
iso_analysis_blank_table (const IsoAnalysis *analysis, gsize n)
{
  IsoFigures blank = iso_analysis_blank_figures (analysis);
  IsoFigures *table = g_new (IsoFigures, n);

  for (gsize i = 0; i < n; i++)
    table[i] = blank;
  return table;
}

static bool
has_callers (const IsoProfile *profile, const IsoMetric *metric)
{
  for (gsize i = 0; i < profile->tracks.len; i++) {
    const IsoTrack *track = profile->tracks.data[i];
    gsize n = iso_metric_coefficient (metric, track->metric) != 0 ? track->stack.len : 0;

    for (gsize j = 0; j < n; j++) {
      if (profile->stacks.parent.data[track->stack.data[j]] != 0)
        return true;
    }
  }
  return false;
}

static void
analyse_stacks (IsoAnalysis *analysis, const IsoAnalysis *earlier)
{
  const IsoProfile *profile = analysis->profile;
  const IsoSelection *selection = analysis->selection;
  bool reusable = earlier != NULL && earlier->tree != NULL;

  if (reusable && earlier->ownership == analysis->ownership &&
      iso_selection_same_transforms (earlier->selection, selection, false))
    analysis->tree = g_atomic_rc_box_acquire (earlier->tree);
  else
    analysis->tree = iso_call_tree_new (profile, selection, analysis->ownership);
  if (reusable && earlier->stack_kept != NULL &&
      iso_selection_same_transforms (earlier->selection, selection, true))
    analysis->stack_kept = g_atomic_rc_box_acquire (earlier->stack_kept);
  else
    analysis->stack_kept = iso_filter_stacks (profile, selection);

  const IsoCallTree *tree = analysis->tree;
  IsoNodeCost *nodes = analysis->nodes = iso_call_tree_new_costs (analysis->tree);

  analysis->flat = analysis->metric->evidence == ISO_EVIDENCE_SAMPLES &&
                   !has_callers (profile, analysis->metric);
  analysis->functions = iso_analysis_blank_table (analysis, profile->functions.len);
  analysis->overall = iso_analysis_blank_figures (analysis);
  iso_weigh (analysis, tree->node_of_stack, nodes);
  for (IsoNodeId id = tree->n_nodes; id-- > 0;) {
    IsoNodeCost *node = &nodes[id];

    node->total += node->self;
    node->samples += node->self_samples;
    if (id == 0) {
      iso_figures_add_node (&analysis->overall, node, true);
    } else if (iso_node_present (node)) {
      iso_figures_add_node (&analysis->functions[tree->function[id]], node, tree->outermost[id]);
      nodes[tree->parent[id]].total += node->total;
      nodes[tree->parent[id]].samples += node->samples;
    }
  }
  analysis->overall.calls = ISO_UNKNOWN;
  for (IsoFunctionId id = 1; analysis->means.n_runs > 1 && id < profile->functions.len; id++)
    analysis->functions[id].calls =
        iso_analysis_mean_calls (analysis, analysis->functions[id].calls);
}

/* Whether it keeps or moves self costs according to who called. */
static bool
goes_by_callers (const IsoSelection *selection)
{
  return selection->transforms.len > (gsize) iso_selection_has_transform (
                                         selection, (IsoTransform){ ISO_TRANSFORM_HIDE_INLINED });
}

static IsoAnalysis *
analyse (const IsoProfile *profile, const IsoSelection *selection, IsoMetricId metric,
         const IsoAnalysis *earlier)
{
  IsoAnalysis *analysis = g_atomic_rc_box_new0 (IsoAnalysis);

  analysis->profile = iso_profile_ref (profile);
  analysis->selection = iso_selection_copy (selection);
  analysis->selection->metric = metric;
  analysis->means = iso_means_of (profile, selection, metric);
  analysis->metric = &analysis->means.metric;
  analysis->estimated = analysis->metric->flags & ISO_METRIC_ESTIMATED;
  analysis->all_estimated = (analysis->metric->flags & ISO_METRIC_ALL_ESTIMATED) ||
                            (analysis->estimated && goes_by_callers (selection));
  if (earlier != NULL && iso_selection_same_ownership (earlier->selection, selection))
    analysis->ownership = g_atomic_rc_box_acquire (earlier->ownership);
  else
    analysis->ownership = iso_ownership_new (profile, (const char *const *) selection->ownership);

  if (analysis->metric->evidence == ISO_EVIDENCE_ARCS)
    iso_analyse_arcs (analysis);
  else
    analyse_stacks (analysis, earlier);
  analysis->estimated |= analysis->all_estimated;
  return analysis;
}

IsoAnalysis *
iso_analysis_new (const IsoProfile *profile, const IsoSelection *selection,
                  const IsoAnalysis *earlier)
{
  IsoAnalysis *analysis = analyse (profile, selection, selection->metric,
                                   earlier != NULL && earlier->profile == profile ? earlier : NULL);

  if (analysis->metric->baseline != ISO_NO_METRIC)
    analysis->baseline = analyse (profile, selection, analysis->metric->baseline, analysis);
  return analysis;
}

IsoAnalysis *
iso_analysis_ref (const IsoAnalysis *analysis)
{
  return g_atomic_rc_box_acquire ((IsoAnalysis *) analysis);
}

static void
clear_analysis (gpointer data)
{
  IsoAnalysis *analysis = data;

  g_clear_pointer (&analysis->baseline, iso_analysis_unref);
  g_clear_pointer (&analysis->graph, iso_call_graph_unref);
  if (analysis->tree != NULL)
    iso_call_tree_free_costs (analysis->tree, analysis->nodes);
  g_clear_pointer (&analysis->tree, iso_call_tree_unref);
  g_clear_pointer (&analysis->stack_kept, g_atomic_rc_box_release);
  iso_arc_costs_clear (&analysis->arc_costs);
  g_free (analysis->functions);
  iso_ownership_unref (analysis->ownership);
  iso_selection_free (analysis->selection);
  iso_profile_unref (analysis->profile);
}

void
iso_analysis_unref (IsoAnalysis *analysis)
{
  g_atomic_rc_box_release_full (analysis, clear_analysis);
}

IsoNodeCost *
iso_analysis_weigh_stacks (const IsoAnalysis *analysis)
{
  IsoNodeCost *stacks = g_new0 (IsoNodeCost, analysis->profile->stacks.parent.len);

  iso_weigh (analysis, NULL, stacks);
  return stacks;
}

typedef struct {
  IsoCost first;
  IsoCost second;
  IsoFunctionId function;
} Ranked;

static int
compare_ranked (gconstpointer a, gconstpointer b, gpointer unused)
{
  const Ranked *x = a, *y = b;

  return x->first != y->first ? ISO_COMPARE (y->first, x->first)
                              : ISO_COMPARE (y->second, x->second);
}

IsoIds
iso_analysis_rank (const IsoAnalysis *analysis, bool by_total)
{
  ISO_AUTO_VECTOR (Ranked) ranked = { 0 };
  IsoIds functions = { 0 };

  for (IsoFunctionId id = 1; id < analysis->profile->functions.len; id++) {
    const IsoFigures *figures = &analysis->functions[id];

    if (iso_figures_present (figures) ||
        (analysis->baseline != NULL && iso_figures_present (&analysis->baseline->functions[id])))
      iso_vector_push (&ranked, (Ranked){ by_total ? figures->total : figures->self,
                                          by_total ? figures->self : figures->total, id });
  }
  iso_vector_sort (&ranked, compare_ranked, NULL);
  for (gsize i = 0; i < ranked.len; i++)
    iso_vector_push (&functions, ranked.data[i].function);
  return functions;
}
