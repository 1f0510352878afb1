#pragma once

#include "query/source/copies.h"

/* The newer profile, with the older as the `baseline` of every metric that they have in common.
 *
 * Matched functions share an id. The older's source files have rows of their own, and its addresses
 * are dropped. Its evidence lies on the newer's threads of the same name, under hidden metrics: one
 * set for each of its runs, so a baseline's terms are the metric's own, once for each run in order.
 *
 * `sources` are the older's, or NULL for just those that it carries. Problems of the comparison
 * itself come before those of the two. It fails if they have no metric in common. */
IsoProfile *iso_profile_compare (const IsoProfile *before, const IsoProfile *after,
                                 const IsoSourceCopies *sources, GError **error);
