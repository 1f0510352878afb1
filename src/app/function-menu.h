#pragma once

#include "app/session.h"

/* Pops up the menu of the session's selected function at a point of `widget`.
 *
 * Its keys work in every view that leaves them alone: S, E, F, M, D, L, R, Ctrl+C, Ctrl+Shift+C,
 * and Menu or Shift+F10 for the menu itself. */
void iso_function_menu_popup (GtkWidget *widget, double x, double y);
