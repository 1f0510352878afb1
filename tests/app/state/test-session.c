/* A session outlives its profile. Each next profile names its functions in another order, so that
 * nothing survives by keeping its id. */

#include "app/support/harness.h"

#include "app/state/renumbering.h"
#include "app/support/source-pane.h"
#include "app/views/flame/flame-canvas.h"
#include "app/views/timeline/range.h"
#include "app/views/timeline/timeline-canvas.h"
#include "app/widgets/table/table-private.h"
#include "model/builder.h"

static const char first[] = "main;parse;read 10\n"
                            "main;parse 5\n"
                            "main;solve;step;exp 60\n"
                            "main;solve;step 20\n"
                            "main;draw;exp 5\n";
static const char second[] = "main;fresh 10\n"
                             "main;draw;exp 10\n"
                             "main;solve;step;exp 30\n"
                             "main;parse;read 30\n"
                             "main;parse 20\n";

static void
reload_as (const char *text)
{
  write_file ("input", text);
  press ("ctrl+r");
}

static void
test_tree (void)
{
  g_autoptr (TestWindow) window = open_text (first, "tree");
  IsoSession *session = iso_window_get_session (window);

  press ("Down Down Left End Right Right");
  g_assert_cmpstr (table_text ("Call Tree", true), ==, "main\n solve\n parse\n draw\n  >exp\n");
  reload_as ("other;read 1\nmain;draw;exp 10\nmain;parse;read 20\nmain;solve;step 70\n");
  g_assert_true (iso_window_get_session (window) == session);
  g_assert_cmpstr (table_text ("Call Tree", true), ==,
                   "main\n solve\n parse\n draw\n  >exp\nother\n");
  press ("ctrl+shift+c");
  g_assert_cmpstr (clipboard_text (), ==, "main\ndraw\nexp\n");
}

static void
test_filters_search_and_history (void)
{
  g_autoptr (TestWindow) window = open_text (first, "functions");

  click (find_line ("All Functions", "exp"));
  press ("f ctrl+f");
  type_text ("r");
  reload_as (second);
  assert_shows ("Focus: exp");
  assert_shows ("Callers of exp");
  assert_shows ("exp, Self 40 100%");
  assert_shows ("1 match: Self 0");

  press ("alt+Left");
  g_assert_false (shows ("Focus: exp"));
  assert_shows ("4 matches: Self 60 (60.0%)");
  press ("alt+Right");
  assert_shows ("Focus: exp");

  reload_as ("main;other 7\n");
  assert_shows ("Removed a filter");
  assert_shows ("other, Self 7 100%");
  assert_shows ("Callers of other");
}

static void
show_snapshot (IsoWindow *window, const char *text)
{
  g_autoptr (IsoProfile) profile = profile_from_text (text);

  iso_document_show_snapshot (iso_window_get_document (window), profile);
  settle ();
}

static void
end_recording (IsoWindow *window, const char *text)
{
  write_file ("input", text);
  iso_document_load (iso_window_get_document (window));
  settle ();
}

static IsoWindow *
record_again_with_a_focus (void)
{
  IsoWindow *window = open_text (first, "functions");

  click (find_line ("All Functions", "exp"));
  press ("f");
  show_snapshot (window, "main;parse 1\n");
  show_snapshot (window, "main;parse 2\n");
  assert_shows ("parse, Self 2 100%");
  g_assert_false (shows ("Removed a filter"));
  return window;
}

static void
test_a_filter_waits_for_its_function (void)
{
  g_autoptr (TestWindow) window = record_again_with_a_focus ();

  show_snapshot (window, "main;parse 2\nmain;draw;exp 3\n");
  assert_shows ("exp, Self 3 100%");
  show_snapshot (window, "main;parse 4\n");
  end_recording (window, second);
  assert_shows ("Focus: exp");
  assert_shows ("exp, Self 40 100%");
  g_assert_false (shows ("Removed a filter"));
}

