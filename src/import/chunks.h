#pragma once

#include "base/lines.h"

/* Reads a text on all processors, with the same result as on one.
 *
 * The text is cut between records, at places that depend on nothing but the text. A worker parses a
 * chunk into state of its own, waits for the chunks before it, and applies that state to what all
 * share. So memory holds one chunk for each worker, however long the text is. */
typedef struct {
  /* Whether a chunk may start at this line. NULL if any line will do. */
  bool (*starts_record) (IsoText line, void *context);

  /* Takes all of the lines. It runs beside other workers' calls, `apply` included. */
  void (*parse) (IsoLines *lines, guint worker, void *context);

  /* Runs alone, in the order of the text. */
  bool (*apply) (guint worker, guint64 lines_before, void *context, GError **error);
} IsoChunkReader;

bool iso_read_chunks (const IsoSource *source, const IsoChunkReader *reader, void *context,
                      IsoJob *job, GError **error);
