#include "app/timeline/timeline-view.h"

GtkWidget *
iso_timeline_view_new (IsoSession *session)
{
  return gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
}
