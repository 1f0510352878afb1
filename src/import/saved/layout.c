#include "import/saved/layout.h"

#include "base/limits.h"

#define ALL_METRIC_FLAGS (ISO_METRIC_LAST_FLAG * 2 - 1)

/* Each of these is a column's coding and bounds. */
#define ANY(coding) coding, G_MININT64, G_MAXINT64
#define UP_TO(max) ISO_SAVED_PLAIN, 0, max
#define STRING ISO_SAVED_STRING, 0, G_MAXUINT32
#define TIME ISO_SAVED_STEPS, 0, ISO_MAX_COST
#define ROW_OF(vector, first, coding) coding, first, (gint64) (vector).len - 1
#define METRIC ROW_OF (profile->metrics, 0, ISO_SAVED_PLAIN)
#define THREAD ROW_OF (profile->threads, 0, ISO_SAVED_PLAIN)
#define RUN ROW_OF (profile->runs, 0, ISO_SAVED_PLAIN)
#define FILE_OR_NONE ROW_OF (profile->files, 0, ISO_SAVED_PLAIN)
#define FRAME ROW_OF (profile->frames, 1, ISO_SAVED_STEPS)
#define CONTEXT ISO_SAVED_STEPS, 0, (gint64) set->contexts.len

#define COLUMN(first, stride, n_rows, ...)                                                         \
  codec->column (                                                                                  \
      codec, &(IsoSavedColumn){ (char *) &(first), sizeof (first), stride, n_rows, __VA_ARGS__ })

#define VALUE(value, ...) COLUMN (value, 0, 1, __VA_ARGS__)

/* The number of rows that follow the first `n_blank`, which aren't saved. */
#define ROWS(vector, n_blank)                                                                      \
  do {                                                                                             \
    gsize n_rows_ = codec->count (codec, (vector).len - (n_blank), sizeof *(vector).data);         \
    iso_vector_extend (&(vector), (n_blank) + n_rows_);                                            \
  } while (0)

#define FIELD(vector, n_blank, field, ...)                                                         \
  do {                                                                                             \
    if ((vector).len > (n_blank))                                                                  \
      COLUMN ((vector).data[n_blank] field, sizeof *(vector).data, (vector).len - (n_blank),       \
              __VA_ARGS__);                                                                        \
  } while (0)

/* A vector of numbers, with its length. */
#define LIST(vector, ...)                                                                          \
  do {                                                                                             \
    ROWS (vector, 0);                                                                              \
    FIELD (vector, 0, , __VA_ARGS__);                                                              \
  } while (0)

/* A vector of pointers, whose rows a reader allocates as it reaches them. */
#define EACH(vector, transfer)                                                                     \
  do {                                                                                             \
    gsize n_items_ = codec->count (codec, (vector).len, sizeof **(vector).data);                   \
    for (gsize i = 0; i < n_items_ && !codec->failed; i++) {                                       \
      if (i == (vector).len)                                                                       \
        iso_vector_push (&(vector), g_malloc0 (sizeof **(vector).data));                           \
      transfer (codec, profile, (vector).data[i]);                                                 \
    }                                                                                              \
  } while (0)

static void
transfer_description (IsoSavedCodec *codec, IsoProfile *profile)
{
  VALUE (profile->format, STRING);
  VALUE (profile->command, STRING);
  VALUE (profile->recorded_at, ANY (ISO_SAVED_PLAIN));
  if (codec->version == 1)
    VALUE (codec->old.duration, TIME);

  ROWS (profile->problems, 0);
  FIELD (profile->problems, 0, .message, STRING);
  FIELD (profile->problems, 0, .cure, STRING);
  FIELD (profile->problems, 0, .share, ANY (ISO_SAVED_PLAIN));

  ROWS (profile->facts, 0);
  FIELD (profile->facts, 0, .label, STRING);
  FIELD (profile->facts, 0, .value, STRING);
}

