/* Findings on what lines cost, in profiles small enough to work out by hand. */

#include "query/names/purposes.h"
#include "query/source/hot-lines.h"
#include "query/source/line-causes.h"
#include "query/tables/path-rows.h"

#include "support/findings.h"
#include "support/programs.h"

#define CALL(line, name, cost)                                                                     \
  "cob=/usr/lib/libx.so\ncfl=???\ncfn=" name "\ncalls=1 0\n" #line " " #cost "\n"
#define LIBRARY(name, cost) "ob=/usr/lib/libx.so\nfl=???\nfn=" name "\n0 " #cost "\n"
#define MAIN "events: Ir\nob=/home/ada/app\nfl=a.c\nfn=main\n"

static void
test_line_that_allocates_is_shown (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text (
      MAIN "1 58\n" CALL (5, "malloc", 10) CALL (9, "free", 28) CALL (7, "pow", 4)
          LIBRARY ("malloc", 10) LIBRARY ("free", 28) LIBRARY ("pow", 4));

  assert_findings (profile, "allocation 0.38 5\n");
}

static void
test_own_functions_are_not_the_librarys (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_text (MAIN "cfn=log\ncalls=1 20\n2 100\nfn=log\n20 100\n");

  assert_findings (profile, "");
}

static void
test_calls_back_into_own_code_are_not_the_lines (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text (
      MAIN CALL (3, "qsort", 100) "fn=compare\n8 70\n" LIBRARY ("qsort", 10)
          CALL (0, "__memcpy_avx_unaligned_erms",
                20) "cob=/home/ada/app\ncfl=a.c\ncfn=compare\n"
                    "calls=1 8\n0 70\n" LIBRARY ("__memcpy_avx_unaligned_erms", 20));

  assert_findings (profile, "copying 0.20 3\n");

  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_autoptr (IsoSourceFinder) finder = iso_source_finder_new (profile, NULL);
  g_autoptr (IsoLineCauses) causes = iso_line_causes_new (analysis, 0, finder);
  IsoFunctionId caller = function_named (profile, "main");
  g_autofree char *cause =
      iso_line_cause (causes, (IsoOwnPlace){ caller, profile->functions.data[caller].file, 3 }, 50);

  g_assert_cmpstr (cause, ==, "60% in qsort, 40% in your functions");
}

static void
test_causes (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text (MAIN "4 14\n" CALL (4, "pow", 36) CALL (
      6, "cv::Mat::~Mat()", 30) "7 20\n" LIBRARY ("pow", 36) LIBRARY ("cv::Mat::~Mat()", 30));
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_autoptr (IsoSourceFinder) finder = iso_source_finder_new (profile, NULL);
  g_autoptr (IsoHotLines) hot = iso_hot_lines_new (analysis, 3, finder, NULL);

  g_assert_cmpstr (hot->lines.data[0].cause, ==, "72% in pow");
  g_assert_cmpstr (hot->lines.data[1].cause, ==, "destroys a cv::Mat");
  g_assert_cmpstr (hot->lines.data[2].cause, ==, "100% in its own code");
}

static void
test_heap_is_not_called_flawless (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_file (test_file ("inputs", "heaptrack", "small.txt"));
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_autoptr (IsoSourceFinder) finder = iso_source_finder_new (profile, NULL);
  g_autoptr (IsoHotLines) hot = iso_hot_lines_new (analysis, 1, finder, NULL);
  g_autoptr (IsoFindings) findings = findings_of (profile);
  g_autofree char *name = iso_public_name ("std::__cxx11::basic_string<char>::append(char const*)");

  g_assert_true (findings->untimed);
  g_assert_cmpstr (hot->lines.data[0].cause, ==, "100% by calling the allocator itself");
  g_assert_cmpstr (name, ==, "std::basic_string<…>::append");
  g_free (name);
  name = iso_public_name ("_mm_min_epu8");
  g_assert_cmpstr (name, ==, "_mm_min_epu8");
  g_free (name);
  name = iso_public_name ("__GI__IO_fread");
  g_assert_cmpstr (name, ==, "fread");
}

