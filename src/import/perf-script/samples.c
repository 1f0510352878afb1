/* Groups lines into samples. */

#include "import/perf-script/samples.h"

#include "base/limits.h"
#include "import/scan.h"

typedef enum {
  STATE_BANNER,  /* before the first sample */
  STATE_BETWEEN, /* frames here belong to no sample */
  STATE_HEADER,  /* the sample has at most the frame on its header's line */
  STATE_STACK,
} State;

typedef struct {
  IsoScriptParser *parser;
  IsoScriptSample sample;
  State state;
  IsoScriptAnchor anchor; /* of the sample's header */
  guint64 n_blank;        /* lines just before this one */
} Cursor;

static void
end_sample (Cursor *cursor)
{
  IsoScriptParser *parser = cursor->parser;

  if (cursor->state < STATE_HEADER)
    return;
  cursor->state = STATE_BETWEEN;
  parser->too_deep |= parser->frames.entries.len > ISO_MAX_STACK_DEPTH;

  /* With no field to mark a header, any line can be one, and only frames make it a sample. */
  if (cursor->anchor == ISO_SCRIPT_ANCHOR_NONE && parser->frames.entries.len == 0)
    return;
  cursor->sample.stack = iso_script_frames_take_stack (&parser->frames);
  iso_vector_push (&parser->samples, cursor->sample);
}

/* What --show-mmap-events and its like add. */
static bool
read_other_record (IsoScriptParser *parser, IsoText line)
{
  const char *record = iso_text_find (line, "PERF_RECORD_");
  IsoText rest = { record, line.end };
  guint64 n_lost;

  if (record != NULL && iso_text_take (&rest, "PERF_RECORD_LOST lost ") &&
      iso_text_take_decimal (&rest, &n_lost))
    parser->n_lost += MIN (n_lost, G_MAXUINT32);
  return record != NULL;
}

static bool
parse_usual_header (const IsoScriptLayout *layout, IsoText line, IsoScriptHeader *header)
{
  gint64 pid, tid;

  if (!iso_script_parse_header (line, layout->anchor, header))
    return false;

  IsoText command = header->thread;

  return (layout->anchor == ISO_SCRIPT_ANCHOR_TIME && !iso_text_is_empty (header->event)) ||
         !layout->has_ids || iso_script_take_ids (&command, &pid, &tid) ||
         iso_text_find (line, "PERF_RECORD_") != NULL;
}

/* Whether frames are due, or have been coming. */
static bool
is_in_stack (const Cursor *cursor)
{
  return cursor->state == STATE_STACK ||
         (cursor->state == STATE_HEADER && cursor->parser->frames.entries.len == 0);
}

/* With no anchor nearly any line passes for a header, so that reading comes last. */
static bool
parse_any_header (const Cursor *cursor, IsoText line, IsoScriptAnchor *anchor,
                  IsoScriptHeader *header)
{
  const IsoScriptLayout *layout = &cursor->parser->layout;

  *anchor = layout->anchor;
  if ((layout->anchor != ISO_SCRIPT_ANCHOR_NONE && parse_usual_header (layout, line, header)) ||
      iso_script_parse_odd_header (line, anchor, header))
    return true;
  *anchor = ISO_SCRIPT_ANCHOR_NONE;
  if (iso_script_is_bare_sample (line) && (cursor->n_blank > 0 || !is_in_stack (cursor)))
    return iso_script_parse_header (line, *anchor, header);
  return layout->anchor == ISO_SCRIPT_ANCHOR_NONE && parse_usual_header (layout, line, header);
}

static bool
read_header (Cursor *cursor, IsoText line)
{
  IsoScriptParser *parser = cursor->parser;
  IsoBuilder *builder = parser->frames.builder;
  IsoScriptAnchor anchor;
  IsoScriptHeader header;
  IsoText frame;

  if (!parse_any_header (cursor, line, &anchor, &header))
    return false;
  end_sample (cursor);
  if ((anchor != ISO_SCRIPT_ANCHOR_TIME || iso_text_is_empty (header.event)) &&
      read_other_record (parser, line))
    return true;
  cursor->state = STATE_HEADER;
  cursor->anchor = anchor;
  cursor->sample =
      (IsoScriptSample){ anchor == ISO_SCRIPT_ANCHOR_TIME ? header.time : ISO_UNKNOWN,
                         header.period, .thread = iso_builder_text (builder, header.thread),
                         .event = iso_builder_text (builder, header.event) };
  if (iso_script_find_frame (header.rest, &frame))
    iso_script_frames_add (&parser->frames, frame);
  return true;
}

