#include "app/file-dialog.h"

#include "base/replace.h"

typedef struct {
  GtkFileChooserNative *dialog;
  GtkWidget *widget; /* weak */
  IsoChosenFunc func;
} Choice;

static void
answered (Choice *choice, int response)
{
  g_autoptr (GListModel) files = gtk_file_chooser_get_files (GTK_FILE_CHOOSER (choice->dialog));
  guint n_files = response == GTK_RESPONSE_ACCEPT ? g_list_model_get_n_items (files) : 0;

  for (guint i = 0; i < n_files && choice->widget != NULL; i++) {
    g_autoptr (GFile) file = g_list_model_get_item (files, i);

    if (g_file_peek_path (file) != NULL)
      choice->func (choice->widget, g_file_peek_path (file));
  }
  g_clear_weak_pointer (&choice->widget);
  g_object_unref (choice->dialog);
  g_free (choice);
}

GtkFileChooser *
iso_choose_file (gpointer widget, const char *title, GtkFileChooserAction action,
                 IsoChosenFunc func)
{
  Choice *choice = g_new0 (Choice, 1);
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (widget));

  choice->dialog = gtk_file_chooser_native_new (title, window, action, NULL, NULL);
  choice->func = func;
  g_set_weak_pointer (&choice->widget, widget);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (choice->dialog), true);
  g_signal_connect_swapped (choice->dialog, "response", G_CALLBACK (answered), choice);
  g_idle_add_once ((GSourceOnceFunc) gtk_native_dialog_show, choice->dialog);
  return GTK_FILE_CHOOSER (choice->dialog);
}

bool
iso_write_chosen_file (const char *path, GBytes *bytes, GError **error)
{
  return iso_replace_file (path, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), error);
}
