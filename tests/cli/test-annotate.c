/* isotherm-cli annotate: its text, and sources that move or change after the recording. */

#include "support/annotations.h"
#include "support/hot-program.h"

#include <glib/gstdio.h>

#define EDIT "/* new */\n/* lines */\n"
#define example(name) test_file ("..", "data", "examples", name)

static void
record_with_callgrind (void)
{
  enter_new_folder ();
  write_hot_program ("");
  build_hot_program ("gcc", "-O2 -g");
  record_hot_program ();
}

static void
record_with_perf (const char *compiler)
{
  enter_new_folder ();
  write_hot_program ("");
  build_hot_program (compiler, "-O2 -g");
  must_run ("perf", "record", "--user-callchains", "-o", "perf.data", "--no-buildid-cache", "-e",
            "cpu-clock:u", "--call-graph", "dwarf,1024", "./hot", "4000000");
}

static void
assert_hot_text (json_object *annotation)
{
  assert_contains (text_at (annotated_line (annotation, "hot.c", HOT_LINE), "/text"), HOT_TEXT);
}

/* The costs are still there, and none of them has text. */
static void
assert_no_text (json_object *annotation, const char *state)
{
  g_assert_cmpstr (text_at (annotation, "/files/0/state"), ==, state);
  g_assert_cmpint (number_at (annotated_line (annotation, "hot.c", HOT_LINE), "/total"), >, 0);
  assert_contains (text_at (annotation, "/warnings"), "hot.c");
  FOR_EACH_AT (line, annotation, "/lines")
  {
    if (g_strcmp0 (text_at (line, "/file"), text_at (annotation, "/files/0/file")) == 0)
      g_assert_null (json_at (line, "/text"));
  }
}

static void
test_text (void)
{
  enter_new_folder ();
  write_file ("a.c", "int f (void)\n{\n\tg (\033[2J);\n  h ();\n}\n\n\n\nlast\n");
  write_file ("profile", "events: Ir\nfl=a.c\nfn=f\n3 10\ncfn=libm\ncfl=/usr/include/m.h\n"
                         "calls=4 1\n3 60\n9 30\nfl=/usr/include/m.h\nfn=libm\n1 60\n");

  g_auto (Outcome) outcome = run (CLI, "annotate", "profile", "--context", "1");

  g_assert_cmpstr (outcome.err, ==, "");
  g_assert_cmpstr (outcome.out, ==,
                   "f\n"
                   "Ir: self 40 (40.0%), total 100 (100%), 0 calls\n"
                   "Hottest line: a.c:3\n"
                   "\n"
                   "      Self            Total          a.c\n"
                   "                                         2 │ {\n"
                   "        10  10.0%        70  70.0% >     3 │     g (\ufffd[2J);\n"
                   "                         60  60.0%         │       → libm, 4 calls\n"
                   "                                         4 │   h ();\n"
                   "                                         ⋮\n"
                   "                                         8 │\n"
                   "        30  30.0%        30  30.0%       9 │ last\n");
}

static void
test_wrong_usage (void)
{
  static const char *const cases[][3] = {
    { "--function", "nothing", "no function is called" },
    { "--source-map", "old", "OLD=NEW" },
    { "--syntax", "arm", "intel" },
    { "--context", "-1", "negative" },
  };

  enter_new_folder ();
  write_file ("profile", "main;f 1\n");
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_auto (Outcome) outcome = run (CLI, "annotate", "profile", cases[i][0], cases[i][1]);

    g_assert_cmpint (outcome.status, ==, 2);
    assert_contains (outcome.err, cases[i][2]);
  }
}

static void
test_profile_without_lines (void)
{
  enter_new_folder ();
  write_file ("profile", "main;f 3\nmain 1\n");

  g_autoptr (json_object) annotation = annotate ("profile", "--asm");

  g_assert_cmpstr (text_at (annotation, "/function"), ==, "f");
  g_assert_null (json_at (annotation, "/lines/0/line"));
  g_assert_cmpint (number_at (annotation, "/lines/0/self"), ==, 3);
  assert_contains (text_at (annotation, "/warnings/0"), "no source file");
  assert_contains (text_at (annotation, "/warnings/1"), "no addresses");
}

