#include "config.h"

#include "app/exporting.h"

#include "app/errand.h"
#include "app/file-dialog.h"
#include "export/formats.h"

#include <glib/gi18n.h>

#define KEY "iso-export-format"

typedef struct {
  const IsoExportFormat *format;
  IsoAnalysis *analysis;
  char *path;
} Export;

static void
export_free (gpointer data)
{
  Export *export = data;

  iso_analysis_unref (export->analysis);
  g_free (export->path);
  g_free (export);
}

/* Returns what to tell the user. */
static gpointer
write_file (gpointer input, IsoJob *job, GError **error)
{
  const Export *export = input;
  IsoExportRequest request = { export->analysis->profile, export->analysis,
                               iso_picture_options_default () };
  g_autoptr (GBytes) bytes = export->format->write (&request, error);
  g_autofree char *name = g_filename_display_basename (export->path);

  if (bytes == NULL || !iso_write_chosen_file (export->path, bytes, job, error))
    return NULL;
  return g_strdup_printf (request.estimated ? _ ("Exported “%s”; its stacks are estimates")
                                            : _ ("Exported “%s”"),
                          name);
}

static void
written (gpointer workspace, gpointer result, const GError *error)
{
  g_autofree char *message = result;

  iso_session_message (iso_workspace_get_session (workspace), message);
}

static void
path_chosen (gpointer workspace, const char *path)
{
  static const IsoErrand exporting = { N_ ("Exporting"),
                                       N_ ("Could Not Export"),
                                       { write_file, written, export_free, g_free } };
  Export *export = g_new (Export, 1);

  *export =
      (Export){ g_object_get_data (workspace, KEY),
                iso_analysis_ref (iso_session_get_analysis (iso_workspace_get_session (workspace))),
                g_strdup (path) };
  iso_errand_run (&exporting, workspace, export);
}

static void
ask_for_path (GSimpleAction *action, GVariant *id, gpointer workspace)
{
  g_autofree char *title = iso_document_get_title (iso_workspace_get_document (workspace));

  for (const IsoExportFormat *format = iso_export_formats; format->id != NULL; format++) {
    if (!g_str_equal (format->id, g_variant_get_string (id, NULL)))
      continue;

    g_autofree char *name = g_strconcat (title, ".", format->extensions[0], NULL);

    g_object_set_data (workspace, KEY, (gpointer) format);
    gtk_file_chooser_set_current_name (iso_choose_file (workspace, _ ("Export the Selection"),
                                                        GTK_FILE_CHOOSER_ACTION_SAVE, path_chosen),
                                       name);
  }
}

void
iso_exporting_add_actions (GActionMap *actions, IsoWorkspace *workspace)
{
  static const GActionEntry entry = { "export", ask_for_path, "s" };

  g_action_map_add_action_entries (actions, &entry, 1, workspace);
}

void
iso_exporting_fill_menu (GMenu *menu)
{
  for (const IsoExportFormat *format = iso_export_formats; format->id != NULL; format++) {
    g_autofree char *label = g_strconcat (_ (format->title), "…", NULL);
    g_autofree char *action = g_strconcat ("win.export::", format->id, NULL);

    if (format->kind == ISO_EXPORT_SELECTION)
      g_menu_append (menu, label, action);
  }
}
