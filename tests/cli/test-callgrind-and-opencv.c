/* Fresh recordings by Valgrind and OpenCV, against callgrind_annotate and a plain sum. */

#include "query/regions.h"
#include "support/name-sums.h"
#include "support/profiles.h"
#include "support/programs.h"

static void
build_calls (void)
{
  if (!g_file_test ("calls", G_FILE_TEST_EXISTS))
    must_run ("c++", "-g", "-pthread", test_file ("workloads", "calls.cpp"), "-o", "calls");
}

static void
build_pipeline (void)
{
  if (!g_file_test ("ellipses", G_FILE_TEST_EXISTS))
    must_run ("c++", "-g1", "-I/usr/include/opencv4",
              test_file ("..", "data", "examples", "ellipses.cpp"), "-o", "ellipses",
              "-lopencv_core", "-lopencv_imgproc");
}

/* callgrind_annotate adds up the same address of all modules, and has no names for stubs. So all
 * code without a name is one sum. */
static const char *
name_or_nameless (const char *name)
{
  return strstr (name, "0x") != NULL || g_str_has_suffix (name, "@plt") ||
                 g_str_equal (name, "_init") || g_str_equal (name, "_fini")
             ? "nameless"
             : name;
}

static void
assert_costs_by_name (const IsoProfile *profile, const char *event, NameSums *expected)
{
  g_autoptr (IsoAnalysis) analysis = analyse (profile, event);
  g_autoptr (NameSums) actual = name_sums_new ();

  for (IsoFunctionId id = 1; id < profile->functions.len; id++)
    name_sums_add (actual, name_or_nameless (iso_function_name (profile, id)),
                   analysis->functions[id].self);
  assert_name_sums (actual, expected);
}

/* Adds each row's cost to the function of that name, whatever its context. */
static void
add_annotated (NameSums *sums, const char *path, const char *event)
{
  g_autofree char *show = g_strconcat ("--show=", event, NULL);
  g_autofree char *sort = g_strconcat ("--sort=", event, NULL);
  g_autofree char *text = output_of ("callgrind_annotate", "--threshold=100", "--auto=no",
                                     "--show-percs=no", show, sort, path);
  g_autoptr (GRegex) row =
      g_regex_new ("^ *([0-9,]+)  (?:php:)?[^:\\n]*:([^'\\n]*?)('.*?)?( \\[[/?].*\\])?$",
                   G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  for (g_regex_match (row, text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL)) {
    g_autofree char *cost = g_match_info_fetch (match, 1);
    g_autofree char *name = g_match_info_fetch (match, 2);
    g_autoptr (GString) digits = g_string_new (cost);

    g_string_replace (digits, ",", "", 0);
    name_sums_add (sums, g_str_equal (name, "???") ? "[unknown]" : name_or_nameless (name),
                   g_ascii_strtoll (digits->str, NULL, 10));
  }
}

static void
assert_equals_annotate (const char *path, const char *event)
{
  g_autoptr (IsoProfile) profile = profile_from_file (path);
  g_autoptr (NameSums) expected = name_sums_new ();

  add_annotated (expected, path, event);
  assert_costs_by_name (profile, event, expected);
  g_assert_cmpuint (profile->problems.len, ==, 0);
}

static void
test_cpp_with_everything_on (void)
{
  build_calls ();
  must_run ("valgrind", "--tool=callgrind", "--dump-instr=yes", "--collect-jumps=yes",
            "--cache-sim=yes", "--separate-callers=3", "--callgrind-out-file=full", "./calls",
            "1000", "thread");
  assert_equals_annotate ("full", "Ir");
  assert_equals_annotate ("full", "D1mr");

  g_autoptr (IsoProfile) profile = profile_from_file ("full");
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);

  g_assert_cmpint (figures_of (analysis, "ping").calls, ==, 3);
  g_assert_cmpint (figures_of (analysis, "pong").calls, ==, 2);
  g_assert_cmpint (figures_of (analysis, "ping").total, ==,
                   figures_of (analysis, "ping").self + figures_of (analysis, "pong").self +
                       figures_of (analysis, "void shapes::fill<1>(long)").self +
                       figures_of (analysis, "void shapes::fill<2>(long)").self);
  g_assert_cmpuint (profile->arc_sets.data[0]->jumps.len, >, 0);
}

