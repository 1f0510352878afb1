#pragma once

#include "support/profiles.h"

/* Loads JSON that is written with apostrophes for quotes, which C would have to escape. */
IsoProfile *try_profile_from_json (const char *json, GError **error);
IsoProfile *profile_from_json (const char *json);

/* A lane as "a 0-10, a;b 2-5", row by row, in microseconds. */
char *lane_text (const IsoProfile *profile, guint lane);

/* The selection as folded stacks, in sorted lines. */
char *folded_text (const IsoAnalysis *analysis);

#define assert_text(call, expected)                                                                \
  do {                                                                                             \
    g_autofree char *actual_ = (call);                                                             \
    g_assert_cmpstr (actual_, ==, (expected));                                                     \
  } while (0)

#define assert_folded(profile, metric, expected)                                                   \
  do {                                                                                             \
    g_autoptr (IsoAnalysis) analysis_ = analyse (profile, metric);                                 \
    assert_text (folded_text (analysis_), expected);                                               \
  } while (0)
