/* heaptrack's files: lines of a letter and numbers in hex, which define strings, addresses, stacks
 * and kinds of allocation, and then say when each kind was allocated and freed. */

#include "base/error.h"
#include "base/limits.h"
#include "base/lines.h"
#include "import/bad-lines.h"
#include "import/heap/heap.h"
#include "import/heap/heaptrack-functions.h"
#include "import/heap/lost-inlines.h"
#include "import/scan.h"

#include <glib/gi18n.h>

#define NEWEST_VERSION 3
#define MILLISECOND 1000000

/* A size and a stack. */
typedef struct {
  IsoCost size;
  IsoStackId stack;
  gint64 live;

  /* Copying every count at each new peak would take quadratic time. So a count is copied when it
   * first changes after one. */
  gint64 live_at_peak;
  guint64 peak_seen;

  /* Since the last time stamp. */
  gint64 allocations;
  gint64 temporary;
} Kind;

typedef struct {
  IsoBuilder *builder;
  IsoHeaptrackFunctions functions;
  IsoLostInlines lost_inlines;
  guint64 version;
  IsoIds strings;      /* these are numbered from 1, as are the next two */
  IsoIds first_frames; /* of each address, in `frames`, innermost first; then their end */
  IsoIds traces;
  IsoIds frames;
  ISO_VECTOR (Kind) kinds;
  IsoIds changed; /* kinds, since the last time stamp */
  IsoIds row_of_stack;
  IsoTrack *tracks[ISO_N_HEAP_METRICS];
  IsoCounter *heap;
  IsoTime now;
  IsoCost in_use;
  IsoCost recent_peak; /* since the last time stamp */
  IsoCost peak;
  guint64 n_peaks;
  gint64 latest_kind; /* that was allocated, if nothing has happened since; otherwise -1 */
  guint64 page_size;
  guint64 most_pages;
  bool in_command; /* whose arguments may hold newlines */
  bool attached;
  bool ended;
} Reader;

static inline bool
take_number (IsoText *text, guint64 *number, guint64 limit)
{
  iso_text_skip_blanks (text);
  return iso_text_take_hex (text, number) && *number < limit;
}

static bool
take_id (IsoText *text, const IsoIds *table, guint32 *id)
{
  guint64 index = 0;
  bool taken = take_number (text, &index, table->len);

  *id = taken ? table->data[index] : 0;
  return taken;
}

static bool
read_string (Reader *reader, IsoText text)
{
  guint64 length;
  bool whole = reader->version < 3 || take_number (&text, &length, G_MAXUINT64);

  iso_text_take (&text, " ");
  iso_vector_push (&reader->strings, whole ? iso_builder_text (reader->builder, text) : 0);
  return whole;
}

static void
add_frame (Reader *reader, IsoStringId name, IsoModuleId module, IsoStringId source, guint32 line,
           bool inlined)
{
  IsoBuilder *builder = reader->builder;
  IsoFileId file = iso_builder_file (builder, source);
  IsoFunctionId function = name != 0
                               ? iso_heaptrack_function (&reader->functions, name, module, file)
                               : iso_heap_unnamed_function (builder, module);

  iso_vector_push (&reader->frames,
                   iso_builder_frame (builder, (IsoFrame){ 0, function, file, line, inlined }));
}

/* The function keeps heaptrack's name, which it has at its other addresses. */
static bool
add_lost_frames (Reader *reader, guint64 address, IsoStringId name, IsoModuleId module,
                 IsoStringId source, guint32 line)
{
  IsoBuilder *builder = reader->builder;
  const IsoProfile *profile = builder->profile;
  const IsoLocations *found = iso_lost_inlines_find (
      &reader->lost_inlines, profile, module, address, iso_profile_string (profile, name),
      (IsoSourcePlace){ iso_profile_string (profile, source), .line = line });

  for (gsize i = found != NULL ? found->len : 0; i-- > 0;) {
    const IsoLocation *at = &found->data[i];

    add_frame (reader, i > 0 ? iso_builder_string (builder, at->function->name) : name, module,
               iso_builder_string (builder, at->place.path), at->place.line, i > 0);
  }
  return found != NULL;
}

/* heaptrack 1.5 puts the caller's name in front of an inlined function that has none for the
 * linker, as if it were a scope. `rest` begins with the caller. */
