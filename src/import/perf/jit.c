#include "import/perf/jit.h"

#include "base/id-hash.h"
#include "base/lines.h"
#include "native/bytes.h"

#define DUMP_MAGIC 0x4a695444 /* "JiTD" */
#define DUMP_HEADER_SIZE 40
#define DUMP_HARDWARE_CLOCK 1
#define DUMP_RECORD_HEADER_SIZE 16

/* Of a record, only its start is read: the machine code follows the name. */
#define DUMP_READ_SIZE 2048

#define MAX_FILE_BYTES ((guint64) 4 << 30)

enum { DUMP_LOAD, DUMP_MOVE };

static void
add_function (IsoPerfJit *jit, guint64 start, guint64 size, IsoPerfMoment time, guint32 name)
{
  if (start < start + size)
    iso_vector_push (&jit->map.mappings,
                     (IsoPerfMapping){ start, start + size, 0,
                                       jit->timed ? time : jit->map.mappings.len + 1, name });
}

static guint32
add_name (IsoPerfJit *jit, IsoText name)
{
  iso_vector_push (&jit->names, iso_arena_copy (&jit->strings, name.start, iso_text_length (name)));
  return jit->names.len - 1;
}

static bool
take_hex_word (IsoText *line, guint64 *number)
{
  iso_text_skip_blanks (line);
  iso_text_take (line, "0x");
  return iso_text_take_hex (line, number);
}

static void
read_map (IsoPerfJit *jit, const IsoSource *source)
{
  g_auto (IsoLines) lines = iso_lines_open (source, 0, source->size, NULL);
  guint64 start, size;
  IsoText line;

  while (iso_lines_next (&lines, &line)) {
    if (take_hex_word (&line, &start) && take_hex_word (&line, &size))
      add_function (jit, start, size, 0, add_name (jit, iso_text_strip (line)));
  }
}

static void
read_dump_record (IsoPerfJit *jit, guint32 type, IsoBytes bytes, IsoIdMap *names_by_code)
{
  guint64 time = iso_bytes_u64 (&bytes);

  iso_bytes_skip (&bytes, type == DUMP_MOVE ? 24 : 16); /* the thread, and addresses of no use */

  guint64 start = iso_bytes_u64 (&bytes), size = iso_bytes_u64 (&bytes);
  guint64 code = iso_bytes_u64 (&bytes);

  if (bytes.overrun)
    return;
  if (type == DUMP_LOAD)
    *iso_id_map_place (names_by_code, code) = add_name (jit, iso_bytes_text (&bytes)) + 1;

  guint32 name = iso_id_map_get (names_by_code, code);

  if (name != 0)
    add_function (jit, start, size, time, name - 1);
}

static int
compare_moments (gconstpointer a, gconstpointer b, gpointer unused)
{
  return ISO_COMPARE (((const IsoPerfMapping *) a)->from, ((const IsoPerfMapping *) b)->from);
}

static IsoBytes
read_at (const IsoSource *source, guint64 offset, guint8 *buffer, bool swapped)
{
  gssize n = iso_source_read (source, offset, buffer, DUMP_READ_SIZE, NULL);

  return iso_bytes (buffer, MAX (n, 0), swapped);
}

static void
read_dump (IsoPerfJit *jit, const IsoSource *source, bool monotonic_clock)
{
  g_auto (IsoIdMap) names_by_code = { 0 };
  guint8 buffer[DUMP_READ_SIZE];
  IsoBytes header = read_at (source, 0, buffer, false);
  guint32 magic = iso_bytes_u32 (&header);

  if (magic != DUMP_MAGIC && magic != GUINT32_SWAP_LE_BE (DUMP_MAGIC))
    return;
  header.swapped = magic != DUMP_MAGIC;
  iso_bytes_skip (&header, 4);

  guint64 offset = iso_bytes_u32 (&header);

  iso_bytes_skip (&header, 20);
  jit->timed = monotonic_clock && !(iso_bytes_u64 (&header) & DUMP_HARDWARE_CLOCK);
  for (offset = MAX (offset, DUMP_HEADER_SIZE);;) {
    IsoBytes bytes = read_at (source, offset, buffer, header.swapped);
    guint32 type = iso_bytes_u32 (&bytes), size = iso_bytes_u32 (&bytes);

    if (size < DUMP_RECORD_HEADER_SIZE)
      break;
    if (type == DUMP_LOAD || type == DUMP_MOVE)
      read_dump_record (jit, type,
                        iso_bytes_take (&bytes, MIN (size - 8, iso_bytes_left (&bytes)), 1),
                        &names_by_code);
    offset += size;
  }
  iso_vector_sort (&jit->map.mappings, compare_moments, NULL);
}

/* At its own path, a file of that name may be another process's. */
static bool
is_recorded_file (const IsoPerfJitSearch *search, IsoFileStamp recorded, IsoFileStamp found)
{
  return search->same_host && !iso_file_stamps_differ (recorded, found) &&
         found.modified <= search->written_by;
}

static IsoSource *
open_copy (const IsoPerfJitSearch *search, const char *path, IsoFileStamp stamp)
{
  g_auto (GStrv) candidates = iso_search_binaries (search->search, path, "");

  for (char **candidate = candidates; *candidate != NULL; candidate++) {
    g_autoptr (IsoSource) source = iso_source_open_regular (*candidate, NULL);

    if (source != NULL && source->size <= MAX_FILE_BYTES &&
        (!g_str_equal (*candidate, path) ||
         is_recorded_file (search, stamp, iso_file_stamp (source))))
      return g_steal_pointer (&source);
  }
  return NULL;
}

IsoPerfJit *
iso_perf_jit_find (const IsoPerfJitSearch *search)
{
  g_autofree char *map_path = g_strdup_printf ("/tmp/perf-%u.map", search->pid);
  g_autoptr (IsoSource) dump =
      search->dump_path != NULL ? open_copy (search, search->dump_path, search->dump_stamp) : NULL;
  g_autoptr (IsoSource) map =
      dump == NULL ? open_copy (search, map_path, (IsoFileStamp){ 0 }) : NULL;

  if (dump == NULL && map == NULL)
    return NULL;

  IsoPerfJit *jit = g_new0 (IsoPerfJit, 1);

  if (dump != NULL)
    read_dump (jit, dump, search->monotonic_clock);
  else
    read_map (jit, map);
  iso_perf_address_map_finish (&jit->map);
  return jit;
}

void
iso_perf_jit_free (IsoPerfJit *jit)
{
  iso_perf_address_map_clear (&jit->map);
  iso_vector_free (&jit->names);
  iso_arena_clear (&jit->strings);
  g_free (jit);
}

const IsoPerfMapping *
iso_perf_jit_function_at (const IsoPerfJit *jit, guint64 address, IsoPerfMoment moment,
                          IsoPerfPeriod *valid, bool *ambiguous)
{
  IsoPerfPeriod ranks = ISO_PERF_ALWAYS;

  *ambiguous = false;
  if (jit->timed)
    return iso_perf_address_map_find (&jit->map, address, moment, valid);

  const IsoPerfMapping *last = iso_perf_address_map_find (&jit->map, address, G_MAXUINT64, &ranks);
  const IsoPerfMapping *earlier =
      last != NULL ? iso_perf_address_map_find (&jit->map, address, last->from - 1, &ranks) : NULL;

  *ambiguous = earlier != NULL &&
               !g_str_equal (jit->names.data[earlier->owner], jit->names.data[last->owner]);
  return last;
}
