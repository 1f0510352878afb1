#pragma once

#include "model/vocabulary.h"

/* The line that starts a sample. Any of its fields can be switched off, but their order is fixed:
 *
 *   COMMAND PID/TID [CPU] MODE TIME: PERIOD EVENT: PAYLOAD ADDRESS SYMBOL (MODULE)
 *
 * A command can hold blanks and digits, so the line is read outwards from an anchor: the first
 * field that can be told by its shape. */
typedef enum {
  ISO_SCRIPT_ANCHOR_TIME,
  ISO_SCRIPT_ANCHOR_EVENT,
  ISO_SCRIPT_ANCHOR_NONE, /* only the width of the columns is left to go by */
  ISO_SCRIPT_N_ANCHORS,
} IsoScriptAnchor;

typedef struct {
  IsoText thread; /* the command and the ids */
  IsoTime time;
  IsoCost period; /* or ISO_UNKNOWN */
  IsoText event;
  IsoText rest;
} IsoScriptHeader;

bool iso_script_parse_header (IsoText line, IsoScriptAnchor anchor, IsoScriptHeader *header);

/* For the header of an event that has other fields than most, as `-F sw:…` gives. No other lines
 * vouch for those, so it has to look just as perf writes one. Sets `anchor` to the line's. */
bool iso_script_parse_odd_header (IsoText line, IsoScriptAnchor *anchor, IsoScriptHeader *header);

/* Whether the line is all that perf writes of a sample that has no stack and no other fields. */
bool iso_script_is_bare_sample (IsoText line);

/* Whether a header's `thread` ends in ids that are too wide to be the end of a command. */
bool iso_script_has_padded_ids (IsoText thread);

/* Takes the ids from the back of a header's `thread`, and leaves the command. */
bool iso_script_take_ids (IsoText *thread, gint64 *pid, gint64 *tid);

/* Finds the frame in the `rest` of a sample that has no stack. */
bool iso_script_find_frame (IsoText rest, IsoText *frame);

/* Whether the line is an address with something after it. */
bool iso_script_is_frame (IsoText line);

/* The same, indented and padded exactly as perf does. */
static inline bool
iso_script_is_plain_frame (IsoText line)
{
  return iso_text_length (line) > 18 && line.start[0] == '\t' && line.start[17] == ' ' &&
         g_ascii_isxdigit (line.start[16]);
}
