#include "query/core/estimates.h"

#include <glib/gi18n.h>

bool
iso_stacks_are_estimated (const IsoAnalysis *analysis)
{
  const IsoCallTree *tree = analysis->tree;

  for (IsoNodeId id = 0; tree != NULL && tree->doubtful != NULL && id < tree->n_nodes; id++) {
    if (tree->doubtful[id] && analysis->nodes[id].self != 0)
      return true;
  }
  return analysis->estimated;
}

const char *
iso_estimate_cause (const IsoAnalysis *analysis)
{
  bool workers = false;
  bool cut_off = false;

  for (const IsoAnalysis *side = analysis; side != NULL; side = side->baseline) {
    if (side->metric->evidence == ISO_EVIDENCE_ARCS)
      return N_ ("the file holds calls but no stacks");
    if (side->metric->flags & ISO_METRIC_WAKES_ESTIMATED)
      return N_ ("each thread’s wait for a processor after wake-ups is measured, but not how it "
                 "divides among them");
    workers |= side->restacking->doubtful_functions != NULL;
    cut_off |= iso_profile_has_inferred_frames (side->profile);
  }
  if (workers && cut_off)
    return N_ ("the callers of some workers, and of stacks that were cut off, are inferred");
  if (workers)
    return N_ ("some of the workers’ cost could belong to more than one caller");
  if (cut_off)
    return N_ ("some stacks were cut off, and their outermost callers are inferred");
  return N_ ("the file says that its figures were not all measured");
}

const char *
iso_estimate_note (const IsoAnalysis *analysis)
{
  g_autofree char *note =
      g_strdup_printf (_ ("≈ marks an estimate: %s"), _ (iso_estimate_cause (analysis)));

  return g_intern_string (note);
}
