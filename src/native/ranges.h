#pragma once

#include "base/key-sort.h"
#include "base/vector.h"

/* Sorting and searching for arrays of any struct whose first member is a guint64, its start. */

#define iso_vector_sort_starts(vector)                                                             \
  iso_sort_by_first ((vector)->data, (vector)->len, sizeof *(vector)->data)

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
