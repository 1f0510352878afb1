#include "app/graph/graph-view.h"

GtkWidget *
iso_graph_view_new (IsoSession *session)
{
  return gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
}
