#pragma once

#include "model/vocabulary.h"

typedef struct {
  IsoFrameId site;
  IsoFunctionId callee;
  gint64 calls;
} IsoArc;

typedef struct {
  IsoFrameId from;
  IsoFrameId to;
  gint64 executed;
  gint64 taken;
  bool conditional;
} IsoJump;

/* One thread's costs by place and by call, with no stacks and no times.
 *
 * Each frame, and each (site, callee), has one row of metrics.len costs. An arc's cost includes all
 * that its calls did, so recursion counts the same cost in it more than once. */
typedef struct {
  IsoThreadId thread;
  IsoIds metrics; /* the metric of each column */

  IsoIds frames;
  IsoNumbers self_costs;
  ISO_VECTOR (IsoArc) arcs;
  IsoNumbers arc_costs;
  ISO_VECTOR (IsoJump) jumps; /* a pair of frames may recur */

  IsoIdHash frame_index; /* both are empty in a finished profile */
  IsoIdMap arc_index;
  bool overflowed; /* a sum left 64 bits, so the profile will be refused */
} IsoArcSet;

/* These add to the row. `costs` has one for each column. */
void iso_arc_set_add_self (IsoArcSet *set, IsoFrameId frame, const IsoCost *costs);
void iso_arc_set_add_call (IsoArcSet *set, IsoFrameId site, IsoFunctionId callee, gint64 calls,
                           const IsoCost *costs);

/* The column that holds a recorded metric, or -1. */
int iso_arc_set_column (const IsoArcSet *set, IsoMetricId metric);

void iso_arc_set_free (IsoArcSet *set);