static void
test_few_samples_say_nothing (void)
{
  for (int n = 5; n <= 50; n += 45) {
    g_autoptr (GString) script = g_string_new (NULL);

    add_time (script, 1, 0, n, SYSTEM ("malloc") OWN ("main"));
    add_time (script, 1, n, 2 * n, OWN ("main"));

    g_autoptr (IsoProfile) profile = profile_from_text (script->str);

    assert_findings (profile, n == 5 ? "" : "allocation 0.50 0\n");
  }
}

static void
test_huge_pages_are_advised_until_they_are_used (void)
{
  for (int huge = 100; huge <= 200; huge += 100) {
    g_autoptr (GString) script = g_string_new (NULL);

    add_time (script, 1, 0, huge,
              KERNEL ("do_huge_pmd_anonymous_page") KERNEL ("asm_exc_page_fault") OWN ("main"));
    add_time (script, 1, huge, 300, KERNEL ("asm_exc_page_fault") OWN ("main"));
    add_time (script, 1, 300, 1000, OWN ("main"));

    g_autoptr (IsoProfile) profile = profile_from_text (script->str);
    g_autoptr (IsoFindings) findings = findings_of (profile);

    assert_contains (findings->items.data[0].advice,
                     huge == 100 ? "ask for huge pages" : "in huge pages already");
  }
}

/* Six functions take 4% each in faults, and a wrapper gives the memory back. */
static void
test_faults_on_many_lines (void)
{
  g_autoptr (GString) script = g_string_new (NULL);

  for (int i = 0; i < 6; i++) {
    g_autofree char *frames =
        g_strdup_printf (KERNEL ("asm_exc_page_fault") OWN ("fill%d") OWN ("main"), i);

    add_time (script, 1, 40 * i, 40 * i + 40, frames);
  }
  add_time (script, 1, 240, 400, SYSTEM ("free") OWN ("Release<double>") OWN ("step") OWN ("main"));
  add_time (script, 1, 400, 1000, OWN ("main"));

  g_autoptr (IsoProfile) profile = profile_from_text (script->str);
  g_autoptr (IsoFindings) findings = findings_of (profile);

  assert_findings (profile, "page-faults 0.24 0\nallocation 0.16 0\n");
  g_assert_cmpuint (findings->items.data[1].function, ==, function_named (profile, "step"));
}

/* The compiler gives its copy constructor the line of the class, 2. `Grid`'s takes two lines. */
static void
test_an_implicit_copy_belongs_to_its_caller (void)
{
  g_autoptr (GString) script = g_string_new (NULL);

  add_time (script, 1, 0, 300,
            SYSTEM ("memcpy")
                OWN ("Chain::Chain(Chain const&)") "  a.c:2\n" OWN ("main") "  a.c:30\n");
  add_time (script, 1, 300, 400,
            OWN ("Grid::Grid(Grid const&)") "  a.c:11\n" OWN ("main") "  a.c:31\n");
  add_time (script, 1, 400, 450,
            OWN ("Grid::Grid(Grid const&)") "  a.c:12\n" OWN ("main") "  a.c:31\n");

  g_autoptr (IsoProfile) profile = profile_from_text (script->str);
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_autoptr (IsoSourceFinder) finder = iso_source_finder_new (profile, NULL);
  g_autoptr (IsoHotLines) hot = iso_hot_lines_new (analysis, 2, finder, NULL);

  assert_findings (profile, "copying 0.67 30\n");
  g_assert_cmpuint (hot->lines.data[0].line, ==, 30);
  g_assert_cmpstr (hot->lines.data[0].cause, ==, "copies a Chain");
  g_assert_cmpuint (hot->lines.data[1].line, ==, 11);
}

/* pthread_mutex_lock jumps there for a mutex that is robust or shared, and leaves no frame. */
static void
test_every_kind_of_mutex_is_a_lock (void)
{
  g_autoptr (GString) script = g_string_new (NULL);

  add_time (script, 1, 0, 300, SYSTEM ("__pthread_mutex_lock_full") OWN ("main"));
  add_time (script, 1, 300, 1000, OWN ("main"));

  g_autoptr (IsoProfile) profile = profile_from_text (script->str);

  assert_findings (profile, "lock 0.30 0\n");
}

