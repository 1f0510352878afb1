#pragma once

#include "query/clock/housekeepers.h"

/* A time in which every thread was blocked. It is the wait of the thread that was first to go on:
 * the others may only have been waiting for that one. A thread that only wakes to keep house
 * doesn't count, so a stall may be in several pieces. */
typedef struct {
  IsoThreadId thread;
  IsoStackId stack;
  IsoTime start;
  IsoTime length;
  bool alone; /* no other thread ran since it began to wait, so none can have woken it */
  bool cut;   /* the wait began before the thread was watched, or lasted to the end with others */
} IsoStall;

/* Where elapsed time went. Times are sums over the selected runs. */
typedef struct {
  IsoTime elapsed;

  /* These add up to `elapsed`: some thread was running; none was, but one was ready to; or all were
   * blocked. */
  IsoTime of_program[ISO_N_STATES];

  double of_threads[ISO_N_STATES]; /* each thread's time, added up */
  double running_beside_starved; /* of the running time, that in which another thread was starved */
  gint64 n_starvings;            /* the spans that the starved time is in */
  double crowded;       /* of the starved time, what the program's own threads were in the way of */
  guint32 n_processors; /* the most threads that ran at once for more than a moment; 0 if unknown */
  guint32 n_ready;      /* the most that were running or starved at once, likewise */
  ISO_VECTOR (IsoStall) stalls;
  bool wakes_estimated; /* as the states are */
  bool wakes_unknown;
} IsoElapsed;

/* All zeros if there are no states. `activities` may be NULL, and only bears on the stalls. */
IsoElapsed iso_elapsed_new (const IsoAnalysis *analysis, const IsoThreadStates *states,
                            const IsoActivities *activities);
void iso_elapsed_clear (IsoElapsed *elapsed);

/* Whether estimated wake-ups bear on a figure of so much blocked time, by more than a trifle. */
bool iso_blocked_time_is_estimated (const IsoElapsed *elapsed, double time);

/* The highest count that was reached or exceeded for this share of the time. `times` has the time
 * spent at each count. */
guint32 iso_sustained_count (const IsoNumbers *times, double share);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoElapsed, iso_elapsed_clear)
