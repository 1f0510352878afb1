#include "app/support/source-pane.h"

#define LONG_FILE_LINES 50000
#define EXAMPLE(name) test_file ("..", "data", "examples", name)

static void
test_keys_walk_the_hot_lines (void)
{
  write_sources ("a.c", "b.h");
  write_recording (NULL);

  g_autoptr (TestWindow) window = open_source ("profile");

  assert_shows ("a.c and 1 more");
  expect_line (4, "costly ();", 60);
  press ("n");
  expect_line (5, "other ();", 20);
  assert_shows ("self 20 (20.0%)");
  press ("n p Down h");
  expect_line (4, "costly ();", 60);

  gtk_widget_activate_action (GTK_WIDGET (pane ()), "pane.file", "u", 2);
  settle ();
  expect_line (1, "inlined;", 3);
}

static void
test_calls_are_followed_and_left (void)
{
  write_sources ("a.c", "b.h");
  write_recording (NULL);

  g_autoptr (TestWindow) window = open_source ("profile");

  /* On another function's line, Enter goes to that function. */
  press ("Down Down Down Down Return");
  expect_line (8, "step (); tidy ();", 100);

  press ("Return");
  assert_shows ("step, 2 calls · 93");
  press ("Down Return");
  expect_line (2, "tidy;", 6);
  press ("BackSpace");
  expect_line (8, "step (); tidy ();", 100);

  GdkRectangle line = cursor_place (pane ()->source_view);

  point_at (pane ()->source_view, line.x + 60, line.y + line.height * 1.6);
  press_button (LEFT_BUTTON);
  expect_line (4, "costly ();", 60);

  line = cursor_place (pane ()->source_view);
  point_at (pane ()->source_view, line.x + 60, line.y + line.height * 1.6);
  press_button (RIGHT_BUTTON);
  assert_shows ("Open in Editor");
  press ("Escape");
  expect_line (5, "other ();", 20);
}

static void
test_follows_the_selection (void)
{
  write_sources ("a.c", "b.h");
  write_recording (NULL);

  g_autoptr (TestWindow) window = open_source ("profile");

  press ("alt+2");
  click (find_line ("All Functions", "tidy"));
  expect_line (2, "tidy;", 6);
  press ("m");
  assert_shows ("This function has no cost in the selection.");
  click (find_line ("All Functions", "main"));
  g_assert_cmpint (iso_code_view_get_row (pane ()->source_view)->place->figures.self, ==, 7);
}

static gboolean
reallocate (GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
  gtk_widget_queue_allocate (widget);
  return G_SOURCE_CONTINUE;
}

/* If the pane asks for a new size meanwhile, GTK loses the request, and warns when it paints. */
static void
test_text_arrives_while_the_window_is_laid_out (void)
{
  write_sources ("a.c", "b.h");
  write_recording (NULL);

  g_autoptr (TestWindow) window = open_source ("profile");
  GtkWidget *around = gtk_widget_get_parent (GTK_WIDGET (pane ()));

  gtk_widget_add_tick_callback (around, reallocate, NULL, NULL);
  gtk_widget_activate_action (GTK_WIDGET (pane ()), "pane.file", "u", 2);
  settle ();
  expect_line (1, "inlined;", 3);
}

static void
test_function_keys_act_on_what_is_shown (void)
{
  write_sources ("a.c", "b.h");
  write_recording (NULL);

  g_autoptr (TestWindow) window = open_source ("profile");

  press ("n f");
  assert_shows ("Focus: step");
  expect_line (5, "other ();", 20);
  press ("f m");
  g_assert_false (shows ("Focus: step"));
  assert_shows ("This function has no cost in the selection.");
}

static void
test_combined_recordings_share_a_line (void)
{
  g_autoptr (TestWindow) window = open_window (EXAMPLE ("ellipses.isotherm"));

  gtk_widget_activate_action (GTK_WIDGET (window), "win.add-to-profile", NULL);
  choose_file (EXAMPLE ("OpenCVTrace.txt"));
  click (find_named ("Source"));
  gtk_widget_grab_focus (GTK_WIDGET (pane ()));

  /* From the hottest line to the function's CV_TRACE_FUNCTION. */
  press ("Up Up Up Up Up Up Up Up Up");
  g_assert_cmpuint (iso_code_view_get_row (pane ()->source_view)->line, ==, 71);
  assert_shows ("time: 101 ms");
}

static void
test_newer_file_needs_one_click (void)
{
  write_sources ("a.c", "b.h");
  write_recording (NULL);
  must_run ("touch", "--date=1 hour ago", "profile");

  g_autoptr (TestWindow) window = open_source ("profile");

  assert_shows ("a.c has changed, or was copied, since the recording");
  expect_line (4, "", 60);
  click (find_named ("It Is the Same"));
  g_assert_false (shows ("has changed"));
  expect_line (4, "costly ();", 60);
}

