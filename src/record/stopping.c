#include "record/stopping.h"

#include "base/sandbox.h"
#include "base/text.h"
#include "record/scratch.h"

#include <glib/gi18n.h>

#define PATIENCE_SECONDS 5
#define WATCH_MILLISECONDS 10

static bool
has_stream (GPid pid, int fd, const char *part_of_path)
{
  g_autofree char *link = g_strdup_printf ("/proc/%d/fd/%d", pid, fd);
  g_autofree char *path = g_file_read_link (link, NULL);

  return path != NULL && strstr (path, part_of_path) != NULL;
}

/* Whether it is the recorder's own, and finishes the file once the program has ended. heaptrack is
 * a script, with one process that reads from the program and one that compresses. */
static bool
finishes_file (const IsoExecution *run, const IsoChildProcess *child, GPid pid)
{
  if (iso_is_sandboxed () || run->recipe == NULL)
    return false;
  if (run->recipe->tool != ISO_TOOL_HEAP)
    return run->perf == ISO_PERF_INVOKED && pid == child->report.pid;
  return pid == child->report.pid || has_stream (pid, STDIN_FILENO, "/heaptrack_fifo") ||
         has_stream (pid, STDOUT_FILENO, iso_path_last_part (run->scratch));
}

/* Returns how many got it. */
static gsize
signal_all (const IsoExecution *run, const IsoChildProcess *child, int number, bool recorder_too)
{
  g_auto (IsoIds) pids = iso_child_process_list (child);
  gsize n = 0;

  for (gsize i = 0; i < pids.len; i++) {
    GPid pid = (GPid) pids.data[i];

    n += (recorder_too || !finishes_file (run, child, pid)) && kill (pid, number) == 0;
  }
  return n;
}

static bool
is_out_of_time (const IsoExecution *run, gint64 *since, guint64 *written)
{
  guint64 size = run->scratch != NULL ? iso_scratch_size (run->scratch) : 0;
  gint64 now = g_get_monotonic_time ();

  /* Valgrind can take long to write its counts. */
  if (size > *written && run->recipe != NULL && iso_recipe_uses_valgrind (run->recipe))
    *since = now;
  *written = size;
  return (run->end != ISO_ENDED_BY_USER || run->controls->unattended) &&
         now - *since >= PATIENCE_SECONDS * G_TIME_SPAN_SECOND;
}

void
iso_execution_stop_child (IsoExecution *run, IsoChildProcess *child)
{
  /* Valgrind writes nothing after SIGKILL, but does after a signal that programs don't think of. */
  int last_word = run->recipe != NULL && iso_recipe_uses_valgrind (run->recipe) ? SIGPWR : SIGKILL;
  gint64 since = g_get_monotonic_time ();
  guint64 written = 0;
  int number = 0;

  /* perf takes it as a request to finish, whereas heaptrack would lose all. */
  signal_all (run, child, SIGTERM, run->perf == ISO_PERF_INVOKED);
  while (iso_child_process_watch (child, WATCH_MILLISECONDS, run->listener->output,
                                  run->listener->context) ||
         signal_all (run, child, 0, true) > 0) {
    if (is_out_of_time (run, &since, &written) || run->controls->stops > (number == 0 ? 1 : 2)) {
      if (number == 0 && run->controls->stops <= 1)
        iso_listener_say (run->listener,
                          _ ("The program was asked to end %d seconds ago, and is now killed."),
                          PATIENCE_SECONDS);
      number = number == 0 ? last_word : SIGKILL;
      since = g_get_monotonic_time ();
      run->killed |= signal_all (run, child, number, false) > 0;
    } else if (number == SIGKILL) {
      signal_all (run, child, number, false);
    }
  }
}
