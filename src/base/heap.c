#include "base/heap.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define HUGE_PAGE_BYTES ((gsize) 2 << 20)
#define ROOM_BYTES (16 << 20)

/* Where glibc's own threshold ends up, but it stops adapting once anything is set. */
#define OWN_MAPPING_BYTES (32 << 20)

static void
advise (void *start, gsize size)
{
  gsize into_page = (guintptr) start % sysconf (_SC_PAGESIZE);

  madvise ((char *) start - into_page, into_page + size, MADV_HUGEPAGE);
}

/* Room that is never used still counts against `ulimit`. */
void
iso_heap_init (void)
{
  struct rlimit mapped, writable;

  getrlimit (RLIMIT_AS, &mapped);
  getrlimit (RLIMIT_DATA, &writable);
  if (mapped.rlim_cur != RLIM_INFINITY || writable.rlim_cur != RLIM_INFINITY)
    return;
  mallopt (M_TOP_PAD, ROOM_BYTES);
  mallopt (M_MMAP_THRESHOLD, OWN_MAPPING_BYTES);
  mallopt (M_TRIM_THRESHOLD, 2 * OWN_MAPPING_BYTES);
}

/* A block of this size comes from the end of the heap, unless there is a hole for it. */
void
iso_heap_prefer_huge_pages (void)
{
  g_autofree void *block = g_try_malloc (HUGE_PAGE_BYTES / 2);

  if (block != NULL)
    advise (block, ROOM_BYTES);
}

/* The advice covers all of the block's pages, because a mapping that it split could no longer be
 * moved as one. */
void *
iso_prefer_huge_pages (void *block)
{
  gsize size = malloc_usable_size (block);

  if (size >= HUGE_PAGE_BYTES)
    advise (block, size);
  return block;
}
