#pragma once

#include "base/source.h"
#include "model/builder.h"

/* What a compressed file, an archive or a UTF-16 text holds, as plain bytes in temporary sources.
 *
 * A file that was only compressed or encoded keeps its name and path. An archive's members are
 * named "archive/member" and have no path. */
typedef struct {
  GPtrArray *sources; /* empty if the source was plain already */
  char *damage;       /* why unpacking ended early, if it did; the sources hold what came before */
} IsoUnpacked;

bool iso_unpack (const IsoSource *source, IsoUnpacked *unpacked, IsoJob *job, GError **error);

/* Adds a problem if there is damage. `file` says which of a recording's several files it is, and is
 * otherwise NULL. */
void iso_unpacked_report (const IsoUnpacked *unpacked, IsoBuilder *builder, const char *file);

void iso_unpacked_clear (IsoUnpacked *unpacked);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoUnpacked, iso_unpacked_clear)
