#include "support/example.h"
#include "support/programs.h"

static json_object *
compare_as_json (const char *before, const char *after)
{
  g_autofree char *text = output_of (CLI, "compare", before, after, "--format", "json");

  return parse_json (text);
}

static json_object *
only_row (json_object *report, const char *prefix)
{
  json_object *rows = json_at (report, "/functions"), *found = NULL;

  for (gsize i = 0; i < json_object_array_length (rows); i++) {
    json_object *row = json_object_array_get_idx (rows, i);

    if (g_str_has_prefix (text_at (row, "/name"), prefix)) {
      g_assert_null (found);
      found = row;
    }
  }
  g_assert_nonnull (found);
  return found;
}

static double
cost (json_object *row, const char *side, const char *kind)
{
  g_autofree char *path = g_strdup_printf ("/%s/%s", side, kind);

  return json_object_get_double (json_at (row, path));
}

static void
write_pair (void)
{
  write_file ("slow", "main;f(int) 200\nmain;f(int);sincos 2300\n");
  write_file ("fast", "main;f(int, bool) 190\nmain;table 10\n");
}

static void
test_text_gives_the_verdict_first (void)
{
  write_pair ();

  g_autofree char *text = output_of (CLI, "compare", "slow", "fast");
  g_autofree char *shares = output_of (CLI, "compare", "slow", "fast", "--shares", "--limit", "1");

  g_assert_cmpstr (
      text, ==,
      "12.5× faster: 2500 → 200 (samples); sincos is gone\n"
      "The noise is unknown, with one run a side: record several runs to measure it.\n"
      "\n"
      "Self before  after  change  Total before  after  change   Noise  Function\n"
      "       2300      0   −2300          2300      0   −2300  beyond  sincos (gone)\n"
      "        200    190     −10          2500    190   −2310  beyond  f(int, bool)\n"
      "          0     10     +10             0     10     +10  within  table (new)\n"
      "          0      0       0          2500    200   −2300  beyond  main\n");
  assert_contains (shares, "92.0%     0%  −92.0%  beyond  sincos (gone)\n3 more rows");
}

static void
test_totals_are_not_compared_with_a_recording_without_calls (void)
{
  write_file ("flat", "# callgrind format\nevents: Ir\nfn=main\n1 1\nfn=f\n1 100\n");
  write_file ("calls", "# callgrind format\nevents: Ir\nfn=main\n1 1\ncfn=f\ncalls=1 1\n1 200\n"
                       "fn=f\n1 200\n");

  g_autofree char *text = output_of (CLI, "compare", "flat", "calls");
  g_autoptr (json_object) report = compare_as_json ("flat", "calls");

  assert_contains (text, "f went from 100 to 200");
  assert_contains (text, "Self before  after  change   Noise  Function\n");
  g_assert_null (json_at (json_at (only_row (report, "main"), "/before"), "/total"));
  g_assert_cmpfloat (cost (only_row (report, "main"), "after", "total"), ==, 201);
}

static void
test_json_has_the_promised_keys (void)
{
  write_pair ();

  g_autoptr (json_object) report = compare_as_json ("slow", "fast");

  g_assert_cmpstr (text_at (report, "/metric"), ==, "samples");
  g_assert_cmpstr (text_at (report, "/verdict"), ==, "faster");
  g_assert_cmpint (json_object_get_int (json_at (report, "/before")), ==, 2500);
  g_assert_cmpint (json_object_get_int (json_at (report, "/after")), ==, 200);
  g_assert_cmpfloat (cost (only_row (report, "f("), "before", "total"), ==, 2500);
  g_assert_cmpfloat (cost (only_row (report, "f("), "after", "self"), ==, 190);
  g_assert_null (json_at (report, "/interval"));
  assert_contains (text_at (report, "/warnings"), "noise is unknown");
}

static int
status_of (Outcome outcome)
{
  outcome_clear (&outcome);
  return outcome.status;
}

