#pragma once

#include <glib.h>

/* Longer names are shortened in tables. */
#define ISO_TERMINAL_NAME_WIDTH 64

/* Appends UTF-8 text with each control character, line breaks included, replaced by U+FFFD, so that
 * it stays on its line and can't command a terminal. A tab becomes a space. */
void iso_terminal_append (GString *out, const char *text);

/* The same, padded with spaces to `width` characters: on the left if positive, else on the right.
 */
void iso_terminal_append_padded (GString *out, const char *text, int width);
