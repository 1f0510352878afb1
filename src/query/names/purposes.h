#pragma once

#include "model/profile.h"

/* What a program is doing while it is inside one of the functions of the C and C++ libraries, of
 * OpenCV or of the kernel. runtimes.h has the functions that hand work to threads. */
typedef enum {
  ISO_PURPOSE_NONE,
  ISO_PURPOSE_ALLOCATION,
  ISO_PURPOSE_COPYING,
  ISO_PURPOSE_MATH,
  ISO_PURPOSE_PAGE_FAULT,
  ISO_PURPOSE_LOCK,
  ISO_PURPOSE_SPINNING,
  ISO_PURPOSE_TRACING,
  ISO_PURPOSE_SLEEP,
  ISO_PURPOSE_FILE, /* or a pipe, a terminal or a socket: read () doesn't tell */
  ISO_PURPOSE_SOCKET,
  ISO_PURPOSE_EVENT,   /* waits for any of several files or sockets, or for a signal */
  ISO_PURPOSE_THREAD,  /* waits for another thread */
  ISO_PURPOSE_PROCESS, /* waits for a child */
  ISO_PURPOSE_INTERRUPT,
  ISO_N_PURPOSES
} IsoPurpose;

/* The user's `own` code may have a `log` or a `read` too, so there only reserved names count. */
IsoPurpose iso_function_purpose (const IsoProfile *profile, IsoFunctionId id, bool own);

/* It counts in the total of the code that it happened to meet, but that code didn't call it. */
bool iso_function_is_interrupt (const IsoProfile *profile, IsoFunctionId id);

/* Whether it is where the kernel puts a thread to sleep for another, or wakes one. */
bool iso_function_is_futex (const IsoProfile *profile, IsoFunctionId id);

/* The purpose of a stack, from that of its callers and that of its last function. The outer one
 * stands unless the inner says more: a copy that meets a page fault is spent on the fault. */
IsoPurpose iso_purpose_refine (IsoPurpose outer, IsoPurpose inner);

/* The name as a program would write it: "memmove" for "__memmove_avx_unaligned_erms". */
char *iso_public_name (const char *name);

/* For a row that stands for a call with all that the library does for it. That is the function's
 * own name, unless it is the dynamic loader's start, a page fault's handler, or the C library's
 * inner name for another. */
const char *iso_name_of_call (const IsoProfile *profile, IsoFunctionId function);

/* What to put after such a function's own name, such as "for fopen"; NULL for any other. */
const char *iso_function_tag (const IsoProfile *profile, IsoFunctionId function);

/* Whether the name, such as "xmalloc" or "luaM_free_", is that of a layer over an allocator. */
bool iso_name_wraps_allocator (const char *name);

/* Whether a function for allocation or for locks is one that frees or unlocks. */
bool iso_name_gives_back (const char *name);
