#include "import/perf/jit.h"

#include "base/id-hash.h"
#include "base/lines.h"
#include "base/proc.h"
#include "model/function-label.h"
#include "native/ranges.h"

#include <elf.h>
#include <sys/stat.h>

#define DUMP_MAGIC 0x4a695444 /* "JiTD" */
#define DUMP_HEADER_SIZE 40
#define DUMP_HARDWARE_CLOCK 1
#define DUMP_RECORD_HEADER_SIZE 16

/* Of a record, only its start is read: the machine code follows the name. */
#define DUMP_READ_SIZE 2048

#define MAP_PATH "/tmp/perf-%u.map"
#define MAX_FILE_BYTES ((guint64) 4 << 30)

#define MAX_RECORD_BYTES (16 << 20)

/* V8 leaves this in the header's padding. It adds the size of an ELF header to its lines'
 * addresses. */
#define V8_MARK 0xdeadbeef
#define V8_LINE_SHIFT 0x40

enum { DUMP_LOAD, DUMP_MOVE, DUMP_LINES, DUMP_CLOSE, DUMP_UNWINDING };

typedef struct {
  IsoPerfJit *jit;
  guint16 machine;
  guint64 line_shift;
  IsoIdMap names_by_code;
  IsoPerfJitCode next; /* what has been said about the function that is loaded next */
  bool swapped;
} Dump;

#define MARK_BYTES 64

/* How far a file has been read. */
typedef struct IsoPerfJitFile {
  IsoSource *source;
  bool is_dump;
  bool monotonic_clock;
  guint64 offset;
  guint64 mark; /* a hash of a map's bytes just before that */
  Dump dump;
} IsoPerfJitFile;

/* CPython's trampoline for x86-64 moves the stack pointer by a word around its one call. */
#define PYTHON_TRAMPOLINE_BYTES 11
#define BRANCH_TARGET_BYTES 4 /* before that, in a build with control-flow protection */
#define PYTHON_FRAMES(at)                                                                          \
  {                                                                                                \
    20, 0, 0, 0, 0, 0, 0, 0, 1, 'z', 'R', 0, 1, 0x78, 16, 1, 0x1b, 0x0c, 7, 8, 0x90, 1, 0, 0, 20,  \
        0, 0, 0, 28, 0, 0, 0, 0, 0, 0, 0, (at) + 11, 0, 0, 0, 0, 0x44 + (at), 0x0e, 16, 0x46,      \
        0x0e, 8, 0                                                                                 \
  }

static IsoGeneratedFrames *
add_frames (IsoPerfJit *jit, guint16 machine, IsoBytes section)
{
  g_autoptr (GBytes) key = g_bytes_new (section.at, iso_bytes_left (&section));
  IsoGeneratedFrames *frames = g_hash_table_lookup (jit->frames, key);

  if (frames == NULL)
    g_hash_table_insert (jit->frames, g_steal_pointer (&key),
                         frames = iso_generated_frames_new (machine, section));
  return frames;
}

/* A perf map has no rules, but the size of these tells their code. */
static IsoGeneratedFrames *
find_python_frames (IsoPerfJit *jit, IsoText name, guint64 size)
{
  static const guint8 sections[][48] = { PYTHON_FRAMES (0), PYTHON_FRAMES (BRANCH_TARGET_BYTES) };
  bool guarded = size == PYTHON_TRAMPOLINE_BYTES + BRANCH_TARGET_BYTES;

  if (!iso_text_has_prefix (name, ISO_PYTHON_PREFIX) ||
      (size != PYTHON_TRAMPOLINE_BYTES && !guarded))
    return NULL;
  return add_frames (jit, EM_X86_64, iso_bytes (sections[guarded], sizeof *sections, false));
}

static void
add_function (IsoPerfJit *jit, guint64 start, guint64 size, IsoPerfMoment time, guint32 name)
{
  if (start < start + size)
    iso_vector_push (&jit->map.mappings,
                     (IsoPerfMapping){ start, start + size, 0,
                                       jit->timed ? time : jit->map.mappings.len + 1, name });
}

