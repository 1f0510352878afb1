#include "config.h"

#include "app/shell/workspace/exporting.h"

#include "app/widgets/common/file-dialog.h"
#include "app/widgets/export/file-writer.h"
#include "export/formats.h"

#include <glib/gi18n.h>

#define KEY "iso-export-format"

typedef struct {
  const IsoExportFormat *format;
  IsoAnalysis *analysis;
  bool estimated;
} Export;

static void
export_free (gpointer data)
{
  iso_analysis_unref (((Export *) data)->analysis);
  g_free (data);
}

static GBytes *
make_file (gpointer input, GCancellable *cancellable, GError **error)
{
  Export *export = input;
  IsoExportRequest request = { export->analysis->profile, export->analysis,
                               iso_picture_options_default () };
  GBytes *bytes = export->format->write (&request, error);

  export->estimated = request.estimated;
  return bytes;
}

static void
path_chosen (gpointer workspace, const char *path)
{
  const IsoAnalysis *analysis = iso_session_get_analysis (iso_workspace_get_session (workspace));
  Export *export = g_new (Export, 1);

  *export = (Export){ g_object_get_data (workspace, KEY), iso_analysis_ref (analysis) };
  iso_file_writer_export (
      (IsoFileWriter){ analysis->profile, make_file, export, export_free, &export->estimated },
      workspace, path);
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
