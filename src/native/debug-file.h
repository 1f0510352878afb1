#pragma once

#include "native/elf-file.h"
#include "native/search.h"

#include <elfutils/libdw.h>

/* Each of these gives NULL unless it finds a file that provably belongs to the one given. */

/* The file that holds what was stripped from a binary, which was recorded at `path`. */
IsoElf *iso_debug_file_find (const IsoElf *binary, const char *path, const IsoSearch *search);

/* The symbols that a stripped binary carries compressed, known as MiniDebugInfo. */
IsoElf *iso_debug_file_unpack_symbols (const IsoElf *binary);

/* The file into which dwz moved what several debug files share. `build_id` is set to that file's
 * whenever there should be one. */
IsoElf *iso_debug_file_find_shared (const IsoElf *debug_file, const IsoSearch *search,
                                    char **build_id);

/* A handle for one thread, or NULL. Sections are inflated only for the file's first handle. */
Dwarf *iso_debug_file_begin (const IsoElf *file);
