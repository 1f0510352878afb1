#pragma once

#include "base/source.h"
#include "base/text.h"

/* The most JSON that is held at once: one event of a trace, or one of its other members. */
#define ISO_MAX_JSON_BYTES ((gsize) 256 << 20)

/* A buffer that slides over a source, for text that has no lines to go by.
 *
 * Its user consumes `unread` from the front, and asks for more when what is left is incomplete. */
typedef struct {
  const IsoSource *source;
  IsoJob *job;    /* advanced by each byte read */
  guint64 offset; /* of the end of `unread` */
  IsoText unread; /* a NUL follows it */
  GError *error;
  char *buffer;
  gsize capacity;
} IsoStream;

IsoStream iso_stream_open (const IsoSource *source, IsoJob *job);

/* Lengthens `unread`, which moves. False at the end of the source, and once `error` is set. */
bool iso_stream_refill (IsoStream *stream);

static inline guint64
iso_stream_position (const IsoStream *stream)
{
  return stream->offset - iso_text_length (stream->unread);
}

/* As iso_json_peek (), refilling as needed. */
char iso_stream_peek (IsoStream *stream);

bool iso_stream_check (IsoStream *stream, GError **error);
void iso_stream_clear (IsoStream *stream);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoStream, iso_stream_clear)
