#include "import/perf/records.h"

#include "base/error.h"
#include "base/limits.h"

#include <glib/gi18n.h>

/* Small enough to stay in the processor's cache, and larger than any record. */
#define BUFFER_SIZE ((gsize) 256 * 1024)

/* Past this size, a system call costs less than copying the sample. */
#define LARGE_SAMPLE_SIZE 4096
#define SKIMMING_READ_SIZE 256

/* After damage, this many sound headers in a row are taken for the records' resuming. */
#define HEADERS_TO_RESUME 4

typedef struct {
  guint32 type;
  guint16 misc;
  guint16 size;
} Header;

void
iso_perf_records_open (IsoPerfRecords *records, const IsoPerfPart *part, guint64 offset)
{
  guint8 *window = g_steal_pointer (&records->window);

  iso_perf_records_clear (records);
  *records = (IsoPerfRecords){ .part = part,
                               .offset = offset,
                               .window = window != NULL ? window : g_malloc (BUFFER_SIZE),
                               .read_size = BUFFER_SIZE };
}

void
iso_perf_records_clear (IsoPerfRecords *records)
{
  g_clear_pointer (&records->window, g_free);
  g_clear_pointer (&records->unpacked, g_free);
  g_clear_pointer (&records->stream, ZSTD_freeDStream);
  g_clear_error (&records->error);
}

bool
iso_perf_records_check (IsoPerfRecords *records, GError **error)
{
  if (records->error == NULL)
    return true;
  g_propagate_error (error, g_steal_pointer (&records->error));
  return false;
}

static bool
refill (IsoPerfRecords *records, guint64 offset, gsize length)
{
  if (records->error != NULL || offset > records->part->end || length > records->part->end - offset)
    return false;

  if (records->part->memory != NULL)
    return true;

  gsize wanted = MIN (MAX (length, records->read_size), records->part->end - offset);
  gssize n =
      iso_source_read (records->part->source, offset, records->window, wanted, &records->error);

  records->window_offset = offset;
  records->window_length = MAX (n, 0);
  records->read_size = MIN (records->read_size * 8, BUFFER_SIZE);
  return records->window_length >= length;
}

/* The bytes at an offset of the file; overrun if they aren't all there. */
static inline IsoBytes
peek (IsoPerfRecords *records, guint64 offset, gsize length)
{
  bool present = offset >= records->window_offset &&
                 offset + length <= records->window_offset + records->window_length;

  if (G_UNLIKELY (!present) && !refill (records, offset, length))
    return (IsoBytes){ .overrun = true };
  if (G_UNLIKELY (!present) && records->part->memory != NULL)
    return iso_bytes (records->part->memory + (offset - records->part->start), length,
                      records->part->swapped);
  return iso_bytes (records->window + (offset - records->window_offset), length,
                    records->part->swapped);
}

static inline Header
read_header (IsoBytes bytes)
{
  Header header;

  header.type = iso_bytes_u32 (&bytes);
  header.misc = iso_bytes_u16 (&bytes);
  header.size = iso_bytes_u16 (&bytes);
  return header;
}

static inline bool
is_sound (Header header)
{
  return header.size >= PERF_RECORD_HEADER_SIZE && header.type > 0 && header.type <= G_MAXUINT16;
}

static void
note_damage (IsoPerfRecords *records, guint64 n_bytes)
{
  if (records->n_damaged_bytes == 0)
    records->first_damage = records->offset;
  records->n_damaged_bytes += n_bytes;
}

/* Looks only within the window, so that a search never reads the same bytes over and over. */
static bool
resumes_at (IsoBytes bytes, bool reaches_end)
{
  IsoPerfRecord record;

  for (int i = 0; i < HEADERS_TO_RESUME; i++) {
    if (i > 0 && reaches_end && iso_bytes_left (&bytes) == 0)
      return true;
    if (!iso_perf_take_record (&bytes, &record) || record.type == 0 ||
        record.type > PERF_RECORD_LAST_OF_TOOL || iso_bytes_left (&record.body) % 8 != 0)
      return false;
  }
  return true;
}

