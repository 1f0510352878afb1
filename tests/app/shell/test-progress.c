#include "app/support/harness.h"

#include "record/run-history.h"

#define LIST "All Functions"

static void
add_run (const char *program, const char *costs)
{
  g_autoptr (IsoProfile) profile = profile_from_text (costs);
  g_autoptr (IsoRecipe) recipe = iso_recipe_new ();

  recipe->command = g_strsplit (program, " ", -1);
  g_free (iso_run_history_add (profile, recipe, NULL, NULL));
}

static IsoWindow *
open_last_run (void)
{
  g_autoptr (GPtrArray) history = iso_run_history_list ();
  IsoWindow *window = open_window (NULL);

  g_action_group_activate_action (
      G_ACTION_GROUP (window), "open-run",
      g_variant_new_bytestring (((IsoPastRun *) history->pdata[0])->path));
  settle ();
  press ("alt+2");
  return window;
}

static IsoWindow *
open_four_runs (void)
{
  iso_run_history_clear ();
  add_run ("sh", "main;fixed 6200\nmain;rest 1000\n");
  add_run ("sh", "main;fixed 2000\nmain;rest 1000\n");
  add_run ("sh", "main;fixed 100\nmain;rest 900\n");
  add_run ("sh", "main;rest 900\nmain;broken 2700\n");
  return open_last_run ();
}

static void
test_the_last_step_comes_first (void)
{
  g_autoptr (TestWindow) window = open_four_runs ();

  assert_shows ("3.60× slower since run 3 · 2.00× faster since run 1\n");
  assert_shows ("broken is new");
  g_assert_true (gtk_widget_has_css_class (
      gtk_widget_get_ancestor (find_named ("Stop Comparing"), g_type_from_name ("IsoVerdictBar")),
      "slower"));
}

static void
test_the_views_show_now_until_they_are_switched (void)
{
  g_autoptr (TestWindow) window = open_four_runs ();

  assert_contains (table_text (LIST, false),
                   "broken, Self 2700 75.0%, Total 2700 75.0%, Total Change +2700, Noise beyond");
  g_assert_null (strstr (table_text (LIST, true), "fixed"));

  tab_to ("Show the program as it was");
  press ("space");
  assert_contains (table_text (LIST, false),
                   "rest, Self 900 90.0%, Total 900 90.0%, Total Change 0, Noise within");
  g_assert_null (strstr (table_text (LIST, true), "broken"));

  click (find_named ("Show both, and what changed"));
  assert_contains (table_text (LIST, false), "fixed, Self Before 100, ");
  assert_contains (table_text (LIST, true), "broken");
  assert_shows ("3.60× slower since run 3");
}

static void
test_a_total_that_stayed_is_not_beyond_noise (void)
{
  iso_run_history_clear ();
  add_run ("sh", "main;fit 5000\n");
  add_run ("sh", "main;fit 1000\nmain;fit;step 4010\n");

  g_autoptr (TestWindow) window = open_last_run ();

  assert_contains (table_text (LIST, false), "Total Change +10, Noise self only");
}

static void
test_any_two_runs_can_be_compared_and_noted (void)
{
  g_autoptr (TestWindow) window = open_four_runs ();

  press ("ctrl+d");
  assert_shows ("Run 2: 3000\n2.40× faster\n");
  click (find_named ("Compare from run 1"));
  click (find_named ("Compare to run 3"));
  click (find_named ("Note on run 3"));
  type_text ("a table");
  assert_accessible ();
  press ("Escape");
  assert_shows ("7.20× faster since run 1\n");

  g_autoptr (GPtrArray) history = iso_run_history_list ();

  g_assert_cmpstr (((IsoPastRun *) history->pdata[1])->comment, ==, "a table");
}

static void
test_a_run_is_shown_though_the_last_had_other_events (void)
{
  iso_run_history_clear ();
  add_run ("sh", "# callgrind format\nevents: Ir\nfn=f\n1 4\n");
  add_run ("sh", "main;work 100\n");

  g_autoptr (TestWindow) window = open_last_run ();

  assert_contains (table_text (LIST, true), "work");
  g_assert_false (shows ("since run"));
}

static void
test_prove_it_says_why_it_cant (void)
{
  g_autoptr (TestWindow) window = open_four_runs ();

  click (find_named ("Prove It"));
  assert_shows ("Run 3 can’t run from a copy: sh is a script or one of the system’s programs");
  gtk_window_destroy (top_window ());
}

