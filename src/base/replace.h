#pragma once

#include <glib.h>
#include <stdbool.h>

/* Writes a file whole or not at all.
 *
 * A private file stays private, and a link still leads to it. A device or a pipe is only written
 * to. */
bool iso_replace_file (const char *path, const void *bytes, gsize length, GError **error);
