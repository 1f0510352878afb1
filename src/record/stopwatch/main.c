#include "record/stopwatch/report.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static int64_t
now (void)
{
  struct timespec time;

  clock_gettime (CLOCK_MONOTONIC, &time);
  return time.tv_sec * INT64_C (1000000000) + time.tv_nsec;
}

static int64_t
nanoseconds (struct timeval time)
{
  return time.tv_sec * INT64_C (1000000000) + time.tv_usec * INT64_C (1000);
}

static void
kill_group (int number)
{
  kill (0, SIGKILL);
}

/* The program has ended, and isn't reaped yet. */
static void
read_main_thread (pid_t program, IsoStopwatchReport *report)
{
  char text[100], *end;

  snprintf (text, sizeof text, "/proc/%d/schedstat", (int) program);

  FILE *file = fopen (text, "r");

  if (file == NULL)
    return;
  if (fgets (text, sizeof text, file) != NULL) {
    report->main_cpu_time = strtoll (text, &end, 10);
    report->main_starved = strtoll (end, NULL, 10);
  }
  fclose (file);
}

static void
time_program (char **argv, IsoStopwatchReport *report)
{
  int64_t start = now ();
  struct rusage usage;
  pid_t program, ended;
  siginfo_t child;

  report->start_error = posix_spawnp (&program, argv[0], NULL, NULL, argv, environ);
  if (report->start_error != 0)
    return;
  while (waitid (P_ALL, 0, &child, WEXITED | WNOWAIT) == 0 && child.si_pid != program)
    waitpid (child.si_pid, NULL, 0);
  report->elapsed = now () - start;
  read_main_thread (program, report);
  waitpid (program, &report->status, 0);
  do
    ended = waitpid (-1, NULL, WNOHANG);
  while (ended > 0);
  report->outlived = ended == 0;
  getrusage (RUSAGE_CHILDREN, &usage);
  report->cpu_time = nanoseconds (usage.ru_utime) + nanoseconds (usage.ru_stime);
  report->peak_memory = usage.ru_maxrss * INT64_C (1024);
}

int
main (int argc, char **argv)
{
  IsoStopwatchReport report = { 0 };

  for (argv++; *argv != NULL && (*argv)[strcspn (*argv, "=/")] == '='; argv++)
    putenv (*argv);
  if (*argv == NULL || fcntl (ISO_STOPWATCH_FD, F_SETFD, FD_CLOEXEC) < 0) {
    fputs ("This program times one run for “isotherm-cli bench”.\n", stderr);
    return 2;
  }
  setsid ();
  signal (SIGTERM, kill_group);
  signal (SIGINT, kill_group);
  signal (SIGPIPE, SIG_DFL);
  signal (SIGCHLD, SIG_DFL);
  prctl (PR_SET_PDEATHSIG, SIGTERM);
  prctl (PR_SET_CHILD_SUBREAPER, 1);
  time_program (argv, &report);
  return write (ISO_STOPWATCH_FD, &report, sizeof report) != sizeof report;
}
