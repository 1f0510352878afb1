#include "app/source/source-pane.h"

GtkWidget *
iso_source_pane_new (IsoSession *session)
{
  return gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
}

void
iso_source_open_in_editor (IsoSession *session, IsoFunctionId function)
{
}
