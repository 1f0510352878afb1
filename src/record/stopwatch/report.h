#pragma once

#include <stdint.h>

/* `isotherm-stopwatch [NAME=VALUE…] PROGRAM [ARGUMENT…]` runs a program once, and writes one of
 * these to ISO_STOPWATCH_FD. SIGTERM kills the program with all that it started.
 *
 * It is a program of its own, with libc alone, because Linux counts towards a child the memory of
 * the process that it was forked from, and the time that it takes to let go of that. */
#define ISO_STOPWATCH_FD 62

typedef struct {
  int64_t elapsed; /* in nanoseconds */
  int64_t cpu_time;
  int64_t peak_memory;   /* in bytes, of the largest process */
  int64_t main_cpu_time; /* of the program's first thread; 0 if the kernel doesn't tell */
  int64_t main_starved;  /* for how long that was ready and had no processor */
  int32_t status;        /* as wait () gives it */
  int32_t start_error;   /* an errno, if it couldn't be started */
  int32_t outlived;      /* by processes that it started, whose CPU time is missing */
  int32_t unused;
} IsoStopwatchReport;
