#include "query/analyse.h"

#include "query/arcs/analysis.h"
#include "query/core/weigh.h"
#include "query/instances/chosen.h"
#include "query/workers/restack.h"

static bool
has_callers (const IsoAnalysis *analysis)
{
  const IsoProfile *profile = analysis->profile;
  for (gsize i = 0; i < profile->tracks.len; i++) {
    const IsoTrack *track = profile->tracks.data[i];
    gsize n = iso_metric_coefficient (analysis->metric, track->metric) != 0 &&
                      iso_thread_side (profile, track->thread) == analysis->runs.side
                  ? track->stack.len
                  : 0;

    for (gsize j = 0; j < n; j++) {
      if (profile->stacks.parent.data[track->stack.data[j]] != 0)
        return true;
    }
  }
  return false;
}

/* Only the selected threads have a say, so that one side of a comparison leaves the other exact. */
static void
mark_inferred_callers (IsoAnalysis *analysis)
{
  const IsoProfile *profile = analysis->profile;
  g_autofree bool *sampled = iso_new_large (bool, profile->stacks.parent.len);

  for (gsize i = 0; i < profile->tracks.len; i++) {
    const IsoTrack *track = profile->tracks.data[i];

    if (iso_metric_coefficient (analysis->metric, track->metric) == 0 ||
        !iso_analysis_selects_thread (analysis, track->thread))
      continue;
    for (gsize j = 0; j < track->stack.len; j++)
      sampled[track->stack.data[j]] = true;
  }
  for (IsoStackId stack = profile->stacks.parent.len - 1; stack > 0; stack--) {
    const IsoFrame *frame = iso_stack_frame (profile, stack);

    sampled[profile->stacks.parent.data[stack]] |= sampled[stack];
    if (sampled[stack] && frame->inferred) {
      analysis->functions[frame->function].inferred = true;
      analysis->functions[frame->function].total_measured = false;
    }
  }
}

static void
mark_inferred (IsoAnalysis *analysis)
{
  const IsoSelection *selection = analysis->selection;

  for (IsoFunctionId id = 1; id < analysis->profile->functions.len; id++) {
    IsoFigures *figures = &analysis->functions[id];

    figures->inferred = iso_restacking_doubts (analysis->restacking, id);
    figures->total_measured &= !figures->inferred;
  }
  mark_inferred_callers (analysis);
  for (gsize i = 0; i < selection->transforms.len; i++) {
    IsoTransform transform = selection->transforms.data[i];

    analysis->all_estimated |= iso_transform_is_filter (transform) &&
                               iso_restacking_doubts (analysis->restacking, transform.subject);
  }
}

static void
find_tree (IsoAnalysis *analysis, const IsoAnalysis *earlier)
{
  const IsoSelection *selection = analysis->selection;
  bool reusable =
      earlier != NULL && earlier->tree != NULL && earlier->ownership == analysis->ownership;
  bool whole = iso_selection_same_transforms (&(IsoSelection){ 0 }, selection, false);
  IsoCallTree *whole_tree = reusable ? earlier->whole_tree : NULL;

  if (reusable && iso_selection_same_transforms (earlier->selection, selection, false))
    analysis->tree = g_atomic_rc_box_acquire (earlier->tree);
  else if (whole && whole_tree != NULL)
    analysis->tree = g_atomic_rc_box_acquire (whole_tree);
  else
    analysis->tree = iso_call_tree_new (analysis->restacking, selection, analysis->ownership);
  if (whole || whole_tree != NULL)
    analysis->whole_tree = g_atomic_rc_box_acquire (whole ? analysis->tree : whole_tree);
}

static void
select_stacks (IsoAnalysis *analysis, const IsoAnalysis *earlier)
{
  const IsoProfile *profile = analysis->profile;
  const IsoSelection *selection = analysis->selection;
  bool reusable = earlier != NULL && earlier->tree != NULL;

  find_tree (analysis, earlier);
  if (reusable && earlier->stack_kept != NULL &&
      iso_selection_same_transforms (earlier->selection, selection, true))
    analysis->stack_kept = g_atomic_rc_box_acquire (earlier->stack_kept);
  else
    analysis->stack_kept = iso_filter_stacks (profile, selection);

  if (reusable && earlier->stack_costs != NULL && earlier->runs.side == analysis->runs.side &&
      iso_selection_same_samples (earlier->selection, selection))
    analysis->stack_costs = g_atomic_rc_box_acquire (earlier->stack_costs);
  else
    analysis->stack_costs = iso_stack_costs_new (analysis);
  analysis->flat = analysis->metric->evidence == ISO_EVIDENCE_SAMPLES && !has_callers (analysis);
  analysis->functions = iso_analysis_blank_table (analysis, profile->functions.len);
  analysis->overall = iso_analysis_blank_figures (analysis);
  analysis->overall.calls = ISO_UNKNOWN;
}

