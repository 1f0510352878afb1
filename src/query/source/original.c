#include "query/source/original.h"

#include "query/source/provenance.h"

#include <glib/gstdio.h>
#include <linux/limits.h>

/* Two recordings of one size that start alike for this long are taken to be one. */
#define COMPARED_BYTES (1 << 20)

static GBytes *
read_start (const char *path)
{
  g_autoptr (IsoSource) source = iso_source_open_regular (path, NULL);
  char *bytes = g_malloc (COMPARED_BYTES);
  gssize length = source != NULL ? iso_source_read (source, 0, bytes, COMPARED_BYTES, NULL) : 0;

  return g_bytes_new_take (bytes, MAX (length, 0));
}

static bool
start_alike (const char *a, const char *b)
{
  g_autoptr (GBytes) start_of_a = read_start (a);
  g_autoptr (GBytes) start_of_b = read_start (b);

  return g_bytes_equal (start_of_a, start_of_b);
}

static void
add_folders_above (GHashTable *folders, const char *path)
{
  g_autofree char *folder = g_strdup (path);

  for (char *slash; (slash = strrchr (folder, '/')) != NULL && slash > folder;) {
    *slash = '\0';
    if (!g_hash_table_add (folders, g_strdup (folder)))
      break;
  }
}

static gint64
search_folder (const char *folder, const char *recording, goffset size, gint64 earliest)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;) {
    g_autofree char *path = g_build_filename (folder, name, NULL);
    GStatBuf status;

    if (g_lstat (path, &status) == 0 && S_ISREG (status.st_mode) && status.st_size == size &&
        iso_file_time (path) < earliest && start_alike (path, recording))
      earliest = iso_file_time (path);
  }
  return earliest;
}

gint64
iso_find_original_time (const IsoProfile *profile, const bool *files)
{
  const char *recording = iso_profile_string (profile, profile->path);
  g_autoptr (GHashTable) folders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  gint64 earliest = iso_file_time (recording);
  GHashTableIter iter;
  GStatBuf status;

  if (earliest == ISO_UNKNOWN || g_stat (recording, &status) != 0)
    return earliest;
  for (IsoFileId file = 1; file < profile->files.len; file++) {
    const char *path = iso_file_path (profile, file);

    if (files[file] && profile->files.data[file].md5 == 0 && strlen (path) < PATH_MAX)
      add_folders_above (folders, path);
  }
  g_hash_table_add (folders, g_path_get_dirname (recording));
  g_hash_table_iter_init (&iter, folders);
  for (gpointer folder; g_hash_table_iter_next (&iter, &folder, NULL);)
    earliest = search_folder (folder, recording, status.st_size, earliest);
  return earliest;
}
