#include "app/support/harness.h"

#include "app/state/document.h"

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

  press_button (BACK_BUTTON);
  click (find_line (LIST, "draw"));
  assert_shows ("Callees of draw");
}

static void
test_panes_by_keyboard (void)
{
  g_autoptr (TestWindow) window = open_text (stacks, "functions");

  press ("Down Tab Down Down");
  g_assert_cmpstr (table_text ("Callers", true), ==, "solve\n >main\n");
  press ("shift+Tab f");
  assert_shows ("Focus: step");

  press ("Tab Tab Down Return");
  assert_shows ("Callers of exp");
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
test_a_return_type_is_no_part_of_the_order (void)
{
  g_autoptr (TestWindow) window =
      open_text ("main;void a<int>() 1\nmain;int z<int>() 2\n", "functions");

  press ("less");
  g_assert_cmpstr (table_text (LIST, true), ==, "void a<int>()\nmain\n>int z<int>()\n");
}

typedef struct {
  char *name;
  int cost;
} Leaf;

static int
by_cost (gconstpointer a, gconstpointer b, gpointer unused)
{
  return ((const Leaf *) b)->cost - ((const Leaf *) a)->cost;
}

static int
by_name (gconstpointer a, gconstpointer b, gpointer direction)
{
  return *(int *) direction *
         g_ascii_strcasecmp (((const Leaf *) a)->name, ((const Leaf *) b)->name);
}

static void
assert_listed (Leaf *leaves, int n_leaves, GCompareDataFunc compare, int direction)
{
  g_autoptr (GString) expected = g_string_new (NULL);
  g_autoptr (GString) listed = g_string_new (table_text (LIST, true));

  g_qsort_with_data (leaves, n_leaves, sizeof *leaves, compare, &direction);
  for (int i = 0; i < n_leaves; i++)
    g_string_append_printf (expected, "%s\n", leaves[i].name);
  g_string_replace (listed, ">", "", 0);
  g_assert_cmpstr (listed->str, ==, expected->str);
}

/* The names share beginnings of every length, and the costs differ in several bytes. */
static void
test_sorts_many (void)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) text = g_string_new (NULL);
  Leaf leaves[500];

  for (int i = 0; i < (int) G_N_ELEMENTS (leaves); i++) {
    const char *start = i % 2 ? "a_long_common_beginning_é" : "A_Long_Common_Beginning_É";

    leaves[i] = (Leaf){ g_strdup_printf ("%.*s%d", i % 3 ? i % 25 : 26, start, i * 37 % 500),
                        1 + i * 104729 % 1000003 };
    g_ptr_array_add (names, leaves[i].name);
    g_string_append_printf (text, "%s %d\n", leaves[i].name, leaves[i].cost);
  }

  g_autoptr (TestWindow) window = open_text (text->str, "functions");

  assert_listed (leaves, G_N_ELEMENTS (leaves), by_cost, 0);
  press ("less");
  assert_listed (leaves, G_N_ELEMENTS (leaves), by_name, 1);
  press ("equal");
  assert_listed (leaves, G_N_ELEMENTS (leaves), by_name, -1);
}

static void
test_a_title_explains_its_column (void)
{
  g_autoptr (TestWindow) window = open_text (stacks, "functions");

  point_at (find_named ("Self"), 5, 5);
  wait_until (shows ("The cost of the function’s own code"));
}

