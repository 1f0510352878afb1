/* Runs the real program on a forwarded display, and holds it to what a slow link can bear. */

#include "app/harness.h"
#include "app/x-proxy.h"

#include <unistd.h>

#define HOVER_BYTES (32 * 1024)
#define HOVER_REPLIES 3

/* GTK can't have the server move pixels, so a notch sends all that scrolls: once, not animated. */
#define WHEEL_BYTES (1280 * 800 * 4)
#define WHEEL_PACKED_BYTES (256 * 1024)

/* In milliseconds: longer than a frame, and longer than any of GTK's tooltips, fades and blinks. */
#define BETWEEN_FRAMES 40
#define BETWEEN_TIMERS 700

static char *forwarded_display;

static void
set_flag (gpointer flag)
{
  *(bool *) flag = true;
}

static Traffic
traffic_within (guint milliseconds)
{
  bool over = false;

  g_timeout_add_once (milliseconds, set_flag, &over);
  while (!over)
    g_main_context_iteration (NULL, true);
  return x_proxy_take_traffic ();
}

/* The X server, the program and its children are all in the test's process group. */
static bool
anything_runs (void)
{
  g_auto (Outcome) outcome = run ("pgrep", "--lightweight", "--pgroup", "0", "--runstates", "R,D");

  g_assert_cmpint (outcome.status, <=, 1);
  return outcome.status == 0;
}

/* On a busy machine a silence can be a wait for a processor, so it counts only if nothing runs. */
static Traffic
traffic_until_quiet (guint milliseconds)
{
  gint64 deadline = g_get_monotonic_time () + G_TIME_SPAN_MINUTE;
  Traffic sum = { 0 };

  for (bool quiet = false; !quiet;) {
    bool busy = anything_runs ();
    Traffic more = traffic_within (milliseconds);

    sum.bytes += more.bytes;
    sum.packed += more.packed;
    sum.replies += more.replies;
    quiet = !busy && more.bytes == 0 && !anything_runs ();
    g_assert_cmpint (g_get_monotonic_time (), <, deadline);
  }
  return sum;
}

static Traffic
move_to (int x, int y)
{
  g_autofree char *column = g_strdup_printf ("%d", x);
  g_autofree char *row = g_strdup_printf ("%d", y);

  must_run ("xdotool", "mousemove", column, row);
  return traffic_until_quiet (BETWEEN_FRAMES);
}

/* With no window manager, the window is at the screen's corner. */
static GSubprocess *
launch (const char *view, const char *example)
{
  g_autofree char *display = g_strconcat ("DISPLAY=", forwarded_display, NULL);
  GSubprocess *program =
      g_subprocess_new (0, NULL, "env", "-u", "WAYLAND_DISPLAY", "-u", "GSK_RENDERER", "-u",
                        "GDK_SCALE", display, "G_DEBUG=fatal-warnings",
                        g_test_get_filename (G_TEST_BUILT, "..", "src", "app", "isotherm", NULL),
                        "--view", view, test_file ("..", "data", "examples", example), NULL);

  move_to (1599, 999);
  traffic_until_quiet (BETWEEN_TIMERS);
  return program;
}

static void
quit (GSubprocess *program)
{
  g_subprocess_send_signal (program, SIGTERM);
  g_subprocess_wait (program, NULL, NULL);
  g_assert_true (g_subprocess_get_if_signaled (program));
  g_assert_cmpint (g_subprocess_get_term_sig (program), ==, SIGTERM);
}

static void
check_hovers (void)
{
  int most_bytes = 0;
  int most_replies = 0;

  /* Entering the window sets the cursor, and may lay it out. */
  move_to (640, 400);
  for (int y = 190; y < 750; y += 55) {
    Traffic traffic = move_to (200 + y * 7 % 800, y);

    g_test_message ("hover at y = %d: %d bytes, %d replies", y, traffic.bytes, traffic.replies);
    most_bytes = MAX (most_bytes, traffic.bytes);
    most_replies = MAX (most_replies, traffic.replies);
  }
  g_assert_cmpint (most_bytes, >, 0);
  g_assert_cmpint (most_bytes, <=, HOVER_BYTES);
  g_assert_cmpint (most_replies, <=, HOVER_REPLIES);
}

/* Returns the bytes sent. */
static int
check_wheel (void)
{
  move_to (300, 400);
  must_run ("xdotool", "click", "5");

  Traffic traffic = traffic_until_quiet (BETWEEN_FRAMES);

  g_test_message ("wheel: %d bytes, %d packed", traffic.bytes, traffic.packed);
  g_assert_cmpint (traffic.bytes, <=, WHEEL_BYTES);
  g_assert_cmpint (traffic.packed, <=, WHEEL_PACKED_BYTES);
  return traffic.bytes;
}

static void
check_idle (void)
{
  g_assert_cmpint (traffic_within (BETWEEN_TIMERS).bytes, ==, 0);
}

static void
test_canvas (gconstpointer view)
{
  g_autoptr (GSubprocess) program = launch (view, "OpenCVTrace.txt");

  check_hovers ();
  check_wheel ();
  check_idle ();
  quit (program);
}

static void
test_text (gconstpointer view)
{
  g_autoptr (GSubprocess) program = launch (view, "ellipses.callgrind");

  g_assert_cmpint (check_wheel (), >, 0);
  check_idle ();
  quit (program);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  setpgid (0, 0);
  start_x_server ();
  forwarded_display = x_proxy_start ();
  g_test_add_data_func ("/remote/functions", "functions", test_text);
  g_test_add_data_func ("/remote/source", "source", test_text);
  g_test_add_data_func ("/remote/flame", "flame", test_canvas);
  g_test_add_data_func ("/remote/graph", "graph", test_canvas);
  g_test_add_data_func ("/remote/timeline", "timeline", test_canvas);
  return g_test_run ();
}
