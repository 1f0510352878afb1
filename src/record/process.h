#pragma once

#include "record/invocation.h"

typedef enum {
  ISO_STREAMS_SHARED,   /* the program has our terminal, and gets its Ctrl+C */
  ISO_STREAMS_DIVERTED, /* the same, but its output goes to standard error */
  ISO_STREAMS_CAPTURED, /* it has no input, and a process group of its own */
} IsoStreams;

typedef void (*IsoOutputFunc) (void *context, const char *bytes, gsize length);

/* A program that is watched while it runs. From a Flatpak, it runs on the host.
 *
 * It is told to end if the thread that started it does. */
typedef struct {
  GPid pid;
  int output; /* -1 unless it is captured */
  bool grouped;
  int status; /* as wait () gives it, once it has ended */
} IsoProcess;

/* The program gets `control` as ISO_CONTROL_FD, unless that is -1. */
bool iso_process_start (IsoProcess *process, const IsoInvocation *invocation, IsoStreams streams,
                        int control, GError **error);

/* Waits a moment, and passes on what the program wrote. Call it until it returns false: then the
 * program has ended, and there is nothing to free. */
bool iso_process_watch (IsoProcess *process, IsoOutputFunc func, void *context);

void iso_process_signal (const IsoProcess *process, int number);

/* The program's first child; 0 if it has none, or that can't be seen. */
GPid iso_process_child (const IsoProcess *process);

/* How a process ended, such as "exit status 3". */
char *iso_describe_status (int status);