/* A module's `binary` is left out: it is true only on the machine and at the time of reading. */
static void
transfer_code (IsoSavedCodec *codec, IsoProfile *profile)
{
  ROWS (profile->modules, 1);
  FIELD (profile->modules, 1, .path, STRING);
  FIELD (profile->modules, 1, .build_id, STRING);
  FIELD (profile->modules, 1, .kind, UP_TO (ISO_MODULE_CATEGORY));
  FIELD (profile->modules, 1, .modified, ANY (ISO_SAVED_PLAIN));
  if (codec->version >= 2)
    FIELD (profile->modules, 1, .build_flags, STRING);

  ROWS (profile->files, 1);
  FIELD (profile->files, 1, .path, STRING);
  FIELD (profile->files, 1, .md5, STRING);
  FIELD (profile->files, 1, .earlier, UP_TO (true));
  FIELD (profile->files, 1, .twin, FILE_OR_NONE);
  for (IsoFileId file = 1; file < profile->files.len; file++)
    codec->text (codec, file);

  ROWS (profile->functions, 1);
  FIELD (profile->functions, 1, .name, STRING);
  FIELD (profile->functions, 1, .module, ROW_OF (profile->modules, 0, ISO_SAVED_PLAIN));
  FIELD (profile->functions, 1, .file, FILE_OR_NONE);
  FIELD (profile->functions, 1, .line, UP_TO (G_MAXUINT32));
  if (codec->version >= 2)
    FIELD (profile->functions, 1, .earlier_name, STRING);

  ROWS (profile->frames, 1);
  FIELD (profile->frames, 1, .address, ANY (ISO_SAVED_STEPS));
  FIELD (profile->frames, 1, .function, ROW_OF (profile->functions, 1, ISO_SAVED_STEPS));
  FIELD (profile->frames, 1, .file, FILE_OR_NONE);
  FIELD (profile->frames, 1, .line, ISO_SAVED_STEPS, 0, G_MAXUINT32);
  FIELD (profile->frames, 1, .inlined, UP_TO (true));
  if (codec->version >= 2)
    FIELD (profile->frames, 1, .unoptimized, UP_TO (true));
  if (codec->version >= 2)
    FIELD (profile->frames, 1, .inferred, UP_TO (true));

  ROWS (profile->stacks.parent, 1);
  FIELD (profile->stacks.parent, 1, , ISO_SAVED_PARENT, 0, G_MAXUINT32);
  ROWS (profile->stacks.frame, 1);
  FIELD (profile->stacks.frame, 1, , ROW_OF (profile->frames, 1, ISO_SAVED_PLAIN));
}

static void
transfer_runs (IsoSavedCodec *codec, IsoProfile *profile)
{
  ROWS (profile->runs, 0);
  FIELD (profile->runs, 0, .side, UP_TO (ISO_BEFORE));
  FIELD (profile->runs, 0, .number, ISO_SAVED_PLAIN, 1, G_MAXUINT16);
  FIELD (profile->runs, 0, .label, STRING);
  FIELD (profile->runs, 0, .command, STRING);
  FIELD (profile->runs, 0, .build_flags, STRING);
  FIELD (profile->runs, 0, .duration, UP_TO (ISO_MAX_COST));
  FIELD (profile->runs, 0, .clock_origin, ANY (ISO_SAVED_PLAIN));
  FIELD (profile->runs, 0, .elapsed, ANY (ISO_SAVED_PLAIN));
  FIELD (profile->runs, 0, .cpu_time, ANY (ISO_SAVED_PLAIN));
  FIELD (profile->runs, 0, .peak_memory, ANY (ISO_SAVED_PLAIN));
  FIELD (profile->runs, 0, .arithmetic_pace, UP_TO (ISO_MAX_COST));
  FIELD (profile->runs, 0, .memory_pace, UP_TO (ISO_MAX_COST));
  FIELD (profile->runs, 0, .pace_elapsed, UP_TO (ISO_MAX_COST));
  FIELD (profile->runs, 0, .lost_share, ANY (ISO_SAVED_PLAIN));
  FIELD (profile->runs, 0, .partial, UP_TO (true));
  FIELD (profile->runs, 0, .instance, UP_TO (true));
}

