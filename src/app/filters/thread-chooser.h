#pragma once

#include "app/session.h"

/* A popover that shows and hides threads, singly or by process, part or run. */
GtkWidget *iso_thread_chooser_new (IsoSession *session);

/* Whether it was dumped in several parts, as Callgrind can. */
bool iso_profile_has_parts (const IsoProfile *profile);
