/* The lines of a main file and of a thread's:
 *
 *   l,LOCATION,"FILE",LINE,"NAME",0xFLAGS
 *   #thread file: NAME
 *   b,THREAD,TIME,LOCATION,REGION[,parentThread=T,parent=R]
 *   e,THREAD,TIME,LOCATION,REGION,DURATION[,skip=N][,tIPP=NS][,tOCL=NS][,tOVX=NS] */

#include "base/error.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "import/chunks.h"
#include "import/opencv/trace.h"
#include "import/scan.h"

#include <glib/gi18n.h>

typedef struct {
  IsoText text;
  guint32 number;
} Line;

/* What a worker made of a chunk. */
typedef struct {
  ISO_VECTOR (IsoOpencvEvent) events;
  ISO_VECTOR (IsoOpencvParent) parents;
  ISO_VECTOR (IsoSpanDetail) details;
  ISO_VECTOR (Line) others;
  IsoArena arena;
} Chunk;

typedef struct {
  IsoOpencvTrace *trace;
  const IsoSource *source;
  Chunk *chunks; /* by worker */
  IsoBadLines bad;
  bool past_banner;
} Reader;

static inline bool
take_field (IsoText *line, const char *prefix, guint64 limit, guint64 *number)
{
  return iso_text_take (line, prefix) && iso_line_take_decimal (line, number) && *number <= limit;
}

static bool
take_parent (IsoText *line, Chunk *chunk, IsoOpencvEvent *event)
{
  guint64 thread, region;

  if (!take_field (line, ",parentThread=", G_MAXUINT32, &thread) ||
      !take_field (line, ",parent=", G_MAXUINT32, &region))
    return false;
  iso_vector_push (&chunk->parents, (IsoOpencvParent){ thread, region });
  event->extra = chunk->parents.len;
  return true;
}

static bool
take_detail (IsoText *line, Chunk *chunk, IsoOpencvEvent *event)
{
  IsoSpanDetail detail = { 0 };

  while (iso_text_take (line, ",")) {
    IsoText key = iso_text_take_field (line, '=');
    guint64 number;

    if (!take_field (line, "", ISO_MAX_COST, &number))
      return false;
    if (iso_text_equals (key, "skip"))
      detail.skipped = (gint64) MIN (number, G_MAXINT32);
    else if (iso_text_equals (key, "tIPP"))
      detail.offloaded[ISO_OFFLOAD_IPP] = (IsoTime) number;
    else if (iso_text_equals (key, "tOCL"))
      detail.offloaded[ISO_OFFLOAD_OPENCL] = (IsoTime) number;
    else if (iso_text_equals (key, "tOVX"))
      detail.offloaded[ISO_OFFLOAD_OPENVX] = (IsoTime) number;
  }
  iso_vector_push (&chunk->details, detail);
  event->extra = chunk->details.len;
  return true;
}

static inline bool
parse_event (Chunk *chunk, IsoText line, const IsoLines *lines)
{
  bool begins = iso_text_take (&line, "b");
  guint64 thread, time, location, region, duration;

  /* A whole file never ends in a begin, so that one may have lost digits. */
  if ((begins ? lines->unterminated : !iso_text_take (&line, "e")) ||
      !take_field (&line, ",", G_MAXUINT32, &thread) ||
      !take_field (&line, ",", G_MAXINT64, &time) ||
      !take_field (&line, ",", ISO_OPENCV_PARENT_FRAME - 2, &location) ||
      !take_field (&line, ",", G_MAXUINT32, &region) ||
      (!begins && !take_field (&line, ",", G_MAXINT64, &duration)))
    return false;

  IsoOpencvEvent event = { (IsoTime) time, thread, region, begins ? location + 1 : 0,
                           lines->number };

  if (iso_text_has_prefix (line, ",") &&
      !(begins ? take_parent (&line, chunk, &event) : take_detail (&line, chunk, &event)))
    return false;
  iso_text_skip_blanks (&line);
  if (!iso_text_is_empty (line))
    return false;
  iso_vector_push (&chunk->events, event);
  return true;
}

static void
parse_chunk (IsoLines *lines, guint worker, void *context)
{
  /* A copy, so that workers don't write to one cache line. */
  Chunk chunk = ((Reader *) context)->chunks[worker];
  IsoText line;

  chunk.events.len = chunk.parents.len = chunk.details.len = chunk.others.len = 0;
  iso_arena_clear (&chunk.arena);
  while (iso_lines_next (lines, &line)) {
    if (G_LIKELY (parse_event (&chunk, line, lines)) ||
        iso_text_is_empty (line = iso_text_strip (line)))
      continue;

    const char *copy = iso_arena_copy (&chunk.arena, line.start, iso_text_length (line));

    iso_vector_push (&chunk.others,
                     (Line){ { copy, copy + iso_text_length (line) }, lines->number });
  }
  ((Reader *) context)->chunks[worker] = chunk;
}

