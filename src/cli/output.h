#pragma once

#include <glib.h>
#include <stdbool.h>

/* Writes to standard output for NULL or "-"; otherwise replaces the file, whole or not at all. */
bool iso_output_write (const char *path, const void *bytes, gsize length, GError **error);

/* A line on standard error, safe for a terminal whatever the text holds. */
void iso_output_say (const char *format, ...) G_GNUC_PRINTF (1, 2);
