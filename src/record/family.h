#pragma once

#include "base/vector.h"

/* The ids of a running process and of its descendants, orphans included.
 *
 * Only a living parent lists its children, so a family has to be followed while it runs. */
typedef IsoIds IsoFamily;

/* The children of all of a process's threads. */
IsoIds iso_list_children (GPid pid);

/* Adds the members' new children, and drops those that have ended. */
void iso_family_follow (IsoFamily *family);

/* Drops the members that may not be signalled. */
void iso_family_signal (IsoFamily *family, int number);
