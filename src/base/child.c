#include "base/child.h"

#include "base/error.h"

#include <glib/gi18n.h>
#include <signal.h>

GBytes *
iso_child_run (const char *const *argv, GBytes *input, GCancellable *cancellable, GError **error)
{
  GSubprocessFlags flags = G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE |
                           (input != NULL ? G_SUBPROCESS_FLAGS_STDIN_PIPE : 0);
  g_autoptr (GSubprocess) child = g_subprocess_newv (argv, flags, error);
  g_autoptr (GBytes) output = NULL;
  g_autoptr (GBytes) complaint = NULL;

  if (child == NULL)
    return NULL;

  /* A child that dies before it has read its input must not take us with it. */
  signal (SIGPIPE, SIG_IGN);
  if (!g_subprocess_communicate (child, input, cancellable, &output, &complaint, error)) {
    g_subprocess_force_exit (child);
    g_prefix_error (error, "%s: ", argv[0]);
    return NULL;
  }
  if (!g_subprocess_get_successful (child)) {
    gsize length;
    const char *bytes = g_bytes_get_data (complaint, &length);
    g_autofree char *said = length > 0 ? g_utf8_make_valid (bytes, (gssize) length)
                                       : g_strdup (_ ("it gave no reason"));

    iso_fail (error, ISO_ERROR_FAILED, _ ("%s failed: %s"), argv[0], g_strstrip (said));
    return NULL;
  }
  return g_steal_pointer (&output);
}
