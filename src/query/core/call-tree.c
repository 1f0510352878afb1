#include "query/core/call-tree.h"

#include "query/core/removals.h"

typedef struct {
  const IsoDerivation *derivation;
  gpointer table;
} Derived;

static void
free_derived (gpointer data)
{
  Derived *derived = data;

  derived->derivation->free (derived->table);
  g_free (derived);
}

/* What becomes of a frame. There can be millions of stacks, and this is small enough to stay in the
 * processor's cache while they are read. */
typedef struct {
  IsoFunctionId function;
  guint8 removal; /* IsoRemoval flags, with ISO_REMOVE_INLINED decided */
  bool inlined;
} Fate;

static Fate *
decide_fates (const IsoProfile *profile, const guint8 *removals)
{
  Fate *fates = g_new (Fate, profile->frames.len);

  for (IsoFrameId id = 0; id < profile->frames.len; id++) {
    const IsoFrame *frame = &profile->frames.data[id];
    guint8 removal = removals[frame->function];

    if (frame->inlined && (removal & ISO_REMOVE_INLINED))
      removal |= ISO_REMOVE_ALWAYS;
    fates[id] = (Fate){ frame->function, removal, frame->inlined };
  }
  return fates;
}

/* Maps each stack to a row of `paths`, whose "frames" are functions. */
static void
merge_by_function (IsoCallTree *tree, const IsoProfile *profile, const guint8 *removals,
                   const Fate *fates, IsoStackTable *paths)
{
  const IsoStackTable *stacks = &profile->stacks;

  tree->stack_shown[0] = false;
  tree->node_of_stack[0] = 0;
  for (IsoStackId stack = 1; stack < stacks->parent.len; stack++) {
    Fate fate = fates[stacks->frame.data[stack]];
    IsoStackId parent = stacks->parent.data[stack];
    guint32 path = tree->node_of_stack[parent];
    bool removed =
        (fate.removal & ISO_REMOVE_ALWAYS) ||
        ((fate.removal & ISO_REMOVE_INSIDE_MODULE) &&
         iso_removals_absorb (removals, profile, fates[stacks->frame.data[parent]].function,
                              fate.function));
    bool folded = (fate.removal & ISO_REMOVE_RECURSION) && paths->frame.data[path] == fate.function;

    if (!removed && !folded)
      path = iso_stack_table_intern (paths, path, fate.function);
    tree->node_of_stack[stack] = path;
    tree->stack_shown[stack] = !removed;
  }
}

/* Fills the tree's columns, and returns the node that each path became. */
static IsoNodeId *
order_depth_first (IsoCallTree *tree, const IsoStackTable *paths)
{
  guint32 n = tree->n_nodes;
  IsoNodeId *node_of_path = iso_new_large (IsoNodeId, n);
  g_autofree guint32 *descendants = iso_new_large (guint32, n);

  for (guint32 path = n - 1; path > 0; path--)
    descendants[paths->parent.data[path]] += descendants[path] + 1;

  /* A node's subtree_end grows as its children take their places. */
  node_of_path[0] = 0;
  tree->subtree_end[0] = 1;
  for (guint32 path = 1; path < n; path++) {
    IsoNodeId parent = node_of_path[paths->parent.data[path]];
    IsoNodeId node = tree->subtree_end[parent];

    node_of_path[path] = node;
    tree->subtree_end[parent] += descendants[path] + 1;
    tree->subtree_end[node] = node + 1;
    tree->parent[node] = parent;
    tree->function[node] = paths->frame.data[path];
  }
  return node_of_path;
}

static void
mark_nodes (IsoCallTree *tree, gsize n_functions)
{
  g_autofree IsoNodeId *covered_until = g_new0 (IsoNodeId, n_functions);

  for (IsoNodeId node = 1; node < tree->n_nodes; node++) {
    IsoNodeId *covered = &covered_until[tree->function[node]];

    tree->outermost[node] = node >= *covered;
    *covered = MAX (*covered, tree->subtree_end[node]);
    tree->depth[node] = tree->depth[tree->parent[node]] + 1;
    tree->max_depth = MAX (tree->max_depth, tree->depth[node]);
    tree->inlined[node] = true;
  }
}

static void
mark_doubtful (IsoCallTree *tree, const IsoRestacking *restacking)
{
  tree->doubtful = iso_new_large (bool, tree->n_nodes);
  for (IsoStackId stack = 1; stack < restacking->profile->stacks.parent.len; stack++) {
    IsoNodeId node = tree->node_of_stack[stack];

    tree->doubtful[node] |= restacking->doubtful_stacks[stack] && tree->stack_shown[stack] &&
                            iso_restacking_doubts (restacking, tree->function[node]);
  }
  for (IsoNodeId node = 1; node < tree->n_nodes; node++)
    tree->doubtful[node] |= tree->doubtful[tree->parent[node]];
}

