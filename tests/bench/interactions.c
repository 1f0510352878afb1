/* Works each view of the real window with real pointer and key events, and prints how long the
 * frames took, and how long it was from the input to the last frame that it caused.
 *
 * Usage: interactions FILE [VIEW...] [INTERACTION...] */

#include "app/support/harness.h"

#include <stdio.h>

#define REPEATS 9

typedef struct {
  const char *title;
  const char *there; /* xdotool's commands; @1 and @2 point at two different functions */
  const char *back;  /* those that undo it; also measured */
  IsoChanges effect; /* without which the input has missed */
} Interaction;

/* The window is 1280 by 800 at the top left. The strip lies at y = 75 and the view below it. */
static const Interaction interactions[] = {
  { "hover", "@1", "@2", ISO_CHANGE_HOVER },
  { "scroll", "click 5", "click 4" },
  { "zoom", "keydown ctrl click 4 keyup ctrl", "keydown ctrl click 5 keyup ctrl" },
  { "select", "@1 click 1", "@2 click 1", ISO_CHANGE_FUNCTION },
  { "range", "mousemove 200 75 mousedown 1 mousemove 900 75 mouseup 1", "key --delay 0 ctrl+k",
    ISO_CHANGE_ANALYSIS },
  { "filter", "key --delay 0 f", "key --delay 0 ctrl+k", ISO_CHANGE_ANALYSIS },
  { "transform", "key --delay 0 ctrl+j", "key --delay 0 ctrl+j", ISO_CHANGE_ANALYSIS },
  { "reverse", "key --delay 0 equal", "key --delay 0 equal" },
  { "sort", "key --delay 0 less", "key --delay 0 greater" },
  { "search", "key --delay 0 ctrl+f e", "key --delay 0 Escape", ISO_CHANGE_SEARCH },
};

static const char *const views[] = { "summary", "functions", "tree", "flame", "graph", "timeline" };

typedef struct {
  gint64 frame_start;
  bool painted;
  gint64 longest_frame;
  gint64 last_paint;
  IsoChanges changes;
} Watch;

static void
session_changed (Watch *watch, IsoChanges changes)
{
  watch->changes |= changes;
}

static void
before_frame (Watch *watch)
{
  watch->frame_start = g_get_monotonic_time ();
  watch->painted = false;
}

static void
on_paint (Watch *watch)
{
  watch->painted = true;
}

static void
after_frame (Watch *watch)
{
  if (!watch->painted)
    return;
  watch->last_paint = g_get_monotonic_time ();
  watch->longest_frame = MAX (watch->longest_frame, watch->last_paint - watch->frame_start);
}

