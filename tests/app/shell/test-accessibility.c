/* The keyboard reaches everything, and a screen reader has something to say of it. */

#include "app/support/harness.h"
#include "app/views/timeline/timeline-canvas.h"

typedef struct {
  const char *name;
  const char *keys;
  const char *opens; /* what something is called that wasn't there before the last key */
} Case;

static const Case cases[] = {
  { "summary", "alt+2 alt+1", "Hot Path" },
  { "functions", "alt+2", "All Functions" },
  { "tree", "alt+3", "Bottom-Up" },
  { "flame", "alt+4", "Flame graph" },
  { "graph", "alt+5", "Call graph" },
  { "timeline", "alt+6", "Rows" },
  { "source", "ctrl+u", "Assembly" },
  { "search", "ctrl+f", "Regular Expression" },
  { "threads", "ctrl+t", "Only" },
  { "record", "ctrl+shift+r", "Clear…" },
  { "preferences", "ctrl+comma", "Preferences" },
};

static void
test_after_keys (gconstpointer data)
{
  const Case *test = data;
  g_autoptr (TestWindow) window =
      open_window (test_file ("..", "data", "examples", "OpenCVTrace.txt"));
  g_auto (GStrv) keys = g_strsplit (test->keys, " ", -1);

  for (char **key = keys; *key != NULL; key++) {
    g_assert_true (key[1] != NULL || try_find_named (test->opens) == NULL);
    press (*key);
  }
  find_named (test->opens);
  assert_accessible ();
}

static IsoWindow *
open_example (const char *name)
{
  return open_window (test_file ("..", "data", "examples", name));
}

static const IsoSelection *
selection_of (IsoWindow *window)
{
  return iso_session_get_selection (iso_window_get_session (window));
}

static void
test_findings (void)
{
  g_autoptr (TestWindow) window = open_example ("ellipses.isotherm");
  GtkListBoxRow *first = gtk_list_box_get_row_at_index (GTK_LIST_BOX (find_named ("Findings")), 0);

  assert_accessible ();
  tab_to (gtk_label_get_text (g_object_get_data (G_OBJECT (first), "message")));
  press ("Return");
  g_assert_cmpuint (iso_session_get_source_request (iso_window_get_session (window)).line, >, 0);
  find_named ("Assembly");
}

static void
test_regions (void)
{
  g_autoptr (TestWindow) window = open_example ("video.isotherm");

  tab_to ("Regions");
  press ("space Down");
  g_assert_cmpuint (selection_of (window)->instances.len, ==, 1);
  for (const char *const *key = (const char *const[]){ "alt+2", "alt+5", "alt+6", "alt+7", NULL };
       *key != NULL; key++) {
    press (*key);
    assert_accessible ();
  }
  tab_to ("Select Slow");
  press ("space");
  g_assert_true (selection_of (window)->lengths.slow);
  tab_to ("Compare Selected with Typical");
  press ("space");
  assert_shows ("Slow\nTypical\nChange\n");
  assert_accessible ();
}

static void
test_timeline_rows (void)
{
  g_autoptr (TestWindow) window = open_example ("video.isotherm");

  press ("alt+6");

  IsoTimelineCanvas *canvas = find_widget (ISO_TYPE_TIMELINE_CANVAS);
  gsize n_bands = iso_timeline_canvas_get_picture (canvas).bands->bands.len;

  tab_to ("Rows");
  press ("space");
  assert_accessible ();
  tab_to ("Expand All");
  press ("Return");
  g_assert_cmpuint (iso_timeline_canvas_get_picture (canvas).bands->bands.len, >, n_bands);
}

static void
test_process_picker (void)
{
  g_autoptr (TestWindow) window = open_window (NULL);

  press ("ctrl+shift+r");
  tab_to ("Choose a Process");
  press ("space");
  g_assert_true (
      GTK_IS_POPOVER (gtk_widget_get_native (gtk_window_get_focus (GTK_WINDOW (window)))));
  assert_accessible ();
  press ("Escape");
  for (const char *const *row = (const char *const[]){ "How to Run It", "What to Measure", NULL };
       *row != NULL; row++) {
    tab_to (*row);
    press ("Return");
  }
  assert_shows ("Samples a Second");
  assert_accessible ();
}

static void
test_start_page (void)
{
  g_autoptr (TestWindow) window = open_window (NULL);

  assert_accessible ();
}

int
main (int argc, char **argv)
{
  window_test_init (&argc, &argv);
  g_test_add_func ("/accessibility/start-page", test_start_page);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *path = g_strconcat ("/accessibility/", cases[i].name, NULL);

    g_test_add_data_func (path, &cases[i], test_after_keys);
  }
  g_test_add_func ("/accessibility/findings", test_findings);
  g_test_add_func ("/accessibility/regions", test_regions);
  g_test_add_func ("/accessibility/timeline-rows", test_timeline_rows);
  g_test_add_func ("/accessibility/process-picker", test_process_picker);
  return g_test_run ();
}
