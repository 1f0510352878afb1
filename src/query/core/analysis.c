#include "query/core/analysis.h"

#include "query/core/call-graph.h"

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
  g_clear_pointer (&analysis->comparison, iso_analysis_unref);
  g_free (analysis->significant);
  g_clear_pointer (&analysis->graph, iso_call_graph_unref);
  if (analysis->nodes != NULL)
    iso_call_tree_free_costs (analysis->tree, analysis->nodes);
  g_clear_pointer (&analysis->tree, iso_call_tree_unref);
  g_clear_pointer (&analysis->whole_tree, iso_call_tree_unref);
  g_clear_pointer (&analysis->stack_kept, g_atomic_rc_box_release);
  g_clear_pointer (&analysis->stack_costs, g_atomic_rc_box_release);
  iso_arc_costs_clear (&analysis->arc_costs);
  iso_flow_clear (&analysis->flow);
  g_free (analysis->functions);
  g_clear_pointer (&analysis->recorded, g_atomic_rc_box_release);
  iso_run_set_clear (&analysis->runs);
  iso_ownership_unref (analysis->ownership);
  iso_selection_free (analysis->selection);
  iso_profile_unref (analysis->profile);
  iso_restacking_unref (analysis->restacking);
  g_clear_pointer (&analysis->within, iso_within_unref);
}

void
iso_analysis_unref (IsoAnalysis *analysis)
{
  g_atomic_rc_box_release_full (analysis, clear_analysis);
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
