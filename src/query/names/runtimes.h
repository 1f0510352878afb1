#pragma once

#include "model/profile.h"

/* What the functions of runtimes and system libraries do, known by their names and modules. A
 * function may be of several kinds, and most are of none. */
typedef enum {
  ISO_RUNTIME_SYSTEM = 1 << 0,       /* the kernel, the loader, and the C and C++ libraries */
  ISO_RUNTIME_THREAD_START = 1 << 1, /* at the root of a new thread's stack */

  /* Parallel runtimes: OpenMP, TBB and OpenCV's pool. */
  ISO_RUNTIME_SCHEDULER = 1 << 2, /* hands work out, or waits for some; it does none itself */
  ISO_RUNTIME_WRAPPER = 1 << 3,   /* between a scheduler and the work, which may be inlined in it */
  ISO_RUNTIME_POOL_LIBRARY = 1 << 4, /* unnamed, in a library that has both a pool and real work */
  ISO_RUNTIME_FORK = 1 << 5,         /* the call by which a program starts parallel work */
  ISO_RUNTIME_BARRIER = 1 << 6,      /* waits for the other threads of a team */
  ISO_RUNTIME_STAND_IN = 1 << 7,     /* the collector, in front of their entry points */
  ISO_RUNTIME_FILL = 1 << 8,         /* what a compiler makes of a loop, so a body may jump there */
} IsoRuntimeKind;

/* IsoRuntimeKind flags for each function of the profile. */
guint32 *iso_runtime_kinds_new (const IsoProfile *profile);

/* Whether it is in a library that does nothing but run others' work on threads. */
bool iso_function_only_schedules (const IsoProfile *profile, IsoFunctionId function);

/* Whether a stack with this at its root is the dynamic loader's, before the program begins. */
bool iso_function_starts_loader (const IsoProfile *profile, IsoFunctionId function);

/* Whether a compiler made the function out of the body of an OpenMP construct. */
bool iso_name_is_outlined (const char *name);

/* The name of the function that such a body was written in; NULL if its own doesn't tell. */
char *iso_outlined_owner_name (const char *name);