static guint32
add_name (IsoPerfJit *jit, IsoText name, IsoPerfJitCode code)
{
  iso_vector_push (&jit->code, code);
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

static guint64
mark_at (const IsoSource *source, guint64 offset)
{
  char bytes[MARK_BYTES];
  gsize length = MIN (offset, sizeof bytes);
  gssize n = iso_source_read (source, offset - length, bytes, length, NULL);

  return iso_hash_bytes (bytes, MAX (n, 0));
}

/* A JVM writes its whole map anew each time that it is asked for it. */
static void
read_map (IsoPerfJit *jit, IsoPerfJitFile *file, bool growing)
{
  const IsoSource *source = file->source;

  if (file->offset > source->size || mark_at (source, file->offset) != file->mark)
    file->offset = 0;

  g_auto (IsoLines) lines = iso_lines_open (source, file->offset, source->size, NULL);
  guint64 start, size;
  IsoText line;

  file->offset = source->size;
  while (iso_lines_next (&lines, &line)) {
    if (growing && lines.unterminated) {
      file->offset -= iso_text_length (line);
      break;
    }
    if (!take_hex_word (&line, &start) || !take_hex_word (&line, &size))
      continue;
    line = iso_text_strip (line);
    add_function (
        jit, start, size, 0,
        add_name (jit, line,
                  (IsoPerfJitCode){ start, .frames = find_python_frames (jit, line, size) }));
  }
  file->mark = mark_at (source, file->offset);
}

/* A function that has moved is added again, since its lines and rules count from its start. */
static void
read_function (Dump *dump, guint32 type, IsoBytes bytes)
{
  IsoPerfJit *jit = dump->jit;
  guint64 time = iso_bytes_u64 (&bytes);

  iso_bytes_skip (&bytes, type == DUMP_MOVE ? 24 : 16); /* the thread, and addresses of no use */

  guint64 start = iso_bytes_u64 (&bytes), size = iso_bytes_u64 (&bytes);
  guint64 id = iso_bytes_u64 (&bytes);
  guint32 earlier = iso_id_map_get (&dump->names_by_code, id);

  if (bytes.overrun || (type == DUMP_MOVE && earlier == 0))
    return;

  IsoPerfJitCode code = type == DUMP_MOVE ? jit->code.data[earlier - 1] : dump->next;

  if (type == DUMP_LOAD && code.start != start)
    code.n_lines = 0;
  code.start = start;
  *iso_id_map_place (&dump->names_by_code, id) =
      add_name (jit,
                type == DUMP_MOVE ? iso_text (jit->names.data[earlier - 1])
                                  : iso_bytes_text (&bytes),
                code) +
      1;
  add_function (jit, start, size, time, jit->names.len - 1);
  if (type == DUMP_LOAD)
    dump->next = (IsoPerfJitCode){ 0 };
}

/* V8 sometimes writes freed memory in a path's place. */
static bool
is_path (IsoText text)
{
  return g_utf8_validate_len (text.start, iso_text_length (text), NULL) &&
         (memchr (text.start, '.', iso_text_length (text)) != NULL ||
          memchr (text.start, '/', iso_text_length (text)) != NULL ||
          iso_text_has_prefix (text, "node:"));
}

/* A path of "\xff" is the one before. */
static void
read_lines (Dump *dump, IsoBytes bytes)
{
  IsoPerfJit *jit = dump->jit;
  const char *path = NULL;

  iso_bytes_skip (&bytes, 8);
  dump->next.start = iso_bytes_u64 (&bytes);
  dump->next.first_line = jit->lines.len;
  for (guint64 n = iso_bytes_u64 (&bytes); n > 0 && iso_bytes_left (&bytes) > 0; n--) {
    guint64 offset = iso_bytes_u64 (&bytes) - dump->next.start - dump->line_shift;
    gint32 line = (gint32) iso_bytes_u32 (&bytes);

    iso_bytes_skip (&bytes, 4);

    IsoText name = iso_bytes_text (&bytes);

    iso_text_take (&name, "file://");
    if (!iso_text_equals (name, "\xff") && (path == NULL || !iso_text_equals (name, path)))
      path = is_path (name) ? iso_arena_copy (&jit->strings, name.start, iso_text_length (name))
                            : NULL;
    iso_vector_push (&jit->lines,
                     (IsoPerfJitLine){ offset, path, path != NULL ? MAX (line, 0) : 0 });
  }
  dump->next.n_lines = jit->lines.len - dump->next.first_line;
  if (dump->next.n_lines > 0)
    iso_sort_by_first (&jit->lines.data[dump->next.first_line], dump->next.n_lines,
                       sizeof *jit->lines.data);
}

/* The rules come first and their index last, though the format's document has it the other way. */
static void
read_unwinding (Dump *dump, IsoBytes bytes)
{
  iso_bytes_skip (&bytes, 8);

  guint64 size = iso_bytes_u64 (&bytes), index_size = iso_bytes_u64 (&bytes);

  iso_bytes_skip (&bytes, 8);

  IsoBytes section = iso_bytes_take (&bytes, size - index_size, 1);

  if (iso_bytes_left (&section) > 0 && !bytes.swapped)
    dump->next.frames = add_frames (dump->jit, dump->machine, section);
}

static void
read_whole_record (Dump *dump, const IsoSource *source, guint64 offset, guint32 type, guint32 size,
                   bool swapped)
{
  g_autofree guint8 *buffer = g_malloc (size);
  gssize n = iso_source_read (source, offset, buffer, size, NULL);

  (type == DUMP_LINES ? read_lines : read_unwinding) (dump,
                                                      iso_bytes (buffer, MAX (n, 0), swapped));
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

/* Returns where the records start, or 0 if it is no jitdump, or not yet. */
static guint64
read_dump_header (IsoPerfJitFile *file)
{
  guint8 buffer[DUMP_READ_SIZE];
  IsoBytes header = read_at (file->source, 0, buffer, false);
  guint32 magic = iso_bytes_u32 (&header);
  Dump *dump = &file->dump;

  if (magic != DUMP_MAGIC && magic != GUINT32_SWAP_LE_BE (DUMP_MAGIC))
    return 0;
  dump->swapped = header.swapped = magic != DUMP_MAGIC;
  iso_bytes_skip (&header, 4);

  guint64 offset = iso_bytes_u32 (&header);

  dump->machine = iso_bytes_u32 (&header);
  dump->line_shift = iso_bytes_u32 (&header) == V8_MARK ? V8_LINE_SHIFT : 0;
  iso_bytes_skip (&header, 12);
  dump->jit->timed = !(iso_bytes_u64 (&header) & DUMP_HARDWARE_CLOCK) && file->monotonic_clock;
  return header.overrun ? 0 : MAX (offset, DUMP_HEADER_SIZE);
}

static void
read_dump (IsoPerfJit *jit, IsoPerfJitFile *file, bool growing)
{
  const IsoSource *source = file->source;
  gsize n_earlier = jit->map.mappings.len;
  guint8 buffer[DUMP_READ_SIZE];
  Dump *dump = &file->dump;

  if (file->offset == 0)
    file->offset = read_dump_header (file);
  while (file->offset != 0) {
    IsoBytes bytes = read_at (source, file->offset, buffer, dump->swapped);
    guint32 type = iso_bytes_u32 (&bytes), size = iso_bytes_u32 (&bytes);

    if (size < DUMP_RECORD_HEADER_SIZE || (growing && file->offset + size > source->size))
      break;
    if (type == DUMP_LOAD || type == DUMP_MOVE)
      read_function (dump, type,
                     iso_bytes_take (&bytes, MIN (size - 8, iso_bytes_left (&bytes)), 1));
    else if ((type == DUMP_LINES || type == DUMP_UNWINDING) && size <= MAX_RECORD_BYTES)
      read_whole_record (dump, source, file->offset + 8, type, size - 8, dump->swapped);
    file->offset += size;
  }
  if (jit->map.mappings.len > n_earlier)
    g_qsort_with_data (jit->map.mappings.data + n_earlier,
                       (int) (jit->map.mappings.len - n_earlier), sizeof *jit->map.mappings.data,
                       compare_moments, NULL);
}

static void
close_file (IsoPerfJitFile *file)
{
  iso_source_free (file->source);
  iso_id_map_clear (&file->dump.names_by_code);
  g_free (file);
}

void
iso_perf_jit_read_more (IsoPerfJit *jit, bool growing)
{
  struct stat status;

  if (jit->file == NULL)
    return;
  if (fstat (jit->file->source->fd, &status) == 0)
    jit->file->source->size = MIN ((guint64) status.st_size, MAX_FILE_BYTES);
  (jit->file->is_dump ? read_dump : read_map) (jit, jit->file, growing);
  iso_perf_address_map_finish (&jit->map);
  if (!growing)
    g_clear_pointer (&jit->file, close_file);
}

/* At its own path, a file of that name may be another process's. */
static bool
is_recorded_file (const IsoPerfJitSearch *search, IsoFileStamp recorded, IsoFileStamp found)
{
  return search->same_host && !iso_file_stamps_differ (recorded, found) &&
         found.modified <= search->written_by &&
         found.modified >= search->running_since - ISO_NANOSECONDS_PER_SECOND;
}

/* A process in a container has folders and an id of its own. `path` is NULL for its perf map. */
static IsoSource *
open_as_process (const IsoPerfJitSearch *search, const char *path, IsoFileStamp stamp)
{
  if (search->running_since == 0)
    return NULL;

  g_autofree char *root = iso_process_root (search->pid);
  g_autofree char *inside =
      path != NULL ? g_build_filename (root, path, NULL)
                   : g_strdup_printf ("%s" MAP_PATH, root, iso_process_own_id (search->pid));
  g_autoptr (IsoSource) source = iso_source_open_regular (inside, NULL);

  return source != NULL && is_recorded_file (search, stamp, iso_file_stamp (source))
             ? g_steal_pointer (&source)
             : NULL;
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
  g_autofree char *map_path = g_strdup_printf (MAP_PATH, search->pid);
  IsoPerfJitFile file = { .monotonic_clock = search->monotonic_clock };

  if (search->dump_path != NULL &&
      (file.source = open_as_process (search, search->dump_path, search->dump_stamp)) == NULL)
    file.source = open_copy (search, search->dump_path, search->dump_stamp);
  file.is_dump = file.source != NULL;
  if (file.source == NULL &&
      (file.source = open_as_process (search, NULL, (IsoFileStamp){ 0 })) == NULL)
    file.source = open_copy (search, map_path, (IsoFileStamp){ 0 });
  if (file.source == NULL)
    return NULL;

  IsoPerfJit *jit = g_new0 (IsoPerfJit, 1);

  jit->frames = g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref,
                                       (GDestroyNotify) iso_generated_frames_free);
  file.dump.jit = jit;
  jit->file = g_memdup2 (&file, sizeof file);
  iso_perf_jit_read_more (jit, search->growing);
  return jit;
}

void
iso_perf_jit_free (IsoPerfJit *jit)
{
  g_clear_pointer (&jit->file, close_file);
  iso_perf_address_map_clear (&jit->map);
  iso_vector_free (&jit->names);
  iso_vector_free (&jit->code);
  iso_vector_free (&jit->lines);
  g_hash_table_unref (jit->frames);
  iso_arena_clear (&jit->strings);
  g_free (jit);
}

const IsoPerfJitLine *
iso_perf_jit_line_at (const IsoPerfJit *jit, guint32 function, guint64 address)
{
  const IsoPerfJitCode *code = &jit->code.data[function];

  if (code->n_lines == 0)
    return NULL;

  const IsoPerfJitLine *lines = &jit->lines.data[code->first_line];
  gsize n = iso_count_starts (lines, code->n_lines, sizeof *lines, address - code->start);

  return n > 0 ? &lines[n - 1] : NULL;
}

const IsoUnwindRule *
iso_perf_jit_rule_at (const IsoPerfJit *jit, guint32 function, guint64 address)
{
  const IsoPerfJitCode *code = &jit->code.data[function];

  return code->frames != NULL ? iso_generated_frames_rule (code->frames, address - code->start)
                              : NULL;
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