static void
test_a_constructor_may_do_the_arithmetic (void)
{
  static const char *const cases[][2] = {
    { "la::Matrix<double>::Matrix<la::Solve<la::Matrix<double> > >(la::MatrixBase<la::Solve<la::"
      "Matrix<double> > > const&)",
      "computes an expression (la::Solve)" },
    { "la::Matrix<double>::Matrix<la::Matrix<float> >(la::MatrixBase<la::Matrix<float> > const&)",
      "copies a la::Matrix" },
    { "la::Matrix<double>::Matrix<int>(int const&)", "creates a la::Matrix" },
    { "std::vector<int>::vector<std::_List_iterator<int> >(std::_List_iterator<int>)",
      "creates a std::vector" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *words = iso_describe_lifetime_call (cases[i][0]);

    g_assert_cmpstr (words, ==, cases[i][1]);
  }
}

static void
test_a_written_constructor_keeps_its_line (void)
{
  g_autoptr (GString) script = g_string_new (NULL);

  add_time (script, 1, 0, 300,
            SYSTEM ("memcpy")
                OWN ("Box<Text>::Box(Text const&)") "  a.c:5\n" OWN ("main") "  a.c:30\n");

  g_autoptr (IsoProfile) profile = profile_from_text (script->str);

  assert_findings (profile, "copying 1.00 5\n");
}

/* Line 3 of f<int> has 60 in pow and 40 in g; that of f<char> has 100 in pow. */
static void
test_a_cause_is_of_the_instance_that_is_shown (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text (MAIN "fn=f<int>\n" CALL (
      3, "pow", 60) "cfn=g\ncalls=1 8\n3 40\nfn=g\n8 40\n"
                    "fn=f<char>\n" CALL (3, "pow", 100) LIBRARY ("pow", 160));
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_autoptr (IsoSourceFinder) finder = iso_source_finder_new (profile, NULL);
  IsoFunctionId shown = function_named (profile, "f<int>");
  g_autoptr (IsoLineCauses) causes = iso_line_causes_new (analysis, shown, finder);
  g_autofree char *cause =
      iso_line_cause (causes, (IsoOwnPlace){ shown, profile->functions.data[shown].file, 3 }, 100);

  g_assert_cmpstr (cause, ==, "60% in pow, 40% in your functions");
}

static void
test_a_yield_is_not_called_spinning (void)
{
  g_autoptr (GString) script = g_string_new (NULL);

  add_time (script, 1, 0, 300, OWN ("insert") OWN ("main"));
  add_time (script, 1, 300, 400, SYSTEM ("__sched_yield") OWN ("insert") OWN ("main"));

  g_autoptr (IsoProfile) profile = profile_from_text (script->str);
  g_autoptr (IsoFindings) findings = findings_of (profile);

  assert_findings (profile, "spinning 0.25 0\n");
  g_assert_cmpstr (findings->items.data[0].headline, ==,
                   "25.0% is offering the processor to other threads.");
}

/* `large` has all the work, and `tiny` all the waiting. */
/* A body that only clears an array jumps to memset, and has no frame. */
static void
test_a_body_that_is_memset_is_no_spinning (void)
{
  g_autoptr (GString) script = g_string_new (NULL);

  add_time (script, 1, 0, 200,
            SYSTEM ("__memset_avx2_unaligned_erms") GOMP ("GOMP_parallel") OWN ("clear")
                OWN ("main"));
  add_time (script, 2, 0, 200, SYSTEM ("__memset_avx2_unaligned_erms") WORKER);

  g_autoptr (IsoProfile) profile = profile_from_text (script->str);

  assert_findings (profile, "");
}

static void
test_spinning_is_shown_where_threads_wait (void)
{
  g_autoptr (GString) script = g_string_new (NULL);

  add_time (script, 1, 0, 200,
            OWN ("large._omp_fn.0") GOMP ("GOMP_parallel") OWN ("large") OWN ("main"));
  add_time (script, 2, 0, 200, OWN ("large._omp_fn.0") WORKER);
  add_time (
      script, 1, 200, 400,
      GOMP ("gomp_barrier_wait") "\t1 GOMP_parallel (/home/ada/libisotherm-collect.so)\n" OWN (
          "tiny") OWN ("main"));
  add_time (script, 2, 200, 400, WORKER);

  g_autoptr (IsoProfile) profile = profile_from_text (script->str);
  g_autoptr (IsoFindings) findings = findings_of (profile);

  assert_findings (profile, "spinning 0.50 0\n");
  g_assert_cmpuint (findings->items.data[0].function, ==, function_named (profile, "tiny"));
  g_assert_cmpint (total_of (profile, "tiny"), ==, 200 * MS);

  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);

  for (IsoFunctionId id = 1; id < profile->functions.len; id++) {
    if (strstr (iso_module_path (profile, profile->functions.data[id].module), "collect") != NULL)
      g_assert_cmpint (analysis->functions[id].total, ==, 0);
  }
}

