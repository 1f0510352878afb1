#include "support/pair-trials.h"

#include <math.h>

static bool
holds (const IsoChange *change, double ratio)
{
  return change->interval.low <= ratio && ratio <= change->interval.high;
}

void
pair_trial (PairSource source, gpointer context, double ratio, double budget, PairTally *tally)
{
  g_auto (IsoTimedPairs) pairs = { 0 };
  double spent = 0;

  do {
    IsoTimedPair pair = source (context, pairs.len);
    IsoTiming *after = &pair.side[ISO_AFTER];

    after->elapsed = llround ((double) after->elapsed * ratio);
    after->cpu_time = llround ((double) after->cpu_time * ratio);
    after->unstarved = llround ((double) MAX (after->unstarved, 0) * ratio);
    spent += (double) (after->elapsed + pair.side[ISO_BEFORE].elapsed) / 1e9;
    iso_vector_push (&pairs, pair);
  } while (iso_pairs_is_look (pairs.len)
               ? !iso_pairs_suffice (&pairs, (IsoRiseLimits){ INFINITY, INFINITY })
               : pairs.len < ISO_MAX_PAIRS && spent * (1 + 2.0 / (double) pairs.len) <= budget);

  IsoPairedVerdict verdict = iso_paired_verdict (&pairs);
  IsoOutcome outcome = verdict.outcome;

  tally->n_trials++;
  tally->n_changed += outcome != ISO_NO_CHANGE;
  tally->n_slower += outcome == ISO_SLOWER;
  tally->n_covered += holds (&verdict.elapsed, ratio) && holds (&verdict.cpu_time, ratio);
  tally->n_pairs += pairs.len;
}

static double
normal (GRand *random)
{
  return sqrt (-2 * log (1 - g_rand_double (random))) * cos (2 * G_PI * g_rand_double (random));
}

IsoTimedPair
noisy_pair (gpointer context, guint index)
{
  NoisyMachine *machine = context;
  bool before_leads = g_rand_boolean (machine->random);
  IsoTimedPair pair;
  for (int turn = 0; turn < 2; turn++) {
    double disturbance = g_rand_int_range (machine->random, 0, 20) == 0 ? 3 : 1;

    machine->pace = 0.98 * machine->pace + machine->cpu_noise / 2 * normal (machine->random);

    double cpu_time =
        1e8 * exp (machine->pace +
                   machine->cpu_noise * (disturbance * normal (machine->random) + turn / 2.0));
    double elapsed =
        cpu_time * machine->crowding * exp (machine->elapsed_noise * normal (machine->random));

    pair.side[before_leads ^ turn] =
        (IsoTiming){ llround (elapsed), llround (cpu_time), .unstarved = llround (cpu_time) };
  }
  return pair;
}