static void
test_lines_come_before_a_lighter_function_without_any (void)
{
  enter_new_folder ();
  write_file ("light", "events: Ir\nfn=stub\n0 6\nfl=a.c\nfn=f\n1 4\n2 5\n");
  write_file ("heavy", "events: Ir\nfn=stub\n0 10\nfl=a.c\nfn=f\n1 4\n2 5\n");

  g_autoptr (json_object) light = annotate ("light");
  g_autoptr (json_object) heavy = annotate ("heavy");

  g_assert_cmpstr (text_at (light, "/function"), ==, "f");
  g_assert_cmpstr (text_at (heavy, "/function"), ==, "stub");
}

static void
test_edit_and_rebuild_after_callgrind (void)
{
  record_with_callgrind ();
  must_run (CLI, "export", "hot.callgrind", "--to", "isotherm", "--with-sources", "-o", "kept");
  write_hot_program (EDIT);
  build_hot_program ("gcc", "-O2 -g");

  g_autoptr (json_object) edited = annotate ("hot.callgrind", "--asm");
  g_auto (Outcome) text = run (CLI, "annotate", "hot.callgrind");
  g_autoptr (json_object) kept = annotate ("kept");

  assert_no_text (edited, "newer");
  g_assert_cmpuint (length_at (edited, "/instructions"), ==, 0);
  assert_contains (text_at (edited, "/warnings"), "hot has changed");
  assert_contains (text.err, "hot.c has changed");
  g_assert_null (strstr (text.out, "/* @"));
  assert_hot_text (kept);

  /* A copy made now is newer than the edit and the new program. */
  must_run ("install", "-D", "--mode=644", "hot.callgrind", "copy/renamed");

  g_autoptr (json_object) copied = annotate ("copy/renamed");

  assert_no_text (copied, "newer");
  assert_contains (text_at (copied, "/warnings/0"), "since the recording");
}

/* Leaves nothing but a copy of the recording, which is as new as this moment. */
static void
lose_the_original (const char *path, const char *copy)
{
  must_run ("cp", path, copy);
  g_assert_no_errno (g_remove (path));
}

static void
record_plainly (const char *tool)
{
  g_autofree char *choice = g_strconcat ("--tool=", tool, NULL);
  g_autofree char *output = g_strconcat ("--", tool, "-out-file=recorded", NULL);

  enter_new_folder ();
  write_hot_program ("");
  build_hot_program ("gcc", "-O2 -g");
  must_run ("valgrind", choice, output, "./hot", "4000");
}

/* After this edit every recorded line still has text, so only the program can tell. */
static void
test_copy_made_after_the_rebuild (gconstpointer tool)
{
  record_plainly (tool);
  lose_the_original ("recorded", "first");

  g_autoptr (json_object) copied = annotate ("first", "--function", "wave");

  write_hot_program ("/* new */\n");
  must_run ("sed", "-i", "s/^ *\\/\\* @/; &/", "hot.c");
  lose_the_original ("first", "second");
  build_hot_program ("gcc", "-O2 -g");

  g_autoptr (json_object) before_rebuild = annotate ("second", "--function", "wave");

  lose_the_original ("second", "third");

  g_autoptr (json_object) after_rebuild = annotate ("third", "--function", "wave");

  assert_hot_text (copied);
  assert_no_text (before_rebuild, "newer");
  assert_no_text (after_rebuild, "newer");
  assert_contains (text_at (after_rebuild, "/warnings/0"), "no longer the recorded one");
}

static void
test_cachegrind_of_a_program_that_was_not_rebuilt (void)
{
  enter_new_folder ();
  write_hot_program ("");
  build_hot_program ("gcc", "-O2 -g");
  must_run ("touch", "--date=1 hour ago", "hot");
  must_run ("valgrind", "--tool=cachegrind", "--cachegrind-out-file=recorded", "./hot", "4000");

  g_autoptr (json_object) annotation = annotate ("recorded", "--function", "wave");

  assert_no_text (annotation, "newer");
  assert_contains (text_at (annotation, "/warnings/0"), "since hot was built");
}

static void
test_addresses_reveal_an_edit_within_a_line (void)
{
  record_with_callgrind ();
  lose_the_original ("hot.callgrind", "first");

  g_autoptr (json_object) copied = annotate ("first", "--asm");

  must_run ("sed", "-i", "s/sin (i . 1.7)/sin (i) * cos (sum)/", "hot.c");
  build_hot_program ("gcc", "-O2 -g");
  lose_the_original ("first", "second");

  g_autoptr (json_object) edited = annotate ("second", "--asm");

  assert_hot_text (copied);
  g_assert_cmpuint (length_at (copied, "/instructions"), >, 0);
  assert_no_text (edited, "newer");
  g_assert_cmpuint (length_at (edited, "/instructions"), ==, 0);
}

