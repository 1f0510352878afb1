#include "import/unpack.h"

#include "base/error.h"
#include "base/limits.h"
#include "import/choose.h"
#include "import/decoder.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

#define BLOCK_SIZE ((gsize) 128 * 1024)
#define MAX_MEMBERS 500
#define MAX_LAYERS 8
#define MIN_ENTRY_COST 16384 /* in bytes, for the time that even a folder's entry takes */
#define SUSPECT_SIZE ((guint64) 64 << 20)
#define SUSPECT_RATIO 100

typedef struct {
  IsoUnpacked *unpacked;
  IsoJob *job;
  guint64 size; /* of all that was unpacked, in every layer */
  char *block;
} Unpacker;

typedef struct archive Archive;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Archive, archive_read_free)

/* One layer of packing, as it is being undone. */
typedef struct {
  const IsoSource *packed;
  IsoDecoder *decoder; /* that feeds the archive; NULL if that reads the source itself */
  Archive *archive;
  guint64 consumed; /* of the source */
} Layer;

static IsoSource *
add_source (Unpacker *unpacker, const IsoSource *packed, const char *member, GError **error)
{
  g_autofree char *joined = g_strjoin ("/", packed->name, member, NULL);
  g_autofree char *name = g_utf8_make_valid (joined, -1);

  if (unpacker->unpacked->sources->len >= MAX_MEMBERS) {
    iso_fail (error, ISO_ERROR_LIMIT,
              _ ("%s: holds more than the limit of %d files; unpack it and open one of them"),
              packed->name, MAX_MEMBERS);
    return NULL;
  }

  IsoSource *source = iso_source_new_temporary (name, error);

  if (source == NULL)
    return NULL;
  source->path = member == NULL ? g_strdup (packed->path) : NULL;
  source->modified = packed->modified;
  g_ptr_array_add (unpacker->unpacked->sources, source);
  return source;
}

static bool
count_unpacked (Unpacker *unpacker, const Layer *layer, guint64 length, GError **error)
{
  unpacker->size += MIN (length, ISO_MAX_UNPACKED_BYTES + 1);
  return unpacker->size <= ISO_MAX_UNPACKED_BYTES ||
         iso_fail (error, ISO_ERROR_LIMIT, _ ("%s: unpacks to more than the limit of %d GiB"),
                   layer->packed->name, (int) (ISO_MAX_UNPACKED_BYTES >> 30));
}

static bool
advance (Unpacker *unpacker, Layer *layer, GError **error)
{
  guint64 before = layer->consumed;
  guint64 now = layer->decoder != NULL ? layer->decoder->offset
                                       : (guint64) archive_filter_bytes (layer->archive, -1);

  layer->consumed = MAX (before, now);
  return iso_job_advance (unpacker->job, layer->consumed - before, error);
}

static void
note_damage (Unpacker *unpacker, const char *cause)
{
  if (unpacker->unpacked->damage == NULL)
    unpacker->unpacked->damage = g_strdup (cause != NULL ? cause : _ ("it ends early"));
}

static la_ssize_t
read_decoded (Archive *archive, void *decoder, const void **block)
{
  return (la_ssize_t) iso_decoder_read (decoder, block);
}

/* Returns false for a source that is neither compressed nor an archive. */
static bool
open_layer (Unpacker *unpacker, const Layer *layer, struct archive_entry **entry)
{
  Archive *archive = layer->archive;

  archive_read_support_filter_xz (archive);
  archive_read_support_filter_bzip2 (archive);
  archive_read_support_filter_zstd (archive);

  /* libarchive also looks for a zip at the end, where a recording may hold any bytes at all. */
  if (iso_has_magic (layer->packed, 0, "PK"))
    archive_read_support_format_zip (archive);
  archive_read_support_format_tar (archive);
  archive_read_support_format_raw (archive);
  archive_read_support_format_empty (archive);

  int status = layer->decoder != NULL
                   ? archive_read_open (archive, layer->decoder, NULL, read_decoded, NULL)
                   : archive_read_open_fd (archive, layer->packed->fd, BLOCK_SIZE);

  if (status == ARCHIVE_OK)
    status = archive_read_next_header (archive, entry);
  if (status < ARCHIVE_WARN)
    note_damage (unpacker, archive_error_string (archive));
  return status >= ARCHIVE_WARN && status != ARCHIVE_EOF &&
         (layer->decoder != NULL || archive_format (archive) != ARCHIVE_FORMAT_RAW ||
          archive_filter_count (archive) > 1);
}

/* What shrank this much is no further layer of compression, so its start shows what it is. */
static bool
is_bulky_waste (const IsoSource *source, guint64 packed_size)
{
  IsoText head;
  g_autofree char *buffer = iso_read_head (source, &head, NULL);

  return buffer != NULL && source->size / SUSPECT_RATIO > packed_size && !iso_is_utf16 (source) &&
         iso_format_of (head) == NULL;
}

