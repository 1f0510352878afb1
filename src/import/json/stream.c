#include "import/json/stream.h"

#include "base/error.h"
#include "import/json/scanner.h"

#include <glib/gi18n.h>

#define READ_SIZE ((gsize) 256 * 1024)

IsoStream
iso_stream_open (const IsoSource *source, IsoJob *job)
{
  char *buffer = g_malloc (READ_SIZE + 1);

  return (IsoStream){ .source = source,
                      .job = job,
                      .unread = { buffer, buffer },
                      .buffer = buffer,
                      .capacity = READ_SIZE };
}

bool
iso_stream_refill (IsoStream *stream)
{
  gsize kept = iso_text_length (stream->unread);

  if (stream->error != NULL || stream->offset == stream->source->size)
    return false;
  if (kept >= ISO_MAX_JSON_BYTES)
    return iso_fail (&stream->error, ISO_ERROR_LIMIT,
                     _ ("%s: the JSON value at byte %llu is longer than the limit of %zu MiB"),
                     stream->source->name, (unsigned long long) iso_stream_position (stream),
                     ISO_MAX_JSON_BYTES >> 20);
  memmove (stream->buffer, stream->unread.start, kept);
  if (kept == stream->capacity) {
    stream->capacity *= 2;
    stream->buffer = g_realloc (stream->buffer, stream->capacity + 1);
  }

  gssize n = iso_source_read (stream->source, stream->offset, stream->buffer + kept,
                              stream->capacity - kept, &stream->error);

  n = MAX (n, 0);
  stream->offset += n;
  stream->unread = (IsoText){ stream->buffer, stream->buffer + kept + n };
  stream->buffer[kept + n] = '\0';
  return n > 0 && iso_job_advance (stream->job, n, &stream->error);
}

char
iso_stream_peek (IsoStream *stream)
{
  char next;

  do
    next = iso_json_peek (&stream->unread);
  while (iso_text_is_empty (stream->unread) && iso_stream_refill (stream));
  return next;
}

bool
iso_stream_check (IsoStream *stream, GError **error)
{
  if (stream->error == NULL)
    return true;
  g_propagate_error (error, g_steal_pointer (&stream->error));
  return false;
}

void
iso_stream_clear (IsoStream *stream)
{
  g_clear_pointer (&stream->buffer, g_free);
  g_clear_error (&stream->error);
}
