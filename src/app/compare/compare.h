#pragma once

#include "app/window.h"

/* What stands above the views of the document's current session. */
GtkWidget *iso_compare_banner_new (IsoDocument *document);

/* Adds win.compare-with, compare-previous, swap-sides, stop-comparing, add-to-profile,
 * remove-added, reload and record-again. */
void iso_compare_add_actions (IsoWindow *window);

/* Reads the document's file and compares it with the baseline. It needs no display. */
void iso_compare_load (IsoDocument *document, const char *baseline);

/* Brings up to date which of the actions can be used. */
void iso_compare_update_actions (IsoWindow *window);
