#include "query/compare/paired.h"

#include "query/compare/statistics.h"

#include <math.h>

/* Elapsed time and CPU time may each be wrong with half of one chance in twenty. Each look uses up
 * a little of that, and the end of the budget gets the rest. */
#define CHANCE_OF_ERROR 0.025
#define CHANCE_PER_LOOK 0.001

static const guint32 looks[] = { 12, 18, 27, 40, 60, 90, 135, 200, 300, 450 };

/* These two are logarithms of ratios. Two copies of one program can differ by the first, through
 * where their pages lie. An interval within the second says that nothing changed. */
#define PLACEMENT_MARGIN 0.002
#define NEGLIGIBLE 0.005

/* A sign that elapsed time doesn't follow CPU time need not be sure, to be heeded. */
#define CHANCE_OF_A_HINT 0.05

bool
iso_pairs_is_look (guint32 n_pairs)
{
  for (gsize i = 0; i < G_N_ELEMENTS (looks); i++) {
    if (looks[i] == n_pairs)
      return true;
  }
  return false;
}

static double
chance_at (guint32 n_pairs)
{
  double chance = CHANCE_OF_ERROR;

  for (gsize i = 0; i < G_N_ELEMENTS (looks) && looks[i] < n_pairs; i++)
    chance -= CHANCE_PER_LOOK;
  return iso_pairs_is_look (n_pairs) ? CHANCE_PER_LOOK : chance;
}

static gint64
field_of (const IsoTimedPair *pair, IsoSide side, glong offset)
{
  return G_STRUCT_MEMBER (gint64, &pair->side[side], offset);
}

static IsoChange
judge (const IsoTimedPairs *pairs, glong offset, double chance)
{
  g_autofree double *gaps = g_new (double, pairs->len), *levels = g_new (double, pairs->len);
  IsoInterval interval;

  for (gsize i = 0; i < pairs->len; i++) {
    gint64 before = field_of (&pairs->data[i], ISO_BEFORE, offset),
           after = field_of (&pairs->data[i], ISO_AFTER, offset);

    if (before <= 0 || after <= 0)
      return iso_change_unknown ();
    gaps[i] = log ((double) after / (double) before);
    levels[i] = sqrt ((double) after * (double) before);
  }

  double gap = iso_locate (gaps, pairs->len, chance, &interval);
  double level = iso_median (levels, pairs->len);

  return (IsoChange){
    iso_value_time (llround (level / exp (gap / 2))),
    iso_value_time (llround (level * exp (gap / 2))),
    { exp (interval.low - PLACEMENT_MARGIN), exp (interval.high + PLACEMENT_MARGIN) },
    .knows_noise = pairs->len > 1,
  };
}

static IsoValue
typical_memory (const IsoTimedPairs *pairs, IsoSide side)
{
  g_autofree double *peaks = g_new (double, pairs->len);

  for (gsize i = 0; i < pairs->len; i++) {
    if (pairs->data[i].side[side].peak_memory == ISO_UNKNOWN)
      return iso_value_unknown ();
    peaks[i] = (double) pairs->data[i].side[side].peak_memory;
  }
  return iso_value (round (iso_median (peaks, pairs->len)), ISO_UNIT_BYTES);
}

static double
typical_starving (const IsoTimedPairs *pairs, IsoSide side)
{
  g_autofree double *shares = g_new (double, pairs->len);
  gsize n = 0;

  for (gsize i = 0; i < pairs->len; i++) {
    const IsoTiming *timing = &pairs->data[i].side[side];

    if (timing->unstarved > 0 && timing->elapsed > 0)
      shares[n++] = 1 - (double) timing->unstarved / (double) timing->elapsed;
  }
  return n * 2 > pairs->len ? iso_median (shares, n) : NAN;
}

/* A run now and then may seem to have had more threads, when it is very short. */
static bool
cpu_tells_speed (const IsoTimedPairs *pairs, const IsoChange *cpu_time)
{
  g_auto (IsoTimedPairs) serial = { 0 };

  for (gsize i = 0; i < pairs->len; i++) {
    if (MIN (pairs->data[i].side[ISO_BEFORE].unstarved, pairs->data[i].side[ISO_AFTER].unstarved) >
        0)
      iso_vector_push (&serial, pairs->data[i]);
  }
  if (serial.len * 2 <= pairs->len || !iso_change_is_known (cpu_time))
    return false;

  IsoChange unstarved = judge (&serial, G_STRUCT_OFFSET (IsoTiming, unstarved), CHANCE_OF_A_HINT);
  double ratio = iso_change_ratio (cpu_time);

  return (unstarved.interval.low <= ratio && ratio <= unstarved.interval.high) ||
         iso_change_is_followed (cpu_time, iso_change_ratio (&unstarved));
}

IsoPairedVerdict
iso_paired_verdict (const IsoTimedPairs *pairs)
{
  double chance = chance_at (pairs->len);
  IsoPairedVerdict verdict = {
    pairs->len,
    judge (pairs, G_STRUCT_OFFSET (IsoTiming, elapsed), chance),
    judge (pairs, G_STRUCT_OFFSET (IsoTiming, cpu_time), chance),
    { typical_memory (pairs, ISO_AFTER), typical_memory (pairs, ISO_BEFORE) },
    { typical_starving (pairs, ISO_AFTER), typical_starving (pairs, ISO_BEFORE) },
  };

  verdict.cpu_tells_speed = cpu_tells_speed (pairs, &verdict.cpu_time);
  verdict.outcome =
      iso_overall_outcome (&verdict.elapsed, &verdict.cpu_time, verdict.cpu_tells_speed);
  return verdict;
}

/* It changed, and by how much is known to within half. */
static bool
is_clear (const IsoChange *change)
{
  return iso_change_outcome (change) != ISO_NO_CHANGE &&
         log (change->interval.high / change->interval.low) <=
             fabs (log (iso_change_ratio (change)));
}

static bool
is_negligible (const IsoChange *change)
{
  return change->interval.low >= exp (-NEGLIGIBLE) && change->interval.high <= exp (NEGLIGIBLE);
}

static bool
is_under (const IsoChange *change, double limit)
{
  return isinf (limit) || change->interval.high <= 1 + limit / 100;
}

bool
iso_pairs_suffice (const IsoTimedPairs *pairs, IsoRiseLimits limits)
{
  if (!iso_pairs_is_look (pairs->len))
    return false;

  IsoPairedVerdict verdict = iso_paired_verdict (pairs);
  const IsoChange *elapsed = &verdict.elapsed, *cpu_time = &verdict.cpu_time;
  bool answered = is_clear (elapsed) ||
                  (is_clear (cpu_time) ? is_negligible (elapsed) || verdict.cpu_tells_speed
                                       : is_negligible (elapsed) && is_negligible (cpu_time));

  if (isinf (limits.elapsed) && isinf (limits.cost))
    return answered;
  if (is_under (elapsed, limits.elapsed) && is_under (cpu_time, limits.cost))
    return true;
  return answered && (elapsed->interval.low > 1 + limits.elapsed / 100 ||
                      cpu_time->interval.low > 1 + limits.cost / 100);
}
