/* Walks one JSON file: its lists event by event, and around damage. */

#include "import/chrome/trace.h"
#include "import/json/stream.h"
#include "import/json/values.h"
#include "model/quantity.h"

#include <glib/gi18n.h>

#define MAX_FACTS 40
#define MAX_FACT_BYTES 500

/* Looking for the next event may scan the file this many times over, which keeps it linear. */
#define MAX_RESCANS 8

typedef struct {
  IsoTrace *trace;
  IsoStream stream;
  bool cut_off;
  bool given_up;        /* the damage goes on to the end */
  bool may_be_deep;     /* a value failed where its nesting could have been the cause */
  guint64 first_damage; /* a position */
  guint64 n_damaged;    /* bytes, as is the next */
  guint64 n_rescanned;
} Walker;

typedef struct {
  IsoText key;
  IsoText value;
  bool is_list; /* of events or samples, which is entered and not taken as a value */
} Member;

typedef bool (*Scan) (IsoText *text, void *result);

/* Consumes what `scan` takes, reading on for as long as that runs into the end of the buffer. */
static inline bool
take (Walker *walker, Scan scan, void *result)
{
  for (;;) {
    IsoText text = walker->stream.unread;

    if (G_LIKELY (scan (&text, result))) {
      walker->stream.unread = text;
      return true;
    }
    walker->n_rescanned += text.start - walker->stream.unread.start;

    bool incomplete = iso_text_is_empty (text);

    walker->may_be_deep |= !incomplete && (*text.start == '[' || *text.start == '{') &&
                           text.start - walker->stream.unread.start >= ISO_MAX_JSON_DEPTH;

    if (!incomplete || !iso_stream_refill (&walker->stream)) {
      walker->cut_off = incomplete;
      return false;
    }
  }
}

static bool
at_end (Walker *walker)
{
  iso_stream_peek (&walker->stream);
  return iso_text_is_empty (walker->stream.unread);
}

static bool
take_punctuation (Walker *walker, char punctuation)
{
  return !at_end (walker) && iso_json_take (&walker->stream.unread, punctuation);
}

static bool
scan_event (IsoText *text, void *event)
{
  return iso_trace_event_take (text, event);
}

static bool
scan_member (IsoText *text, void *result)
{
  Member *member = result;

  if (!iso_json_take_key (text, &member->key))
    return false;
  member->is_list =
      (iso_text_equals (member->key, "traceEvents") || iso_text_equals (member->key, "samples")) &&
      iso_json_take (text, '[');
  return member->is_list ||
         (iso_json_take_value (text, &member->value) && iso_json_peek (text) != 0);
}

static bool
move_to_brace (IsoStream *stream)
{
  do {
    const char *brace = memchr (stream->unread.start, '{', iso_text_length (stream->unread));

    stream->unread.start = brace != NULL ? brace : stream->unread.end;
  } while (iso_text_is_empty (stream->unread) && iso_stream_refill (stream));
  return !iso_text_is_empty (stream->unread);
}

static bool
is_event (const IsoTraceEvent *event)
{
  return !iso_text_is_empty (event->phase) || !iso_text_is_empty (event->stack_frame);
}

/* After a failure to take something: adds the next object that looks like an event. */
static bool
recover (Walker *walker)
{
  IsoStream *stream = &walker->stream;
  guint64 from = iso_stream_position (stream), to = from;
  IsoTraceEvent event;
  bool found = false;

  if (walker->cut_off)
    return false;
  while (!found && walker->n_rescanned <= MAX_RESCANS * stream->source->size &&
         move_to_brace (stream)) {
    to = iso_stream_position (stream);
    if (take (walker, scan_event, &event))
      found = is_event (&event);
    else
      stream->unread.start++;
  }
  if (found)
    iso_trace_add_event (walker->trace, &event);
  if (walker->n_damaged == 0)
    walker->first_damage = from;
  walker->n_damaged += (found ? to : stream->source->size) - from;
  walker->cut_off = false;
  walker->given_up = !found;
  return found;
}

