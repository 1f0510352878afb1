#pragma once

#include "import/format.h"

/* The program that the recorded gmon.out belongs to, in the current folder. */
#define PROFILED_PROGRAM "profiled"

/* Builds it if need be, and returns its path. */
const char *profiled_program (void);

/* The paths of small files of a format: those in tests/inputs/ID, or one that is recorded into the
 * current folder. Fails the test if there is none, so a new format needs one. */
GStrv inputs_of_format (const IsoFormat *format);

GBytes *read_bytes (const char *path);

/* All that `isotherm-cli report --format json` says by any metric, for functions and threads. */
char *every_report (const IsoProfile *profile);
