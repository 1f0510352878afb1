#pragma once

#include "query/source/charges.h"

/* The main cause of each hot line of own code, in a few words: "72% in pow", "destroys a cv::Mat".
 * A line's cost is its own and that of the library code that it calls. */
typedef struct IsoLineCauses IsoLineCauses;

/* Of one function's cost, or with 0 of all that share a line, as a template's instances do. Borrows
 * the analysis. This may read binaries, and block. */
IsoLineCauses *iso_line_causes_new (const IsoAnalysis *analysis, IsoFunctionId function,
                                    IsoSourceFinder *finder);
void iso_line_causes_free (IsoLineCauses *causes);

/* `shown` is the figure that the words stand beside, if that also holds the user's functions that
 * the line calls, and otherwise 0. Shares are then of that. NULL for a line with less than half of
 * it, or than a hundredth of the selected cost. A place without a line stands for its function's
 * cost that has none. */
char *iso_line_cause (const IsoLineCauses *causes, IsoOwnPlace place, IsoCost shown);

/* What a call does, if it makes, copies or destroys an object: "destroys a cv::Mat". Else NULL. */
char *iso_describe_lifetime_call (const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoLineCauses, iso_line_causes_free)