/* `paid` is how much of it has been counted against the limit already. */
static bool
extract_entry (Unpacker *unpacker, Layer *layer, IsoSource *source, guint64 paid, GError **error)
{
  guint64 start = layer->consumed;
  la_ssize_t n;

  while ((n = archive_read_data (layer->archive, unpacker->block, BLOCK_SIZE)) > 0) {
    guint64 size = source->size + n;

    if (!count_unpacked (unpacker, layer, size - CLAMP (paid, source->size, size), error) ||
        !iso_source_append (source, unpacker->block, n, error) || !advance (unpacker, layer, error))
      return false;
    if (size >= SUSPECT_SIZE && size - n < SUSPECT_SIZE &&
        is_bulky_waste (source, layer->consumed - start))
      break;
  }
  if (n < 0)
    note_damage (unpacker, archive_error_string (layer->archive));
  return true;
}

/* What is passed over has to be decompressed too, so each entry counts at its stated size. */
static bool
extract_members (Unpacker *unpacker, Layer *layer, struct archive_entry *entry, GError **error)
{
  int status = ARCHIVE_OK;
  const void *rest;

  for (; status == ARCHIVE_OK || status == ARCHIVE_WARN;
       status = archive_read_next_header (layer->archive, &entry)) {
    const char *name = archive_entry_pathname (entry);
    guint64 stated = MAX (archive_entry_size (entry), MIN_ENTRY_COST);

    if (!count_unpacked (unpacker, layer, stated, error) || !advance (unpacker, layer, error))
      return false;
    if (archive_entry_filetype (entry) != AE_IFREG)
      continue;

    IsoSource *source = add_source (unpacker, layer->packed, name != NULL ? name : "", error);

    if (source == NULL || !extract_entry (unpacker, layer, source, stated, error))
      return false;
  }
  if (status != ARCHIVE_EOF)
    note_damage (unpacker, archive_error_string (layer->archive));

  /* The checksum comes after the archive's own end. */
  for (gsize n; layer->decoder != NULL && (n = iso_decoder_read (layer->decoder, &rest)) > 0;) {
    if (!count_unpacked (unpacker, layer, n, error) || !advance (unpacker, layer, error))
      return false;
  }
  return true;
}

static bool
extract (Unpacker *unpacker, Layer *layer, GError **error)
{
  struct archive_entry *entry;

  if (!open_layer (unpacker, layer, &entry))
    return true;
  iso_job_begin (unpacker->job, _ ("Unpacking"), layer->packed->size);
  if (archive_format (layer->archive) != ARCHIVE_FORMAT_RAW)
    return extract_members (unpacker, layer, entry, error);

  IsoSource *source = add_source (unpacker, layer->packed, NULL, error);

  return source != NULL && extract_entry (unpacker, layer, source, 0, error);
}

/* Adds what one layer of packing holds, which is nothing for a plain source. */
static bool
unpack_layer (Unpacker *unpacker, const IsoSource *source, GError **error)
{
  g_auto (IsoDecoder) decoder = iso_decoder_open (source);
  g_autoptr (Archive) archive = archive_read_new ();
  Layer layer = { source, decoder.converter != NULL ? &decoder : NULL, archive };

  if (lseek (source->fd, 0, SEEK_SET) < 0)
    return iso_fail (error, ISO_ERROR_FAILED, "%s: %s", source->name, g_strerror (errno));
  if (!extract (unpacker, &layer, error))
    return false;
  if (decoder.damage != NULL)
    note_damage (unpacker, g_error_matches (decoder.damage, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT)
                               ? NULL
                               : decoder.damage->message);
  return true;
}

bool
iso_unpack (const IsoSource *source, IsoUnpacked *unpacked, IsoJob *job, GError **error)
{
  g_autofree char *block = g_malloc (BLOCK_SIZE);
  Unpacker unpacker = { unpacked, job, 0, block };
  GPtrArray *sources = g_ptr_array_new_with_free_func ((GDestroyNotify) iso_source_free);
  guint n_plain = 0;

  *unpacked = (IsoUnpacked){ sources };
  if (!unpack_layer (&unpacker, source, error))
    return false;
  for (guint layer = 1; n_plain < sources->len; layer++) {
    if (layer > MAX_LAYERS)
      return iso_fail (error, ISO_ERROR_LIMIT,
                       _ ("%s: packed more than the limit of %d times over; unpack it first"),
                       source->name, MAX_LAYERS);
    for (guint left = sources->len - n_plain; left > 0; left--) {
      guint n_before = sources->len;

      if (!unpack_layer (&unpacker, sources->pdata[n_plain], error))
        return false;
      if (sources->len == n_before)
        n_plain++;
      else
        g_ptr_array_remove_index (sources, n_plain);
    }
  }
  return true;
}

void
iso_unpacked_report (const IsoUnpacked *unpacked, IsoBuilder *builder, const char *file)
{
  guint64 size = 0;

  if (unpacked->damage == NULL)
    return;
  for (guint i = 0; i < unpacked->sources->len; i++)
    size += ((const IsoSource *) unpacked->sources->pdata[i])->size;

  g_autofree char *amount = g_format_size (size);

  /* Translators: a file's name or "The file", a cause, and a size such as "1.2 MB". */
  iso_builder_add_problem (
      builder, -1, _ ("Copy or pack it again"),
      _ ("%s is cut off or damaged (%s); showing the %s that could be unpacked"),
      file != NULL ? file : _ ("The file"), unpacked->damage, amount);
}

void
iso_unpacked_clear (IsoUnpacked *unpacked)
{
  g_clear_pointer (&unpacked->sources, g_ptr_array_unref);
  g_clear_pointer (&unpacked->damage, g_free);
}