static void
test_located_file_finds_its_sibling (void)
{
  write_sources ("moved/a.c", "moved/b.h");
  write_recording ("/gone/away");

  g_autofree char *path = g_canonicalize_filename ("moved/a.c", NULL);
  g_autoptr (TestWindow) window = open_source ("profile");

  assert_shows ("/gone/away/a.c wasn’t found");
  click (find_named ("Locate…"));
  choose_file (path);
  expect_line (4, "costly ();", 60);

  press ("alt+2");
  click (find_line ("All Functions", "tidy"));
  expect_line (2, "tidy;", 6);
}

static void
test_own_code_can_be_corrected (void)
{
  write_sources ("a.c", "b.h");
  write_recording (NULL);

  g_autoptr (TestWindow) window = open_source ("profile");

  click (find_named ("More"));
  click (find_named ("Count a.c as Library Code"));
  expect_line (2, "tidy;", 6);
}

static void
test_comparison_aligns_the_two_texts (void)
{
  g_autoptr (TestWindow) window = open_window (EXAMPLE ("ellipses-faster.isotherm"));

  gtk_widget_activate_action (GTK_WIDGET (window), "win.compare-with", NULL);
  choose_file (EXAMPLE ("ellipses.isotherm"));
  click (find_named ("Source"));
  gtk_widget_grab_focus (GTK_WIDGET (pane ()));
  press ("h");

  const IsoCodeRow *row = iso_code_view_get_row (pane ()->source_view);
  g_autofree char *text = text_at_cursor (pane ()->source_view);

  g_assert_cmpstr (text, ==, "const double angle = 2 * CV_PI * step / kSteps;");
  g_assert_cmpuint (row->line_before, ==, 80);
  g_assert_nonnull (row->before);
  g_assert_null (row->place);
}

static void
test_comparison_opens_where_most_changed (void)
{
  g_autofree char *folder = g_get_current_dir ();
  const char *profile = "events: Ir\nfl=%s/a.c\nfn=f\n1 900\n2 %d\n3 20\n";
  g_autofree char *before = g_strdup_printf (profile, folder, 10);
  g_autofree char *after = g_strdup_printf (profile, folder, 200);

  write_file ("a.c", "hottest\nguilty\nother\n");
  write_file ("older", before);

  g_autoptr (TestWindow) window = open_text (after, NULL);

  press ("ctrl+d");
  choose_file ("older");
  click (find_named ("Source"));

  g_autofree char *text = text_at_cursor (pane ()->source_view);

  g_assert_cmpstr (text, ==, "guilty");
}

static void
write_long_file (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int line = 1; line <= LONG_FILE_LINES; line++)
    g_string_append_printf (text, "return %d;\n", line);
  enter_new_folder ();
  write_file ("long.c", text->str);
  write_file ("profile", "events: Ir\nfl=long.c\nfn=f\n7 1\n43210 9\n");
}

static int
top_line (IsoCodeView *view)
{
  GdkRectangle visible;
  GtkTextIter iter;

  gtk_text_view_get_visible_rect (GTK_TEXT_VIEW (view), &visible);
  gtk_text_view_get_line_at_y (GTK_TEXT_VIEW (view), &iter, visible.y, NULL);
  return gtk_text_iter_get_line (&iter) + 1;
}

static gboolean
keep_busy (gpointer unused)
{
  g_usleep (1000);
  return G_SOURCE_CONTINUE;
}

/* The busy source stands for a slow machine: it keeps the text from being laid out in idle time. */
static void
test_scrolling_up_skips_no_lines (void)
{
  write_long_file ();

  g_autoptr (TestWindow) window = open_window ("profile");

  gtk_widget_activate_action (GTK_WIDGET (window), "win.source", NULL);

  IsoCodeView *view = pane ()->source_view;
  GtkAdjustment *down = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (view));

  wait_until (view->cursor != 0 && view->frames_to_arrive == 0 && cursor_is_in_sight (view));

  guint busy = g_idle_add_full (GTK_TEXT_VIEW_PRIORITY_VALIDATE - 1, keep_busy, NULL, NULL);

  for (int step = 0; step < 30; step++) {
    gtk_adjustment_set_value (down, gtk_adjustment_get_value (down) - 60);
    g_assert_cmpint (top_line (view), >, 43000);
    for (int turn = 0; turn < 10; turn++)
      g_main_context_iteration (NULL, FALSE);
  }
  g_assert_cmpint (top_line (view), <, 43140);
  g_source_remove (busy);
}

