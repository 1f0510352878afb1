#pragma once

#include "model/profile.h"

/* A profile's files by path, however that is spelt, to look up what debug information names. The
 * files of a baseline are left out. */
GHashTable *iso_file_index_new (const IsoProfile *profile);

/* 0 if there is no such file, or `path` is NULL. */
IsoFileId iso_file_index_find (GHashTable *index, const char *path);