static void
add_build (const char *steps)
{
  write_file (
      "work.c",
      "#include <fcntl.h>\n"
      "int main (void) { creat (\"ran\", 0600); for (volatile long i = 0; i < STEPS; i++); }\n");
  must_run ("cc", steps, "work.c", "-o", "work");
  add_run ("./work", "main 100\n");
}

static void
test_prove_it_times_the_kept_builds_when_asked (void)
{
  iso_run_history_clear ();
  add_build ("-DSTEPS=20000000");
  add_build ("-DSTEPS=1");
  must_run ("rm", "work");

  g_autoptr (TestWindow) window = open_last_run ();

  assert_shows ("No detectable change since run 1");
  g_assert_false (g_file_test ("ran", G_FILE_TEST_EXISTS));
  assert_accessible ();
  tab_to ("Prove It");
  press ("space");
  g_assert_true (
      g_regex_match_simple ("Timed: [0-9.]+× faster.* since run 1\n", shown_text (), 0, 0));
  assert_shows (" pairs: CPU time −");

  g_autoptr (GPtrArray) history = iso_run_history_list ();
  const IsoPastRun *last = history->pdata[0];

  assert_contains (last->timed, "faster");
  g_assert_cmpuint (last->timed_since, ==, 1);
}

static void
test_a_filter_does_not_hide_the_timing (void)
{
  iso_run_history_clear ();
  add_build ("-DSTEPS=20000000");
  add_build ("-DSTEPS=1");

  g_autoptr (TestWindow) window = open_last_run ();

  click (find_line (LIST, "main"));
  press ("f");
  assert_shows ("Selection only: No detectable change since run 1\n");
  click (find_named ("Prove It"));
  g_assert_true (g_regex_match_simple ("Whole program, timed: [0-9.]+× faster.* since run 1\n",
                                       shown_text (), 0, 0));
  assert_shows (". Selection only: No detectable change, 100 → 100");
}

static void
test_the_chart_names_its_metric (void)
{
  iso_run_history_clear ();
  add_run ("sh", "# callgrind format\nevents: apples pears\nfn=f\n1 400 10\n");
  add_run ("sh", "# callgrind format\nevents: apples pears\nfn=f\n1 200 30\n");

  g_autoptr (TestWindow) window = open_last_run ();
  IsoSession *session = iso_window_get_session (window);
  g_autoptr (IsoSelection) selection = iso_selection_copy (iso_session_get_selection (session));

  selection->metric = iso_profile_find_metric (iso_session_get_profile (session), "pears");
  iso_session_set_selection (session, selection);
  settle ();
  g_assert_nonnull (
      gtk_widget_get_ancestor (find_named ("apples"), g_type_from_name ("IsoSeriesButton")));
  assert_accessible ();
  press ("ctrl+d");
  assert_shows ("Progress: apples\n");
  press ("Escape");
}

int
main (int argc, char **argv)
{
  window_test_init (&argc, &argv);
  g_test_add_func ("/progress/the-last-step-comes-first", test_the_last_step_comes_first);
  g_test_add_func ("/progress/the-views-show-now-until-they-are-switched",
                   test_the_views_show_now_until_they_are_switched);
  g_test_add_func ("/progress/any-two-runs-can-be-compared-and-noted",
                   test_any_two_runs_can_be_compared_and_noted);
  g_test_add_func ("/progress/a-run-is-shown-though-the-last-had-other-events",
                   test_a_run_is_shown_though_the_last_had_other_events);
  g_test_add_func ("/progress/prove-it-says-why-it-cant", test_prove_it_says_why_it_cant);
  g_test_add_func ("/progress/prove-it-times-the-kept-builds-when-asked",
                   test_prove_it_times_the_kept_builds_when_asked);
  g_test_add_func ("/progress/a-total-that-stayed-is-not-beyond-noise",
                   test_a_total_that_stayed_is_not_beyond_noise);
  g_test_add_func ("/progress/a-filter-does-not-hide-the-timing",
                   test_a_filter_does_not_hide_the_timing);
  g_test_add_func ("/progress/the-chart-names-its-metric", test_the_chart_names_its_metric);
  return g_test_run ();
}
