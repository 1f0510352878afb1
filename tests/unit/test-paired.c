#include "export/bench-report.h"
#include "query/compare/statistics.h"
#include "support/pair-trials.h"
#include "support/programs.h"

#include <math.h>

/* The expected values are those of printed tables. */
static void
test_quantiles (void)
{
  g_assert_cmpfloat_with_epsilon (iso_normal_quantile (0.05), 1.960, 1e-3);
  g_assert_cmpfloat_with_epsilon (iso_normal_quantile (0.001), 3.291, 1e-3);
  g_assert_cmpfloat_with_epsilon (iso_student_quantile (0.05, 1), 12.706, 1e-3);
  g_assert_cmpfloat_with_epsilon (iso_student_quantile (0.05, 2), 4.303, 1e-3);
  g_assert_cmpfloat_with_epsilon (iso_student_quantile (0.01, 5), 4.032, 1e-3);
  g_assert_cmpfloat_with_epsilon (iso_student_quantile (0.05, 30), 2.042, 1e-3);
}

/* Of 8 values, the table's critical rank sum at 5% is 3. So the interval runs from the fourth
 * lowest mean of two to the fourth highest: 1, 1.5, 2, 2 and 100, 53.5, 53, 52.5. */
static void
test_the_signed_rank_interval (void)
{
  IsoInterval interval;
  double centre = iso_locate ((double[]){ 1, 2, 3, 4, 5, 6, 7, 100 }, 8, 0.05, &interval);

  g_assert_cmpfloat (centre, ==, 4.5);
  g_assert_cmpfloat (interval.low, ==, 2);
  g_assert_cmpfloat (interval.high, ==, 52.5);

  iso_locate ((double[]){ 9, 10, 11 }, 3, 0.05, &interval);
  g_assert_cmpfloat_with_epsilon (interval.high, 10 + 4.303 / sqrt (3), 1e-3);
  iso_locate ((double[]){ 9 }, 1, 0.05, &interval);
  g_assert_true (isinf (interval.low) && isinf (interval.high));
}

static PairTally
simulate (double cpu_noise, double ratio, double budget, guint n_trials)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (20);
  NoisyMachine machine = { random, cpu_noise, 0.2, 2.5 };
  PairTally tally = { 0 };

  while (tally.n_trials < n_trials)
    pair_trial (noisy_pair, &machine, ratio, budget, &tally);
  return tally;
}

static void
test_an_unchanged_program_is_rarely_called_changed (void)
{
  g_assert_cmpuint (simulate (0.05, 1, 2, 1000).n_changed, <=, 50);
  g_assert_cmpuint (simulate (0.05, 1, 25, 600).n_changed, <=, 30);
}

static void
test_a_change_is_found_and_its_interval_holds (void)
{
  PairTally steady = simulate (0.005, 1.02, 10, 400), scattered = simulate (0.08, 1.1, 30, 400);

  g_assert_cmpuint (steady.n_slower, >=, 360);
  g_assert_cmpuint (steady.n_covered, >=, 380);
  g_assert_cmpuint (scattered.n_slower, >=, 360);
  g_assert_cmpuint (scattered.n_covered, >=, 380);
}

/* Of a program with one thread. The ratios are off by a repeating −1%, 0 and +1%, times `noise`,
 * which comes from waiting for a processor. */
static IsoTimedPairs
make_pairs (guint n, double elapsed, double cpu_time, double noise)
{
  IsoTimedPairs pairs = { 0 };

  for (guint i = 0; i < n; i++) {
    double off = (i % 3 - 1.0) / 100;

    iso_vector_push (&pairs,
                     (IsoTimedPair){ { { llround (1e8 * elapsed * exp (off * noise)),
                                         llround (1e8 * cpu_time * exp (off / 10)),
                                         .unstarved = llround (1e8 * elapsed * exp (off / 10)) },
                                       { 100000000, 100000000, .unstarved = 100000000 } } });
  }
  return pairs;
}

static bool
suffice (guint n, double elapsed, double cpu_time, double noise, double limit)
{
  g_auto (IsoTimedPairs) pairs = make_pairs (n, elapsed, cpu_time, noise);

  return iso_pairs_suffice (&pairs, (IsoRiseLimits){ limit, limit });
}

