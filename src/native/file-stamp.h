#pragma once

#include "base/source.h"

#define ISO_NANOSECONDS_PER_SECOND ((gint64) 1000000000)

/* What tells a file from one that took its place. A field that isn't known is 0. */
typedef struct {
  guint64 inode;
  guint32 generation; /* of the inode, whose number a new file often gets again */
  gint64 modified;    /* Unix time in nanoseconds */
} IsoFileStamp;

IsoFileStamp iso_file_stamp (const IsoSource *source);

/* Whether the inodes or their generations are known to differ. */
bool iso_file_stamps_differ (IsoFileStamp a, IsoFileStamp b);
