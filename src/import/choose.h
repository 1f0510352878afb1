#pragma once

#include "import/format.h"

/* Which format the input has, by its content alone. */

/* NULL if it has none. */
const IsoFormat *iso_format_of (IsoText head);

/* Equal for the files of one recording, which lie in one folder. */
char *iso_recording_key (const IsoFormat *format, const IsoSource *source, IsoText head);

/* An error says what the source is instead, where that is plain, and what can be opened. */
const IsoFormat *iso_choose_format (const IsoSource *source, GError **error);

/* Leaves in `members` only the files of the one recording that the archive holds. */
const IsoFormat *iso_choose_members (const IsoSource *archive, GPtrArray *members, GError **error);

/* The first file, by name, of the one recording that is spread over a folder. */
IsoSource *iso_choose_in_folder (const char *path, GError **error);
