#include "record/family.h"

#include "record/scratch.h"

#include <signal.h>

IsoIds
iso_list_children (GPid pid)
{
  g_autofree char *folder = g_strdup_printf ("/proc/%d/task", pid);
  g_autoptr (GPtrArray) threads = iso_list_files (folder, "");
  IsoIds children = { 0 };

  for (guint i = 0; i < threads->len; i++) {
    g_autofree char *path = g_build_filename (threads->pdata[i], "children", NULL);
    g_autofree char *list = NULL;

    if (!g_file_get_contents (path, &list, NULL, NULL))
      continue;
    for (char *at = list; g_ascii_isdigit (*at); at += strspn (at, " "))
      iso_vector_push (&children, g_ascii_strtoull (at, &at, 10));
  }
  return children;
}

/* An orphan stays a zombie where nothing reaps it, as in many containers. It has no memory then. */
static bool
is_running (GPid pid)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/statm", pid);
  g_autofree char *pages = NULL;

  return g_file_get_contents (path, &pages, NULL, NULL) && *pages > '0';
}

void
iso_family_follow (IsoFamily *family)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  gsize n_kept = 0;

  for (gsize i = 0; i < family->len; i++) {
    GPid pid = (GPid) family->data[i];

    if (!g_hash_table_add (seen, GINT_TO_POINTER (pid)) || !is_running (pid))
      continue;

    g_auto (IsoIds) children = iso_list_children (pid);

    family->data[n_kept++] = pid;
    for (gsize child = 0; child < children.len; child++)
      iso_vector_push (family, children.data[child]);
  }
  family->len = n_kept;
}

void
iso_family_signal (IsoFamily *family, int number)
{
  gsize n_kept = 0;

  for (gsize i = 0; i < family->len; i++) {
    if (kill ((GPid) family->data[i], number) == 0)
      family->data[n_kept++] = family->data[i];
  }
  family->len = n_kept;
}
