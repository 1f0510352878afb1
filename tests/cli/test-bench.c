#include "import/load.h"
#include "support/profiles.h"
#include "support/programs.h"

#include <glib/gstdio.h>

/* No test here depends on a time being short: a loaded machine only lengthens them. */

static json_object *
bench_as_json (const char *budget, const char *before, const char *after)
{
  g_autofree char *text =
      output_of (CLI, "bench", "--budget", budget, "--format", "json", before, after);

  return parse_json (text);
}

static void
assert_fails (Outcome outcome, int status, const char *message)
{
  g_assert_cmpint (outcome.status, ==, status);
  assert_contains (outcome.err, message);
  if (status < 3)
    g_assert_cmpstr (outcome.out, ==, "");
  outcome_clear (&outcome);
}

static void
build_worker (void)
{
  if (g_file_test ("work", G_FILE_TEST_EXISTS))
    return;
  write_file (
      "work.c",
      "#include <stdlib.h>\n"
      "__attribute__ ((noinline)) void spin (long n) { for (volatile long i = 0; i < n; i++); }\n"
      "int main (int argc, char **argv) {\n"
      "  long size = atol (argv[2]) << 20;\n"
      "  volatile char *bytes = malloc (size);\n"
      "  for (long i = 0; i < size; i += 4096) bytes[i] = 1;\n"
      "  spin (atol (argv[1]) * 1000000);\n"
      "}\n");
  must_run ("cc", "-O1", "-g", "work.c", "-o", "work");
}

static void
test_more_work_is_slower_and_fails_the_gate (void)
{
  build_worker ();

  g_auto (Outcome) outcome = run (CLI, "bench", "--budget", "120", "--fail-above", "10", "--format",
                                  "json", "./work 0 0", "./work 20 32");
  g_autoptr (json_object) report = parse_json (outcome.out);

  g_assert_cmpint (outcome.status, ==, 3);
  g_assert_cmpstr (text_at (report, "/verdict"), ==, "slower");
  g_assert_cmpstr (text_at (report, "/cpu/verdict"), ==, "slower");
  g_assert_cmpfloat (json_object_get_double (json_at (report, "/cpu/interval/low")), >, 1.1);
  g_assert_cmpint (length_at (report, "/times/elapsed"), ==, number_at (report, "/pairs"));
  g_assert_cmpint (number_at (report, "/peak_memory/before"), <, 4 << 20);
  g_assert_cmpint (number_at (report, "/peak_memory/after"), >=, 32 << 20);
  g_assert_cmpint (number_at (report, "/peak_memory/after"), <, 38 << 20);
}

static void
test_waiting_is_elapsed_time_alone (void)
{
  g_autoptr (json_object) report = bench_as_json ("0.1", "sleep 0.2", "true");

  g_assert_cmpint (number_at (report, "/pairs"), ==, 1);
  g_assert_cmpint (number_at (report, "/elapsed/before"), >=, 200000000);
  g_assert_cmpint (number_at (report, "/cpu/before"), <, 100000000);
  g_assert_null (json_at (report, "/elapsed/interval"));
  assert_contains (text_at (report, "/warnings"), "Only 1 pair fitted");
}

static void
test_a_rise_that_one_pair_cant_establish_is_undecided (void)
{
  build_worker ();
  assert_fails (run (CLI, "bench", "--budget", "0.001", "--fail-above", "5", "true", "./work 20 0"),
                4, "can’t tell");
}

static void
test_a_failed_run_is_never_scored (void)
{
  write_file ("third",
              "echo >>count; [ $(wc -l <count) -lt 3 ] || { echo 'out of luck' >&2; exit 7; }\n");
  assert_fails (run (CLI, "bench", "true", "sh third"), 1,
                "“sh third” failed: it ended with exit status 7, saying “out of luck”");
  assert_fails (run (CLI, "bench", "sh -c 'kill -9 $$'", "true"), 1, "signal 9");
  assert_fails (run (CLI, "bench", "./missing", "true"), 1, "No such file");
}