static void
test_rebuild_for_another_file_spares_this_one (void)
{
  enter_new_folder ();
  write_hot_program ("");
  write_file ("other.c", "__attribute__ ((constructor)) void other (void)\n{\n}\n");
  build_hot_program ("gcc", "-O2 -g other.c");
  record_hot_program ();
  write_file ("other.c", "__attribute__ ((constructor)) void other (void) {}\n");
  build_hot_program ("gcc", "-O2 -g other.c");

  g_autoptr (json_object) annotation = annotate ("hot.callgrind");

  assert_hot_text (annotation);
}

static void
test_edit_before_recording_without_rebuilding (void)
{
  record_with_callgrind ();
  write_hot_program (EDIT);
  record_hot_program ();

  g_autoptr (json_object) annotation = annotate ("hot.callgrind");

  assert_no_text (annotation, "newer");
  assert_contains (text_at (annotation, "/warnings/0"), "since hot was built");
}

static void
test_fresh_checkout_is_one_option_away (void)
{
  record_with_callgrind ();
  must_run (CLI, "export", "hot.callgrind", "--to", "isotherm", "-o", "saved");
  write_hot_program ("");

  g_autoptr (json_object) doubted = annotate ("hot.callgrind");
  g_autoptr (json_object) trusted = annotate ("hot.callgrind", "--trust-sources");
  g_autoptr (json_object) by_checksum = annotate ("saved");

  assert_no_text (doubted, "newer");
  assert_contains (text_at (doubted, "/warnings/0"), "--trust-sources");
  assert_hot_text (trusted);
  assert_hot_text (by_checksum);
}

static void
test_moved_sources (void)
{
  record_with_callgrind ();

  g_autofree char *here = g_get_current_dir ();
  g_autofree char *map = g_strconcat (here, "=elsewhere", NULL);

  g_assert_no_errno (g_mkdir ("elsewhere", 0700));
  g_assert_no_errno (g_rename ("hot.c", "elsewhere/hot.c"));

  g_autoptr (json_object) lost = annotate ("hot.callgrind");
  g_autoptr (json_object) mapped = annotate ("hot.callgrind", "--source-map", map);

  g_assert_no_errno (g_rename ("hot.callgrind", "elsewhere/hot.callgrind"));

  g_autoptr (json_object) beside = annotate ("elsewhere/hot.callgrind");

  assert_no_text (lost, "missing");
  assert_hot_text (mapped);
  assert_hot_text (beside);
}

/* A folder stands in for the server, so no network is needed. */
static void
test_source_from_debuginfod (void)
{
  enter_new_folder ();
  write_hot_program ("");
  build_hot_program ("gcc", "-O2 -g -Wl,--build-id=0x0123456789abcdef");
  record_hot_program ();

  g_autofree char *here = g_get_current_dir ();
  g_autofree char *served = g_strconcat ("server/buildid/0123456789abcdef/source", here, NULL);
  g_autofree char *urls = g_strconcat ("DEBUGINFOD_URLS=file://", here, "/server", NULL);
  g_autofree char *cache = g_strconcat ("DEBUGINFOD_CACHE_PATH=", here, "/cache", NULL);

  must_run ("install", "-D", "--target-directory", served, "hot.c");
  g_assert_no_errno (g_remove ("hot.c"));

  g_autofree char *output =
      output_of ("env", urls, cache, CLI, "annotate", "hot.callgrind", "--format", "json");
  g_autoptr (json_object) fetched = parse_json (output);

  assert_hot_text (fetched);
  assert_contains (text_at (fetched, "/files/0/found_at"), "/cache/");
}

static void
test_edit_after_perf (gconstpointer compiler)
{
  if (!can_record_with_perf ())
    return;
  record_with_perf (compiler);

  bool has_checksums = g_str_equal (compiler, "clang");
  g_autoptr (json_object) fresh = annotate ("perf.data", "--function", "wave");

  write_hot_program ("");

  g_autoptr (json_object) touched = annotate ("perf.data", "--function", "wave");

  write_hot_program (EDIT);

  g_autoptr (json_object) edited = annotate ("perf.data", "--function", "wave");

  assert_hot_text (fresh);
  g_assert_cmpstr (text_at (touched, "/files/0/state"), ==, has_checksums ? "unchanged" : "newer");
  assert_no_text (edited, has_checksums ? "changed" : "newer");

  /* The old addresses mean nothing in the new program, so even the function's name is lost. */
  build_hot_program (compiler, "-O0 -g");

  g_auto (Outcome) rebuilt = run (CLI, "annotate", "perf.data", "--asm", "--trust-sources");

  g_assert_cmpint (rebuilt.status, ==, 0);
  g_assert_null (strstr (rebuilt.out, "/* @"));
  assert_contains (rebuilt.err, "hot");
}

