#include "base/vector.h"

void *
iso_vector_grow (void *data, gsize *capacity, gsize wanted, gsize element_size)
{
  *capacity = MAX (wanted, MAX (*capacity * 2, 4));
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
