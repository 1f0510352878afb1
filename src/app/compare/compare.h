#pragma once

#include "app/window.h"

/* What stands above the views of the document's current session. */
GtkWidget *iso_compare_banner_new (IsoDocument *document);

/* Adds win.compare, win.combine, win.reload and win.record-again. */
void iso_compare_add_actions (IsoWindow *window);

/* Reads the document's file and compares it with the baseline. It needs no display. */
void iso_compare_load (IsoDocument *document, const char *baseline);