static void
test_cachegrind (void)
{
  build_calls ();
  must_run ("valgrind", "--tool=cachegrind", "--cache-sim=yes", "--cachegrind-out-file=flat",
            "./calls", "1000");
  assert_equals_annotate ("flat", "Dw");
}

static void
test_parts_and_threads (void)
{
  g_autoptr (NameSums) expected = name_sums_new ();

  build_calls ();
  write_file ("dumps/README", "");
  must_run ("valgrind", "--tool=callgrind", "--separate-threads=yes", "--dump-after=helper",
            "--callgrind-out-file=dumps/out", "./calls", "1000", "thread");

  g_autoptr (GDir) folder = g_dir_open ("dumps", 0, NULL);
  const char *name;
  guint n_files = 0;

  while ((name = g_dir_read_name (folder)) != NULL) {
    g_autofree char *path = g_build_filename ("dumps", name, NULL);

    if (strchr (name, '-') != NULL) {
      /* callgrind_annotate takes a call that is open since an earlier dump for self cost. */
      g_autofree char *text = output_of ("sed", "s/^calls=0 /calls=1 /", path);

      write_file (name, text);
      add_annotated (expected, name, "Ir");
      n_files++;
    }
  }
  g_assert_cmpuint (n_files, >=, 3);
  for (const char *const *path =
           (const char *const[]){ "dumps", "dumps/out", "dumps/out-02", NULL };
       *path != NULL; path++) {
    g_autoptr (IsoProfile) profile = profile_from_file (*path);

    assert_costs_by_name (profile, "Ir", expected);
    g_assert_cmpuint (profile->threads.len, ==, n_files);
    g_assert_cmpuint (profile->problems.len, ==, 0);
  }
}

static gint64
number_with_commas (const char *text)
{
  g_autoptr (GString) digits = g_string_new (text);

  g_string_replace (digits, ",", "", 0);
  return g_ascii_strtoll (digits->str, NULL, 10);
}

/* callgrind_annotate adds up the calls of a function's outer level in the row of its own file, and
 * lists what was inlined into it again under other files. It doesn't tell libraries apart. */
static void
assert_totals_equal_annotate (const char *path, const IsoAnalysis *analysis)
{
  const IsoProfile *profile = analysis->profile;
  g_autofree char *text = output_of ("callgrind_annotate", "--threshold=100", "--auto=no",
                                     "--show-percs=no", "--inclusive=yes", path);
  g_autoptr (GRegex) row =
      g_regex_new ("^ *([0-9,]+)  (.*?:[^'\\n]*?)( \\[/.*\\])?$", G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GHashTable) totals = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GMatchInfo) match = NULL;
  g_auto (IsoIds) ranked = iso_analysis_rank (analysis, true);
  g_autoptr (GHashTable) ours = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GHashTableIter iterator;
  gpointer key, total;
  guint n_compared = 0;

  for (g_regex_match (row, text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    g_hash_table_insert (totals, g_match_info_fetch (match, 2), g_match_info_fetch (match, 1));
  for (gsize i = 0; i < ranked.len; i++) {
    const IsoFigures *figures = &analysis->functions[ranked.data[i]];
    const char *file = iso_file_path (profile, profile->functions.data[ranked.data[i]].file);
    char *name = g_strconcat (*file != '\0' ? file : "???", ":",
                              iso_function_name (profile, ranked.data[i]), NULL);
    gsize sum = GPOINTER_TO_SIZE (g_hash_table_lookup (ours, name)) + figures->total;

    g_assert_cmpint (figures->total, ==, figures->total_max);
    g_hash_table_replace (ours, name, GSIZE_TO_POINTER (sum));
  }
  g_hash_table_iter_init (&iterator, ours);
  while (g_hash_table_iter_next (&iterator, &key, &total)) {
    const char *expected = g_hash_table_lookup (totals, key);

    /* It gives the first function, which nobody calls, the sum of its own file's lines. The calls
     * that are open when the program ends get a few instructions that no line has. */
    if (expected != NULL && GPOINTER_TO_SIZE (total) < (gsize) analysis->overall.total) {
      g_test_message ("%s", (const char *) key);
      g_assert_cmpint (ABS ((gint64) GPOINTER_TO_SIZE (total) - number_with_commas (expected)), <=,
                       5);
      n_compared++;
    }
  }
  g_assert_cmpuint (n_compared, >, 200);
}

static void
test_python (void)
{
  must_run ("valgrind", "--tool=callgrind", "--callgrind-out-file=python", "/usr/bin/python3", "-I",
            "-S", "-c", "sorted(map(str, range(1000)))");
  assert_equals_annotate ("python", "Ir");

  g_autoptr (IsoProfile) profile = profile_from_file ("python");
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);

  assert_totals_equal_annotate ("python", analysis);
}