static void
test_exit_statuses (void)
{
  write_pair ();
  write_file ("counted", "# callgrind format\nevents: Ir\nfn=f\n1 4\n");
  g_assert_cmpint (status_of (run (CLI, "compare", "fast", "slow")), ==, 0);
  g_assert_cmpint (status_of (run (CLI, "compare", "fast", "slow", "--fail-above", "5")), ==, 3);
  g_assert_cmpint (status_of (run (CLI, "compare", "fast", "slow", "--fail-above", "1200%")), ==,
                   0);
  g_assert_cmpint (status_of (run (CLI, "compare", "slow", "fast", "--fail-above", "0")), ==, 0);
  g_assert_cmpint (
      status_of (run (CLI, "compare", "slow", "fast", "--fail-above", "5", "--focus", "table")), ==,
      4);
  g_assert_cmpint (status_of (run (CLI, "compare", "slow", "fast", "--fail-above", "x")), ==, 2);
  g_assert_cmpint (status_of (run (CLI, "compare", "slow")), ==, 2);
  g_assert_cmpint (status_of (run (CLI, "compare", "slow", "counted")), ==, 1);
  g_assert_cmpint (status_of (run (CLI, "compare", "missing", "fast")), ==, 1);
}

static void
test_markdown_holds_the_gates_result (void)
{
  static const char *const cases[][2] = {
    { "20", "\n**Passed:** the cost (Ir) changed by +10.0%, and the limit is a rise of 20%.\n" },
    { "10.05", "and the limit is a rise of 10.05%, but noise could hide as much as +10.1%.\n" },
    { "5", "\n**Failed:** the cost (Ir) rose by 10.0%, which is above the limit of 5%.\n" },
    { "9.99", "\n**Undecided:** the gate can’t tell: " },
  };

  write_file ("base", "# callgrind format\nevents: Ir\nfn=f\n1 1000\n");
  write_file ("more", "# callgrind format\nevents: Ir\nfn=f\n1 1100\n");
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_auto (Outcome) outcome =
        run (CLI, "compare", "base", "more", "--format", "markdown", "--fail-above", cases[i][0]);

    assert_contains (outcome.out, cases[i][1]);
  }
  write_file ("nearly", "# callgrind format\nevents: Ir\nfn=f\n1 99999\n");
  write_file ("base", "# callgrind format\nevents: Ir\nfn=f\n1 100000\n");

  g_autofree char *text =
      output_of (CLI, "compare", "base", "nearly", "--format", "markdown", "--fail-above", "1");

  assert_contains (text, "changed by 0.0%");
}

static void
test_a_function_without_samples_is_neither_new_nor_gone (void)
{
  g_autoptr (GString) slow = g_string_new (NULL);

  for (int i = 0; i < 100; i++)
    g_string_append_printf (slow, "a 1/1 %d.0: 1000000 cpu-clock:\n\t1 %s (/p)\n\n", i + 1,
                            i < 10 ? "parse" : "append");
  write_file ("slow", slow->str);
  *strstr (slow->str, "a 1/1 11.0") = '\0';
  write_file ("fast", slow->str);

  g_autofree char *rise = output_of (CLI, "compare", "fast", "slow"),
                  *fall = output_of (CLI, "compare", "slow", "fast");

  assert_contains (rise, "; append went from 0 to 90.0 ms\n");
  assert_contains (rise, "  append\n");
  assert_contains (fall, "; append went from 90.0 ms to 0\n");
  assert_contains (fall, "  append\n");
}

static void
test_a_gate_that_cant_tell_says_so (void)
{
  write_file ("base", "main;f 1000\nmain;g 1000\n");
  write_file ("more", "main;f 1340\nmain;g 1000\n");
  write_file ("inlined", "main 1500\nmain;g 1000\n");
  g_assert_cmpint (status_of (run (CLI, "compare", "base", "more", "--fail-above", "5")), ==, 4);
  g_assert_cmpint (status_of (run (CLI, "compare", "base", "more", "--fail-above", "17")), ==, 0);

  g_auto (Outcome) gone =
      run (CLI, "compare", "base", "inlined", "--fail-above", "5", "--focus", "f");

  g_assert_cmpint (gone.status, ==, 4);
  g_assert_true (
      g_str_has_prefix (gone.out, "Can’t tell, because only the baseline has anything of f"));
}

