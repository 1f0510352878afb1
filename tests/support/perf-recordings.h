#pragma once

#include "import/load.h"
#include "support/programs.h"

/* Runs a command line, split as a shell would. Returns its output, and fails the test if it fails.
 */
char *output_of_line (const char *format, ...) G_GNUC_PRINTF (1, 2);
#define must_run_line(...) g_free (output_of_line (__VA_ARGS__))

/* Compiles a file of workloads/perf, with -O2 unless the command says otherwise. */
void compile_workload (const char *command, const char *source, const char *output);

/* Where nm lists the symbol, which is a pattern for grep. */
guint64 address_of (const char *program, const char *symbol);

/* The start of a command line that records, as whichever user this is. */
const char *perf_record (void);

/* Records into "perf.data", leaving nothing in the build-id cache, and loads that. */
IsoProfile *record_and_load (const char *arguments);

/* Fails the test if the file is refused. */
IsoProfile *load_with (const char *path, IsoLoadOptions options);

/* Where this user may not record the kernel, skips the test and returns false. */
bool can_record_kernel (void);

/* Of all metrics. */
gint64 count_samples (const IsoProfile *profile);

/* How many samples have a stack, as stack_text () gives it, that fits a pattern with "*" and "?".
 */
guint count_stacks (const IsoProfile *profile, const char *pattern);

/* The samples are those that `perf script` lists: the same threads, events, weights and frames. A
 * frame in a shared library or the kernel may have another name at perf's address. Where unwinding
 * stops early, it stops no earlier than perf's. Two unwound stacks may differ, and one more in each
 * hundred. */
void assert_equals_perf_script (const IsoProfile *profile, const char *path);

/* Each module has the self cost that `perf report` gives it, and so has each function of `program`.
 */
void assert_equals_perf_report (const IsoProfile *profile, const char *path, const char *program);
