#include "support/profiles.h"
#include "support/programs.h"

#include <gio/gio.h>
#include <glib/gstdio.h>
#include <signal.h>

#define MILLISECONDS 1000000

/* Each argument is a step. Work is measured in CPU time, so that a busy machine changes nothing. */
static const char program[] =
    "#include <pthread.h>\n#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
    "#include <string.h>\n#include <sys/wait.h>\n#include <time.h>\n#include <unistd.h>\n"
    "static long now (void) { struct timespec t; clock_gettime (CLOCK_THREAD_CPUTIME_ID, &t);\n"
    "  return t.tv_sec * 1000 + t.tv_nsec / 1000000; }\n"
    "void work (int n) { for (volatile int i = 0; i < n; i++); }\n"
    "void spin (long ms) { for (long end = now () + ms; now () < end;) work (100000); }\n"
    "void first (void) { spin (100); }\n"
    "void second (void) { spin (100); }\n"
    "void *in_thread (void *p) { spin (100); return p; }\n"
    "void in_child (void) { spin (100); }\n"
    "int main (int argc, char **argv) { pthread_t thread; while (*++argv) {\n"
    "  if (!strcmp (*argv, \"first\")) first ();\n"
    "  else if (!strcmp (*argv, \"second\")) second ();\n"
    "  else if (!strcmp (*argv, \"count\")) work (100000);\n"
    "  else if (!strcmp (*argv, \"sleep\")) sleep (1);\n"
    "  else if (!strcmp (*argv, \"thread\")) { pthread_create (&thread, 0, in_thread, 0);\n"
    "    pthread_join (thread, 0); }\n"
    "  else if (!strcmp (*argv, \"child\")) { if (!fork ()) { in_child (); _exit (0); } wait (0); "
    "}\n"
    "  else if (!strcmp (*argv, \"fork\")) { if (!fork ()) exit (0); wait (0); }\n"
    "  else if (!strcmp (*argv, \"stubborn\")) signal (SIGTERM, SIG_IGN);\n"
    "  else if (!strcmp (*argv, \"ready\")) fclose (fopen (\"ready\", \"w\"));\n"
    "  else if (!strcmp (*argv, \"await\")) while (access (\"go\", F_OK)) usleep (1000);\n"
    "  else if (!strcmp (*argv, \"once\")) { if (!access (\"ran\", F_OK)) continue;\n"
    "    return fclose (fopen (\"ran\", \"w\")); }\n"
    "  else if (!strcmp (*argv, \"forever\")) spin (600000);\n"
    "  else if (!strcmp (*argv, \"fail\")) return 3;\n"
    "  else printf (\"<%s>\", *argv); } return 0; }\n";

#define record(...) run (CLI, "record", "-o", "out.isotherm", __VA_ARGS__)

static IsoProfile *
recorded (Outcome outcome)
{
  g_assert_cmpstr (outcome.status == 0 ? "" : outcome.err, ==, "");
  outcome_clear (&outcome);
  return profile_from_file ("out.isotherm");
}

static bool
has_function (const IsoProfile *profile, const char *name)
{
  for (IsoFunctionId id = 1; id < profile->functions.len; id++) {
    if (g_str_equal (iso_function_name (profile, id), name))
      return true;
  }
  return false;
}

static void
assert_no_scratch (void)
{
  g_autofree char *listing = output_of ("ls", "-A");

  g_assert_null (strstr (listing, ".isotherm-"));
}

static void
assert_refused (Outcome outcome, int status, const char *message)
{
  assert_contains (outcome.err, message);
  g_assert_cmpint (outcome.status, ==, status);
  assert_no_scratch ();
  outcome_clear (&outcome);
}

/* Returns once the program has reached its step "ready". */
static GSubprocess *
start (const char *const *argv)
{
  g_unlink ("ready");
  g_unlink ("go");

  GSubprocess *process = g_subprocess_newv (argv, G_SUBPROCESS_FLAGS_STDERR_PIPE, NULL);

  while (!g_file_test ("ready", G_FILE_TEST_EXISTS)) {
    g_assert_nonnull (g_subprocess_get_identifier (process));
    g_usleep (5000);
  }
  return process;
}

