#include "app/harness.h"

#define LIST "All Functions"

static const char stacks[] = "main;parse;read 10\n"
                             "main;parse 5\n"
                             "main;solve;step;exp 60\n"
                             "main;solve;step 20\n"
                             "main;draw;exp 5\n";

static void
test_opens_on_the_hottest_function (void)
{
  g_autoptr (TestWindow) window = open_text (stacks, "functions");

  g_assert_cmpstr (table_text (LIST, false), ==,
                   ">exp, Self 65 65.0%, Total 65 65.0%\n"
                   "step, Self 20 20.0%, Total 80 80.0%\n"
                   "read, Self 10 10.0%, Total 10 10.0%\n"
                   "parse, Self 5 5.0%, Total 15 15.0%\n"
                   "main, Self 0, Total 100 100%\n"
                   "solve, Self 0, Total 80 80.0%\n"
                   "draw, Self 0, Total 5 5.0%\n");
  g_assert_cmpstr (table_text ("Callers", false), ==,
                   "step, Total 60 60.0%\n"
                   " solve, Total 60 60.0%\n"
                   "  main, Total 60 60.0%\n"
                   "draw, Total 5 5.0%\n");
  g_assert_cmpstr (table_text ("Callees", false), ==, "");
}

static void
test_click_selects_and_double_click_makes_the_subject (void)
{
  g_autoptr (TestWindow) window = open_text (stacks, "functions");

  click (find_line (LIST, "main"));
  g_assert_cmpstr (table_text ("Callees", true), ==, "solve\n step\n  exp\nparse\ndraw\n");

  click (find_line ("Callees", "parse"));
  assert_shows ("Callees of main");
  assert_shows ("Self 5 (5.0%)  ·  Total 15 (15.0%)  ·  parse");

  double_click ();
  assert_shows ("Callees of parse");
  g_assert_cmpstr (table_text ("Callees", true), ==, "read\n");
  assert_contains (table_text (LIST, true), ">parse\n");

  press_button (BACK_BUTTON);
  assert_shows ("Callees of main");
  press ("alt+Right");
  assert_shows ("Callees of parse");
}

static void
test_sorts (void)
{
  g_autoptr (TestWindow) window = open_text (stacks, "functions");

  click (find_named ("Function"));
  g_assert_cmpstr (table_text (LIST, true), ==, "draw\n>exp\nmain\nparse\nread\nsolve\nstep\n");
  press_button (LEFT_BUTTON);
  g_assert_cmpstr (table_text (LIST, true), ==, "step\nsolve\nread\nparse\nmain\n>exp\ndraw\n");
  press ("less");
  g_assert_cmpstr (table_text (LIST, true), ==, "main\nsolve\nstep\n>exp\nparse\nread\ndraw\n");
  press ("equal");
  g_assert_cmpstr (table_text (LIST, true), ==, "draw\nread\nparse\n>exp\nsolve\nstep\nmain\n");
}

static void
test_copies_and_exports_rows (void)
{
  g_autoptr (TestWindow) window = open_text ("main;=cmd,1 3\nmain;b 1\n", "functions");

  press ("shift+Down ctrl+c");
  g_assert_cmpstr (clipboard_text (), ==,
                   "Function\tSelf\tTotal\n=cmd,1\t3 75.0%\t3 75.0%\nb\t1 25.0%\t1 25.0%\n");

  press ("ctrl+e");
  choose_file ("table.csv");

  g_autofree char *csv = read_file ("table.csv");

  g_assert_cmpstr (csv, ==, "Function,Self,Total\n\"'=cmd,1\",3,3\nb,1,1\nmain,0,4\n");
}

int
main (int argc, char **argv)
{
  window_test_init (&argc, &argv);
  g_test_add_func ("/functions/opens-on-the-hottest-function", test_opens_on_the_hottest_function);
  g_test_add_func ("/functions/click-selects-and-double-click-makes-the-subject",
                   test_click_selects_and_double_click_makes_the_subject);
  g_test_add_func ("/functions/sorts", test_sorts);
  g_test_add_func ("/functions/copies-and-exports-rows", test_copies_and_exports_rows);
  return g_test_run ();
}
