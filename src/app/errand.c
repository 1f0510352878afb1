#include "config.h"

#include "app/errand.h"

#include "app/alert.h"
#include "app/progress.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define KEY "iso-errand"

typedef struct {
  const IsoErrand *errand;
  GtkWidget *widget;
  IsoWorker *worker;
  guint ticker;
  AdwMessageDialog *dialog; /* weak */
} Trip;

static void
trip_free (gpointer data)
{
  Trip *trip = data;

  g_source_remove (trip->ticker);
  iso_worker_free (trip->worker);
  if (trip->dialog != NULL) {
    GtkWindow *dialog = GTK_WINDOW (trip->dialog);

    g_clear_weak_pointer (&trip->dialog);
    g_signal_handlers_disconnect_by_data (dialog, trip);
    gtk_window_destroy (dialog);
  }
  g_free (trip);
}

static void
end (Trip *trip)
{
  g_object_set_data (G_OBJECT (trip->widget), KEY, NULL);
}

static gboolean
show_progress (gpointer data)
{
  Trip *trip = data;

  if (trip->dialog == NULL) {
    GtkWidget *dialog = adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (trip->widget)),
                                                _ (trip->errand->title), NULL);

    g_set_weak_pointer (&trip->dialog, ADW_MESSAGE_DIALOG (dialog));
    adw_message_dialog_set_extra_child (trip->dialog, g_object_new (ISO_TYPE_PROGRESS, NULL));
    adw_message_dialog_add_response (trip->dialog, "close", _ ("_Cancel"));
    g_signal_connect_swapped (dialog, "response", G_CALLBACK (end), trip);
    gtk_window_present (GTK_WINDOW (dialog));
  }
  iso_progress_show (ISO_PROGRESS (adw_message_dialog_get_extra_child (trip->dialog)),
                     iso_worker_get_job (trip->worker));
  return G_SOURCE_CONTINUE;
}

static void
done (gpointer owner, gpointer result, const GError *error)
{
  Trip trip = *(Trip *) owner;

  end (owner);
  if (result != NULL)
    trip.errand->work.done (trip.widget, result, NULL);
  else
    iso_alert (trip.widget, _ (trip.errand->failure), error->message);
}

void
iso_errand_run (const IsoErrand *errand, gpointer widget, gpointer input)
{
  IsoWork work = errand->work;
  Trip *trip = g_new (Trip, 1);

  work.done = done;
  *trip = (Trip){ errand, widget, iso_worker_new (&work, trip),
                  g_timeout_add (ISO_PROGRESS_MILLISECONDS, show_progress, trip) };
  g_object_set_data_full (widget, KEY, trip, trip_free);
  iso_worker_run (trip->worker, input);
}
