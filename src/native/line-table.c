#include "native/line-table.h"

#include "native/binary-private.h"

#include <dwarf.h>

typedef struct {
  guint64 address;
  guint32 file;
} Open;

typedef ISO_VECTOR (Open) Opens;

typedef struct {
  GHashTable *file_ids;       /* from 1, by name alone, since tools spell folders differently */
  ISO_VECTOR (bool) has_code; /* for each of those */
  IsoIdMap line_ids;          /* from 1 */
  ISO_VECTOR (Opens) lines;   /* the claims on each line number that no row has borne out yet */
  gsize n_open;
} Trial;

static const char *
name_of (const char *path)
{
  const char *slash = strrchr (path, '/');

  return slash != NULL ? slash + 1 : path;
}

static guint32
find_file (const Trial *trial, const char *path)
{
  return path != NULL ? GPOINTER_TO_UINT (g_hash_table_lookup (trial->file_ids, name_of (path)))
                      : 0;
}

static void
add_claim (Trial *trial, const IsoLineClaim *claim)
{
  guint32 file = find_file (trial, claim->path);

  if (file == 0) {
    file = g_hash_table_size (trial->file_ids) + 1;
    g_hash_table_insert (trial->file_ids, (char *) name_of (claim->path), GUINT_TO_POINTER (file));
    iso_vector_extend (&trial->has_code, file + 1);
  }

  guint32 *line = iso_id_map_place (&trial->line_ids, claim->line);

  if (*line == 0) {
    iso_vector_push (&trial->lines, (Opens){ 0 });
    *line = trial->lines.len;
  }
  iso_vector_push (&trial->lines.data[*line - 1], (Open){ claim->address, file });
  trial->n_open++;
}

/* Valgrind joins neighbouring rows that have one line number, even of two files. So with an
 * address, the file isn't compared. */
static void
bear_out (Trial *trial, guint32 file, guint32 line, guint64 start, guint64 end)
{
  guint32 id = iso_id_map_get (&trial->line_ids, line);
  Opens *opens = id != 0 ? &trial->lines.data[id - 1] : NULL;

  trial->has_code.data[file] = true;
  for (gsize i = opens != NULL ? opens->len : 0; i-- > 0;) {
    Open open = opens->data[i];

    if (open.address != 0 ? open.address >= start && open.address < end : open.file == file) {
      opens->data[i] = opens->data[--opens->len];
      trial->n_open--;
    }
  }
}

/* Tools differ in which of several rows at one address they take, so each of those counts. */
static void
read_unit (Trial *trial, Dwarf_Die *unit)
{
  Dwarf_Addr start = 0, end = 0;
  Dwarf_Lines *rows;
  size_t n_rows;

  if (dwarf_getsrclines (unit, &rows, &n_rows) != 0)
    return;
  while (n_rows-- > 0) {
    Dwarf_Line *row = dwarf_onesrcline (rows, n_rows);
    guint32 file = find_file (trial, dwarf_linesrc (row, NULL, NULL));
    Dwarf_Addr address = 0;
    int line = 0;

    dwarf_lineaddr (row, &address);
    dwarf_lineno (row, &line);
    if (address != start) {
      end = start;
      start = address;
    }
    bear_out (trial, file, line, start, end);
  }
}

typedef ISO_VECTOR (Dwarf_Die) Units;

static Units
list_units (Dwarf *dwarf)
{
  Units units = { 0 };
  Dwarf_Die entry;
  guint8 type;

  for (Dwarf_CU *unit = NULL;
       dwarf_get_units (dwarf, unit, &unit, NULL, &type, &entry, NULL) == 0;) {
    if (type == DW_UT_compile || type == DW_UT_skeleton)
      iso_vector_push (&units, entry);
  }
  return units;
}

/* The units that are named after a claimed file mostly settle it, and there can be thousands more.
 */
static void
read_units (Trial *trial, const Units *units)
{
  for (int named = 1; named >= 0; named--) {
    for (gsize i = 0; i < units->len && trial->n_open > 0; i++) {
      if ((find_file (trial, dwarf_diename (&units->data[i])) != 0) == named)
        read_unit (trial, &units->data[i]);
    }
  }
}

/* What dwz has worked on is a package's, and isn't rebuilt in place. */
static Dwarf *
begin_dwarf (IsoBinary *binary)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&binary->lock);
  const IsoElf *file = iso_binary_dwarf_file (binary);

  return file != NULL && binary->shared_file == NULL ? iso_debug_file_begin (file) : NULL;
}

GHashTable *
iso_line_table_list_units (IsoBinary *binary)
{
  GHashTable *paths = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Dwarf *dwarf = begin_dwarf (binary);

  if (dwarf == NULL)
    return paths;

  Units units = list_units (dwarf);

  for (gsize i = 0; i < units.len; i++) {
    const char *name = dwarf_diename (&units.data[i]);
    const char *folder = iso_entry_string (&units.data[i], DW_AT_comp_dir);

    if (name != NULL && folder != NULL && g_path_is_absolute (folder))
      g_hash_table_add (paths, g_canonicalize_filename (name, folder));
  }
  iso_vector_free (&units);
  dwarf_end (dwarf);
  return paths;
}

bool
iso_line_table_contradicts (IsoBinary *binary, const IsoLineClaim *claims, gsize n_claims)
{
  Dwarf *dwarf = n_claims > 0 ? begin_dwarf (binary) : NULL;
  bool contradicts = false;

  if (dwarf == NULL)
    return false;

  g_autoptr (GHashTable) file_ids = g_hash_table_new (g_str_hash, g_str_equal);
  Units units = list_units (dwarf);
  Trial trial = { file_ids };

  for (gsize i = 0; i < n_claims; i++)
    add_claim (&trial, &claims[i]);
  read_units (&trial, &units);
  for (Opens *opens = trial.lines.data; opens < trial.lines.data + trial.lines.len; opens++) {
    for (gsize i = 0; i < opens->len; i++)
      contradicts |= trial.has_code.data[opens->data[i].file];
    iso_vector_free (opens);
  }
  iso_vector_free (&trial.lines);
  iso_vector_free (&trial.has_code);
  iso_vector_free (&units);
  iso_id_map_clear (&trial.line_ids);
  dwarf_end (dwarf);
  return contradicts;
}
