/* Recording where perf is missing or forbidden. The workloads spin for stated amounts of CPU time.
 */

#include "cli/collecting.h"

#define MILLISECOND 1e6

/* A few of the kernel's ticks. */
#define TOLERANCE (40 * MILLISECOND)

/* That user may not reach the build folder. The copy's name can't stand in LD_PRELOAD as it is. */
#define AS_ORDINARY_USER                                                                           \
  "mkdir -p 'a copy/meson-info' 'a copy/src/cli' && cp \"$0\" 'a copy/src/cli' && "                \
  "mkdir -p 'a copy/src/collect' && cp -d \"${0%/*}\"/../collect/*.so 'a copy/src/collect' && "    \
  "chmod -R a+rwX . && rm -f out.isotherm && HOME=$PWD XDG_CACHE_HOME=$PWD/cache "                 \
  "./unprivileged 'a copy/src/cli/isotherm-cli' record -o out.isotherm "

static void
test_an_ordinary_user_gets_samples (void)
{
  build_collect_workload ("gcc", "unprivileged.c", "unprivileged", "");
  build_collect_workload ("gcc", "habits.c", "habits", "");

  g_autofree char *plain = output_of ("./habits");
  g_auto (Collected) recorded = collect (AS_ORDINARY_USER "./habits");
  const IsoProfile *profile = recorded.profile;

  g_assert_cmpstr (plain, ==,
                   "stray signal: -1\nresult: -7\ncancelled: 1\ncancelled: 1\ninterrupted: 0\n"
                   "own signals: 1\n");
  g_assert_cmpstr (recorded.outcome.out, ==, plain);
  g_assert_cmpfloat_with_epsilon (sampled_in (profile, "in_masked_thread"), 200 * MILLISECOND,
                                  TOLERANCE);
  g_assert_cmpfloat_with_epsilon (sampled_in (profile, "in_c11_thread"), 100 * MILLISECOND,
                                  TOLERANCE);
  g_assert_cmpfloat_with_epsilon (sampled_in (profile, "in_child"), 100 * MILLISECOND, TOLERANCE);
  g_assert_cmpint (sampled_in (profile, "after_cancelling"), >, 0);
  g_assert_cmpint (sampled_in (profile, ISO_TRUNCATED), ==, 0);
  g_assert_cmpint (sampled_in (profile, "run_thread"), ==, 0);
  g_assert_nonnull (problem_with (profile, "no kernel functions"));
  g_assert_nonnull (problem_with (profile, "perf’s system call") ?: problem_with (profile, "sudo"));
}

static void
test_plugins_and_loops_are_named (void)
{
  build_collect_workload ("gcc", "plugin.c", "host", "-DHOST");
  build_collect_workload ("gcc", "plugin.c", "plugin.so",
                          "-fopenmp -shared -fPIC -Wl,--build-id=none");

  g_auto (Collected) recorded =
      collect ("OMP_WAIT_POLICY=passive PATH=/nowhere RECORD ./host ./plugin.so");

  g_assert_cmpstr (recorded.outcome.out, ==, "3\n");
  g_assert_cmpuint (count_spans (recorded.profile, "parallel loop in count_threads"), ==, 2);
  g_assert_cmpint (sampled_in (recorded.profile, "spin"), >, 0);
  g_assert_nonnull (problem_with (recorded.profile, "perf is not installed"));
}

static void
test_what_it_misses_is_said (void)
{
  build_collect_workload ("gcc", "habits.c", "static", "-static");

  g_auto (Collected) recorded = collect ("PATH=/nowhere RECORD -- /bin/sh -c './static; true'");
  g_auto (Outcome) events =
      run ("env", "PATH=/nowhere", CLI, "record", "-e", "cycles", "-o", "out.isotherm", "./static");

  g_assert_cmpfloat (problem_with (recorded.profile, "is in no sample")->share, >, 0.9);
  g_assert_cmpint (events.status, ==, 1);
  assert_contains (events.err, "perf is not installed");
}

static void
test_the_libraries_load_with_an_old_glibc (void)
{
  /* glibc 2.17 has these in libc.so.6 or in its loader. */
  must_run ("sh", "-c",
            "nm -D --undefined-only \"${0%/*}\"/../collect/*.so > needed && grep -q ' U getenv' "
            "needed && "
            "! grep -E '@| U ' needed | grep -vE ' U "
            "(abort|clock_gettime|dl_iterate_phdr|free|getauxval|getenv|"
            "malloc|mem(cpy|set|move)|program_invocation_short_name|pthread_(attr_destroy|self|"
            "mutex_(un)?lock|cond_(wait|broadcast))|"
            "strlen|syscall|vsnprintf|__(errno_location|libc_stack_end|register_atfork|stack_chk_("
            "fail|guard)|vsnprintf_chk))$' >&2",
            CLI);
  g_autofree char *top = g_canonicalize_filename (test_file ("..", "src"), NULL);
  g_autofree char *options =
      g_strdup_printf ("-D_GNU_SOURCE -I'%s' '%s/collect/old-glibc.c'", top, top);

  build_collect_workload ("gcc", "find-object.c", "find-object", options);

  g_autofree char *compared = output_of ("./find-object");

  g_assert_cmpstr (compared, ==, "4 found\n");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/collect-samples/an-ordinary-user-gets-samples",
                   test_an_ordinary_user_gets_samples);
  g_test_add_func ("/collect-samples/plugins-and-loops-are-named",
                   test_plugins_and_loops_are_named);
  g_test_add_func ("/collect-samples/what-it-misses-is-said", test_what_it_misses_is_said);
  g_test_add_func ("/collect-samples/the-libraries-load-with-an-old-glibc",
                   test_the_libraries_load_with_an_old_glibc);
  return g_test_run ();
}
