/* Each way of recording that needs no special hardware, against perf's own reading of it. */

#include "support/perf-recordings.h"
#include "support/profiles.h"

#define CLOCK "-e cpu-clock -F 2000 "
#define DWARF CLOCK "--call-graph dwarf "

static bool
prepare (void)
{
  if (!g_file_test ("stacks", G_FILE_TEST_EXISTS)) {
    compile_workload ("gcc -g -fno-omit-frame-pointer -pthread", "stacks.c", "stacks");
    compile_workload ("gcc -g -shared -fPIC -DWORK=first_work", "plugin.c", "first.so");
    compile_workload ("gcc -g -shared -fPIC -DWORK=second_work", "plugin.c", "second.so");
    must_run ("cp", "stacks", "child");
  }
  return can_record_with_perf ();
}

static void
test_variant (gconstpointer options)
{
  if (!prepare ())
    return;

  g_autofree char *arguments = g_strconcat (options, " ./stacks threads", NULL);
  g_autoptr (IsoProfile) profile = record_and_load (arguments);

  assert_equals_perf_script (profile, "perf.data");
  g_assert_cmpuint (count_stacks (profile, "*count;stir"), >, 0);
  g_assert_cmpstr (iso_profile_string (profile, profile->command), ==, "./stacks threads");
}

static void
test_group_read_by_its_leader (void)
{
  if (!prepare ())
    return;

  g_autoptr (IsoProfile) profile =
      record_and_load ("-e {cpu-clock,task-clock,page-faults}:S -F 2000 -g ./stacks spin");

  assert_equals_perf_script (profile, "perf.data");
  g_assert_cmpuint (profile->metrics.len, ==, 3);
}

static void
test_processes_and_libraries_come_and_go (void)
{
  if (!prepare ())
    return;

  g_autoptr (IsoProfile) profile =
      record_and_load (DWARF "./stacks fork ./child ./first.so ./second.so");
  guint in_first = count_stacks (profile, "_start;*;plugin_scene;repeat;plugin_step;first_work");
  guint in_second = count_stacks (profile, "_start;*;plugin_scene;repeat;plugin_step;second_work");

  assert_equals_perf_script (profile, "perf.data");
  g_assert_cmpuint (MIN (in_first, in_second), >, 0);
  g_assert_cmpuint (count_stacks (profile, "_start;*;main;*fork_scene;spin;*;count;stir"), >, 0);
  g_assert_cmpuint (count_stacks (profile, "_start;*;main;play;spin;*;count;stir"), >, 0);
}

static void
test_pipe_from_a_file_and_from_standard_input (void)
{
  if (!prepare ())
    return;
  must_run_line ("sh -c '%s " CLOCK "-g -o - ./stacks spin > piped.data'", perf_record ());

  g_autoptr (IsoProfile) profile = profile_from_file ("piped.data");
  g_autofree char *from_file = output_of (CLI, "report", "piped.data", "--format", "csv");
  g_autofree char *from_pipe =
      output_of ("sh", "-c", "cat piped.data | \"$0\" report - --format csv", CLI);

  assert_equals_perf_script (profile, "piped.data");
  assert_contains (from_file, "stir");
  g_assert_cmpstr (from_pipe, ==, from_file);
}

static void
test_folder_of_threads (void)
{
  if (!prepare ())
    return;
  must_run_line ("%s " DWARF "-N --threads -o folder ./stacks threads", perf_record ());
  must_run_line ("%s " DWARF "-N --threads -z -o packed ./stacks threads", perf_record ());
  must_run ("cp", "folder/data", "head");

  g_autoptr (IsoProfile) profile = profile_from_file ("folder");
  g_autoptr (IsoProfile) packed = profile_from_file ("packed");
  g_autoptr (IsoProfile) head = profile_from_file ("head");

  assert_equals_perf_script (profile, "folder");
  g_assert_cmpuint (count_stacks (packed, "*;in_thread;spin;*;stir"), >, 0);
  g_assert_nonnull (problem_with (head, "data.0"));
}

static void
test_attached_to_a_running_process (void)
{
  if (!prepare ())
    return;

  /* The program has mapped its code before perf starts, and runs until there are samples. */
  must_run (
      "sh", "-c",
      "./stacks $(yes spin | head -n 4000) & program=$!; "
      "until grep -q stacks /proc/$program/maps; do :; done; "
      "$0 " DWARF "-N -o attached.data -p $program -- sh -c "
      "'until [ $(stat -c %s attached.data) -gt 200000 ]; do sleep 0.02; done'; kill $program",
      perf_record ());

  g_autoptr (IsoProfile) profile = profile_from_file ("attached.data");

  assert_equals_perf_script (profile, "attached.data");
  g_assert_cmpuint (count_stacks (profile, "_start;*;main;*;stir"), >, 0);
}

