#pragma once

#include "query/source/source-text.h"

/* For each line of `after`, from index 0, the number of the same line in `before`; 0 for a new one.
 *
 * The numbers ascend, and lines are the same if they differ at most in the space around them. */
IsoIds iso_align_lines (const IsoSourceText *before, const IsoSourceText *after);
