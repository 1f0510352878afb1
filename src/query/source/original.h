#pragma once

#include "model/profile.h"

/* A copy of a recording has lost the time at which that was made. This gives the earliest time of
 * the files with the recording's content, under any name, that lie beside it or in a folder above
 * one of `files`; ISO_UNKNOWN if the recording is no file. */
gint64 iso_find_original_time (const IsoProfile *profile, const bool *files);
