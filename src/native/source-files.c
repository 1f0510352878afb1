#include "native/source-files.h"

#include "native/line-rows.h"
#include "native/search.h"

#include <dwarf.h>

/* Stands for the unknown folder that a relative path starts from. */
#define PLACEHOLDER_ROOT "/?/"

typedef struct {
  IsoLineHeader header;
  const char *folder;
  IsoSourcePlace *places; /* filled as they are asked for */
  bool read_rows;
  IsoLineRows rows;
} UnitFiles;

static void
free_unit (gpointer data)
{
  UnitFiles *unit = data;

  iso_line_header_clear (&unit->header);
  iso_line_rows_clear (&unit->rows);
  g_free (unit->places);
  g_free (unit);
}

void
iso_source_files_init (IsoSourceFiles *files, IsoArena *strings)
{
  *files = (IsoSourceFiles){ g_hash_table_new_full (NULL, NULL, NULL, free_unit), strings };
}

void
iso_source_files_clear (IsoSourceFiles *files)
{
  g_clear_pointer (&files->units, g_hash_table_unref);
}

static UnitFiles *
get_unit (IsoSourceFiles *files, Dwarf_CU *handle)
{
  UnitFiles *unit = g_hash_table_lookup (files->units, handle);
  Dwarf_Die entry;

  if (unit != NULL)
    return unit;
  unit = g_new0 (UnitFiles, 1);
  g_hash_table_insert (files->units, handle, unit);
  if (dwarf_cu_die (handle, &entry, NULL, NULL, NULL, NULL, NULL, NULL) == NULL)
    return unit;
  iso_line_header_read (&unit->header, &entry);
  unit->folder = iso_entry_string (&entry, DW_AT_comp_dir);
  unit->places = g_new0 (IsoSourcePlace, unit->header.files.len);
  return unit;
}

/* One spelling for each file, so that its functions and lines add up across units. */
static char *
tidy_path (const char *folder, const char *name)
{
  bool whole = folder == NULL || g_path_is_absolute (name) ||
               (g_str_has_prefix (name, folder) && name[strlen (folder)] == '/');
  g_autofree char *joined = whole ? g_strdup (name) : g_build_filename (folder, name, NULL);
  g_autofree char *tidy = g_canonicalize_filename (joined, PLACEHOLDER_ROOT);

  if (!g_path_is_absolute (joined))
    return g_strdup (g_str_has_prefix (tidy, PLACEHOLDER_ROOT) ? tidy + strlen (PLACEHOLDER_ROOT)
                                                               : joined);

  /* ".." after a symbolic link leads somewhere else than it seems to. */
  char *real = strstr (joined, "/../") != NULL && !g_file_test (tidy, G_FILE_TEST_EXISTS)
                   ? realpath (joined, NULL)
                   : NULL;

  return real != NULL ? real : g_steal_pointer (&tidy);
}

static const char *
keep (IsoSourceFiles *files, char *text)
{
  const char *copy = iso_arena_copy (files->strings, text, strlen (text));

  g_free (text);
  return copy;
}

static IsoSourcePlace
place_in (IsoSourceFiles *files, UnitFiles *unit, guint64 index, guint32 line)
{
  if (index >= unit->header.files.len)
    return (IsoSourcePlace){ 0 };

  IsoSourcePlace *place = &unit->places[index];

  if (place->path == NULL) {
    g_autofree char *name = iso_line_header_path (&unit->header, index);
    const guint8 *md5 = unit->header.files.data[index].md5;

    if (name == NULL)
      return (IsoSourcePlace){ 0 };
    place->path = keep (files, tidy_path (unit->folder, name));
    if (md5 != NULL)
      place->md5 = keep (files, iso_build_id_to_hex (md5, ISO_MD5_BYTES));
  }
  return (IsoSourcePlace){ place->path, place->md5, line };
}

IsoSourcePlace
iso_source_files_line_at (IsoSourceFiles *files, Dwarf_Die *unit_entry, guint64 address)
{
  UnitFiles *unit = get_unit (files, unit_entry->cu);

  if (!unit->read_rows)
    iso_line_rows_read (&unit->rows, &unit->header);
  unit->read_rows = true;

  const IsoLineRow *row = iso_line_rows_find (&unit->rows, address);

  return row != NULL ? place_in (files, unit, row->file, row->line <= G_MAXINT32 ? row->line : 0)
                     : (IsoSourcePlace){ 0 };
}

/* dwarf_decl_file () takes file 0 for none, but in DWARF 5 it is the unit's own. */
IsoSourcePlace
iso_source_files_place_of (IsoSourceFiles *files, Dwarf_Die *entry, unsigned file_attribute,
                           unsigned line_attribute)
{
  Dwarf_Attribute file;
  Dwarf_Word index;

  if (dwarf_formudata (dwarf_attr_integrate (entry, file_attribute, &file), &index) != 0)
    return (IsoSourcePlace){ 0 };
  return place_in (files, get_unit (files, file.cu), index,
                   iso_entry_number (entry, line_attribute));
}