static void
transfer_pairs (IsoSavedCodec *codec, IsoProfile *profile)
{
  ROWS (profile->pairs, 0);
  for (IsoSide side = ISO_AFTER; side <= ISO_BEFORE; side++) {
    FIELD (profile->pairs, 0, .side[side].elapsed, UP_TO (ISO_MAX_COST));
    FIELD (profile->pairs, 0, .side[side].cpu_time, UP_TO (ISO_MAX_COST));
    FIELD (profile->pairs, 0, .side[side].peak_memory, UP_TO (ISO_MAX_COST));
    FIELD (profile->pairs, 0, .side[side].unstarved, ANY (ISO_SAVED_PLAIN));
  }
}

static void
transfer_metrics (IsoSavedCodec *codec, IsoProfile *profile)
{
  ROWS (profile->metrics, 0);
  FIELD (profile->metrics, 0, .name, STRING);
  FIELD (profile->metrics, 0, .description, STRING);
  FIELD (profile->metrics, 0, .unit, UP_TO (ISO_UNIT_BYTES));
  FIELD (profile->metrics, 0, .evidence, UP_TO (ISO_EVIDENCE_ARCS));
  FIELD (profile->metrics, 0, .flags, UP_TO (ALL_METRIC_FLAGS));
  FIELD (profile->metrics, 0, .scale, ISO_SAVED_PLAIN, 1, ISO_MAX_COST);
  if (codec->version == 1) {
    iso_vector_extend (&codec->old.metrics, profile->metrics.len);
    FIELD (codec->old.metrics, 0, .baseline, UP_TO (ISO_NO_METRIC));
    FIELD (codec->old.metrics, 0, .arithmetic_pace, UP_TO (ISO_MAX_COST));
    FIELD (codec->old.metrics, 0, .memory_pace, UP_TO (ISO_MAX_COST));
  } else {
    FIELD (profile->metrics, 0, .event, UP_TO (ISO_N_EVENTS - 1));
    FIELD (profile->metrics, 0, .plain_name, STRING);
    FIELD (profile->metrics, 0, .processor, STRING);
    FIELD (profile->metrics, 0, .span_overhead, UP_TO (G_MAXINT32));
  }
  for (IsoMetricId id = 0; id < profile->metrics.len; id++) {
    IsoMetric *metric = &profile->metrics.data[id];

    ROWS (metric->terms, 0);
    FIELD (metric->terms, 0, .metric, METRIC);
    FIELD (metric->terms, 0, .coefficient, ISO_SAVED_PLAIN, -ISO_MAX_COST, ISO_MAX_COST);
    if (codec->version == 1)
      continue;
    ROWS (metric->measurements, 0);
    FIELD (metric->measurements, 0, .run, RUN);
    FIELD (metric->measurements, 0, .flags, UP_TO (ALL_METRIC_FLAGS));
  }
  VALUE (profile->default_metric, METRIC);
}

