#include "base/budget.h"

#include "base/clock.h"

#include <malloc.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* Asking the kernel takes some microseconds, and little can be filled between two looks. */
#define MICROSECONDS_BETWEEN_LOOKS 2000
#define SMALL_BYTES ((guint64) 1 << 20)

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

static guint64
left_of (guint64 capacity, guint64 used)
{
  return capacity - MIN (used, capacity);
}

static void
read_usage (guint64 usage[ISO_N_MEMORY_KINDS])
{
  enum { MAPPED, RESIDENT, SHARED, CODE, UNUSED, WRITABLE, N_COLUMNS };
  guint64 columns[N_COLUMNS];

  read_numbers ("/proc/self/statm", sysconf (_SC_PAGESIZE), columns, N_COLUMNS);
  usage[ISO_MEMORY_RESIDENT] = left_of (columns[RESIDENT], columns[SHARED]);
  usage[ISO_MEMORY_MAPPED] = columns[MAPPED];
  usage[ISO_MEMORY_WRITABLE] = columns[WRITABLE];
}

/* Lowers `size` to the limit of a control group, and of each one around it. Shortens `group`. */
static guint64
fit_in_group (guint64 size, const char *root, char *group, const char *file)
{
  for (char *end = group + strlen (group); end != NULL; end = strrchr (group, '/')) {
    *end = '\0';

    g_autofree char *path = g_build_filename (root, group, file, NULL);
    guint64 limit;

    read_numbers (path, 1, &limit, 1);
    size = limit > 0 ? MIN (size, limit) : size;
  }
  return size;
}

/* Of the machine, or of the container or service that the process is in. */
static guint64
memory_size (void)
{
  guint64 size = (guint64) sysconf (_SC_PHYS_PAGES) * sysconf (_SC_PAGESIZE);
  g_autofree char *groups = NULL;

  g_file_get_contents ("/proc/self/cgroup", &groups, NULL, NULL);
  for (char *rest = groups, *line; (line = strsep (&rest, "\n")) != NULL;) {
    char *first_version = strstr (line, ":memory:");

    if (g_str_has_prefix (line, "0::"))
      size = fit_in_group (size, "/sys/fs/cgroup", line + strlen ("0::"), "memory.max");
    else if (first_version != NULL)
      size = fit_in_group (size, "/sys/fs/cgroup/memory", first_version + strlen (":memory:"),
                           "memory.limit_in_bytes");
  }
  return size;
}

/* Real memory is shared with other programs, and what `ulimit` grants is not. */
void
iso_budget_init (IsoBudget *budget)
{
  const char *setting = g_getenv (ISO_BUDGET_VARIABLE);
  struct rlimit mapped, writable;
  guint64 mebibytes;

  *budget = (IsoBudget){ { G_MAXINT64, G_MAXINT64, G_MAXINT64 } };
  read_usage (budget->held_at_start);
  getrlimit (RLIMIT_AS, &mapped);
  getrlimit (RLIMIT_DATA, &writable);

  /* Each thread's own heap would claim 64 MiB of addresses, or else a page for each block. */
  if (mapped.rlim_cur != RLIM_INFINITY)
    mallopt (M_ARENA_MAX, 1);
  if (setting != NULL &&
      g_ascii_string_to_unsigned (setting, 10, 1, G_MAXUINT32, &mebibytes, NULL)) {
    budget->limits[ISO_MEMORY_RESIDENT] = mebibytes << 20;
    return;
  }

  const guint64 *held = budget->held_at_start;

  budget->limits[ISO_MEMORY_RESIDENT] = left_of (memory_size (), held[ISO_MEMORY_RESIDENT]) / 2;
  budget->limits[ISO_MEMORY_MAPPED] = left_of (mapped.rlim_cur, held[ISO_MEMORY_MAPPED]) / 4 * 3;
  budget->limits[ISO_MEMORY_WRITABLE] =
      left_of (writable.rlim_cur, held[ISO_MEMORY_WRITABLE]) / 4 * 3;
}

bool
iso_budget_allows (IsoBudget *budget, guint64 more)
{
  /* Readers ask for each record, and the exact clock would take longer than most records do. */
  gint64 now = iso_read_clock (CLOCK_MONOTONIC_COARSE) / 1000;
  guint64 usage[ISO_N_MEMORY_KINDS];

  if (now < budget->next_look && more <= SMALL_BYTES)
    return !budget->spent;
  budget->next_look = now + MICROSECONDS_BETWEEN_LOOKS;
  read_usage (usage);
  for (IsoMemoryKind kind = 0; kind < ISO_N_MEMORY_KINDS; kind++) {
    if (more >= left_of (budget->held_at_start[kind] + budget->limits[kind], usage[kind])) {
      budget->reached = budget->limits[kind];
      budget->spent = true;
    }
  }
  return !budget->spent;
}
