#include "query/source/shown-stacks.h"

#include "base/heap.h"
#include "query/core/weigh.h"

/* A shown stack gets its caller, and any other the shown stack that takes its cost. */
static gpointer
link_callers (gconstpointer data)
{
  const IsoAnalysis *analysis = data;
  const IsoCallTree *tree = analysis->tree;
  const IsoStackTable *table = &analysis->profile->stacks;
  IsoStackId *caller = iso_new_large (IsoStackId, table->parent.len);

  for (IsoStackId stack = 1; stack < table->parent.len; stack++) {
    IsoStackId parent = table->parent.data[stack];
    IsoStackId above = tree->stack_shown[parent] ? parent : caller[parent];
    IsoNodeId node = tree->node_of_stack[stack];
    IsoNodeId wanted = tree->stack_shown[stack] ? tree->parent[node] : node;

    /* In collapsed recursion, a frame takes the place of the one that called it. */
    while (above != 0 && tree->node_of_stack[above] != wanted)
      above = caller[above];
    caller[stack] = above;
  }
  return caller;
}

IsoShownStacks
iso_shown_stacks_new (const IsoAnalysis *analysis)
{
  static const IsoDerivation callers = { link_callers, g_free };
  gsize n = analysis->profile->stacks.parent.len;
  IsoShownStacks stacks = {
    .n_stacks = n,
    .cost = iso_analysis_weigh_stacks (analysis),
    .caller = iso_call_tree_derive (analysis->tree, &callers, analysis),
    .recorded = iso_new_large (guint32, n),
  };

  for (IsoStackId stack = 0; stack < n; stack++) {
    stacks.recorded[stack] = stacks.cost[stack].self_samples;
    stacks.cost[stack].total = stacks.cost[stack].self;
    stacks.cost[stack].samples = stacks.cost[stack].self_samples;
  }
  for (IsoStackId stack = n - 1; stack > 0; stack--) {
    IsoNodeCost *cost = &stacks.cost[stack];
    IsoNodeCost *caller = &stacks.cost[stacks.caller[stack]];

    caller->total += cost->total;
    caller->samples += cost->samples;
    if (!analysis->tree->stack_shown[stack]) {
      caller->self += cost->self;
      caller->self_samples += cost->self_samples;
      *cost = (IsoNodeCost){ 0 };
    }
  }
  return stacks;
}

void
iso_shown_stacks_clear (IsoShownStacks *stacks)
{
  g_free (stacks->cost);
  g_free (stacks->recorded);
}
