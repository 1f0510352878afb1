#pragma once

#include "app/harness.h"

/* The X window that holds the widget. */
unsigned long x_window_of (gpointer widget);

/* With this argument, a test program is instead the other program that files are dragged from. */
#define DRAG_SOURCE_ARGUMENT "--drag-source"

G_NORETURN void run_drag_source (char **paths);
