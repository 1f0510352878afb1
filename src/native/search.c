#include "native/search.h"

#include "base/sandbox.h"

#include <string.h>

#define SYSTEM_DEBUG_DIR "/usr/lib/debug"
#define PERF_BUILD_ID_DIGITS 40

static void
add_path (GStrvBuilder *list, char *path)
{
  g_autofree char *on_host = iso_host_path (path);

  g_strv_builder_add (list, on_host);
  g_free (path);
}

static void
add_candidates (GStrvBuilder *list, const char *path, const char *sysroot)
{
  if (sysroot != NULL)
    add_path (list, g_build_filename (sysroot, path, NULL));
  add_path (list, g_strdup (path));
}

GStrv
iso_path_candidates (const char *path, const char *sysroot)
{
  g_autoptr (GStrvBuilder) list = g_strv_builder_new ();

  add_candidates (list, path, sysroot);
  return g_strv_builder_end (list);
}

bool
iso_build_id_is_valid (const char *build_id)
{
  return strlen (build_id) > 2 && build_id[strspn (build_id, "0123456789abcdef")] == '\0';
}

static char *
build_id_path (const char *folder, const char *build_id, const char *suffix)
{
  return g_strdup_printf ("%s/.build-id/%.2s/%s%s", folder, build_id,
                          build_id + MIN (strlen (build_id), 2), suffix);
}

/* What `perf archive` makes has the layout of the cache, wherever it is unpacked. */
static void
add_perf_cache (GStrvBuilder *list, const IsoSearch *search, const char *build_id, const char *kind)
{
  const char *setting = g_getenv ("PERF_BUILDID_DIR");
  g_autofree char *usual = g_build_filename (g_get_home_dir (), ".debug", NULL);
  g_autofree char *suffix = g_strconcat ("/", kind, NULL);

  add_path (list, build_id_path (setting != NULL ? setting : usual, build_id, suffix));
  if (search->beside != NULL)
    add_path (list, build_id_path (search->beside, build_id, suffix));
  for (char *const *folder = search->debug_dirs; folder != NULL && *folder != NULL; folder++)
    add_path (list, build_id_path (*folder, build_id, suffix));
}

GStrv
iso_search_kallsyms (const IsoSearch *search, const char *build_id)
{
  g_autoptr (GStrvBuilder) list = g_strv_builder_new ();

  if (iso_build_id_is_valid (build_id))
    add_perf_cache (list, search, build_id, "kallsyms");
  return g_strv_builder_end (list);
}

/* libdebuginfod can't be asked for its cache without the risk of a request. */
static void
add_debuginfod_cache (GStrvBuilder *list, const char *build_id, const char *kind)
{
  const char *setting = g_getenv ("DEBUGINFOD_CACHE_PATH");

  if (setting != NULL) {
    add_path (list, g_build_filename (setting, build_id, kind, NULL));
    return;
  }
  add_path (list,
            g_build_filename (g_get_user_cache_dir (), "debuginfod_client", build_id, kind, NULL));
  add_path (list,
            g_build_filename (g_get_home_dir (), ".debuginfod_client_cache", build_id, kind, NULL));
}

GStrv
iso_search_debuginfod_cache (const char *build_id, const char *kind)
{
  g_autoptr (GStrvBuilder) list = g_strv_builder_new ();

  add_debuginfod_cache (list, build_id, kind);
  return g_strv_builder_end (list);
}

static GStrv
list_debug_dirs (const IsoSearch *search)
{
  g_autoptr (GStrvBuilder) list = g_strv_builder_new ();

  if (search->debug_dirs != NULL)
    g_strv_builder_addv (list, (const char **) search->debug_dirs);
  if (search->sysroot != NULL)
    add_path (list, g_build_filename (search->sysroot, SYSTEM_DEBUG_DIR, NULL));
  g_strv_builder_add (list, SYSTEM_DEBUG_DIR);
  return g_strv_builder_end (list);
}

