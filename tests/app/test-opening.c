#include "app/harness.h"

static int
n_tabs (void)
{
  return adw_tab_view_get_n_pages (find_widget (ADW_TYPE_TAB_VIEW));
}

static void
test_takes_a_drop (void)
{
  g_autoptr (TestWindow) window = open_window (NULL);

  write_file ("one file.folded", "main;first 1\n");
  write_file ("b.folded", "main;second 1\n");
  write_file ("c.folded", "main;third 1\n");

  drop_files (window, (const char *[]){ "one file.folded", NULL });
  assert_shows ("first, Self 1 100%");

  drop_files (window, (const char *[]){ "b.folded", "c.folded", NULL });
  g_assert_cmpint (n_tabs (), ==, 3);
  assert_shows ("third, Self 1 100%");
  press ("ctrl+w");
  assert_shows ("second, Self 1 100%");
}

static void
test_opens_from_the_dialog_and_remembers (void)
{
  g_autoptr (TestWindow) window = open_window (NULL);

  write_file ("runs/a_<b>.folded", "main;chosen 1\n");
  click (find_named ("Open…"));
  choose_file ("runs/a_<b>.folded");
  assert_shows ("chosen, Self 1 100%");

  press ("ctrl+w");
  click (find_named ("a_<b>.folded"));
  assert_shows ("chosen, Self 1 100%");
}

int
main (int argc, char **argv)
{
  window_test_init (&argc, &argv);
  g_test_add_func ("/opening/takes-a-drop", test_takes_a_drop);
  g_test_add_func ("/opening/opens-from-the-dialog-and-remembers",
                   test_opens_from_the_dialog_and_remembers);
  return g_test_run ();
}
