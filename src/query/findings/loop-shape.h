#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
  ISO_LOOP_OTHER, /* which includes all that isn't understood */

  /* It goes through arrays in order with scalar arithmetic, two operations or more for each
   * element, and no round needs the one before but to add to a sum. */
  ISO_LOOP_ELEMENTWISE,

  ISO_LOOP_POLLING, /* it only reads the same memory again */
  ISO_N_LOOP_KINDS
} IsoLoopKind;

typedef struct {
  IsoLoopKind kind;
  bool sums_reals;
  guint few_rounds; /* the most that it can have, if those are too few for vectors; otherwise 0 */
} IsoLoopShape;

/* What an x86-64 loop does, from its instructions as objdump writes them in AT&T syntax. The last
 * is the jump back. */
IsoLoopShape iso_loop_shape (const char *const *instructions, gsize n);
