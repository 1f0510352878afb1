#include "query/source/paths.h"

#include <string.h>

char *
iso_path_tidy (const char *path)
{
  if (g_path_is_absolute (path))
    return g_canonicalize_filename (path, NULL);
  while (g_str_has_prefix (path, "./"))
    path += 2;
  return g_strdup (path);
}

bool
iso_source_map_is_valid (const char *map)
{
  const char *sign = strchr (map, '=');

  return sign != NULL && sign > map && sign[1] != '\0';
}

char *
iso_source_map_apply (const char *map, const char *recorded)
{
  if (!iso_source_map_is_valid (map))
    return NULL;

  const char *new = strchr (map, '=') + 1;
  g_autofree char *written = g_strndup (map, new - 1 - map);
  g_autofree char *old = iso_path_tidy (written);
  g_autofree char *path = iso_path_tidy (recorded);
  gsize length = strlen (old);

  if (length == 0 || g_str_equal (old, "."))
    return g_path_is_absolute (path) ? NULL : g_build_filename (new, path, NULL);
  if (old[length - 1] == '/')
    length--;
  if (strncmp (path, old, length) != 0 || (path[length] != '/' && path[length] != '\0'))
    return NULL;
  return g_build_filename (new, path + length, NULL);
}

char *
iso_source_map_infer (const char *recorded, const char *actual)
{
  g_autofree char *old = iso_path_tidy (recorded);
  g_autofree char *new = iso_path_tidy (actual);

  for (;;) {
    char *old_slash = strrchr (old, '/');
    char *new_slash = strrchr (new, '/');
    const char *old_last = old_slash != NULL ? old_slash + 1 : old;

    /* A map of the root would catch the system's files too. */
    if (old_slash == old || new_slash == NULL || new_slash == new ||
        !g_str_equal (old_last, new_slash + 1))
      return g_strconcat (old, "=", new, NULL);
    *new_slash = '\0';
    if (old_slash == NULL)
      return g_strconcat (".=", new, NULL);
    *old_slash = '\0';
  }
}
