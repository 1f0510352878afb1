#include "config.h"

#include "app/preferences.h"
#include "app/remote.h"
#include "app/window.h"

static void
activate (GtkApplication *application, const char *path)
{
  IsoWindow *window = iso_window_new (application);

  iso_remote_adapt ();
  iso_preferences_add_actions (application);
  if (path != NULL)
    iso_window_open (window, path);
  gtk_window_present (GTK_WINDOW (window));
}

int
main (int argc, char **argv)
{
  iso_remote_prepare ();

  g_autoptr (AdwApplication) application =
      adw_application_new (APPLICATION_ID, G_APPLICATION_NON_UNIQUE);

  g_application_set_resource_base_path (G_APPLICATION (application), "/isotherm");
  g_signal_connect (application, "activate", G_CALLBACK (activate), argv[1]);
  return g_application_run (G_APPLICATION (application), 1, argv);
}