static void
test_two_runs_side_by_side (void)
{
  record_with_callgrind ();
  must_run (CLI, "export", "hot.callgrind", "--to", "isotherm", "--with-sources", "-o", "before");
  write_hot_program (EDIT);
  build_hot_program ("gcc", "-O2 -g");
  record_hot_program ();

  g_autoptr (json_object) annotation = annotate ("hot.callgrind", "--baseline", "before");
  json_object *line = annotated_line (annotation, "hot.c", HOT_LINE + 2);

  assert_contains (text_at (line, "/text"), HOT_TEXT);
  g_assert_cmpint (number_at (line, "/before/line"), ==, HOT_LINE);
  g_assert_cmpint (number_at (line, "/before/total"), ==, number_at (line, "/total"));
  g_assert_cmpstr (text_at (annotation, "/warnings"), ==, "[ ]");
}

static void
test_trust_leaves_out_the_baseline (void)
{
  enter_new_folder ();
  write_file ("before", "events: Ir\nfl=a.c\nfn=f\n1 10\n");
  write_file ("after", "events: Ir\nfl=a.c\nfn=f\n2 3\n");
  must_run ("touch", "--date=1 hour ago", "before", "after");
  write_file ("a.c", "new\nold\n");

  g_autoptr (json_object) annotation =
      annotate ("after", "--baseline", "before", "--trust-sources");

  g_assert_cmpstr (text_at (annotation, "/lines/0/text"), ==, "old");
  g_assert_cmpint (number_at (annotation, "/lines/1/before/total"), ==, 10);
  g_assert_null (json_at (annotation, "/lines/1/text"));
}

/* The second tool takes line 2 for g's, and has f's line 3, which the first one lacks. */
static void
test_added_recording_has_columns (void)
{
  enter_new_folder ();
  write_file ("a.c", "one\ntwo\nthree\nfour\n");
  write_file ("flat", "events: Ticks\nfl=a.c\nfn=f\n1 30\n2 10\n");
  write_file ("counts", "events: Ir Miss\nfl=a.c\nfn=f\n1 5 1\ncfn=g\ncalls=7 2\n1 90 2\n3 4 0\n"
                        "fn=g\n2 80 2\n4 10 0\n");

  g_autofree char *text =
      output_of (CLI, "annotate", "flat", "--add", "counts", "--column", "Miss", "--context", "0");
  g_autoptr (json_object) annotation = annotate ("flat", "--add", "counts");

  assert_contains (text, "      Self                Ir       Miss      Calls   a.c\n"
                         "        30  75.0%         95          3          7 >     1 │ one\n"
                         "        10  25.0%         80          2                  2 │ two\n"
                         "                           4                             3 │ three\n");
  g_assert_cmpuint (length_at (annotation, "/lines"), ==, 3);
  g_assert_cmpstr (text_at (annotation, "/lines/0/columns/0/metric"), ==, "Ir");
  g_assert_cmpint (number_at (annotation, "/lines/0/columns/0/total"), ==, 95);
  g_assert_cmpint (number_at (annotation, "/lines/0/columns/0/callees/0/calls"), ==, 7);
}

static void
test_added_recording_of_another_text (void)
{
  enter_new_folder ();
  write_file ("a.c", "old\n");
  write_file ("first", "events: Ir\nfl=a.c\nfn=f\n1 10\n");
  must_run (CLI, "export", "first", "--to", "isotherm", "--with-sources", "-o", "first.saved");
  must_run ("touch", "--date=1 hour ago", "first");
  write_file ("a.c", "new\n");
  write_file ("second", "events: Dr\nfl=a.c\nfn=f\n1 3\n");
  must_run (CLI, "export", "second", "--to", "isotherm", "--with-sources", "-o", "second.saved");

  g_autoptr (json_object) old_text = annotate ("first.saved", "--add", "second");
  g_autoptr (json_object) old_costs = annotate ("first", "--add", "second.saved");
  g_auto (Outcome) said = run (CLI, "annotate", "first.saved", "--add", "second");

  g_assert_cmpstr (text_at (old_text, "/lines/0/text"), ==, "old");
  g_assert_cmpint (number_at (old_text, "/lines/0/columns/0/total"), ==, 0);
  assert_contains (said.err, "different builds");
  g_assert_null (json_at (old_costs, "/lines/0/text"));
}

