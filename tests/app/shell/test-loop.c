#include "app/support/harness.h"

#include "app/shell/record/recipe-form.h"
#include "app/shell/record/recording.h"
#include "query/names/search.h"
#include "record/run-history.h"
#include "support/example.h"

#define LIST "All Functions"

static const char slow[] = "main;f(int) 200\nmain;f(int);sincos 2300\n";
static const char fast[] = "main;f(int, bool) 200\n";

static void
activate (IsoWindow *window, const char *action)
{
  g_action_group_activate_action (G_ACTION_GROUP (window), action, NULL);
}

/* Most of them are folded away. */
static gpointer
field_of (const char *setting)
{
  return gtk_widget_get_template_child (find_widget (ISO_TYPE_RECIPE_FORM), ISO_TYPE_RECIPE_FORM,
                                        setting);
}

static void
fill_in (const char *setting, const char *text)
{
  gtk_editable_set_text (field_of (setting), text);
}

static IsoWindow *
open_record_page (const char *command, IsoTool tool)
{
  iso_run_history_clear ();

  IsoWindow *window = open_window (NULL);

  press ("ctrl+shift+r");
  type_text (command);
  adw_combo_row_set_selected (field_of ("tool"), tool);
  settle ();
  return window;
}

static void
test_compare_with_and_stop (void)
{
  write_file ("slow", slow);

  g_autoptr (TestWindow) window = open_text (fast, "functions");

  press ("ctrl+d");
  choose_file ("slow");
  assert_shows ("12.5× faster: 2500 → 200 (samples)\n");
  assert_shows ("\nsincos is gone");
  assert_shows ("Baseline: slow");
  assert_contains (table_text (LIST, true), "sincos\n");

  click (find_line (LIST, "sincos"));
  press ("d");
  assert_shows ("Selection only: No detectable change: 200 → 200");

  click (find_named ("Stop Comparing"));
  g_assert_false (shows ("Baseline"));
  g_assert_false (shows ("sincos"));
}

static void
test_the_sides_can_be_swapped (void)
{
  write_file ("fast", fast);

  g_autoptr (TestWindow) window = open_text (slow, "functions");

  press ("ctrl+d");
  choose_file ("fast");
  assert_shows ("12.5× slower: 200 → 2500");

  click (find_named ("Swap Before and After"));
  assert_shows ("12.5× faster: 2500 → 200");
  assert_shows ("Baseline: input");
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (window)), ==, "fast – Isotherm");

  click (find_named ("Stop Comparing"));
  g_assert_false (shows ("sincos"));
}

static void
test_a_profile_that_cannot_be_compared_changes_nothing (void)
{
  write_file ("counted", "# callgrind format\nevents: Ir\nfn=f\n1 4\n");

  g_autoptr (TestWindow) window = open_text (fast, "functions");
  IsoSession *session = iso_window_get_session (window);

  press ("ctrl+d");
  choose_file ("counted");
  assert_shows ("no metric in common");
  gtk_window_destroy (top_window ());
  g_assert_true (iso_window_get_session (window) == session);
  g_assert_false (g_action_group_get_action_enabled (G_ACTION_GROUP (window), "stop-comparing"));
}

static void
test_a_rewritten_file_is_compared_with_what_it_held (void)
{
  write_file ("profile", slow);

  g_autoptr (TestWindow) window = open_window ("profile");

  g_assert_false (shows ("rewritten"));
  write_file ("profile", fast);
  wait_until (shows ("The file has been rewritten"));
  settle ();
  click (find_named ("Compare With Previous"));
  assert_shows ("12.5× faster");
  g_assert_false (shows ("rewritten"));

  write_file ("profile", "main;f(int) 5000\n");
  wait_until (shows ("The file has been rewritten"));
  settle ();
  click (find_named ("Reload"));
  assert_shows ("2.00× slower: 2500 → 5000");
}

static void
test_an_added_recording_gets_columns_of_its_own (void)
{
  write_file ("counted", "# callgrind format\nevents: Ir\nfn=main\ncfn=f(int)\ncalls=7 1\n1 44\n"
                         "fn=f(int)\n1 44\n");

  g_autoptr (TestWindow) window = open_text (slow, "functions");

  activate (window, "add-to-profile");
  choose_file ("counted");
  assert_shows ("Combined with counted");
  g_assert_true (g_regex_match_simple ("f\\(int\\), Self 200 .*Total 2500 .*Ir.* 44",
                                       table_text (LIST, false), 0, 0));

  click (find_named ("Remove the Added Recordings"));
  g_assert_null (strstr (table_text (LIST, false), "Ir"));
}

