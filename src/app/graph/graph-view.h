#pragma once

#include "app/session.h"

GtkWidget *iso_graph_view_new (IsoSession *session);
