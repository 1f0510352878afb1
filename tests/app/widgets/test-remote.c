/* Runs the real program on a forwarded display, and holds it to what a slow link can bear. */

#include "app/support/displays.h"
#include "app/support/harness.h"
#include "app/support/x-proxy.h"
#include "record/run-history.h"
#include "support/perf-writer.h"

#include <X11/Xutil.h>
#include <unistd.h>

#define HOVER_BYTES (32 * 1024)
#define HOVER_REPLIES 3
#define WHEEL_BYTES 1000000

/* Going from one widget to another changes their styles, for which GTK lays the window out. */
#define CROSSING_BYTES (128 * 1024)
#define CROSSING_REPLIES 24

/* More than GTK sends for an event that changes nothing, which would pass any budget. */
#define UNDRAWN_BYTES 700

/* In milliseconds: longer than a frame, and longer than any of GTK's tooltips, fades and blinks. */
#define BETWEEN_FRAMES 40
#define BETWEEN_TIMERS 700

/* The wheel, as xdotool numbers its buttons. */
#define UP "4"
#define DOWN "5"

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
traffic_until_quiet_after (int n_bytes, guint milliseconds)
{
  gint64 deadline = g_get_monotonic_time () + G_TIME_SPAN_MINUTE;
  Traffic sum = { 0 };

  for (bool quiet = false; !quiet;) {
    bool busy = anything_runs ();
    Traffic more = traffic_within (milliseconds);

    sum.bytes += more.bytes;
    sum.replies += more.replies;
    quiet = sum.bytes >= n_bytes && !busy && more.bytes == 0 && !anything_runs ();
    g_assert_cmpint (g_get_monotonic_time (), <, deadline);
  }
  return sum;
}

static Traffic
traffic_until_quiet (guint milliseconds)
{
  return traffic_until_quiet_after (0, milliseconds);
}

static Traffic
move_to (int x, int y)
{
  g_autofree char *column = g_strdup_printf ("%d", x);
  g_autofree char *row = g_strdup_printf ("%d", y);

  must_run ("xdotool", "mousemove", column, row);
  return traffic_until_quiet (BETWEEN_FRAMES);
}

/* Nothing moves the window from the screen's corner. */
static GSubprocess *
launch (const char *display, const char *view, const char *path)
{
  move_to (1599, 999);

  GSubprocess *program = launch_on (display, view, path);

  traffic_until_quiet (BETWEEN_TIMERS);
  return program;
}

static const char *
example (void)
{
  return test_file ("..", "data", "examples", "ellipses.callgrind");
}

/* Samples as `perf script` prints them, whose stacks fill every picture and overflow it. */
static void
write_dense_profile (const char *path)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int sample = 0; sample < 1000; sample++) {
    g_string_append_printf (text, "program 7 1.%03d000: 1000000 cpu-clock:\n", sample);
    for (int depth = 48; depth > 0; depth--) {
      int function = 2 * depth + (g_rand_int_range (random, 0, 5) == 0);

      g_string_append_printf (text, "\t%x function_%d (/program)\n", function, function);
    }
    g_string_append_c (text, '\n');
  }
  write_file (path, text->str);
}

static void
check_hovers (void)
{
  int most_bytes = 0;
  int most_replies = 0;

  /* Entering the window sets the cursor, and may lay it out. */
  move_to (640, 400);
  for (int y = 190; y < 750; y += 110) {
    Traffic traffic = move_to (500 + y * 7 % 280, y);

    g_test_message ("hover at y = %d: %d bytes, %d replies", y, traffic.bytes, traffic.replies);
    most_bytes = MAX (most_bytes, traffic.bytes);
    most_replies = MAX (most_replies, traffic.replies);
  }
  g_assert_cmpint (most_bytes, >, UNDRAWN_BYTES);
  g_assert_cmpint (most_bytes, <=, HOVER_BYTES);
  g_assert_cmpint (most_replies, <=, HOVER_REPLIES);
}

static void
check_wheel (const char *button)
{
  must_run ("xdotool", "click", button);

  Traffic traffic = traffic_until_quiet_after (UNDRAWN_BYTES, BETWEEN_FRAMES);

  g_test_message ("wheel: %d bytes, %d replies", traffic.bytes, traffic.replies);
  g_assert_cmpint (traffic.bytes, <=, WHEEL_BYTES);
}

