#include "app/function-menu.h"

void
iso_function_menu_popup (GtkWidget *widget, double x, double y)
{
}