static void
sum_stacks (IsoAnalysis *analysis)
{
  g_autofree IsoNodeCost *threads = iso_weigh_each_thread (analysis);

  for (IsoThreadId id = 0; id < analysis->profile->threads.len; id++)
    iso_figures_add_node (
        &analysis->overall,
        &(IsoNodeCost){ .total = threads[id].self, .samples = threads[id].self_samples }, true);
}

static void
measure_tree (IsoAnalysis *analysis)
{
  const IsoCallTree *tree = analysis->tree;
  IsoNodeCost *nodes = analysis->nodes = iso_call_tree_new_costs (analysis->tree);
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
}

/* Whether it keeps or moves self costs according to who called. */
static bool
goes_by_callers (const IsoSelection *selection)
{
  return selection->transforms.len > (gsize) iso_selection_has_transform (
                                         selection, (IsoTransform){ ISO_TRANSFORM_HIDE_INLINED });
}

static bool
same_recording (const IsoAnalysis *a, const IsoAnalysis *b)
{
  return a->runs.recording == b->runs.recording && a->metric->evidence == b->metric->evidence;
}

/* Where two recordings agree, they share the ownership, and with it the call tree. */
static void
find_ownership (IsoAnalysis *analysis, const IsoAnalysis *earlier)
{
  const IsoProfile *profile = analysis->profile;
  bool same = earlier != NULL && same_recording (analysis, earlier);

  if (!same)
    analysis->recorded = iso_run_set_find_functions (&analysis->runs, profile);
  else if (earlier->recorded != NULL)
    analysis->recorded = g_atomic_rc_box_acquire (earlier->recorded);
  if (!same || !iso_selection_same_ownership (earlier->selection, analysis->selection)) {
    analysis->ownership =
        iso_ownership_new (profile, (const char *const *) analysis->selection->ownership,
                           analysis->recorded, analysis->metric->evidence == ISO_EVIDENCE_ARCS);
    if (earlier == NULL || !iso_ownership_equal (profile, analysis->ownership, earlier->ownership))
      return;
    iso_ownership_unref (analysis->ownership);
  }
  analysis->ownership = g_atomic_rc_box_acquire (earlier->ownership);
}

static bool
has_same_stacks (const IsoAnalysis *earlier, const IsoProfile *recorded,
                 const IsoSelection *selection)
{

  return iso_profile_as_recorded (earlier->profile) == recorded &&
         earlier->selection->by_region == selection->by_region &&
         (earlier->selection->no_join == selection->no_join ||
          (selection->no_join && iso_analysis_has_recorded_stacks (earlier)));
}

/* Returns `earlier` if it has the same stacks, and otherwise NULL. */
static const IsoAnalysis *
restack (IsoAnalysis *analysis, const IsoProfile *recorded, const IsoAnalysis *earlier)
{
  const IsoSelection *selection = analysis->selection;

  if (earlier != NULL && !has_same_stacks (earlier, recorded, selection))
    earlier = NULL;
  analysis->restacking = earlier != NULL ? g_atomic_rc_box_acquire (earlier->restacking)
                                         : iso_restack (recorded, selection);
  analysis->profile = iso_profile_ref (analysis->restacking->profile);
  if (earlier != NULL && earlier->within != NULL &&
      iso_selection_same_region (earlier->selection, selection))
    analysis->within = g_atomic_rc_box_acquire (earlier->within);
  else
    analysis->within = iso_within_new (analysis->restacking, selection);
  return earlier;
}

/* A run without times or without spans can't tell what was inside a region. */
static void
leave_out_untraced (IsoAnalysis *analysis)
{
  IsoRunSet *runs = &analysis->runs;

  for (IsoRunId id = 0; id < analysis->profile->runs.len; id++) {
    if (runs->selected[id] && (!runs->metric.timed || !analysis->within->traced[id])) {
      runs->selected[id] = false;
      runs->n--;
    }
  }
}

