#pragma once

#include "app/session.h"

/* The whole call tree, top-down or bottom-up. */
GtkWidget *iso_tree_view_new (IsoSession *session);
