#include "app/record/record-page.h"

GtkWidget *
iso_record_page_new (void)
{
  return gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
}