static IsoStringId
without_caller (Reader *reader, IsoStringId id, IsoText rest)
{
  const IsoProfile *profile = reader->builder->profile;
  const char *name = iso_profile_string (profile, id);
  IsoStringId caller = 0;

  take_id (&rest, &reader->strings, &caller);

  g_autofree char *scope = g_strconcat (iso_profile_string (profile, caller), "::", NULL);
  g_autofree char *bare = g_str_has_prefix (name, scope) ? g_strdup (name + strlen (scope)) : NULL;

  return bare != NULL && *bare != '\0' && strchr (bare, '(') == NULL
             ? iso_builder_string (reader->builder, bare)
             : id;
}

/* Its address and module, then a function, a file and a line for each inlined call and for the
 * function itself. Any of them may be missing. */
static bool
read_address (Reader *reader, IsoText text)
{
  IsoBuilder *builder = reader->builder;
  gsize first = reader->frames.len;
  guint64 address, line;
  IsoStringId path = 0, name, source;
  bool whole =
      take_number (&text, &address, G_MAXUINT64) && take_id (&text, &reader->strings, &path);
  IsoModuleId module = iso_builder_module (builder, path, 0, ISO_MODULE_PLAIN);

  while (whole && take_id (&text, &reader->strings, &name)) {
    bool placed =
        take_id (&text, &reader->strings, &source) && take_number (&text, &line, G_MAXUINT32);
    bool inlined = !iso_text_is_empty (iso_text_strip (text));
    bool alone = placed && name != 0 && !inlined && reader->frames.len == first;

    if (!alone || !add_lost_frames (reader, address, name, module, source, line))
      add_frame (reader, inlined ? without_caller (reader, name, text) : name, module,
                 placed ? source : 0, placed ? line : 0, inlined);
  }
  if (reader->frames.len == first)
    iso_vector_push (&reader->frames,
                     iso_builder_frame (builder, (IsoFrame){ .function = iso_heap_unnamed_function (
                                                                 builder, module) }));
  iso_vector_push (&reader->first_frames, reader->frames.len);
  return whole && iso_text_is_empty (iso_text_strip (text));
}

static bool
read_trace (Reader *reader, IsoText text)
{
  guint64 address = 0;
  IsoStackId stack = 0;
  bool whole = take_number (&text, &address, reader->first_frames.len - 1) &&
               take_id (&text, &reader->traces, &stack);

  for (guint32 i = whole ? reader->first_frames.data[address + 1] : 0;
       whole && i > reader->first_frames.data[address] && iso_builder_goes_on (reader->builder);
       i--)
    stack = iso_heaptrack_stack (&reader->functions, stack, reader->frames.data[i - 1]);
  iso_vector_push (&reader->traces, stack);
  return whole;
}

static bool
read_kind (Reader *reader, IsoText text)
{
  guint64 size = 0;
  IsoStackId stack = 0;
  bool whole =
      take_number (&text, &size, (guint64) 1 << 48) && take_id (&text, &reader->traces, &stack);

  iso_vector_push (&reader->kinds,
                   (Kind){ whole ? (IsoCost) size : 0,
                           iso_heap_strip_allocators (reader->builder->profile, stack),
                           .peak_seen = reader->n_peaks });
  return whole;
}

static inline void
remember_peak (const Reader *reader, Kind *kind)
{
  if (kind->peak_seen != reader->n_peaks)
    kind->live_at_peak = kind->live;
  kind->peak_seen = reader->n_peaks;
}

static inline bool
read_change (Reader *reader, IsoText text, bool allocates)
{
  guint64 index;

  if (!take_number (&text, &index, reader->kinds.len) ||
      (!iso_text_is_empty (text) && !iso_text_is_empty (iso_text_strip (text))))
    return false;

  Kind *kind = &reader->kinds.data[index];

  if (allocates ? reader->in_use > ISO_MAX_COST : kind->live == 0)
    return false;
  if (kind->allocations == 0 && kind->temporary == 0)
    iso_vector_push (&reader->changed, index);
  remember_peak (reader, kind);
  kind->live += allocates ? 1 : -1;
  kind->allocations += allocates;
  kind->temporary += !allocates && reader->latest_kind == (gint64) index;
  reader->latest_kind = allocates ? (gint64) index : -1;
  reader->in_use += allocates ? kind->size : -kind->size;
  reader->recent_peak = MAX (reader->recent_peak, reader->in_use);
  reader->n_peaks += reader->in_use > reader->peak;
  reader->peak = MAX (reader->peak, reader->in_use);
  return true;
}