static void
test_bad_arguments (void)
{
  write_file ("precious", "");
  assert_fails (run (CLI, "bench", "true"), 2, "Usage");
  assert_fails (run (CLI, "bench", "true", " "), 2, "names no program");
  assert_fails (run (CLI, "bench", "true", "true | true"), 2, "needs a shell");
  assert_fails (run (CLI, "bench", "--budget", "0", "true", "true"), 2, "--budget");
  assert_fails (run (CLI, "bench", "--gate", "elapsed", "true", "true"), 2, "--fail-above");
  assert_fails (run (CLI, "bench", "-o", "precious", "true", "cat precious"), 2, "would be lost");
}

/* The fifth run stops the timing, as Ctrl+C would, so that two pairs are complete. */
static json_object *
bench_two_pairs (const char *before, const char *after)
{
  write_file ("turns", "");
  write_file (
      "turn",
      "echo $1 >>turns\n"
      "[ $(wc -l <turns) -lt 5 ] || { kill -INT $(cut -d' ' -f4 /proc/$PPID/stat); sleep 60; }\n"
      "eval \"$2\"\n");
  return bench_as_json ("600", before, after);
}

static void
test_the_sides_take_turns_and_their_output_is_compared (void)
{
  g_autoptr (json_object) differing =
      bench_two_pairs ("sh turn a 'echo 1'", "X=2 sh turn b 'echo $X'");
  g_autofree char *turns = read_file ("turns");
  g_autoptr (json_object) same = bench_two_pairs ("sh turn a 'echo 1'", "X=1 sh turn b 'echo $X'");
  g_autoptr (json_object) varying = bench_two_pairs ("sh turn a 'echo $$'", "sh turn b 'echo $$'");

  g_assert_true (g_regex_match_simple ("^(a\nb\n|b\na\n){2}[ab]\n$", turns, 0, 0));
  g_assert_cmpint (number_at (differing, "/pairs"), ==, 1);
  assert_contains (text_at (differing, "/warnings"), "different output");
  assert_contains (text_at (same, "/warnings"), "was stopped");
  g_assert_null (strstr (text_at (same, "/warnings"), "different output"));
  g_assert_null (strstr (text_at (varying, "/warnings"), "different output"));
}

static void
test_a_program_may_print_its_own_path (void)
{
  g_autoptr (json_object) same = bench_two_pairs ("sh turn ./old 'echo Usage: $1 FILE; echo $1'",
                                                  "sh turn ./newer 'echo Usage: $1 FILE; echo $1'");
  g_autoptr (json_object) differing =
      bench_two_pairs ("sh turn ./old 'echo $1 1'", "sh turn ./newer 'echo $1 2'");

  g_assert_null (strstr (text_at (same, "/warnings"), "different output"));
  assert_contains (text_at (differing, "/warnings"), "different output");
}

static void
test_a_program_in_a_script_may_print_its_own_path (void)
{
  g_mkdir ("old build", 0700);
  write_file ("old build/p", "#!/bin/sh\necho Usage: $0 $1\n");
  write_file ("p", "#!/bin/sh\necho Usage: $0 $1\n");
  must_run ("chmod", "+x", "p", "old build/p");

  g_autoptr (json_object) same =
      bench_two_pairs ("sh -c '\"old build/p\" x</dev/null; exec sh turn a'",
                       "sh -c 'X=/ ./p x</dev/null; exec sh turn b'");
  g_autoptr (json_object) differing = bench_two_pairs ("sh -c '\"old build/p\" a; exec sh turn a'",
                                                       "sh -c './p b; exec sh turn b'");

  g_assert_null (strstr (text_at (same, "/warnings"), "different output"));
  assert_contains (text_at (differing, "/warnings"), "different output");
}

