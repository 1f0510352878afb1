#include "app/support/harness-private.h"

#include "app/shell/application.h"
#include "app/state/settings.h"
#include "app/state/worker.h"
#include "app/widgets/display/remote.h"

#include <adwaita.h>
#include <gdk/x11/gdkx.h>
#include <signal.h>
#include <sys/prctl.h>

#define PATIENCE ((gint64) 60 * G_USEC_PER_SEC)

static GtkApplication *application;

static void
end_with_parent (gpointer data)
{
  prctl (PR_SET_PDEATHSIG, SIGTERM);
}

void
start_x_server (void)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (
      G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  g_autoptr (GError) error = NULL;

  g_subprocess_launcher_set_child_setup (launcher, end_with_parent, NULL, NULL);

  g_autoptr (GSubprocess) server = g_subprocess_launcher_spawn (
      launcher, &error, "Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten",
      "tcp", "-noreset", "-r", "-extension", "MIT-SHM", NULL);

  g_assert_no_error (error);

  g_autoptr (GDataInputStream) output =
      g_data_input_stream_new (g_subprocess_get_stdout_pipe (server));
  g_autofree char *number = g_data_input_stream_read_line (output, NULL, NULL, NULL);

  g_assert_nonnull (number);

  g_autofree char *display = g_strconcat (":", number, NULL);

  g_setenv ("DISPLAY", display, true);
}

/* libadwaita 1.7 measures each message dialog's heading for widths that it doesn't fit in. */
static bool
is_about_dialog_heading (const char *message)
{
  gpointer label;

  return sscanf (message, "Trying to measure GtkLabel %p", &label) == 1 &&
         ADW_IS_MESSAGE_DIALOG (gtk_widget_get_root (label)) &&
         g_str_equal (G_OBJECT_TYPE_NAME (gtk_widget_get_parent (label)), "AdwGizmo");
}

/* GTK 4.8's path bar warns if it is drawn before it has looked up its first folder, as on a busy
 * machine. The same warning about a widget of ours stays fatal, and says where that is. */
static GLogWriterOutput
write_log (GLogLevelFlags level, const GLogField *fields, gsize n_fields, gpointer unused)
{
  for (gsize i = 0; i < n_fields; i++) {
    gpointer widget;

    if (!g_str_equal (fields[i].key, "MESSAGE") || fields[i].length >= 0)
      continue;
    if (is_about_dialog_heading (fields[i].value))
      return G_LOG_WRITER_HANDLED;
    if (sscanf (fields[i].value, "Trying to snapshot %*s %p", &widget) != 1)
      continue;
    if (g_str_equal (G_OBJECT_TYPE_NAME (gtk_widget_get_parent (widget)), "GtkPathBar"))
      return G_LOG_WRITER_HANDLED;
    for (; widget != NULL; widget = gtk_widget_get_parent (widget))
      g_printerr ("in %s\n", G_OBJECT_TYPE_NAME (widget));
  }
  return g_log_writer_default (level, fields, n_fields, NULL);
}

void
window_test_init (int *argc, char ***argv)
{
  if (*argc > 1 && g_str_equal ((*argv)[1], DRAG_SOURCE_ARGUMENT))
    run_drag_source (*argv + 2);

  test_init (argc, argv);
  g_log_set_writer_func (write_log, NULL, NULL);
  g_unsetenv ("WAYLAND_DISPLAY");
  g_unsetenv ("GDK_SCALE");
  g_setenv ("GDK_BACKEND", "x11", true);
  g_setenv ("DBUS_SESSION_BUS_ADDRESS", "disabled:", true);
  g_setenv ("GIO_USE_VFS", "local", true);
  g_setenv ("GIO_USE_VOLUME_MONITOR", "unix", true);
  g_setenv ("GSETTINGS_BACKEND", "memory", true);
  g_setenv ("GTK_A11Y", "test", true);
  g_setenv ("GTK_IM_MODULE", "simple", true);
  start_x_server ();

  iso_remote_prepare ();
  application = iso_application_new ();
  g_assert_true (g_application_register (G_APPLICATION (application), NULL, NULL));
  start_census ();

  /* Two clicks make a double click only when a test means them to. */
  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", false, "gtk-cursor-blink",
                false, "gtk-double-click-time", 0, NULL);
}

