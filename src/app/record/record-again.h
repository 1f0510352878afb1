#pragma once

#include "app/window.h"
#include "record/recipe.h"

/* Records into a new tab. If the program has no baseline, the last run of the very same command
 * becomes it. */
void iso_record (IsoWindow *window, const IsoRecipe *recipe);

/* Records the program of the current tab once more, as it was last recorded, and shows the result
 * there beside the pinned baseline. If none is pinned, the tab's run becomes it.
 *
 * Only the run history says what to run, never a profile. For any other tab, this opens the Record
 * page. */
void iso_record_again (IsoWindow *window);

/* Opens an entry of the history in a new tab, compared with its program's baseline if it has one.
 */
void iso_open_past_run (IsoWindow *window, const char *path);