/* The shell only waits for the program that does the work. */
static void
test_only_one_threads_work_has_an_unstarved_time (void)
{
  build_worker ();

  g_autoptr (json_object) report =
      bench_as_json ("0.001", "./work 200 0", "sh -c './work 200 0; :'");

  if (!g_file_test ("/proc/self/schedstat", G_FILE_TEST_EXISTS)) {
    g_test_skip ("the kernel keeps no scheduler statistics");
    return;
  }
  g_assert_cmpint (number_at (report, "/times/unstarved/0/0"), >=,
                   number_at (report, "/times/cpu/0/0") * 9 / 10);
  g_assert_cmpint (number_at (report, "/times/unstarved/0/0"), <=,
                   number_at (report, "/times/elapsed/0/0"));
  g_assert_null (json_object_array_get_idx (json_at (report, "/times/unstarved/0"), 1));
}

static void
test_variables_that_differ_are_named_and_secrets_are_not (void)
{
  g_autoptr (json_object) timed = bench_as_json ("0.001", "N=1 SAME=x URL=hunter2 PIN=1234 true",
                                                 "N=2 SAME=x URL=hunter3 PIN=4321 true");

  assert_contains (text_at (timed, "/warnings"),
                   "The environment differs: N 1 → 2, URL has another value.");
  if (!can_record_with_perf ())
    return;
  build_worker ();
  must_run (CLI, "record", "--env", "KEY=hunter2", "-o", "a.isotherm", "./work", "20", "0");
  must_run ("env", "INHERITED=1", CLI, "record", "--env", "OMP_SCHEDULE=dynamic,4", "-o",
            "b.isotherm", "./work", "20", "0");

  g_autofree char *text = output_of (CLI, "compare", "a.isotherm", "b.isotherm");
  g_autoptr (IsoProfile) saved = iso_load ("a.isotherm", NULL, NULL, NULL);

  assert_contains (
      text, "The environment differs: KEY is set only before, OMP_SCHEDULE not set → dynamic,4.");
  for (gsize i = 0; i < saved->facts.len; i++)
    g_assert_null (strstr (iso_profile_string (saved, saved->facts.data[i].value), "hunter"));
}

static void
test_each_run_reads_the_whole_input (void)
{
  write_file ("input", "needle\n");

  g_autofree char *text = output_of (
      "sh", "-c",
      "\"$0\" bench --budget 0.01 --format markdown 'grep needle' 'grep -e `x` -e needle' <input",
      CLI);

  assert_contains (text, "`grep needle` → `` grep -e `x` -e needle ``, ");
  assert_contains (text, "\n|:--|--:|--:|--:|--:|\n| Elapsed | ");
}

static void
test_the_saved_comparison_keeps_the_timed_verdict (void)
{
  if (!can_record_with_perf ())
    return;
  build_worker ();

  g_autofree char *timed = output_of (CLI, "bench", "--budget", "1", "--format", "json", "-o",
                                      "both.isotherm", "./work 5 0", "./work 100 0");
  g_autofree char *saved = output_of (CLI, "compare", "both.isotherm", "--format", "json");
  g_autoptr (json_object) bench = parse_json (timed), comparison = parse_json (saved);

  g_assert_true (json_object_equal (json_at (bench, "/cpu"), json_at (comparison, "/cpu")));
  g_assert_true (json_object_equal (json_at (bench, "/elapsed"), json_at (comparison, "/elapsed")));
  g_assert_cmpstr (text_at (comparison, "/functions/0/name"), ==, "spin");
}

static void
test_a_run_that_failed_is_not_faster (void)
{
  if (!can_record_with_perf ())
    return;
  build_worker ();

  g_auto (Outcome) whole = run (CLI, "record", "-o", "whole.isotherm", "sh", "-c", "./work 200 0");
  g_auto (Outcome) failed =
      run (CLI, "record", "-o", "failed.isotherm", "sh", "-c", "./work 50 0; exit 7");
  g_auto (Outcome) gate =
      run (CLI, "compare", "whole.isotherm", "failed.isotherm", "--fail-above", "5");

  assert_contains (whole.err, "exit status 0");
  assert_contains (failed.err, "exit status 7");
  assert_contains (gate.out, "Can’t tell, because the exit status went from 0 to 7");
  g_assert_cmpint (gate.status, ==, 4);
}