static IsoAnalysis *
analyse (const IsoProfile *profile, const IsoSelection *selection, IsoSide side,
         const IsoAnalysis *earlier, void (*measure_stacks) (IsoAnalysis *))
{
  IsoAnalysis *analysis = g_atomic_rc_box_new0 (IsoAnalysis);

  analysis->selection = iso_selection_copy (selection);
  earlier = restack (analysis, iso_profile_as_recorded (profile), earlier);
  analysis->runs = iso_run_set_new (analysis->profile, selection, side);
  if (analysis->within != NULL)
    leave_out_untraced (analysis);
  analysis->metric = &analysis->runs.metric;
  analysis->estimated = analysis->metric->flags & ISO_METRIC_ESTIMATED;
  analysis->all_estimated =
      (analysis->metric->flags & (ISO_METRIC_ALL_ESTIMATED | ISO_METRIC_WAKES_ESTIMATED)) ||
      (analysis->estimated && goes_by_callers (selection));
  find_ownership (analysis, earlier);
  if (analysis->metric->evidence == ISO_EVIDENCE_ARCS) {
    iso_analyse_arcs (analysis);
  } else {
    select_stacks (analysis, earlier);
    measure_stacks (analysis);
  }
  if (analysis->restacking->doubtful_functions != NULL ||
      (analysis->tree != NULL && analysis->tree->doubtful != NULL))
    mark_inferred (analysis);
  analysis->estimated |= analysis->all_estimated;
  return analysis;
}

IsoAnalysis *
iso_analysis_new_side (const IsoProfile *profile, const IsoSelection *selection, IsoSide side,
                       const IsoAnalysis *earlier)
{
  return analyse (profile, selection, side, earlier, measure_tree);
}

static IsoAnalysis *
analyse_both (const IsoProfile *profile, const IsoSelection *selection, const IsoAnalysis *earlier)
{
  IsoAnalysis *analysis = iso_analysis_new_side (profile, selection, ISO_AFTER, earlier);
  bool again = earlier != NULL && earlier->baseline != NULL &&
               earlier->restacking == analysis->restacking && earlier->within == analysis->within &&
               earlier->ownership == analysis->ownership && earlier->tree == analysis->tree &&
               earlier->stack_kept == analysis->stack_kept;

  if (iso_metric_is_compared (profile, selection->metric))
    analysis->baseline = iso_analysis_new_side (profile, selection, ISO_BEFORE,
                                                again ? earlier->baseline : analysis);
  return analysis;
}

IsoAnalysis *
iso_analysis_new (const IsoProfile *profile, const IsoSelection *selection,
                  const IsoAnalysis *earlier)
{
  IsoSelection of_both = *selection;

  if (earlier != NULL && earlier->comparison != NULL)
    earlier = earlier->comparison;
  if (selection->shown == ISO_SHOW_CHANGE || !iso_metric_is_compared (profile, selection->metric))
    return analyse_both (profile, selection, earlier);
  of_both.shown = ISO_SHOW_CHANGE;

  IsoAnalysis *both = analyse_both (profile, &of_both, earlier);
  const IsoAnalysis *side = selection->shown == ISO_SHOW_BEFORE ? both->baseline : both;
  IsoAnalysis *analysis = iso_analysis_new_side (profile, selection, side->runs.side, side);

  analysis->comparison = both;
  return analysis;
}

static IsoAnalysis *
analyse_by_metric (const IsoAnalysis *analysis, IsoMetricId metric,
                   void (*measure_stacks) (IsoAnalysis *))
{
  IsoSelection selection = *analysis->selection;

  if (metric == selection.metric)
    return iso_analysis_ref (analysis);
  selection.metric = metric;
  return analyse (analysis->profile, &selection, analysis->runs.side, analysis, measure_stacks);
}

IsoAnalysis *
iso_analysis_by_metric (const IsoAnalysis *analysis, IsoMetricId metric)
{
  return analyse_by_metric (analysis, metric, measure_tree);
}

IsoAnalysis *
iso_analysis_sums_by_metric (const IsoAnalysis *analysis, IsoMetricId metric)
{
  return analyse_by_metric (analysis, metric, sum_stacks);
}
