#include "query/source/hot-lines.h"
#include "query/timeline/timeline.h"
#include "support/profiles.h"
#include "support/programs.h"

static IsoCost
cost (const IsoProfile *profile, const char *metric, const char *function, bool total)
{
  g_autoptr (IsoAnalysis) analysis = analyse (profile, metric);

  return total ? figures_of (analysis, function).total : figures_of (analysis, function).self;
}

/* `grow` makes four blocks of 100 bytes, and `main` one of 1000. The heap is largest with two of
 * the former and the latter. */
static void
test_heaptrack (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_file (test_file ("inputs", "heaptrack", "small.txt"));
  g_autofree char *stack = stack_text (profile, profile->tracks.data[0]->stack.data[0]);

  g_assert_cmpuint (profile->problems.len, ==, 0);
  g_assert_cmpstr (stack, ==, "main;fill;grow");
  g_assert_true (iso_stack_frame (profile, profile->tracks.data[0]->stack.data[0])->inlined);
  g_assert_cmpint (self_of (profile, "grow"), ==, 4);
  g_assert_cmpint (cost (profile, "allocated", "main", true), ==, 1400);
  g_assert_cmpint (cost (profile, "peak", "grow", false), ==, 200);
  g_assert_cmpint (cost (profile, "peak", "main", false), ==, 1000);
  g_assert_cmpint (cost (profile, "leaked", "main", true), ==, 200);
  g_assert_cmpint (cost (profile, "temporary", "main", true), ==, 1);
  g_assert_cmpint (profile->runs.data[0].peak_memory, ==, 0x100 * 0x1000);
}

static void
test_an_inlined_function_loses_its_callers_name (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_text ("v 10500 3\nX ./app\ns 4 /app\ns 3 a.c\ns 4 main\ns c main::middle\ns 13 "
                         "main::middle::inner\n"
                         "i 1000 1 5 2 3 4 2 4 3 2 5\nt 1 0\na 8 1\n+ 0\n");
  g_autofree char *stack = stack_text (profile, profile->tracks.data[0]->stack.data[0]);

  g_assert_cmpstr (stack, ==, "main;middle;inner");
}

static void
test_a_heap_has_no_flame_chart (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_file (test_file ("inputs", "heaptrack", "small.txt"));
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_autoptr (IsoTimeline) timeline = iso_timeline_new (analysis, 0, NULL, NULL);

  g_assert_nonnull (timeline->threads.data[0].samples.track);
  g_assert_cmpuint (timeline->threads.data[0].depth, ==, 0);
}

/* `grow` allocates at line 3, and `fill` calls it at line 6. */
static void
test_a_wrappers_caller_is_the_hot_line (void)
{
  g_autofree char *text = read_file (test_file ("inputs", "heaptrack", "small.txt"));
  g_autoptr (GString) wrapped = g_string_new (text);

  g_assert_cmpuint (g_string_replace (wrapped, "s 4 grow", "s 9 mem_alloc", 0), ==, 1);
  for (int wraps = false; wraps <= true; wraps++) {
    g_autoptr (IsoProfile) profile = profile_from_text (wraps ? wrapped->str : text);
    g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
    g_autoptr (IsoSourceFinder) finder = iso_source_finder_new (profile, NULL);
    g_autoptr (IsoHotLines) hot = iso_hot_lines_new (analysis, 1, finder, NULL);

    g_assert_cmpuint (hot->lines.data[0].line, ==, wraps ? 6 : 3);
    g_assert_cmpint (hot->lines.data[0].cost, ==, 4);
    assert_contains (hot->lines.data[0].cause, wraps ? "through mem_alloc" : "allocator itself");
  }
}

static void
test_heaptrack_over_time (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_file (test_file ("inputs", "heaptrack", "small.txt"));
  g_autoptr (IsoSelection) selection = iso_selection_new (profile);
  const IsoCounter *heap = &profile->counters.data[0];
  const double bytes[] = { 1100, 1200, 200, 200 };

  selection->from = 10000000;

  g_autoptr (IsoAnalysis) later = iso_analysis_new (profile, selection, NULL);

  g_assert_cmpint (later->overall.total, ==, 2);
  g_assert_cmpuint (heap->value.len, ==, G_N_ELEMENTS (bytes));
  for (gsize i = 0; i < G_N_ELEMENTS (bytes); i++) {
    g_assert_cmpint (heap->time.data[i], ==, (IsoTime) i * 10000000);
    g_assert_cmpfloat_with_epsilon (heap->value.data[i] * 1e6, bytes[i], 1e-6);
  }
}

