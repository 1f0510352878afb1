#pragma once

#include "query/source/finder.h"
#include "record/recipe.h"

/* What the window has recorded, in a folder that only the user can read.
 *
 * Each entry is a saved profile with the sources of the user's own code. Beside it are its recipe
 * in a key file, and a copy of its program. At most one entry of each program is pinned, as the
 * start that its progress is measured from. */

#define ISO_HISTORY_MAX_ENTRIES 50
#define ISO_HISTORY_MAX_BYTES ((guint64) 500 * 1000 * 1000)

typedef struct {
  char *path; /* of the profile */
  guint64 number;
  gint64 recorded_at;
  guint64 size; /* with the copy */
  bool pinned;
  char *cost;    /* for people */
  char *comment; /* the user's; may be NULL */
  char *build;   /* the folder of the copy, which may not exist */
  IsoRecipe *recipe;

  /* What timing it against an earlier entry gave, such as "1.33× faster"; 0 and NULL if nothing. */
  guint64 timed_since;
  char *timed;
} IsoPastRun;

/* Makes the folder if need be. */
char *iso_run_history_folder (GError **error);

/* Of IsoPastRun, the newest first. */
GPtrArray *iso_run_history_list (void);

/* Each is NULL if there is none. */
const IsoPastRun *iso_run_history_find (const GPtrArray *history, const char *path);
const IsoPastRun *iso_run_history_pinned (const GPtrArray *history, const IsoRecipe *recipe);

/* The entry of the same program before this one. */
const IsoPastRun *iso_run_history_previous (const GPtrArray *history, const IsoPastRun *run);

/* Returns the new entry's path, after trimming the history to its limits. `sources` may be NULL. */
char *iso_run_history_add (const IsoProfile *profile, const IsoRecipe *recipe,
                           const IsoSourceOptions *sources, GError **error);

bool iso_run_history_pin (const char *path, bool pinned, GError **error);
bool iso_run_history_comment (const char *path, const char *comment, GError **error);

/* Keeps the result of timing an entry against the one before it; any other pair is left out. */
void iso_run_history_keep_timing (const char *before, const char *after, const char *words);

/* Removes the oldest entries, pinned ones last, until the rest fit. The newest always stays. */
void iso_run_history_trim (guint max_entries, guint64 max_bytes);

void iso_run_history_remove (const char *path);
void iso_run_history_clear (void);
