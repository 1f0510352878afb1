#include "config.h"

#include "app/shell/application.h"
#include "app/shell/command-line.h"
#include "app/shell/record/recovered-runs.h"
#include "app/shell/window/window.h"
#include "app/widgets/display/remote.h"
#include "base/heap.h"
#include "base/installation.h"

#include <glib/gi18n.h>

enum { EXIT_USAGE = 2 };

static void
show_window (GtkApplication *application, GPtrArray *documents)
{
  IsoWindow *window = iso_window_new (application);

  for (guint i = 0; i < documents->len; i++)
    iso_window_add_document (window, documents->pdata[i]);
  iso_offer_recovered_runs (GTK_WINDOW (window), documents->len == 0);
  g_ptr_array_set_size (documents, 0);
  gtk_window_present (GTK_WINDOW (window));
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  iso_heap_init ();
  iso_translations_init ();
  iso_remote_prepare ();

  /* The files are read while GTK starts, which therefore must leave the locale alone. */
  gtk_disable_setlocale ();

  g_autoptr (GPtrArray) documents = iso_command_line_open (argc, argv, &error);

  if (documents == NULL) {
    g_printerr ("isotherm: %s\n", error->message);
    return EXIT_USAGE;
  }
  if (!gtk_init_check ()) {
    g_printerr ("isotherm: %s\n",
                _ ("there is no display; connect with “ssh -YC”, or use “isotherm-cli report”"));
    return EXIT_FAILURE;
  }

  g_autoptr (GtkApplication) application = iso_application_new ();

  g_signal_connect (application, "activate", G_CALLBACK (show_window), documents);
  return g_application_run (G_APPLICATION (application), 1, argv);
}
