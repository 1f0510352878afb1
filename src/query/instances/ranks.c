#include "query/instances/ranks.h"

#include "base/key-sort.h"

#define FEWEST_FOR_OUTLIERS 5

/* Two groups of lengths are apart if one's shortest is this many times the other's longest. */
#define GAP 1.25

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

/* A limit that cuts through a group of like lengths would mark some of them by chance. So it moves
 * down to the gap beneath the group, if that is no lower than `floor`. */
static IsoTime
move_to_gap (IsoTime *lengths, gsize n, IsoTime floor, IsoTime limit)
{
  gsize first = partition (lengths, n, floor + 1);
  gsize end = first + partition (lengths + first, n - first, limit + 1);
  IsoTime below = 0, above = G_MAXINT64;

  if (end == n || end == first)
    return limit;
  for (gsize i = 0; i < first; i++)
    below = MAX (below, lengths[i]);
  for (gsize i = end; i < n; i++)
    above = MIN (above, lengths[i]);
  iso_sort_by_first (lengths + first, end - first, sizeof *lengths);
  for (gsize i = end; i >= first; above = lengths[--i]) {
    IsoTime next = i > first ? lengths[i - 1] : below;

    if ((double) above >= GAP * (double) next)
      return i == end ? limit : next + (above - next) / 2;
  }
  return limit;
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

  IsoTime limit = MAX (2 * median, high + MIN (3 * (high - low), G_MAXINT64 - 1 - high));

  return move_to_gap (lengths, n, MAX (median + median / 2, high), limit);
}
