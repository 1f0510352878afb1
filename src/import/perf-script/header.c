#include "import/perf-script/header.h"

#include "base/decimal.h"
#include "import/scan.h"

/* With the blank before it, which a first column lacks. */
#define ID_WIDTH 6
#define PERIOD_WIDTH 11
#define ADDRESS_WIDTH 17

#define COMMAND_WIDTH 16

static bool
is_decimal (IsoText word, guint64 *number)
{
  return iso_text_take_decimal (&word, number) && iso_text_is_empty (word);
}

static bool
is_hex (IsoText word)
{
  guint64 number;

  return iso_text_take_hex (&word, &number) && iso_text_is_empty (word);
}

static bool
ends_in_colon (IsoText word)
{
  return iso_text_length (word) > 1 && word.end[-1] == ':';
}

bool
iso_script_is_frame (IsoText line)
{
  return is_hex (iso_text_take_word (&line)) && !iso_text_is_empty (iso_text_strip (line));
}

/* Takes the text up to the end of the next column that is as wide as an address, and sets `column`
 * to it and its padding. */
static bool
take_address (IsoText *text, IsoText *column)
{
  while (!iso_text_is_empty (*text)) {
    const char *start = text->start;
    IsoText word = iso_text_take_word (text);

    if (word.end - start >= ADDRESS_WIDTH && is_hex (word)) {
      *column = (IsoText){ start, word.end };
      return true;
    }
  }
  return false;
}

/* The address of the data comes before that of the code. */
bool
iso_script_find_frame (IsoText rest, IsoText *frame)
{
  IsoText text = rest, column;

  *frame = rest;
  while (take_address (&text, &column)) {
    IsoText ahead = text;

    if (!iso_text_is_empty (iso_text_take_word (&ahead)))
      frame->start = column.start;
  }
  return iso_script_is_frame (*frame);
}

static bool
take_id (IsoText *word, gint64 *id)
{
  guint64 number;

  if (iso_text_take (word, "-1"))
    *id = ISO_UNKNOWN;
  else if (iso_text_take_decimal (word, &number) && number <= G_MAXUINT32)
    *id = (gint64) number;
  else
    return false;
  return true;
}

bool
iso_script_take_ids (IsoText *thread, gint64 *pid, gint64 *tid)
{
  IsoText rest = *thread;
  IsoText word = iso_text_take_last_word (&rest);
  gint64 first, second = ISO_UNKNOWN;

  if (!take_id (&word, &first))
    return false;

  bool both = iso_text_take (&word, "/");

  if ((both && !take_id (&word, &second)) || !iso_text_is_empty (word))
    return false;
  *pid = both ? first : ISO_UNKNOWN;
  *tid = both ? second : first;
  *thread = rest;
  return true;
}

bool
iso_script_has_padded_ids (IsoText thread)
{
  IsoText command = thread;
  gint64 pid, tid;

  if (!iso_script_take_ids (&command, &pid, &tid))
    return false;
  command = iso_text_strip (command);
  return iso_text_is_empty (command) || thread.end - command.end >= ID_WIDTH;
}

static bool
consists_of (IsoText word, const char *characters)
{
  for (const char *at = word.start; at < word.end; at++) {
    if (strchr (characters, *at) == NULL)
      return false;
  }
  return !iso_text_is_empty (word);
}

/* Drops the time of day, the mode and the processor from the back. */
static IsoText
thread_columns (IsoText left)
{
  IsoText rest = left;
  IsoText word = iso_text_take_last_word (&rest);

  if (iso_text_length (word) > 8 && word.start[2] == ':' && word.start[5] == ':') {
    iso_text_take_last_word (&rest);
    left = rest;
    word = iso_text_take_last_word (&rest);
  }

  IsoText before = iso_text_strip (rest);

  if (!iso_text_is_empty (before) && consists_of (word, "KUHGgMESp") &&
      (before.end[-1] == ']' || g_ascii_isdigit (before.end[-1]))) {
    left = rest;
    word = iso_text_take_last_word (&rest);
  }
  if (iso_text_take (&word, "[") && iso_text_take_suffix (&word, "]") &&
      consists_of (word, "-0123456789"))
    left = rest;
  return iso_text_strip (left);
}

/* With no time between them, only its width tells a period from a thread's id. */
static void
read_untimed_columns (IsoText left, IsoScriptHeader *header)
{
  IsoText rest = left;
  IsoText word = iso_text_take_last_word (&rest);
  IsoText before = iso_text_strip (rest);
  gssize width = iso_text_is_empty (before) ? word.end - left.start + 1 : word.end - before.end;
  guint64 period;

  if (is_decimal (word, &period) && period <= G_MAXINT64 &&
      (width >= PERIOD_WIDTH || iso_text_take_suffix (&before, "]"))) {
    header->period = (IsoCost) period;
    left = rest;
  }
  header->thread = thread_columns (left);
}

