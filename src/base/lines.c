#include "base/lines.h"

#include "base/error.h"
#include "base/limits.h"

#include <glib/gi18n.h>

#define READ_SIZE ((gsize) 128 * 1024)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

IsoLines
iso_lines_open (const IsoSource *source, guint64 start, guint64 end, IsoJob *job)
{
  char *buffer = g_malloc (READ_SIZE);

  return (IsoLines){ .source = source,
                     .job = job,
                     .offset = start,
                     .end = end,
                     .unread = { buffer, buffer },
                     .buffer = buffer,
                     .capacity = READ_SIZE };
}

/* Moves the start of a line to the front of the buffer, and makes room for more of it. */
static bool
make_room (IsoLines *lines)
{
  gsize kept = iso_text_length (lines->unread);

  if (kept >= ISO_MAX_LINE_BYTES)
    return iso_fail (&lines->error, ISO_ERROR_LIMIT,
                     _ ("%s: the line at byte %llu is longer than the limit of %zu MiB"),
                     lines->source->name, (unsigned long long) (lines->offset - kept),
                     ISO_MAX_LINE_BYTES >> 20);
  memmove (lines->buffer, lines->unread.start, kept);
  if (kept == lines->capacity) {
    lines->capacity *= 2;
    lines->buffer = g_realloc (lines->buffer, lines->capacity);
  }
  lines->unread = (IsoText){ lines->buffer, lines->buffer + kept };
  return true;
}

bool
iso_lines_refill (IsoLines *lines, const char **newline)
{
  while (lines->error == NULL && make_room (lines)) {
    gsize kept = iso_text_length (lines->unread);
    char *fresh = lines->buffer + kept;
    gssize n =
        iso_source_read (lines->source, lines->offset, fresh,
                         MIN (lines->capacity - kept, lines->end - lines->offset), &lines->error);

    if (n < 0 || !iso_job_advance (lines->job, n, &lines->error) || kept + n == 0)
      return false;
    if (n == 0) {
      lines->unterminated = true;
      *fresh = '\n';
      *newline = lines->unread.end++;
      return true;
    }
    lines->unread.end += n;
    if (lines->offset == 0)
      iso_text_take (&lines->unread, BYTE_ORDER_MARK);
    lines->offset += n;
    *newline = memchr (fresh, '\n', n);
    if (*newline != NULL)
      return true;
  }
  return false;
}

bool
iso_lines_check (IsoLines *lines, GError **error)
{
  if (lines->error == NULL)
    return true;
  g_propagate_error (error, g_steal_pointer (&lines->error));
  return false;
}

void
iso_lines_clear (IsoLines *lines)
{
  g_clear_pointer (&lines->buffer, g_free);
  g_clear_error (&lines->error);
}
