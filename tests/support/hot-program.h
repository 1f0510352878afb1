#pragma once

#include "support/programs.h"

/* A small C program to record: hot.c, and a header of a "library" in a system-like folder.
 *
 * Each line of hot.c ends in a comment that holds "@" and its number. It takes a number of rounds,
 * and a million of them run for some 20 ms. */

#define HOT_LINE 14 /* in `wave`, and calls sin () */
#define HOT_TEXT "sum += sin (i * 1.7);"
#define HEADER_LINE 15    /* in `wave`, and calls the header's inline function */
#define HELPER_LINE 6     /* in `scale`, which is inlined into `wave` and `fib` */
#define RECURSIVE_LINE 22 /* in `fib` */
#define CALL_LINE 28      /* in `main`, and calls `wave` */

#define TWO_NEW_LINES "/* new */\n/* lines */\n"

/* Writes the sources into the current folder, with `preamble` in front of hot.c. */
void write_hot_program (const char *preamble);

/* Builds ./hot. The flags are separated by spaces. */
void build_hot_program (const char *compiler, const char *flags);

/* Writes hot.callgrind, with addresses and jumps. */
void record_hot_program (void);

/* Makes a new, empty folder in the test's, and moves there. */
void enter_new_folder (void);

/* All of the above in a new folder, with -O2. The second writes perf.data instead. */
void start_with_callgrind (void);
void start_with_perf (const char *compiler);
