/* Real recordings of the heap, against the program's source and the tools' own reports. */

#include "support/profiles.h"
#include "support/programs.h"
#include "support/traces.h"

static void
build (void)
{
  must_run ("g++", "-O1", "-g", "-o", "heap", test_file ("workloads", "heap.cpp"));
}

static IsoCost
total (const IsoProfile *profile, const char *metric, const char *function)
{
  g_autoptr (IsoAnalysis) analysis = analyse (profile, metric);

  return function != NULL ? figures_of (analysis, function).total : analysis->overall.total;
}

static void
assert_as_written (const IsoProfile *profile)
{
  g_assert_cmpint (self_of (profile, "churn()"), ==, 500);
  g_assert_cmpint (total (profile, "allocated", "churn()"), ==, 50000);
  g_assert_cmpint (total (profile, "leaked", "main"), ==, 3000);
  g_assert_cmpint (total (profile, "peak", "main"), ==, 4003000);
}

/* The sum of the folded stacks that heaptrack_print writes. */
static IsoCost
printed (const char *metric)
{
  must_run ("heaptrack_print", "--disable-builtin-suppressions", "--flamegraph-cost-type", metric,
            "--print-flamegraph", "stacks", "recorded.zst");

  g_autoptr (IsoProfile) stacks = profile_from_file ("stacks");

  return stacks->metrics.data[0].total;
}

static void
test_heaptrack (void)
{
  static const char *const metrics[] = { "allocations", "peak", "leaked" };

  build ();
  must_run (CLI, "record", "--with", "heap", "-o", "recorded.zst", "--", "./heap");

  g_autoptr (IsoProfile) profile = profile_from_file ("recorded.zst");

  assert_as_written (profile);
  g_assert_cmpint (total (profile, "temporary", "churn()"), ==, 500);
  for (gsize i = 0; i < G_N_ELEMENTS (metrics); i++)
    g_assert_cmpint (total (profile, metrics[i], NULL), ==, printed (metrics[i]));
}

/* `split` gets past its test 21 times, and then allocates twice. */
static void
test_a_function_in_pieces_is_one (void)
{
  for (int debug = false; debug <= true; debug++) {
    must_run ("gcc", "-O2", debug ? "-g" : "-g0", "-o", "parts",
              test_file ("workloads", "heap-parts.c"));
    must_run (CLI, "record", "--with", "heap", "-o", "parts.zst", "--", "./parts");

    g_autoptr (IsoProfile) profile = profile_from_file ("parts.zst");
    g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
    g_autofree char *stacks = folded_text (analysis);

    assert_contains (stacks, "main;split 42\n");
    g_assert_cmpint (self_of (profile, "parse"), ==, 2);
  }
}

static void
test_a_function_keeps_its_own_file (void)
{
  must_run ("g++", "-O2", "-g", "-o", "inlined", test_file ("workloads", "heap-inlined.cpp"));
  must_run (CLI, "record", "--with", "heap", "-o", "inlined.zst", "--", "./inlined");

  g_autoptr (IsoProfile) profile = profile_from_file ("inlined.zst");
  IsoFileId file = profile->functions.data[function_named (profile, "pad")].file;

  g_assert_true (g_str_has_suffix (iso_file_path (profile, file), "heap-inlined.cpp"));
  g_assert_cmpint (total_of (profile, "pad"), ==, 450);
}

static void
test_a_stopped_recording_is_kept (void)
{
  must_run ("gcc", "-O2", "-g", "-o", "endless", test_file ("workloads", "heap-endless.c"));
  must_run (CLI, "record", "--with", "heap", "--duration", "2", "-o", "stopped.isotherm", "--",
            "./endless");

  g_autoptr (IsoProfile) profile = profile_from_file ("stopped.isotherm");

  g_assert_cmpint (self_of (profile, "main"), >, 0);
  g_assert_cmpint (total (profile, "allocated", "main"), ==, 100 * self_of (profile, "main"));
  g_assert_nonnull (problem_with (profile, "what is called leaked may have been"));
}

static void
test_runs_and_comparisons (void)
{
  build ();
  must_run (CLI, "record", "--with", "heap", "--runs", "2", "-o", "heap.isotherm", "--", "./heap");

  g_autofree char *text = output_of (CLI, "compare", "heap.isotherm", "heap.isotherm", "--metric",
                                     "leaked", "--format", "json");
  g_autoptr (json_object) comparison = parse_json (text);

  g_assert_cmpint (number_at (comparison, "/after"), ==, 3000);
  g_assert_cmpint (number_at (comparison, "/runs/before"), ==, 2);
  g_assert_cmpstr (text_at (comparison, "/verdict"), ==, "no detectable change");
}

static void
test_massif (void)
{
  build ();
  must_run ("valgrind", "--tool=massif", "--massif-out-file=massif.out", "./heap");

  g_autoptr (IsoProfile) profile = profile_from_file ("massif.out");
  g_autofree char *report = output_of ("ms_print", "massif.out");
  IsoCost peak = total (profile, "peak", NULL);
  g_autofree char *line =
      g_strdup_printf ("(%d,%03d,%03dB) (heap allocation functions)", (int) (peak / 1000000),
                       (int) (peak / 1000 % 1000), (int) (peak % 1000));

  assert_contains (report, line);
  g_assert_cmpint (total (profile, "peak", "fill()"), ==, 4000000);
}

static void
test_dhat (void)
{
  build ();
  must_run ("valgrind", "--tool=dhat", "--dhat-out-file=dhat.out", "./heap");

  g_autoptr (IsoProfile) profile = profile_from_file ("dhat.out");

  assert_as_written (profile);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/heap-tools/heaptrack", test_heaptrack);
  g_test_add_func ("/heap-tools/pieces", test_a_function_in_pieces_is_one);
  g_test_add_func ("/heap-tools/stopped", test_a_stopped_recording_is_kept);
  g_test_add_func ("/heap-tools/massif", test_massif);
  g_test_add_func ("/heap-tools/dhat", test_dhat);
  g_test_add_func ("/heap-tools/runs-and-comparisons", test_runs_and_comparisons);
  g_test_add_func ("/heap-tools/a-function-keeps-its-own-file", test_a_function_keeps_its_own_file);
  return g_test_run ();
}
