#include "record/delay-meter.h"

#include "base/clock.h"
#include "base/proc.h"

#include <time.h>

#define REST_PER_WORK 100

/* Finding the processes takes longer than reading them. */
#define ROUNDS_PER_LISTING 4

/* A thread whose delay is the same as before hasn't been woken. */
static void
read_process (IsoDelayMeter *meter, guint32 pid, IsoIdMap *known)
{
  g_auto (IsoIds) tids = iso_process_threads (pid);

  for (gsize i = 0; i < tids.len; i++) {
    IsoRunDelay reading = { .delay = iso_thread_run_delay (pid, tids.data[i]), tids.data[i] };
    guint32 *mark = iso_id_map_place (known, reading.tid);

    reading.time = iso_read_clock (CLOCK_MONOTONIC);
    *mark = (guint32) reading.delay + 1;
    if (reading.delay >= 0 && *mark != iso_id_map_get (&meter->known, reading.tid))
      iso_run_delay_queue_push (meter->queue, reading);
  }
}

void
iso_delay_meter_read (IsoDelayMeter *meter)
{
  if (meter->queue == NULL)
    return;

  IsoTime before = iso_read_clock (CLOCK_THREAD_CPUTIME_ID);
  IsoIdMap known = { 0 };

  if (meter->n_rounds++ % ROUNDS_PER_LISTING == 0) {
    iso_vector_free (&meter->processes);
    meter->processes = meter->list_processes (meter->context);
  }
  for (gsize i = 0; i < meter->processes.len; i++)
    read_process (meter, meter->processes.data[i], &known);
  iso_id_map_clear (&meter->known);
  meter->known = known;
  meter->due_at = g_get_monotonic_time () +
                  (iso_read_clock (CLOCK_THREAD_CPUTIME_ID) - before) * REST_PER_WORK / 1000;
}

void
iso_delay_meter_read_if_due (IsoDelayMeter *meter)
{
  if (g_get_monotonic_time () >= meter->due_at)
    iso_delay_meter_read (meter);
}

void
iso_delay_meter_clear (IsoDelayMeter *meter)
{
  iso_vector_free (&meter->processes);
  iso_id_map_clear (&meter->known);
}
