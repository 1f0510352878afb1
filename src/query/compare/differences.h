#pragma once

#include "query/core/analysis.h"

#define ISO_FACT_BASELINE N_ ("Baseline") /* its path */

/* As a shell gives it, where a recording ran the program to its end. A failed run's prevails. */
#define ISO_FACT_STATUS N_ ("Exit status")
#define ISO_FACT_BASELINE_STATUS N_ ("Exit status of the baseline")

/* Whether the sides are known to have ended with different statuses, so that they didn't do the
 * same job. */
bool iso_endings_differ (const IsoProfile *both);

/* What was said of a comparison's timed pairs, such as that their outputs differ. */
#define ISO_FACT_TIMING_WARNINGS N_ ("Warnings of the timing")

/* A sentence for each thing besides the code that differed between the two sides: the compiler's
 * flags, the arguments, the variables that the user set, and samples that were lost. */
GStrv iso_list_differences (const IsoAnalysis *both);

/* The words that only one of two lists has, as "-O0 → -O2 -flto"; NULL if there are none, or a list
 * is unknown. */
char *iso_describe_flag_change (const char *before, const char *after);

/* Whether two commands differ after the program's name, which may well differ between builds. */
bool iso_arguments_differ (const char *before, const char *after);