static void
skip_damage (IsoPerfRecords *records)
{
  guint64 end = records->part->end, offset = records->offset + PERF_RECORD_HEADER_SIZE;
  bool resumed = false;

  while (!resumed && offset < end) {
    gsize length = MIN (BUFFER_SIZE, end - offset);
    IsoBytes bytes = peek (records, offset, length);

    if (bytes.overrun)
      offset = end;
    for (gsize searched = 0; offset < end && searched < BUFFER_SIZE / 4; searched += 8) {
      resumed = resumes_at (bytes, offset + iso_bytes_left (&bytes) == end);
      if (resumed)
        break;
      iso_bytes_skip (&bytes, 8);
      offset += 8;
    }
  }
  offset = MIN (offset, end);
  note_damage (records, offset - records->offset);
  records->offset = offset;
}

/* The bytes that follow some records without counting in their size. */
static guint64
payload_size (IsoPerfRecord record)
{
  if (record.type == PERF_RECORD_AUXTRACE)
    return iso_bytes_u64 (&record.body);
  return record.type == PERF_RECORD_TRACING_DATA ? iso_bytes_u32 (&record.body) : 0;
}

static bool
next_in_file (IsoPerfRecords *records, IsoPerfRecord *record)
{
  guint64 end = records->part->end;

  while (records->offset < end) {
    IsoBytes bytes = peek (records, records->offset, PERF_RECORD_HEADER_SIZE);
    Header header = read_header (bytes);

    if (G_UNLIKELY (!bytes.overrun && !is_sound (header))) {
      skip_damage (records);
      continue;
    }
    if (bytes.overrun || header.size > end - records->offset)
      break;
    *record = (IsoPerfRecord){ header.type, header.misc };
    if (records->skims && header.type == PERF_RECORD_SAMPLE) {
      if (header.size >= LARGE_SAMPLE_SIZE)
        records->read_size = SKIMMING_READ_SIZE;
      records->offset += header.size;
      return true;
    }
    bytes = peek (records, records->offset, header.size);
    if (bytes.overrun)
      break;

    /* A copy of the whole cursor would wait for the separate stores of its fields. */
    record->body.at = bytes.at + PERF_RECORD_HEADER_SIZE;
    record->body.end = bytes.end;
    record->body.swapped = bytes.swapped;
    if (payload_size (*record) > end - records->offset - header.size)
      break;
    records->offset += header.size + payload_size (*record);
    return true;
  }
  records->cut_off = records->offset < end || records->unpacked_start < records->unpacked_end;
  return false;
}

static inline bool
is_whole (const IsoPerfRecords *records, Header header, guint64 offset)
{
  return is_sound (header) && header.size <= records->part->end - offset;
}

IsoPerfStretch
iso_perf_records_skip_samples (IsoPerfRecords *records, guint64 until)
{
  IsoPerfStretch stretch = { records->offset, records->offset };

  while (stretch.end < until) {
    Header header = read_header (peek (records, stretch.end, PERF_RECORD_HEADER_SIZE));
    bool is_sample = header.type == PERF_RECORD_SAMPLE;

    if (!is_whole (records, header, stretch.end) ||
        (!is_sample && header.type != PERF_RECORD_FINISHED_ROUND))
      break;
    if (header.size >= LARGE_SAMPLE_SIZE)
      records->read_size = SKIMMING_READ_SIZE;
    stretch.end += header.size;
    stretch.n_samples += is_sample;
    stretch.meets_kernel |= is_sample && (header.misc & PERF_MODE_MASK) == PERF_MODE_KERNEL;
  }
  records->offset = stretch.end;
  return stretch;
}

