#include "query/paths/path-steps.h"

IsoCursors
iso_stack_cursors (const IsoAnalysis *analysis, IsoDirection direction, IsoFunctionId function)
{
  const IsoCallTree *tree = analysis->tree;
  IsoCursors cursors = { 0 };

  if (function == 0 && direction == ISO_TO_CALLEES) {
    iso_vector_push (&cursors, (IsoCursor){ 0 });
    return cursors;
  }
  for (IsoNodeId id = 1; id < tree->n_nodes; id++) {
    const IsoNodeCost *node = &analysis->nodes[id];

    if (function == 0 && (node->self != 0 || node->self_samples != 0))
      iso_vector_push (&cursors, (IsoCursor){ id, id });
    else if (tree->function[id] == function && iso_node_present (node))
      iso_vector_push (&cursors, (IsoCursor){ id, tree->parent[id] });
  }
  return cursors;
}

typedef struct {
  const IsoCallTree *tree;
  IsoSteps steps;
  IsoIdMap index;
  guint32 latest; /* neighbouring cursors mostly take the same step */
} Sorter;

static void
add_cursor (Sorter *sorter, IsoNodeId node, IsoCursor cursor)
{
  IsoFunctionId function = sorter->tree->function[node];

  if (sorter->steps.len == 0) {
    iso_vector_push (&sorter->steps, (IsoStep){ { function, .inlined = true } });
  } else if (sorter->steps.data[0].path.function == function) {
    sorter->latest = 0;
  } else if (sorter->steps.data[sorter->latest].path.function != function) {
    guint32 *place = iso_id_map_place (&sorter->index, function);

    if (*place == 0) {
      *place = sorter->steps.len;
      iso_vector_push (&sorter->steps, (IsoStep){ { function, .inlined = true } });
    }
    sorter->latest = *place;
  }

  IsoStep *step = &sorter->steps.data[sorter->latest];

  step->path.inlined &= sorter->tree->inlined[node];
  iso_vector_push (&step->cursors, cursor);
}

static int
compare_cursors (gconstpointer a, gconstpointer b, gpointer unused)
{
  return ISO_COMPARE (((const IsoCursor *) a)->origin, ((const IsoCursor *) b)->origin);
}

/* Under recursion, the callees of one occurrence lie between those of another. */
static void
restore_order (IsoCursors *cursors)
{
  for (gsize i = 1; i < cursors->len; i++) {
    if (cursors->data[i].origin < cursors->data[i - 1].origin) {
      iso_vector_sort (cursors, compare_cursors, NULL);
      return;
    }
  }
}

static bool
is_bottom_up (const IsoPathTree *tree)
{
  return tree->direction == ISO_TO_CALLERS && tree->paths.data[0].function == 0;
}

static void
measure (const IsoWalk *walk, IsoStep *step)
{
  const IsoAnalysis *analysis = walk->analysis;
  bool to_callers = walk->tree->direction == ISO_TO_CALLERS;
  bool bottom_up = is_bottom_up (walk->tree);
  IsoFigures figures = iso_analysis_blank_figures (analysis);
  IsoNodeId covered_until = 0;

  /* A guess at a worker's caller moves no cost among the callees of a function that it spares. */
  IsoFunctionId root = walk->tree->paths.data[0].function;
  bool doubtful =
      analysis->tree->doubtful != NULL &&
      (iso_restacking_doubts (analysis->restacking, step->path.function) ||
       iso_restacking_doubts (analysis->restacking, root) || (root == 0 && !to_callers));

  for (gsize i = 0; i < step->cursors.len; i++) {
    IsoCursor cursor = step->cursors.data[i];
    IsoNodeCost node = analysis->nodes[cursor.origin];

    if (bottom_up) {
      iso_figures_add_node (
          &figures, &(IsoNodeCost){ node.self, node.self, node.self_samples, node.self_samples },
          true);
    } else {
      iso_figures_add_node (&figures, &node, cursor.origin >= covered_until);
      covered_until = MAX (covered_until, analysis->tree->subtree_end[cursor.origin]);
    }
    figures.inferred |= doubtful && analysis->tree->doubtful[cursor.origin];
    step->path.expandable |= to_callers
                                 ? cursor.next != 0
                                 : node.samples != node.self_samples || node.total != node.self;
  }

  step->path.figures = figures;
}

