#pragma once

#include "model/profile.h"

/* Gives costs to arcs so that they form a flow: what enters a function is its self cost and what
 * leaves it. The set has one column. */

/* gprof's estimate, for arcs that have only counts. A function's cost goes to its callers in
 * proportion to their calls, and a cycle counts as one function. */
void iso_flow_share_by_calls (const IsoProfile *profile, IsoArcSet *set);

/* For arcs whose costs are known except inside cycles. Returns whether there are any cycles. */
bool iso_flow_fill_cycles (const IsoProfile *profile, IsoArcSet *set);