/* Takes the text up to the end of "1234.567890:", and sets `left` to what comes before that. */
static bool
take_time (IsoText *line, IsoText *left, IsoTime *time)
{
  for (const char *colon = line->start; (colon = memchr (colon, ':', line->end - colon)) != NULL;
       colon++) {
    IsoText before = { line->start, colon };
    IsoText word = iso_text_take_last_word (&before);

    if (word.end == colon && memchr (word.start, '.', iso_text_length (word)) != NULL &&
        iso_text_take_scaled (&word, 9, time) && iso_text_is_empty (word)) {
      *left = before;
      line->start = colon + 1;
      return true;
    }
    /* No command is this long, and going back over ever longer words would take quadratic time. */
    if (colon - line->start > 256)
      break;
  }
  return false;
}

static bool
parse_from_time (IsoText line, IsoScriptHeader *header)
{
  IsoText left;
  guint64 period;

  if (!take_time (&line, &left, &header->time))
    return false;
  header->thread = thread_columns (left);

  IsoText rest = line;
  IsoText word = iso_text_take_word (&rest);

  if (is_decimal (word, &period) && period <= G_MAXINT64) {
    IsoText after = rest;
    IsoText next = iso_text_take_word (&after);

    if (word.end - line.start < ADDRESS_WIDTH || ends_in_colon (next)) {
      header->period = (IsoCost) period;
      line = rest;
      word = next;
      rest = after;
    }
  }
  if (ends_in_colon (word) && !iso_text_has_prefix (word, "PERF_RECORD_")) {
    header->event = (IsoText){ word.start, word.end - 1 };
    line = rest;
  }
  header->rest = line;
  return true;
}

static bool
parse_from_event (IsoText line, IsoScriptHeader *header)
{
  IsoText rest = line;
  IsoText word;

  do {
    word = iso_text_take_word (&rest);
  } while (!iso_text_is_empty (word) && !ends_in_colon (word));

  /* A time ends in a colon too, and so can a word of a symbol. */
  if (iso_text_is_empty (word) || consists_of (word, "0123456789.:") ||
      (iso_script_is_frame (line) && !iso_text_is_empty (iso_text_strip (rest)) &&
       !iso_script_is_frame (rest)))
    return false;
  read_untimed_columns ((IsoText){ line.start, word.start }, header);
  header->event = (IsoText){ word.start, word.end - 1 };
  header->rest = rest;
  return true;
}

/* What is indented and has no address is a source line. */
static bool
parse_by_width (IsoText line, IsoScriptHeader *header)
{
  IsoText rest = line;
  IsoText column = { line.end, line.end };

  if (iso_text_has_prefix (line, "\t") ||
      (!take_address (&rest, &column) && iso_text_has_prefix (line, "  ") &&
       !consists_of (line, " /0123456789[]")))
    return false;
  read_untimed_columns ((IsoText){ line.start, column.start }, header);
  header->rest = (IsoText){ column.start, line.end };
  return true;
}

bool
iso_script_parse_header (IsoText line, IsoScriptAnchor anchor, IsoScriptHeader *header)
{
  IsoText none = { line.end, line.end };

  *header = (IsoScriptHeader){ none, 0, ISO_UNKNOWN, none, none };
  if (iso_text_has_prefix (line, "#") || iso_text_has_prefix (line, "|"))
    return false;
  if (anchor == ISO_SCRIPT_ANCHOR_TIME)
    return parse_from_time (line, header);
  return anchor == ISO_SCRIPT_ANCHOR_EVENT ? parse_from_event (line, header)
                                           : parse_by_width (line, header);
}

bool
iso_script_is_bare_sample (IsoText line)
{
  IsoText rest = line;

  return iso_text_has_prefix (line, " ") &&
         iso_text_take_word (&rest).end - line.start == ADDRESS_WIDTH && iso_script_is_frame (line);
}

static bool
has_address (IsoText text)
{
  IsoText column;

  return take_address (&text, &column);
}

static bool
is_unmistakable (IsoText line, IsoScriptAnchor anchor, const IsoScriptHeader *header)
{
  IsoText command = header->thread;
  gint64 pid, tid;
  bool has_ids = iso_script_take_ids (&command, &pid, &tid);
  bool padded = line.end[-1] == ' ';

  if (has_address ((IsoText){ line.start, header->rest.start }) ||
      iso_text_length (iso_text_strip (command)) > COMMAND_WIDTH ||
      iso_text_find (command, ": ") != NULL || iso_text_take_suffix (&command, ":"))
    return false;
  if (anchor == ISO_SCRIPT_ANCHOR_EVENT && !g_ascii_isalpha (*header->event.start))
    return false;
  if (anchor != ISO_SCRIPT_ANCHOR_NONE)
    return has_ids || padded || has_address (header->rest);
  if (iso_text_is_empty (header->rest))
    return padded && (has_ids || !iso_script_is_frame (line) || header->period != ISO_UNKNOWN ||
                      iso_text_take_suffix (&line, "] "));
  return header->rest.start > line.start;
}

bool
iso_script_parse_odd_header (IsoText line, IsoScriptAnchor *anchor, IsoScriptHeader *header)
{
  if (iso_text_is_empty (iso_text_strip (line)) || *line.start == '\t')
    return false;
  for (*anchor = 0; *anchor < ISO_SCRIPT_N_ANCHORS; ++*anchor) {
    if (iso_script_parse_header (line, *anchor, header))
      return is_unmistakable (line, *anchor, header);
  }
  return false;
}
