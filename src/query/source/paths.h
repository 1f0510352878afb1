#pragma once

#include <glib.h>
#include <stdbool.h>

/* The arithmetic of source paths. Nothing here touches a file.
 *
 * A source map is "OLD=NEW": what was recorded under the folder OLD, or as the file OLD, is now at
 * NEW. An OLD of "." stands for every relative path. */

bool iso_source_map_is_valid (const char *map);

/* Where the map moves a recorded path to; NULL if it doesn't apply. */
char *iso_source_map_apply (const char *map, const char *recorded);

/* The widest map that moves `recorded` to `actual`, so that it finds that file's siblings too. */
char *iso_source_map_infer (const char *recorded, const char *actual);

/* An absolute path without its "." and ".." parts; a relative one without a leading "./". */
char *iso_path_tidy (const char *path);