static int
compare_numbers (gconstpointer a, gconstpointer b, gpointer unused)
{
  return ISO_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

static double
median_ms (IsoNumbers *microseconds)
{
  iso_vector_sort (microseconds, compare_numbers, NULL);

  gint64 median = microseconds->data[microseconds->len / 2];

  return (double) median / 1000;
}

static void
send_input (const char *commands, const GPtrArray *targets)
{
  g_autoptr (GString) command = g_string_new ("xdotool ");

  g_string_append (command, commands);
  for (guint i = 0; i < targets->len; i++)
    g_string_replace (command, i == 0 ? "@1" : "@2", targets->pdata[i], 0);

  g_auto (GStrv) argv = g_strsplit (command->str, " ", -1);

  /* These flags avoid a fork, after which each page that the window writes would fault. */
  g_assert_true (g_spawn_sync (NULL, argv, NULL,
                               G_SPAWN_SEARCH_PATH | G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL, NULL,
                               NULL, NULL, NULL, NULL));
}

/* Clicks down the view until two places have selected different functions. */
static GPtrArray *
find_targets (IsoWindow *window, Watch *watch)
{
  GPtrArray *targets = g_ptr_array_new_with_free_func (g_free);
  IsoSession *session = iso_window_get_session (window);
  IsoFunctionId first = 0;

  for (int x = 400; x < 1200; x += 120) {
    for (int y = 240; y < 720 && targets->len < 2; y += 37) {
      g_autofree char *move = g_strdup_printf ("mousemove %d %d", x, y);
      g_autofree char *command = g_strconcat (move, " click 1", NULL);

      iso_session_select_function (session, 0);
      watch->changes = 0;
      send_input (command, targets);
      settle ();

      /* An edge of the call graph opens the source. */
      if (watch->changes & ISO_CHANGE_SOURCE)
        press ("ctrl+u");
      else if (iso_session_get_function (session) != 0 &&
               iso_session_get_function (session) != first) {
        first = iso_session_get_function (session);
        g_ptr_array_add (targets, g_steal_pointer (&move));
      }
    }
  }

  /* Where a view shows no functions, what needs them gets a dash. */
  while (targets->len < 2)
    g_ptr_array_add (targets, g_strdup_printf ("mousemove %u 300", 500 + 200 * targets->len));
  return targets;
}

/* Prints the slower of the two ways. */
static void
measure (const Interaction *interaction, const GPtrArray *targets, Watch *watch)
{
  IsoNumbers frames[2] = { 0 }, updates[2] = { 0 };
  double frame = 0, update = 0;
  bool missed = false, opened_source = false;

  send_input ("@2", targets);
  settle ();
  for (int i = 0; i < 2 * REPEATS; i++) {
    send_input (i % 2 ? interaction->back : interaction->there, targets);

    gint64 start = g_get_monotonic_time ();

    *watch = (Watch){ .last_paint = start };
    settle ();
    missed |= (watch->changes & interaction->effect) != interaction->effect;
    opened_source |= watch->changes & ISO_CHANGE_SOURCE;
    iso_vector_push (&frames[i % 2], watch->longest_frame);
    iso_vector_push (&updates[i % 2], watch->last_paint - start);
  }
  /* Its work would count towards all that follows. */
  if (opened_source)
    press ("ctrl+u");
  for (int way = 0; way < 2; way++) {
    frame = MAX (frame, median_ms (&frames[way]));
    update = MAX (update, median_ms (&updates[way]));
    iso_vector_free (&frames[way]);
    iso_vector_free (&updates[way]);
  }
  if (missed || frame == 0)
    printf (" %9s", "-    ");
  else
    printf (" %4.0f/%-4.0f", frame, update);
  fflush (stdout);
}

int
main (int argc, char **argv)
{
  g_return_val_if_fail (argc >= 2, 2);

  g_autofree char *path = g_canonicalize_filename (argv[1], NULL);
  Watch watch = { 0 };

  window_test_init (&argc, &argv);

  g_autoptr (TestWindow) window = open_window (path);
  GdkFrameClock *clock = gtk_widget_get_frame_clock (GTK_WIDGET (window));
  IsoSession *session = iso_window_get_session (window);

  g_signal_connect_swapped (session, "changed", G_CALLBACK (session_changed), &watch);
  g_signal_connect_swapped (clock, "before-paint", G_CALLBACK (before_frame), &watch);
  g_signal_connect_swapped (clock, "paint", G_CALLBACK (on_paint), &watch);
  g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (after_frame), &watch);

  const char *const *names = (const char *const *) argv + 2;
  bool any_view = true;
  bool any_interaction = true;

  for (gsize i = 0; i < G_N_ELEMENTS (views); i++)
    any_view &= !g_strv_contains (names, views[i]);
  for (gsize i = 0; i < G_N_ELEMENTS (interactions); i++)
    any_interaction &= !g_strv_contains (names, interactions[i].title);

  printf ("%-10s", "ms");
  for (gsize i = 0; i < G_N_ELEMENTS (interactions); i++) {
    if (any_interaction || g_strv_contains (names, interactions[i].title))
      printf (" %9s", interactions[i].title);
  }
  for (gsize view = 0; view < G_N_ELEMENTS (views); view++) {
    g_autofree char *key = g_strdup_printf ("alt+%zu", view + 1);

    if (!any_view && !g_strv_contains (names, views[view]))
      continue;
    press (key);

    g_autoptr (GPtrArray) targets = find_targets (window, &watch);
    IsoFunctionId function = iso_session_get_function (session);

    printf ("\n%-10s", views[view]);
    for (gsize i = 0; i < G_N_ELEMENTS (interactions); i++) {
      if (!any_interaction && !g_strv_contains (names, interactions[i].title))
        continue;

      /* The one before may have taken the focus or the selection away. */
      iso_session_select_function (session, function);
      press (key);
      measure (&interactions[i], targets, &watch);
    }
  }
  printf ("\nEach cell: the longest frame / from the input to the last frame. Medians of %d.\n"
          "A dash: the input did nothing in this view.\n",
          REPEATS);
  g_signal_handlers_disconnect_by_data (clock, &watch);
  g_signal_handlers_disconnect_by_data (session, &watch);
  return 0;
}
