#include "app/compare/compare.h"

GtkWidget *
iso_compare_banner_new (IsoDocument *document)
{
  return gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
}

void
iso_compare_add_actions (IsoWindow *window)
{
}

void
iso_compare_load (IsoDocument *document, const char *baseline)
{
  iso_document_load (document);
}