static void
check_idle (void)
{
  /* When the pointer has rested, GTK asks once where it is, for the sake of tooltips. */
  g_assert_cmpint (traffic_within (BETWEEN_TIMERS).bytes, <, UNDRAWN_BYTES);
  traffic_until_quiet (BETWEEN_FRAMES);
  g_assert_cmpint (traffic_within (BETWEEN_TIMERS).bytes, ==, 0);
}

static void
test_canvas (gconstpointer view)
{
  write_dense_profile ("dense");

  g_autoptr (GSubprocess) program = launch (forwarded_display, view, "dense");

  check_hovers ();
  move_to (640, 400);
  must_run ("xdotool", "keydown", "ctrl");
  check_wheel (UP);
  must_run ("xdotool", "keyup", "ctrl");
  check_wheel (DOWN);
  check_idle ();
  quit_program (program);
}

static void
test_text (gconstpointer view)
{
  g_autoptr (GSubprocess) program = launch (forwarded_display, view, example ());

  move_to (300, 400);
  check_wheel (DOWN);
  check_idle ();
  quit_program (program);
}

/* Keys go to the window under the pointer. */
static void
check_keys (const char *keys)
{
  g_autofree char *command = g_strconcat ("xdotool key --delay 0 ", keys, NULL);
  g_auto (GStrv) argv = g_strsplit (command, " ", -1);

  g_free (output_of_argv ((const char *const *) argv));

  Traffic traffic = traffic_until_quiet_after (UNDRAWN_BYTES, BETWEEN_FRAMES);

  g_test_message ("%s: %d bytes, %d replies", keys, traffic.bytes, traffic.replies);
  g_assert_cmpint (traffic.bytes, <=, WHEEL_BYTES);
}

/* The findings, the Regions pane with a slow frame, the Timeline's rows, a fold of the call graph,
 * and the Record page. */
static void
test_from_a_finding_to_a_recording (void)
{
  g_autoptr (GSubprocess) program =
      launch (forwarded_display, "summary", test_file ("..", "data", "examples", "video.isotherm"));

  move_to (640, 400);

  Traffic onto_finding = move_to (640, 190);

  g_assert_cmpint (onto_finding.bytes, <=, CROSSING_BYTES);
  g_assert_cmpint (onto_finding.replies, <=, CROSSING_REPLIES);
  check_keys ("alt+8");
  check_keys ("Down");
  check_keys ("alt+6");
  check_keys ("Down asterisk");
  check_keys ("alt+5");
  check_keys ("Down Down space");
  check_keys ("ctrl+shift+r");
  quit_program (program);
}

static guint
count_windows (GSubprocess *program)
{
  g_autofree char *ids = output_of ("xdotool", "search", "--onlyvisible", "--pid",
                                    g_subprocess_get_identifier (program));
  g_auto (GStrv) lines = g_strsplit (g_strchomp (ids), "\n", -1);

  return g_strv_length (lines);
}

static void
test_process_picker (void)
{
  g_autoptr (GSubprocess) program = launch (forwarded_display, "summary", example ());

  move_to (1000, 400);
  check_keys ("ctrl+shift+r");
  check_keys ("Tab Tab Tab");
  check_keys ("space");
  g_assert_cmpuint (count_windows (program), ==, 2);
  traffic_until_quiet (BETWEEN_TIMERS);
  check_keys ("x");
  check_keys ("Escape");
  quit_program (program);
}

static void
add_build (const char *source)
{
  g_autoptr (IsoProfile) profile = profile_from_text ("main 100\n");
  g_autoptr (IsoRecipe) recipe = iso_recipe_new ();

  write_file ("work.c", source);
  must_run ("cc", "-w", "work.c", "-o", "work");
  recipe->command = g_strsplit ("./work", " ", -1);
  g_free (iso_run_history_add (profile, recipe, NULL, NULL));
}

static void
check_click (int x, int y)
{
  move_to (x, y);
  must_run ("xdotool", "click", "1");
  g_assert_cmpint (traffic_until_quiet_after (UNDRAWN_BYTES, BETWEEN_TIMERS).bytes, <=,
                   WHEEL_BYTES);
}

/* The clicks are on the newest of the past runs, and on Prove It. */
static void
test_proving (void)
{
  add_build ("#include <fcntl.h>\n"
             "int main () { creat (\"ran\", 0600); for (volatile int i = 0; i < 9000000; i++); }");
  add_build ("int main () { }");

  g_autoptr (GSubprocess) program = launch (forwarded_display, "summary", example ());

  move_to (1000, 400);
  check_keys ("ctrl+shift+r");
  check_click (800, 555);
  check_click (885, 104);
  g_assert_true (g_file_test ("ran", G_FILE_TEST_EXISTS));
  quit_program (program);
  iso_run_history_clear ();
}

