/* Stacks that are hard to unwind, checked against how the programs are written. */

#include "native/binary.h"
#include "support/perf-recordings.h"
#include "support/perf-writer.h"
#include "support/profiles.h"
#include "support/reports.h"

#define CLOCK "-e cpu-clock:u -F 4000 "
#define DWARF CLOCK "--call-graph dwarf"
#define SPIN "spin;outer_inlined;inner_inlined;repeat"
#define ARM64_ROOT "/usr/aarch64-linux-gnu"

/* There are samples in `part`, and each of them has the stack `whole`. */
static void
assert_always (const IsoProfile *profile, const char *part, const char *whole)
{
  g_assert_cmpuint (count_stacks (profile, part), >, 0);
  g_assert_cmpuint (count_stacks (profile, whole), ==, count_stacks (profile, part));
}

static void
test_awkward_frames (gconstpointer compiler)
{
  if (!can_record_with_perf ())
    return;
  compile_workload (compiler, "stacks.c", "stacks");

  g_autoptr (IsoProfile) profile =
      record_and_load (DWARF " ./stacks spin signal vdso library realigned");

  assert_always (profile, "*;count*", "_start;*;main;play;*" SPIN ";count*");
  assert_always (profile, "*handler;*", "_start;*;main;play;signal_scene;*raise;*;handler;spin*");
  assert_always (profile, "*realigned;*", "_start;*;main;play;realigned;spin*");
  assert_always (profile, "*ask_time;*", "_start;*;main;play;repeat;ask_time;*");
  assert_always (profile, "*call_library;*", "_start;*;main;play;repeat;call_library;*");
  g_assert_cmpuint (count_stacks (profile, "*tail_caller;*"), ==, 0);
  g_assert_cmpuint (count_stacks (profile, "[truncated]*repeat*"), ==, 0);
  g_assert_cmpuint (count_stacks (profile, "[truncated];*@plt"), ==, 0);
  g_assert_cmpuint (count_stacks (profile, "[truncated];*vdso*"), ==, 0);
}

static void
test_a_stack_with_one_way_up_is_completed (void)
{
  if (!can_record_with_perf ())
    return;
  compile_workload ("gcc -g", "cut.c", "cut");

  g_autoptr (IsoProfile) one_way = record_and_load (DWARF ",2048 ./cut");
  g_autoptr (IsoProfile) two_ways = record_and_load (DWARF ",2048 ./cut twice");
  g_autoptr (IsoAnalysis) analysis = analyse (one_way, NULL);
  g_autofree char *report =
      report_as (analysis, (IsoReportRequest){ ISO_LIST_FUNCTIONS }, REPORT_TEXT);

  assert_always (one_way, "*;deep", "_start;*;main;middle;deep");
  assert_contains (report, "≈ marks an estimate: some stacks were cut off");
  g_assert_null (strstr (report, "no stacks"));
  g_assert_true (figures_of (analysis, "main").inferred);
  g_assert_false (figures_of (analysis, "middle").inferred);
  g_assert_nonnull (problem_with (one_way, "callers are inferred"));
  assert_always (two_ways, "*;deep", "[truncated];middle;deep");
}

static void
test_a_fibers_stack_is_whole (void)
{
  if (!can_record_with_perf ())
    return;
  compile_workload ("gcc -g", "fiber.c", "fiber");

  g_autoptr (IsoProfile) profile = record_and_load (DWARF " ./fiber");

  assert_always (profile, "*fiber_work", "__start*context;fiber_main;fiber_work");
}

static void
test_a_goroutines_stack_is_whole (void)
{
  if (!can_record_with_perf ())
    return;
  write_file ("spin.go", "package main\nvar sum int\n//go:noinline\n"
                         "func spin() { for i := 0; i < 200000000; i++ { sum += i } }\n"
                         "func main() { spin() }\n");
  must_run ("sh", "-c", "GOCACHE=$PWD/go-cache GOPROXY=off GOTOOLCHAIN=local go build spin.go");

  g_autoptr (IsoProfile) profile = record_and_load (DWARF " ./spin");

  assert_always (profile, "*main.main;main.spin",
                 "runtime.goexit*;runtime.main;main.main;main.spin");
}

