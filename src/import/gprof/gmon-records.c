#include "import/gprof/gmon-records.h"

enum { TAG_HISTOGRAM, TAG_ARC, TAG_BLOCKS };

#define UNIT_SIZE 15
#define FULL_SCALE 65536 /* of profil(3): a bin for every two bytes */

static bool
parse_histogram (IsoBytes *bytes, gsize word_size, IsoGmonRecords *records)
{
  IsoGmonHistogram histogram = { .low = iso_bytes_number (bytes, word_size) };

  histogram.high = iso_bytes_number (bytes, word_size);

  guint32 n_bins = iso_bytes_u32 (bytes);

  histogram.rate = iso_bytes_u32 (bytes);

  IsoBytes unit = iso_bytes_take (bytes, 1, UNIT_SIZE);

  histogram.unit = iso_bytes_text (&unit);
  iso_bytes_skip (bytes, 1);
  histogram.bins = iso_bytes_take (bytes, n_bins, 2);
  if (bytes->overrun || histogram.high <= histogram.low || histogram.rate == 0)
    return false;
  iso_vector_push (&records->histograms, histogram);
  return true;
}

static bool
parse_record (IsoBytes *bytes, gsize word_size, IsoGmonRecords *records)
{
  IsoGmonArc arc;

  switch (iso_bytes_u8 (bytes)) {
  case TAG_HISTOGRAM:
    return parse_histogram (bytes, word_size, records);
  case TAG_ARC:
    arc.from = iso_bytes_number (bytes, word_size);
    arc.to = iso_bytes_number (bytes, word_size);
    arc.calls = iso_bytes_u32 (bytes);
    if (!bytes->overrun)
      iso_vector_push (&records->arcs, arc);
    return !bytes->overrun;
  case TAG_BLOCKS:
    iso_bytes_take (bytes, iso_bytes_u32 (bytes), 2 * word_size);
    return !bytes->overrun;
  default:
    return false;
  }
}

IsoGmonRecords
iso_gmon_records_parse (GBytes *contents, gsize word_size)
{
  gsize size;
  const guint8 *start = g_bytes_get_data (contents, &size);
  IsoBytes bytes = iso_bytes (start, size, false);
  IsoGmonRecords records = { 0 };

  iso_bytes_skip (&bytes, strlen ("gmon"));
  bytes.swapped = iso_bytes_u32 (&bytes) != 1; /* the version */
  iso_bytes_skip (&bytes, ISO_GMON_HEADER_SIZE - 8);
  do {
    records.whole_size = bytes.at - start;
  } while (iso_bytes_left (&bytes) > 0 && parse_record (&bytes, word_size, &records));
  return records;
}

void
iso_gmon_records_clear (IsoGmonRecords *records)
{
  iso_vector_free (&records->histograms);
  iso_vector_free (&records->arcs);
}

/* The C library bins a sample by a scale that it rounds down to a whole number. Dividing the range
 * evenly, as gprof does, drifts from that and puts samples into the function before. */
guint64
iso_gmon_bin_address (const IsoGmonHistogram *histogram, guint64 bin)
{
  guint64 size = iso_bytes_left (&histogram->bins);
  guint64 range = histogram->high - histogram->low;
  guint64 scale = size < range ? (guint64) ((float) size / (float) range * FULL_SCALE) : 0;

  if (scale >= FULL_SCALE / 8)
    return histogram->low + 2 * ((bin * FULL_SCALE + scale - 1) / scale);
  return histogram->low + (guint64) ((long double) bin * 2 / size * range);
}
