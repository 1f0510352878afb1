#pragma once

#include "base/vector.h"

/* What /proc says about a running process. */

typedef struct {
  int pid;
  int parent;
  char name[16];
  bool ended;        /* and is yet to be waited for */
  gint64 cpu_time;   /* in nanoseconds, like the next */
  gint64 started_at; /* Unix time, to within a clock tick */
} IsoProcessStatus;

/* False if there is no such process. */
bool iso_process_status (int pid, IsoProcessStatus *status);

/* Its command line as one would type it; NULL if it has none. */
char *iso_process_arguments (int pid);

/* The same from words that each end in a NUL. It changes them, and needs one byte after them. */
char *iso_quote_arguments (char *text, gsize length);

/* The id of its thread that goes by this one in its own namespace; 0 if it has none. */
guint32 iso_process_find_thread (guint32 pid, guint32 own_id);

/* All that are running. */
IsoIds iso_list_processes (void);

IsoIds iso_process_threads (guint32 pid);

/* How long the thread has been ready to run without a processor, in nanoseconds since it started;
 * negative if that isn't known. */
gint64 iso_thread_run_delay (guint32 pid, guint32 tid);

/* The children of all of its threads. */
IsoIds iso_process_children (int pid);

/* Its id as it sees it, which is another in a container. */
guint32 iso_process_own_id (guint32 pid);

/* The folder that is "/" to it. */
char *iso_process_root (guint32 pid);

/* Where the file may be that it mapped from this path, even if that has been deleted since. */
GStrv iso_process_file_candidates (guint32 pid, const char *path);
