#pragma once

#include "base/vector.h"

/* Sorting and searching for arrays of any struct whose first member is a guint64, its start. */

static inline int
iso_compare_starts (gconstpointer a, gconstpointer b, gpointer unused)
{
  return ISO_COMPARE (*(const guint64 *) a, *(const guint64 *) b);
}

/* How many of the n ascending elements start at or before `point`. */
static inline gsize
iso_count_starts (const void *elements, gsize n, gsize element_size, guint64 point)
{
  gsize low = 0;

  while (low < n) {
    gsize middle = low + (n - low) / 2;

    if (*(const guint64 *) ((const char *) elements + middle * element_size) <= point)
      low = middle + 1;
    else
      n = middle;
  }
  return low;
}

#define iso_vector_count_starts(vector, point)                                                     \
  iso_count_starts ((vector)->data, (vector)->len, sizeof *(vector)->data, point)
