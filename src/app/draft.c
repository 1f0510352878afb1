#include "config.h"

#include "app/draft.h"

#include "app/errand.h"
#include "app/workspace.h"
#include "base/replace.h"

#include <glib/gi18n.h>

typedef struct {
  IsoDraft draft;
  char *path;
  bool saves;
} Writing;

static void
writing_free (gpointer data)
{
  Writing *writing = data;

  writing->draft.free_input (writing->draft.input);
  g_free (writing->path);
  g_free (writing);
}

/* Returns what to tell the user. */
static gpointer
write_file (gpointer input, IsoJob *job, GError **error)
{
  const Writing *writing = input;
  const IsoDraft *draft = &writing->draft;
  g_autoptr (GBytes) bytes = draft->make (draft->input, job->cancellable, error);
  g_autofree char *name = g_filename_display_basename (writing->path);

  if (bytes == NULL || !iso_job_advance (job, 0, error) ||
      !iso_replace_file (writing->path, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes),
                         error))
    return NULL;
  if (draft->estimated != NULL && *draft->estimated)
    return g_strdup_printf (_ ("Exported “%s”; its stacks are estimates"), name);
  return g_strdup_printf (writing->saves ? _ ("Saved “%s”") : _ ("Exported “%s”"), name);
}

static void
written (gpointer widget, gpointer result, const GError *error)
{
  g_autofree char *message = result;
  GtkWidget *workspace = gtk_widget_get_ancestor (widget, ISO_TYPE_WORKSPACE);

  if (workspace != NULL)
    iso_session_message (iso_workspace_get_session (ISO_WORKSPACE (workspace)), message);
}

void
iso_draft_save (IsoDraft draft, gpointer widget, const char *path)
{
  static const IsoErrand saving = { N_ ("Saving"),
                                    N_ ("Could Not Save"),
                                    { write_file, written, writing_free, g_free } };
  Writing writing = { draft, g_strdup (path), true };

  iso_errand_run (&saving, widget, g_memdup2 (&writing, sizeof writing));
}

void
iso_draft_export (IsoDraft draft, gpointer widget, const char *path)
{
  static const IsoErrand exporting = { N_ ("Exporting"),
                                       N_ ("Could Not Export"),
                                       { write_file, written, writing_free, g_free } };
  Writing writing = { draft, g_strdup (path) };

  iso_errand_run (&exporting, widget, g_memdup2 (&writing, sizeof writing));
}
