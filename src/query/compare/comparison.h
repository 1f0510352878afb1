#pragma once

#include "model/timed-pair.h"
#include "query/source/copies.h"

/* The newer profile, with the older's runs as its baseline in every metric that they have in
 * common.
 *
 * Matched functions share an id, and threads a role. The older's source files have rows of their
 * own, and its addresses are dropped. A baseline that either had already is left out.
 *
 * `sources` are the older's, or NULL for just those that it carries. Problems of the comparison
 * itself come before those of the two. It fails if they have no metric in common. */
IsoProfile *iso_profile_compare (const IsoProfile *before, const IsoProfile *after,
                                 const IsoSourceCopies *sources, GError **error);

/* The same for runs that took turns, with the pairs that were timed beside them and what was said
 * of those. */
IsoProfile *iso_profile_compare_timed (const IsoProfile *before, const IsoProfile *after,
                                       const IsoSourceCopies *sources, const IsoTimedPairs *pairs,
                                       const char *warnings, GError **error);