/* From within a list. Returns whether it got to the closing bracket. */
static bool
walk_list (Walker *walker)
{
  IsoTraceEvent event;

  while (!at_end (walker)) {
    char next = *walker->stream.unread.start;

    if (next == ',')
      walker->stream.unread.start++;
    else if (next == ']')
      return take_punctuation (walker, ']');
    else if (take (walker, scan_event, &event))
      iso_trace_add_event (walker->trace, &event);
    else if (!recover (walker))
      break;
  }
  return false;
}

/* SEAPI puts ITT's global metadata beside the events. */
static void
add_fact (IsoTrace *trace, IsoText key, IsoText value)
{
  IsoProfile *profile = trace->builder->profile;

  if (*value.start == '{' || *value.start == '[' || profile->facts.len >= MAX_FACTS ||
      iso_text_length (key) + iso_text_length (value) > MAX_FACT_BYTES ||
      iso_text_equals (key, "displayTimeUnit") || iso_text_equals (key, "beginningOfTime"))
    return;

  IsoFact fact = { iso_json_intern (trace->builder, iso_json_requote (key)),
                   iso_json_intern (trace->builder, value) };

  if (fact.label != 0 && fact.value != 0)
    iso_vector_push (&profile->facts, fact);
}

static bool
walk_member (Walker *walker)
{
  Member member;

  if (!take (walker, scan_member, &member))
    return recover (walker) && walk_list (walker);
  if (member.is_list)
    return walk_list (walker);
  if (iso_text_equals (member.key, "stackFrames"))
    iso_trace_add_stack_frames (walker->trace, member.value);
  else
    add_fact (walker->trace, member.key, member.value);
  return true;
}

/* From after the opening brace. Returns whether it got to the closing one. */
static bool
walk_object (Walker *walker)
{
  while (!take_punctuation (walker, '}')) {
    if (!walk_member (walker)) {
      walker->cut_off = !walker->given_up;
      return false;
    }
    take_punctuation (walker, ',');
  }
  return true;
}

/* A bare list may lack its end. Traces that were joined by `cat` are all read. */
static void
walk_roots (Walker *walker)
{
  bool whole = true;

  while (whole && !at_end (walker)) {
    if (take_punctuation (walker, '{'))
      whole = walk_object (walker);
    else
      whole = (take_punctuation (walker, '[') || recover (walker)) && walk_list (walker);
  }
}

static void
report (const Walker *walker, const char *label)
{
  IsoBuilder *builder = walker->trace->builder;
  g_autofree char *origin = label != NULL ? g_strconcat (label, ": ", NULL) : g_strdup ("");

  g_autofree char *limit =
      g_strdup_printf (_ ("JSON may be nested at most %d levels deep"), ISO_MAX_JSON_DEPTH);

  if (walker->n_damaged > 0)
    iso_builder_add_problem (
        builder, -1, walker->may_be_deep ? limit : NULL,
        /* Translators: the first is a file's name and a colon, or nothing. */
        ngettext ("%s%s byte, at byte %s, is no trace event, and was left out",
                  "%s%s bytes, the first at byte %s, are no trace events, and were left out",
                  walker->n_damaged),
        origin, iso_format_count ((gint64) walker->n_damaged).text,
        iso_format_count ((gint64) walker->first_damage).text);
  if (walker->cut_off)
    iso_builder_add_problem (builder, -1, NULL,
                             /* Translators: the first is a file's name and a colon, or nothing. */
                             _ ("%sThe trace was cut off at byte %s; showing the events before it"),
                             origin, iso_format_count ((gint64) walker->stream.offset).text);
}

bool
iso_trace_read_file (IsoTrace *trace, const IsoSource *source, const char *label, IsoJob *job,
                     GError **error)
{
  Walker walker = { trace, iso_stream_open (source, job) };

  iso_stream_refill (&walker.stream);
  walker.stream.unread = iso_json_find_root (walker.stream.unread);
  if (!iso_text_is_empty (walker.stream.unread))
    walk_roots (&walker);
  report (&walker, label);
  trace->n_files++;

  bool read = iso_stream_check (&walker.stream, error);

  iso_stream_clear (&walker.stream);
  return read;
}