#define start_recording(...)                                                                       \
  start ((const char *const[]){ CLI, "record", "-o", "out.isotherm", __VA_ARGS__, NULL })

static IsoProfile *
finish (GSubprocess *process)
{
  Outcome outcome = { 0 };

  g_assert_true (g_subprocess_communicate_utf8 (process, NULL, NULL, NULL, &outcome.err, NULL));
  outcome.status = !g_subprocess_get_successful (process);
  g_object_unref (process);
  return recorded (outcome);
}

static void
test_arguments_pass_through_no_shell (void)
{
  g_auto (Outcome) outcome = record ("--with", "cachegrind", "--no-simulation", "--", "./steps",
                                     "$HOME", "a b", ";", "*", "--runs");
  g_autoptr (IsoProfile) profile = profile_from_file ("out.isotherm");

  g_assert_cmpstr (outcome.out, ==, "<$HOME><a b><;><*><--runs>");
  assert_contains (outcome.err, "-- ./steps '$HOME' 'a b' ';' '*' --runs\n");
  assert_contains (outcome.err, "Ended with exit status 0.");
  g_assert_cmpstr (iso_profile_string (profile, profile->format), ==, "callgrind");
  assert_no_scratch ();
}

static void
test_with_a_pipe_the_programs_output_goes_to_standard_error (void)
{
  g_auto (Outcome) outcome = run (
      "sh", "-c", "\"$0\" record --with cachegrind --no-simulation -o - -- \"$@\" > out.isotherm",
      CLI, "sh", "-c", "echo out; echo error >&2");
  g_autoptr (IsoProfile) profile = profile_from_file ("out.isotherm");

  assert_contains (outcome.err, "\nout\nerror\n");
  g_assert_cmpint (profile->metrics.data[0].total, >, 0);
}

#define RECORD_TWICE "\"$0\" record --with cachegrind --no-simulation --runs 2 -o out.isotherm "

static void
test_each_run_gets_the_same_input (void)
{
  write_file ("input", "skipped\nwords\n");

  g_auto (Outcome) file = run ("sh", "-c", ("{ read -r _; " RECORD_TWICE "cat; } < input"), CLI);
  g_auto (Outcome) unread = run ("sh", "-c", ("cat input | { " RECORD_TWICE "echo a; cat; }"), CLI);
  g_auto (Outcome) pipe = run ("sh", "-c", ("cat input | " RECORD_TWICE "cat"), CLI);
  g_autoptr (IsoProfile) profile = profile_from_file ("out.isotherm");

  g_assert_cmpstr (file.out, ==, "words\nwords\n");
  g_assert_cmpstr (unread.out, ==, "a\na\nskipped\nwords\n");
  assert_contains (pipe.err, "is used up");
  g_assert_cmpint (profile->metrics.data[0].divisor, ==, 1);
}

static void
test_the_programs_path_does_not_choose_the_tool (void)
{
  must_run ("install", "-D", "steps", "tools/only-here");
  must_run ("install", "/bin/false", "tools/valgrind");

  g_autofree char *tools = g_canonicalize_filename ("tools", NULL);
  g_autofree char *path = g_strconcat ("PATH=", tools, NULL);
  g_auto (Outcome) outcome =
      record ("--with", "cachegrind", "--no-simulation", "--env", path, "only-here", "found");

  g_assert_cmpstr (outcome.out, ==, "<found>");
  g_assert_cmpint (outcome.status, ==, 0);
}