static void
test_whole_system_with_a_tracepoint (void)
{
  if (!prepare () || !can_record_kernel ())
    return;

  g_autoptr (IsoProfile) profile =
      record_and_load ("-a -g -e sched:sched_process_exec " CLOCK "./stacks ./child");
  g_autofree char *listed = output_of ("perf", "script", "-i", "perf.data", "-G", "-F", "event");
  gint64 n_listed = 0;

  for (const char *at = listed; (at = strchr (at, '\n')) != NULL; at++)
    n_listed++;
  g_assert_cmpint (count_samples (profile), ==, n_listed);
  g_assert_cmpstr (iso_metric_name (profile, 0), ==, "sched:sched_process_exec");
  g_assert_cmpuint (count_stacks (profile, "*execve*"), >, 0);
  g_assert_cmpuint (count_stacks (profile, "*;spin;*stir"), >, 0);
}

static void
test_off_cpu_time_has_stacks (gconstpointer event)
{
  if (!prepare () || !can_record_kernel ())
    return;

  g_autofree char *arguments = g_strdup_printf (
      "-e %s -e cpu-clock --call-graph dwarf --switch-events ./stacks nap spin nap",
      (const char *) event);
  g_autoptr (IsoProfile) profile = record_and_load (arguments);
  g_autoptr (IsoAnalysis) waits = analyse (profile, "off-cpu");

  /* Each nap is 50 ms, of which the thread runs for a few microseconds. */
  g_assert_cmpint (figures_of (waits, "nap").total, >, 80000000);
  g_assert_cmpstr (iso_metric_name (profile, profile->default_metric), ==, "cpu-clock");
}

static void
test_killed_perf_leaves_its_samples (void)
{
  if (!prepare ())
    return;

  /* The workload's parent is perf. */
  g_auto (Outcome) killed = run (
      "sh", "-c",
      "$0 " DWARF "-N -o killed.data -- sh -c "
      "'until [ $(stat -c %s killed.data) -gt 400000 ]; do ./stacks spin; done; kill -9 $PPID'",
      perf_record ());
  g_autoptr (IsoProfile) profile = profile_from_file ("killed.data");

  g_assert_cmpint (killed.status, !=, 0);
  g_assert_cmpuint (count_stacks (profile, "_start;*;main;*;stir"), >, 0);
  g_assert_nonnull (problem_with (profile, "showing the"));
}

static char *
save_with_workers (const char *n_workers)
{
  g_autofree char *setting = g_strconcat ("ISOTHERM_WORKERS=", n_workers, NULL);

  must_run ("env", setting, CLI, "export", "perf.data", "--to", "isotherm", "-o", "saved.isotherm");
  return output_of ("sha256sum", "saved.isotherm");
}

static void
test_workers_make_no_difference (gconstpointer options)
{
  if (!prepare ())
    return;
  must_run_line ("%s -N -o perf.data -e cpu-clock -F 5000 --call-graph dwarf,16384 %s "
                 "./stacks threads deep signal vdso ./child ./first.so",
                 perf_record (), (const char *) options);

  g_autofree char *alone = save_with_workers ("1");
  g_autofree char *together = save_with_workers ("8");

  g_assert_cmpstr (alone, ==, together);
}

int
main (int argc, char **argv)
{
  static const char *const variants[][2] = {
    { "no-stacks", CLOCK },
    { "frame-pointers", CLOCK "-g" },
    { "dwarf", DWARF },
    { "fixed-period", "-e cpu-clock -c 500000 -g" },
    { "compressed", DWARF "-z" },
    { "build-id-in-mappings", CLOCK "-g --buildid-mmap" },
    { "two-layouts", "-e cpu-clock/call-graph=fp/ -e page-faults/call-graph=no,period=1/ -F 2000" },
    { "group", "-e {cpu-clock,task-clock} -F 2000 -g" },
    { "extra-fields", DWARF "-d --sample-cpu -W --code-page-size -I" },
  };

  test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (variants); i++) {
    g_autofree char *path = g_strconcat ("/perf-variants/", variants[i][0], NULL);

    g_test_add_data_func (path, variants[i][1], test_variant);
  }
  g_test_add_func ("/perf-variants/group-read", test_group_read_by_its_leader);
  g_test_add_func ("/perf-variants/come-and-go", test_processes_and_libraries_come_and_go);
  g_test_add_func ("/perf-variants/pipe", test_pipe_from_a_file_and_from_standard_input);
  g_test_add_func ("/perf-variants/folder", test_folder_of_threads);
  g_test_add_func ("/perf-variants/attached", test_attached_to_a_running_process);
  g_test_add_func ("/perf-variants/whole-system", test_whole_system_with_a_tracepoint);
  g_test_add_data_func ("/perf-variants/off-cpu/tracepoint", "sched:sched_switch",
                        test_off_cpu_time_has_stacks);
  g_test_add_data_func ("/perf-variants/off-cpu/counter", "context-switches/period=1/",
                        test_off_cpu_time_has_stacks);
  g_test_add_func ("/perf-variants/killed", test_killed_perf_leaves_its_samples);
  g_test_add_data_func ("/perf-variants/workers/plain", "", test_workers_make_no_difference);
  g_test_add_data_func ("/perf-variants/workers/compressed", "-z", test_workers_make_no_difference);
  return g_test_run ();
}