static void
transfer_threads (IsoSavedCodec *codec, IsoProfile *profile)
{
  ROWS (profile->threads, 0);
  FIELD (profile->threads, 0, .pid, ANY (ISO_SAVED_STEPS));
  FIELD (profile->threads, 0, .tid, ANY (ISO_SAVED_STEPS));
  FIELD (profile->threads, 0, .part, UP_TO (G_MAXUINT32));
  FIELD (profile->threads, 0, .run,
         UP_TO (codec->version == 1 ? G_MAXUINT16 : (gint64) profile->runs.len - 1));
  FIELD (profile->threads, 0, .name, STRING);
  FIELD (profile->threads, 0, .process_name, STRING);
  if (codec->version == 1)
    return;
  FIELD (profile->threads, 0, .stage, UP_TO (G_MAXUINT32));
  FIELD (profile->threads, 0, .origin, STRING);
  FIELD (profile->threads, 0, .watched_from, TIME);
  FIELD (profile->threads, 0, .watched_to, TIME);

  ROWS (profile->processes, 0);
  FIELD (profile->processes, 0, .pid, ANY (ISO_SAVED_STEPS));
  FIELD (profile->processes, 0, .parent, UP_TO ((gint64) profile->processes.len));
  FIELD (profile->processes, 0, .name, STRING);
  FIELD (profile->processes, 0, .arguments, STRING);
  FIELD (profile->threads, 0, .process, UP_TO ((gint64) profile->processes.len));

  ROWS (profile->wakes, 0);
  FIELD (profile->wakes, 0, .time, TIME);
  FIELD (profile->wakes, 0, .woken, THREAD);
  FIELD (profile->wakes, 0, .waker, THREAD);
  FIELD (profile->wakes, 0, .stack, ROW_OF (profile->stacks.parent, 0, ISO_SAVED_PLAIN));
}

static void
transfer_track (IsoSavedCodec *codec, IsoProfile *profile, IsoTrack *track)
{
  VALUE (track->thread, THREAD);
  VALUE (track->metric, METRIC);
  LIST (track->time, TIME);
  LIST (track->stack, ROW_OF (profile->stacks.parent, 0, ISO_SAVED_PLAIN));
  LIST (track->weight, ANY (ISO_SAVED_STEPS));
  if (codec->version >= 2)
    LIST (track->processor, UP_TO (G_MAXUINT32));
}

static void
transfer_details (IsoSavedCodec *codec, IsoProfile *profile)
{
  ROWS (profile->details, 1);
  FIELD (profile->details, 1, .arguments, STRING);
  FIELD (profile->details, 1, .unfinished, UP_TO (true));
  FIELD (profile->details, 1, .skipped, UP_TO (ISO_MAX_COST));
  for (IsoOffload offload = 0; offload < ISO_N_OFFLOADS; offload++)
    FIELD (profile->details, 1, .offloaded[offload], ANY (ISO_SAVED_PLAIN));
  if (codec->version >= 2)
    FIELD (profile->details, 1, .call_stack, ROW_OF (profile->stacks.parent, 0, ISO_SAVED_PLAIN));
}

static void
transfer_lane (IsoSavedCodec *codec, IsoProfile *profile, IsoLane *lane)
{
  VALUE (lane->thread, THREAD);
  VALUE (lane->metric, UP_TO (ISO_NO_METRIC));
  VALUE (lane->name, STRING);
  ROWS (lane->rows, 0);
  for (gsize depth = 0; depth < lane->rows.len; depth++) {
    IsoSpanRow *row = &lane->rows.data[depth];

    LIST (row->start, TIME);
    LIST (row->end, TIME);
    LIST (row->stack, ROW_OF (profile->stacks.parent, 1, ISO_SAVED_PLAIN));
    LIST (row->detail, ROW_OF (profile->details, 0, ISO_SAVED_STEPS));
  }
}

static void
transfer_contexts (IsoSavedCodec *codec, IsoProfile *profile, IsoArcSet *set)
{
  VALUE (set->has_levels, UP_TO (true));
  ROWS (set->contexts, 0);
  FIELD (set->contexts, 0, .callers, ANY (ISO_SAVED_PLAIN));
  FIELD (set->contexts, 0, .n_callers, UP_TO (G_MAXUINT32));
  FIELD (set->contexts, 0, .level, UP_TO (ISO_LEVEL_UNKNOWN));
  FIELD (set->contexts, 0, .piece, UP_TO (true));
  FIELD (set->contexts, 0, .pool, UP_TO (true));
  LIST (set->frame_contexts, CONTEXT);
  FIELD (set->arcs, 0, .from, CONTEXT);
  FIELD (set->arcs, 0, .to, CONTEXT);
  ROWS (set->members, 0);
  FIELD (set->members, 0, .function, ROW_OF (profile->functions, 1, ISO_SAVED_STEPS));
  FIELD (set->members, 0, .context, CONTEXT);
  FIELD (set->members, 0, .pool, CONTEXT);
  LIST (set->member_costs, ANY (ISO_SAVED_PLAIN));
}

