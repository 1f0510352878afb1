#pragma once

/* Called at the top of main, before any thread or GTK. */
void iso_remote_prepare (void);

/* Called once the display is open, before any window. */
void iso_remote_adapt (void);