static void
test_a_build_command_is_split_as_it_is_typed (void)
{
  g_auto (Outcome) outcome =
      run ("env", "HOME=/my home", CLI, "record", "-o", "out.isotherm", "--with", "opencv",
           "--build", "./steps ~ A=~/b '~/c' ~d \"x \\\" && y\" \\| e;f g<h>", "./steps");

  g_assert_cmpstr (outcome.out, ==, "</my home><A=/my home/b><~/c><~d><x \" && y><|><e;f><g<h>>");
  assert_refused (record ("--with", "opencv", "--build", "cd build && make", "./steps"), 2,
                  "“&&” needs a shell: write sh -c 'cd build && make'");
}

static void
test_waiting_is_recorded_after_the_delay (void)
{
  if (!can_record_with_perf ())
    return;

  g_unlink ("go");

  g_autoptr (IsoProfile) profile =
      recorded (record ("--off-cpu", "--delay", "0.01", "--duration", "1", "./steps", "await"));
  g_autoptr (IsoAnalysis) waiting = analyse (profile, "off-cpu");

  g_assert_cmpint (waiting->overall.total, >, 0);
}

static void
test_runs_are_all_kept_and_averaged (void)
{
  if (!can_record_with_perf ())
    return;

  g_autoptr (IsoProfile) profile =
      recorded (record ("--runs", "2", "--events", "cpu-clock", "./steps", "first"));
  const IsoMetric *metric = &profile->metrics.data[0];

  g_assert_cmpuint (profile->threads.len, ==, 2);
  g_assert_cmpint (metric->divisor, ==, 2);
  g_assert_cmpint (total_of (profile, "first") / 2, >, 50 * MILLISECONDS);
  g_assert_cmpint (metric->arithmetic_pace, >, 0);
  g_assert_cmpstr (iso_profile_string (profile, profile->command), ==, "./steps first");
}

static void
test_another_name_gets_the_tools_own_file (void)
{
  if (!can_record_with_perf ())
    return;
  must_run (CLI, "record", "-o", "own.data", "./steps", "first");

  g_autofree char *report = output_of ("perf", "report", "-i", "own.data", "--stdio", "-g", "none");

  assert_contains (report, "first");
}

static void
test_sources_and_variables_stay_out_unless_asked_for (void)
{
  if (!can_record_with_perf ())
    return;
  for (int asked = 0; asked < 2; asked++) {
    g_autoptr (IsoProfile) profile = recorded (
        record ("--env", "SECRET=hunter2", asked ? "--with-sources" : "--", "./steps", "first"));
    IsoFileId file = profile->functions.data[function_named (profile, "first")].file;

    g_assert_cmpint (profile->files.data[file].text != NULL, ==, asked);
    for (IsoStringId id = 0; id < profile->strings.strings.len; id++)
      g_assert_null (strstr (iso_profile_string (profile, id), "hunter2"));
  }
}

static void
test_leaving_out_children_keeps_threads (void)
{
  if (!can_record_with_perf ())
    return;

  g_autoptr (IsoProfile) all = recorded (record ("./steps", "child"));
  g_autoptr (IsoProfile) own = recorded (record ("--no-children", "./steps", "thread", "child"));

  g_assert_true (has_function (all, "in_child"));
  g_assert_true (has_function (own, "in_thread"));
  g_assert_false (has_function (own, "in_child"));
}

static void
test_callgrind_counts_nothing_twice_after_a_fork (void)
{
  g_autoptr (IsoProfile) profile =
      recorded (record ("--with", "callgrind", "--no-simulation", "./steps", "count", "fork"));
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);

  g_assert_cmpint (profile->threads.data[0].pid, !=, iso_vector_last (&profile->threads).pid);
  g_assert_cmpint (figures_of (analysis, "work").calls, ==, 1);
}

static void
test_cachegrind_counts_nothing_twice_after_a_fork (void)
{
  g_autoptr (IsoProfile) once =
      recorded (record ("--with", "cachegrind", "--no-simulation", "./steps", "count", "fork"));
  g_autoptr (IsoProfile) twice = recorded (record ("--with", "cachegrind", "--no-simulation", "sh",
                                                   "-c", "./steps count; ./steps count; true"));

  g_assert_cmpint (2 * self_of (once, "work"), ==, self_of (twice, "work"));
  g_assert_nonnull (problem_with (once, "left out"));
  g_assert_null (problem_with (twice, "left out"));
}

