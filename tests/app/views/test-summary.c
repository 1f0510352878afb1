#include "app/state/settings.h"
#include "app/support/harness.h"

static void
test_hot_line_leads_to_its_source (void)
{
  g_autofree char *folder = g_get_current_dir ();
  g_autofree char *profile = g_strdup_printf ("cmd: ./work <fast> & more\n"
                                              "events: Ir\n"
                                              "ob=%s/work\n"
                                              "fl=%s/work.c\n"
                                              "fn=main\n"
                                              "2 10\n"
                                              "3 5\n"
                                              "cob=/usr/lib/libm.so.6\n"
                                              "cfl=???\n"
                                              "cfn=sin\n"
                                              "calls=3 0\n"
                                              "3 85\n"
                                              "ob=/usr/lib/libm.so.6\n"
                                              "fl=???\n"
                                              "fn=sin\n"
                                              "0 85\n",
                                              folder, folder);

  write_file ("work.c", "int main () {\n  int a = 1;\n  return sin (a);\n}\n");

  g_autoptr (TestWindow) window = open_text (profile, NULL);

  assert_shows ("./work <fast> & more\n");
  g_assert_cmpstr (table_text ("Hottest Lines of Your Code", false), ==,
                   "return sin (a);, Cost 90 90.0%, Why 94% in sin, Place work.c:3  main\n"
                   "int a = 1;, Cost 10 10.0%, Why 100% in its own code, Place work.c:2  main\n");
  g_assert_cmpstr (table_text ("Hottest Functions", true), ==, "sin\nmain\n");

  press ("Down Down Return");
  g_assert_cmpint (iso_session_get_source_request (iso_window_get_session (window)).line, ==, 2);
  wait_until (shows ("work.c\n"));

  IsoSession *session = iso_window_get_session (window);

  click (find_named ("85.0% is in the maths library. This line calls sin."));
  g_assert_cmpint (iso_session_get_source_request (session).line, ==, 3);
  g_assert_cmpint (iso_session_get_analysis (session)->overall.total, ==, 85);
}

static void
test_hot_path_folds_library_frames (void)
{
  g_autoptr (TestWindow) window = open_text ("work 1 1.0: 1 cycles:\n"
                                             "\t1 leaf (/usr/lib/libm.so)\n"
                                             "\t2 body (/home/ada/work)\n"
                                             "\t3 inner (/usr/lib/libtree.so)\n"
                                             "\t4 middle (/usr/lib/libtree.so)\n"
                                             "\t5 visit (/usr/lib/libtree.so)\n"
                                             "\t6 main (/home/ada/work)\n"
                                             "\t7 __libc_start_main (/usr/lib/libc.so.6)\n\n",
                                             NULL);

  g_assert_cmpstr (table_text ("Hot Path", true), ==, "main\nvisit\nbody\nleaf\n");
  assert_shows ("visit (and 2 more library frames), Total 1 100%");

  /* It has no source to show. */
  click (find_line ("Hot Path", "body"));
  double_click ();
  assert_shows ("Callers of body");
}

static void
test_hot_path_names_a_callback (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 1; i <= 5; i++)
    g_string_append_printf (text,
                            "work 1 %d.0: 1 cycles:\n\t1 compare (/home/ada/work)\n"
                            "\t2 step%d (/usr/lib/libsort.so)\n\t3 sort (/usr/lib/libsort.so)\n"
                            "\t4 main (/home/ada/work)\n\n",
                            i, i);

  g_autoptr (TestWindow) window = open_text (text->str, NULL);

  assert_shows ("sort (mostly in your compare), Total 5 100%");
}

static void
test_the_hottest_stay_the_hottest (void)
{
  g_autoptr (TestWindow) window = open_text ("a;b;c;d;e;f;g;h;i;j;k;l;m;n 9\na;b 1\n", NULL);
  const char *by_self = "n\nb\na\nc\nd\ne\n";

  assert_shows ("c (under 2 more frames), Total 9 90.0%");
  g_assert_cmpstr (table_text ("Hottest Functions", true), ==, by_self);
  press ("less equal");
  g_assert_cmpstr (table_text ("Hottest Functions", true), ==, by_self);
  press ("greater");
  g_assert_cmpstr (table_text ("Hottest Functions", true), ==, "a\nb\nc\nd\ne\nf\n");
}

static void
test_a_metric_is_chosen_from_its_row (void)
{
  g_autoptr (TestWindow) window = open_text ("events: Ir Dr\nfn=main\n1 10 3\n", NULL);

  click (find_line ("Metrics", "Dr"));
  double_click ();
  assert_shows ("main, Self 3 100%");
}

static void
test_problems_are_in_sight_from_every_view (void)
{
  g_autoptr (TestWindow) window =
      open_text ("main;a 1\nmain;b 2\nmain;c 3\nmain;d 4\nmain;e 5\n<b>no count\n", "tree");
  const IsoProfile *profile = iso_session_get_profile (iso_window_get_session (window));
  const char *message = iso_profile_string (profile, profile->problems.data[0].message);

  g_assert_false (shows (message));
  click (find_named ("1 Problem"));
  assert_shows (message);
  press ("Escape alt+1");
  assert_shows (message);
}

