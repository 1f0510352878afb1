#pragma once

#include "base/source.h"
#include "import/perf/abi.h"
#include "native/bytes.h"

#include <zstd.h>

typedef struct {
  guint32 type;
  guint16 misc;
  IsoBytes body; /* lasts until the next record is asked for */
} IsoPerfRecord;

/* The stretch of a file that holds records. `perf record --threads` writes several. */
typedef struct {
  const IsoSource *source;
  guint64 start;
  guint64 end;
  bool swapped;
  bool compressed;      /* known once it has been scanned */
  const guint8 *memory; /* a stream's bytes from `start` to `end`, which move on as it is read */
} IsoPerfPart;

/* Reads a part's records in file order, through reused buffers. Compressed records are replaced by
 * those inside them, and damage is stepped over. All zeros is a reader that is yet to be opened. */
typedef struct {
  const IsoPerfPart *part;
  guint64 offset; /* of the next record of the file */
  bool skims;     /* samples come without their bodies, which saves reading large ones */

  guint8 *window;
  guint64 window_offset;
  gsize window_length;
  gsize read_size;

  ZSTD_DStream *stream; /* NULL until a compressed record comes */
  ZSTD_inBuffer packed;
  bool may_have_more; /* the stream filled the buffer last time */
  bool stream_failed;
  guint8 *unpacked;
  gsize unpacked_start;
  gsize unpacked_end;
  guint64 n_unpacked;

  bool cut_off; /* the part ends inside the record at `offset` */
  guint64 first_damage;
  guint64 n_damaged_bytes;
  GError *error;
} IsoPerfRecords;

/* A compressed part can be read only from its start. */
void iso_perf_records_open (IsoPerfRecords *records, const IsoPerfPart *part, guint64 offset);

/* False at the end, and after a failure, which iso_perf_records_check () then gives. */
bool iso_perf_records_next (IsoPerfRecords *records, IsoPerfRecord *record);

/* Whole records in a row, which are all samples or ends of rounds. */
typedef struct {
  guint64 start;
  guint64 end;
  guint32 n_samples;
  bool meets_kernel; /* one was taken there */
} IsoPerfStretch;

/* These three are for a file that isn't compressed. */

/* Steps over the stretch that follows, as far as its records start before `until`. */
IsoPerfStretch iso_perf_records_skip_samples (IsoPerfRecords *records, guint64 until);

/* Moves on to the first place before `until` that looks like the start of a sample. */
bool iso_perf_records_guess_sample (IsoPerfRecords *records, guint64 until);

/* Moves to a record, of which little may be wanted. */
void iso_perf_records_jump (IsoPerfRecords *records, guint64 offset);

bool iso_perf_records_check (IsoPerfRecords *records, GError **error);
void iso_perf_records_clear (IsoPerfRecords *records);

/* Takes the record at the front of `bytes`, if it is whole. */
static inline bool
iso_perf_take_record (IsoBytes *bytes, IsoPerfRecord *record)
{
  record->type = iso_bytes_u32 (bytes);
  record->misc = iso_bytes_u16 (bytes);
  record->body =
      iso_bytes_take (bytes, (guint64) iso_bytes_u16 (bytes) - PERF_RECORD_HEADER_SIZE, 1);
  return !bytes->overrun;
}

/* Whether the record has a stack to work out. */
static inline bool
iso_perf_record_has_stack (const IsoPerfRecord *record)
{
  return record->type == PERF_RECORD_SAMPLE || record->type == PERF_RECORD_CALLCHAIN_DEFERRED;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoPerfRecords, iso_perf_records_clear)