static void
test_a_filter_waits_until_the_recording_ends (void)
{
  g_autoptr (TestWindow) window = record_again_with_a_focus ();

  end_recording (window, "main;parse 7\n");
  assert_shows ("Removed a filter");
  end_recording (window, second);
  g_assert_false (shows ("Focus: exp"));
}

static void
test_a_waiting_filter_yields_to_a_new_one (void)
{
  g_autoptr (TestWindow) window = record_again_with_a_focus ();

  click (find_line ("All Functions", "parse"));
  press ("f");
  end_recording (window, second);
  assert_shows ("Focus: parse");
  g_assert_false (shows ("Focus: exp"));
}

static void
test_flame_zoom (void)
{
  g_autoptr (TestWindow) window = open_text (first, "flame");
  IsoFlameCanvas *canvas = find_widget (ISO_TYPE_FLAME_CANVAS);
  IsoFlamePicture picture = iso_flame_canvas_get_picture (canvas);

  point_at (canvas, 0.85 * picture.width, 2.5 * iso_box_height (picture.font));
  double_click ();

  /* Both happen while the view is hidden. */
  press ("alt+2");
  reload_as ("a;b;c;main;parse 1\nmain;parse 1\n");
  reload_as (second);
  press ("alt+4");
  picture = iso_flame_canvas_get_picture (canvas);
  g_assert_cmpfloat_with_epsilon (picture.from, 0, 0.002);
  g_assert_cmpfloat_with_epsilon (picture.to, 0.5, 0.002);
  g_assert_cmpuint (iso_flame_function (picture.flame, picture.selected), ==,
                    function_named (picture.flame->tree->analysis->profile, "parse"));
}

static char *
many_functions (const char *events, bool backwards)
{
  GString *text = g_string_new (events);

  for (int i = 1; i <= 200; i++)
    g_string_append_printf (text, "fn=f%d\n1 %d 3\n", backwards ? 201 - i : i,
                            backwards ? 201 - i : i);
  return g_string_free (text, false);
}

static void
test_columns_and_scrolling (void)
{
  g_autofree char *before = many_functions ("events: Ir Dr\n", false);
  g_autofree char *after = many_functions ("events: Ir Dw Dr\n", true);
  g_autoptr (TestWindow) window = open_text (before, "functions");
  GtkWidget *table = gtk_widget_get_parent (find_line ("All Functions", "f200"));
  GtkAdjustment *down = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (table));
  GtkWidget *columns = gtk_widget_get_ancestor (find_named ("Columns"), GTK_TYPE_MENU_BUTTON);

  click (columns);
  click (find_named ("Dr – Data reads"));
  gtk_menu_button_popdown (GTK_MENU_BUTTON (columns));
  gtk_adjustment_set_value (down, 900);
  settle ();
  assert_contains (table_text ("All Functions", false), "Dr Self 3");

  reload_as (after);
  g_assert_cmpfloat (gtk_adjustment_get_value (down), ==, 900);
  assert_contains (table_text ("All Functions", false), ">f200, Self 200 1.0%, Dr Self 0");
}

static void
test_derived_metric (void)
{
  g_autoptr (TestWindow) window = open_text ("events: A B\nfn=f\n1 1 2\n", "functions");

  g_assert_true (
      iso_session_derive_metric (iso_window_get_session (window), "C", "A + 10 B", NULL));
  reload_as ("events: B X A\nfn=f\n1 5 0 3\n");
  assert_shows ("f, Self 53 100%");
}

/* Each thread has one sample a second. */
static char *
samples (const char *const *threads, int first_id, int seconds)
{
  GString *text = g_string_new (NULL);

  for (int time = 0; time <= seconds; time++) {
    for (int i = 0; threads[i] != NULL; i++)
      g_string_append_printf (text, "%s 1/%d %d.000000: 1000 cycles:\n\t1 %s_work (/a)\n\n",
                              threads[i], first_id + i, 100 + time, threads[i]);
  }
  return g_string_free (text, false);
}