static void
test_generated_code_has_rules_and_lines (void)
{
#ifndef __x86_64__
  g_test_skip ("the generated code is for x86-64");
  return;
#endif
  if (!can_record_with_perf ())
    return;
  compile_workload ("gcc -g", "trampoline.c", "trampoline");

  g_autoptr (IsoProfile) mapped = record_and_load (DWARF " ./trampoline map");
  g_autoptr (IsoProfile) dumped = record_and_load (DWARF " -k 1 ./trampoline");
  IsoFunctionId top = function_named (dumped, "py::top");

  assert_always (mapped, "*;work", "_start;*;main;py::top;work");
  assert_always (dumped, "*;work", "_start;*;main;py::top;work");
  for (IsoFrameId id = 1; id < dumped->frames.len; id++) {
    if (dumped->frames.data[id].function == top)
      g_assert_cmpuint (dumped->frames.data[id].line, ==, 7);
  }
}

/* The package has another unit first, so that no offset in it is 0. */
static void
test_packaged_units_have_inlined_calls (gconstpointer options)
{
  g_autofree char *command = g_strconcat (options, " -gsplit-dwarf -c", NULL);

  if (!can_record_with_perf ())
    return;
  write_file ("other.c", "int other (int x) { return x + 1; }\n");
  must_run_line ("%s other.c", command);
  compile_workload (command, "stacks.c", "stacks.o");
  must_run_line ("sh -c 'gcc -pthread other.o stacks.o -o split && llvm-dwp -e split -o kept.dwp "
                 "&& rm -f *.dwo split.dwp'");

  g_autoptr (IsoProfile) without = record_and_load (DWARF " ./split spin");

  g_assert_nonnull (problem_with (without, "stacks.dwo wasn’t found"));
  must_run ("mv", "kept.dwp", "split.dwp");

  g_autoptr (IsoProfile) with = profile_from_file ("perf.data");
  IsoFileId file = with->functions.data[function_named (with, "inner_inlined")].file;

  assert_always (with, "*;count*", "_start;*;main;play;*" SPIN ";count*");
  g_assert_true (g_str_has_suffix (iso_file_path (with, file), "/perf/stacks.c"));
  g_assert_null (problem_with (with, ".dwo"));
}

static void
test_deep_recursion_is_whole_or_visibly_cut (void)
{
  g_autoptr (GString) expected = g_string_new ("_start;*;main;play;");

  if (!can_record_with_perf ())
    return;
  compile_workload ("gcc -g -fno-omit-frame-pointer -pthread", "stacks.c", "stacks");
  for (int i = 0; i <= 200; i++)
    g_string_append (expected, "descend;");
  g_string_append (expected, SPIN ";count*");

  g_autoptr (IsoProfile) whole = record_and_load (DWARF ",32768 -F 1000 ./stacks deep");
  g_autoptr (IsoProfile) short_copy = record_and_load (DWARF ",4096 ./stacks deep");
  g_autoptr (IsoProfile) chained =
      record_and_load ("-e cpu-clock/max-stack=50/u -F 4000 -g ./stacks deep");

  assert_always (whole, "*;count*", expected->str);
  g_assert_null (problem_with (whole, "copied too little"));
  assert_always (short_copy, "*;count*", "[truncated];descend;*;count*");
  g_assert_cmpfloat (problem_with (short_copy, "--call-graph dwarf,32768")->share, >, 0.5);
  assert_always (chained, "*;count*", "[truncated];descend;*;count*");
  g_assert_cmpfloat (problem_with (chained, "perf_event_max_stack")->share, >, 0.5);
}

static void
test_missing_frame_pointers_are_noticed (void)
{
  if (!can_record_with_perf ())
    return;
  compile_workload ("gcc -O0 -g -pthread", "stacks.c", "framed");
  compile_workload ("gcc -g -fomit-frame-pointer -pthread", "stacks.c", "frameless");

  g_autoptr (IsoProfile) framed = record_and_load (CLOCK "-g ./framed spin threads spin");
  g_autoptr (IsoProfile) frameless = record_and_load (CLOCK "-g ./frameless spin");
  const IsoProblem *rare = problem_with (framed, "lost callers");

  g_assert_true (rare == NULL || rare->share < 0.5);
  g_assert_cmpfloat (problem_with (frameless, "lost callers")->share, >, 0.5);
}

#ifdef __x86_64__
static void
test_32_bit_x86 (void)
{
  if (!can_record_with_perf ())
    return;
  compile_workload ("gcc -m32 -g -nostdlib -static -Wl,-e,start", "narrow.c", "narrow");

  g_autoptr (IsoProfile) profile = record_and_load (DWARF " ./narrow");

  assert_always (profile, "*innermost", "start;middle;innermost");
}
#endif

static void
put_build_id_of (PerfWriter *writer, const char *path)
{
  g_autoptr (IsoBinary) binary = iso_binary_open (path, NULL, NULL, NULL);

  put_build_id (writer, path, iso_binary_info (binary)->build_id);
}

