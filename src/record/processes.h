#pragma once

#include "base/vector.h"

/* A process of the user's that could be recorded. */
typedef struct {
  int pid;
  char name[16];
  guint64 ticks; /* of CPU time so far */
} IsoRunningProcess;

typedef ISO_VECTOR (IsoRunningProcess) IsoRunningProcesses;

/* All but this one, those that have used most CPU time first. */
IsoRunningProcesses iso_list_running_processes (void);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoRunningProcesses, iso_vector_free)
