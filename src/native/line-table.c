#include "native/line-table.h"

#include "base/parallel.h"
#include "native/binary-private.h"
#include "native/line-rows.h"
#include "native/ranges.h"

#include <dwarf.h>
#include <stdatomic.h>

typedef struct {
  guint64 address;
  guint32 file;
  guint32 line;
  _Atomic bool borne_out;
} Claim;

/* Workers share it, and change only its atomic parts. */
typedef struct {
  IsoBinary *binary;
  GHashTable *file_ids;      /* from 1, by name alone, since tools spell folders differently */
  _Atomic bool *has_code;    /* for each of those */
  ISO_VECTOR (Claim) claims; /* by ascending address */
  IsoIdMap anywhere;         /* from a file and a line to the claim with no address, plus one */
  _Atomic gsize n_open;
  IsoNumbers units; /* their offsets, in the order in which to read them */
  Dwarf **handles;  /* of each worker */
} Trial;

static guint32
find_file (const Trial *trial, const char *path)
{
  return path != NULL
             ? GPOINTER_TO_UINT (g_hash_table_lookup (trial->file_ids, iso_path_last_part (path)))
             : 0;
}

static void
add_claims (Trial *trial, const IsoLineClaim *claims, gsize n_claims)
{
  guint32 file = 0;

  for (const IsoLineClaim *claim = claims; claim < claims + n_claims; claim++) {
    if (claim == claims || claim->path != claim[-1].path)
      file = find_file (trial, claim->path);
    if (file == 0) {
      file = g_hash_table_size (trial->file_ids) + 1;
      g_hash_table_insert (trial->file_ids, (char *) iso_path_last_part (claim->path),
                           GUINT_TO_POINTER (file));
    }
    if (claim->address == 0) {
      guint32 *known = iso_id_map_place (&trial->anywhere, iso_pair (file, claim->line));

      if (*known != 0)
        continue;
      *known = trial->anywhere.n_used; /* the sort is stable, and puts these first */
    }
    iso_vector_push (&trial->claims, (Claim){ claim->address, file, claim->line });
  }
  iso_vector_sort_starts (&trial->claims);
  trial->n_open = trial->claims.len;
  trial->has_code = g_new0 (_Atomic bool, g_hash_table_size (trial->file_ids) + 1);
}

/* Counts it if it is news. */
static gsize
bear_out (Claim *claim)
{
  return !claim->borne_out && !atomic_exchange (&claim->borne_out, true);
}

/* Valgrind joins neighbouring rows that have one line number, even of two files. So with an
 * address, the file isn't compared. Returns how many claims the row settles. */
static gsize
read_row (Trial *trial, guint32 file, guint32 line, guint64 start, guint64 end)
{
  guint32 anywhere = iso_id_map_get (&trial->anywhere, iso_pair (file, line));
  gsize n_settled = anywhere != 0 ? bear_out (&trial->claims.data[anywhere - 1]) : 0;

  if (!trial->has_code[file])
    trial->has_code[file] = true;
  for (gsize i = iso_vector_count_starts (&trial->claims, MAX (start, 1) - 1);
       i < trial->claims.len && trial->claims.data[i].address < end; i++) {
    if (trial->claims.data[i].line == line)
      n_settled += bear_out (&trial->claims.data[i]);
  }
  return n_settled;
}

/* What dwz has worked on is a package's, and isn't rebuilt in place. */
static Dwarf *
begin_dwarf (IsoBinary *binary)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&binary->lock);
  const IsoElf *file = iso_binary_dwarf_file (binary);

  return file != NULL && binary->shared_file == NULL ? iso_debug_file_begin (file) : NULL;
}

/* Tools differ in which of several rows at one address they take, so each of those counts. */
static gsize
read_sequence (Trial *trial, const IsoLineRow *rows, gsize n_rows, const IsoIds *files)
{
  guint64 end = rows[n_rows].address;
  gsize n_settled = 0;

  for (const IsoLineRow *row = rows + n_rows; row-- > rows;) {
    if (row->address != row[1].address)
      end = row[1].address;
    n_settled += read_row (trial, row->file < files->len ? files->data[row->file] : 0, row->line,
                           row->address, end);
  }
  return n_settled;
}

/* Returns false once no claim is left. */
static bool
read_unit (gsize item, guint worker, void *context, GError **error)
{
  Trial *trial = context;
  g_auto (IsoLineHeader) header = { 0 };
  g_auto (IsoLineRows) rows = { 0 };
  g_auto (IsoIds) files = { 0 };
  gsize n_settled = 0, n_rows;
  Dwarf_Die unit;

  if (trial->handles[worker] == NULL)
    trial->handles[worker] = begin_dwarf (trial->binary);
  if (dwarf_offdie (trial->handles[worker], trial->units.data[item], &unit) == NULL)
    return true;
  iso_line_header_read (&header, &unit);
  iso_line_rows_read (&rows, &header);
  for (gsize i = 0; i < header.files.len; i++) {
    g_autofree char *path = iso_line_header_path (&header, i);

    iso_vector_push (&files, find_file (trial, path));
  }
  for (gsize i = 0; i < rows.sequences.len; i++) {
    const IsoLineRow *first = iso_line_rows_of (&rows, &rows.sequences.data[i], &n_rows);

    n_settled += read_sequence (trial, first, n_rows, &files);
  }
  return atomic_fetch_sub (&trial->n_open, n_settled) > n_settled;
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
order_units (Trial *trial, Dwarf *dwarf)
{
  Units units = list_units (dwarf);

  for (int named = 1; named >= 0; named--) {
    for (gsize i = 0; i < units.len; i++) {
      if ((find_file (trial, dwarf_diename (&units.data[i])) != 0) == named)
        iso_vector_push (&trial->units, (gint64) dwarf_dieoffset (&units.data[i]));
    }
  }
  iso_vector_free (&units);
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
  guint n_workers = iso_parallel_n_workers ();
  g_autofree Dwarf **handles = g_new0 (Dwarf *, n_workers);
  Trial trial = { binary, file_ids, .handles = handles };

  handles[0] = dwarf;
  add_claims (&trial, claims, n_claims);
  order_units (&trial, dwarf);
  iso_parallel_for (trial.units.len, read_unit, &trial, NULL);
  for (gsize i = 0; i < trial.claims.len; i++)
    contradicts |= !trial.claims.data[i].borne_out && trial.has_code[trial.claims.data[i].file];
  for (guint i = 0; i < n_workers; i++)
    dwarf_end (handles[i]);
  g_free (trial.has_code);
  iso_vector_free (&trial.claims);
  iso_vector_free (&trial.units);
  iso_id_map_clear (&trial.anywhere);
  return contradicts;
}
