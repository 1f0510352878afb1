#pragma once

#include <glib.h>
#include <stdbool.h>

/* A private, hidden folder for what a tool writes. It is given by its absolute path. */

/* It counts as in use until `lock`, a descriptor, is closed. */
char *iso_workspace_new (const char *parent, int *lock, GError **error);

/* Removes the workspaces in a folder that nobody uses, such as a crash leaves. */
void iso_workspace_sweep (const char *parent);

/* The paths of the files in any folder that end in `suffix`, in the order in which numbers in their
 * names ascend. */
GPtrArray *iso_list_files (const char *folder, const char *suffix);

/* 0 if there is no such file. */
guint64 iso_file_size (const char *path);

guint64 iso_workspace_size (const char *workspace);
void iso_workspace_empty (const char *workspace);
void iso_workspace_remove (const char *workspace);

/* Moves `main_file` to `path`, and the thread files of a trace to its side. */
bool iso_workspace_deliver (const char *workspace, const char *main_file, const char *path,
                            GError **error);
