#include "base/child.h"

#include "base/error.h"
#include "base/limits.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define MAX_COMPLAINT_BYTES 2000
#define N_STREAMS 3

/* The child's standard streams are files in memory and not pipes. So the kernel can stop one that
 * writes without end, and one that dies before it has read its input breaks nothing. */
static void
set_limits (gpointer unused)
{
  alarm (ISO_MAX_CHILD_SECONDS);
  setrlimit (RLIMIT_FSIZE, &(struct rlimit){ ISO_MAX_CHILD_OUTPUT, ISO_MAX_CHILD_OUTPUT });
  setrlimit (RLIMIT_CORE, &(struct rlimit){ 0 });
}

static GBytes *
explain_failure (const char *program, int complaint, GError **error)
{
  char start[MAX_COMPLAINT_BYTES];
  gssize length = pread (complaint, start, sizeof start, 0);
  g_autofree char *said =
      length > 0 ? g_utf8_make_valid (start, length) : g_strdup (_ ("it gave no reason"));

  iso_fail (error, ISO_ERROR_FAILED, _ ("%s failed: %s"), program, g_strstrip (said));
  return NULL;
}

static GBytes *
collect (GSubprocess *child, const char *program, const int *streams, GError **error)
{
  g_autoptr (GMappedFile) output = g_mapped_file_new_from_fd (streams[STDOUT_FILENO], FALSE, error);

  if (output == NULL)
    return NULL;
  if (g_mapped_file_get_length (output) >= ISO_MAX_CHILD_OUTPUT) {
    iso_fail (error, ISO_ERROR_LIMIT, _ ("%s wrote more than the limit of %zu MiB"), program,
              ISO_MAX_CHILD_OUTPUT >> 20);
    return NULL;
  }
  if (g_subprocess_get_if_signaled (child) && g_subprocess_get_term_sig (child) == SIGALRM) {
    iso_fail (error, ISO_ERROR_LIMIT, _ ("%s took longer than the limit of %d s"), program,
              ISO_MAX_CHILD_SECONDS);
    return NULL;
  }
  return g_subprocess_get_successful (child)
             ? g_mapped_file_get_bytes (output)
             : explain_failure (program, streams[STDERR_FILENO], error);
}

GBytes *
iso_child_run (const char *const *argv, GBytes *input, GCancellable *cancellable, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_NONE);
  int streams[N_STREAMS];
  bool ready = true;

  for (int i = 0; i < N_STREAMS; i++)
    ready &= (streams[i] = memfd_create ("child", MFD_CLOEXEC)) >= 0;
  g_subprocess_launcher_take_stdin_fd (launcher, streams[STDIN_FILENO]);
  g_subprocess_launcher_take_stdout_fd (launcher, streams[STDOUT_FILENO]);
  g_subprocess_launcher_take_stderr_fd (launcher, streams[STDERR_FILENO]);
  g_subprocess_launcher_set_child_setup (launcher, set_limits, NULL, NULL);
  if (!ready || (input != NULL && pwrite (streams[STDIN_FILENO], g_bytes_get_data (input, NULL),
                                          g_bytes_get_size (input), 0) < 0)) {
    iso_fail (error, ISO_ERROR_FAILED, _ ("%s failed: %s"), argv[0], g_strerror (errno));
    return NULL;
  }

  g_autoptr (GSubprocess) child = g_subprocess_launcher_spawnv (launcher, argv, error);

  if (child == NULL)
    return NULL;
  if (!g_subprocess_wait (child, cancellable, error)) {
    g_subprocess_force_exit (child);
    return NULL;
  }
  return collect (child, argv[0], streams, error);
}
