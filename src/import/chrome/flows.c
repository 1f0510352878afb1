#include "import/chrome/trace.h"

typedef struct {
  IsoNumbers times; /* ascending */
  ISO_VECTOR (IsoSpanRef) spans;
} Beginnings;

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

static IsoTime
start_of (const IsoLane *lane, const IsoSpanRef *span)
{
  return lane->rows.data[span->depth].start.data[span->index];
}

static int
compare_starts (gconstpointer a, gconstpointer b, gpointer lane)
{
  return ISO_COMPARE (start_of (lane, a), start_of (lane, b));
}

/* Of those that begin together, the outermost comes first. */
static void
list_beginnings (Beginnings *beginnings, const IsoLane *lane, guint32 lane_index)
{
  for (guint32 depth = 0; depth < lane->rows.len; depth++) {
    for (guint32 i = 0; i < lane->rows.data[depth].start.len; i++)
      iso_vector_push (&beginnings->spans, (IsoSpanRef){ lane_index, depth, i });
  }
  iso_vector_sort (&beginnings->spans, compare_starts, lane);
  for (gsize i = 0; i < beginnings->spans.len; i++)
    iso_vector_push (&beginnings->times, start_of (lane, &beginnings->spans.data[i]));
}

static bool
find_next (Beginnings *beginnings, const IsoLane *lane, IsoTime time, IsoSpanRef *span)
{
  if (beginnings->spans.len == 0)
    list_beginnings (beginnings, lane, span->lane);

  gsize next = iso_lower_bound (beginnings->times.data, beginnings->times.len, time);

  if (next < beginnings->spans.len)
    *span = beginnings->spans.data[next];
  return next < beginnings->spans.len;
}

/* `beginnings` has an entry for each thread, which is filled when it is first needed. */
static bool
find_span (const IsoTrace *trace, Beginnings *beginnings, const IsoTraceFlowStep *step,
           IsoSpanRef *span)
{
  span->lane = trace->threads.data[step->thread].lane;
  if (span->lane == ISO_TRACE_NO_LANE)
    return false;

  const IsoLane *lane = trace->builder->profile->lanes.data[span->lane];

  if (step->at_next)
    return find_next (&beginnings[step->thread], lane, step->time, span);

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
  g_autofree Beginnings *beginnings = g_new0 (Beginnings, trace->threads.len);
  bool under_way = false;

  iso_vector_sort (&trace->flow_steps, compare_steps, NULL);
  for (gsize i = 0; i < trace->flow_steps.len; i++) {
    bool found = find_span (trace, beginnings, &steps[i], &link.to);

    under_way = under_way && steps[i].key == steps[i - 1].key && !steps[i - 1].ends;
    if (found && under_way && steps[i].arrives &&
        memcmp (&link.from, &link.to, sizeof link.to) != 0)
      iso_vector_push (&trace->builder->profile->links, link);
    if (steps[i].leaves) {
      link.from = link.to;
      under_way = found;
    }
  }
  for (gsize i = 0; i < trace->threads.len; i++) {
    iso_vector_free (&beginnings[i].times);
    iso_vector_free (&beginnings[i].spans);
  }
}
