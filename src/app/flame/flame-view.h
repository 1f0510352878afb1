#pragma once

#include "app/session.h"

GtkWidget *iso_flame_view_new (IsoSession *session);