static void
test_range_threads_and_time_zoom (void)
{
  g_autofree char *before = samples ((const char *[]){ "io", "ui", "gc", NULL }, 10, 10);
  g_autofree char *after = samples ((const char *[]){ "gc", "new", "io", "ui", NULL }, 50, 20);
  g_autoptr (TestWindow) window = open_text (before, "timeline");
  IsoSession *session = iso_window_get_session (window);
  IsoTimelineCanvas *canvas = find_widget (ISO_TYPE_TIMELINE_CANVAS);
  g_autoptr (IsoSelection) selection = iso_selection_copy (iso_session_get_selection (session));

  iso_selection_show_thread (selection, 0, false);
  iso_session_set_selection (session, selection);
  iso_range_select (session, 1.5e9, 4.5e9);
  iso_timeline_canvas_show_times (canvas, 1e9, 6e9);
  settle ();

  reload_as (after);
  g_assert_cmpfloat_with_epsilon (iso_timeline_canvas_get_picture (canvas).from, 1e9, 2e7);
  g_assert_cmpfloat_with_epsilon (iso_timeline_canvas_get_picture (canvas).to, 6e9, 2e7);
  g_assert_cmpint (figures_of (iso_session_get_analysis (session), "io_work").self, ==, 0);
  g_assert_cmpint (figures_of (iso_session_get_analysis (session), "gc_work").self, ==, 3000);
  g_assert_cmpint (figures_of (iso_session_get_analysis (session), "new_work").self, ==, 3000);
}

