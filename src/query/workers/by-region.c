#include "query/workers/by-region.h"

typedef struct {
  const IsoLane *lane;
  IsoIds spans; /* at each depth, the one that was last found */
} Cursor;

/* The first span that ends after the time. Samples come in order, so it is mostly just after the
 * one that was `last` found. */
static gsize
find_span (const IsoSpanRow *row, IsoTime time, gsize last)
{
  const IsoTime *ends = row->end.data;
  gsize first = last > 0 && ends[last - 1] > time ? 0 : last, reach = 4;

  while (first + reach < row->end.len && ends[first + reach - 1] <= time)
    reach *= 4;
  return first + iso_lower_bound (ends + first, MIN (reach, row->end.len - first), time + 1);
}

static IsoStackId
region_at (Cursor *cursor, IsoTime time)
{
  IsoStackId stack = 0;

  for (gsize depth = 0; cursor->lane != NULL && depth < cursor->lane->rows.len; depth++) {
    const IsoSpanRow *row = &cursor->lane->rows.data[depth];

    iso_vector_extend (&cursor->spans, depth + 1);

    gsize i = cursor->spans.data[depth] = find_span (row, time, cursor->spans.data[depth]);

    if (i == row->end.len || row->start.data[i] > time)
      break;
    stack = row->stack.data[i];
  }
  return stack;
}

void
iso_group_by_region (IsoStackEditor *editor, guint32 *const *callers)
{
  const IsoProfile *profile = editor->recorded;
  g_autofree Cursor *cursors = g_new0 (Cursor, profile->threads.len);

  /* Joining has grafted some of these stacks from other roots. */
  iso_id_map_clear (&editor->grafts);
  for (gsize i = 0; i < profile->lanes.len; i++) {
    const IsoLane *lane = profile->lanes.data[i];

    Cursor *cursor = &cursors[lane->thread];

    if (cursor->lane == NULL || (cursor->lane->name != 0 && lane->name == 0))
      cursor->lane = lane;
  }
  for (gsize index = 0; profile->lanes.len > 0 && index < profile->tracks.len; index++) {
    const IsoTrack *track = profile->tracks.data[index];
    IsoStackId *stacks = iso_stack_editor_track (editor, index);

    for (gsize i = 0; i < track->time.len; i++) {
      IsoStackId region = region_at (&cursors[track->thread], track->time.data[i]);

      if (region == 0 && callers[index] != NULL && callers[index][i] != 0)
        region = region_at (&cursors[callers[index][i] - 1], track->time.data[i]);
      if (region != 0)
        stacks[i] = iso_stack_editor_graft (editor, region, stacks[i], 0);
    }
  }
  for (IsoThreadId id = 0; id < profile->threads.len; id++)
    iso_vector_free (&cursors[id].spans);
}
