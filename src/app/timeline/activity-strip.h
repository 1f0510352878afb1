#pragma once

#include "app/session.h"

GtkWidget *iso_activity_strip_new (IsoSession *session);
