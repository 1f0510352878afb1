#include "base/error.h"
#include "model/derive.h"
#include "model/quantity.h"
#include "model/runs.h"
#include "support/profiles.h"
#include "support/programs.h"

static const char cachegrind[] = "events: Ir I1mr ILmr D1mr DLmr D1mw DLmw\n"
                                 "fl=a.c\nfn=f\n1 1000 1 1 20 2 30 3\n"
                                 "fn=g\n2 500 0 0 4 0 0 0\n";

static IsoBuilder *
builder_with_metric (IsoEvidence evidence)
{
  IsoBuilder *builder = iso_builder_new ();

  iso_builder_metric (builder, iso_builder_string (builder, "time"), ISO_UNIT_NANOSECONDS,
                      evidence);
  iso_builder_only_thread (builder);
  return builder;
}

static void
test_samples_are_sorted_and_start_at_zero (void)
{
  g_autoptr (IsoBuilder) builder = builder_with_metric (ISO_EVIDENCE_SAMPLES);
  IsoTrack *track = iso_builder_track (builder, 0, 0);

  iso_track_add_timed (track, 130, 0, 3);
  iso_track_add_timed (track, 100, 0, 1);
  iso_track_add_timed (track, 110, 0, 2);

  g_autoptr (IsoProfile) profile = iso_builder_finish (builder, NULL);
  const gint64 times[] = { 0, 10, 30 }, weights[] = { 1, 2, 3 };

  g_assert_cmpmem (track->time.data, sizeof times, times, sizeof times);
  g_assert_cmpmem (track->weight.data, sizeof weights, weights, sizeof weights);
  g_assert_cmpint (profile->duration, ==, 30);
  g_assert_cmpint (profile->metrics.data[0].total, ==, 6);
}

static void
test_any_order_of_samples_is_sorted_stably (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int n = 0; n < 200; n++) {
    g_autoptr (IsoBuilder) builder = builder_with_metric (ISO_EVIDENCE_SAMPLES);
    IsoTrack *track = iso_builder_track (builder, 0, 0);

    /* A weight holds the sample's time, and then its place in the file. */
    for (int i = 0; i < n; i++) {
      IsoTime time = i == 0 ? 0 : g_rand_int_range (random, 0, 50);

      iso_track_add_timed (track, time, 0, time * 1000 + i);
    }

    g_autoptr (IsoProfile) profile = iso_builder_finish (builder, NULL);

    g_assert_cmpint (profile->metrics.data[0].n_samples, ==, n);
    for (int i = 1; i < n; i++) {
      g_assert_cmpint (track->weight.data[i], >, track->weight.data[i - 1]);
      g_assert_cmpint (track->time.data[i], ==, track->weight.data[i] / 1000);
    }
  }
}

static void
test_sums_that_would_overflow_are_refused (void)
{
  g_autoptr (IsoBuilder) builder = builder_with_metric (ISO_EVIDENCE_SAMPLES);
  g_autoptr (GError) error = NULL;

  for (int i = 0; i < 8; i++)
    iso_track_add (iso_builder_track (builder, 0, 0), 0, G_MAXINT64 / 4);
  g_assert_null (iso_builder_finish (builder, &error));
  g_assert_error (error, ISO_ERROR, ISO_ERROR_LIMIT);
}

static void
test_spans_that_do_not_nest_are_refused (void)
{
  g_autoptr (IsoBuilder) builder = builder_with_metric (ISO_EVIDENCE_SPANS);
  IsoLane *lane = iso_builder_add_lane (builder, 0, 0, 0);
  g_autoptr (GError) error = NULL;

  iso_lane_add (lane, 0, 0, 10, 0, 0);
  iso_lane_add (lane, 1, 5, 11, 0, 0);
  g_assert_null (iso_builder_finish (builder, &error));
  g_assert_error (error, ISO_ERROR, ISO_ERROR_DAMAGED);
}

static void
test_waits_are_clipped_to_the_range (void)
{
  g_autoptr (IsoBuilder) builder = builder_with_metric (ISO_EVIDENCE_SAMPLES);

  builder->profile->metrics.data[0].flags = ISO_METRIC_WAITING;
  iso_track_add_timed (iso_builder_track (builder, 0, 0), 0, 0, 10);
  iso_track_add_timed (iso_builder_track (builder, 0, 0), 20, 0, 10);

  g_autoptr (IsoProfile) profile = iso_builder_finish (builder, NULL);
  g_autoptr (IsoAnalysis) analysis =
      iso_analysis_new (profile, &(IsoSelection){ .from = 7, .to = 24 }, NULL);

  g_assert_cmpint (profile->duration, ==, 30);
  g_assert_cmpint (analysis->overall.total, ==, 3 + 4);
}