/* A stack's inferred frames are its outermost. */
static void
mark_completed (IsoCallTree *tree, const IsoProfile *profile)
{
  g_autofree bool *completed = iso_new_large (bool, profile->stacks.parent.len);

  if (tree->doubtful == NULL)
    tree->doubtful = iso_new_large (bool, tree->n_nodes);
  for (IsoStackId stack = 1; stack < profile->stacks.parent.len; stack++) {
    completed[stack] =
        completed[profile->stacks.parent.data[stack]] || iso_stack_frame (profile, stack)->inferred;
    tree->doubtful[tree->node_of_stack[stack]] |= completed[stack] && tree->stack_shown[stack];
  }
}

IsoCallTree *
iso_call_tree_new (const IsoRestacking *restacking, const IsoSelection *selection,
                   const IsoOwnership *ownership)
{
  const IsoProfile *profile = restacking->profile;
  IsoCallTree *tree = g_atomic_rc_box_new0 (IsoCallTree);
  gsize n_stacks = profile->stacks.parent.len;
  g_autofree guint8 *removals = iso_removals_new (profile, selection, ownership);
  g_autofree Fate *fates = decide_fates (profile, removals);
  g_auto (IsoStackTable) paths = { 0 };

  g_mutex_init (&tree->lock);
  tree->derived = g_hash_table_new_full (NULL, NULL, NULL, free_derived);
  iso_stack_table_init (&paths);
  iso_vector_reserve (&paths.parent, n_stacks);
  iso_vector_reserve (&paths.frame, n_stacks);
  iso_vector_reserve (&paths.first_child, n_stacks);
  tree->node_of_stack = iso_new_large (IsoNodeId, n_stacks);
  tree->stack_shown = iso_new_large (bool, n_stacks);
  merge_by_function (tree, profile, removals, fates, &paths);
  iso_stack_table_drop_index (&paths);

  tree->n_nodes = paths.parent.len;
  tree->function = iso_new_large (IsoFunctionId, tree->n_nodes);
  tree->parent = iso_new_large (IsoNodeId, tree->n_nodes);
  tree->subtree_end = iso_new_large (IsoNodeId, tree->n_nodes);
  tree->depth = iso_new_large (guint32, tree->n_nodes);
  tree->outermost = iso_new_large (bool, tree->n_nodes);
  tree->inlined = iso_new_large (bool, tree->n_nodes);

  g_autofree IsoNodeId *node_of_path = order_depth_first (tree, &paths);

  mark_nodes (tree, profile->functions.len);
  for (IsoStackId stack = 1; stack < n_stacks; stack++) {
    IsoNodeId node = node_of_path[tree->node_of_stack[stack]];

    tree->node_of_stack[stack] = node;
    tree->inlined[node] &=
        !tree->stack_shown[stack] | fates[profile->stacks.frame.data[stack]].inlined;
  }
  if (restacking->doubtful_stacks != NULL)
    mark_doubtful (tree, restacking);
  if (iso_profile_has_inferred_frames (profile))
    mark_completed (tree, profile);
  return tree;
}

static void
clear_tree (gpointer data)
{
  IsoCallTree *tree = data;

  g_free (tree->function);
  g_free (tree->parent);
  g_free (tree->subtree_end);
  g_free (tree->depth);
  g_free (tree->outermost);
  g_free (tree->inlined);
  g_free (tree->doubtful);
  g_free (tree->node_of_stack);
  g_free (tree->stack_shown);
  g_free (tree->spare_costs);
  g_hash_table_unref (tree->derived);
  g_mutex_clear (&tree->lock);
}

void
iso_call_tree_unref (IsoCallTree *tree)
{
  g_atomic_rc_box_release_full (tree, clear_tree);
}

IsoNodeCost *
iso_call_tree_new_costs (IsoCallTree *tree)
{
  IsoNodeCost *spare = g_atomic_pointer_exchange (&tree->spare_costs, NULL);

  return spare != NULL ? memset (spare, 0, tree->n_nodes * sizeof *spare)
                       : iso_new_large (IsoNodeCost, tree->n_nodes);
}

gconstpointer
iso_call_tree_derive (IsoCallTree *tree, const IsoDerivation *derivation, gconstpointer analysis)
{
  g_mutex_lock (&tree->lock);

  Derived *derived = g_hash_table_lookup (tree->derived, derivation);

  if (derived == NULL) {
    derived = g_memdup2 (&(Derived){ derivation }, sizeof *derived);
    g_hash_table_insert (tree->derived, (gpointer) derivation, derived);
  }
  g_mutex_unlock (&tree->lock);
  if (g_once_init_enter (&derived->table))
    g_once_init_leave (&derived->table, derivation->make (analysis));
  return derived->table;
}

void
iso_call_tree_free_costs (IsoCallTree *tree, IsoNodeCost *costs)
{
  g_free (g_atomic_pointer_exchange (&tree->spare_costs, costs));
}
