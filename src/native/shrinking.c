#include "native/shrinking.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

static struct sigaction previous;
static gsize page_size;

static void
replace_lost_page (int number, siginfo_t *info, void *context)
{
  int saved_errno = errno;
  char *page = (char *) info->si_addr - (guintptr) info->si_addr % page_size;

  if (info->si_code != BUS_ADRERR ||
      mmap (page, page_size, PROT_READ | PROT_WRITE, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1,
            0) == MAP_FAILED) {
    sigaction (SIGBUS, &previous, NULL);
    (void) raise (SIGBUS);
  }
  errno = saved_errno;
}

void
iso_survive_shrinking_files (void)
{
  static gsize installed;

  if (!g_once_init_enter (&installed))
    return;
  page_size = sysconf (_SC_PAGESIZE);
  sigaction (SIGBUS,
             &(struct sigaction){ .sa_sigaction = replace_lost_page, .sa_flags = SA_SIGINFO },
             &previous);
  g_once_init_leave (&installed, 1);
}
