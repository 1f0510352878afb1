#include "app/preferences.h"

void
iso_preferences_add_actions (GtkApplication *application)
{
}
