#include "app/timeline/activity-strip.h"

GtkWidget *
iso_activity_strip_new (IsoSession *session)
{
  return gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
}
