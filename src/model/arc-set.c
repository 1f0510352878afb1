#include "model/arc-set.h"

static void
add_costs (IsoArcSet *set, IsoNumbers *table, gsize row, const IsoCost *costs)
{
  gsize width = set->metrics.len;

  iso_vector_extend (table, (row + 1) * width);
  for (gsize i = 0; i < width; i++) {
    IsoCost *sum = &table->data[row * width + i];

    set->overflowed |= __builtin_add_overflow (*sum, costs[i], sum);
  }
}

static bool
row_has_frame (const void *frames, guint32 row, const void *frame)
{
  return ((const IsoFrameId *) frames)[row - 1] == *(const IsoFrameId *) frame;
}

void
iso_arc_set_add_self (IsoArcSet *set, IsoFrameId frame, const IsoCost *costs)
{
  /* Frames are numbered in the order in which they come, so neighbours share a cache line. */
  guint32 hash = iso_hash_mix (frame / 8) * 8 + frame % 8;
  guint32 *row =
      iso_id_hash_place (&set->frame_index, hash, row_has_frame, set->frames.data, &frame);

  if (*row == 0) {
    iso_vector_push (&set->frames, frame);
    *row = set->frames.len;
  }
  add_costs (set, &set->self_costs, *row - 1, costs);
}

void
iso_arc_set_add_call (IsoArcSet *set, IsoFrameId site, IsoFunctionId callee, gint64 calls,
                      const IsoCost *costs)
{
  guint32 *row = iso_id_map_place (&set->arc_index, iso_pair (site, callee));

  if (*row == 0) {
    iso_vector_push (&set->arcs, (IsoArc){ site, callee, 0 });
    *row = set->arcs.len;
  }

  IsoArc *arc = &set->arcs.data[*row - 1];

  set->overflowed |= __builtin_add_overflow (arc->calls, calls, &arc->calls);
  add_costs (set, &set->arc_costs, *row - 1, costs);
}

int
iso_arc_set_column (const IsoArcSet *set, IsoMetricId metric)
{
  for (gsize i = 0; i < set->metrics.len; i++) {
    if (set->metrics.data[i] == metric)
      return (int) i;
  }
  return -1;
}

void
iso_arc_set_free (IsoArcSet *set)
{
  iso_vector_free (&set->metrics);
  iso_vector_free (&set->frames);
  iso_vector_free (&set->self_costs);
  iso_vector_free (&set->arcs);
  iso_vector_free (&set->arc_costs);
  iso_vector_free (&set->jumps);
  iso_id_hash_clear (&set->frame_index);
  iso_id_map_clear (&set->arc_index);
  g_free (set);
}