bool
iso_perf_records_guess_sample (IsoPerfRecords *records, guint64 until)
{
  for (; records->offset < until; records->offset += 8) {
    IsoBytes bytes = peek (records, records->offset, PERF_RECORD_HEADER_SIZE);
    Header header = read_header (bytes);

    if (bytes.overrun)
      break;
    if (header.type == PERF_RECORD_SAMPLE && (header.misc & PERF_MODE_MASK) != 0 &&
        header.size % 8 == 0 && is_whole (records, header, records->offset))
      return true;
  }
  return false;
}

void
iso_perf_records_jump (IsoPerfRecords *records, guint64 offset)
{
  records->offset = offset;
  records->read_size = SKIMMING_READ_SIZE;
}

/* Each piece depends on those before it, so nothing after a damaged one can be unpacked. */
static void
abandon_stream (IsoPerfRecords *records)
{
  note_damage (records, MAX (records->packed.size, 1));
  records->stream_failed = true;
  records->may_have_more = false;
  records->packed.pos = records->packed.size;
  records->unpacked_start = records->unpacked_end;
}

static void
unpack_more (IsoPerfRecords *records)
{
  gsize n_left = records->unpacked_end - records->unpacked_start;
  ZSTD_outBuffer output = { records->unpacked, BUFFER_SIZE, n_left };

  memmove (records->unpacked, records->unpacked + records->unpacked_start, n_left);

  bool failed = ZSTD_isError (ZSTD_decompressStream (records->stream, &output, &records->packed));

  records->unpacked_start = 0;
  records->unpacked_end = output.pos;
  records->may_have_more = output.pos == output.size;
  records->n_unpacked += output.pos - n_left;
  if (failed)
    abandon_stream (records);
  if (records->n_unpacked > ISO_MAX_UNPACKED_BYTES && records->error == NULL &&
      records->part->memory == NULL) {
    g_autofree char *limit = g_format_size_full (ISO_MAX_UNPACKED_BYTES, G_FORMAT_SIZE_IEC_UNITS);

    iso_fail (&records->error, ISO_ERROR_LIMIT, _ ("%s: it unpacks to more than the limit of %s"),
              records->part->source->name, limit);
  }
}

static bool
next_in_stream (IsoPerfRecords *records, IsoPerfRecord *record)
{
  while (records->error == NULL) {
    IsoBytes bytes =
        iso_bytes (records->unpacked + records->unpacked_start,
                   records->unpacked_end - records->unpacked_start, records->part->swapped);

    if (iso_bytes_left (&bytes) >= PERF_RECORD_HEADER_SIZE && !is_sound (read_header (bytes))) {
      abandon_stream (records);
    } else if (iso_perf_take_record (&bytes, record)) {
      records->unpacked_start = bytes.at - records->unpacked;
      return true;
    }
    if (records->packed.pos == records->packed.size && !records->may_have_more)
      break;
    unpack_more (records);
  }
  return false;
}

static void
feed_stream (IsoPerfRecords *records, IsoPerfRecord *record)
{
  IsoBytes piece = record->type == PERF_RECORD_COMPRESSED2
                       ? iso_bytes_take (&record->body, iso_bytes_u64 (&record->body), 1)
                       : record->body;

  if (records->stream == NULL) {
    records->stream = ZSTD_createDStream ();
    records->unpacked = g_malloc (BUFFER_SIZE);
  }
  records->packed = (ZSTD_inBuffer){ piece.at, iso_bytes_left (&piece) };
  if (piece.overrun || records->stream_failed)
    abandon_stream (records);
}

bool
iso_perf_records_next (IsoPerfRecords *records, IsoPerfRecord *record)
{
  for (;;) {
    if (records->stream != NULL && next_in_stream (records, record))
      return true;
    if (records->error != NULL || !next_in_file (records, record))
      return false;
    if (record->type != PERF_RECORD_COMPRESSED && record->type != PERF_RECORD_COMPRESSED2)
      return true;
    feed_stream (records, record);
  }
}