static void
test_waiting_belongs_to_the_pragma (void)
{
  static const char source[] = "int n = size ();\n// Each has its own.\n#pragma omp parallel for\n";
  static const char *const causes[] = { "100% waiting for the threads of line 3",
                                        "100% waiting for other threads",
                                        "100% in code for threads, of which there is one" };

  for (int i = 0; i < 3; i++) {
    g_autofree char *text = g_strdup_printf ("a 1/1 1.0: 9 cpu-clock:\n" GOMP ("GOMP_parallel")
                                                 OWN ("main") "  a.c:%d\n"
                                                              "\na 1/%d 1.0: 1 cpu-clock:\n" WORKER,
                                             i == 0 ? 1 : 3, i < 2 ? 2 : 1);
    g_autoptr (IsoProfile) profile = profile_from_text (text);

    profile->files.data[1].text = g_bytes_new_static (source, strlen (source));

    g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
    g_autoptr (IsoSourceFinder) finder = iso_source_finder_new (profile, NULL);
    g_autoptr (IsoHotLines) hot = iso_hot_lines_new (analysis, 1, finder, NULL);

    g_assert_cmpstr (hot->lines.data[0].cause, ==, causes[i]);
  }
}

static void
test_sleeping_threads_are_not_told_to_sleep (void)
{
  g_autoptr (GString) script = g_string_new (NULL);

  add_time (script, 1, 0, 100, OWN ("main"));
  add_time (script, 1, 100, 200,
            KERNEL ("futex_wake") KERNEL ("__x64_sys_futex") GOMP ("GOMP_parallel") OWN ("main"));

  g_autoptr (IsoProfile) profile = profile_from_text (script->str);
  g_autoptr (IsoFindings) findings = findings_of (profile);

  g_assert_cmpstr (findings->items.data[0].headline, ==,
                   "50.0% is waking threads and putting them to sleep.");
  g_assert_null (strstr (findings->items.data[0].advice, "passive"));
}

static void
test_interrupts_are_no_calls (void)
{
  g_autoptr (GString) script = g_string_new (NULL);

  add_time (script, 1, 0, 1,
            KERNEL ("sysvec_apic_timer_interrupt") KERNEL ("asm_sysvec_apic_timer_interrupt")
                OWN ("main"));

  g_autoptr (IsoProfile) profile = profile_from_text (script->str);
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_autoptr (GString) tags = g_string_new (NULL);

  for (int upwards = 0; upwards < 2; upwards++) {
    g_autoptr (IsoPathTree) tree =
        iso_path_tree_new (analysis, upwards ? ISO_TO_CALLERS : ISO_TO_CALLEES, 0);

    iso_path_tree_grow (tree, 0, 10);
    for (IsoPathId id = 1; id < tree->paths.len; id++) {
      IsoRow row = { 0 };

      iso_describe_path (tree, id, &row);
      if (row.tag != NULL)
        g_string_append_printf (tags, "%s: %s\n", row.name, row.tag);
    }
  }
  g_assert_cmpstr (tags->str, ==,
                   "asm_sysvec_apic_timer_interrupt: interrupt, not a call\n"
                   "main: interrupted, not a caller\n");
}

