#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether this is a Flatpak, which can read the host's files but can't run its programs. */
bool iso_is_sandboxed (void);

/* The folder of the host's that a Flatpak sees as /app; NULL outside one. */
char *iso_sandbox_folder (void);

/* Only inside a Flatpak: whether it may call this name on the session bus. */
bool iso_sandbox_may_talk_to (const char *bus_name);

/* Where to open a file that the user or a profile named. Outside a sandbox, that is `path`.
 *
 * Inside, /usr and its like belong to the runtime and the host's are elsewhere, and a file from the
 * desktop's file chooser has a stand-in path with no siblings. Applying it twice changes nothing.
 */
char *iso_host_path (const char *path);
