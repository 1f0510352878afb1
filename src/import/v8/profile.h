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

/* The members of a profile or of a chunk, as they are written. Those that it lacks are empty. */
typedef struct {
  IsoText nodes;
  IsoText head; /* in heap profiles and old ones: a node that holds its children */
  IsoText samples;
  IsoText start_time;
  IsoText time_deltas;
  IsoText timestamps;
  IsoText lines;
} IsoV8Members;

/* Takes an object that has them, or that wraps one. Fails as the functions of json/scanner.h do. */
bool iso_v8_members_take (IsoText *text, IsoV8Members *members);

/* Starts one more, which `profiles` owns, at the members' time or else at `time`. */
IsoV8Profile *iso_v8_profiles_start (IsoV8Profiles *profiles, IsoThreadId thread,
                                     const IsoV8Members *members, IsoTime time);

void iso_v8_profile_add (IsoV8Profile *profile, const IsoV8Members *members);

/* Puts them into the builder. */
void iso_v8_profiles_finish (IsoV8Profiles *profiles);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoV8Profiles, iso_v8_profiles_free)