static void
test_opencv_under_callgrind (void)
{
  build_pipeline ();
  must_run ("valgrind", "--tool=callgrind", "--callgrind-out-file=pipeline", "./ellipses", "1");
  assert_equals_annotate ("pipeline", "Ir");
}

/* Sums the "e" lines by the names in the "l" lines. */
static void
sum_dump (NameSums *counts, NameSums *durations)
{
  g_autofree char *text = output_of ("sh", "-c", "cat trace.txt trace-*.txt");
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);

  for (GStrv line = lines; *line != NULL; line++) {
    g_auto (GStrv) fields = g_strsplit (*line, ",", -1);
    g_auto (GStrv) quoted = g_strsplit (*line, "\"", -1);

    if (**line == 'l')
      g_hash_table_insert (names, g_strdup (fields[1]), g_strdup (quoted[3]));
    if (**line == 'e') {
      const char *name = g_hash_table_lookup (names, fields[3]);

      name_sums_add (counts, name, 1);
      name_sums_add (durations, name, g_ascii_strtoll (fields[5], NULL, 10));
    }
  }
}

static void
test_opencv_trace (void)
{
  g_autoptr (NameSums) counts = name_sums_new ();
  g_autoptr (NameSums) durations = name_sums_new ();
  g_autoptr (NameSums) expected_counts = name_sums_new ();
  g_autoptr (NameSums) expected_durations = name_sums_new ();

  build_pipeline ();
  must_run ("env", "OPENCV_TRACE=1", "OPENCV_TRACE_DEPTH_OPENCV=0", "OPENCV_TRACE_LOCATION=trace",
            "./ellipses", "4");
  sum_dump (expected_counts, expected_durations);

  g_autoptr (IsoProfile) profile = profile_from_file ("trace.txt");
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_autofree IsoRegionStats *stats = iso_region_stats_new (analysis, false);

  for (IsoFunctionId id = 1; id < profile->functions.len; id++) {
    name_sums_add (counts, iso_function_name (profile, id), stats[id].count);
    name_sums_add (durations, iso_function_name (profile, id), stats[id].sum);
  }
  assert_name_sums (counts, expected_counts);
  assert_name_sums (durations, expected_durations);
  g_assert_null (problem_with (profile, "parent"));
}

/* Recorded by Xdebug 3.2 from the script beside it. */
static void
test_xdebug (void)
{
  const char *path = test_file ("workloads", "words.xdebug");
  g_autoptr (IsoProfile) profile = profile_from_file (path);
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);

  assert_equals_annotate (path, "Memory_(bytes)");
  g_assert_cmpint (analysis->metric->unit, ==, ISO_UNIT_NANOSECONDS);
  g_assert_cmpint (figures_of (analysis, "Tally->add").calls, ==, 3);
  g_assert_cmpint (figures_of (analysis, "php::strtolower").calls, ==, 3);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/recorded/cpp-with-everything-on", test_cpp_with_everything_on);
  g_test_add_func ("/recorded/cachegrind", test_cachegrind);
  g_test_add_func ("/recorded/parts-and-threads", test_parts_and_threads);
  g_test_add_func ("/recorded/python", test_python);
  g_test_add_func ("/recorded/opencv-under-callgrind", test_opencv_under_callgrind);
  g_test_add_func ("/recorded/opencv-trace", test_opencv_trace);
  g_test_add_func ("/recorded/xdebug", test_xdebug);
  return g_test_run ();
}
