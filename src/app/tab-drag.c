#include "app/tab-drag.h"

#include <gtk/gtk.h>

/* A tab bar that takes the drop answers at once. */
#define PATIENCE_MILLISECONDS 500

#define KEY "iso-drag-ended"

static void
note_end (GObject *drag)
{
  g_object_set_data (drag, KEY, drag);
}

static void
end_if_unanswered (gpointer data)
{
  g_autoptr (GObject) drag = data;

  if (g_object_get_data (drag, KEY) == NULL)
    g_signal_emit_by_name (drag, "cancel", GDK_DRAG_CANCEL_NO_TARGET);
}

static gboolean
dropped (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer data)
{
  GdkDrag *drag = g_value_get_object (&values[0]);

  if (gdk_content_formats_contain_mime_type (gdk_drag_get_formats (drag),
                                             "application/x-rootwindow-drop")) {
    g_signal_connect (drag, "dnd-finished", G_CALLBACK (note_end), NULL);
    g_signal_connect (drag, "cancel", G_CALLBACK (note_end), NULL);
    g_timeout_add_once (PATIENCE_MILLISECONDS, end_if_unanswered, g_object_ref (drag));
  }
  return true;
}

void
iso_rescue_dropped_tabs (void)
{
  g_autoptr (GTypeClass) class = g_type_class_ref (GDK_TYPE_DRAG);

  g_signal_add_emission_hook (g_signal_lookup ("drop-performed", G_TYPE_FROM_CLASS (class)), 0,
                              dropped, NULL, NULL);
}