static void
test_the_saved_comparison_keeps_the_warnings (void)
{
  if (!can_record_with_perf ())
    return;
  build_worker ();
  must_run (CLI, "bench", "--budget", "0.001", "-o", "warned.isotherm", "N=1 ./work 50 0",
            "N=2 ./work 50 0");

  g_autofree char *text = output_of (CLI, "compare", "warned.isotherm");

  assert_contains (text, "The environment differs: N 1 → 2. Only 1 pair fitted");
}

static void
test_an_added_sleep_is_named (void)
{
  if (!can_record_with_perf ())
    return;
  build_worker ();

  g_autofree char *text =
      output_of (CLI, "bench", "--budget", "1", "-o", "sleep.isotherm",
                 "sh -c './work 50 0; sleep 0'", "sh -c './work 50 0; sleep 0.3'");
  g_autoptr (IsoProfile) both = profile_from_file ("sleep.isotherm");
  guint n_checksums = 0;

  assert_contains (text, "Waiting, with no thread running, went from");
  assert_contains (text, "--off-cpu");
  g_assert_null (strstr (text, "Callgrind"));
  for (IsoFileId id = 1; id < both->files.len; id++) {
    g_assert_null (both->files.data[id].text);
    n_checksums +=
        both->files.data[id].md5 != 0 && g_str_has_suffix (iso_file_path (both, id), "work.c");
  }
  g_assert_cmpuint (n_checksums, ==, 2);
}

static void
test_chance_changes_alone_are_not_listed (void)
{
  if (!can_record_with_perf ())
    return;
  build_worker ();

  g_autofree char *text = output_of (CLI, "bench", "--budget", "0.1", "--format", "markdown", "-o",
                                     "same.isotherm", "./work 50 0", "./work 50 0");
  assert_contains (text, strstr (text, "| beyond |") != NULL ? "these functions changed most"
                                                             : "no function stands out");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/bench/more-work-is-slower-and-fails-the-gate",
                   test_more_work_is_slower_and_fails_the_gate);
  g_test_add_func ("/bench/waiting-is-elapsed-time-alone", test_waiting_is_elapsed_time_alone);
  g_test_add_func ("/bench/a-rise-that-one-pair-cant-establish-is-undecided",
                   test_a_rise_that_one_pair_cant_establish_is_undecided);
  g_test_add_func ("/bench/a-failed-run-is-never-scored", test_a_failed_run_is_never_scored);
  g_test_add_func ("/bench/chance-changes-alone-are-not-listed",
                   test_chance_changes_alone_are_not_listed);
  g_test_add_func ("/bench/bad-arguments", test_bad_arguments);
  g_test_add_func ("/bench/the-sides-take-turns-and-their-output-is-compared",
                   test_the_sides_take_turns_and_their_output_is_compared);
  g_test_add_func ("/bench/a-program-may-print-its-own-path",
                   test_a_program_may_print_its_own_path);
  g_test_add_func ("/bench/each-run-reads-the-whole-input", test_each_run_reads_the_whole_input);
  g_test_add_func ("/bench/the-saved-comparison-keeps-the-timed-verdict",
                   test_the_saved_comparison_keeps_the_timed_verdict);
  g_test_add_func ("/bench/a-program-in-a-script-may-print-its-own-path",
                   test_a_program_in_a_script_may_print_its_own_path);
  g_test_add_func ("/bench/only-one-threads-work-has-an-unstarved-time",
                   test_only_one_threads_work_has_an_unstarved_time);
  g_test_add_func ("/bench/variables-that-differ-are-named-and-secrets-are-not",
                   test_variables_that_differ_are_named_and_secrets_are_not);
  g_test_add_func ("/bench/the-saved-comparison-keeps-the-warnings",
                   test_the_saved_comparison_keeps_the_warnings);
  g_test_add_func ("/bench/a-run-that-failed-is-not-faster", test_a_run_that_failed_is_not_faster);
  g_test_add_func ("/bench/an-added-sleep-is-named", test_an_added_sleep_is_named);
  return g_test_run ();
}
