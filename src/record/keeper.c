/* Other threads may have held any lock at the fork, so this makes only system calls. */

#include "record/keeper.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define SOCKET (ISO_KEEPER_MAX_FD + 1)
#define PATIENCE_ROUNDS 50
#define ROUND_MILLISECONDS 100

/* Until its exec, the program shares the keeper's memory, and writes here. */
typedef struct {
  IsoKeeperReport report;
  gint64 started_at;
  gint64 cpu_time_before;
} Start;

static void
send_report (const IsoKeeperReport *report)
{
  send (SOCKET, report, sizeof *report, MSG_NOSIGNAL);
}

static bool
receive_byte (void)
{
  return recv (SOCKET, &(char){ 0 }, 1, 0) == 1;
}

static void
arrange_descriptors (const IsoKeeperOrder *order)
{
  int moved[SOCKET + 1];

  for (int fd = 0; fd <= SOCKET; fd++)
    moved[fd] = fcntl (fd == SOCKET ? order->socket : order->fds[fd], F_DUPFD, SOCKET + 1);
  for (int fd = 0; fd <= SOCKET; fd++) {
    if (moved[fd] >= 0)
      dup3 (moved[fd], fd, fd == SOCKET ? O_CLOEXEC : 0);
    else
      close (fd);
  }
  closefrom (SOCKET + 1);
}

/* We ignore SIGPIPE for reasons of our own, and that would be inherited. */
static void
reset_signals (void)
{
  for (int number = 1; number < NSIG; number++) {
    struct sigaction action;

    if (sigaction (number, NULL, &action) == 0 &&
        (action.sa_handler != SIG_IGN || number == SIGPIPE || number == SIGCHLD))
      signal (number, SIG_DFL);
  }
}

G_NORETURN G_GNUC_NO_INLINE static void
become_program (const IsoKeeperOrder *order, Start *start)
{
  if (order->own_session)
    setsid ();
  prctl (PR_SET_PDEATHSIG, SIGTERM);
  start->report.pid = getpid ();
  send_report (&start->report);
  if (receive_byte () && (order->folder == NULL || chdir (order->folder) == 0)) {
    environ = order->environment;
    start->cpu_time_before = iso_read_clock (CLOCK_PROCESS_CPUTIME_ID);
    start->started_at = iso_read_clock (CLOCK_MONOTONIC);
    sigprocmask (SIG_SETMASK, &order->signal_mask, NULL);
    execvp (order->argv[0], order->argv);
  }
  start->report.failure = errno;
  _exit (127);
}

/* After a fork (), its exec would take the time to unmap a copy of the whole window. */
static void
start_program (const IsoKeeperOrder *order, Start *start)
{
  /* NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
  pid_t pid = vfork ();

  if (pid == 0)
    become_program (order, start);
  /* NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
  if (pid < 0)
    _exit (1);
}

/* The kernel counts the memory that a process had before its exec too, which was ours. */
static void
report_end (Start *start, int status)
{
  IsoKeeperReport *report = &start->report;
  struct rusage own, used;

  report->status = status;
  report->elapsed = iso_read_clock (CLOCK_MONOTONIC) - start->started_at;
  getrusage (RUSAGE_SELF, &own);
  getrusage (RUSAGE_CHILDREN, &used);
  report->cpu_time =
      (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * G_GINT64_CONSTANT (1000000000) +
      (used.ru_utime.tv_usec + used.ru_stime.tv_usec) * 1000 - start->cpu_time_before;
  report->peak_memory = used.ru_maxrss > own.ru_maxrss + 512 ? used.ru_maxrss * 1024 : 0;
  send_report (report);
}

/* Returns whether there are any children left. */
static bool
reap (Start *start)
{
  int status;
  pid_t pid;

  while ((pid = waitpid (-1, &status, WNOHANG)) > 0) {
    if (pid == start->report.pid)
      report_end (start, status);
  }
  return pid == 0;
}

static void
signal_children (int number)
{
  char list[4096];
  int fd = open ("/proc/thread-self/children", O_RDONLY);
  gssize length = read (fd, list, sizeof list);
  pid_t pid = 0;

  close (fd);
  for (gssize i = 0; i < length; i++) {
    if (list[i] == ' ' && pid > 0)
      kill (pid, number);
    pid = list[i] != ' ' ? pid * 10 + (list[i] - '0') : 0;
  }
}

/* As each ends, its own children become the keeper's. */
static void
end_children (Start *start)
{
  for (int round = 0; round < 2 * PATIENCE_ROUNDS && reap (start); round++) {
    if (round >= PATIENCE_ROUNDS || round % 10 == 0)
      signal_children (round < PATIENCE_ROUNDS ? SIGTERM : SIGKILL);
    poll (NULL, 0, ROUND_MILLISECONDS);
  }
}

void
iso_keeper_run (const IsoKeeperOrder *order)
{
  static Start start;
  struct signalfd_siginfo signalled;
  sigset_t child_ended;

  prctl (PR_SET_CHILD_SUBREAPER, 1);
  prctl (PR_SET_NAME, "isotherm-keeper");
  reset_signals ();
  arrange_descriptors (order);
  start_program (order, &start);
  for (int fd = 0; fd < SOCKET; fd++)
    close (fd);
  send_report (&start.report);
  sigemptyset (&child_ended);
  sigaddset (&child_ended, SIGCHLD);

  struct pollfd fds[] = { { SOCKET, POLLIN },
                          { signalfd (-1, &child_ended, SFD_NONBLOCK), POLLIN } };

  while (fds[0].revents == 0) {
    while (read (fds[1].fd, &signalled, sizeof signalled) > 0)
      ;
    reap (&start);
    poll (fds, G_N_ELEMENTS (fds), -1);
  }
  if (!receive_byte ())
    end_children (&start);
  _exit (0);
}
