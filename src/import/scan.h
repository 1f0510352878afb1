#pragma once

#include "base/text.h"

/* Ways to take text apart that the line-based readers share. */

static inline bool
iso_is_blank (char c)
{
  return c == ' ' || c == '\t';
}

/* A quicker iso_text_take_decimal () for text that is followed by something other than a digit, as
 * a line from IsoLines is. */
static inline bool
iso_line_take_decimal (IsoText *line, guint64 *number)
{
  const char *at = line->start;
  guint64 value = 0;

  for (; (guint8) (*at - '0') < 10; at++)
    value = value * 10 + (*at - '0');
  if (G_UNLIKELY (at == line->start || at - line->start > 19))
    return iso_text_take_decimal (line, number);
  line->start = at;
  *number = value;
  return true;
}

/* The first occurrence, or NULL. */
static inline const char *
iso_text_find (IsoText text, const char *part)
{
  return memmem (text.start, iso_text_length (text), part, strlen (part));
}

/* Like iso_text_take (), from the back. */
static inline bool
iso_text_take_suffix (IsoText *text, const char *suffix)
{
  gsize length = strlen (suffix);

  if (iso_text_length (*text) < length || memcmp (text->end - length, suffix, length) != 0)
    return false;
  text->end -= length;
  return true;
}

/* Takes what precedes the separator, or all if there is none, and the separator too. */
static inline IsoText
iso_text_take_field (IsoText *text, char separator)
{
  const char *found = memchr (text->start, separator, iso_text_length (*text));
  IsoText field = { text->start, found != NULL ? found : text->end };

  text->start = found != NULL ? found + 1 : text->end;
  return field;
}

/* Takes blanks and the word after them, which is empty at the end of the text. */
static inline IsoText
iso_text_take_word (IsoText *text)
{
  iso_text_skip_blanks (text);

  const char *start = text->start;

  while (text->start < text->end && !iso_is_blank (*text->start))
    text->start++;
  return (IsoText){ start, text->start };
}

/* Like iso_text_take_word (), from the back. */
static inline IsoText
iso_text_take_last_word (IsoText *text)
{
  while (text->start < text->end && iso_is_blank (text->end[-1]))
    text->end--;

  const char *end = text->end;

  while (text->start < text->end && !iso_is_blank (text->end[-1]))
    text->end--;
  return (IsoText){ text->end, end };
}

/* Takes ":42" from the back of "file.c:42". */
static inline bool
iso_text_take_line_number (IsoText *text, guint32 *line)
{
  const char *colon = memrchr (text->start, ':', iso_text_length (*text));
  IsoText digits = { colon != NULL ? colon + 1 : text->end, text->end };
  guint64 number;

  if (!iso_text_take_decimal (&digits, &number) || !iso_text_is_empty (digits) ||
      number > G_MAXUINT32)
    return false;
  text->end = colon;
  *line = number;
  return true;
}

/* Takes a line from the head of a file, as iso_lines_next () does from the file. */
static inline bool
iso_text_take_line (IsoText *text, IsoText *line)
{
  if (iso_text_is_empty (*text))
    return false;
  iso_text_take (text, "\xef\xbb\xbf");
  *line = iso_text_take_field (text, '\n');
  iso_text_take_suffix (line, "\r");
  return true;
}
