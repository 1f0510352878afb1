#include "record/process.h"

#include "base/error.h"
#include "base/sandbox.h"
#include "record/family.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#define WATCH_MILLISECONDS 10
#define PIPE_BYTES 65536

static GStrv
host_argv (const IsoInvocation *invocation, bool controlled)
{
  g_autoptr (GStrvBuilder) argv = g_strv_builder_new ();
  g_autofree char *folder =
      g_canonicalize_filename (invocation->folder != NULL ? invocation->folder : ".", NULL);

  g_strv_builder_add_many (argv, "flatpak-spawn", "--host", "--watch-bus", NULL);
  if (controlled)
    g_strv_builder_add (argv, "--forward-fd=" G_STRINGIFY (ISO_CONTROL_FD));

  g_autofree char *directory = g_strconcat ("--directory=", folder, NULL);

  g_strv_builder_add_many (argv, directory, "env", NULL);
  g_strv_builder_addv (argv, (const char **) invocation->environment);
  g_strv_builder_addv (argv, (const char **) invocation->argv);
  return g_strv_builder_end (argv);
}

static GStrv
environment_of (const IsoInvocation *invocation)
{
  GStrv environment = g_get_environ ();

  for (char **entry = invocation->environment; *entry != NULL; entry++) {
    g_auto (GStrv) parts = g_strsplit (*entry, "=", 2);

    environment = g_environ_setenv (environment, parts[0], parts[1], TRUE);
  }
  return environment;
}

static void
set_up_child (gpointer data)
{
  const IsoProcess *process = data;

  if (process->grouped)
    setsid ();
  prctl (PR_SET_PDEATHSIG, SIGTERM);

  /* GLib's sockets have this process ignore it, and that would be inherited. */
  signal (SIGPIPE, SIG_DFL);
}

bool
iso_process_start (IsoProcess *process, const IsoInvocation *invocation, IsoStreams streams,
                   int control, GError **error)
{
  bool on_host = iso_is_sandboxed (), captured = streams == ISO_STREAMS_CAPTURED;
  g_auto (GStrv) argv =
      on_host ? host_argv (invocation, control >= 0) : g_strdupv (invocation->argv);
  g_auto (GStrv) environment = on_host ? g_get_environ () : environment_of (invocation);
  GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH_FROM_ENVP |
                      (captured ? 0 : G_SPAWN_CHILD_INHERITS_STDIN);
  int ends[2] = { -1, -1 };

  if (captured && !g_unix_open_pipe (ends, FD_CLOEXEC, error))
    return false;

  /* GLib closes in the child the descriptor that it makes standard output from. */
  if (streams == ISO_STREAMS_DIVERTED)
    ends[1] = fcntl (STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  *process = (IsoProcess){ .output = ends[0], .grouped = captured };

  bool started = g_spawn_async_with_pipes_and_fds (
      on_host ? NULL : invocation->folder, (const char *const *) argv,
      (const char *const *) environment, flags, set_up_child, process, -1, ends[1],
      captured ? ends[1] : -1, &control, &(int){ ISO_CONTROL_FD }, control >= 0, &process->pid,
      NULL, NULL, NULL, error);

  if (ends[1] >= 0)
    close (ends[1]);
  if (captured && !started)
    close (ends[0]);
  return started;
}

static void
close_output (IsoProcess *process)
{
  if (process->output >= 0)
    close (process->output);
  process->output = -1;
}

bool
iso_process_watch (IsoProcess *process, IsoOutputFunc func, void *context)
{
  bool running = waitpid (process->pid, &process->status, WNOHANG) == 0;
  struct pollfd output = { process->output, POLLIN };

  /* One read empties the pipe. Whatever outlives the program may hold it open, so its end is not
   * waited for. */
  if (poll (&output, 1, running ? WATCH_MILLISECONDS : 0) > 0) {
    char bytes[PIPE_BYTES];
    gssize length = read (process->output, bytes, sizeof bytes);

    if (length > 0)
      func (context, bytes, length);
    else
      close_output (process);
  }
  if (!running)
    close_output (process);
  return running;
}

void
iso_process_signal (const IsoProcess *process, int number)
{
  kill (process->grouped ? -process->pid : process->pid, number);
}

GPid
iso_process_child (const IsoProcess *process)
{
  g_auto (IsoIds) children = iso_list_children (process->pid);

  return children.len > 0 ? (GPid) children.data[0] : 0;
}

char *
iso_describe_status (int status)
{
  if (WIFSIGNALED (status))
    return g_strdup_printf (_ ("signal %d (%s)"), WTERMSIG (status),
                            g_strsignal (WTERMSIG (status)));
  return g_strdup_printf (_ ("exit status %d"), WEXITSTATUS (status));
}
