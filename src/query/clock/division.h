#pragma once

#include "query/clock/elapsed.h"
#include "query/clock/teamwork.h"

/* Where the selection's elapsed time went, as means of its runs. */
typedef struct {
  IsoValue elapsed;             /* unknown without times, under a filter and in a region */
  IsoValue parts[ISO_N_STATES]; /* as in IsoElapsed; unknown without states */
  IsoValue busy_processors;     /* the threads' busy time over the elapsed time */
  char *limiter;                /* the thread that others wait for, or NULL */
  IsoValue limiter_alone;       /* the share of the time in which only that one has work */
  bool starving_is_hidden;      /* a thread that was woken counts as blocked until it runs */
  IsoTime unrecorded;           /* what the parts lack of the elapsed time */
} IsoTimeDivision;

/* The other two are of the same runs, threads and range, or empty. */
IsoTimeDivision iso_time_division_new (const IsoAnalysis *analysis, const IsoElapsed *elapsed,
                                       const IsoTeamwork *teamwork);
void iso_time_division_clear (IsoTimeDivision *division);

/* "Running", "Starved" or "Blocked", and a sentence on what that means of a whole program. */
const char *iso_state_title (IsoThreadState state);
const char *iso_state_explanation (IsoThreadState state);

/* "12.0 s elapsed: 4.01 s running, …; 0.33 processors busy." NULL if nothing is known. */
char *iso_time_division_describe (const IsoTimeDivision *division);
