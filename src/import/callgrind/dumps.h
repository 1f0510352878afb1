#pragma once

#include "import/neighbours.h"

/* Callgrind writes a file for each dump and thread of a run: STEM.PART-THREAD, with no PART for the
 * last dump, and no THREAD unless threads are separated. */
typedef struct {
  const char *name; /* among the neighbours */
  guint64 size;
  guint64 part;   /* 0 if the file doesn't say */
  guint64 thread; /* likewise */
  bool last;      /* it was written when the program ended */
} IsoCallgrindDump;

typedef ISO_VECTOR (IsoCallgrindDump) IsoCallgrindDumps;

/* The files of the run that the opened one belongs to, by part and thread. */
bool iso_callgrind_find_dumps (const IsoNeighbours *neighbours, IsoCallgrindDumps *dumps,
                               GError **error);

/* As in IsoFormat. */
char *iso_callgrind_recording_key (const char *name, IsoText head);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoCallgrindDumps, iso_vector_free)