static void
test_a_jobs_processes_add_up (void)
{
  write_file ("rank-1", "main;solve 4000\n");

  g_autoptr (TestWindow) window = open_text ("main;solve 321\n", "functions");

  activate (window, "add-processes");
  choose_file ("rank-1");
  assert_contains (table_text (LIST, false), "solve, Self 4321");
}

static void
test_the_page_reads_what_is_typed_as_for_a_shell (void)
{
  g_autoptr (TestWindow) window = open_record_page ("cat < words", ISO_TOOL_PERF);

  assert_shows ("“<” needs a shell: write sh -c 'cat < words'");
  fill_in ("command", "A=1 env B='2 3' cat C=4");
  fill_in ("directory", "~/project");

  g_autoptr (IsoRecipe) recipe = iso_recipe_form_read (find_widget (ISO_TYPE_RECIPE_FORM), NULL);
  g_autofree char *expected = g_build_filename (g_get_home_dir (), "project", NULL);

  g_assert_cmpstr (recipe->folder, ==, expected);
  g_assert_cmpstrv (recipe->environment, ((const char *[]){ "A=1", "B=2 3", NULL }));
  g_assert_cmpstrv (recipe->command, ((const char *[]){ "cat", "C=4", NULL }));
  g_assert_false (shows ("Variables, as"));
  iso_recipe_form_fill (find_widget (ISO_TYPE_RECIPE_FORM), recipe);
  assert_shows ("Variables, as");
}

static void
test_a_failure_is_shown_with_the_output (void)
{
  g_autoptr (TestWindow) window = open_record_page ("echo '<b>a  b</b>'", ISO_TOOL_OPENCV);

  assert_shows ("OPENCV_TRACE=1");
  click (find_named ("What to Measure"));
  assert_shows ("Depth Inside OpenCV");
  g_assert_false (shows ("Samples a Second"));
  gtk_widget_grab_focus (field_of ("command"));
  press ("Return");
  assert_shows ("ended with exit status 0 and wrote no trace");

  g_autofree char *output = NULL;

  g_object_get (gtk_text_view_get_buffer (find_widget (GTK_TYPE_TEXT_VIEW)), "text", &output, NULL);
  assert_contains (output, "\n<b>a  b</b>\nEnded with exit status 0.\n");
}

/* The window doesn't settle while it records, so its buttons are pressed directly. */
static void
test_stop_keeps_the_run_until_the_history_is_cleared (void)
{
  g_autoptr (TestWindow) window =
      open_record_page ("sh -c ': > ready; while :; do :; done'", ISO_TOOL_CACHEGRIND);

  g_signal_emit_by_name (find_widget (ADW_TYPE_ENTRY_ROW), "entry-activated");
  wait_until (g_file_test ("ready", G_FILE_TEST_EXISTS) && shows ("Recording…"));
  g_signal_emit_by_name (gtk_widget_get_ancestor (find_named ("Stop"), GTK_TYPE_BUTTON), "clicked");
  settle ();
  assert_shows ("Run 1: sh -c");
  g_assert_nonnull (
      problem_with (iso_session_get_profile (iso_window_get_session (window)), "stopped"));

  click (find_named ("Output and Settings"));
  click (find_named ("Clear…"));
  g_signal_emit_by_name (gtk_widget_get_ancestor (find_named ("Clear"), GTK_TYPE_BUTTON),
                         "clicked");
  settle ();

  g_autoptr (GPtrArray) history = iso_run_history_list ();

  g_assert_cmpuint (history->len, ==, 0);
  g_assert_false (shows ("Run 1"));
}

static void
test_a_second_recording_is_compared_with_the_first (void)
{
  g_autoptr (TestWindow) window = open_record_page ("true", ISO_TOOL_CACHEGRIND);

  press ("Return");
  g_assert_false (shows ("since run"));
  press ("ctrl+shift+r Return");
  assert_shows ("No detectable change since run 1\n");

  click (find_named ("Pin as Baseline"));
  press ("F5");
  press ("F5");
  assert_shows ("No detectable change since run 3 · No detectable change since run 2\n");
}

