#pragma once

#include "query/ownership.h"
#include "query/source/finder.h"

/* Arcs give code that was inlined from a library's header the header's line, and don't say which
 * line called it. With addresses, the binary's debug information does. */
typedef struct IsoInlinedLines IsoInlinedLines;

/* Borrows its arguments. */
IsoInlinedLines *iso_inlined_lines_new (const IsoProfile *profile, const IsoOwnership *ownership,
                                        IsoSourceFinder *finder);
void iso_inlined_lines_free (IsoInlinedLines *lines);

/* Moves the frame to the innermost line of own code around its address, if there is one. */
void iso_inlined_lines_lift (IsoInlinedLines *lines, IsoFrame *frame);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoInlinedLines, iso_inlined_lines_free)
