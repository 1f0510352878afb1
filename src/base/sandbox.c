#include "base/sandbox.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#define HOST_ROOT "/run/host"

static gpointer
read_info (gpointer unused)
{
  g_autoptr (GKeyFile) info = g_key_file_new ();

  return g_key_file_load_from_file (info, "/.flatpak-info", G_KEY_FILE_NONE, NULL)
             ? g_steal_pointer (&info)
             : NULL;
}

/* NULL outside a Flatpak. */
static GKeyFile *
flatpak_info (void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once (&once, read_info, NULL);
}

bool
iso_is_sandboxed (void)
{
  return flatpak_info () != NULL;
}

char *
iso_sandbox_folder (void)
{
  return iso_is_sandboxed () ? g_key_file_get_string (flatpak_info (), "Instance", "app-path", NULL)
                             : NULL;
}

bool
iso_sandbox_may_talk_to (const char *bus_name)
{
  g_autofree char *policy =
      g_key_file_get_string (flatpak_info (), "Session Bus Policy", bus_name, NULL);

  return g_strcmp0 (policy, "talk") == 0;
}

/* Absolute symbolic links, as in /usr/lib/debug, have to be followed from the host's root. */
static char *
resolve_on_host (const char *path)
{
  struct open_how how = { .flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_IN_ROOT };
  int root = open (HOST_ROOT, O_PATH | O_CLOEXEC);
  int fd = syscall (SYS_openat2, root, path, &how, sizeof how);
  g_autofree char *link = g_strdup_printf ("/proc/self/fd/%d", fd);
  char *resolved = g_file_read_link (link, NULL);

  close (fd);
  close (root);
  return resolved != NULL ? resolved : g_build_filename (HOST_ROOT, path, NULL);
}

char *
iso_host_path (const char *path)
{
  if (!iso_is_sandboxed ())
    return g_strdup (path);
  if (g_regex_match_simple ("^/(usr|etc|s?bin|lib(32|64)?)(/|$)", path, G_REGEX_RAW, 0))
    return resolve_on_host (path);

  /* A recorded program has the collector under the host's path, which is hidden from the Flatpak.
   */
  g_autofree char *app = iso_sandbox_folder ();

  if (app != NULL && g_str_has_prefix (path, app) && path[strlen (app)] == '/')
    return g_strconcat ("/app", path + strlen (app), NULL);

  char original[PATH_MAX] = "";

  /* The document portal says where its file came from, and it may be readable there. */
  getxattr (path, "user.document-portal.host-path", original, sizeof original - 1);
  return g_strdup (g_file_test (original, G_FILE_TEST_EXISTS) ? original : path);
}
