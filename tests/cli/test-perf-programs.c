/* Fresh recordings of real programs, against perf report and perf script. */

#include "support/perf-recordings.h"
#include "support/profiles.h"

#define DWARF "-e cpu-clock -F 2000 --call-graph dwarf "

static void
assert_equals_perf (const IsoProfile *profile, const char *program)
{
  assert_equals_perf_report (profile, "perf.data", program);
  assert_equals_perf_script (profile, "perf.data");
}

static void
test_python (void)
{
  if (!can_record_with_perf ())
    return;

  g_autoptr (IsoProfile) profile =
      record_and_load (DWARF "python3-dbg -c 'import json; [json.loads(json.dumps(list(map(str, "
                             "range(2000))))) for _ in range(30)]'");
  g_autofree char *found = g_find_program_in_path ("python3-dbg");
  g_autofree char *path = realpath (found, NULL);
  g_autofree char *program = g_path_get_basename (path);
  IsoFunction loop = profile->functions.data[function_named (profile, "_PyEval_EvalFrameDefault")];

  assert_equals_perf (profile, program);
  g_assert_true (g_str_has_suffix (iso_file_path (profile, loop.file), "Python/ceval.c"));
}

static void
test_threads_and_templates (void)
{
  if (!can_record_with_perf ())
    return;
  compile_workload ("g++ -std=c++17 -g -pthread", "templates.cpp", "templates");

  /* The kernel can't copy a stack while it is growing it. */
  g_autoptr (IsoProfile) profile =
      record_and_load ("-e cpu-clock:u -F 2000 --call-graph dwarf ./templates");

  assert_equals_perf (profile, "templates");
  g_assert_cmpuint (profile->threads.len, >=, 3);
  g_assert_cmpuint (count_stacks (profile, "*;main::{lambda:4?}::operator();*sort*"), >, 0);
  g_assert_cmpuint (count_stacks (profile, "[truncated]*operator()*"), ==, 0);
}

static void
test_opencv_pipeline (void)
{
  if (!can_record_with_perf ())
    return;
  must_run ("g++", "-O1", "-g1", "-I/usr/include/opencv4",
            test_file ("bench", "workloads", "tiles.cpp"), "-o", "tiles", "-lopencv_core",
            "-lopencv_imgproc");

  g_autoptr (IsoProfile) profile = record_and_load (DWARF "./tiles 600");

  assert_equals_perf (profile, "tiles");
  g_assert_cmpuint (count_stacks (profile, "_start;*;main;*cv::*"), >, 0);
}

static void
test_node_names_its_generated_code (void)
{
  if (!can_record_with_perf ())
    return;

  g_autoptr (IsoProfile) profile =
      record_and_load (DWARF "-k 1 node --perf-prof -e 'function churn() { let x = 1; for (let i = "
                             "0; i < 5e7; i++) x = x * 31 + i | 0; return x }; churn()'");

  g_assert_cmpuint (count_stacks (profile, "*node::*churn*"), >, 0);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/perf-programs/python", test_python);
  g_test_add_func ("/perf-programs/threads-and-templates", test_threads_and_templates);
  g_test_add_func ("/perf-programs/opencv-pipeline", test_opencv_pipeline);
  g_test_add_func ("/perf-programs/node-names-its-generated-code",
                   test_node_names_its_generated_code);
  return g_test_run ();
}
