/* Works the window at random, with keys, clicks and new profiles that don't wait for each other.
 * Any warning or crash fails it, as does a widget that outlives the window.
 *
 * It takes the same few steps each time. With -m thorough it takes many, and others each time;
 * --seed repeats those. Files that are named after the options take the place of the examples. */

#include "app/shell/workspace/workspace.h"
#include "app/state/settings.h"
#include "app/support/harness-private.h"

#define QUICK_ROUNDS 40
#define THOROUGH_ROUNDS 1500

/* None of them runs a program, writes a file or closes the tab. */
static const char *const keys[] = {
  "alt+1",  "alt+2",     "alt+3",     "alt+4",  "alt+5",  "alt+6",     "alt+7",  "alt+8",
  "space",  "alt+Left",  "alt+Right", "alt+c",  "ctrl+f", "ctrl+g",    "ctrl+i", "ctrl+j",
  "ctrl+k", "ctrl+m",    "ctrl+r",    "ctrl+t", "ctrl+u", "ctrl+a",    "Up",     "Down",
  "Down",   "Left",      "Right",     "Home",   "End",    "Page_Down", "Return", "Escape",
  "Escape", "BackSpace", "Menu",      "a",      "d",      "f",         "h",      "i",
  "l",      "m",         "n",         "r",      "s",      "plus",      "minus",  "greater",
};

static const char *const examples[] = {
  "../data/examples/ellipses.isotherm",  "../data/examples/ellipses-faster.isotherm",
  "../data/examples/ellipses.callgrind", "../data/examples/OpenCVTrace.txt",
  "../data/examples/video.isotherm",     "inputs/heaptrack/small.txt",
};

static GStrv named_files;

#define PICK(random, list) (list)[g_rand_int_range (random, 0, G_N_ELEMENTS (list))]

static const char *
any_file (GRand *random)
{
  return named_files[0] != NULL
             ? named_files[g_rand_int_range (random, 0, (int) g_strv_length (named_files))]
             : test_file (PICK (random, examples));
}

static void
change_inputs (GRand *random, IsoDocument *document)
{
  IsoInputsChange changes[] = {
    { .own_path = any_file (random), .without_baseline = true },
    { .own_path = any_file (random), .own_becomes_baseline = true },
    { .added_path = any_file (random), .without_added = true },
  };

  iso_document_change_inputs (document, PICK (random, changes));
}

/* `recording` is what `perf script` prints. It gains threads and functions as it grows, and now and
 * then loses its past, as with --keep-last. */
static void
show_snapshot (GRand *random, IsoDocument *document, GString *recording)
{
  static int milliseconds;

  if (g_rand_int_range (random, 0, 30) == 0)
    g_string_truncate (recording, 0);
  for (int n = g_rand_int_range (random, 1, 40); n > 0; n--) {
    int variety = 2 + (int) (recording->len >> 13);

    milliseconds++;
    g_string_append_printf (recording, "program 7/%d %d.%03d000: 1000000 cpu-clock:\n",
                            7 + g_rand_int_range (random, 0, variety), milliseconds / 1000,
                            milliseconds % 1000);
    for (int depth = g_rand_int_range (random, 1, 9); depth > 0; depth--) {
      int function = 1 + g_rand_int_range (random, 0, depth * variety);

      g_string_append_printf (recording, "\t%x f%d (/program)\n", function, function);
    }
    g_string_append_c (recording, '\n');
  }

  g_autoptr (IsoProfile) snapshot = profile_from_text (recording->str);

  iso_document_show_snapshot (document, snapshot);
}

static void
add_input (GRand *random, IsoWindow *window, GString *command)
{
  static const char *const buttons[] = { "1", "1", "1", "3", "4", "5" };
  int kind = g_rand_int_range (random, 0, 10);

  if (kind < 6) {
    g_string_append_printf (command, " key --delay 0 %s", PICK (random, keys));
    return;
  }
  for (int i = 0; i < (kind == 9 ? 2 : 1); i++) {
    /* The window's edges and header would resize and move it. */
    int x = g_rand_int_range (random, 20, 1260), y = g_rand_int_range (random, 60, 780);

    g_string_append_printf (command, " mousemove --window %lu %d %d", x_window_of (window), x, y);
    if (kind == 9)
      g_string_append (command, i == 0 ? " mousedown 1" : " mouseup 1");
    else
      g_string_append_printf (command, " click --delay 0 %s", PICK (random, buttons));
  }
}

