#pragma once

#include "native/search.h"
#include "query/source/finder.h"
#include "query/source/provenance.h"

struct IsoSourceFinder {
  IsoProfile *profile;
  char *sysroot;
  GStrv debug_dirs;
  char *folder;     /* of the recording; may be NULL */
  IsoSearch search; /* made of the three above */
  bool trusting;

  gsize prepared; /* the next two take time, so the first search sets them */
  IsoProvenance provenance;
  bool *own_files;

  GMutex lock; /* guards the rest, and is never held while a file is read */
  GStrv maps;
  GHashTable *accepted; /* a set of tokens */
  GHashTable *texts;    /* those that are the same, by (module, file) */
};

void iso_source_finder_prepare (IsoSourceFinder *finder);

bool iso_source_finder_accepts (IsoSourceFinder *finder, const char *token);

/* What the time of the file at `path` says against it, as a sentence; NULL for nothing.
 * `built_into` is 0 for a binary. */
char *iso_source_finder_doubt (const IsoSourceFinder *finder, const char *path,
                               IsoModuleId built_into);
