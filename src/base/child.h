#pragma once

#include <gio/gio.h>

/* Runs a program, never through a shell, and returns its standard output. `input` may be NULL.
 *
 * It blocks, and cancelling kills the program. A program that isn't installed gives
 * G_SPAWN_ERROR_NOENT; one that fails gives an error with what it said, and one that runs or
 * writes without end ISO_ERROR_LIMIT. */
GBytes *iso_child_run (const char *const *argv, GBytes *input, GCancellable *cancellable,
                       GError **error);
