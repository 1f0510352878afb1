/* Works each view of the real window with real pointer and key events, and prints how long the
 * frames took, and how long it was from the input to the last frame that it caused. */

#include "app/harness.h"

#include <stdio.h>

#define REPEATS 9

typedef struct {
  const char *title;
  const char *there; /* xdotool's commands */
  const char *back;  /* those that undo it; also measured */
} Interaction;

/* The window is 1280 by 800 at the top left. The strip lies at y = 75 and the view below it. */
static const Interaction interactions[] = {
  { "hover", "mousemove 300 260", "mousemove 420 330" },
  { "scroll", "click 5", "click 4" },
  { "zoom", "keydown ctrl click 4 keyup ctrl", "keydown ctrl click 5 keyup ctrl" },
  { "select", "mousemove 300 260 click 1", "mousemove 300 290 click 1" },
  { "range", "mousemove 200 75 mousedown 1 mousemove 900 75 mouseup 1", "key --delay 0 ctrl+k" },
  { "filter", "mousemove 300 260 click 1 key --delay 0 f", "key --delay 0 ctrl+k" },
  { "transform", "key --delay 0 ctrl+j", "key --delay 0 ctrl+j" },
  { "sort", "key --delay 0 equal", "key --delay 0 equal" },
  { "search", "key --delay 0 ctrl+f e", "key --delay 0 Escape" },
};

static const char *const views[] = { "summary", "functions", "tree", "flame", "graph", "timeline" };

typedef struct {
  gint64 frame_start;
  bool painted;
  gint64 longest_frame;
  gint64 last_paint;
} Watch;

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

/* Prints the slower of the two ways. */
static void
measure (const Interaction *interaction, Watch *watch)
{
  IsoNumbers frames[2] = { 0 }, updates[2] = { 0 };
  double frame = 0, update = 0;

  for (int i = 0; i < 2 * REPEATS; i++) {
    g_autofree char *command =
        g_strconcat ("xdotool ", i % 2 ? interaction->back : interaction->there, NULL);
    g_auto (GStrv) argv = g_strsplit (command, " ", -1);

    g_free (output_of_argv ((const char *const *) argv));

    gint64 start = g_get_monotonic_time ();

    *watch = (Watch){ .last_paint = start };
    settle ();
    iso_vector_push (&frames[i % 2], watch->longest_frame);
    iso_vector_push (&updates[i % 2], watch->last_paint - start);
  }
  for (int way = 0; way < 2; way++) {
    frame = MAX (frame, median_ms (&frames[way]));
    update = MAX (update, median_ms (&updates[way]));
    iso_vector_free (&frames[way]);
    iso_vector_free (&updates[way]);
  }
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

  g_signal_connect_swapped (clock, "before-paint", G_CALLBACK (before_frame), &watch);
  g_signal_connect_swapped (clock, "paint", G_CALLBACK (on_paint), &watch);
  g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (after_frame), &watch);

  printf ("%-10s", "ms");
  for (gsize i = 0; i < G_N_ELEMENTS (interactions); i++)
    printf (" %9s", interactions[i].title);
  for (gsize view = 0; view < G_N_ELEMENTS (views); view++) {
    g_autofree char *key = g_strdup_printf ("alt+%zu", view + 1);

    if (argc > 2 && !g_strv_contains ((const char *const *) argv + 2, views[view]))
      continue;
    press (key);
    printf ("\n%-10s", views[view]);
    for (gsize i = 0; i < G_N_ELEMENTS (interactions); i++)
      measure (&interactions[i], &watch);
  }
  printf ("\nEach cell: the longest frame / from the input to the last frame. Medians of %d.\n",
          REPEATS);
  g_signal_handlers_disconnect_by_data (clock, &watch);
  return 0;
}
