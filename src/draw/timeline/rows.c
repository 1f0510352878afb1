#include "draw/timeline/rows.h"

#include "draw/boxes.h"

#define FEW_THREADS 8
#define LEVELS_AT_FIRST 48
#define GAP 4

static int
compare_costs (const void *a, const void *b, void *context)
{
  const IsoThreadLine *lines = context;

  return ISO_COMPARE (lines[*(const guint32 *) b].cost, lines[*(const guint32 *) a].cost);
}

bool *
iso_rows_choose_open (const IsoTimeline *timeline)
{
  bool *open = g_new0 (bool, timeline->analysis->profile->threads.len);
  g_auto (IsoIds) sampled = { 0 };
  gsize n_levels = 0;

  for (guint32 i = 0; i < timeline->threads.len; i++) {
    const IsoThreadLine *line = &timeline->threads.data[i];

    if (line->samples.track != NULL)
      iso_vector_push (&sampled, i);
    else
      open[line->thread] = true;
  }
  iso_vector_sort (&sampled, compare_costs, timeline->threads.data);
  for (gsize i = 0; i < sampled.len && sampled.len <= FEW_THREADS; i++) {
    const IsoThreadLine *line = &timeline->threads.data[sampled.data[i]];

    n_levels += line->depth;
    open[line->thread] = sampled.len == 1 || n_levels <= LEVELS_AT_FIRST;
  }
  return open;
}

static IsoRow *
add_row (IsoRows *rows, IsoRowKey key, IsoRowKind kind, double height)
{
  key.kind = kind;
  iso_vector_push (&rows->rows, (IsoRow){ key, rows->height, height });
  rows->height += height;
  return &iso_vector_last (&rows->rows);
}

static void
add_levels (IsoRows *rows, IsoRowKey key, IsoRowKind kind, guint32 n_levels)
{
  if (n_levels > 0)
    add_row (rows, key, kind, (double) n_levels * iso_box_height (rows->font) + GAP)->n_levels =
        n_levels;
}

static void
add_thread (IsoRows *rows, IsoRowKey key, const IsoSelection *selection, const bool *open)
{
  const IsoTimeline *timeline = rows->timeline;
  const IsoThreadLine *line = iso_rows_thread (rows, key);
  guint32 depth = line->samples.track != NULL ? line->depth : 0;
  bool hidden = !iso_selection_shows_thread (selection, line->thread);
  bool tall = !hidden && depth > 0 && timeline->threads.len <= 2 * FEW_THREADS;
  IsoRow *row = add_row (rows, key, ISO_ROW_THREAD, (tall ? 2 : 1) * rows->font.line_height + 10);

  row->hidden = hidden;
  row->can_open = !hidden && (depth > 0 || line->lanes.len > 0 || line->mark_times.len > 0);
  row->open = row->can_open && open[line->thread];

  bool details = row->open;

  add_levels (rows, key, ISO_ROW_WAITS, !hidden && line->waits.start.len > 0);
  if (!details)
    return;
  add_levels (rows, key, ISO_ROW_MARKS, line->mark_times.len > 0);
  for (gsize i = 0; i < line->lanes.len; i++) {
    key.lane = line->lanes.data[i];
    add_levels (rows, key, ISO_ROW_LANE,
                timeline->analysis->profile->lanes.data[key.lane]->rows.len);
  }
  key.lane = 0;
  add_levels (rows, key, ISO_ROW_CHART, depth);
}

IsoRows *
iso_rows_new (const IsoTimeline *timeline, const IsoSelection *selection, const bool *open,
              IsoFontSize font)
{
  IsoRows *rows = g_new0 (IsoRows, 1);

  rows->timeline = timeline;
  rows->font = font;
  for (guint32 i = 0; i < timeline->processes.len; i++) {
    const IsoProcessLine *process = &timeline->processes.data[i];
    IsoRowKey key = { .process = i };

    if (process->pid != ISO_UNKNOWN || process->name != 0 || timeline->processes.len > 1)
      add_row (rows, key, ISO_ROW_PROCESS, font.line_height + 8);
    for (key.line = 0; key.line < process->counters.len; key.line++)
      add_row (rows, key, ISO_ROW_COUNTER, 2 * font.line_height + 4);
    for (gsize j = 0; j < process->threads.len; j++) {
      key.line = process->threads.data[j];
      add_thread (rows, key, selection, open);
    }
  }
  return rows;
}

void
iso_rows_free (IsoRows *rows)
{
  iso_vector_free (&rows->rows);
  g_free (rows);
}

gsize
iso_rows_seek (const IsoRows *rows, double y)
{
  gsize index = 0;

  while (index < rows->rows.len && rows->rows.data[index].y + rows->rows.data[index].height <= y)
    index++;
  return index;
}

const IsoRow *
iso_rows_find (const IsoRows *rows, IsoRowKey key)
{
  for (gsize i = 0; i < rows->rows.len; i++) {
    if (memcmp (&rows->rows.data[i].key, &key, sizeof key) == 0)
      return &rows->rows.data[i];
  }
  return NULL;
}

IsoRowKey
iso_rows_key_of_lane (const IsoRows *rows, guint32 lane)
{
  IsoThreadId thread = rows->timeline->analysis->profile->lanes.data[lane]->thread;

  for (gsize i = 0; i < rows->rows.len; i++) {
    IsoRowKey key = rows->rows.data[i].key;

    if (key.kind == ISO_ROW_THREAD && iso_rows_thread (rows, key)->thread == thread)
      return (IsoRowKey){ ISO_ROW_LANE, key.process, key.line, lane };
  }
  return (IsoRowKey){ ISO_ROW_NONE };
}