static void
test_timing_ends_only_on_a_clear_answer (void)
{
  g_assert_true (suffice (12, 1.02, 1.02, 30, INFINITY));
  g_assert_false (suffice (13, 1.02, 1.02, 30, INFINITY));
  g_assert_true (suffice (12, 1, 1, 0.1, INFINITY));
  g_assert_false (suffice (12, 1, 1, 30, INFINITY));

  /* More CPU time is not the answer while the elapsed time may be falling. */
  g_assert_false (suffice (12, 0.8, 1.02, 30, INFINITY));

  g_assert_true (suffice (12, 1.02, 1.02, 1, 5));
  g_assert_false (suffice (12, 1.05, 1.05, 1, 5));
  g_assert_true (suffice (12, 1.1, 1.1, 30, 5));
}

static void
assert_outcome (double elapsed, double cpu_time, double noise, const char *expected)
{
  g_auto (IsoTimedPairs) pairs = make_pairs (15, elapsed, cpu_time, noise);
  IsoPairedVerdict verdict = iso_paired_verdict (&pairs);
  g_autofree char *outcome = iso_paired_outcome (&verdict);

  g_assert_cmpstr (outcome, ==, expected);
}

static void
test_the_words_say_when_the_times_part (void)
{
  assert_outcome (1, 1, 1, "No detectable change");
  assert_outcome (1.02, 1.02, 30, "1.020× slower");
  assert_outcome (0.97, 1.02, 30,
                  "No detectable change in elapsed time, using 1.020× more CPU time");
  assert_outcome (0.5, 0.5, 1, "2.00× faster");
  assert_outcome (0.5, 1, 1, "2.00× faster, using the same CPU time");
  assert_outcome (0.5, 1.3, 1, "2.00× faster, using 1.30× more CPU time");
  assert_outcome (1, 0.95, 10, "No detectable change in elapsed time, using 1.05× less CPU time");
  assert_outcome (1, 0.5, 1, "The same elapsed time, using 2.00× less CPU time");

  g_auto (IsoTimedPairs) two = make_pairs (2, 0.3, 0.3, 30);

  two.data[0].side[ISO_AFTER].cpu_time *= 2;

  IsoPairedVerdict verdict = iso_paired_verdict (&two);
  g_autofree char *outcome = iso_paired_outcome (&verdict);

  g_assert_cmpstr (outcome, ==, "Too noisy to tell");
}

/* Two threads do 110 ms of work in place of one's 100 ms, so an idle machine would take 55 ms. This
 * one is so busy that a run takes between 0.4 and 1.6 times as long as the earlier program's. */
static void
test_more_threads_are_not_slower_for_their_cpu_time (void)
{
  g_auto (IsoTimedPairs) pairs = make_pairs (12, 0.8, 1.1, 70);

  for (gsize i = 0; i < pairs.len; i++)
    pairs.data[i].side[ISO_AFTER].unstarved = ISO_UNKNOWN;

  IsoPairedVerdict verdict = iso_paired_verdict (&pairs);
  g_autofree char *outcome = iso_paired_outcome (&verdict);

  g_assert_cmpint (verdict.outcome, ==, ISO_NO_CHANGE);
  g_assert_cmpstr (outcome, ==, "Elapsed time too noisy to tell, using 1.10× more CPU time");
  g_assert_false (iso_pairs_suffice (&pairs, (IsoRiseLimits){ INFINITY, INFINITY }));
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/paired/quantiles", test_quantiles);
  g_test_add_func ("/paired/the-signed-rank-interval", test_the_signed_rank_interval);
  g_test_add_func ("/paired/an-unchanged-program-is-rarely-called-changed",
                   test_an_unchanged_program_is_rarely_called_changed);
  g_test_add_func ("/paired/a-change-is-found-and-its-interval-holds",
                   test_a_change_is_found_and_its_interval_holds);
  g_test_add_func ("/paired/timing-ends-only-on-a-clear-answer",
                   test_timing_ends_only_on_a_clear_answer);
  g_test_add_func ("/paired/the-words-say-when-the-times-part",
                   test_the_words_say_when_the_times_part);
  g_test_add_func ("/paired/more-threads-are-not-slower-for-their-cpu-time",
                   test_more_threads_are_not_slower_for_their_cpu_time);
  return g_test_run ();
}
