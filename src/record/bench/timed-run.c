#include "record/bench/timed-run.h"

#include "base/error.h"
#include "base/installation.h"
#include "base/sandbox.h"
#include "record/child-process.h"
#include "record/stopwatch/report.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <sys/wait.h>
#include <xxhash.h>

#define WATCH_MILLISECONDS 50
#define PIPE_BYTES 65536
#define QUOTED_BYTES 300

/* A thread with this part of the CPU time did the work alone. */
#define SERIAL_SHARE 0.95

enum { REPORT, OUTPUT, ERRORS, N_PIPES };

typedef struct {
  GPid pid;
  struct pollfd pipes[N_PIPES];
  IsoStopwatchReport report;
  bool reported;
  XXH3_state_t *hash;
  const char *own_path;
  GString *unhashed;  /* the end of its output, where that path may begin */
  GString *complaint; /* the end of its standard error */
} Child;

static GStrv
make_argv (const IsoTimedRun *run)
{
  const IsoRecipe *recipe = run->recipe;
  g_autoptr (GStrvBuilder) argv = g_strv_builder_new ();
  g_autofree char *stopwatch = iso_host_library_path ("src/record/stopwatch", "isotherm-stopwatch");
  g_autofree char *padding = g_strdup_printf ("ISOTHERM_PADDING=%*s", run->padding, "");
  g_autofree char *folder =
      g_canonicalize_filename (recipe->folder != NULL ? recipe->folder : ".", NULL);
  g_autofree char *directory = g_strconcat ("--directory=", folder, NULL);

  if (iso_is_sandboxed ())
    g_strv_builder_add_many (argv, "flatpak-spawn", "--host", "--watch-bus",
                             "--forward-fd=" G_STRINGIFY (ISO_STOPWATCH_FD), directory, NULL);
  if (recipe->cpus != NULL)
    g_strv_builder_add_many (argv, "taskset", "--cpu-list", recipe->cpus, NULL);
  g_strv_builder_add_many (argv, stopwatch, padding, NULL);
  if (recipe->environment != NULL)
    g_strv_builder_addv (argv, (const char **) recipe->environment);
  g_strv_builder_addv (argv, (const char **) recipe->command);
  return g_strv_builder_end (argv);
}

static bool
start (Child *child, const IsoTimedRun *run, GError **error)
{
  g_auto (GStrv) argv = make_argv (run);
  GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH | G_SPAWN_CLOEXEC_PIPES |
                      (run->hashes_output ? 0 : G_SPAWN_STDOUT_TO_DEV_NULL) |
                      (run->shares_input ? G_SPAWN_CHILD_INHERITS_STDIN : 0);
  int ends[2];

  if (!g_unix_open_pipe (ends, FD_CLOEXEC, error))
    return false;
  if (run->shares_input)
    lseek (STDIN_FILENO, 0, SEEK_SET);
  child->pipes[REPORT].fd = ends[0];

  bool started = g_spawn_async_with_pipes_and_fds (
      iso_is_sandboxed () ? NULL : run->recipe->folder, (const char *const *) argv, NULL, flags,
      NULL, NULL, -1, -1, -1, &ends[1], &(int){ ISO_STOPWATCH_FD }, 1, &child->pid, NULL,
      run->hashes_output ? &child->pipes[OUTPUT].fd : NULL, &child->pipes[ERRORS].fd, error);

  close (ends[1]);
  return started;
}

static void
close_pipe (struct pollfd *pipe)
{
  if (pipe->fd >= 0)
    close (pipe->fd);
  pipe->fd = -1;
}

static void
hash_output (Child *child, const char *bytes, gsize length)
{
  GString *text = g_string_append_len (child->unhashed, bytes, (gssize) length);
  gsize skipped = child->own_path != NULL ? strlen (child->own_path) : 0;
  const char *at = text->str, *end = at + text->len, *found;

  while (skipped > 0 && (found = memmem (at, end - at, child->own_path, skipped)) != NULL) {
    XXH3_64bits_update (child->hash, at, found - at);
    at = found + skipped;
  }

  gsize held = MIN (skipped, (gsize) (end - at));

  XXH3_64bits_update (child->hash, at, end - at - held);
  g_string_erase (text, 0, (gssize) (text->len - held));
}

