#pragma once

#include "base/vector.h"
#include "native/bytes.h"

#define ISO_GMON_HEADER_SIZE 20

/* Counts of samples, in bins of equal width over [low, high). */
typedef struct {
  guint64 low;
  guint64 high;
  guint32 rate; /* samples in one unit */
  IsoText unit;
  IsoBytes bins; /* 16 bits each */
} IsoGmonHistogram;

typedef struct {
  guint64 from; /* near the return address */
  guint64 to;   /* just inside the callee */
  guint32 calls;
} IsoGmonArc;

/* The records of a gmon.out, which point into its bytes. */
typedef struct {
  ISO_VECTOR (IsoGmonHistogram) histograms;
  ISO_VECTOR (IsoGmonArc) arcs;
  gsize whole_size; /* of the header and the records that are whole */
} IsoGmonRecords;

/* The file doesn't say how wide its addresses are, so that comes from the program. */
IsoGmonRecords iso_gmon_records_parse (GBytes *contents, gsize word_size);
void iso_gmon_records_clear (IsoGmonRecords *records);

/* The first address that is counted in a bin. */
guint64 iso_gmon_bin_address (const IsoGmonHistogram *histogram, guint64 bin);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoGmonRecords, iso_gmon_records_clear)
