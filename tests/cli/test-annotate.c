/* isotherm-cli annotate: its text, for one recording and for two. */

#include "support/annotations.h"
#include "support/hot-program.h"

static void
test_text (void)
{
  enter_new_folder ();
  write_file ("a.c", "int f (void)\n{\n\tg (\033[2J);\n  h ();\n}\n\n\n\nlast\n");
  write_file ("profile", "events: Ir\nfl=a.c\nfn=f\n3 10\ncfn=libm\ncfl=/usr/include/m.h\n"
                         "calls=4 1\n3 60\n9 30\nfl=/usr/include/m.h\nfn=libm\n1 60\n");

  g_auto (Outcome) outcome = run (CLI, "annotate", "profile", "--context", "1");

  g_assert_cmpstr (outcome.err, ==, "");
  g_assert_cmpstr (
      outcome.out, ==,
      "f\n"
      "Ir: self 40 (40.0%), total 100 (100%), 0 calls\n"
      "Hottest line: a.c:3\n"
      "\n"
      "      Self            Total          a.c\n"
      "                                         2 │ {\n"
      "        10  10.0%        70  70.0% >     3 │     g (\ufffd[2J);   ← 86% in libm\n"
      "                         60  60.0%         │       → libm, 4 calls\n"
      "                                         4 │   h ();\n"
      "                                         ⋮\n"
      "                                         8 │\n"
      "        30  30.0%        30  30.0%       9 │ last   ← 100% in its own code\n");
}

static void
test_a_cause_is_a_share_of_the_total_beside_it (void)
{
  enter_new_folder ();
  write_file ("a.c", "x = own (x) * x;\ny = own (y) / y;\nown\n");
  write_file ("profile", "events: Ir\nfl=a.c\nfn=f\n1 600\ncfn=own\ncalls=1 3\n1 400\n"
                         "2 999\ncfn=own\ncalls=1 3\n2 1\nfn=own\n3 401\n");

  g_autofree char *text = output_of (CLI, "annotate", "profile");

  assert_contains (text, "* x;   ← 60% in its own code\n");
  assert_contains (text, "/ y;   ← 99% in its own code\n");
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
test_two_runs_side_by_side (void)
{
  start_with_callgrind ();
  must_run (CLI, "export", "hot.callgrind", "--to", "isotherm", "--with-sources", "-o", "before");
  write_hot_program (TWO_NEW_LINES);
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

  /* A blank would say that the line cost nothing before. */
  g_autofree char *text =
      output_of (CLI, "annotate", "after", "--baseline", "before", "--trust-sources");

  assert_contains (text, "         ?         3 >");
  assert_contains (text, "        10         ?  ");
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
  start_with_perf ("gcc");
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
  must_run ("cp", "-r", test_file ("..", "data", "examples"), "copy");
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
  g_test_add_func ("/annotate/a-cause-is-a-share-of-the-total-beside-it",
                   test_a_cause_is_a_share_of_the_total_beside_it);
  g_test_add_func ("/annotate/text", test_text);
  g_test_add_func ("/annotate/usage", test_wrong_usage);
  g_test_add_func ("/annotate/no-lines", test_profile_without_lines);
  g_test_add_func ("/annotate/lines-first", test_lines_come_before_a_lighter_function_without_any);
  g_test_add_func ("/annotate/baseline", test_two_runs_side_by_side);
  g_test_add_func ("/annotate/baseline-untrusted", test_trust_leaves_out_the_baseline);
  g_test_add_func ("/annotate/columns", test_added_recording_has_columns);
  g_test_add_func ("/annotate/added-edit", test_added_recording_of_another_text);
  g_test_add_func ("/annotate/added-assembly", test_added_recording_leaves_the_assembly);
  g_test_add_func ("/annotate/examples", test_examples_show_their_source);
  return g_test_run ();
}
