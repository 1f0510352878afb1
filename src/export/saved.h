#pragma once

#include "model/profile.h"

/* A whole profile as a .isotherm file, which opens without the recorded binaries.
 *
 * `texts` is NULL, or has the source text to embed, or NULL, for each of the profile's files. No
 * other text is embedded, not even what the profile itself carries. */
GBytes *iso_saved_encode (const IsoProfile *profile, GBytes *const *texts, GError **error);

/* Replaces the file, whole or not at all. */
bool iso_saved_write (const IsoProfile *profile, GBytes *const *texts, const char *path,
                      GError **error);

/* The last step of encoding: puts the header in front of the compressed content. */
GBytes *iso_saved_pack (const void *content, gsize length, GError **error);