static void
test_columns_are_resized_by_their_edges (void)
{
  g_autoptr (TestWindow) window = open_text (stacks, "functions");
  GtkWidget *title = find_named ("Function");
  GtkWidget *table = gtk_widget_get_parent (title);
  g_autofree char *lines = g_strdup (table_text (LIST, true));
  int width = gtk_widget_get_allocated_width (title);

  drag (table, width, 10, width - 100, 10);
  g_assert_cmpint (gtk_widget_get_allocated_width (title), ==, width - 100);
  g_assert_cmpstr (table_text (LIST, true), ==, lines);

  double_click ();
  g_assert_cmpint (gtk_widget_get_allocated_width (title), ==, width);
  g_assert_cmpstr (table_text (LIST, true), ==, lines);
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

static void
test_groups_count_a_stack_once (void)
{
  g_autoptr (TestWindow) window =
      open_text ("main;Set::add();Set::grow() 6\nmain;Set::add() 3\nmain 1\n", "functions");

  click (find_named ("Ungrouped"));
  click (find_named ("By Class"));
  g_assert_cmpstr (table_text (LIST, false), ==,
                   "Set, Self 9 90.0%, Total 9 90.0%\n"
                   " >Set::grow(), Self 6 60.0%, Total 6 60.0%\n"
                   " Set::add(), Self 3 30.0%, Total 9 90.0%\n"
                   "(none), Self 1 10.0%, Total 10 100%\n");
}

/* The arcs of the stacks main;A 10, main;A;B 80 and main;A;B;A 10. */
static void
test_a_cycle_gives_a_range (void)
{
  g_autoptr (TestWindow) window = open_text ("events: Ir\n"
                                             "fn=main\ncfn=A\ncalls=1 1\n1 100\n"
                                             "fn=A\n1 20\ncfn=B\ncalls=1 1\n1 90\n"
                                             "fn=B\n1 80\ncfn=A\ncalls=1 1\n1 10\n",
                                             "functions");

  assert_shows ("B, Self 80 80.0%, Total 80–90 ≥80.0%");
  assert_shows ("Total 80–90 (80.0–90.0%), a range: no stacks were recorded");

  press ("ctrl+e");
  choose_file ("ranges.csv");

  g_autofree char *csv = read_file ("ranges.csv");

  assert_contains (
      csv,
      "Function,Self,Total,Total At Most,Calls,Per Call,Per Call At Most\nB,80,80,90,1,80,90\n");
}

static void
test_a_comparison_is_in_absolute_units (void)
{
  g_autoptr (TestWindow) window = open_window (NULL);
  g_autoptr (IsoDocument) document = iso_document_new ("after", NULL);

  write_file ("before", "main;f;sin 90\nmain;g 10\n");
  write_file ("after", "main;f 5\nmain;g 12\n");
  iso_document_change_inputs (document, (IsoInputsChange){ .baseline_path = "before" });
  iso_window_add_document (window, document);
  settle ();
  press ("alt+2");
  g_assert_cmpstr (
      table_text (LIST, false), ==,
      ">sin, Self Before 90, After 0, Change −90, Total Before 90, After 0, Change −90, Noise "
      "beyond\n"
      "f, Self Before 0, After 5, Change +5, Total Before 90, After 5, Change −85, Noise beyond\n"
      "g, Self Before 10, After 12, Change +2, Total Before 10, After 12, Change +2, Noise within\n"
      "main, Self Before 0, After 0, Change 0, Total Before 100, After 17, Change −83, Noise "
      "beyond\n");
  assert_contains (table_text ("Callers", false), "f, Before 90, After 0, Change −90\n");

  click (find_named ("Show"));
  click (find_named ("Of the Selection"));
  assert_shows ("g, Self Before 10 10.0%, After 12 70.6%");
}

static void
test_a_baseline_without_calls_has_no_totals (void)
{
  g_autoptr (TestWindow) window = open_text ("# callgrind format\nevents: Ir\nfn=main\n1 2\n"
                                             "cfn=f\ncalls=1 1\n1 5\nfn=f\n1 5\n",
                                             "functions");

  write_file ("before", "# callgrind format\nevents: Ir\nfn=main\n1 1\nfn=f\n1 9\n");
  press ("ctrl+d");
  choose_file ("before");
  assert_contains (table_text (LIST, false),
                   "main, Self Before 1, After 2, Change +1, Total Before –, After 7, Change –");
}

static void
test_combined_recordings_stand_side_by_side (void)
{
  g_autoptr (TestWindow) window = open_text ("main;work;dot 3\nmain;work 1\n", "functions");

  write_file ("counted", "events: Ir\nfn=main\ncfn=work\ncalls=2 1\n1 50\nfn=work\n1 50\n");
  press ("F10");
  click (find_named ("Add to Profile…"));
  choose_file ("counted");
  assert_shows ("work, Self 1 25.0%, Total 4 100%, Ir Self 50, Ir Total 50, Calls 2\n");
  assert_shows ("dot, Self 3 75.0%, Total 3 75.0%, Ir Self –, Ir Total –, Calls –\n");
}

static void
test_hover_fills_the_status_line (void)
{
  g_autoptr (TestWindow) window = open_text (stacks, "functions");

  point_at (find_line ("Callers", "draw"), 100, 5);
  assert_shows ("Total 5 (5.0%)  ·  draw\n");
  point_at (find_named ("All Functions"), 5, 5);
  assert_shows ("Total 65 (65.0%)  ·  exp\n");
}

static void
test_dividers_are_remembered (void)
{
  g_autoptr (TestWindow) window = open_text (stacks, "functions");
  GtkWidget *paned = gtk_widget_get_ancestor (find_line (LIST, "exp"), GTK_TYPE_PANED);
  int position = gtk_paned_get_position (GTK_PANED (paned));

  drag (paned, position, 400, position - 200, 400);
  g_assert_cmpint (gtk_paned_get_position (GTK_PANED (paned)), <, position - 100);
  position = gtk_paned_get_position (GTK_PANED (paned));
  press ("ctrl+w");
  iso_window_open (window, "input");
  settle ();
  press ("alt+2");
  paned = gtk_widget_get_ancestor (find_line (LIST, "exp"), GTK_TYPE_PANED);
  g_assert_cmpint (ABS (gtk_paned_get_position (GTK_PANED (paned)) - position), <=, 1);
}

static void
test_a_caller_is_not_given_the_self_cost_of_its_callee (void)
{
  g_autoptr (TestWindow) window = open_text (stacks, "functions");

  click (find_line ("Callers", "solve"));
  assert_shows ("\nTotal 60 (60.0%)  ·  solve");
}

static void
test_counts_are_grouped (void)
{
  g_autoptr (TestWindow) window =
      open_text ("events: Ir\nfn=main\ncfn=f\ncalls=1234567 1\n1 5\nfn=f\n1 5\n", "functions");

  assert_shows ("Calls 1,234,567");
}

int
main (int argc, char **argv)
{
  window_test_init (&argc, &argv);
  g_test_add_func ("/functions/opens-on-the-hottest-function", test_opens_on_the_hottest_function);
  g_test_add_func ("/functions/click-selects-and-double-click-makes-the-subject",
                   test_click_selects_and_double_click_makes_the_subject);
  g_test_add_func ("/functions/panes-by-keyboard", test_panes_by_keyboard);
  g_test_add_func ("/functions/sorts", test_sorts);
  g_test_add_func ("/functions/a-return-type-is-no-part-of-the-order",
                   test_a_return_type_is_no_part_of_the_order);
  g_test_add_func ("/functions/sorts-many", test_sorts_many);
  g_test_add_func ("/functions/a-title-explains-its-column", test_a_title_explains_its_column);
  g_test_add_func ("/functions/columns-are-resized-by-their-edges",
                   test_columns_are_resized_by_their_edges);
  g_test_add_func ("/functions/copies-and-exports-rows", test_copies_and_exports_rows);
  g_test_add_func ("/functions/groups-count-a-stack-once", test_groups_count_a_stack_once);
  g_test_add_func ("/functions/a-cycle-gives-a-range", test_a_cycle_gives_a_range);
  g_test_add_func ("/functions/a-comparison-is-in-absolute-units",
                   test_a_comparison_is_in_absolute_units);
  g_test_add_func ("/functions/a-baseline-without-calls-has-no-totals",
                   test_a_baseline_without_calls_has_no_totals);
  g_test_add_func ("/functions/combined-recordings-stand-side-by-side",
                   test_combined_recordings_stand_side_by_side);
  g_test_add_func ("/functions/hover-fills-the-status-line", test_hover_fills_the_status_line);
  g_test_add_func ("/functions/dividers-are-remembered", test_dividers_are_remembered);
  g_test_add_func ("/functions/a-caller-is-not-given-the-self-cost-of-its-callee",
                   test_a_caller_is_not_given_the_self_cost_of_its_callee);
  g_test_add_func ("/functions/counts-are-grouped", test_counts_are_grouped);
  return g_test_run ();
}
