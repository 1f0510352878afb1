#include "base/budget.h"

#include <malloc.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

/* Asking the kernel takes some microseconds, and little can be filled between two looks. */
#define MICROSECONDS_BETWEEN_LOOKS 2000
#define SMALL_BYTES ((guint64) 1 << 20)

/* The columns of /proc/self/statm. */
enum { MAPPED, RESIDENT, SHARED, CODE, UNUSED, WRITABLE, N_COLUMNS };

/* Leaves zeros for those that the file lacks. */
static void
read_numbers (const char *path, guint64 unit, guint64 *numbers, gsize n)
{
  g_autofree char *text = NULL;

  g_file_get_contents (path, &text, NULL, NULL);

  char *rest = text;

  for (gsize i = 0; i < n; i++)
    numbers[i] = text != NULL ? g_ascii_strtoull (rest, &rest, 10) * unit : 0;
}

static void
read_usage (guint64 usage[N_COLUMNS])
{
  read_numbers ("/proc/self/statm", sysconf (_SC_PAGESIZE), usage, N_COLUMNS);
}

static guint64
left_of (guint64 capacity, guint64 used)
{
  return capacity - MIN (used, capacity);
}

/* Real memory is shared with other programs, and what `ulimit` grants is not. */
static guint64
share_of_memory (const guint64 usage[N_COLUMNS])
{
  guint64 machine = (guint64) sysconf (_SC_PHYS_PAGES) * sysconf (_SC_PAGESIZE), container;
  struct rlimit mapped, writable;

  read_numbers ("/sys/fs/cgroup/memory.max", 1, &container, 1);
  getrlimit (RLIMIT_AS, &mapped);
  getrlimit (RLIMIT_DATA, &writable);

  /* Each thread's own heap would claim 64 MiB of addresses, or failing that a page for each block.
   */
  if (mapped.rlim_cur != RLIM_INFINITY)
    mallopt (M_ARENA_MAX, 1);

  guint64 real =
      left_of (container > 0 ? MIN (container, machine) : machine, usage[RESIDENT] - usage[SHARED]);
  guint64 granted =
      MIN (left_of (mapped.rlim_cur, usage[MAPPED]), left_of (writable.rlim_cur, usage[WRITABLE]));

  return MIN (real / 2, granted / 4 * 3);
}

void
iso_budget_init (IsoBudget *budget)
{
  const char *setting = g_getenv (ISO_BUDGET_VARIABLE);
  guint64 usage[N_COLUMNS], mebibytes;

  read_usage (usage);
  *budget = (IsoBudget){ share_of_memory (usage), usage[WRITABLE] };
  if (setting != NULL && g_ascii_string_to_unsigned (setting, 10, 1, G_MAXUINT32, &mebibytes, NULL))
    budget->limit = mebibytes << 20;
}

/* Readers ask for each record, and the exact clock would take longer than most records do. */
static gint64
coarse_microseconds (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC_COARSE, &now);
  return now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000;
}

bool
iso_budget_allows (IsoBudget *budget, guint64 more)
{
  gint64 now = coarse_microseconds ();
  guint64 usage[N_COLUMNS];

  if (now >= budget->next_look || more > SMALL_BYTES) {
    budget->next_look = now + MICROSECONDS_BETWEEN_LOOKS;
    read_usage (usage);
    if (more >= left_of (budget->held_at_start + budget->limit, usage[WRITABLE]))
      budget->spent = true;
  }
  return !budget->spent;
}