#define SPANS(gap)                                                                                 \
  "[{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"f\",\"ts\":0,\"dur\":500},"                       \
  "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"f\",\"ts\":" #gap ",\"dur\":500}]"

static void
test_elapsed_time_is_gated (void)
{
  write_file ("brisk", SPANS (500));
  write_file ("waits", SPANS (600));
  write_file ("sleeps", SPANS (2500));

  g_autoptr (json_object) report = compare_as_json ("brisk", "sleeps");

  g_assert_cmpstr (text_at (report, "/verdict"), ==, "no detectable change");
  g_assert_cmpstr (text_at (report, "/elapsed/verdict"), ==, "slower");
  g_assert_cmpint (number_at (report, "/elapsed/after"), ==, 3000000);
  g_assert_cmpint (status_of (run (CLI, "compare", "brisk", "sleeps", "--fail-above", "5")), ==, 3);
  g_assert_cmpint (
      status_of (run (CLI, "compare", "brisk", "sleeps", "--fail-above", "5", "--gate", "cost")),
      ==, 0);
  g_assert_cmpint (
      status_of (run (CLI, "compare", "brisk", "waits", "--fail-above", "5", "--gate", "elapsed")),
      ==, 4);
}

static void
record_example (const char *output)
{
  must_run (CLI, "record", "--build", EXAMPLE_BUILD, "--runs", "4", "--with-sources",
            "--no-regions", "-o", output, "--", "./ellipses", "150");
}

static void
test_the_loop_on_the_example (void)
{
  if (!can_record_with_perf ())
    return;
  copy_example ();
  record_example ("before.isotherm");
  optimise_example ();
  record_example ("after.isotherm");

  g_autoptr (json_object) report = compare_as_json ("before.isotherm", "after.isotherm");
  json_object *hot = only_row (report, "countInliers");

  g_assert_cmpstr (text_at (report, "/verdict"), ==, "faster");
  g_assert_cmpfloat (json_object_get_double (json_at (json_at (report, "/interval"), "/high")), <,
                     1);
  assert_contains (text_at (hot, "/name"), "cv::Point_<double> const*)");
  g_assert_cmpfloat (cost (hot, "after", "total"), >, 0);
  g_assert_cmpfloat (cost (hot, "before", "total"), >, 3 * cost (hot, "after", "total"));

  /* An OpenCV trace of the same build joins on that function too. */
  must_run (CLI, "record", "--with", "opencv", "-o", "trace.txt", "--", "./ellipses", "10");

  g_autofree char *combined = output_of (CLI, "report", "after.isotherm", "--add", "trace.txt",
                                         "--metric", "time", "--format", "json");
  g_autoptr (json_object) traced = parse_json (combined);

  g_assert_cmpint (json_object_get_int (json_at (only_row (traced, "countInliers"), "/calls")), ==,
                   30);

  g_auto (Outcome) twice = run (CLI, "record", "--with", "opencv", "-o", "twice.txt", "sh", "-c",
                                "./ellipses 1; ./ellipses 1");

  g_assert_cmpint (twice.status, ==, 1);
  assert_contains (twice.err, "overwrote each other’s trace");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/compare/markdown-holds-the-gates-result",
                   test_markdown_holds_the_gates_result);
  g_test_add_func ("/compare/a-function-without-samples-is-neither-new-nor-gone",
                   test_a_function_without_samples_is_neither_new_nor_gone);
  g_test_add_func ("/compare/text-gives-the-verdict-first", test_text_gives_the_verdict_first);
  g_test_add_func ("/compare/totals-are-not-compared-with-a-recording-without-calls",
                   test_totals_are_not_compared_with_a_recording_without_calls);
  g_test_add_func ("/compare/json-has-the-promised-keys", test_json_has_the_promised_keys);
  g_test_add_func ("/compare/exit-statuses", test_exit_statuses);
  g_test_add_func ("/compare/a-gate-that-cant-tell-says-so", test_a_gate_that_cant_tell_says_so);
  g_test_add_func ("/compare/elapsed-time-is-gated", test_elapsed_time_is_gated);
  g_test_add_func ("/compare/the-loop-on-the-example", test_the_loop_on_the_example);
  return g_test_run ();
}