static void
test_only_the_end_is_kept (void)
{
  if (!can_record_with_perf ())
    return;

  g_autoptr (IsoProfile) profile =
      recorded (record ("--keep-last", "0.9", "./steps", "first", "sleep", "second"));

  g_assert_false (has_function (profile, "first"));
  g_assert_true (has_function (profile, "second"));
}

static void
test_the_limits_stop_a_program_that_goes_on (void)
{
  if (!can_record_with_perf ())
    return;

  g_autoptr (IsoProfile) timed = recorded (record ("--duration", "1", "./steps", "forever"));
  g_autoptr (IsoProfile) capped = recorded (record ("--max-size", "1", "./steps", "forever"));

  g_assert_nonnull (problem_with (timed, "stopped before the program ended"));
  g_assert_nonnull (problem_with (capped, "size limit"));
}

static void
test_interrupting_keeps_what_was_recorded (void)
{
  GSubprocess *process = start_recording ("--with", "callgrind", "--no-simulation", "./steps",
                                          "count", "ready", "await");

  g_subprocess_send_signal (process, SIGINT);

  g_autoptr (IsoProfile) profile = finish (process);

  g_assert_cmpint (self_of (profile, "work"), >, 100000);
  g_assert_nonnull (problem_with (profile, "stopped before the program ended"));
}

/* Valgrind writes the file of a process only when that has ended. */
static void
test_stopping_a_script_stops_what_it_started (void)
{
  GSubprocess *process = start_recording ("--with", "cachegrind", "--no-simulation", "sh", "-c",
                                          "./steps count ready await; true");

  g_subprocess_send_signal (process, SIGTERM);

  g_autoptr (IsoProfile) profile = finish (process);

  g_assert_cmpint (self_of (profile, "work"), >, 100000);
}

/* The two signals differ, because two of one kind may arrive as one. */
static void
test_a_second_stop_kills_the_program_but_not_perf (void)
{
  if (!can_record_with_perf ())
    return;

  GSubprocess *process = start_recording ("./steps", "stubborn", "first", "ready", "await");

  g_subprocess_send_signal (process, SIGINT);
  g_subprocess_send_signal (process, SIGTERM);

  g_autoptr (IsoProfile) profile = finish (process);

  g_assert_true (has_function (profile, "first"));
  g_assert_null (problem_with (profile, "cut off"));
}

static void
test_an_unfinished_run_stays_out_of_the_mean (void)
{
  GSubprocess *process = start_recording ("--with", "cachegrind", "--no-simulation", "--runs", "3",
                                          "./steps", "once", "ready", "await");

  g_subprocess_send_signal (process, SIGINT);

  g_autoptr (IsoProfile) profile = finish (process);

  g_assert_cmpint (profile->metrics.data[0].divisor, ==, 1);
  g_assert_null (problem_with (profile, "stopped"));
}

static void
test_nothing_is_recorded_while_paused (void)
{
  if (!can_record_with_perf ())
    return;

  GSubprocess *process =
      start_recording ("--paused", "./steps", "first", "ready", "await", "second");
  g_autoptr (GDataInputStream) said =
      g_data_input_stream_new (g_subprocess_get_stderr_pipe (process));

  g_filter_input_stream_set_close_base_stream (G_FILTER_INPUT_STREAM (said), false);
  g_subprocess_send_signal (process, SIGUSR2);
  for (bool resumed = false; !resumed;) {
    g_autofree char *line = g_data_input_stream_read_line (said, NULL, NULL, NULL);

    g_assert_nonnull (line);
    resumed = strstr (line, "Events enabled") != NULL;
  }
  write_file ("go", "");

  g_autoptr (IsoProfile) profile = finish (process);

  g_assert_false (has_function (profile, "first"));
  g_assert_true (has_function (profile, "second"));
}

