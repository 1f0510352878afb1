#pragma once

#include <glib.h>
#include <stdbool.h>

/* Where binaries and debug files are looked for, besides the usual places. Any field may be NULL.
 */
typedef struct {
  const char *sysroot;
  char *const *debug_dirs;
  const char *beside; /* the folder of the recording */
} IsoSearch;

/* Where a path of the recorded machine may be on this one, best first: under the sysroot, which may
 * be NULL, and as it is, which inside Flatpak means among the files of the host. */
GStrv iso_path_candidates (const char *path, const char *sysroot);

/* The lists below are of files that may not exist, best first. A build-id is in hex, and may be
 * empty. */

/* For a binary that was recorded at this path. */
GStrv iso_search_binaries (const IsoSearch *search, const char *path, const char *build_id);

/* For the debug file of the binary at `path`. `link` is the name that the binary gives it, or NULL.
 */
GStrv iso_search_debug_files (const IsoSearch *search, const char *path, const char *build_id,
                              const char *link);

/* For a file in libdebuginfod's cache: `kind` is "executable" or "debuginfo". */
GStrv iso_search_debuginfod_cache (const char *build_id, const char *kind);

/* For perf's copy of the list of a kernel's symbols. */
GStrv iso_search_kallsyms (const IsoSearch *search, const char *build_id);

char *iso_build_id_to_hex (const guint8 *bytes, gsize length);

/* Whether it is hex, and so safe in a path. */
bool iso_build_id_is_valid (const char *build_id);

/* Whether a file's build-id is the recorded one, which perf cuts or pads to 20 bytes. */
bool iso_build_id_matches (const char *recorded, const char *actual);
