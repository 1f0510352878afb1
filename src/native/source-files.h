#pragma once

#include "base/arena.h"

#include "native/resolver.h"
#include "native/units.h"

/* The source files that the units of one libdw handle refer to by number. */
typedef struct {
  GHashTable *units;
  IsoArena *strings;

} IsoSourceFiles;

void iso_source_files_init (IsoSourceFiles *files, IsoArena *strings);
void iso_source_files_clear (IsoSourceFiles *files);

/* These give a place with no path where the debug information has none. */
IsoSourcePlace iso_source_files_line_at (IsoSourceFiles *files, Dwarf_Die *unit_entry,
                                         guint64 address);
IsoSourcePlace iso_source_files_place_of (IsoSourceFiles *files, Dwarf_Die *entry,
                                          unsigned file_attribute, unsigned line_attribute);
