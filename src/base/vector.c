#include "base/vector.h"

/* The kernel moves a block of this size without copying it, so small steps cost nothing. */
#define LARGE_BYTES ((gsize) 32 << 20)

void *
iso_vector_grow (void *data, gsize *capacity, gsize wanted, gsize element_size)
{
  gsize step = *capacity * element_size < LARGE_BYTES ? MAX (*capacity, 4) : *capacity / 4;

  *capacity = MAX (wanted, *capacity + step);
  return g_realloc_n (data, *capacity, element_size);
}

void
iso_vector_free (void *vector)
{
  ISO_VECTOR (void) untyped;

  memcpy (&untyped, vector, sizeof untyped);
  g_free (untyped.data);
  memset (vector, 0, sizeof untyped);
}

gsize
iso_lower_bound (const gint64 *values, gsize n, gint64 wanted)
{
  gsize low = 0;

  while (low < n) {
    gsize middle = low + (n - low) / 2;

    if (values[middle] < wanted)
      low = middle + 1;
    else
      n = middle;
  }
  return low;
}