static inline bool
read_frame (Cursor *cursor, IsoText line)
{
  /* Where a stack follows, what looked like a frame on the header's line is the data's address. */
  if (cursor->state == STATE_HEADER) {
    cursor->parser->frames.entries.len = 0;
    cursor->state = STATE_STACK;
  }
  return cursor->state == STATE_STACK && iso_script_frames_add (&cursor->parser->frames, line);
}

/* The header of an event that has no fields but its frames is a blank line, besides the one that
 * ends a stack. */
static inline bool
read_plain_frame (Cursor *cursor, IsoText line)
{
  if (G_UNLIKELY (cursor->n_blank > 0) && cursor->n_blank > is_in_stack (cursor)) {
    end_sample (cursor);
    cursor->state = STATE_HEADER;
    cursor->anchor = ISO_SCRIPT_ANCHOR_NONE;
    cursor->sample = (IsoScriptSample){ ISO_UNKNOWN, ISO_UNKNOWN };
  }
  return read_frame (cursor, line);
}

/* Comments, source text, instructions, registers, branches and the fields of tracepoints. */
static bool
is_ignored (IsoText line)
{
  static const char *const starts[] = { "#",    "|",  "ilen:",        "insn:",
                                        "ABI:", "0x", "PERF_RECORD_", "tracing data:" };

  if (iso_text_has_prefix (line, "\t\t"))
    return true;
  iso_text_skip_blanks (&line);
  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++) {
    if (iso_text_has_prefix (line, starts[i]))
      return true;
  }
  return false;
}

static bool
read_line (Cursor *cursor, IsoText line)
{
  if (read_header (cursor, line) || iso_text_is_empty (iso_text_strip (line)))
    return true;
  if (!iso_script_is_frame (line))
    return is_ignored (line) || iso_script_frames_add_place (&cursor->parser->frames, line);

  /* A damaged header of a command such as "dd" starts like a frame. */
  return (cursor->n_blank == 0 || iso_is_blank (*line.start) || line.end[-1] == ')') &&
         read_frame (cursor, line);
}

/* The callers of the last sample are lost with the end of the file. */
static void
mark_truncated (Cursor *cursor)
{
  if (cursor->state == STATE_STACK && cursor->n_blank == 0)
    read_frame (cursor, iso_text ("0 " ISO_TRUNCATED));
  else if (cursor->state == STATE_HEADER && cursor->parser->frames.entries.len == 0)
    cursor->state = STATE_BETWEEN;
}

static bool
is_fragment (const Cursor *cursor, IsoText line)
{
  IsoText text = iso_text_strip (line);

  if (iso_text_is_empty (text))
    return iso_text_has_prefix (line, "\t") && is_in_stack (cursor) && cursor->n_blank == 0;
  return cursor->parser->layout.has_modules && text.end[-1] != ')' && !is_ignored (line) &&
         !iso_script_frames_add_place (&cursor->parser->frames, line);
}

void
iso_script_parse_samples (IsoScriptParser *parser, IsoLines *lines)
{
  Cursor cursor = { parser, .state = lines->offset == 0 ? STATE_BANNER : STATE_BETWEEN };
  IsoText line;

  parser->samples.len = parser->n_lost = 0;
  parser->bad = (IsoBadLines){ 0 };
  while (iso_lines_next (lines, &line)) {
    bool understood;

    if (G_UNLIKELY (lines->unterminated) && is_fragment (&cursor, line)) {
      mark_truncated (&cursor);
      understood = false;
    } else {
      understood = iso_script_is_plain_frame (line) ? read_plain_frame (&cursor, line)
                                                    : read_line (&cursor, line);
    }
    if (G_UNLIKELY (!understood) && cursor.state != STATE_BANNER) {
      iso_bad_lines_add (&parser->bad, lines->number);
      /* It may be a damaged header, whose frames must not lengthen the stack before it. */
      if (cursor.n_blank > 0)
        end_sample (&cursor);
    }
    cursor.n_blank = iso_text_is_empty (line) ? cursor.n_blank + 1 : 0;
  }
  end_sample (&cursor);
}
