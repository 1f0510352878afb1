#pragma once

#include "base/source.h"

/* Undoes gzip or UTF-16, block by block. libarchive knows gzip too, but doesn't check its checksum,
 * so it would pass damaged figures on without a word. */
typedef struct {
  const IsoSource *source;
  GConverter *converter; /* NULL if the source is neither, or has ended */
  guint64 offset;        /* in the source */
  GError *damage;        /* why it ended early */
  char *input;
  char *output;
} IsoDecoder;

IsoDecoder iso_decoder_open (const IsoSource *source);

/* Returns the length of the next block, which lasts until the one after; 0 at the end. */
gsize iso_decoder_read (IsoDecoder *decoder, const void **block);

void iso_decoder_clear (IsoDecoder *decoder);

/* What a source has at an offset tells how it is packed. */
bool iso_has_magic (const IsoSource *source, guint64 offset, const char *two_bytes);
bool iso_is_utf16 (const IsoSource *source);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoDecoder, iso_decoder_clear)
