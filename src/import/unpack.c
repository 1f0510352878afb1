#include "import/unpack.h"

#include "base/error.h"
#include "base/limits.h"
#include "import/choose.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <unistd.h>

#define BLOCK_SIZE ((gsize) 128 * 1024)
#define MAX_MEMBERS 500
#define MAX_LAYERS 4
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
append_block (Unpacker *unpacker, IsoSource *source, const void *block, gsize length,
              GError **error)
{
  unpacker->size += length;
  if (unpacker->size > ISO_MAX_UNPACKED_BYTES)
    return iso_fail (error, ISO_ERROR_LIMIT, _ ("%s: unpacks to more than the limit of %d GiB"),
                     source->name, (int) (ISO_MAX_UNPACKED_BYTES >> 30));
  return iso_source_append (source, block, length, error);
}

static void
note_damage (Unpacker *unpacker, const char *cause)
{
  if (unpacker->unpacked->damage == NULL)
    unpacker->unpacked->damage = g_strdup (cause != NULL ? cause : _ ("it ends early"));
}

static bool
starts_with (const IsoSource *source, const char *two_bytes)
{
  char start[2] = { 0 };

  iso_source_read (source, 0, start, sizeof start, NULL);
  return memcmp (start, two_bytes, sizeof start) == 0;
}

static bool
is_utf16 (const IsoSource *source)
{
  return starts_with (source, "\xff\xfe") || starts_with (source, "\xfe\xff");
}

static bool
decode_utf16 (Unpacker *unpacker, const IsoSource *encoded, GError **error)
{
  g_autoptr (GCharsetConverter) converter = g_charset_converter_new ("UTF-8", "UTF-16", error);
  IsoSource *source = converter != NULL ? add_source (unpacker, encoded, NULL, error) : NULL;

  if (source == NULL)
    return false;

  g_autoptr (GInputStream) bytes = g_unix_input_stream_new (encoded->fd, FALSE);
  g_autoptr (GInputStream) text = g_converter_input_stream_new (bytes, G_CONVERTER (converter));
  g_autoptr (GError) damage = NULL;
  gssize n;

  while ((n = g_input_stream_read (text, unpacker->block, BLOCK_SIZE, NULL, &damage)) > 0) {
    if (!append_block (unpacker, source, unpacker->block, n, error) ||
        !iso_job_advance (unpacker->job, 2 * n, error))
      return false;
  }
  if (damage != NULL)
    note_damage (unpacker, damage->message);
  return true;
}

/* Returns NULL for a source that is neither compressed nor an archive. */
static Archive *
open_archive (Unpacker *unpacker, const IsoSource *source, struct archive_entry **entry)
{
  g_autoptr (Archive) archive = archive_read_new ();

  archive_read_support_filter_gzip (archive);
  archive_read_support_filter_xz (archive);
  archive_read_support_filter_bzip2 (archive);
  archive_read_support_filter_zstd (archive);
  /* libarchive also looks for a zip at the end, where a recording may hold any bytes at all. */
  if (starts_with (source, "PK"))
    archive_read_support_format_zip (archive);
  archive_read_support_format_tar (archive);
  archive_read_support_format_raw (archive);
  archive_read_support_format_empty (archive);

  int status = archive_read_open_fd (archive, source->fd, BLOCK_SIZE);

  if (status == ARCHIVE_OK)
    status = archive_read_next_header (archive, entry);
  if (status < ARCHIVE_WARN)
    note_damage (unpacker, archive_error_string (archive));
  if (status < ARCHIVE_WARN || status == ARCHIVE_EOF ||
      (archive_format (archive) == ARCHIVE_FORMAT_RAW && archive_filter_count (archive) == 1))
    return NULL;
  return g_steal_pointer (&archive);
}

/* What shrank this much is no further layer of compression, so its start shows what it is. */
static bool
is_bulky_waste (const IsoSource *source, guint64 packed_size)
{
  IsoText head;
  g_autofree char *buffer = iso_read_head (source, &head, NULL);

  return buffer != NULL && source->size / SUSPECT_RATIO > packed_size && !is_utf16 (source) &&
         iso_format_of (head) == NULL;
}

static bool
extract_entry (Unpacker *unpacker, Archive *archive, IsoSource *source, GError **error)
{
  la_int64_t start = archive_filter_bytes (archive, -1);
  la_int64_t consumed = start;
  la_ssize_t n;

  while ((n = archive_read_data (archive, unpacker->block, BLOCK_SIZE)) > 0) {
    la_int64_t now = MAX (consumed, archive_filter_bytes (archive, -1));

    if (!append_block (unpacker, source, unpacker->block, n, error) ||
        !iso_job_advance (unpacker->job, now - consumed, error))
      return false;
    consumed = now;
    if (source->size >= SUSPECT_SIZE && source->size - n < SUSPECT_SIZE &&
        is_bulky_waste (source, consumed - start))
      break;
  }
  if (n < 0)
    note_damage (unpacker, archive_error_string (archive));
  return true;
}

static bool
extract (Unpacker *unpacker, const IsoSource *packed, Archive *archive, struct archive_entry *entry,
         GError **error)
{
  bool raw = archive_format (archive) == ARCHIVE_FORMAT_RAW;
  int status = ARCHIVE_OK;

  for (; status == ARCHIVE_OK || status == ARCHIVE_WARN;
       status = archive_read_next_header (archive, &entry)) {
    const char *name = archive_entry_pathname (entry);

    if (archive_entry_filetype (entry) != AE_IFREG)
      continue;

    IsoSource *source = add_source (unpacker, packed, raw ? NULL : name != NULL ? name : "", error);

    if (source == NULL || !extract_entry (unpacker, archive, source, error))
      return false;
    if (raw)
      return true;
  }
  if (status != ARCHIVE_EOF)
    note_damage (unpacker, archive_error_string (archive));
  return true;
}

/* Adds what one layer of packing holds, which is nothing for a plain source. */
static bool
unpack_layer (Unpacker *unpacker, const IsoSource *source, GError **error)
{
  struct archive_entry *entry;

  if (lseek (source->fd, 0, SEEK_SET) < 0)
    return iso_fail (error, ISO_ERROR_FAILED, "%s: %s", source->name, g_strerror (errno));
  if (is_utf16 (source)) {
    iso_job_begin (unpacker->job, _ ("Unpacking"), source->size);
    return decode_utf16 (unpacker, source, error);
  }

  g_autoptr (Archive) archive = open_archive (unpacker, source, &entry);

  if (archive == NULL)
    return true;
  iso_job_begin (unpacker->job, _ ("Unpacking"), source->size);
  return extract (unpacker, source, archive, entry, error);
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
  for (guint layer = 1; layer < MAX_LAYERS; layer++) {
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
iso_unpacked_clear (IsoUnpacked *unpacked)
{
  g_clear_pointer (&unpacked->sources, g_ptr_array_unref);
  g_clear_pointer (&unpacked->damage, g_free);
}
