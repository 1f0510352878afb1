#pragma once

#include "query/findings/findings.h"
#include "support/profiles.h"

#define MS G_GINT64_CONSTANT (1000000)

IsoFindings *findings_of (const IsoProfile *profile);

/* "kind share line" for each. */
char *list_findings (const IsoProfile *profile);

#define assert_findings(profile, expected)                                                         \
  do {                                                                                             \
    g_autofree char *listed = list_findings (profile);                                             \
    g_assert_cmpstr (listed, ==, expected);                                                        \
  } while (0)

/* Samples of a millisecond each, by one thread in a stack of perf script's frames. */
void add_samples (GString *script, const char *event, int period, int tid, int from, int to,
                  const char *frames);

#define add_time(script, ...) add_samples (script, "cpu-clock", MS, __VA_ARGS__)
#define OWN(name) "\t1 " name " (/home/ada/app)\n"
#define SYSTEM(name) "\t1 " name " (/usr/lib/libc.so.6)\n"
#define SPAWNED(name) OWN (name) SYSTEM ("start_thread") SYSTEM ("clone3")
#define KERNEL(name) "\tffffffff81000000 " name " ([kernel.kallsyms])\n"
#define GOMP(name) "\t1 " name " (/usr/lib/libgomp.so.1)\n"
#define WORKER GOMP ("gomp_thread_start") SYSTEM ("start_thread") SYSTEM ("clone3")
