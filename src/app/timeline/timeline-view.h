#pragma once

#include "app/session.h"

GtkWidget *iso_timeline_view_new (IsoSession *session);
