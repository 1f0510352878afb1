#pragma once

#include <adwaita.h>

/* GTK sends an X server each changed area as pixels, which is megabytes for anything that scrolls.
 * On a forwarded display, this keeps the window's content from GTK and has the server draw it, from
 * rectangles and the numbers of glyphs. Elsewhere it does nothing. */
void iso_draw_on_server (AdwApplicationWindow *window);

/* The same for a large popover, which loses its arrow. */
void iso_draw_popover_on_server (GtkPopover *popover);
