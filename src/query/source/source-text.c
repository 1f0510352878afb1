#include "query/source/source-text.h"

#include "model/quantity.h"

#include <glib/gi18n.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Compilers count LF, CRLF and a lone CR as the end of a line, and nothing else. */
static void
split_lines (IsoSourceText *text)
{
  gsize size;
  const char *bytes = g_bytes_get_data (text->bytes, &size);

  text->storage = g_utf8_make_valid (size > 0 ? bytes : "", (gssize) size);

  char *line = text->storage;

  if (g_str_has_prefix (line, BYTE_ORDER_MARK))
    line += strlen (BYTE_ORDER_MARK);
  while (*line != '\0' && text->lines.len <= ISO_MAX_SOURCE_LINES) {
    char *end = line + strcspn (line, "\r\n");

    iso_vector_push (&text->lines, line);
    line = end + (end[0] != '\0') + (end[0] == '\r' && end[1] == '\n');
    *end = '\0';
  }
}

static IsoSourceText *
text_new (IsoFound found, const char *path, const char *md5)
{
  IsoSourceText *text = g_atomic_rc_box_new0 (IsoSourceText);

  text->found = found;
  text->path = g_strdup (path);
  text->md5 = g_strdup (md5);
  return text;
}

IsoSourceText *
iso_source_text_new (const char *path, const char *md5, GBytes *bytes)
{
  g_autoptr (IsoSourceText) text = text_new (ISO_FOUND_SAME, path, md5);

  text->bytes = g_bytes_ref (bytes);
  split_lines (text);
  if (text->lines.len > ISO_MAX_SOURCE_LINES)
    return iso_source_text_new_problem (ISO_FOUND_NOTHING, path, md5,
                                        _ ("the source file has more than %s lines"),
                                        iso_format_count (ISO_MAX_SOURCE_LINES).text);
  return g_steal_pointer (&text);
}

IsoSourceText *
iso_source_text_new_problem (IsoFound found, const char *path, const char *md5, const char *format,
                             ...)
{
  IsoSourceText *text = text_new (found, path, md5);
  va_list arguments;

  va_start (arguments, format);

  g_autofree char *problem = g_strdup_vprintf (format, arguments);

  va_end (arguments);
  text->problem = g_utf8_make_valid (problem, -1);
  return text;
}

IsoSourceText *
iso_source_text_ref (const IsoSourceText *text)
{
  return g_atomic_rc_box_acquire ((gpointer) text);
}

static void
text_clear (gpointer data)
{
  IsoSourceText *text = data;

  g_free (text->path);
  g_free (text->md5);
  g_free (text->problem);
  g_clear_pointer (&text->bytes, g_bytes_unref);
  iso_vector_free (&text->lines);
  g_free (text->storage);
}

void
iso_source_text_unref (IsoSourceText *text)
{
  g_atomic_rc_box_release_full (text, text_clear);
}
