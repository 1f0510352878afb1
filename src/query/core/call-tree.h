#pragma once

#include "base/heap.h"
#include "query/core/figures.h"
#include "query/core/restacking.h"
#include "query/core/selection.h"
#include "query/names/ownership.h"

typedef guint32 IsoNodeId;

/* Call paths merged by function, in depth-first order, without the frames that a selection removes.
 *
 * Node 0 is the root, and has no function. A parent precedes its children, and node n's subtree is
 * [n, subtree_end[n]), so totals take one backward loop and a subtree is skipped in one step.
 * It holds no costs: one tree serves every metric, thread, range and filter. */
typedef struct {
  guint32 n_nodes;
  guint32 max_depth;
  IsoFunctionId *function;
  IsoNodeId *parent;
  IsoNodeId *subtree_end;
  guint32 *depth;  /* 0 at the root */
  bool *outermost; /* no ancestor has the same function */
  bool *inlined;   /* all of its frames are */

  bool *doubtful; /* its cost depends on a guess at a worker's caller; NULL if none does */

  IsoNodeId *node_of_stack;
  bool *stack_shown; /* the stack's last frame wasn't removed */

  IsoNodeCost *spare_costs; /* see iso_call_tree_new_costs () */
  GHashTable *derived;      /* see iso_call_tree_derive () */
  GMutex lock;              /* of that */
} IsoCallTree;

/* Whether a span with this stack is a call of its own: it is neither removed nor, as recursion,
 * folded into its caller. */
static inline bool
iso_call_tree_counts (const IsoCallTree *tree, const IsoProfile *profile, IsoStackId stack)
{
  return tree->stack_shown[stack] &&
         tree->node_of_stack[stack] != tree->node_of_stack[profile->stacks.parent.data[stack]];
}

IsoCallTree *iso_call_tree_new (const IsoRestacking *restacking, const IsoSelection *selection,
                                const IsoOwnership *ownership);
void iso_call_tree_unref (IsoCallTree *tree);

/* Zeros for each node. The tree keeps the table that was freed last and gives it out again, because
 * for a large tree, fresh memory takes longer to get than to fill. Any thread may call these. */
IsoNodeCost *iso_call_tree_new_costs (IsoCallTree *tree);
void iso_call_tree_free_costs (IsoCallTree *tree, IsoNodeCost *costs);

/* A table that follows from a tree, its profile and its ownership, and holds no costs. */
typedef struct {
  gpointer (*make) (gconstpointer analysis);
  GDestroyNotify free;
} IsoDerivation;

/* Makes the table from an analysis that has the tree, unless the tree has it already. It lasts as
 * long as the tree. Any thread may call this. */
gconstpointer iso_call_tree_derive (IsoCallTree *tree, const IsoDerivation *derivation,
                                    gconstpointer analysis);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoCallTree, iso_call_tree_unref)