static void
test_counts_are_exact_without_threads (void)
{
  g_autofree char *text = read_file (test_file ("inputs", "heaptrack", "small.txt"));
  g_autoptr (GString) threaded = g_string_new (text);

  g_assert_cmpuint (g_string_replace (threaded, "s 4 main", "s c start_thread", 0), ==, 1);

  g_autoptr (IsoProfile) alone = profile_from_text (text), team = profile_from_text (threaded->str);

  g_assert_true (alone->metrics.data[0].flags & ISO_METRIC_DETERMINISTIC);
  g_assert_false (team->metrics.data[0].flags & ISO_METRIC_DETERMINISTIC);
}

static void
test_a_cut_off_file_has_no_certain_leaks (void)
{
  g_autofree char *text = read_file (test_file ("inputs", "heaptrack", "small.txt"));

  strstr (text, "- 1")[2] = '\0';

  g_autoptr (IsoProfile) profile = profile_from_text (text);

  g_assert_nonnull (problem_with (profile, "may have been freed later"));
  g_assert_cmpint (total_of (profile, "main"), ==, 4);
}

static void
test_what_cannot_be_read_says_why (void)
{
  static const char *const cases[][2] = {
    { "v 10400 3\nx 5 /app\nX ./app\n+ 10 1 7f00\n", "without --raw" },
    { "v 20000 9\nX ./app\n", "version 9" },
    { "{\"dhatFileVersion\":2,\"mode\":\"copy\",\"pps\":[],\"ftbl\":[]}", "--mode=heap" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GError) error = NULL;

    g_assert_null (try_profile_from_bytes (cases[i][0], strlen (cases[i][0]), &error));
    assert_contains (error->message, cases[i][1]);
  }
}

static void
test_massif (void)
{
  g_autoptr (IsoProfile) profile = profile_from_file (test_file ("inputs", "massif", "small.txt"));
  g_autoptr (IsoAnalysis) analysis = analyse (profile, "peak");

  g_assert_cmpuint (profile->problems.len, ==, 0);
  g_assert_cmpint (analysis->overall.total, ==, 1000);
  g_assert_cmpint (self_of (profile, "_M_allocate"), ==, 900);
  g_assert_cmpint (total_of (profile, "fill(int (*)(int))"), ==, 900);
  g_assert_cmpint (total_of (profile, "main"), ==, 895);
  g_assert_cmpint (total_of (profile, ISO_TRUNCATED), ==, 5);
  g_assert_cmpint (self_of (profile, "[libx (old).so]"), ==, 93);
  g_assert_cmpint (self_of (profile, "[below Massif’s threshold]"), ==, 7);
  g_assert_false (analysis->ownership->own_function[function_named (profile, "_M_allocate")]);
  g_assert_true (analysis->ownership->own_function[function_named (profile, "main")]);
  g_assert_cmpint (profile->duration, ==, 20000000);
}

static void
test_dhat (void)
{
  g_autoptr (IsoProfile) profile = profile_from_file (test_file ("inputs", "dhat", "small.json"));
  const IsoFrame *rust = iso_stack_frame (profile, profile->tracks.data[0]->stack.data[1]);

  g_assert_cmpint (self_of (profile, "grow"), ==, 50);
  g_assert_cmpint (cost (profile, "allocated", "main", true), ==, 5000);
  g_assert_cmpint (cost (profile, "peak", "fill", true), ==, 100);
  g_assert_cmpint (cost (profile, "leaked", "app::main", false), ==, 3000);
  g_assert_cmpstr (iso_file_path (profile, rust->file), ==, "src/main.rs");
  g_assert_cmpuint (rust->line, ==, 12);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/heap/heaptrack", test_heaptrack);
  g_test_add_func ("/heap/heaptrack-over-time", test_heaptrack_over_time);
  g_test_add_func ("/heap/a-cut-off-file-has-no-certain-leaks",
                   test_a_cut_off_file_has_no_certain_leaks);
  g_test_add_func ("/heap/what-cannot-be-read-says-why", test_what_cannot_be_read_says_why);
  g_test_add_func ("/heap/massif", test_massif);
  g_test_add_func ("/heap/dhat", test_dhat);
  g_test_add_func ("/heap/exact-counts", test_counts_are_exact_without_threads);
  g_test_add_func ("/heap/wrappers", test_a_wrappers_caller_is_the_hot_line);
  g_test_add_func ("/heap/inlined-names", test_an_inlined_function_loses_its_callers_name);
  g_test_add_func ("/heap/no-flame-chart", test_a_heap_has_no_flame_chart);
  return g_test_run ();
}