/* One loop of 10 µs, whose bodies take 8 µs on one thread and 4 µs on the other. */
static void
test_parallel_loops (void)
{
#define HEADER "#description: OpenCV trace file\n#version: 1.0\n"
  write_file ("trace/OpenCVTrace.txt", HEADER "l,1,\"a.cpp\",1,\"blur\",0x3\n"
                                              "l,2,\"parallel.cpp\",1,\"parallel_for\",0x1\n"
                                              "l,3,\"parallel.cpp\",2,\"body\",0x1\n"
                                              "#thread file: OpenCVTrace-000.txt\n"
                                              "#thread file: OpenCVTrace-001.txt\n");
  write_file ("trace/OpenCVTrace-000.txt", HEADER "b,0,0,1,1\nb,0,0,2,2\nb,0,1000,3,3\n"
                                                  "e,0,9000,3,3,8000\ne,0,10000,2,2,10000\n"
                                                  "e,0,10000,1,1,10000\n");
  write_file ("trace/OpenCVTrace-001.txt",
              HEADER "b,1,1000,3,1,parentThread=0,parent=2\ne,1,5000,3,1,4000\n");

  g_autoptr (TestWindow) window = open_window ("trace");

  g_assert_cmpstr (table_text ("Parallel Loops", false), ==,
                   "blur, Loops 1, Threads 2, Wall Time 10.0 µs, Work 12.0 µs, Speed-up 1.20, "
                   "Evenness 75.0%\n");
}

static void
test_one_click_on_a_line_shows_its_source (void)
{
  write_file ("work.c", "int a;\nspin ();\n");

  g_autoptr (TestWindow) window = open_text ("events: Ir\nfl=work.c\nfn=work\n2 70\n", NULL);

  g_assert_null (try_find_named ("Assembly"));
  click (find_line ("Hottest Lines of Your Code", "spin ();"));
  g_assert_cmpint (iso_session_get_source_request (iso_window_get_session (window)).line, ==, 2);
  find_named ("Assembly");

  /* The table keeps the focus. */
  press ("a");
  g_assert_true (g_settings_get_boolean (iso_settings (), "show-assembly"));
  press ("a");
  g_assert_false (g_settings_get_boolean (iso_settings (), "show-assembly"));
}

/* The table of metrics is longer than the page, so that taking the focus could scroll it. */
static void
test_a_double_click_hits_its_metric (void)
{
  g_autoptr (GString) text = g_string_new ("events:");

  for (int i = 0; i < 40; i++)
    g_string_append_printf (text, " m%d", i);
  g_string_append (text, "\nfn=work\n1 9 8 7 6\n");

  g_autoptr (TestWindow) window = open_text (text->str, NULL);

  point_at (find_line ("Metrics", "m2"), 50, 10);
  double_click ();
  g_assert_cmpuint (iso_session_get_selection (iso_window_get_session (window))->metric, ==, 2);
}

static void
test_before_is_headed_by_the_baseline (void)
{
  write_file ("older", "cmd: ./old-work\nevents: Ir\nfn=main\n1 20\n");

  g_autoptr (TestWindow) window = open_text ("cmd: ./new-work\nevents: Ir\nfn=main\n1 10\n", NULL);

  press ("ctrl+d");
  choose_file ("older");
  point_at (find_named ("Before"), 5, 5);
  iso_session_set_hover (iso_window_get_session (window), "a figure of the newer run");
  click (find_named ("Before"));
  g_assert_false (shows ("a figure of the newer run"));
  assert_shows ("./old-work\nolder  ·  Baseline\n20\n");
  click (find_named ("Now"));
  assert_shows ("./new-work\ninput  ·  callgrind  ·  ");
}

int
main (int argc, char **argv)
{
  window_test_init (&argc, &argv);
  g_test_add_func ("/summary/hot-line-leads-to-its-source", test_hot_line_leads_to_its_source);
  g_test_add_func ("/summary/hot-path-folds-library-frames", test_hot_path_folds_library_frames);
  g_test_add_func ("/summary/the-hottest-stay-the-hottest", test_the_hottest_stay_the_hottest);
  g_test_add_func ("/summary/a-metric-is-chosen-from-its-row",
                   test_a_metric_is_chosen_from_its_row);
  g_test_add_func ("/summary/problems-are-in-sight-from-every-view",
                   test_problems_are_in_sight_from_every_view);
  g_test_add_func ("/summary/parallel-loops", test_parallel_loops);
  g_test_add_func ("/summary/one-click-on-a-line-shows-its-source",
                   test_one_click_on_a_line_shows_its_source);
  g_test_add_func ("/summary/a-double-click-hits-its-metric", test_a_double_click_hits_its_metric);
  g_test_add_func ("/summary/hot-path-names-a-callback", test_hot_path_names_a_callback);
  g_test_add_func ("/summary/before-is-headed-by-the-baseline",
                   test_before_is_headed_by_the_baseline);
  return g_test_run ();
}