static void
test_arm64 (gconstpointer compiler)
{
  g_auto (PerfWriter) writer = perf_writer_new (
      (WrittenEvent){ .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_REGS_USER |
                                     PERF_SAMPLE_STACK_USER,
                      .user_registers = 0x1ffffffff });
  g_autofree char *program = g_canonicalize_filename ("snapshots", NULL);
  g_autofree char *records = NULL;
  gsize length;

  compile_workload (compiler, "snapshots.c", "snapshots");
  must_run_line (
      "sh -c 'qemu-aarch64 -cpu max,pauth-impdef=on,sve=off -L %s \"$PWD\"/snapshots > records'",
      ARM64_ROOT);
  g_assert_true (g_file_get_contents ("records", &records, &length, NULL));
  g_byte_array_append (writer.data, (guint8 *) records, length);
  put_build_id_of (&writer, program);
  perf_writer_save (&writer);

  g_autoptr (IsoProfile) profile =
      load_with ("perf.data", (IsoLoadOptions){ .sysroot = ARM64_ROOT });

  g_assert_cmpuint (count_stacks (profile, "_start;*;main;sort_until_sampled*"), >=, 40);
  g_assert_cmpuint (
      count_stacks (profile, "_start;*;main;*raise;*;[vdso];handler;sort_until_sampled*"), >=, 40);
  assert_always (profile, "*", "_start;*");
  assert_always (profile, "*compare*", "*;sort_until_sampled;*;compare*");
  g_assert_cmpuint (count_stacks (profile, "*;compare;leaf"), ==, count_stacks (profile, "*leaf"));
}

/* With both kinds of branch protection, a stub has six instructions. */
static void
test_arm64_protected_stubs (void)
{
  compile_workload ("aarch64-linux-gnu-gcc -no-pie -Wl,-z,force-bti,-z,pac-plt", "snapshots.c",
                    "protected");

  g_autofree char *line = output_of (
      "sh", "-c", "aarch64-linux-gnu-objdump -d -j .plt protected | grep '<qsort@plt>:'");
  guint64 start = g_ascii_strtoull (line, NULL, 16);
  g_autoptr (IsoBinary) binary = iso_binary_open ("protected", NULL, NULL, NULL);

  for (guint64 address = start; address < start + 24; address += 4) {
    const IsoSymbol *stub = iso_binary_function_at (binary, address);

    g_assert_cmpstr (stub != NULL ? stub->name : NULL, ==, "qsort@plt");
  }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_data_func ("/perf-unwinding/gcc", "gcc -g -pthread", test_awkward_frames);
  g_test_add_data_func ("/perf-unwinding/clang-and-lld", "clang -g -pthread -fuse-ld=lld",
                        test_awkward_frames);
  g_test_add_data_func ("/perf-unwinding/static", "gcc -g -pthread -static", test_awkward_frames);
  g_test_add_data_func ("/perf-unwinding/debug-frame",
                        "gcc -g -pthread -no-pie -fno-asynchronous-unwind-tables",
                        test_awkward_frames);
  g_test_add_func ("/perf-unwinding/deep-recursion", test_deep_recursion_is_whole_or_visibly_cut);
  g_test_add_func ("/perf-unwinding/frame-pointers", test_missing_frame_pointers_are_noticed);
#ifdef __x86_64__
  g_test_add_func ("/perf-unwinding/32-bit-x86", test_32_bit_x86);
#endif
  g_test_add_data_func ("/perf-unwinding/arm64/dynamic", "aarch64-linux-gnu-gcc -g", test_arm64);
  g_test_add_data_func (
      "/perf-unwinding/arm64/signed-pointers",
      "aarch64-linux-gnu-gcc -g -static -fomit-frame-pointer -mbranch-protection=standard",
      test_arm64);
  g_test_add_func ("/perf-unwinding/arm64/protected-stubs", test_arm64_protected_stubs);
  g_test_add_func ("/perf-unwinding/fiber", test_a_fibers_stack_is_whole);
  g_test_add_func ("/perf-unwinding/goroutine", test_a_goroutines_stack_is_whole);
  g_test_add_func ("/perf-unwinding/generated-code", test_generated_code_has_rules_and_lines);
  g_test_add_data_func ("/perf-unwinding/package/dwarf-4", "gcc -gdwarf-4",
                        test_packaged_units_have_inlined_calls);
  g_test_add_data_func ("/perf-unwinding/package/dwarf-5", "clang -gdwarf-5",
                        test_packaged_units_have_inlined_calls);
  g_test_add_func ("/perf-unwinding/one-way-up", test_a_stack_with_one_way_up_is_completed);
  return g_test_run ();
}
