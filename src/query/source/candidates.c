#include "query/source/candidates.h"

#include "query/source/whereabouts.h"

#include <linux/limits.h>

/* Takes over the path, which may be NULL. */
static void
add (GPtrArray *paths, char *path)
{
  if (path != NULL && !g_ptr_array_find_with_equal_func (paths, path, g_str_equal, NULL))
    g_ptr_array_add (paths, path);
  else
    g_free (path);
}

static void
add_beside (GPtrArray *paths, const char *neighbour, const char *relative)
{
  g_autofree char *folder = g_path_get_dirname (neighbour);

  if (*neighbour != '\0')
    add (paths, g_build_filename (folder, relative, NULL));
}

static bool
fits_another_file (const IsoProfile *profile, const IsoFileId *namesakes, IsoFileId file,
                   const char *path, const char *tail)
{
  for (IsoFileId i = namesakes[file]; i != file; i = namesakes[i]) {
    if (!iso_path_ends_in (iso_file_path (profile, i), tail))
      continue;

    g_autofree char *other = iso_path_tidy (iso_file_path (profile, i));

    if (!g_str_equal (other, path))
      return true;
  }
  return false;
}

static void
add_tails (GPtrArray *paths, const IsoProfile *profile, const IsoFileId *namesakes, IsoFileId file,
           const char *path)
{
  for (const char *slash = strchr (path, '/'); slash != NULL; slash = strchr (slash + 1, '/')) {
    /* A checksum tells two files of one name apart. */
    if (profile->files.data[file].md5 == 0 &&
        fits_another_file (profile, namesakes, file, path, slash + 1))
      return;
    add_beside (paths, iso_profile_string (profile, profile->path), slash + 1);
  }
}

static void
add_recorded (GPtrArray *paths, const char *root, const char *recorded, const char *tidy)
{
  /* "build/../src" leads through a link as the compiler went, but nowhere once "build" is gone. */
  add (paths, g_build_filename (root, recorded, NULL));
  add (paths, g_build_filename (root, tidy, NULL));
}

GStrv
iso_source_candidates (const IsoProfile *profile, IsoFunctionId function, IsoFileId file,
                       const char *const *maps, const char *sysroot, const IsoFileId *namesakes)
{
  const char *recorded = iso_file_path (profile, file);
  const char *binary = iso_module_path (profile, profile->functions.data[function].module);

  if (strlen (recorded) >= PATH_MAX)
    return g_new0 (char *, 1);

  GPtrArray *paths = g_ptr_array_new ();
  g_autofree char *tidy = iso_path_tidy (recorded);

  for (gsize i = maps != NULL ? g_strv_length ((GStrv) maps) : 0; i > 0; i--)
    add (paths, iso_source_map_apply (maps[i - 1], recorded));

  if (g_path_is_absolute (recorded)) {
    if (sysroot != NULL)
      add_recorded (paths, sysroot, recorded, tidy);
    add_recorded (paths, "/", recorded, tidy);
  } else if (namesakes != NULL) {
    add_beside (paths, iso_profile_string (profile, profile->path), tidy);
    if (g_path_is_absolute (binary))
      add_beside (paths, binary, tidy);
    add (paths, g_canonicalize_filename (tidy, NULL));
  }
  if (namesakes != NULL)
    add_tails (paths, profile, namesakes, file, tidy);

  g_ptr_array_add (paths, NULL);
  return (GStrv) g_ptr_array_free (paths, FALSE);
}
