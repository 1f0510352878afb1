#pragma once

#include "import/json/document.h"

/* V8's sampled profiles, whether one is a file or several lie in a trace, whole or in chunks.
 *
 * All are gathered before any is added, because a function's name depends on whether another in
 * its script has the same. */
typedef struct IsoV8Profiles IsoV8Profiles;
typedef struct IsoV8Profile IsoV8Profile;

IsoV8Profiles *iso_v8_profiles_new (IsoBuilder *builder);
void iso_v8_profiles_free (IsoV8Profiles *profiles);

/* Starts one more, which `profiles` owns. */
IsoV8Profile *iso_v8_profiles_start (IsoV8Profiles *profiles, IsoThreadId thread, IsoTime start);

/* Adds nodes and samples. `body` has "nodes" or "head", and "samples"; `timing` has "timeDeltas" or
 * "timestamps", and perhaps "lines". In a whole profile they are one object. */
void iso_v8_profile_add (IsoV8Profile *profile, IsoJsonValue *body, IsoJsonValue *timing);

/* Starts and fills one from an object that holds all of it. */
void iso_v8_profiles_add_whole (IsoV8Profiles *profiles, IsoThreadId thread, IsoJsonValue *whole);

/* Puts them into the builder. */
void iso_v8_profiles_finish (IsoV8Profiles *profiles);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoV8Profiles, iso_v8_profiles_free)
