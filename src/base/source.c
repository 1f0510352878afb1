#include "base/source.h"

#include "base/error.h"
#include "base/heap.h"
#include "base/limits.h"
#include "base/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

#define PIPE_BUFFER_SIZE (256 * 1024)

static bool
fail_with_errno (GError **error, const char *name)
{
  int code = errno;

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), "%s: %s", name, g_strerror (code));
  return false;
}

static bool
fail_too_large (GError **error, const char *name, guint64 limit)
{
  g_autofree char *size = g_format_size_full (limit, G_FORMAT_SIZE_IEC_UNITS);

  return iso_fail (error, ISO_ERROR_LIMIT, _ ("%s: larger than the limit of %s"), name, size);
}

static bool
is_readable_kind (mode_t mode, bool pipes)
{
  return S_ISREG (mode) || (pipes && S_ISFIFO (mode));
}

/* `is_pipe` is NULL if only a regular file will do. */
static IsoSource *
open_file (const char *path, bool *is_pipe, GError **error)
{
  g_autoptr (IsoSource) source = g_new0 (IsoSource, 1);
  g_autofree char *real = iso_host_path (path);
  struct stat status;

  source->name = g_filename_display_name (path);
  source->fd = -1;

  /* Merely opening a device can have effects, so look first. */
  if ((stat (real, &status) < 0 || is_readable_kind (status.st_mode, is_pipe != NULL)) &&
      ((source->fd = open (real, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK)) < 0 ||
       fstat (source->fd, &status) < 0)) {
    fail_with_errno (error, source->name);
    return NULL;
  }
  if (!is_readable_kind (status.st_mode, is_pipe != NULL)) {
    iso_fail (error, ISO_ERROR_FAILED, _ ("%s: not a regular file"), source->name);
    return NULL;
  }
  if (is_pipe != NULL)
    *is_pipe = S_ISFIFO (status.st_mode);
  source->path = g_canonicalize_filename (real, NULL);
  source->size = status.st_size;
  source->modified = status.st_mtime;
  return g_steal_pointer (&source);
}

int
iso_open_pipe (const char *path)
{
  g_autofree char *real = iso_host_path (path);
  struct stat status;

  if (g_str_equal (path, "-"))
    return fcntl (STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
  return stat (real, &status) == 0 && S_ISFIFO (status.st_mode)
             ? open (real, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK)
             : -1;
}

IsoSource *
iso_source_spool (int fd, const char *name, IsoJob *job, GError **error)
{
  g_autoptr (GInputStream) stream = g_unix_input_stream_new (fd, FALSE);
  g_autoptr (IsoSource) source = iso_source_new_temporary (name, error);
  g_autofree char *buffer = g_malloc (PIPE_BUFFER_SIZE);

  if (source == NULL)
    return NULL;
  for (;;) {
    gssize n = g_input_stream_read (stream, buffer, PIPE_BUFFER_SIZE,
                                    job != NULL ? job->cancellable : NULL, error);

    if (n == 0)
      return g_steal_pointer (&source);
    if (n < 0) {
      g_prefix_error (error, "%s: ", name);
      return NULL;
    }
    if (!iso_source_append (source, buffer, n, error))
      return NULL;
  }
}

IsoSource *
iso_source_open (const char *path, IsoJob *job, GError **error)
{
  if (g_str_equal (path, "-"))
    return iso_source_spool (STDIN_FILENO, _ ("standard input"), job, error);

  bool is_pipe;
  g_autoptr (IsoSource) source = open_file (path, &is_pipe, error);

  if (source == NULL || !is_pipe)
    return g_steal_pointer (&source);
  return iso_source_spool (source->fd, source->name, job, error);
}

IsoSource *
iso_source_open_regular (const char *path, GError **error)
{
  return open_file (path, NULL, error);
}

IsoSource *
iso_source_new_temporary (const char *name, GError **error)
{
  g_autofree char *path = NULL;
  int fd = g_file_open_tmp ("isotherm-XXXXXX", &path, error);

  if (fd < 0)
    return NULL;
  unlink (path);

  IsoSource *source = g_new0 (IsoSource, 1);

  source->name = g_strdup (name);
  source->fd = fd;
  return source;
}

bool
iso_source_append (IsoSource *source, const void *bytes, gsize length, GError **error)
{
  g_autoptr (GOutputStream) stream = g_unix_output_stream_new (source->fd, FALSE);

  if (source->size + length > ISO_MAX_UNPACKED_BYTES)
    return fail_too_large (error, source->name, ISO_MAX_UNPACKED_BYTES);
  if (length > 0 && !g_output_stream_write_all (stream, bytes, length, NULL, NULL, error)) {
    g_prefix_error (error, _ ("%s: can’t keep a temporary copy in %s: "), source->name,
                    g_get_tmp_dir ());
    return false;
  }
  source->size += length;
  return true;
}

gssize
iso_source_read (const IsoSource *source, guint64 offset, void *buffer, gsize length,
                 GError **error)
{
  gsize done = 0;

  length = offset < source->size ? MIN (length, source->size - offset) : 0;
  while (done < length) {
    gssize n = pread (source->fd, (char *) buffer + done, length - done, (off_t) (offset + done));

    if (n == 0)
      break;
    if (n > 0) {
      done += n;
    } else if (errno != EINTR) {
      fail_with_errno (error, source->name);
      return -1;
    }
  }
  return (gssize) done;
}

GBytes *
iso_source_read_all (const IsoSource *source, guint64 limit, IsoJob *job, GError **error)
{
  if (source->size > limit) {
    fail_too_large (error, source->name, limit);
    return NULL;
  }
  if (!iso_job_reserve (job, source->size, error))
    return NULL;

  g_autofree char *bytes = iso_prefer_huge_pages (g_malloc (source->size + 1));
  gssize n = iso_source_read (source, 0, bytes, source->size, error);

  if (n < 0)
    return NULL;
  bytes[n] = '\0';
  return g_bytes_new_take (g_steal_pointer (&bytes), n);
}

void
iso_source_free (IsoSource *source)
{
  if (source->fd >= 0)
    close (source->fd);
  g_free (source->name);
  g_free (source->path);
  g_free (source);
}
