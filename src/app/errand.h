#pragma once

#include "app/worker.h"

#include <gtk/gtk.h>

/* Work that the user asked for and waits for. */
typedef struct {
  const char *title;   /* untranslated, like `failure` */
  const char *failure; /* the heading of its error */
  IsoWork work;        /* its owner is the widget, and `done` hears only of success */
} IsoErrand;

/* Runs it once, taking over the input. If that takes a while, a dialog shows its progress and can
 * cancel it. It ends with the widget, or when that starts another. */
void iso_errand_run (const IsoErrand *errand, gpointer widget, gpointer input);
