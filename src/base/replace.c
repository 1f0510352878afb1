#include "base/replace.h"

#include <stdlib.h>
#include <sys/stat.h>

bool
iso_replace_file (const char *path, const void *bytes, gsize length, GError **error)
{
  g_autofree char *target = realpath (path, NULL);
  struct stat old;

  if (stat (path, &old) < 0)
    old.st_mode = S_IFREG | 0666;
  return g_file_set_contents_full (
      target != NULL ? target : path, length > 0 ? bytes : "", (gssize) length,
      S_ISREG (old.st_mode) ? G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE
                            : G_FILE_SET_CONTENTS_NONE,
      (int) old.st_mode & 0777, error);
}
