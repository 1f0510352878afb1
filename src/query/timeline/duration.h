#pragma once

#include "query/analyse.h"

/* How long the selection lasts, as a mean of its runs: the part of its range in which some thread
 * is in its region. Unknown without times. */
IsoValue iso_measure_duration (const IsoAnalysis *analysis);
