#include "query/tables/path-rows.h"

#include "query/names/purposes.h"
#include "query/paths/heaviest-stack.h"
#include "query/tables/columns.h"
#include "query/tables/own-calls.h"
#include "query/tables/row-kinds.h"

#include <glib/gi18n.h>

/* How far the hot path opens. Beside the table of functions there is room for less. */
#define WHOLE_TREE_DEPTH 200
#define FUNCTION_TREE_DEPTH 8

/* A row's id is its path's. */
typedef struct {
  IsoRows rows;
  IsoPathTree *tree;
  IsoIds hot_path; /* by depth, from the root */

  IsoRegionStats *stats; /* for each node of the analysis's tree */
  IsoIds node_of_path;   /* 0 for a path that only the baseline has */
} PathRows;

IsoIds
iso_list_hot_path (IsoPathTree *tree, guint32 max_depth)
{
  IsoPathId path = iso_path_tree_hot_path (tree, max_depth);
  const IsoPath *paths = tree->paths.data;
  IsoIds hot_path = { 0 };

  iso_vector_extend (&hot_path, paths[path].depth + 1);
  for (; path != 0; path = paths[path].parent)
    hot_path.data[paths[path].depth] = path;
  return hot_path;
}

/* A library's insides stay closed. */
static void
end_at_library_call (const IsoPathTree *tree, IsoIds *path)
{
  const bool *own = tree->analysis->ownership->own_function;
  gsize end = path->len;

  while (end > 0 && !own[tree->paths.data[path->data[end - 1]].function])
    end--;
  if (end > 0)
    path->len = MIN (path->len, end + 1);
}

static void
add_tree_columns (PathRows *self)
{
  IsoRows *rows = &self->rows;
  const IsoAnalysis *analysis = rows->query.analysis;
  bool top_down = rows->query.variant == ISO_TO_CALLEES;

  if (top_down)
    iso_columns_add_cost (rows, ISO_SELF);
  if (top_down && analysis->metric->evidence == ISO_EVIDENCE_SPANS) {
    self->stats = iso_region_stats_new (analysis, true);
    iso_columns_add_region_stats (rows, self->stats, analysis->tree->n_nodes);
  } else if (top_down) {
    iso_columns_add_calls (rows);
    iso_columns_add_cost_per_call (rows);
  }
  iso_columns_add_samples (rows);
  iso_columns_add_module (rows);
  iso_columns_add_file (rows);
}

static void
add_pane_columns (IsoRows *rows)
{
  iso_columns_add_calls (rows);
  if (rows->query.variant == ISO_TO_CALLEES && rows->query.analysis->baseline == NULL)
    iso_columns_add_cost (rows, ISO_SELF);
  iso_columns_add_module (rows);
}

static void
init (IsoRows *rows)
{
  PathRows *self = (PathRows *) rows;
  const IsoAnalysis *analysis = rows->query.analysis;
  IsoDirection direction = rows->query.variant;
  bool whole = rows->query.function == 0;

  self->tree = iso_path_tree_new (analysis, direction, rows->query.function);
  self->hot_path = iso_list_hot_path (self->tree, whole ? WHOLE_TREE_DEPTH : FUNCTION_TREE_DEPTH);
  if (direction == ISO_TO_CALLEES && iso_has_named_own_code (analysis))
    end_at_library_call (self->tree, &self->hot_path);

  iso_columns_add_name (rows, whole                         ? N_ ("Function")
                              : direction == ISO_TO_CALLERS ? N_ ("Caller")
                                                            : N_ ("Callee"));
  int total = iso_columns_add_cost (rows, ISO_TOTAL);

  /* A comparison keeps the tree's own order, by the larger of the two costs. */
  if (analysis->baseline == NULL)
    rows->sort_column = total;
  if (whole)
    add_tree_columns (self);
  else
    add_pane_columns (rows);
}

