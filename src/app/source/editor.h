#pragma once

#include "app/session.h"

/* Opens the request's line, or else its function's hottest, in the user's editor. A failure is a
 * message of the session. */
void iso_editor_open (IsoSession *session, IsoSourceRequest request);

/* The arguments of an editor command, with the path for %f and the line for %l. They are put in
 * after the command is split, so a path stays one argument whatever it holds. */
GStrv iso_editor_arguments (const char *command, const char *path, guint32 line, GError **error);