static void
test_a_running_process_is_left_running (void)
{
  if (!can_record_with_perf ())
    return;

  g_autoptr (GSubprocess) busy =
      start ((const char *const[]){ "./steps", "ready", "forever", NULL });
  g_autoptr (IsoProfile) profile =
      recorded (record ("--pid", g_subprocess_get_identifier (busy), "--duration", "1"));

  g_assert_true (has_function (profile, "spin"));
  g_subprocess_force_exit (busy);
  g_assert_true (g_subprocess_wait (busy, NULL, NULL));
  g_assert_cmpint (g_subprocess_get_term_sig (busy), ==, SIGKILL);
}

static void
test_a_failing_program_is_recorded_with_a_warning (void)
{
  g_autoptr (IsoProfile) profile =
      recorded (record ("--with", "cachegrind", "--no-simulation", "./steps", "fail"));

  g_assert_nonnull (problem_with (profile, "exit status 3"));
}

static void
test_a_failure_names_its_cure_and_spares_the_old_file (void)
{
  write_file ("out.isotherm", "precious");
  assert_refused (run ("env", "PATH=/nonexistent", CLI, "record", "-o", "out.isotherm", "./steps"),
                  1, "sudo apt install linux-perf");
  assert_refused (record ("--with", "opencv", "steps"), 1, "write ./steps");
  assert_refused (record ("--with", "opencv", "./missing"), 1, "no such program");
  assert_refused (record ("--with", "opencv", "./steps"), 1, "wrote no trace");
  assert_refused (record ("--with", "opencv", "--build", "false", "./steps"), 1,
                  "the build ended with exit status 1");
  assert_refused (run (CLI, "record", "--with", "opencv", "-o", "no/out", "./steps"), 1,
                  "can’t write to the folder no");

  g_autofree char *kept = read_file ("out.isotherm");

  g_assert_cmpstr (kept, ==, "precious");
}

static void
test_a_file_that_was_cut_short_replaces_nothing (void)
{
  write_file ("old.out", "precious");

  g_auto (Outcome) outcome =
      run ("sh", "-c", "trap '' XFSZ; ulimit -f 8; exec \"$@\"", "sh", CLI, "record", "--with",
           "cachegrind", "--no-simulation", "-o", "old.out", "./steps");
  g_autofree char *kept = read_file ("old.out");

  g_assert_cmpint (outcome.status, ==, 1);
  assert_contains (outcome.err, "File too large");
  g_assert_cmpstr (kept, ==, "precious");
}

static void
test_the_file_behind_a_link_is_replaced (void)
{
  write_file ("real/file", "old");
  must_run ("ln", "-s", "real/file", "link.isotherm");
  must_run (CLI, "record", "--with", "cachegrind", "--no-simulation", "-o", "link.isotherm",
            "./steps", "count");

  g_autoptr (IsoProfile) profile = profile_from_file ("real/file");

  g_assert_true (has_function (profile, "work"));
  g_assert_true (g_file_test ("link.isotherm", G_FILE_TEST_IS_SYMLINK));
}

static void
test_a_reader_that_leaves_loses_nothing (void)
{
  GSubprocess *process =
      start_recording ("--with", "cachegrind", "--no-simulation", "./steps", "ready", "await");

  g_input_stream_close (g_subprocess_get_stderr_pipe (process), NULL, NULL);
  write_file ("go", "");
  g_assert_true (g_subprocess_wait_check (process, NULL, NULL));
  g_object_unref (process);
  assert_no_scratch ();
}

