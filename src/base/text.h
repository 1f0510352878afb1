#pragma once

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* A stretch of someone else's bytes, with no NUL after it.
 *
 * The `take` functions consume from its front and return true, or leave it alone and return false.
 * None depends on the locale. */
typedef struct {
  const char *start;
  const char *end;
} IsoText;

static inline IsoText
iso_text (const char *string)
{
  return (IsoText){ string, string + strlen (string) };
}

static inline gsize
iso_text_length (IsoText text)
{
  return text.end - text.start;
}

static inline bool
iso_text_is_empty (IsoText text)
{
  return text.start == text.end;
}

static inline bool
iso_text_has_prefix (IsoText text, const char *prefix)
{
  return iso_text_length (text) >= strlen (prefix) &&
         memcmp (text.start, prefix, strlen (prefix)) == 0;
}

static inline bool
iso_text_equals (IsoText text, const char *string)
{
  return iso_text_length (text) == strlen (string) && iso_text_has_prefix (text, string);
}

static inline void
iso_text_skip_blanks (IsoText *text)
{
  while (text->start < text->end && (*text->start == ' ' || *text->start == '\t'))
    text->start++;
}

static inline IsoText
iso_text_strip (IsoText text)
{
  iso_text_skip_blanks (&text);
  while (text.start < text.end && (text.end[-1] == ' ' || text.end[-1] == '\t'))
    text.end--;
  return text;
}

static inline bool
iso_text_take (IsoText *text, const char *prefix)
{
  if (!iso_text_has_prefix (*text, prefix))
    return false;
  text->start += strlen (prefix);
  return true;
}

/* Fails for a number past 64 bits. */
static inline bool
iso_text_take_decimal (IsoText *text, guint64 *number)
{
  const char *at = text->start;
  guint64 value = 0;

  for (; at < text->end && (guint8) (*at - '0') < 10; at++) {
    if (G_UNLIKELY (__builtin_mul_overflow (value, 10, &value) ||
                    __builtin_add_overflow (value, *at - '0', &value)))
      return false;
  }
  if (at == text->start)
    return false;
  text->start = at;
  *number = value;
  return true;
}

/* Digits alone, with no "0x". Fails for a number past 64 bits. */
static inline bool
iso_text_take_hex (IsoText *text, guint64 *number)
{
  const char *at = text->start;
  guint64 value = 0;

  for (; at < text->end && g_ascii_isxdigit (*at); at++) {
    if (G_UNLIKELY (value >> 60 != 0))
      return false;
    value = value << 4 | ((*at & 0xf) + (*at >> 6) * 9);
  }
  if (at == text->start)
    return false;
  text->start = at;
  *number = value;
  return true;
}

/* What follows the last slash, within `path`. */
static inline const char *
iso_path_last_part (const char *path)
{
  const char *slash = strrchr (path, '/');

  return slash != NULL ? slash + 1 : path;
}
