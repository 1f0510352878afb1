#pragma once

#include "model/vocabulary.h"

/* What a row of any table says about a function, a group of them or a call path.
 *
 * Recursion counts once per stack. What the evidence doesn't hold is ISO_UNKNOWN. */
typedef struct {
  IsoCost self;
  IsoCost total;
  IsoCost total_max; /* above `total` only inside a cycle of arcs: the truth lies between the two */
  gint64 self_samples; /* the samples behind `self`, or the spans */
  gint64 samples;      /* those behind `total` */
  gint64 calls;
} IsoFigures;

/* Whether the selection holds anything of it. */
static inline bool
iso_figures_present (const IsoFigures *figures)
{
  return figures->self != 0 || figures->total_max != 0 || figures->samples > 0 ||
         figures->calls > 0;
}
