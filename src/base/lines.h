#pragma once

#include "base/source.h"
#include "base/text.h"

/* The lines of a stretch of a source, read through one reused buffer.
 *
 * A line comes without its LF or CRLF, and lasts until the next is asked for. A byte-order mark at
 * the start of the source is skipped. */
typedef struct {
  const IsoSource *source;
  IsoJob *job;       /* advanced by each byte read */
  guint64 offset;    /* of the next read */
  guint64 end;       /* of the stretch */
  guint64 number;    /* of the last line returned, counting from 1 in the stretch */
  bool unterminated; /* that line had no newline */
  GError *error;
  IsoText unread;
  char *buffer;
  gsize capacity;
} IsoLines;

IsoLines iso_lines_open (const IsoSource *source, guint64 start, guint64 end, IsoJob *job);

/* The part of iso_lines_next () that refills the buffer. */
bool iso_lines_refill (IsoLines *lines, const char **newline);

/* False at the end, and after a failure, which iso_lines_check () then gives. */
static inline bool
iso_lines_next (IsoLines *lines, IsoText *line)
{
  const char *newline = memchr (lines->unread.start, '\n', iso_text_length (lines->unread));

  if (G_UNLIKELY (newline == NULL) && !iso_lines_refill (lines, &newline))
    return false;
  *line = (IsoText){ lines->unread.start, newline };
  if (newline > line->start && newline[-1] == '\r')
    line->end--;
  lines->unread.start = newline + 1;
  lines->number++;
  return true;
}

bool iso_lines_check (IsoLines *lines, GError **error);
void iso_lines_clear (IsoLines *lines);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoLines, iso_lines_clear)
