#include "query/workers/handovers.h"

struct IsoHandovers {
  ISO_VECTOR (IsoHandover) all;
  guint32 cursor; /* how many had begun at the time that was last asked for */
};

static int
compare_handovers (gconstpointer a, gconstpointer b, gpointer unused)
{
  const IsoHandover *x = a, *y = b;

  if (x->worker != y->worker)
    return ISO_COMPARE (x->worker, y->worker);
  return x->start != y->start ? ISO_COMPARE (x->start, y->start) : ISO_COMPARE (y->end, x->end);
}

/* From the row `latest` - 1 outwards, the first that lasts past the time, plus one. */
static guint32
still_open (const IsoHandovers *self, guint32 latest, IsoThreadId worker, IsoTime time)
{
  if (latest == 0 || self->all.data[latest - 1].worker != worker)
    return 0;
  while (latest != 0 && self->all.data[latest - 1].end <= time)
    latest = self->all.data[latest - 1].outer;
  return latest;
}

IsoHandovers *
iso_handovers_new (const IsoProfile *profile)
{
  IsoHandovers *self = g_new0 (IsoHandovers, 1);

  for (gsize i = 0; i < profile->links.len; i++) {
    const IsoLink *link = &profile->links.data[i];
    const IsoLane *lane = profile->lanes.data[link->to.lane];
    const IsoSpanRow *row = &lane->rows.data[link->to.depth];

    if (link->kind == ISO_LINK_STARTS)
      iso_vector_push (&self->all,
                       (IsoHandover){ row->start.data[link->to.index],
                                      row->end.data[link->to.index], lane->thread, link->from });
  }
  iso_vector_sort (&self->all, compare_handovers, NULL);
  for (guint32 i = 0; i < self->all.len; i++)
    self->all.data[i].outer =
        still_open (self, i, self->all.data[i].worker, self->all.data[i].start);
  return self;
}

void
iso_handovers_free (IsoHandovers *self)
{
  iso_vector_free (&self->all);
  g_free (self);
}

static bool
has_begun (const IsoHandovers *self, guint32 row, IsoThreadId worker, IsoTime time)
{
  const IsoHandover *at = &self->all.data[row];

  return at->worker != worker ? at->worker < worker : at->start <= time;
}

const IsoHandover *
iso_handovers_find (IsoHandovers *self, IsoThreadId worker, IsoTime time)
{
  guint32 low = self->cursor, high = self->cursor;

  if (low > 0 && !has_begun (self, low - 1, worker, time))
    low = 0;
  if (high < self->all.len && has_begun (self, high, worker, time))
    high = self->all.len;
  while (low < high) {
    guint32 middle = low + (high - low) / 2;

    if (has_begun (self, middle, worker, time))
      low = middle + 1;
    else
      high = middle;
  }
  self->cursor = low;

  guint32 found = still_open (self, low, worker, time);

  return found != 0 ? &self->all.data[found - 1] : NULL;
}
