#pragma once

#include "query/compare/verdict.h"

/* A verdict for people. The texts are plain, and may hold names from the profile. */

/* "12.5× faster", or "2.10× faster, using the same CPU time". */
char *iso_verdict_outcome (const IsoVerdict *verdict, const IsoAnalysis *analysis);

/* "2.49 s → 199 ms of CPU time; countInliers went from 2.41 s to 113 ms" */
char *iso_verdict_figures (const IsoVerdict *verdict, const IsoAnalysis *analysis);

/* The two together. */
char *iso_verdict_headline (const IsoVerdict *verdict, const IsoAnalysis *analysis);

/* Why it must be read with care; NULL if the noise is known and it is a verdict on speed. */
char *iso_verdict_caveat (const IsoVerdict *verdict);

/* What moved elapsed time and no function's cost: waits, or work that changed threads. NULL if
 * neither did. */
char *iso_verdict_waiting (const IsoVerdict *verdict);

/* How sure it is, the elapsed times, what it allows for, and what else differed between the sides.
 */
char *iso_verdict_details (const IsoVerdict *verdict, const IsoAnalysis *analysis);