GStrv
iso_search_binaries (const IsoSearch *search, const char *path, const char *build_id)
{
  g_autoptr (GStrvBuilder) list = g_strv_builder_new ();
  g_auto (GStrv) debug_dirs = list_debug_dirs (search);
  g_autofree char *name = g_path_get_basename (path);

  if (g_path_is_absolute (path))
    add_candidates (list, path, search->sysroot);
  if (search->beside != NULL) {
    add_path (list, g_build_filename (search->beside, name, NULL));
    add_path (list, g_build_filename (search->beside, path, NULL));
  }
  for (char *const *folder = search->debug_dirs; folder != NULL && *folder != NULL; folder++) {
    add_path (list, g_build_filename (*folder, name, NULL));
    add_path (list, g_build_filename (*folder, path, NULL));
  }
  if (iso_build_id_is_valid (build_id)) {
    add_perf_cache (list, search, build_id, path[0] == '[' ? "vdso" : "elf");
    for (char **folder = debug_dirs; *folder != NULL; folder++)
      add_path (list, build_id_path (*folder, build_id, ""));
    add_debuginfod_cache (list, build_id, "executable");
  }
  return g_strv_builder_end (list);
}

static void
add_linked (GStrvBuilder *list, const IsoSearch *search, GStrv debug_dirs, const char *path,
            const char *link)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *name = g_path_get_basename (link);
  g_autofree char *whole =
      g_path_is_absolute (link) ? g_strdup (link) : g_build_filename (folder, link, NULL);
  g_autofree char *hidden = g_build_filename (folder, ".debug", name, NULL);

  add_candidates (list, whole, search->sysroot);
  add_candidates (list, hidden, search->sysroot);
  if (search->beside != NULL)
    add_path (list, g_build_filename (search->beside, name, NULL));
  for (char **debug_dir = debug_dirs; *debug_dir != NULL; debug_dir++) {
    add_path (list, g_build_filename (*debug_dir, whole, NULL));
    add_path (list, g_build_filename (*debug_dir, name, NULL));
    if (g_str_has_prefix (link, SYSTEM_DEBUG_DIR))
      add_path (list, g_build_filename (*debug_dir, link + strlen (SYSTEM_DEBUG_DIR), NULL));
  }
}

GStrv
iso_search_debug_files (const IsoSearch *search, const char *path, const char *build_id,
                        const char *link)
{
  g_autoptr (GStrvBuilder) list = g_strv_builder_new ();
  g_auto (GStrv) debug_dirs = list_debug_dirs (search);

  if (link != NULL)
    add_linked (list, search, debug_dirs, path, link);
  if (iso_build_id_is_valid (build_id)) {
    g_auto (GStrv) copies = iso_search_binaries (search, path, build_id);
    g_autofree char *name = g_path_get_basename (path);
    g_autofree char *usual_link = g_strconcat (name, ".debug", NULL);

    for (char **folder = debug_dirs; *folder != NULL; folder++)
      add_path (list, build_id_path (*folder, build_id, ".debug"));
    add_perf_cache (list, search, build_id, "debug");
    add_debuginfod_cache (list, build_id, "debuginfo");
    add_linked (list, search, debug_dirs, path, usual_link);

    /* Another copy of the binary may not have been stripped. */
    g_strv_builder_addv (list, (const char **) copies);
  }
  return g_strv_builder_end (list);
}

char *
iso_build_id_to_hex (const guint8 *bytes, gsize length)
{
  char *hex = g_malloc0 (length * 2 + 1);

  for (gsize i = 0; i < length; i++)
    g_snprintf (hex + i * 2, 3, "%02x", bytes[i]);
  return hex;
}

bool
iso_build_id_matches (const char *recorded, const char *actual)
{
  gsize length = MIN (strlen (recorded), strlen (actual));
  const char *padding = recorded + length;

  return length > 0 && strncmp (recorded, actual, length) == 0 &&
         padding[strspn (padding, "0")] == '\0' &&
         (actual[length] == '\0' || length == PERF_BUILD_ID_DIGITS);
}
