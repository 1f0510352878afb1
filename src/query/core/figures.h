#pragma once

#include "model/vocabulary.h"

/* What a row of any table says about a function, a group of them or a call path.
 *
 * These are sums over the selected runs, in the metric's own scale: only iso_measure () makes of
 * them a value that can be shown. Recursion counts once per stack. What the evidence doesn't hold
 * is ISO_UNKNOWN. */
typedef struct {
  IsoCost self;
  IsoCost total;
  IsoCost total_max; /* above `total` only inside a cycle of arcs: the truth lies between the two */
  gint64 self_samples; /* the samples behind `self`, or the spans */
  gint64 samples;      /* those behind `total` */
  gint64 calls;
  bool estimated;      /* arcs were shared out in proportion to get these */
  bool inferred;       /* the total depends on which of several callers a worker had */
  bool total_measured; /* the total is no estimate, whatever else is */
  float per_call;      /* of calls that were shared out, before they were rounded; otherwise 0 */
} IsoFigures;

/* Whether the selection holds anything of it. */
static inline bool
iso_figures_present (const IsoFigures *figures)
{
  return figures->self != 0 || figures->total_max != 0 || figures->samples > 0 ||
         figures->calls > 0;
}

/* The cost of one node of a call tree. */
typedef struct {
  IsoCost self;
  IsoCost total;
  guint32 self_samples;
  guint32 samples;
} IsoNodeCost;

static inline bool
iso_node_present (const IsoNodeCost *node)
{
  return node->samples != 0 || node->total != 0;
}

/* Adds the node's total only if it is `outermost`: no node above it has been added. */
static inline void
iso_figures_add_node (IsoFigures *figures, const IsoNodeCost *node, bool outermost)
{
  figures->self += node->self;
  figures->total += outermost ? node->total : 0;
  figures->total_max = figures->total;
  if (figures->samples != ISO_UNKNOWN) {
    figures->self_samples += node->self_samples;
    figures->samples += outermost ? node->samples : 0;
  }
  if (figures->calls != ISO_UNKNOWN)
    figures->calls += node->self_samples;
}