static void
do_nothing (gpointer data)
{
}

void
wait_a_moment (gint64 since, const char *condition)
{
  if (g_get_monotonic_time () - since > PATIENCE)
    g_error ("waited in vain for %s, with this on screen:\n%s", condition, shown_text ());
  if (!g_main_context_iteration (NULL, false)) {
    g_timeout_add_once (5, do_nothing, NULL);
    g_main_context_iteration (NULL, true);
  }
}

GtkWindow *
top_window (void)
{
  GListModel *windows = gtk_window_get_toplevels ();

  for (guint i = g_list_model_get_n_items (windows); i-- > 0;) {
    g_autoptr (GtkWidget) window = g_list_model_get_item (windows, i);

    if (gtk_widget_get_visible (window))
      return GTK_WINDOW (window);
  }
  return NULL;
}

unsigned long
x_window_of (gpointer widget)
{
  return gdk_x11_surface_get_xid (gtk_native_get_surface (gtk_widget_get_native (widget)));
}

static void
wait_for_frame (void)
{
  GtkWindow *window = top_window ();

  if (window == NULL)
    return;

  g_autoptr (GdkFrameClock) clock =
      g_object_ref (gdk_surface_get_frame_clock (gtk_native_get_surface (GTK_NATIVE (window))));
  gint64 frame = gdk_frame_clock_get_frame_counter (clock);

  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_UPDATE);
  wait_until (gdk_frame_clock_get_frame_counter (clock) > frame || top_window () != window);
}

/* There is no window manager to do it. */
static bool
focus_top_window (void)
{
  GtkWindow *window = top_window ();
  Display *display = gdk_x11_display_get_xdisplay (gdk_display_get_default ());
  Window focused = None;
  int revert = 0;

  XGetInputFocus (display, &focused, &revert);
  if (window == NULL || focused == x_window_of (window))
    return false;
  XSetInputFocus (display, x_window_of (window), RevertToPointerRoot, CurrentTime);
  return true;
}

void
settle (void)
{
  for (int calm_rounds = 0; calm_rounds < 2;) {
    gdk_display_sync (gdk_display_get_default ());
    wait_until (!g_main_context_pending (NULL));

    bool busy = !iso_workers_are_idle ();

    wait_until (iso_workers_are_idle ());
    wait_for_frame ();
    busy |= focus_top_window () || !iso_workers_are_idle ();
    calm_rounds = busy ? 0 : calm_rounds + 1;
  }
}

static IsoWindow *
show_window (const char *path, const char *view)
{
  IsoWindow *window = iso_window_new (application);

  if (path != NULL) {
    g_autoptr (IsoDocument) document = iso_document_new (path, NULL);

    iso_document_set_view (document, view);
    iso_document_load (document);
    iso_window_add_document (window, document);
  }
  gtk_window_set_default_size (GTK_WINDOW (window), 1280, 800);
  gtk_window_present (GTK_WINDOW (window));
  xdotool ("mousemove", "1599", "999");
  return window;
}

IsoWindow *
open_window (const char *path)
{
  return show_window (path, NULL);
}

IsoWindow *
open_text (const char *text, const char *view)
{
  write_file ("input", text);
  return show_window ("input", view);
}

void
close_window (IsoWindow *window)
{
  g_autoptr (GSettingsSchema) schema = NULL;

  while (top_window () != NULL)
    gtk_window_destroy (top_window ());
  settle ();
  assert_no_survivors ();
  g_object_get (iso_settings (), "settings-schema", &schema, NULL);

  g_auto (GStrv) keys = g_settings_schema_list_keys (schema);

  for (char **key = keys; *key != NULL; key++) {
    g_autoptr (GVariant) value = g_settings_get_user_value (iso_settings (), *key);

    if (value != NULL)
      g_settings_reset (iso_settings (), *key);
  }
}
