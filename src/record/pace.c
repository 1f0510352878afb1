#include "record/pace.h"

#include "base/clock.h"

#include <time.h>

/* Saved profiles hold these loops' times, so changing them makes old baselines look like drift. */
#define ARITHMETIC_STEPS 2000000
#define MEMORY_STEPS 1500000
#define TABLE_BITS 21

/* Several chains at once, so that it feels a core that is shared. */
static void
do_arithmetic (void)
{
  guint64 a = 1, b = 2, c = 3, d = 4;

  for (int i = 0; i < ARITHMETIC_STEPS; i++) {
    a = a * 6364136223846793005u + 1;
    b ^= a >> 7;
    c += b << 3;
    d = (d ^ c) + (d >> 5);
  }
  G_GNUC_UNUSED volatile guint64 kept = d;
}

static void
use_memory (volatile guint32 *table)
{
  guint32 random = 1;

  for (int i = 0; i < MEMORY_STEPS; i++) {
    random = random * 1664525 + 1013904223;
    table[random >> (32 - TABLE_BITS)]++;
  }
}

void
iso_pace_try (IsoPace *pace)
{
  g_autofree guint32 *table = g_new (guint32, 1 << TABLE_BITS);

  /* Page faults are no part of what is timed. */
  memset (table, 1, sizeof *table << TABLE_BITS);

  gint64 began = g_get_monotonic_time ();
  IsoTime start = iso_read_clock (CLOCK_THREAD_CPUTIME_ID);

  use_memory (table);

  IsoTime middle = iso_read_clock (CLOCK_THREAD_CPUTIME_ID);

  do_arithmetic ();
  pace->memory += middle - start;
  pace->arithmetic += iso_read_clock (CLOCK_THREAD_CPUTIME_ID) - middle;
  pace->elapsed += (g_get_monotonic_time () - began) * 1000;
  pace->n_trials++;
}

void
iso_pace_note (const IsoPace *pace, IsoProfile *profile)
{
  for (IsoRunId id = 0; pace->n_trials > 0 && id < profile->runs.len; id++) {
    profile->runs.data[id].arithmetic_pace = pace->arithmetic / pace->n_trials;
    profile->runs.data[id].memory_pace = pace->memory / pace->n_trials;
    profile->runs.data[id].pace_elapsed = pace->elapsed / pace->n_trials;
  }
}