static void
clear (IsoRows *rows)
{
  PathRows *self = (PathRows *) rows;

  iso_path_tree_free (self->tree);
  iso_vector_free (&self->hot_path);
  iso_vector_free (&self->node_of_path);
  g_free (self->stats);
}

static void
find_nodes_of_children (PathRows *self, IsoPathId parent)
{
  const IsoCallTree *tree = self->rows.query.analysis->tree;
  const IsoPath *paths = self->tree->paths.data;
  g_autoptr (GHashTable) nodes = g_hash_table_new (NULL, NULL);

  iso_vector_extend (&self->node_of_path, self->tree->paths.len);

  IsoNodeId node = self->node_of_path.data[parent];

  if (parent != 0 && node == 0)
    return;
  for (IsoNodeId child = node + 1; child < tree->subtree_end[node];
       child = tree->subtree_end[child])
    g_hash_table_insert (nodes, GUINT_TO_POINTER (tree->function[child]), GUINT_TO_POINTER (child));
  for (guint32 i = 0; i < paths[parent].n_children; i++) {
    IsoPathId child = paths[parent].first_child + i;

    self->node_of_path.data[child] =
        GPOINTER_TO_UINT (g_hash_table_lookup (nodes, GUINT_TO_POINTER (paths[child].function)));
  }
}

static void
list_children (IsoRows *rows, IsoRowId parent, IsoIds *children)
{
  PathRows *self = (PathRows *) rows;
  IsoPathId path = parent == ISO_ROOT_ROW ? 0 : parent;

  iso_path_tree_expand (self->tree, path);
  if (self->stats != NULL)
    find_nodes_of_children (self, path);
  for (guint32 i = 0; i < self->tree->paths.data[path].n_children; i++)
    iso_vector_push (children, self->tree->paths.data[path].first_child + i);
}

static const char *
tag_of (const IsoPathTree *tree, const IsoPath *path)
{
  const IsoProfile *profile = tree->analysis->profile;
  IsoFunctionId parent = tree->paths.data[path->parent].function;
  bool upwards = tree->direction == ISO_TO_CALLERS;

  if (parent != 0 && iso_function_is_interrupt (profile, upwards ? parent : path->function) &&
      !iso_function_is_interrupt (profile, upwards ? path->function : parent))
    return upwards ? _ ("interrupted, not a caller") : _ ("interrupt, not a call");
  return path->recursion ? _ ("recursion")
         : path->inlined ? _ ("inlined")
                         : iso_function_tag (profile, path->function);
}

void
iso_describe_path (const IsoPathTree *tree, IsoPathId id, IsoRow *row)
{
  const IsoPath *path = &tree->paths.data[id];

  row->function = path->function;
  row->name = iso_function_name (tree->analysis->profile, path->function);
  row->tag = tag_of (tree, path);
  row->is_caller =
      tree->direction == ISO_TO_CALLERS && tree->paths.data[path->parent].function != 0;
  row->figures = &path->figures;
  row->before = &path->before;
  row->parent_total = tree->paths.data[path->parent].figures.total;
}

static void
describe (const IsoRows *rows, IsoRow *row)
{
  const PathRows *self = (const PathRows *) rows;
  const IsoPath *path = &self->tree->paths.data[row->id];

  iso_describe_path (self->tree, row->id, row);
  row->key = path->function;
  row->has_children = path->expandable || path->n_children > 0;
  row->starts_open =
      path->depth + 1 < self->hot_path.len && self->hot_path.data[path->depth] == row->id;
  if (self->stats != NULL && self->node_of_path.data[row->id] != 0)
    row->stats = &self->stats[self->node_of_path.data[row->id]];
}

static void
locate (const IsoRows *rows, const IsoIds *stack, IsoIds *keys)
{
  if (rows->query.variant == ISO_TO_CALLERS)
    iso_vector_push (keys, iso_vector_last (stack));
  else
    *keys = iso_stack_from_root (rows->query.analysis, stack);
}

const IsoRowsKind iso_path_rows = {
  sizeof (PathRows), init, clear, list_children, describe, locate,
};
