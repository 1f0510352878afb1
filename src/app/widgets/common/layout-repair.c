#include "app/widgets/common/layout-repair.h"

#define KEY "iso-layout-repair"

/* One for a divider that moves, and one for what then changes beside it. There must be a limit,
 * because a scrolled window can allocate its child anew in every pass. */
#define MAX_REPAIRS_IN_A_FRAME 2

/* Each surface has one. */
typedef struct {
  GPtrArray *widgets;
  gint64 frame;
  int n_repairs; /* in that frame */
} Repair;

static void
repair_free (gpointer data)
{
  g_ptr_array_unref (((Repair *) data)->widgets);
  g_free (data);
}

static void
mark_ancestors (GdkSurface *surface, int width, int height, Repair *repair)
{
  gint64 frame = gdk_frame_clock_get_frame_counter (gdk_surface_get_frame_clock (surface));

  if (frame != repair->frame)
    *repair = (Repair){ repair->widgets, frame };
  for (guint i = 0; i < repair->widgets->len && repair->n_repairs < MAX_REPAIRS_IN_A_FRAME; i++) {
    for (GtkWidget *ancestor = gtk_widget_get_parent (repair->widgets->pdata[i]); ancestor != NULL;
         ancestor = gtk_widget_get_parent (ancestor))
      gtk_widget_queue_allocate (ancestor);
  }
  repair->n_repairs += repair->widgets->len > 0;
  g_ptr_array_set_size (repair->widgets, 0);
}

void
iso_repair_layout_around (gpointer widget)
{
  if (!gtk_widget_get_mapped (widget))
    return;

  GObject *surface = G_OBJECT (gtk_native_get_surface (gtk_widget_get_native (widget)));
  Repair *repair = g_object_get_data (surface, KEY);

  if (repair == NULL) {
    repair = g_new (Repair, 1);
    *repair = (Repair){ g_ptr_array_new_with_free_func (g_object_unref), -1 };
    g_object_set_data_full (surface, KEY, repair, repair_free);
    g_signal_connect_after (surface, "layout", G_CALLBACK (mark_ancestors), repair);
  }
  g_ptr_array_add (repair->widgets, g_object_ref (widget));
}