/* What the nodes of one function that have self cost add up to. */
typedef struct {
  IsoCost self;
  guint32 n_samples;
  guint32 n_nodes;
  bool called;   /* some have a caller */
  bool outlined; /* some aren't inlined */
  IsoCursor *free_cursor;
} Tally;

static IsoStep
step_of_tally (const IsoAnalysis *analysis, IsoFunctionId function, const Tally *tally)
{
  IsoStep step = { { function, .expandable = tally->called, .inlined = !tally->outlined,
                     .figures = iso_analysis_blank_figures (analysis) },
                   { iso_new_large (IsoCursor, tally->n_nodes), tally->n_nodes, tally->n_nodes } };
  IsoFigures *figures = &step.path.figures;

  iso_figures_add_node (
      figures, &(IsoNodeCost){ tally->self, tally->self, tally->n_samples, tally->n_samples },
      true);

  return step;
}

/* The first level of a bottom-up tree has nearly every function, and sorts out much of the call
 * tree. Counting by function first lets both passes read the nodes in order. */
static IsoSteps
steps_to_leaves (const IsoAnalysis *analysis, const IsoCursors *cursors)
{
  const IsoCallTree *tree = analysis->tree;
  g_autofree Tally *tallies = g_new0 (Tally, analysis->profile->functions.len);
  IsoSteps steps = { 0 };

  for (gsize i = 0; i < cursors->len; i++) {
    IsoNodeId node = cursors->data[i].origin;
    Tally *tally = &tallies[tree->function[node]];

    tally->self += analysis->nodes[node].self;
    tally->n_samples += analysis->nodes[node].self_samples;
    tally->n_nodes++;
    tally->called |= tree->parent[node] != 0;
    tally->outlined |= !tree->inlined[node];
  }
  for (IsoFunctionId function = 0; function < analysis->profile->functions.len; function++) {
    if (tallies[function].n_nodes > 0) {
      iso_vector_push (&steps, step_of_tally (analysis, function, &tallies[function]));
      tallies[function].free_cursor = iso_vector_last (&steps).cursors.data;
    }
  }
  for (gsize i = 0; i < cursors->len; i++) {
    IsoNodeId node = cursors->data[i].origin;

    *tallies[tree->function[node]].free_cursor++ = (IsoCursor){ node, tree->parent[node] };
  }
  return steps;
}

IsoSteps
iso_stack_steps (const IsoWalk *walk, const IsoCursors *cursors)
{
  const IsoCallTree *tree = walk->analysis->tree;
  Sorter sorter = { tree };

  if (walk->from == 0 && is_bottom_up (walk->tree))
    return steps_to_leaves (walk->analysis, cursors);
  for (gsize i = 0; i < cursors->len; i++) {
    IsoCursor cursor = cursors->data[i];

    if (walk->tree->direction == ISO_TO_CALLERS) {
      if (cursor.next != 0)
        add_cursor (&sorter, cursor.next, (IsoCursor){ cursor.origin, tree->parent[cursor.next] });
      continue;
    }
    for (IsoNodeId child = cursor.origin + 1; child < tree->subtree_end[cursor.origin];
         child = tree->subtree_end[child]) {
      if (iso_node_present (&walk->analysis->nodes[child]))
        add_cursor (&sorter, child, (IsoCursor){ child });
    }
  }
  for (gsize i = 0; i < sorter.steps.len; i++) {
    restore_order (&sorter.steps.data[i].cursors);
    measure (walk, &sorter.steps.data[i]);
  }
  iso_id_map_clear (&sorter.index);
  return sorter.steps;
}
