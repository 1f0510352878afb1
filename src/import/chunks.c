#include "import/chunks.h"

#include "base/parallel.h"
#include "base/vector.h"

#define CHUNK_SIZE ((guint64) 1 << 20)
#define PROBE_SIZE 8192

typedef struct {
  const IsoSource *source;
  const IsoChunkReader *reader;
  void *context;
  IsoJob *job;
  IsoNumbers starts; /* of each chunk, and then the end of the last */

  GMutex mutex;
  GCond turn_passed;
  gsize turn;
  guint64 n_lines; /* in the chunks that were applied */
  bool failed;
} Pipeline;

/* The start of the first record after an offset, or the end of the source. An error is left for
 * the worker that meets it again. */
static guint64
next_record (const Pipeline *pipeline, guint64 offset)
{
  const IsoChunkReader *reader = pipeline->reader;
  g_auto (IsoLines) lines = iso_lines_open (pipeline->source, offset, pipeline->source->size, NULL);
  IsoText line;

  /* No worker has started yet, and the next record is seldom far. */
  lines.capacity = PROBE_SIZE;
  while (iso_lines_next (&lines, &line) && !lines.unterminated) {
    if (lines.number > 1 &&
        (reader->starts_record == NULL || reader->starts_record (line, pipeline->context)))
      return lines.offset - (lines.unread.end - line.start);
  }
  return pipeline->source->size;
}

static bool
read_chunk (gsize chunk, guint worker, void *context, GError **error)
{
  Pipeline *pipeline = context;
  g_auto (IsoLines) lines = iso_lines_open (pipeline->source, pipeline->starts.data[chunk],
                                            pipeline->starts.data[chunk + 1], pipeline->job);

  pipeline->reader->parse (&lines, worker, pipeline->context);

  g_mutex_lock (&pipeline->mutex);

  /* Chunks start in order, so all those before this one are in some worker's hands. */
  while (pipeline->turn != chunk)
    g_cond_wait (&pipeline->turn_passed, &pipeline->mutex);

  bool ok = !pipeline->failed && iso_lines_check (&lines, error) &&
            pipeline->reader->apply (worker, pipeline->n_lines, pipeline->context, error);

  pipeline->failed = !ok;
  pipeline->n_lines += lines.number;
  pipeline->turn++;
  g_cond_broadcast (&pipeline->turn_passed);
  g_mutex_unlock (&pipeline->mutex);
  return ok;
}

bool
iso_read_chunks (const IsoSource *source, const IsoChunkReader *reader, void *context, IsoJob *job,
                 GError **error)
{
  Pipeline pipeline = { source, reader, context, job };

  for (guint64 at = 0; at < source->size; at = next_record (&pipeline, at + CHUNK_SIZE))
    iso_vector_push (&pipeline.starts, (gint64) at);
  iso_vector_push (&pipeline.starts, (gint64) source->size);
  g_mutex_init (&pipeline.mutex);
  g_cond_init (&pipeline.turn_passed);

  bool ok = iso_parallel_for (pipeline.starts.len - 1, read_chunk, &pipeline, error);

  g_cond_clear (&pipeline.turn_passed);
  g_mutex_clear (&pipeline.mutex);
  iso_vector_free (&pipeline.starts);
  return ok;
}
