#include "native/file-stamp.h"

#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

/* An overlay file system uses the top bits to number its layers. */
#define INODE_BITS (((guint64) 1 << 48) - 1)

IsoFileStamp
iso_file_stamp (const IsoSource *source)
{
  IsoFileStamp stamp = { 0 };
  struct stat status;
  long generation = 0;

  if (fstat (source->fd, &status) == 0) {
    stamp.inode = status.st_ino;
    stamp.modified = CLAMP (status.st_mtim.tv_sec, 0, G_MAXUINT32) * ISO_NANOSECONDS_PER_SECOND +
                     status.st_mtim.tv_nsec;
  }
  if (ioctl (source->fd, FS_IOC_GETVERSION, &generation) == 0)
    stamp.generation = generation;
  return stamp;
}

bool
iso_file_stamps_differ (IsoFileStamp a, IsoFileStamp b)
{
  return (a.inode != 0 && b.inode != 0 && ((a.inode ^ b.inode) & INODE_BITS) != 0) ||
         (a.generation != 0 && b.generation != 0 && a.generation != b.generation);
}
