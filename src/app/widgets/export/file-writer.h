#pragma once

#include "model/profile.h"

#include <gtk/gtk.h>

/* A file that is yet to be made, on another thread, from nothing but its input. */
typedef struct {
  const IsoProfile *profile; /* which the input holds; its size says what memory `make` needs */
  GBytes *(*make) (gpointer input, GCancellable *cancellable, GError **error);
  gpointer input;
  GDestroyNotify free_input;
  const bool *estimated; /* within the input, where `make` says so of the stacks; may be NULL */
} IsoFileWriter;

/* These take the writer, make it as a background task of a widget in a workspace, and tell the user
 * in their own words. The file is replaced whole or, if the task fails or is cancelled, not at all.
 */
void iso_file_writer_save (IsoFileWriter writer, gpointer widget, const char *path);
void iso_file_writer_export (IsoFileWriter writer, gpointer widget, const char *path);
