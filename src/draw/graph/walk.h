#pragma once

#include "draw/graph/layout.h"

/* Where the arrow keys have led in a call graph. */
typedef struct {
  guint32 node;     /* or ISO_NO_ITEM */
  guint32 edge;     /* by which the node was reached, or ISO_NO_ITEM */
  bool edge_chosen; /* it is the edge that is selected, and the node is its caller */
} IsoGraphWalk;

static inline IsoGraphWalk
iso_graph_walk_at (guint32 node)
{
  return (IsoGraphWalk){ node, ISO_NO_ITEM, false };
}

/* These stay where they are if there is no way on. From nowhere, they lead to the topmost node. */

/* To a callee or a caller: back along the last edge if that leads there, or else the heaviest. */
IsoGraphWalk iso_graph_walk_along (const IsoGraphLayout *layout, IsoGraphWalk walk, bool to_callee);

/* To the left for -1 and the right for 1, among the edges that share the last one's far end. With
 * none there, to the next node at the same height. */
IsoGraphWalk iso_graph_walk_aside (const IsoGraphLayout *layout, IsoGraphWalk walk, int step);
