#pragma once

#include "app/session.h"

GtkWidget *iso_source_pane_new (IsoSession *session);

/* Opens the function's hottest line in the user's editor. The pane need not exist. */
void iso_source_open_in_editor (IsoSession *session, IsoFunctionId function);
