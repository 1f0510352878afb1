#pragma once

#include "query/paths/path-tree.h"

/* How a path tree finds the children of a path in each kind of evidence. */

/* One occurrence of a path in the call tree. */
typedef struct {
  IsoNodeId origin; /* whose cost it has */
  IsoNodeId next;   /* towards callers, the node of the next step; 0 if there is none */
} IsoCursor;

typedef ISO_VECTOR (IsoCursor) IsoCursors; /* by ascending origin */

/* The cost that takes a path through arcs to one node, counted each time that a stack does. */
typedef struct {
  IsoArcNodeId node;
  guint32 lot; /* cursors that share one, other than 0, are exact only in their sum */
  IsoCost cost;
  gint64 calls;

  /* Where calls were shared out, the cost and the calls before they were rounded; otherwise 0. */
  double unrounded_cost;
  double unrounded_calls;

  bool once; /* it has passed an outer level, so no stack takes it twice */
} IsoArcCursor;

/* Where a path through arcs ends. */
typedef struct {
  ISO_VECTOR (IsoArcCursor) cursors; /* by lot and node */
  IsoIds nodes;                      /* ascending; they stay when the path is expanded */
  IsoCost cost;                      /* of all cursors */
  bool estimated;
  bool repeats; /* a stack may hold the path twice */
} IsoArcPlace;

/* What an unexpanded path needs to go on, in the analysis and in its baseline. */
struct IsoPathCursors {
  IsoCursors sides[2];
  IsoArcPlace *arcs; /* two, or NULL for other evidence */
};

/* A child of a path in one analysis. Only `function`, the flags and `figures` of `path` are set. */
typedef struct {
  IsoPath path;
  IsoCursors cursors;
  IsoArcPlace arcs;
} IsoStep;

typedef ISO_VECTOR (IsoStep) IsoSteps;

typedef struct {
  const IsoAnalysis *analysis;
  const IsoPathTree *tree;
  IsoPathId from;
  IsoFigures figures; /* of that path in this analysis */
  int side;           /* 1 if it is the baseline */
} IsoWalk;

IsoCursors iso_stack_cursors (const IsoAnalysis *analysis, IsoDirection direction,
                              IsoFunctionId function);
IsoSteps iso_stack_steps (const IsoWalk *walk, const IsoCursors *cursors);
IsoArcPlace iso_arc_place_of_function (const IsoAnalysis *analysis, IsoFunctionId function);
void iso_arc_place_clear (IsoArcPlace *place);
IsoSteps iso_arc_steps (const IsoWalk *walk, const IsoArcPlace *place);