/* Returns how many keys, clicks and drags it sent. `recording` is NULL unless the profile grows. */
static int
play_round (GRand *random, IsoWindow *window, GString *recording)
{
  g_autoptr (GString) command = g_string_new ("xdotool");
  IsoDocument *document = iso_window_get_document (window);
  int n_inputs = g_rand_int_range (random, 1, 7);

  for (int i = 0; i < n_inputs; i++)
    add_input (random, window, command);
  if (document != NULL && recording != NULL && g_rand_boolean (random))
    show_snapshot (random, document, recording);
  else if (document != NULL && recording == NULL && g_rand_int_range (random, 0, 4) == 0)
    change_inputs (random, document);
  g_test_message ("%s", command->str);

  g_auto (GStrv) argv = g_strsplit (command->str, " ", -1);

  g_free (output_of_argv ((const char *const *) argv));
  if (g_rand_boolean (random))
    settle ();
  else
    g_main_context_iteration (NULL, false);
  while (top_window () != GTK_WINDOW (window))
    gtk_window_close (top_window ());
  return n_inputs;
}

static void
play (GString *recording)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (g_test_thorough () ? g_test_rand_int () : 1);
  g_autoptr (TestWindow) window = open_window (any_file (random));
  int n_inputs = 0;

  /* A click may still ask for the editor or a recording, and must find nothing to run. */
  g_settings_set_string (iso_settings (), "editor-command", "true");
  g_action_map_remove_action (G_ACTION_MAP (window), "record-again");
  for (int i = 0; i < (g_test_thorough () ? THOROUGH_ROUNDS : QUICK_ROUNDS); i++)
    n_inputs += play_round (random, window, recording);
  settle ();
  g_test_message ("%d keys, clicks and drags", n_inputs);
}

static void
test_random_input (void)
{
  play (NULL);
}

static void
test_random_input_while_recording (void)
{
  g_autoptr (GString) recording = g_string_new (NULL);

  play (recording);
}

/* The click reaches the pane where it was before the key. */
static void
test_menu_in_the_frame_of_a_view_switch (void)
{
  g_autoptr (TestWindow) window = open_window (test_file (examples[0]));

  for (int i = 0; i < 2; i++) {
    press ("alt+7");
    point_at (window, 600, 740);
    xdotool ("key", "--delay", "0", "alt+2", "click", "3");
    press ("Escape");
    assert_shows ("All Functions");
  }
}

static void
test_escape_after_a_message (void)
{
  g_autoptr (TestWindow) window = open_text ("main;a 1\n", "functions");

  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", true, NULL);
  press ("alt+c Escape alt+c Escape alt+c");
  assert_shows ("Copied");
  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", false, NULL);
}

/* A table makes widgets for its new lines while it is laid out. So is the workspace, but not all
 * that is between the two. */
static void
test_a_divider_that_uncovers_lines (void)
{
  g_autoptr (GString) text = g_string_new ("main 100\n");

  for (int i = 0; i < 60; i++)
    g_string_append_printf (text, "main;f%d %d\n", i, i == 0 ? 2 : 1);

  g_autoptr (TestWindow) window = open_text (text->str, "functions");
  GtkWidget *table = gtk_widget_get_parent (find_line ("Callees", "f0"));
  int height = gtk_widget_get_height (table);

  gtk_paned_set_position (GTK_PANED (gtk_widget_get_ancestor (table, GTK_TYPE_PANED)), 100);
  gtk_widget_queue_allocate (find_widget (ISO_TYPE_WORKSPACE));
  settle ();
  g_assert_cmpint (gtk_widget_get_height (table), >, height + 100);
}

static void
test_a_menu_whose_button_goes (void)
{
  write_file ("one-thread", "p 7/7 1.0: 1 cpu-clock:\n\t1 f (/p)\n\n");

  g_autoptr (TestWindow) window = open_text ("p 7/7 1.0: 1 cpu-clock:\n\t1 f (/p)\n\n"
                                             "p 7/8 1.1: 1 cpu-clock:\n\t1 f (/p)\n\n",
                                             "functions");

  press ("ctrl+t");

  GtkWidget *menu = find_widget (GTK_TYPE_POPOVER);

  iso_document_change_inputs (iso_window_get_document (window),
                              (IsoInputsChange){ .own_path = "one-thread" });
  settle ();
  g_assert_false (gtk_widget_get_visible (menu));
  click (find_named ("Call Tree"));
  assert_shows ("Top-Down");
}

int
main (int argc, char **argv)
{
  window_test_init (&argc, &argv);
  named_files = argv + 1;

  g_test_add_func ("/monkey/a-divider-that-uncovers-lines", test_a_divider_that_uncovers_lines);
  g_test_add_func ("/monkey/a-menu-whose-button-goes", test_a_menu_whose_button_goes);
  g_test_add_func ("/monkey/random-input", test_random_input);
  g_test_add_func ("/monkey/random-input-while-recording", test_random_input_while_recording);
  g_test_add_func ("/monkey/menu-in-the-frame-of-a-view-switch",
                   test_menu_in_the_frame_of_a_view_switch);
  g_test_add_func ("/monkey/escape-after-a-message", test_escape_after_a_message);
  return g_test_run ();
}
