#include "import/chrome/trace.h"

/* The last span of the row that holds the time, or -1. */
static gssize
find_in_row (const IsoSpanRow *row, IsoTime time)
{
  gssize last = (gssize) iso_lower_bound (row->start.data, row->start.len, time + 1) - 1;

  return last >= 0 && row->end.data[last] >= time ? last : -1;
}

/* How many rows hold the time. They are the first ones, since each span lies within one above. */
static guint32
count_enclosing (const IsoLane *lane, IsoTime time)
{
  guint32 low = 0, high = lane->rows.len;

  while (low < high) {
    guint32 middle = low + (high - low) / 2;

    if (find_in_row (&lane->rows.data[middle], time) >= 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* Of those that begin soonest, the outermost. It is no deeper than a child of an enclosing one. */
static bool
find_next (const IsoLane *lane, IsoTime time, IsoSpanRef *span)
{
  guint32 n_rows = MIN (count_enclosing (lane, time) + 1, lane->rows.len);
  IsoTime soonest = G_MAXINT64;

  for (guint32 depth = 0; depth < n_rows; depth++) {
    const IsoNumbers *starts = &lane->rows.data[depth].start;
    gsize next = iso_lower_bound (starts->data, starts->len, time);

    if (next < starts->len && starts->data[next] < soonest) {
      soonest = starts->data[next];
      *span = (IsoSpanRef){ span->lane, depth, next };
    }
  }
  return soonest != G_MAXINT64;
}

static bool
find_span (const IsoTrace *trace, const IsoTraceFlowStep *step, IsoSpanRef *span)
{
  span->lane = trace->threads.data[step->thread].lane;
  if (span->lane == ISO_TRACE_NO_LANE)
    return false;

  const IsoLane *lane = trace->builder->profile->lanes.data[span->lane];

  if (step->at_next)
    return find_next (lane, step->time, span);

  guint32 n_enclosing = count_enclosing (lane, step->time);

  if (n_enclosing == 0)
    return false;
  span->depth = n_enclosing - 1;
  span->index = find_in_row (&lane->rows.data[span->depth], step->time);
  return true;
}

static int
compare_steps (gconstpointer a, gconstpointer b, gpointer unused)
{
  const IsoTraceFlowStep *x = a, *y = b;

  if (x->key != y->key)
    return ISO_COMPARE (x->key, y->key);
  return x->time != y->time ? ISO_COMPARE (x->time, y->time) : ISO_COMPARE (x->arrives, y->arrives);
}

void
iso_trace_finish_flows (IsoTrace *trace)
{
  const IsoTraceFlowStep *steps = trace->flow_steps.data;
  IsoLink link = { .kind = ISO_LINK_RELATES };
  bool under_way = false;

  iso_vector_sort (&trace->flow_steps, compare_steps, NULL);
  for (gsize i = 0; i < trace->flow_steps.len; i++) {
    bool found = find_span (trace, &steps[i], &link.to);

    under_way = under_way && steps[i].key == steps[i - 1].key && !steps[i - 1].ends;
    if (found && under_way && steps[i].arrives &&
        memcmp (&link.from, &link.to, sizeof link.to) != 0)
      iso_vector_push (&trace->builder->profile->links, link);
    if (steps[i].leaves) {
      link.from = link.to;
      under_way = found;
    }
  }
}