/* Whether "return" has a tag that the space after it lacks. */
static bool
is_highlighted (int line)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line_index (
      gtk_text_view_get_buffer (GTK_TEXT_VIEW (pane ()->source_view)), &iter, line - 1,
      (int) strlen ("return"));
  return gtk_text_iter_ends_tag (&iter, NULL);
}

static void
test_long_file_opens_at_its_hot_line (void)
{
  write_long_file ();

  g_autoptr (TestWindow) window = open_source ("profile");

  expect_line (43210, "return 43210;", 9);
  wait_until (is_highlighted (43210));
  g_assert_false (is_highlighted (20000));
  press ("n");
  expect_line (7, "return 7;", 1);
  wait_until (is_highlighted (7));
}

static void
shorten_first_line (GdkFrameClock *clock, GtkTextBuffer *buffer)
{
  GtkTextIter start, end;

  gtk_text_buffer_get_iter_at_offset (buffer, &start, 1);
  gtk_text_buffer_get_iter_at_offset (buffer, &end, 300);
  gtk_text_buffer_delete (buffer, &start, &end);
  g_signal_handlers_disconnect_by_func (clock, shorten_first_line, buffer);
}

/* The view then moves back while it is painted. GTK warns if its scrollbar hears of that. */
static void
test_text_narrows_between_layout_and_painting (void)
{
  g_autofree char *line = g_strnfill (400, 'x');

  write_sources ("a.c", "b.h");
  write_file ("a.c", line);
  write_file ("profile", "events: Ir\nfl=a.c\nfn=f\n1 9\n");

  g_autoptr (TestWindow) window = open_source ("profile");
  GtkWidget *view = find_widget (ISO_TYPE_CODE_VIEW);
  GtkAdjustment *across = gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (view));

  gtk_adjustment_set_value (across, gtk_adjustment_get_upper (across));
  settle ();
  g_assert_cmpfloat (gtk_adjustment_get_value (across), >, 1000);
  g_signal_connect_after (gtk_widget_get_frame_clock (view), "layout",
                          G_CALLBACK (shorten_first_line),
                          gtk_text_view_get_buffer (GTK_TEXT_VIEW (view)));
  gtk_widget_queue_allocate (view);
  gtk_widget_queue_draw (view);
  wait_until (gtk_adjustment_get_value (across) == 0);
  settle ();
}

static void
test_the_menu_opens_in_sight_though_the_cursor_is_not (void)
{
  write_long_file ();

  g_autoptr (TestWindow) window = open_source ("profile");
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (pane ()->source_view));
  GtkTextIter start;
  GdkRectangle place;

  expect_line (43210, "return 43210;", 9);
  wait_until (pane ()->source_view->frames_to_arrive == 0);
  gtk_text_buffer_get_start_iter (buffer, &start);
  gtk_text_buffer_place_cursor (buffer, &start);
  press ("Menu");
  assert_shows ("Follow Call");
  g_assert_true (gtk_popover_get_pointing_to (find_widget (GTK_TYPE_POPOVER), &place));
  g_assert_cmpint (place.y, >=, 0);
  g_assert_cmpint (place.y, <, gtk_widget_get_height (GTK_WIDGET (pane ()->source_view)));
  press ("ctrl+u Escape");
}

int
main (int argc, char **argv)
{
  window_test_init (&argc, &argv);
  g_test_add_func ("/source/hot-lines", test_keys_walk_the_hot_lines);
  g_test_add_func ("/source/calls", test_calls_are_followed_and_left);
  g_test_add_func ("/source/selection", test_follows_the_selection);
  g_test_add_func ("/source/layout", test_text_arrives_while_the_window_is_laid_out);
  g_test_add_func ("/source/narrowing", test_text_narrows_between_layout_and_painting);
  g_test_add_func ("/source/menu-key", test_the_menu_opens_in_sight_though_the_cursor_is_not);
  g_test_add_func ("/source/function-keys", test_function_keys_act_on_what_is_shown);
  g_test_add_func ("/source/combined", test_combined_recordings_share_a_line);
  g_test_add_func ("/source/newer", test_newer_file_needs_one_click);
  g_test_add_func ("/source/locate", test_located_file_finds_its_sibling);
  g_test_add_func ("/source/own-code", test_own_code_can_be_corrected);
  g_test_add_func ("/source/comparison", test_comparison_aligns_the_two_texts);
  g_test_add_func ("/source/comparison-opens-where-most-changed",
                   test_comparison_opens_where_most_changed);
  g_test_add_func ("/source/long-file", test_long_file_opens_at_its_hot_line);
  g_test_add_func ("/source/scrolling", test_scrolling_up_skips_no_lines);
  return g_test_run ();
}
