#pragma once

#include "import/perf/walk.h"

/* What a sample's chain of addresses came to. */
typedef struct {
  guint64 hash;
  IsoPerfPeriod valid;
  IsoStackId stack;
  IsoPerfFlaw flaw;
} IsoPerfKnownChain;

/* What one thread has made of its chunks. It shares nothing with the others. */
typedef struct {
  IsoPerfPlaces places;
  IsoStackTable stacks;              /* whose frames are its places */
  ISO_VECTOR (IsoPerfSeries) series; /* row 0 is blank */
  IsoNumbers n_rows;                 /* of each series */
  guint64 n_unreadable;

  IsoIdHash series_index;
  IsoPerfRecords records;
  IsoPerfBytes copied; /* a compressed chunk's records */
  IsoPerfWalk walk;
  IsoPerfKnownChain *known_chains; /* by another hash; NULL in a stream, whose batches are small */

  /* Neighbouring samples mostly have the same thread, and the same outer frames. */
  IsoPerfSeries last_series;
  guint32 last_series_id;
  IsoPerfPeriod last_valid;
  IsoIds last_path;   /* outermost first */
  IsoIds last_stacks; /* for each step of that */
} IsoPerfWorker;

#define ISO_PERF_N_KNOWN_CHAINS (1 << 15)

typedef ISO_VECTOR (IsoPerfWorker *) IsoPerfWorkers;

/* Fills the recording's chunks. */
bool iso_perf_workers_run (IsoPerfWorkers *workers, IsoPerfRecording *recording, GError **error);
void iso_perf_workers_clear (IsoPerfWorkers *workers);

/* Of a batch, only the places are of use to the next. */
void iso_perf_workers_forget_rows (IsoPerfWorkers *workers);

/* Adds the sample or the deferred stack to the chunk. `n_before` counts such records in the file.
 */
void iso_perf_worker_read (IsoPerfWorker *worker, IsoPerfChunk *chunk, const IsoPerfRecord *record,
                           guint64 n_before);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoPerfWorkers, iso_perf_workers_clear)
