#pragma once

#include <glib.h>
#include <stdbool.h>

/* Where our standard input stands. Runs share it, and their mean is of one job only if each finds
 * it as the first did. */
typedef struct {
  goffset offset; /* -1 unless it is a file */
  int n_waiting;  /* bytes in a pipe */
  bool closed;    /* by the pipe's writer */
} IsoInputMark;

IsoInputMark iso_input_mark (void);

/* Goes back to the mark. Fails for a pipe that has been read since and will get no more. */
bool iso_input_rewind (IsoInputMark mark, GError **error);