/* Callgrind gives a header's instructions the header's line, and perf the line that calls it. */
static void
test_added_recording_leaves_the_assembly (void)
{
  if (!can_record_with_perf ())
    return;
  record_with_perf ("gcc");
  record_hot_program ();

  g_autoptr (json_object) alone = annotate ("perf.data", "--function", "wave", "--asm");
  g_autoptr (json_object) both =
      annotate ("perf.data", "--function", "wave", "--asm", "--add", "hot.callgrind");

  g_assert_cmpuint (length_at (alone, "/instructions"), >, 0);
  g_assert_cmpuint (length_at (both, "/instructions"), ==, length_at (alone, "/instructions"));
  for (gsize i = 0; i < length_at (alone, "/instructions"); i++) {
    g_autofree char *line = g_strdup_printf ("/instructions/%zu/line", i);

    if (number_at (alone, line) == HEADER_LINE)
      g_assert_cmpint (number_at (both, line), ==, HEADER_LINE);
  }
}

/* Copying gives the files new times, as a checkout does. */
static void
test_examples_show_their_source (void)
{
  static const struct {
    const char *recording, *text;
  } cases[] = {
    { "ellipses.callgrind", "angle" },
    { "OpenCVTrace.txt", "CV_TRACE_FUNCTION" },
    { "ellipses.isotherm", "angle" },
  };

  enter_new_folder ();
  must_run ("cp", "-r", example ("."), "copy");
  must_run ("touch", "copy/ellipses.cpp");
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *path = g_build_filename ("copy", cases[i].recording, NULL);
    g_autoptr (json_object) annotation = annotate (path);
    json_object *hottest =
        annotated_line (annotation, "ellipses.cpp", (int) number_at (annotation, "/hottest/line"));

    assert_contains (text_at (annotation, "/function"), "countInliers");
    assert_contains (text_at (hottest, "/text"), cases[i].text);
    g_assert_null (strstr (text_at (annotation, "/warnings"), "ellipses.cpp"));

    must_run (CLI, "export", path, "--to", "isotherm", "--with-sources", "-o", "saved");

    g_autoptr (json_object) saved = annotate ("saved");

    g_assert_cmpstr (text_at (saved, "/files/0/state"), ==, "unchanged");
  }
  must_run ("patch", "--directory=copy", "--fuzz=0", "-p1", "--input=faster.patch");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/annotate/text", test_text);
  g_test_add_func ("/annotate/usage", test_wrong_usage);
  g_test_add_func ("/annotate/no-lines", test_profile_without_lines);
  g_test_add_func ("/annotate/lines-first", test_lines_come_before_a_lighter_function_without_any);
  g_test_add_func ("/annotate/rebuilt", test_edit_and_rebuild_after_callgrind);
  g_test_add_data_func ("/annotate/late-copy/callgrind", "callgrind",
                        test_copy_made_after_the_rebuild);
  g_test_add_data_func ("/annotate/late-copy/cachegrind", "cachegrind",
                        test_copy_made_after_the_rebuild);
  g_test_add_func ("/annotate/late-copy/addresses", test_addresses_reveal_an_edit_within_a_line);
  g_test_add_func ("/annotate/other-file-edited", test_rebuild_for_another_file_spares_this_one);
  g_test_add_func ("/annotate/not-rebuilt", test_edit_before_recording_without_rebuilding);
  g_test_add_func ("/annotate/not-rebuilt-cachegrind",
                   test_cachegrind_of_a_program_that_was_not_rebuilt);
  g_test_add_func ("/annotate/checkout", test_fresh_checkout_is_one_option_away);
  g_test_add_func ("/annotate/moved", test_moved_sources);
  g_test_add_func ("/annotate/debuginfod", test_source_from_debuginfod);
  g_test_add_data_func ("/annotate/perf/gcc", "gcc", test_edit_after_perf);
  g_test_add_data_func ("/annotate/perf/clang", "clang", test_edit_after_perf);
  g_test_add_func ("/annotate/baseline", test_two_runs_side_by_side);
  g_test_add_func ("/annotate/baseline-untrusted", test_trust_leaves_out_the_baseline);
  g_test_add_func ("/annotate/columns", test_added_recording_has_columns);
  g_test_add_func ("/annotate/added-edit", test_added_recording_of_another_text);
  g_test_add_func ("/annotate/added-assembly", test_added_recording_leaves_the_assembly);
  g_test_add_func ("/annotate/examples", test_examples_show_their_source);
  return g_test_run ();
}
