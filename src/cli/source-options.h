#pragma once

#include "import/load.h"
#include "query/source/finder.h"

/* --source-map and --trust-sources, for every command that reads source files. They stand among the
 * command's entries, and fill `options`, which starts as all zeros. */
#define ISO_SOURCE_OPTION_ENTRIES(options)                                                         \
  iso_source_map_entry (options), iso_trust_sources_entry (options)

GOptionEntry iso_source_map_entry (IsoSourceOptions *options);
GOptionEntry iso_trust_sources_entry (IsoSourceOptions *options);

/* After parsing: checks the maps, and copies what `load`, which may be NULL, says about where files
 * are. */
bool iso_source_options_finish (IsoSourceOptions *options, const IsoLoadOptions *load,
                                GError **error);

void iso_source_options_clear (IsoSourceOptions *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoSourceOptions, iso_source_options_clear)
