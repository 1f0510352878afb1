#pragma once

#include "model/profile.h"

/* What to keep about a profile's source files. Each array may be NULL, or has an entry or NULL for
 * each file, as in IsoSourceCopies. */
typedef struct {
  GBytes *const *texts;   /* no other text is embedded, not even what the profile carries */
  char *const *checksums; /* MD5 in hex, for the files that have none */
} IsoSavedSources;

/* A whole profile as a .isotherm file, which opens without the recorded binaries. `sources` may be
 * NULL. */
GBytes *iso_export_saved (const IsoProfile *profile, const IsoSavedSources *sources,
                          GError **error);

/* Replaces the file, whole or not at all. */
bool iso_save_profile (const IsoProfile *profile, const IsoSavedSources *sources, const char *path,
                       GError **error);

/* The last step of encoding: puts the header in front of the compressed content. */
GBytes *iso_saved_pack (const void *content, gsize length, GError **error);
