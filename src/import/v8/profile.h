#pragma once

#include "model/builder.h"

/* V8's sampled profiles, whether one is a file or several lie in a trace, whole or in chunks.
 *
 * All are gathered before any is added, because a function's name depends on whether another in
 * its script has the same. */
typedef struct IsoV8Profiles IsoV8Profiles;
typedef struct IsoV8Profile IsoV8Profile;

IsoV8Profiles *iso_v8_profiles_new (IsoBuilder *builder);
void iso_v8_profiles_free (IsoV8Profiles *profiles);

/* Starts one more, which `profiles` owns, at `time` unless its first piece states another. */
IsoV8Profile *iso_v8_profiles_start (IsoV8Profiles *profiles, IsoThreadId thread, IsoTime time);

/* Takes an object that is the profile or its next chunk, or that wraps one, and adds what is whole
 * in it. Fails as the functions of json/scanner.h do. */
bool iso_v8_profile_take (IsoV8Profile *profile, IsoText *text);

/* Puts them into the builder. */
void iso_v8_profiles_finish (IsoV8Profiles *profiles);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoV8Profiles, iso_v8_profiles_free)