static void
read_pipes (Child *child, int milliseconds)
{
  char bytes[PIPE_BYTES];

  if (poll (child->pipes, N_PIPES, milliseconds) <= 0)
    return;
  for (int i = 0; i < N_PIPES; i++) {
    if (child->pipes[i].revents == 0)
      continue;

    gssize length = read (child->pipes[i].fd, bytes, sizeof bytes);

    if (i == REPORT && length == sizeof child->report) {
      memcpy (&child->report, bytes, length);
      child->reported = true;
    } else if (i == OUTPUT && length > 0) {
      hash_output (child, bytes, length);
    } else if (i == ERRORS && length > 0) {
      g_string_append_len (child->complaint, bytes, length);
      g_string_erase (child->complaint, 0, MAX ((gssize) child->complaint->len - QUOTED_BYTES, 0));
    }
    if (i == REPORT || length <= 0)
      close_pipe (&child->pipes[i]);
  }
}

/* Returns how the stopwatch itself ended. */
static int
watch (Child *child, IsoTimedRun *run)
{
  int status = 0;

  run->end = ISO_ENDED_BY_ITSELF;
  while (child->pipes[REPORT].fd >= 0) {
    read_pipes (child, WATCH_MILLISECONDS);
    if (child->reported || run->end != ISO_ENDED_BY_ITSELF)
      continue;
    if (run->controls->stops > 0)
      run->end = ISO_ENDED_BY_USER;
    else if (g_get_monotonic_time () > run->deadline)
      run->end = ISO_ENDED_BY_TIME;
    if (run->end != ISO_ENDED_BY_ITSELF)
      kill (child->pid, SIGTERM);
  }

  /* One read empties a pipe. Whatever outlives the program may hold it open. */
  read_pipes (child, 0);
  while (waitpid (child->pid, &status, 0) < 0 && errno == EINTR)
    ;
  return status;
}

static bool
take_report (const Child *child, int stopwatch_status, IsoTimedRun *run, GError **error)
{
  const IsoStopwatchReport *report = &child->report;

  if (report->start_error != 0)
    return iso_fail (error, ISO_ERROR_FAILED, _ ("it can’t be started: %s"),
                     g_strerror (report->start_error));
  if (!child->reported || report->status != 0) {
    g_autofree char *status =
        iso_describe_status (child->reported ? report->status : stopwatch_status);
    g_autofree char *said =
        g_strstrip (g_utf8_make_valid (child->complaint->str, (gssize) child->complaint->len));
    const char *last_line = strrchr (said, '\n');

    return iso_fail (error, ISO_ERROR_FAILED,
                     *said != '\0' ? _ ("it ended with %s, saying “%s”") : _ ("it ended with %s"),
                     status, last_line != NULL ? last_line + 1 : said);
  }
  bool serial = (double) report->main_cpu_time >= SERIAL_SHARE * (double) report->cpu_time;

  run->timing =
      (IsoTiming){ report->elapsed, report->cpu_time, report->peak_memory,
                   serial ? MAX (report->elapsed - report->main_starved, report->main_cpu_time)
                          : ISO_UNKNOWN };
  XXH3_64bits_update (child->hash, child->unhashed->str, child->unhashed->len);
  run->output_hash = XXH3_64bits_digest (child->hash);
  run->outlived = report->outlived;
  return true;
}

bool
iso_timed_run (IsoTimedRun *run, GError **error)
{
  g_autoptr (GString) complaint = g_string_new (NULL), unhashed = g_string_new (NULL);
  Child child = { .pipes = { { -1, POLLIN }, { -1, POLLIN }, { -1, POLLIN } },
                  .hash = XXH3_createState (),
                  .own_path = run->own_path,
                  .unhashed = unhashed,
                  .complaint = complaint };
  bool done = start (&child, run, error);

  XXH3_64bits_reset (child.hash);
  if (done) {
    int status = watch (&child, run);

    done = run->end != ISO_ENDED_BY_ITSELF || take_report (&child, status, run, error);
  }
  for (int i = 0; i < N_PIPES; i++)
    close_pipe (&child.pipes[i]);
  XXH3_freeState (child.hash);
  return done;
}