static void
test_wrong_usage_is_refused (void)
{
  assert_refused (run (CLI, "record", "./steps"), 2, "-o");
  assert_refused (record ("--"), 2, "name either a command");
  assert_refused (record ("--runs", "0", "./steps"), 2, "--runs takes a number from 1 to 50");
  assert_refused (record ("--with", "gprof", "./steps"), 2, "choose from");
  assert_refused (record ("--with", "callgrind", "--off-cpu", "./steps"), 2, "doesn’t apply");
  assert_refused (record ("--cpus", "--help", "./steps"), 2, "no list of processors");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  write_file ("steps.c", program);
  must_run ("cc", "-g", "-pthread", "steps.c", "-o", "steps");
  g_test_add_func ("/record/arguments-pass-through-no-shell", test_arguments_pass_through_no_shell);
  g_test_add_func ("/record/with-a-pipe-the-programs-output-goes-to-standard-error",
                   test_with_a_pipe_the_programs_output_goes_to_standard_error);
  g_test_add_func ("/record/each-run-gets-the-same-input", test_each_run_gets_the_same_input);
  g_test_add_func ("/record/the-programs-path-does-not-choose-the-tool",
                   test_the_programs_path_does_not_choose_the_tool);
  g_test_add_func ("/record/a-build-command-is-split-as-it-is-typed",
                   test_a_build_command_is_split_as_it_is_typed);
  g_test_add_func ("/record/waiting-is-recorded-after-the-delay",
                   test_waiting_is_recorded_after_the_delay);
  g_test_add_func ("/record/runs-are-all-kept-and-averaged", test_runs_are_all_kept_and_averaged);
  g_test_add_func ("/record/another-name-gets-the-tools-own-file",
                   test_another_name_gets_the_tools_own_file);
  g_test_add_func ("/record/sources-and-variables-stay-out-unless-asked-for",
                   test_sources_and_variables_stay_out_unless_asked_for);
  g_test_add_func ("/record/leaving-out-children-keeps-threads",
                   test_leaving_out_children_keeps_threads);
  g_test_add_func ("/record/callgrind-counts-nothing-twice-after-a-fork",
                   test_callgrind_counts_nothing_twice_after_a_fork);
  g_test_add_func ("/record/only-the-end-is-kept", test_only_the_end_is_kept);
  g_test_add_func ("/record/the-limits-stop-a-program-that-goes-on",
                   test_the_limits_stop_a_program_that_goes_on);
  g_test_add_func ("/record/interrupting-keeps-what-was-recorded",
                   test_interrupting_keeps_what_was_recorded);
  g_test_add_func ("/record/a-second-stop-kills-the-program-but-not-perf",
                   test_a_second_stop_kills_the_program_but_not_perf);
  g_test_add_func ("/record/an-unfinished-run-stays-out-of-the-mean",
                   test_an_unfinished_run_stays_out_of_the_mean);
  g_test_add_func ("/record/nothing-is-recorded-while-paused",
                   test_nothing_is_recorded_while_paused);
  g_test_add_func ("/record/a-running-process-is-left-running",
                   test_a_running_process_is_left_running);
  g_test_add_func ("/record/a-failing-program-is-recorded-with-a-warning",
                   test_a_failing_program_is_recorded_with_a_warning);
  g_test_add_func ("/record/a-failure-names-its-cure-and-spares-the-old-file",
                   test_a_failure_names_its_cure_and_spares_the_old_file);
  g_test_add_func ("/record/cachegrind-counts-nothing-twice-after-a-fork",
                   test_cachegrind_counts_nothing_twice_after_a_fork);
  g_test_add_func ("/record/stopping-a-script-stops-what-it-started",
                   test_stopping_a_script_stops_what_it_started);
  g_test_add_func ("/record/a-file-that-was-cut-short-replaces-nothing",
                   test_a_file_that_was_cut_short_replaces_nothing);
  g_test_add_func ("/record/the-file-behind-a-link-is-replaced",
                   test_the_file_behind_a_link_is_replaced);
  g_test_add_func ("/record/a-reader-that-leaves-loses-nothing",
                   test_a_reader_that_leaves_loses_nothing);
  g_test_add_func ("/record/wrong-usage-is-refused", test_wrong_usage_is_refused);
  return g_test_run ();
}
