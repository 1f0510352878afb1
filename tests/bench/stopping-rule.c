/* The error rates of bench's stopping rule, over more trials than could be run for real.
 *
 * Without arguments it makes up the pairs. Given what `bench --format json` wrote for an unchanged
 * program, it replays those pairs in their order, from each of them in turn. */

#include "support/pair-trials.h"
#include "support/programs.h"

#define SIMULATED_TRIALS 4000

static const struct {
  double ratio;
  double budget;
} cases[] = { { 1, 10 }, { 1, 30 }, { 1.02, 10 }, { 1.1, 30 } };

typedef struct {
  IsoTimedPairs pairs;
  guint start;
} Replay;

static IsoTimedPair
replayed_pair (gpointer context, guint index)
{
  const Replay *replay = context;

  return replay->pairs.data[(replay->start + index) % replay->pairs.len];
}

static gint64
time_at (json_object *report, const char *kind, gsize pair, int side)
{
  g_autofree char *path = g_strdup_printf ("/times/%s/%zu/%d", kind, pair, side);

  return number_at (report, path);
}

static IsoTiming
timing_at (json_object *report, gsize pair, int side)
{
  return (IsoTiming){ time_at (report, "elapsed", pair, side), time_at (report, "cpu", pair, side),
                      .unstarved = time_at (report, "unstarved", pair, side) };
}

static void
add_pairs (IsoTimedPairs *pairs, const char *path)
{
  g_autofree char *text = read_file (path);
  g_autoptr (json_object) report = parse_json (text);

  for (gsize i = 0; i < length_at (report, "/times/cpu"); i++)
    iso_vector_push (pairs,
                     (IsoTimedPair){ { timing_at (report, i, 1), timing_at (report, i, 0) } });
}

static void
print_tally (const char *name, gsize which, const PairTally *tally)
{
  double n = tally->n_trials;

  printf (
      "%s, ratio %g in %g s, %u trials: called changed %.1f%%, slower %.1f%%, both intervals held "
      "%.1f%%, %.0f pairs\n",
      name, cases[which].ratio, cases[which].budget, tally->n_trials, tally->n_changed * 100 / n,
      tally->n_slower * 100 / n, tally->n_covered * 100 / n, tally->n_pairs / n);
}

static void
simulate (const char *name, double cpu_noise)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  NoisyMachine machine = { random, cpu_noise, 0.2, 2.5 };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    PairTally tally = { 0 };

    while (tally.n_trials < SIMULATED_TRIALS)
      pair_trial (noisy_pair, &machine, cases[i].ratio, cases[i].budget, &tally);
    print_tally (name, i, &tally);
  }
}

int
main (int argc, char **argv)
{
  Replay replay = { 0 };

  if (argc == 1) {
    simulate ("CPU time within 0.5%", 0.005);
    simulate ("CPU time within 8%", 0.08);
  }
  for (int i = 1; i < argc; i++)
    add_pairs (&replay.pairs, argv[i]);
  for (gsize i = 0; replay.pairs.len > 0 && i < G_N_ELEMENTS (cases); i++) {
    PairTally tally = { 0 };

    for (replay.start = 0; replay.start < replay.pairs.len; replay.start++)
      pair_trial (replayed_pair, &replay, cases[i].ratio, cases[i].budget, &tally);
    print_tally ("replayed", i, &tally);
  }
  iso_vector_free (&replay.pairs);
  return 0;
}
