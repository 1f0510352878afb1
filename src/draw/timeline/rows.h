#pragma once

#include "draw/typesetter.h"
#include "query/timeline/timeline.h"

typedef enum {
  ISO_ROW_NONE,
  ISO_ROW_PROCESS,
  ISO_ROW_COUNTER,
  ISO_ROW_THREAD, /* its name and activity; the kinds below belong to it */
  ISO_ROW_WAITS,
  ISO_ROW_MARKS,
  ISO_ROW_CHART, /* its samples' stacks in time order */
  ISO_ROW_LANE,
} IsoRowKind;

/* What a row shows. It finds the row again after threads are opened, closed or hidden. */
typedef struct {
  IsoRowKind kind;
  guint32 process;
  guint32 line; /* of the timeline's threads, or of the process's counters */
  guint32 lane;
} IsoRowKey;

typedef struct {
  IsoRowKey key;
  double y;
  double height;
  guint32 n_levels; /* of boxes */
  bool hidden;      /* these three are for a thread */
  bool can_open;
  bool open;
} IsoRow;

/* A timeline from top to bottom. It borrows the timeline. */
typedef struct {
  const IsoTimeline *timeline;
  IsoFontSize font;
  ISO_VECTOR (IsoRow) rows;
  double height;
} IsoRows;

/* For each thread of the profile, whether it starts open: as many as stay easy to take in. */
bool *iso_rows_choose_open (const IsoTimeline *timeline);

IsoRows *iso_rows_new (const IsoTimeline *timeline, const IsoSelection *selection, const bool *open,
                       IsoFontSize font);
void iso_rows_free (IsoRows *rows);

/* The first row that ends below `y`; their number if there is none. */
gsize iso_rows_seek (const IsoRows *rows, double y);

/* NULL if it isn't there. */
const IsoRow *iso_rows_find (const IsoRows *rows, IsoRowKey key);

/* The key of a lane's row, whether that is there or not. */
IsoRowKey iso_rows_key_of_lane (const IsoRows *rows, guint32 lane);

static inline const IsoThreadLine *
iso_rows_thread (const IsoRows *rows, IsoRowKey key)
{
  return &rows->timeline->threads.data[key.line];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoRows, iso_rows_free)
