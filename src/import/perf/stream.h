#pragma once

#include "import/load.h"
#include "import/run-delays.h"
#include "model/builder.h"
#include "native/debuginfod.h"

/* A perf recording that is read as it arrives, in the format that perf writes to a pipe. Copies of
 * stacks are unwound and dropped. One thread uses it at a time. */
typedef struct IsoPerfStream IsoPerfStream;

/* For a process that has ended before it could be asked. `find` may be NULL, and may return that.
 */
typedef struct {
  char *(*find) (void *context, guint32 pid, const char *name);
  void *context;
} IsoPerfArgumentFinder;

/* When perf began and ceased to watch processes that were running already, on the recording's
 * clock; 0 until it has. No record tells that, if they were idle then. */
typedef struct {
  _Atomic IsoTime from;
  _Atomic IsoTime to;
} IsoPerfAttachment;

typedef struct {
  const char *name;           /* for messages */
  const IsoLoadOptions *load; /* may be NULL */
  IsoTime keep_last;          /* if not 0, what is older than this may be dropped */
  bool starts_at_exec;        /* perf watched a process that had yet to become the program */
  IsoDebuginfod *debuginfod;  /* for the files that are missing; may be NULL */
  IsoPerfArgumentFinder argument_finder;
  IsoRunDelayQueue *run_delays;  /* of the recorded threads; may be NULL */
  IsoPerfAttachment *attachment; /* may be NULL */
} IsoPerfStreamOptions;

#define ISO_PERF_PIPE_HEADER_SIZE 16

/* Whether these first ISO_PERF_PIPE_HEADER_SIZE bytes start such a stream. */
bool iso_perf_is_stream (const void *head);

/* What the options point to is borrowed. */
IsoPerfStream *iso_perf_stream_new (const IsoPerfStreamOptions *options);
void iso_perf_stream_free (IsoPerfStream *stream);

/* Takes the next bytes, which may end anywhere. */
bool iso_perf_stream_feed (IsoPerfStream *stream, const void *bytes, gsize length, GError **error);

/* Unwinds and names the samples that no record to come can bear on. If the writer is `idle`, that
 * is all of them. */
bool iso_perf_stream_catch_up (IsoPerfStream *stream, bool idle, GError **error);

/* What has been unwound so far, in a builder that is ready to be finished. NULL until there is a
 * sample. */
IsoBuilder *iso_perf_stream_snapshot (IsoPerfStream *stream);

/* The same for all of it, with or without samples. Only iso_perf_stream_free () may follow. */
IsoBuilder *iso_perf_stream_end (IsoPerfStream *stream, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoPerfStream, iso_perf_stream_free)
