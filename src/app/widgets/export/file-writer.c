#include "config.h"

#include "app/widgets/export/file-writer.h"

#include "app/widgets/common/background-task.h"
#include "app/widgets/common/requests.h"
#include "base/replace.h"
#include "query/core/memory-check.h"

#include <glib/gi18n.h>

typedef struct {
  IsoFileWriter writer;
  char *path;
  bool saves;
} Writing;

static void
writing_free (gpointer data)
{
  Writing *writing = data;

  writing->writer.free_input (writing->writer.input);
  g_free (writing->path);
  g_free (writing);
}

/* Returns what to tell the user. */
static gpointer
write_file (gpointer input, IsoJob *job, GError **error)
{
  const Writing *writing = input;
  const IsoFileWriter *writer = &writing->writer;
  if (!iso_check_memory_for_analysis (writer->profile, error))
    return NULL;

  g_autoptr (GBytes) bytes = writer->make (writer->input, job->cancellable, error);
  g_autofree char *name = g_filename_display_basename (writing->path);

  if (bytes == NULL || !iso_job_advance (job, 0, error) ||
      !iso_replace_file (writing->path, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes),
                         error))
    return NULL;
  if (writer->estimated != NULL && *writer->estimated)
    return g_strdup_printf (_ ("Exported “%s”; its stacks are estimates"), name);
  return g_strdup_printf (writing->saves ? _ ("Saved “%s”") : _ ("Exported “%s”"), name);
}

static void
written (gpointer widget, gpointer result, const GError *error)
{
  g_autofree char *message = result;
  iso_show_message (widget, message);
}

void
iso_file_writer_save (IsoFileWriter writer, gpointer widget, const char *path)
{
  static const IsoBackgroundTask saving = { N_ ("Saving"),
                                            N_ ("Could Not Save"),
                                            { write_file, written, writing_free, g_free } };
  Writing writing = { writer, g_strdup (path), true };

  iso_background_task_run (&saving, widget, g_memdup2 (&writing, sizeof writing));
}

void
iso_file_writer_export (IsoFileWriter writer, gpointer widget, const char *path)
{
  static const IsoBackgroundTask exporting = { N_ ("Exporting"),
                                               N_ ("Could Not Export"),
                                               { write_file, written, writing_free, g_free } };
  Writing writing = { writer, g_strdup (path) };

  iso_background_task_run (&exporting, widget, g_memdup2 (&writing, sizeof writing));
}
