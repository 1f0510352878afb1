#pragma once

#include "base/vector.h"
#include "model/vocabulary.h"

/* A thread's switches don't say when it was woken, only when it got a processor again. But the
 * kernel adds up how long each thread has been ready without one, which it calls its run delay, and
 * shows that to any user. */

typedef struct {
  IsoTime time; /* on the recording's clock */
  IsoTime delay;
  guint32 tid;
} IsoRunDelay;

typedef ISO_VECTOR (IsoRunDelay) IsoRunDelays;

/* Readings on their way from one thread to another. All zeros is an empty one. */
typedef struct {
  GMutex mutex;
  IsoRunDelays readings;
} IsoRunDelayQueue;

void iso_run_delay_queue_push (IsoRunDelayQueue *queue, IsoRunDelay reading);

/* Moves them to `all`, which is in order of thread and time. */
void iso_run_delay_queue_take (IsoRunDelayQueue *queue, IsoRunDelays *all);
void iso_run_delay_queue_clear (IsoRunDelayQueue *queue);

/* Drops the readings before that time. */
void iso_run_delays_trim (IsoRunDelays *all, IsoTime from);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoRunDelayQueue, iso_run_delay_queue_clear)
