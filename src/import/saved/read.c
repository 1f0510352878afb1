#include "base/error.h"
#include "import/format.h"
#include "import/saved/check.h"
#include "import/saved/version-1.h"

#include <glib/gi18n.h>
#include <zstd.h>

#define LARGE_BYTES 4096

typedef struct {
  IsoSavedCodec codec;
  IsoBuilder *builder;
  IsoText unread;
  IsoIds strings; /* the profile's id for each of the file's */
} Reader;

/* Gives 0 once reading has failed. */
static inline gint64
take_number_from (IsoText *text, bool *failed)
{
  guint64 bits = 0;

  for (guint shift = 0; shift < 64 && text->start < text->end; shift += 7) {
    guint8 byte = *text->start++;

    bits |= (guint64) (byte & 0x7f) << shift;
    if (byte < 0x80)
      return (gint64) (bits >> 1 ^ -(bits & 1));
  }
  *failed = true;
  return 0;
}

static gint64
take_number (Reader *reader)
{
  return take_number_from (&reader->unread, &reader->codec.failed);
}

static gsize
read_count (IsoSavedCodec *codec, gsize unused, gsize row_size)
{
  Reader *reader = (Reader *) codec;
  guint64 n = take_number (reader);

  /* No row takes less than a byte of the file. */
  codec->failed =
      codec->failed || n > iso_text_length (reader->unread) ||
      !(n * row_size < LARGE_BYTES ? iso_builder_goes_on (reader->builder)
                                   : iso_job_reserve (reader->builder->job, n * row_size, NULL));
  return codec->failed ? 0 : n;
}

static void
store (char *field, gsize size, gint64 value)
{
  if (size == sizeof (gint64))
    memcpy (field, &value, sizeof value);
  else if (size == sizeof (guint32))
    *(guint32 *) field = value;
  else
    *(bool *) field = value;
}

/* It works on copies, which would otherwise be loaded again after each store. */
static void
read_column (IsoSavedCodec *codec, const IsoSavedColumn *given)
{
  Reader *reader = (Reader *) codec;
  const IsoSavedColumn column = *given;
  IsoText unread = reader->unread;
  bool failed = codec->failed, strings = column.coding == ISO_SAVED_STRING;
  gint64 max = strings ? (gint64) reader->strings.len - 1 : column.max;
  gint64 value = 0;

  for (gsize row = 0; row < column.n_rows && !failed; row++) {
    guint64 number = take_number_from (&unread, &failed);

    if (column.coding == ISO_SAVED_PARENT)
      value = number - 1 <= row ? (gint64) (row + 1 - number) : -1;
    else
      value = (gint64) (column.coding == ISO_SAVED_PLAIN ? number : number + value);
    if (value < column.min || value > max)
      failed = true;
    else
      store (column.first + row * column.stride, column.size,
             strings ? reader->strings.data[value] : value);
  }
  reader->unread = unread;
  codec->failed = failed;
}

static IsoText
take_bytes (Reader *reader)
{
  const gsize length = read_count (&reader->codec, 0, 1);

  reader->unread.start += length;
  return (IsoText){ reader->unread.start - length, reader->unread.start };
}

static void
read_text (IsoSavedCodec *codec, IsoFileId file)
{
  Reader *reader = (Reader *) codec;

  if (take_number (reader) != 0) {
    IsoText text = take_bytes (reader);

    reader->builder->profile->files.data[file].text =
        g_bytes_new (text.start, iso_text_length (text));
  }
}