static void
test_usual_metrics_are_built_in (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text (cachegrind);
  g_autoptr (IsoAnalysis) cycles = analyse (profile, "CEst");

  g_assert_cmpint (figures_of (cycles, "f").self, ==,
                   1000 + 10 * (1 + 20 + 30) + 100 * (1 + 2 + 3));
  g_assert_cmpint (cycles->metric->total, ==, 2110 + 540);
  g_assert_cmpuint (iso_profile_find_metric (profile, "Bm"), ==, ISO_NO_METRIC);
}

static void
test_formula_outlives_its_profile (void)
{
  IsoProfile *profile = profile_from_text (cachegrind);
  g_autoptr (IsoProfile) derived =
      iso_profile_derive (profile, "Mine", "2*Ir - 3 L1m + I1mr", NULL);

  iso_profile_unref (profile);

  g_autoptr (IsoAnalysis) analysis = analyse (derived, "Mine");

  g_assert_cmpint (figures_of (analysis, "f").self, ==, 2000 - 3 * 51 + 1);
}

static void
test_bad_formulas_are_refused (void)
{
  static const char *const cases[][2] = {
    { "", "the name of a metric at “”" },
    { "5", "the name of a metric at “”" },
    { "Ir +", "the name of a metric at “”" },
    { "Irr", "the name of a metric at “Irr”" },
    { "Ir + Dr", "the name of a metric at “Dr”" },
    { "Ir L1m", "+ or - before “L1m”" },
    { "Ir / L1m", "+ or - before “/ L1m”" },
    { "9223372036854775807 Ir", "more than the limit" },
    { "9223372036854775807 Ir + Ir", "too large" },
  };
  g_autoptr (IsoProfile) profile = profile_from_text (cachegrind);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GError) error = NULL;

    g_assert_null (iso_profile_derive (profile, "Mine", cases[i][0], &error));
    assert_contains (error->message, cases[i][1]);
  }
}

static void
test_numbers_are_for_people (void)
{
  g_assert_cmpstr (iso_format_time (1261000000).text, ==, "1.26 s");
  g_assert_cmpstr (iso_format_time (999600).text, ==, "1.00 ms");
  g_assert_cmpstr (iso_format_time (-41250).text, ==, "-41.2 µs");
  g_assert_cmpstr (iso_format_value (ISO_UNIT_COUNT, 3.4e9).text, ==, "3.40 G");
  g_assert_cmpstr (iso_format_value (ISO_UNIT_COUNT, 9999).text, ==, "9999");
  g_assert_cmpstr (iso_format_value (ISO_UNIT_BYTES, 144).text, ==, "144 B");
  g_assert_cmpstr (iso_format_count (ISO_UNKNOWN).text, ==, "–");
  g_assert_cmpstr (iso_format_share (0.412).text, ==, "41.2%");
  g_assert_cmpstr (iso_format_share (0.99999).text, ==, "99.9%");
  g_assert_cmpstr (iso_format_share (0.00001).text, ==, "<0.1%");
}

static void
add_many_notes (IsoBuilder *builder, G_GNUC_UNUSED const void *context)
{
  for (int i = 0; i < 100; i++) {
    iso_builder_add_fact (builder, "Note", "text");
    iso_builder_add_problem (builder, -1, NULL, "problem %d", i);
  }
}

static void
test_notes_leave_the_run_as_it_was (void)
{
  g_autoptr (IsoProfile) run = profile_from_text ("creator: tool\nevents: Ir\nfn=f\n1 5\n");
  g_autoptr (IsoProfile) noted =
      iso_profile_of_runs (&(IsoRunPart){ run }, 1, add_many_notes, NULL, NULL);

  g_assert_cmpuint (noted->facts.len, ==, 101);
  g_assert_cmpuint (noted->problems.len, ==, 100);
  g_assert_cmpuint (run->facts.len, ==, 1);
  g_assert_cmpuint (run->problems.len, ==, 0);
  g_assert_cmpstr (iso_profile_string (run, run->facts.data[0].value), ==, "tool");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/model/samples-are-sorted-and-start-at-zero",
                   test_samples_are_sorted_and_start_at_zero);
  g_test_add_func ("/model/any-order-of-samples-is-sorted-stably",
                   test_any_order_of_samples_is_sorted_stably);
  g_test_add_func ("/model/sums-that-would-overflow-are-refused",
                   test_sums_that_would_overflow_are_refused);
  g_test_add_func ("/model/spans-that-do-not-nest-are-refused",
                   test_spans_that_do_not_nest_are_refused);
  g_test_add_func ("/model/waits-are-clipped-to-the-range", test_waits_are_clipped_to_the_range);
  g_test_add_func ("/model/usual-metrics-are-built-in", test_usual_metrics_are_built_in);
  g_test_add_func ("/model/formula-outlives-its-profile", test_formula_outlives_its_profile);
  g_test_add_func ("/model/bad-formulas-are-refused", test_bad_formulas_are_refused);
  g_test_add_func ("/model/numbers-are-for-people", test_numbers_are_for_people);
  g_test_add_func ("/model/notes-leave-the-run-as-it-was", test_notes_leave_the_run_as_it_was);
  return g_test_run ();
}
