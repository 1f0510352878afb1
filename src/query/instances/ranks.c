#include "query/instances/ranks.h"

#define FEWEST_FOR_OUTLIERS 5

/* Moves the values below the pivot to the front, and counts them. It has no branch to mispredict.
 */
static gsize
partition (IsoTime *values, gsize n, IsoTime pivot)
{
  gsize n_below = 0;

  for (gsize i = 0; i < n; i++) {
    IsoTime value = values[i];

    values[i] = values[n_below];
    values[n_below] = value;
    n_below += value < pivot;
  }
  return n_below;
}

/* Moves the k-th smallest value to values[k], with none larger before it. */
static void
select_nth (IsoTime *values, gsize n, gsize k)
{
  for (guint64 seed = 1;; seed++) {
    IsoTime pivot = values[iso_hash_mix (seed) % n];
    gsize done = partition (values, n, pivot);

    if (k < done) {
      n = done;
      continue;
    }
    if (done == 0 && k < (done = partition (values, n, pivot + 1)))
      return;
    values += done;
    n -= done;
    k -= done;
  }
}

IsoTime
iso_lengths_nth (IsoTime *values, gsize n, gsize k)
{
  select_nth (values, n, k);
  return values[k];
}

IsoTime
iso_lengths_median (IsoTime *values, gsize n)
{
  select_nth (values, n, n / 2);
  if (n % 2 == 1)
    return values[n / 2];

  IsoTime below = values[0];

  for (gsize i = 1; i < n / 2; i++)
    below = MAX (below, values[i]);
  return (below + values[n / 2]) / 2;
}

IsoTime
iso_lengths_outlier_limit (IsoTime *lengths, gsize n)
{
  if (n < FEWEST_FOR_OUTLIERS)
    return G_MAXINT64;

  IsoTime median = iso_lengths_median (lengths, n);
  gsize half = n / 2; /* the shorter ones now come first */
  IsoTime low = iso_lengths_nth (lengths, half, n / 4);
  IsoTime high = iso_lengths_nth (lengths + half, n - half, n - 1 - n / 4 - half);

  return MAX (2 * median, high + MIN (3 * (high - low), G_MAXINT64 - high));
}
