#include "import/decoder.h"

#include <string.h>

#define INPUT_SIZE ((gsize) 32 * 1024)
#define OUTPUT_SIZE ((gsize) 128 * 1024)
#define GZIP_MAGIC "\x1f\x8b"

bool
iso_has_magic (const IsoSource *source, guint64 offset, const char *two_bytes)
{
  char found[2] = { 0 };

  iso_source_read (source, offset, found, sizeof found, NULL);
  return memcmp (found, two_bytes, sizeof found) == 0;
}

bool
iso_is_utf16 (const IsoSource *source)
{
  return iso_has_magic (source, 0, "\xff\xfe") || iso_has_magic (source, 0, "\xfe\xff");
}

IsoDecoder
iso_decoder_open (const IsoSource *source)
{
  IsoDecoder decoder = { source, .input = g_malloc (INPUT_SIZE), .output = g_malloc (OUTPUT_SIZE) };

  if (iso_has_magic (source, 0, GZIP_MAGIC))
    decoder.converter = G_CONVERTER (g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP));
  else if (iso_is_utf16 (source))
    decoder.converter = G_CONVERTER (g_charset_converter_new ("UTF-8", "UTF-16", &decoder.damage));
  return decoder;
}

gsize
iso_decoder_read (IsoDecoder *decoder, const void **block)
{
  gsize n_written = 0;

  while (n_written == 0 && decoder->converter != NULL) {
    gssize n = iso_source_read (decoder->source, decoder->offset, decoder->input, INPUT_SIZE,
                                &decoder->damage);
    GConverterResult result = G_CONVERTER_ERROR;
    gsize n_read = 0;

    if (n >= 0)
      result = g_converter_convert (
          decoder->converter, decoder->input, n, decoder->output, OUTPUT_SIZE,
          (gsize) n < INPUT_SIZE ? G_CONVERTER_INPUT_AT_END : G_CONVERTER_NO_FLAGS, &n_read,
          &n_written, &decoder->damage);
    decoder->offset += n_read;

    /* Files that were joined by `cat` are one. */
    if (result == G_CONVERTER_FINISHED &&
        iso_has_magic (decoder->source, decoder->offset, GZIP_MAGIC))
      g_converter_reset (decoder->converter);
    else if (result != G_CONVERTER_CONVERTED)
      g_clear_object (&decoder->converter);
  }
  *block = decoder->output;
  return n_written;
}

void
iso_decoder_clear (IsoDecoder *decoder)
{
  g_clear_object (&decoder->converter);
  g_clear_error (&decoder->damage);
  g_free (decoder->input);
  g_free (decoder->output);
}