/* Too large a sum stays too large, and the builder refuses it. */
static void
add_cost (IsoCost *sum, gint64 count, IsoCost size)
{
  if (__builtin_mul_overflow (count, size, &count) || __builtin_add_overflow (*sum, count, sum))
    *sum = G_MAXINT64;
}

/* Each stack gets one row in each timed track, for all that happened since the last time stamp. */
static void
end_period (Reader *reader)
{
  static const IsoHeapMetric timed[] = { ISO_HEAP_ALLOCATIONS, ISO_HEAP_ALLOCATED,
                                         ISO_HEAP_TEMPORARY };
  IsoTrack *const *tracks = reader->tracks;
  gsize first = tracks[ISO_HEAP_ALLOCATIONS]->stack.len;

  iso_vector_extend (&reader->row_of_stack, reader->builder->profile->stacks.parent.len);
  for (gsize i = 0; i < reader->changed.len; i++) {
    Kind *kind = &reader->kinds.data[reader->changed.data[i]];
    guint32 *row = &reader->row_of_stack.data[kind->stack];

    if (kind->allocations == 0 && kind->temporary == 0)
      continue;
    for (gsize j = 0; *row <= first && j < G_N_ELEMENTS (timed); j++)
      iso_track_add_timed (tracks[timed[j]], reader->now, kind->stack, 0);
    *row = *row > first ? *row : tracks[ISO_HEAP_ALLOCATIONS]->stack.len;
    add_cost (&tracks[ISO_HEAP_ALLOCATIONS]->weight.data[*row - 1], kind->allocations, 1);
    add_cost (&tracks[ISO_HEAP_ALLOCATED]->weight.data[*row - 1], kind->allocations, kind->size);
    add_cost (&tracks[ISO_HEAP_TEMPORARY]->weight.data[*row - 1], kind->temporary, 1);
    kind->allocations = kind->temporary = 0;
  }
  reader->changed.len = 0;
  iso_vector_push (&reader->heap->time, reader->now);
  iso_vector_push (&reader->heap->value, (double) reader->recent_peak / 1e6);
  reader->recent_peak = reader->in_use;
}

static bool
read_time (Reader *reader, IsoText text)
{
  guint64 time;

  if (!take_number (&text, &time, ISO_MAX_COST / MILLISECOND))
    return false;
  if ((IsoTime) time * MILLISECOND > reader->now) {
    end_period (reader);
    reader->now = (IsoTime) time * MILLISECOND;
  }
  return true;
}

static inline bool
read_line (Reader *reader, IsoText line)
{
  guint64 number = 0;

  if (iso_text_is_empty (line))
    return true;
  switch (*line.start++) {
  case '+':
    return read_change (reader, line, true);
  case '-':
    return read_change (reader, line, false);
  case 's':
    return read_string (reader, line);
  case 'i':
    return read_address (reader, line);
  case 't':
    return read_trace (reader, line);
  case 'a':
    return read_kind (reader, line);
  case 'c':
    return read_time (reader, line);
  case 'X':
    reader->builder->profile->command = iso_builder_text (reader->builder, iso_text_strip (line));
    reader->in_command = true;
    return true;
  case 'I':
    return take_number (&line, &reader->page_size, G_MAXINT32);
  case 'R':
    if (take_number (&line, &number, G_MAXINT32))
      reader->most_pages = MAX (reader->most_pages, number);
    return true;
  case 'A':
    reader->attached = true;
    return true;
  case '#':
    reader->ended |= iso_text_has_prefix (line, " strings:");
    return true;
  default:
    return line.start[-1] == 'v' || line.start[-1] == 'S';
  }
}