static void
test_record_again_runs_nothing_that_a_profile_names (void)
{
  g_autoptr (TestWindow) window =
      open_text ("# callgrind format\ncmd: touch proof\nevents: Ir\nfn=f\n1 4\n", "summary");

  press ("F5");
  assert_shows ("History");
  g_assert_false (g_file_test ("proof", G_FILE_TEST_EXISTS));
}

static void
wait_for_run (const char *title)
{
  /* Building and recording may take longer than any one wait allows. */
  while (iso_recording_get_state (iso_recording_get ()).running)
    g_main_context_iteration (NULL, true);
  settle ();
  assert_shows (title);
}

static void
test_the_loop_on_the_example (void)
{
  if (!can_record_with_perf ())
    return;
  copy_example ();

  g_autoptr (TestWindow) window = open_record_page ("./ellipses 200", ISO_TOOL_PERF);

  fill_in ("build", EXAMPLE_BUILD);
  g_signal_emit_by_name (find_widget (ADW_TYPE_ENTRY_ROW), "entry-activated");
  wait_for_run ("Run 1: ./ellipses 200");
  press ("alt+2");

  optimise_example ();
  activate (window, "record-again");
  wait_for_run ("Run 2\n");
  assert_shows (" since run 1\n");
  assert_shows ("; countInliers went from ");

  const IsoAnalysis *analysis =
      iso_session_get_analysis (iso_window_get_session (window))->comparison;
  g_auto (IsoIds) hot = iso_find_functions (analysis->profile, "countInliers");

  /* Its region has the same name, and no samples. */
  if (hot.len == 2 && analysis->baseline->functions[hot.data[0]].total == 0)
    hot.data[0] = hot.data[1];
  g_assert_cmpuint (hot.len, >=, 1);
  g_assert_cmpint (analysis->functions[hot.data[0]].total, >, 0);
  g_assert_cmpint (analysis->baseline->functions[hot.data[0]].total, >,
                   3 * analysis->functions[hot.data[0]].total);
  assert_contains (table_text (LIST, true), "countInliers");

  /* The baseline still has the line that the edit removed. */
  const IsoFile *files = analysis->profile->files.data;
  GBytes *old = files[files[analysis->profile->functions.data[hot.data[0]].file].twin].text;

  g_assert_nonnull (g_strstr_len (g_bytes_get_data (old, NULL), (gssize) g_bytes_get_size (old),
                                  "a * std::cos(angle)"));
}

int
main (int argc, char **argv)
{
  window_test_init (&argc, &argv);
  g_test_add_func ("/loop/compare-with-and-stop", test_compare_with_and_stop);
  g_test_add_func ("/loop/the-sides-can-be-swapped", test_the_sides_can_be_swapped);
  g_test_add_func ("/loop/a-profile-that-cannot-be-compared-changes-nothing",
                   test_a_profile_that_cannot_be_compared_changes_nothing);
  g_test_add_func ("/loop/a-rewritten-file-is-compared-with-what-it-held",
                   test_a_rewritten_file_is_compared_with_what_it_held);
  g_test_add_func ("/loop/an-added-recording-gets-columns-of-its-own",
                   test_an_added_recording_gets_columns_of_its_own);
  g_test_add_func ("/loop/the-page-reads-what-is-typed-as-for-a-shell",
                   test_the_page_reads_what_is_typed_as_for_a_shell);
  g_test_add_func ("/loop/a-failure-is-shown-with-the-output",
                   test_a_failure_is_shown_with_the_output);
  g_test_add_func ("/loop/stop-keeps-the-run-until-the-history-is-cleared",
                   test_stop_keeps_the_run_until_the_history_is_cleared);
  g_test_add_func ("/loop/a-second-recording-is-compared-with-the-first",
                   test_a_second_recording_is_compared_with_the_first);
  g_test_add_func ("/loop/record-again-runs-nothing-that-a-profile-names",
                   test_record_again_runs_nothing_that_a_profile_names);
  g_test_add_func ("/loop/a-jobs-processes-add-up", test_a_jobs_processes_add_up);
  g_test_add_func ("/loop/the-loop-on-the-example", test_the_loop_on_the_example);
  return g_test_run ();
}