/* Without the window's edge, after a scroll and after the window was hidden and shown again. */
static XImage *
picture_on (const char *display_name, const char *view)
{
  g_autoptr (GSubprocess) program = launch (display_name, view, example ());

  move_to (300, 400);
  must_run ("xdotool", "click", DOWN);
  move_to (1599, 999);
  must_run ("xdotool", "search", "--onlyvisible", "--name", "Isotherm", "windowunmap", "--sync",
            "windowmap", "--sync");
  traffic_until_quiet (BETWEEN_TIMERS);

  Display *display = XOpenDisplay (NULL);
  XImage *picture =
      XGetImage (display, DefaultRootWindow (display), 10, 10, 1260, 780, AllPlanes, ZPixmap);

  XCloseDisplay (display);
  quit_program (program);
  return picture;
}

/* Under Xpra the settings are the same, and GTK does the drawing. */
static void
test_looks_as_gtk_draws_it (gconstpointer view)
{
  pose_as_xpra ();

  XImage *expected = picture_on (g_getenv ("DISPLAY"), view);
  XImage *actual = picture_on (forwarded_display, view);
  int n_different = 0;

  /* The server shades the edges of shapes a little differently. */
  for (int i = 0; i < expected->height * expected->bytes_per_line; i++)
    n_different += i % 4 != 3 && abs ((guchar) expected->data[i] - (guchar) actual->data[i]) > 64;
  g_assert_cmpint (n_different, <, 100);
  XDestroyImage (expected);
  XDestroyImage (actual);
}

/* An update may cost what a notch of the wheel does. While no samples come, nothing is sent. */
static void
test_live (gconstpointer view)
{
  g_autoptr (GSubprocess) program = launch (forwarded_display, view, "-");
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_auto (PerfWriter) writer = perf_writer_new (USUAL_EVENT ());
  gsize n_written = 0;

  writer.pipe = true;
  for (guint64 i = 1; i <= 8; i++)
    put_mapping (&writer, PERF_MODE_USER, i << 12, 1 << 12, 0,
                 (char[]){ '/', (char) ('a' + i), 0 });
  for (int update = 0; update < 3; update++) {
    for (int i = 0; i < 150; i++) {
      guint64 chain[10] = { PERF_CONTEXT_USER };

      for (gsize depth = 1; depth < G_N_ELEMENTS (chain); depth++)
        chain[depth] = (guint64) g_rand_int_range (random, 1, 9) << 12 | 16;
      put_chain (&writer, 10, chain, G_N_ELEMENTS (chain));
    }

    g_autoptr (GBytes) bytes = perf_writer_finish (&writer);

    g_output_stream_write_all (g_subprocess_get_stdin_pipe (program),
                               (const char *) g_bytes_get_data (bytes, NULL) + n_written,
                               g_bytes_get_size (bytes) - n_written, NULL, NULL, NULL);
    n_written = g_bytes_get_size (bytes);

    Traffic traffic = traffic_until_quiet_after (UNDRAWN_BYTES, BETWEEN_TIMERS);

    g_test_message ("%s, update %d: %d bytes", (const char *) view, update, (int) traffic.bytes);
    if (update > 0)
      g_assert_cmpint (traffic.bytes, <=, WHEEL_BYTES);
  }
  check_idle ();
  quit_program (program);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  setpgid (0, 0);
  start_x_server ();
  pose_as_window_manager ();
  forwarded_display = x_proxy_start ();
  g_test_add_data_func ("/remote/functions", "functions", test_text);
  g_test_add_data_func ("/remote/source", "source", test_text);
  g_test_add_data_func ("/remote/flame", "flame", test_canvas);
  g_test_add_data_func ("/remote/graph", "graph", test_canvas);
  g_test_add_data_func ("/remote/timeline", "timeline", test_canvas);
  g_test_add_data_func ("/remote/live/flame", "flame", test_live);
  g_test_add_data_func ("/remote/live/summary", "summary", test_live);
  g_test_add_data_func ("/remote/looks-as-gtk-draws-it/functions", "functions",
                        test_looks_as_gtk_draws_it);
  g_test_add_func ("/remote/from-a-finding-to-a-recording", test_from_a_finding_to_a_recording);
  g_test_add_func ("/remote/process-picker", test_process_picker);
  g_test_add_func ("/remote/proving", test_proving);
  return g_test_run ();
}