static void
finish (Reader *reader)
{
  IsoRun *run = &reader->builder->profile->runs.data[0];

  end_period (reader);
  for (Kind *kind = reader->kinds.data; kind < reader->kinds.data + reader->kinds.len; kind++) {
    remember_peak (reader, kind);
    if (kind->live_at_peak > 0)
      iso_track_add (reader->tracks[ISO_HEAP_PEAK], kind->stack, kind->live_at_peak * kind->size);
    if (kind->live > 0)
      iso_track_add (reader->tracks[ISO_HEAP_LEAKED], kind->stack, kind->live * kind->size);
  }
  run->duration = reader->now;
  if (reader->most_pages * reader->page_size > 0)
    run->peak_memory = (gint64) MIN (reader->most_pages * reader->page_size, ISO_MAX_COST);
  if (reader->attached || !reader->ended)
    iso_builder_add_problem (
        reader->builder, -1, NULL, "%s",
        reader->attached
            ? _ ("heaptrack was attached to a running program, so the peak leaves out what was "
                 "allocated before, and what is called leaked may have been freed later")
            : _ ("the file ends before the program did, so what is called leaked may have been "
                 "freed later"));
}

static bool
take_version (IsoText line, guint64 *version)
{
  guint64 release;

  return iso_text_take (&line, "v ") && take_number (&line, &release, G_MAXUINT32) &&
         take_number (&line, version, G_MAXUINT16) && iso_text_is_empty (iso_text_strip (line));
}

/* The second line tells it from two folded stacks' worth of numbers. */
static bool
recognise (IsoText head)
{
  IsoText first, second;
  guint64 version;

  iso_text_take (&head, "\xef\xbb\xbf");
  return iso_text_take_line (&head, &first) && take_version (first, &version) &&
         iso_text_take_line (&head, &second) && iso_text_length (second) > 2 &&
         strchr ("XxIs", *second.start) != NULL && second.start[1] == ' ';
}

static bool
read_lines (Reader *reader, IsoLines *lines, GError **error)
{
  const char *name = lines->source->name;
  IsoBadLines bad = { 0 };
  IsoText line;

  if (iso_lines_next (lines, &line) && (!take_version (line, &reader->version) ||
                                        reader->version < 1 || reader->version > NEWEST_VERSION))
    return iso_fail (
        error, ISO_ERROR_FAILED,
        _ ("%s: heaptrack wrote this in version %u of its format, and Isotherm reads 1 to %d"),
        name, (guint) reader->version, NEWEST_VERSION);
  while (iso_lines_next (lines, &line) && !lines->unterminated) {
    reader->in_command = reader->in_command && !iso_text_has_prefix (line, "I ") &&
                         !iso_text_has_prefix (line, "s ") && !iso_text_has_prefix (line, "m ");
    if (G_LIKELY (reader->in_command || read_line (reader, line)))
      continue;
    if (reader->strings.len == 1 &&
        (iso_text_has_prefix (line, "x ") || iso_text_has_prefix (line, "m ")))
      return iso_fail (error, ISO_ERROR_FAILED,
                       _ ("%s: heaptrack’s raw data has no names; record without --raw, or run the "
                          "heaptrack_interpret command that heaptrack printed"),
                       name);
    iso_bad_lines_add (&bad, lines->number);
  }
  if (!iso_lines_check (lines, error))
    return false;
  finish (reader);
  iso_bad_lines_report (&bad, reader->builder, NULL);
  return true;
}

static bool
read_heaptrack (const IsoImport *import, GError **error)
{
  g_auto (IsoLines) lines =
      iso_lines_open (import->sources[0], 0, import->sources[0]->size, import->job);
  Reader reader = { import->builder,
                    { import->builder },
                    .heap = iso_heap_add_counter (import->builder),
                    .latest_kind = -1 };

  for (IsoHeapMetric metric = 0; metric < ISO_N_HEAP_METRICS; metric++)
    reader.tracks[metric] = iso_heap_track (import->builder, metric);
  iso_vector_extend (&reader.strings, 1);
  iso_vector_extend (&reader.first_frames, 2);
  iso_vector_extend (&reader.traces, 1);

  bool done = read_lines (&reader, &lines, error);

  iso_heaptrack_functions_clear (&reader.functions);
  iso_lost_inlines_clear (&reader.lost_inlines);
  iso_vector_free (&reader.strings);
  iso_vector_free (&reader.first_frames);
  iso_vector_free (&reader.traces);
  iso_vector_free (&reader.frames);
  iso_vector_free (&reader.kinds);
  iso_vector_free (&reader.changed);
  iso_vector_free (&reader.row_of_stack);
  return done;
}

const IsoFormat iso_format_heaptrack = {
  .id = "heaptrack",
  .title = N_ ("heaptrack"),
  .recognise = recognise,
  .read = read_heaptrack,
};