static void
transfer_arc_set (IsoSavedCodec *codec, IsoProfile *profile, IsoArcSet *set)
{
  VALUE (set->thread, THREAD);
  LIST (set->metrics, METRIC);
  LIST (set->frames, FRAME);
  LIST (set->self_costs, ANY (ISO_SAVED_PLAIN));

  ROWS (set->arcs, 0);
  FIELD (set->arcs, 0, .site, FRAME);
  FIELD (set->arcs, 0, .callee, ROW_OF (profile->functions, 1, ISO_SAVED_PLAIN));
  FIELD (set->arcs, 0, .calls, ANY (ISO_SAVED_PLAIN));
  LIST (set->arc_costs, ANY (ISO_SAVED_PLAIN));
  if (codec->version >= 2)
    transfer_contexts (codec, profile, set);

  ROWS (set->jumps, 0);
  FIELD (set->jumps, 0, .from, FRAME);
  FIELD (set->jumps, 0, .to, FRAME);
  FIELD (set->jumps, 0, .executed, ANY (ISO_SAVED_PLAIN));
  FIELD (set->jumps, 0, .taken, ANY (ISO_SAVED_PLAIN));
  FIELD (set->jumps, 0, .conditional, UP_TO (true));
}

static void
transfer_links (IsoSavedCodec *codec, IsoProfile *profile)
{
  ROWS (profile->links, 0);
  FIELD (profile->links, 0, .from.lane, ROW_OF (profile->lanes, 0, ISO_SAVED_PLAIN));
  FIELD (profile->links, 0, .from.depth, UP_TO (G_MAXUINT32));
  FIELD (profile->links, 0, .from.index, ISO_SAVED_STEPS, 0, G_MAXUINT32);
  FIELD (profile->links, 0, .to.lane, ROW_OF (profile->lanes, 0, ISO_SAVED_PLAIN));
  FIELD (profile->links, 0, .to.depth, UP_TO (G_MAXUINT32));
  FIELD (profile->links, 0, .to.index, ISO_SAVED_STEPS, 0, G_MAXUINT32);
  FIELD (profile->links, 0, .kind, UP_TO (ISO_LINK_RELATES));
}

static void
transfer_marks_and_counters (IsoSavedCodec *codec, IsoProfile *profile)
{
  ROWS (profile->marks, 0);
  FIELD (profile->marks, 0, .time, TIME);
  FIELD (profile->marks, 0, .thread, THREAD);
  FIELD (profile->marks, 0, .name, STRING);
  FIELD (profile->marks, 0, .arguments, STRING);

  ROWS (profile->counters, 0);
  FIELD (profile->counters, 0, .pid, ANY (ISO_SAVED_PLAIN));
  FIELD (profile->counters, 0, .name, STRING);
  if (codec->version >= 2)
    FIELD (profile->counters, 0, .run, RUN);
  for (gsize i = 0; i < profile->counters.len; i++) {
    LIST (profile->counters.data[i].time, TIME);
    LIST (profile->counters.data[i].value, ANY (ISO_SAVED_PLAIN));
  }
}

void
iso_saved_transfer (IsoSavedCodec *codec, IsoProfile *profile)
{
  transfer_description (codec, profile);
  transfer_code (codec, profile);
  if (codec->version >= 2) {
    transfer_runs (codec, profile);
    transfer_pairs (codec, profile);
  }
  transfer_metrics (codec, profile);
  transfer_threads (codec, profile);
  EACH (profile->tracks, transfer_track);
  transfer_details (codec, profile);
  EACH (profile->lanes, transfer_lane);
  EACH (profile->arc_sets, transfer_arc_set);
  transfer_links (codec, profile);
  transfer_marks_and_counters (codec, profile);
}
