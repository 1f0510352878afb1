#pragma once

#include "app/state/session.h"

/* The change of a session from its profile to another, with the slow part off the main thread. The
 * session may be used meanwhile, but no other replacement may be applied. */
typedef struct IsoReplacement IsoReplacement;

/* `snapshot` is whether the next profile is of a recording that still runs. */
IsoReplacement *iso_replacement_new (IsoSession *session, bool snapshot);
void iso_replacement_free (IsoReplacement *self);

/* On any thread, once. It pairs the ids, and analyses the profile as the session would. */
void iso_replacement_prepare (IsoReplacement *self, const IsoProfile *profile);

void iso_replacement_apply (IsoReplacement *self, IsoSession *session,
                            const IsoLoadOptions *options);
