#pragma once

#include "base/id-hash.h"
#include "import/run-delays.h"

/* Reads the run delays of some processes' threads again and again, with a hundredth of a processor
 * at most. */
typedef struct {
  IsoRunDelayQueue *queue;
  IsoIds (*list_processes) (void *context);
  void *context;

  IsoIds processes;
  IsoIdMap known; /* the low bits of each thread's last reading, plus one */
  guint n_rounds;
  gint64 due_at; /* monotonic */
} IsoDelayMeter;

/* Does nothing without a queue. */
void iso_delay_meter_read (IsoDelayMeter *meter);
void iso_delay_meter_read_if_due (IsoDelayMeter *meter);
void iso_delay_meter_clear (IsoDelayMeter *meter);
