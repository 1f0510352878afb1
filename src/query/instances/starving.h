#pragma once

#include "model/profile.h"

/* Tells the spans that are long only because threads had no processor. */
typedef struct IsoStarving IsoStarving;

/* Borrows the profile. */
IsoStarving *iso_starving_new (const IsoProfile *profile);
void iso_starving_free (IsoStarving *self);

/* Its length less the time for which its own thread had no processor. Spans in order are fastest.
 */
IsoTime iso_span_unstarved_length (IsoStarving *self, IsoSpanRef span);

/* Whether the span would have stayed within `limit`, that of an outlier among unstarved lengths,
 * had its thread always had a processor. A parallel loop is held up by any thread of its team, and
 * what is around it by a thread that has begun its share. */
bool iso_span_was_held_up (IsoStarving *self, IsoSpanRef span, IsoTime limit, IsoTime work_limit);

/* Whether it would be an outlier on an idle machine, though it is within `busy_limit`, that of the
 * lengths as they were. Never where starving hardly raised that limit. */
bool iso_span_is_heavy (IsoStarving *self, IsoSpanRef span, IsoTime busy_limit, IsoTime limit,
                        IsoTime work_limit);

/* The time in which none of its team was starved, and on top what its helpers ran of their spans;
 * 0 if its thread has no helpers. Work moves between a team's threads as they get processors, and
 * this sum stays. A span whose sum is above `work_limit` wasn't merely held up. */
IsoTime iso_span_team_work (IsoStarving *self, IsoSpanRef span);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoStarving, iso_starving_free)
