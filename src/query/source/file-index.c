#include "query/source/file-index.h"

#include "query/source/whereabouts.h"

GHashTable *
iso_file_index_new (const IsoProfile *profile)
{
  GHashTable *index = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (IsoFileId id = 1; id < profile->files.len; id++) {
    if (profile->files.data[id].earlier)
      continue;
    g_hash_table_insert (index, iso_path_tidy (iso_file_path (profile, id)), GUINT_TO_POINTER (id));
    g_hash_table_insert (index, g_strdup (iso_file_path (profile, id)), GUINT_TO_POINTER (id));
  }
  return index;
}

IsoFileId
iso_file_index_find (GHashTable *index, const char *path)
{
  return path != NULL ? GPOINTER_TO_UINT (g_hash_table_lookup (index, path)) : 0;
}