static void
test_hardware_counters (void)
{
  for (int misses = 1; misses <= 8; misses += 7) {
    g_autoptr (GString) script = g_string_new (NULL);

    add_samples (script, "cycles", 1000, 1, 0, 200, OWN ("main"));
    add_samples (script, "cache-misses", misses, 1, 0, 200, OWN ("main"));

    g_autoptr (IsoProfile) profile = profile_from_text (script->str);

    assert_findings (profile, misses == 1 ? "" : "cache-misses 0.80 0\n");
  }
}

#define SAMPLE_AT_LINE(period, frames)                                                             \
  "a 1/1 1.0: " #period " cpu-clock:\n" frames "\t1 main (/home/ada/app)\n  a.c:4\n\n"
#define IN_FAULT "\tffffffff81000000 asm_exc_page_fault ([kernel.kallsyms])\n"
#define IN_BLUR "\t2 blur (/usr/lib/libx.so)\n"

static void
test_a_calls_share_includes_its_page_faults (void)
{
  static const char *const cases[][2] = {
    { SAMPLE_AT_LINE (75, IN_BLUR) SAMPLE_AT_LINE (25, IN_FAULT IN_BLUR), "100% in blur" },
    { SAMPLE_AT_LINE (25, IN_BLUR) SAMPLE_AT_LINE (75, IN_FAULT IN_BLUR), "75% in page faults" },
    { SAMPLE_AT_LINE (100, "\t2 __fopen_internal (/usr/lib/libc.so.6)\n"), "100% in fopen" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (IsoProfile) profile = profile_from_text (cases[i][0]);
    g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
    g_autoptr (IsoSourceFinder) finder = iso_source_finder_new (profile, NULL);
    g_autoptr (IsoHotLines) hot = iso_hot_lines_new (analysis, 1, finder, NULL);

    g_assert_cmpuint (hot->lines.len, ==, 1);
    g_assert_cmpstr (hot->lines.data[0].cause, ==, cases[i][1]);
  }
}

static void
test_advice_fits_who_allocates (void)
{
  static const char *const cases[][2] = {
    { "cv::findContours", "inside that call" },
    { "cv::Mat::Mat(int, int, int)", "Make the object once" },
    { "std::vector<int>::push_back(int&&)", "Make the object once" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *frames =
        g_strdup_printf (SYSTEM ("malloc") SYSTEM ("%s") OWN ("f"), cases[i][0]);
    g_autoptr (GString) script = g_string_new (NULL);

    add_time (script, 1, 0, 100, frames);

    g_autoptr (IsoProfile) profile = profile_from_text (script->str);
    g_autoptr (IsoFindings) findings = findings_of (profile);

    g_assert_cmpuint (findings->items.len, ==, 1);
    assert_contains (findings->items.data[0].advice, cases[i][1]);
  }
}

static void
test_allocation_may_be_mostly_fresh_pages (void)
{
  g_autoptr (GString) script = g_string_new (NULL);

  add_time (script, 1, 0, 20, SYSTEM ("malloc") OWN ("f"));
  add_time (script, 1, 20, 100, KERNEL ("asm_exc_page_fault") SYSTEM ("malloc") OWN ("f"));

  g_autoptr (IsoProfile) profile = profile_from_text (script->str);
  g_autoptr (IsoFindings) findings = findings_of (profile);

  assert_contains (findings->items.data[0].detail, "80.0% of it is page faults");
  assert_contains (findings->items.data[0].advice, "less memory");
}

static void
test_allocation_may_be_mostly_merging (void)
{
  g_autoptr (GString) script = g_string_new (NULL);

  add_time (script, 1, 0, 40, SYSTEM ("free") OWN ("f"));
  add_time (script, 1, 40, 100, SYSTEM ("malloc_consolidate") SYSTEM ("free") OWN ("f"));
  add_time (script, 1, 100, 200, OWN ("f"));

  g_autoptr (IsoProfile) profile = profile_from_text (script->str);
  g_autoptr (IsoFindings) findings = findings_of (profile);

  assert_contains (findings->items.data[0].detail, "60.0% of it is merging");
  assert_contains (findings->items.data[0].advice, "mxfast=0");
}

#define IN_LOADER(name) "\t3 " name " (/usr/lib/ld-linux-x86-64.so.2)\n"
#define IN_APP(name) "\t1 " name " (/home/ada/app)\n  a.c:4\n"

/* Of 200 samples, 60 bind symbols and 20 are a library's constructor. The user's constructor, and
 * a call into the loader whose callers are lost, are no loading. */
static void
test_loading_is_a_finding (void)
{
  static const struct {
    const char *stack;
    int milliseconds;
  } work[] = {
    { IN_LOADER ("do_lookup_x") IN_LOADER ("_start"), 60 },
    { IN_BLUR IN_LOADER ("_dl_start_user"), 20 },
    { IN_APP ("fill_table") IN_LOADER ("_dl_start_user"), 20 },
    { IN_LOADER ("__tls_get_addr"), 20 },
    { IN_APP ("main"), 80 },
  };
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (work); i++) {
    for (int n = 0; n < work[i].milliseconds; n++)
      g_string_append_printf (text, "a 1/1 1.0: 1000000 cpu-clock:\n%s\n", work[i].stack);
  }

  g_autoptr (IsoProfile) profile = profile_from_text (text->str);
  g_autoptr (IsoFindings) findings = findings_of (profile);

  g_assert_cmpuint (findings->items.len, ==, 1);
  g_assert_cmpstr (findings->items.data[0].headline, ==, "40.0% is loading libraries.");
  g_assert_cmpstr (findings->items.data[0].detail, ==,
                   "That takes 80.0 ms of CPU time, before main begins.");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/line-findings/line-that-allocates", test_line_that_allocates_is_shown);
  g_test_add_func ("/line-findings/own-functions", test_own_functions_are_not_the_librarys);
  g_test_add_func ("/line-findings/calls-back", test_calls_back_into_own_code_are_not_the_lines);
  g_test_add_func ("/line-findings/causes", test_causes);
  g_test_add_func ("/line-findings/heap", test_heap_is_not_called_flawless);
  g_test_add_func ("/line-findings/few-samples", test_few_samples_say_nothing);
  g_test_add_func ("/line-findings/faults-on-many-lines", test_faults_on_many_lines);
  g_test_add_func ("/line-findings/where-threads-wait", test_spinning_is_shown_where_threads_wait);
  g_test_add_func ("/line-findings/implicit-copy", test_an_implicit_copy_belongs_to_its_caller);
  g_test_add_func ("/line-findings/written-constructor", test_a_written_constructor_keeps_its_line);
  g_test_add_func ("/line-findings/instances", test_a_cause_is_of_the_instance_that_is_shown);
  g_test_add_func ("/line-findings/expressions", test_a_constructor_may_do_the_arithmetic);
  g_test_add_func ("/line-findings/robust-mutex", test_every_kind_of_mutex_is_a_lock);
  g_test_add_func ("/line-findings/merging", test_allocation_may_be_mostly_merging);
  g_test_add_func ("/line-findings/body-is-memset", test_a_body_that_is_memset_is_no_spinning);
  g_test_add_func ("/line-findings/yield", test_a_yield_is_not_called_spinning);
  g_test_add_func ("/line-findings/sleeping-team", test_sleeping_threads_are_not_told_to_sleep);
  g_test_add_func ("/line-findings/interrupts", test_interrupts_are_no_calls);
  g_test_add_func ("/line-findings/hardware-counters", test_hardware_counters);
  g_test_add_func ("/line-findings/a-calls-share-includes-its-page-faults",
                   test_a_calls_share_includes_its_page_faults);
  g_test_add_func ("/line-findings/loading-is-a-finding", test_loading_is_a_finding);
  g_test_add_func ("/line-findings/advice-fits-who-allocates", test_advice_fits_who_allocates);
  g_test_add_func ("/line-findings/pragma", test_waiting_belongs_to_the_pragma);
  g_test_add_func ("/findings/allocation-may-be-mostly-fresh-pages",
                   test_allocation_may_be_mostly_fresh_pages);
  g_test_add_func ("/line-findings/huge-pages-are-advised-until-they-are-used",
                   test_huge_pages_are_advised_until_they_are_used);
  return g_test_run ();
}