static bool
read_content (IsoBuilder *builder, const char *name, guint32 version, IsoText content,
              GError **error)
{
  Reader reader = { { read_count, read_column, read_text, version }, builder, content };
  gsize n_strings = read_count (&reader.codec, 0, sizeof (IsoText));

  iso_vector_push (&reader.strings, 0);
  for (gsize i = 0; i < n_strings && !reader.codec.failed; i++)
    iso_vector_push (&reader.strings, iso_builder_text (builder, take_bytes (&reader)));
  iso_saved_transfer (&reader.codec, builder->profile);
  iso_vector_free (&reader.strings);

  builder->keeps_times = true;

  bool sound = !reader.codec.failed && iso_text_is_empty (reader.unread) &&
               iso_saved_is_consistent (builder->profile) &&
               (version > 1 || (iso_saved_upgrade_version_1 (builder, &reader.codec.old) &&
                                iso_saved_is_consistent (builder->profile))) &&
               iso_saved_runs_are_consistent (builder->profile);

  iso_vector_free (&reader.codec.old.metrics);
  if (!iso_job_advance (builder->job, 0, error))
    return false;
  if (!sound)
    return iso_fail (error, ISO_ERROR_DAMAGED,
                     _ ("%s: its tables contradict each other, so Isotherm didn’t write it; save "
                        "the recording again"),
                     name);
  return true;
}

static bool
fail_damaged (const IsoSource *source, const char *cause, GError **error)
{
  return iso_fail (error, ISO_ERROR_DAMAGED,
                   _ ("%s: this saved profile is cut off or damaged (%s); copy or save it again"),
                   source->name, cause);
}

static bool
read_frame (const IsoImport *import, guint32 version, const char *frame, gsize frame_size,
            GError **error)
{
  const IsoSource *source = import->sources[0];
  guint64 size = ZSTD_getFrameContentSize (frame, frame_size);

  if (size == ZSTD_CONTENTSIZE_ERROR || size == ZSTD_CONTENTSIZE_UNKNOWN)
    return fail_damaged (source, _ ("no compressed data follows the header"), error);
  if (size > ISO_SAVED_MAX_BYTES)
    return iso_fail (error, ISO_ERROR_LIMIT, _ ("%s: unpacks to more than the limit of %d GiB"),
                     source->name, (int) (ISO_SAVED_MAX_BYTES >> 30));
  if (!iso_job_reserve (import->job, size, error))
    return false;

  g_autofree char *content = g_malloc (size + 1);
  gsize result = ZSTD_decompress (content, size, frame, frame_size);

  if (ZSTD_isError (result))
    return fail_damaged (source, ZSTD_getErrorName (result), error);
  return iso_job_advance (import->job, source->size, error) &&
         read_content (import->builder, source->name, version,
                       (IsoText){ content, content + result }, error);
}

static bool
read_saved (const IsoImport *import, GError **error)
{
  const IsoSource *source = import->sources[0];
  g_autoptr (GBytes) file = iso_source_read_all (source, ISO_SAVED_MAX_BYTES, import->job, error);
  guint32 version;
  gsize size;

  if (file == NULL)
    return false;

  const char *bytes = g_bytes_get_data (file, &size);

  if (size < ISO_SAVED_HEADER_SIZE)
    return fail_damaged (source, _ ("the header is incomplete"), error);
  memcpy (&version, bytes + ISO_SAVED_MAGIC_SIZE, sizeof version);
  version = GUINT32_FROM_LE (version);
  if (version == 0)
    return fail_damaged (source, _ ("it has no version"), error);
  if (version > ISO_SAVED_VERSION)
    return iso_fail (error, ISO_ERROR_FAILED,
                     _ ("%s: saved by a newer Isotherm, in version %u of the format, while this "
                        "one reads up to version %d; update Isotherm to open it"),
                     source->name, version, ISO_SAVED_VERSION);
  return read_frame (import, version, bytes + ISO_SAVED_HEADER_SIZE, size - ISO_SAVED_HEADER_SIZE,
                     error);
}

static bool
recognise (IsoText head)
{
  return iso_text_has_prefix (head, ISO_SAVED_MAGIC);
}

const IsoFormat iso_format_saved = {
  .id = "isotherm",
  .title = N_ ("Isotherm’s saved profiles"),
  .recognise = recognise,
  .read = read_saved,
  .describes_events = true,
};
