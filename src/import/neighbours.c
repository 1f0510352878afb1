#include "import/neighbours.h"

#include "base/error.h"
#include "import/scan.h"
#include "import/unpack.h"

#include <fcntl.h>
#include <glib/gi18n.h>

static char *
plain_name (const char *path)
{
  static const char *const endings[] = { ".gz", ".xz", ".bz2", ".zst" };
  g_autofree char *base = g_path_get_basename (path);
  IsoText name = iso_text (base);

  for (gsize i = 0; i < G_N_ELEMENTS (endings); i++)
    iso_text_take_suffix (&name, endings[i]);
  return g_strndup (name.start, iso_text_length (name));
}

char *
iso_neighbour_name (const IsoSource *source)
{
  return plain_name (source->path != NULL ? source->path : source->name);
}

static bool
in_folder (const IsoImport *import)
{
  return import->sources[0]->path != NULL;
}

static void
list_folder (GHashTable *places, const char *own_path)
{
  g_autofree char *path = g_path_get_dirname (own_path);
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  const char *name;

  while (folder != NULL && (name = g_dir_read_name (folder)) != NULL) {
    g_autofree char *plain = plain_name (name);

    if (g_str_equal (plain, name) || !g_hash_table_contains (places, plain))
      g_hash_table_insert (places, g_steal_pointer (&plain), g_build_filename (path, name, NULL));
  }
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

IsoNeighbours
iso_neighbours_list (const IsoImport *import)
{
  const IsoSource *own = import->sources[0];
  IsoNeighbours neighbours = {
    .import = import,
    .places =
        g_hash_table_new_full (g_str_hash, g_str_equal, g_free, in_folder (import) ? g_free : NULL),
    .own_name = iso_neighbour_name (own),
  };
  guint n;

  if (in_folder (import)) {
    list_folder (neighbours.places, own->path);
    g_hash_table_insert (neighbours.places, g_strdup (neighbours.own_name), g_strdup (own->path));
  } else {
    for (gsize i = 0; i < import->n_sources; i++)
      g_hash_table_insert (neighbours.places, iso_neighbour_name (import->sources[i]),
                           (gpointer) import->sources[i]);
  }
  neighbours.names = (GStrv) g_hash_table_get_keys_as_array (neighbours.places, &n);
  qsort (neighbours.names, n, sizeof *neighbours.names, compare_names);
  return neighbours;
}

static IsoSource *
reopen (const IsoSource *source)
{
  IsoSource *copy = g_memdup2 (source, sizeof *source);

  copy->name = g_strdup (source->name);
  copy->path = g_strdup (source->path);
  copy->fd = fcntl (source->fd, F_DUPFD_CLOEXEC, 0);
  return copy;
}

static IsoSource *
open_neighbour (const IsoNeighbours *neighbours, const char *name, bool report, GError **error)
{
  gconstpointer place = g_hash_table_lookup (neighbours->places, name);
  g_autofree char *shown = g_filename_display_name (name);

  if (place == NULL) {
    iso_fail (error, ISO_ERROR_FAILED, _ ("%s isn’t beside it"), shown);
    return NULL;
  }
  if (g_str_equal (name, neighbours->own_name))
    return reopen (neighbours->import->sources[0]);
  if (!in_folder (neighbours->import))
    return reopen (place);

  g_autoptr (IsoSource) source = iso_source_open_regular (place, error);
  IsoJob quiet = iso_job_part (neighbours->import->job);
  g_auto (IsoUnpacked) unpacked = { 0 };

  if (source == NULL || !iso_unpack (source, &unpacked, &quiet, error))
    return NULL;
  if (report)
    iso_unpacked_report (&unpacked, neighbours->import->builder, shown);
  return unpacked.sources->len == 1 ? g_ptr_array_steal_index (unpacked.sources, 0)
                                    : g_steal_pointer (&source);
}

IsoSource *
iso_neighbours_open (const IsoNeighbours *neighbours, const char *name, GError **error)
{
  return open_neighbour (neighbours, name, true, error);
}

IsoSource *
iso_neighbours_peek (const IsoNeighbours *neighbours, const char *name)
{
  return open_neighbour (neighbours, name, false, NULL);
}

void
iso_neighbours_clear (IsoNeighbours *neighbours)
{
  g_free (neighbours->names);
  g_free (neighbours->own_name);
  g_hash_table_unref (neighbours->places);
}
