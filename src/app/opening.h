#pragma once

#include "app/window.h"

/* Lets the window open files from the dialog, from a list of them, and from a drop anywhere. */
void iso_opening_install (IsoWindow *window);
