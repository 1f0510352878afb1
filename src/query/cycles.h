#pragma once

#include "query/call-graph.h"

/* A graph's strongly connected components. A function in no cycle is a component of its own. */
typedef struct {
  guint32 n_components;
  guint32 *component;   /* of each function; a callee's is never above its caller's */
  IsoFunctionId *order; /* every function, by ascending component */
} IsoCycles;

/* Only edges with a flow count, and only those that are `usable` if that isn't NULL. */
IsoCycles iso_cycles_find (const IsoCallGraph *graph, const bool *usable);
void iso_cycles_clear (IsoCycles *cycles);

/* Given each function's `self`, fills in its totals and calls, and bounds the edges inside cycles.
 *
 * Arcs can't tell how much of a cycle's cost passed through one member. At least: what enters the
 * cycle at the member, and what leaves the cycle from it, since a stack does each of those once.
 * At most: the cycle's total, and the member's self cost with its calls of others.
 * No total exceeds `whole` unless some costs are negative. */
void iso_bound_totals (IsoCallGraph *graph, IsoFigures *figures, IsoCost whole);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoCycles, iso_cycles_clear)
