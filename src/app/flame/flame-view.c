#include "app/flame/flame-view.h"

GtkWidget *
iso_flame_view_new (IsoSession *session)
{
  return gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
}
