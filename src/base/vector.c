#include "base/vector.h"

#include "base/heap.h"

/* The kernel moves a block of this size without copying it, so small steps cost nothing. */
#define LARGE_BYTES ((gsize) 32 << 20)

void *
iso_vector_grow (void *data, gsize *capacity, gsize wanted, gsize element_size)
{
  gsize step = *capacity * element_size < LARGE_BYTES ? MAX (*capacity, 4) : *capacity / 4;

  *capacity = MAX (wanted, *capacity + step);
  return iso_prefer_huge_pages (g_realloc_n (data, *capacity, element_size));
}

void
iso_vector_free (void *vector)
{
  ISO_VECTOR (void) untyped;

  memcpy (&untyped, vector, sizeof untyped);
  g_free (untyped.data);
  memset (vector, 0, sizeof untyped);
}

static gint64
key_of (const char *element)
{
  return *(const gint64 *) element;
}

static const char *
end_of_series (const char *at, const char *end, gsize size)
{
  while (at < end && (at += size) < end && key_of (at - size) <= key_of (at))
    ;
  return at;
}

/* Merges each series with the next. Returns how many are left. */
static gsize
merge_pairs (const char *from, const char *end, char *to, gsize size)
{
  gsize n_series = 0;

  for (; from < end; n_series++) {
    const char *middle = end_of_series (from, end, size), *second = middle;
    const char *stop = end_of_series (middle, end, size);

    while (from < middle || second < stop) {
      const char *start = from;

      while (from < middle && (second == stop || key_of (from) <= key_of (second)))
        from += size;
      to = mempcpy (to, start, from - start);
      start = second;
      while (second < stop && (from == middle || key_of (second) < key_of (from)))
        second += size;
      to = mempcpy (to, start, second - start);
    }
    from = stop;
  }
  return n_series;
}

void
iso_merge_series (void *elements, gsize n, gsize element_size)
{
  gsize size = n * element_size;
  g_autofree char *spare = g_malloc (size);
  char *sides[] = { elements, spare };
  bool in_spare = false;

  for (gsize n_series = n; n_series > 1; in_spare = !in_spare)
    n_series =
        merge_pairs (sides[in_spare], sides[in_spare] + size, sides[!in_spare], element_size);
  if (in_spare)
    memcpy (elements, spare, size);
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
