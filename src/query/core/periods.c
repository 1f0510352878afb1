#include "query/core/periods.h"

void
iso_periods_tidy (IsoPeriods *periods)
{
  gsize n = periods->len;

  for (gsize i = 1; i < n; i++) {
    if (periods->data[i].from < periods->data[i - 1].from) {
      iso_vector_merge_series (periods);
      break;
    }
  }
  periods->len = 0;
  for (gsize i = 0; i < n; i++) {
    IsoPeriod next = periods->data[i];

    if (periods->len > 0 && next.from <= iso_vector_last (periods).to)
      iso_vector_last (periods).to = MAX (iso_vector_last (periods).to, next.to);
    else if (next.from < next.to)
      periods->data[periods->len++] = next;
  }
}

gsize
iso_periods_find (const IsoPeriods *periods, IsoTime time)
{
  gsize low = 0, high = periods->len;

  while (low < high) {
    gsize middle = low + (high - low) / 2;

    if (periods->data[middle].to <= time)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

bool
iso_periods_touch (const IsoPeriods *periods, IsoTime from, IsoTime to)
{
  gsize i = iso_periods_find (periods, from);

  return i < periods->len && (periods->data[i].from < to || periods->data[i].from <= from);
}

static void
clear_within (gpointer data)
{
  IsoWithin *within = data;

  for (gsize i = 0; i < within->n_threads; i++)
    iso_vector_free (&within->threads[i]);
  g_free (within->threads);
  g_free (within->traced);
}

void
iso_within_unref (IsoWithin *within)
{
  g_atomic_rc_box_release_full (within, clear_within);
}