static void
test_snapshots (void)
{
  g_autoptr (TestWindow) window = open_window (NULL);
  g_autoptr (IsoDocument) document = iso_document_new ("program", NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  iso_document_set_view (document, "functions");
  iso_window_add_document (window, document);
  for (int i = 1; i <= 30; i++) {
    g_string_append_printf (text, "main;f%d %d\n", i, i);

    g_autoptr (IsoProfile) profile = profile_from_text (text->str);

    iso_document_show_snapshot (document, profile);
    if (i == 10) {
      settle ();
      press ("ctrl+f");
      type_text ("f");
    }
    g_main_context_iteration (NULL, false);
  }
  settle ();
  type_text ("2");
  g_assert_true (iso_document_is_live (document));
  assert_shows ("11 matches: Self 247");
}

static void
test_source_keeps_its_line (void)
{
  write_file ("work.c", "a ();\nb ();\nc ();\n");

  g_autoptr (TestWindow) window =
      open_text ("events: Ir\nfl=work.c\nfn=work\n1 70\n3 5\n", "source");

  press ("n");
  expect_line (3, "c ();", 5);
  reload_as ("events: Ir\nfl=other.c\nfn=other\n1 1\nfl=work.c\nfn=work\n1 80\n3 9\n");
  expect_line (3, "c ();", 9);
}

static void
test_work_without_memory_is_refused (void)
{
  g_autoptr (GString) text = g_string_new ("main;hot 50000\n");

  for (int i = 0; i < 40000; i++)
    g_string_append_printf (text, "main;f%d;g%d 1\n", i / 200, i % 200);

  g_autoptr (TestWindow) window = open_text (text->str, "functions");

  g_setenv (ISO_BUDGET_VARIABLE, "1", true);
  press ("f");
  assert_shows ("Could not change the selection: it may need");
  g_assert_false (shows ("Focus: hot"));
  press ("alt+4 alt+7");
  assert_shows ("Could not show the view: it may need");
  assert_shows ("All Functions");
  press ("ctrl+e");
  choose_file ("table.csv");
  assert_shows ("Could Not Export");
  gtk_window_destroy (top_window ());
  gtk_widget_activate_action (GTK_WIDGET (window), "win.export", "s", "folded");
  choose_file ("stacks");
  assert_shows ("Could Not Export");
  gtk_window_destroy (top_window ());
  g_unsetenv (ISO_BUDGET_VARIABLE);
  settle ();
  press ("f");
  assert_shows ("Focus: hot");
}

/* The table still has the rows of the old profile when it is clicked. */
static void
click_while_renumbering (GtkWidget *table)
{
  gsize line = 0;

  while (!g_str_equal (iso_table_row_at (ISO_TABLE (table), line).name, "draw"))
    line++;
  iso_table_select (ISO_TABLE (table), line, false);
}

static void
test_a_click_during_a_reload_counts (void)
{
  g_autoptr (TestWindow) window = open_text (first, "functions");
  IsoSession *session = iso_window_get_session (window);

  g_signal_connect_object (session, "renumbered", G_CALLBACK (click_while_renumbering),
                           gtk_widget_get_parent (find_line ("All Functions", "draw")),
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  reload_as (second);
  g_assert_cmpuint (iso_session_get_function (session), ==,
                    function_named (iso_session_get_profile (session), "draw"));
}

/* Ten seconds of one process, from that second on. */
static IsoProfile *
profile_of_backend (gint64 pid, IsoTime start)
{
  g_autoptr (IsoBuilder) builder = iso_builder_new ();
  IsoStringId name = iso_builder_string (builder, "backend");
  IsoTrack *track = iso_builder_track (
      builder,
      iso_builder_thread (
          builder, (IsoThread){ .pid = pid, .tid = pid, .name = name, .process_name = name }),
      iso_builder_metric (builder, name, ISO_UNIT_COUNT, ISO_EVIDENCE_SAMPLES));

  builder->profile->runs.data[0].clock_origin = 0;
  iso_track_add_timed (track, start * ISO_NANOSECONDS_PER_SECOND, 0, 1);
  iso_track_add_timed (track, (start + 10) * ISO_NANOSECONDS_PER_SECOND, 0, 1);
  return iso_builder_finish (builder, NULL);
}

static void
test_an_ended_thread_has_a_successor_only_in_another_run (void)
{
  g_autoptr (IsoProfile) shown = profile_of_backend (7, 100),
                         moved_on = profile_of_backend (8, 101);
  g_autoptr (IsoProfile) next_run = profile_of_backend (8, 200);
  IsoRenumbering *within = iso_renumbering_new (shown, moved_on);
  IsoRenumbering *across = iso_renumbering_new (shown, next_run);

  g_assert_cmpuint (within->threads.data[0], ==, ISO_NO_THREAD);
  g_assert_cmpuint (across->threads.data[0], ==, 0);
  iso_renumbering_free (within);
  iso_renumbering_free (across);
}

int
main (int argc, char **argv)
{
  window_test_init (&argc, &argv);
  g_test_add_func ("/session/tree", test_tree);
  g_test_add_func ("/session/filters-search-and-history", test_filters_search_and_history);
  g_test_add_func ("/session/flame-zoom", test_flame_zoom);
  g_test_add_func ("/session/columns-and-scrolling", test_columns_and_scrolling);
  g_test_add_func ("/session/derived-metric", test_derived_metric);
  g_test_add_func ("/session/range-threads-and-time-zoom", test_range_threads_and_time_zoom);
  g_test_add_func ("/session/snapshots", test_snapshots);
  g_test_add_func ("/session/source-keeps-its-line", test_source_keeps_its_line);
  g_test_add_func ("/session/no-memory", test_work_without_memory_is_refused);
  g_test_add_func ("/session/click-during-a-reload", test_a_click_during_a_reload_counts);
  g_test_add_func ("/session/ended-thread",
                   test_an_ended_thread_has_a_successor_only_in_another_run);
  g_test_add_func ("/session/a-filter-waits-for-its-function",
                   test_a_filter_waits_for_its_function);
  g_test_add_func ("/session/a-filter-waits-until-the-recording-ends",
                   test_a_filter_waits_until_the_recording_ends);
  g_test_add_func ("/session/a-waiting-filter-yields-to-a-new-one",
                   test_a_waiting_filter_yields_to_a_new_one);
  return g_test_run ();
}