/* Nothing in the quotes is escaped, so the name runs to the last quote of the line. */
static bool
read_location (IsoOpencvTrace *trace, IsoText line)
{
  guint64 id, number, flags;

  if (!take_field (&line, "l,", ISO_OPENCV_PARENT_FRAME - 2, &id) || !iso_text_take (&line, ",\""))
    return false;

  IsoText file = { line.start, iso_text_find (line, "\",") };

  if (file.end == NULL)
    return false;
  line.start = file.end;
  if (!take_field (&line, "\",", G_MAXUINT32, &number) || !iso_text_take (&line, ",\""))
    return false;

  IsoText name = { line.start, memrchr (line.start, '"', iso_text_length (line)) };

  if (name.end == NULL)
    return false;
  line.start = name.end;
  if (!iso_text_take (&line, "\",0x") || !iso_text_take_hex (&line, &flags))
    return false;
  iso_vector_push (&trace->locations,
                   (IsoOpencvLocation){ id + 1, iso_builder_text (trace->builder, name),
                                        iso_builder_text (trace->builder, file), number, flags });
  return true;
}

bool
iso_opencv_thread_file (IsoText line, IsoText *name)
{
  if (!iso_text_take (&line, "#thread file:"))
    return false;
  line = iso_text_strip (line);
  *name = (IsoText){ line.end, line.end };
  while (name->start > line.start && name->start[-1] != '/' && name->start[-1] != '\\')
    name->start--;
  return true;
}

static bool
read_other_line (Reader *reader, IsoText line)
{
  IsoText name;

  if (iso_opencv_thread_file (line, &name))
    g_ptr_array_add (reader->trace->thread_files, g_strndup (name.start, iso_text_length (name)));
  else if (*line.start != '#' && !read_location (reader->trace, line))
    return !reader->past_banner;
  reader->past_banner = true;
  return true;
}

static bool
apply_chunk (guint worker, guint64 lines_before, void *context, GError **error)
{
  Reader *reader = context;
  const Chunk *chunk = &reader->chunks[worker];

  for (gsize i = 0; i < chunk->others.len; i++) {
    reader->past_banner |=
        chunk->events.len > 0 && chunk->events.data[0].line < chunk->others.data[i].number;
    if (!read_other_line (reader, chunk->others.data[i].text))
      iso_bad_lines_add (&reader->bad, lines_before + chunk->others.data[i].number);
  }
  for (gsize i = 0; i < chunk->events.len && iso_builder_goes_on (reader->trace->builder); i++) {
    const IsoOpencvEvent *event = &chunk->events.data[i];
    bool fits =
        event->location != 0
            ? iso_opencv_begin (reader->trace, event,
                                event->extra != 0 ? &chunk->parents.data[event->extra - 1] : NULL)
            : iso_opencv_end (reader->trace, event,
                              event->extra != 0 ? &chunk->details.data[event->extra - 1] : NULL);

    if (!fits)
      iso_bad_lines_add (&reader->bad, lines_before + event->line);
  }
  for (gsize i = 0; i < reader->trace->threads.len; i++) {
    if (reader->trace->threads.data[i].lane->rows.len > ISO_MAX_STACK_DEPTH)
      return iso_fail (error, ISO_ERROR_LIMIT, _ ("%s: regions nest deeper than the limit of %d"),
                       reader->source->name, ISO_MAX_STACK_DEPTH);
  }
  return true;
}

bool
iso_opencv_read_file (IsoOpencvTrace *trace, const IsoSource *source, const char *label,
                      IsoJob *job, GError **error)
{
  static const IsoChunkReader chunk_reader = { NULL, parse_chunk, apply_chunk };
  guint n_workers = iso_parallel_n_workers ();
  g_autofree Chunk *chunks = g_new0 (Chunk, n_workers);
  Reader reader = { trace, source, chunks };
  bool ok = iso_read_chunks (source, &chunk_reader, &reader, job, error);

  iso_bad_lines_report (&reader.bad, trace->builder, label);
  for (guint i = 0; i < n_workers; i++) {
    iso_vector_free (&chunks[i].events);
    iso_vector_free (&chunks[i].parents);
    iso_vector_free (&chunks[i].details);
    iso_vector_free (&chunks[i].others);
    iso_arena_clear (&chunks[i].arena);
  }
  return ok;
}
