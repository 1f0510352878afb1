#include "import/run-delays.h"

void
iso_run_delay_queue_push (IsoRunDelayQueue *queue, IsoRunDelay reading)
{
  g_mutex_lock (&queue->mutex);
  iso_vector_push (&queue->readings, reading);
  g_mutex_unlock (&queue->mutex);
}

static int
compare_readings (gconstpointer a, gconstpointer b, gpointer unused)
{
  const IsoRunDelay *x = a, *y = b;

  return x->tid != y->tid ? ISO_COMPARE (x->tid, y->tid) : ISO_COMPARE (x->time, y->time);
}

void
iso_run_delay_queue_take (IsoRunDelayQueue *queue, IsoRunDelays *all)
{
  g_mutex_lock (&queue->mutex);
  IsoRunDelays new = queue->readings;
  queue->readings = (IsoRunDelays){ 0 };
  g_mutex_unlock (&queue->mutex);

  gsize n_old = all->len;

  iso_vector_sort (&new, compare_readings, NULL);
  iso_vector_extend (all, n_old + new.len);
  for (gsize n = all->len; new.len > 0;)
    all->data[--n] = n_old > 0 && all->data[n_old - 1].tid > iso_vector_last (&new).tid
                         ? all->data[--n_old]
                         : new.data[--new.len];
  iso_vector_free (&new);
}

void
iso_run_delay_queue_clear (IsoRunDelayQueue *queue)
{
  iso_vector_free (&queue->readings);
}

void
iso_run_delays_trim (IsoRunDelays *all, IsoTime from)
{
  gsize n_kept = 0;

  for (gsize i = 0; i < all->len; i++) {
    all->data[n_kept] = all->data[i];
    n_kept += all->data[i].time >= from;
  }
  all->len = n_kept;
}
