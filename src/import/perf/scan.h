#pragma once

#include "import/perf/recording.h"
#include "import/perf/stretches.h"

/* The reading of all records but those with stacks, which it only divides into chunks. */
typedef struct {
  IsoPerfRecording *recording;
  guint32 part;
  IsoPerfRecords records;
  bool met_kernel;
  guint64 n_with_stacks;
  guint64 chunk_end; /* in bytes of the file and of what was unpacked, together */

  /* Once a file has had a whole chunk of samples alone, more such are looked for in parallel. */
  bool chunk_is_plain;
  bool found_stretches;
  IsoPerfStretches stretches;
  gsize n_stretches_passed;

  /* perf empties each processor's buffer in turn, so a record can come a round later than one that
   * it preceded, but no more. */
  gsize n_in_rounds;   /* chunks before the end of the last round */
  gsize n_settled;     /* and before the end of the round before it */
  IsoTime last_switch; /* these three are the same for the times of switches */
  IsoTime last_switch_in_rounds;
  IsoTime last_settled_switch;
  guint64 n_held; /* bytes in the chunks */
} IsoPerfScan;

/* A stream's chunks are due when they hold this much, settled or not. */
#define ISO_PERF_MAX_HELD_BYTES ((guint64) 256 << 20)

/* Scans all parts of a file. */
bool iso_perf_scan (IsoPerfRecording *recording, GError **error);

/* Scans the whole records that there are now, or until the chunks are due. */
bool iso_perf_scan_more (IsoPerfScan *scan, GError **error);

/* Says what was wrong with a part that has ended. */
void iso_perf_scan_report_damage (const IsoPerfScan *scan, guint64 n_samples);
