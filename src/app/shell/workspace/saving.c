#include "config.h"

#include "app/shell/workspace/saving.h"

#include "app/state/session-finder.h"
#include "app/widgets/common/background-task.h"
#include "app/widgets/common/file-dialog.h"
#include "app/widgets/export/file-writer.h"
#include "export/saved.h"
#include "export/terminal.h"
#include "query/source/copies.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define KEY "iso-saving"

/* It is handed from step to step: finding the sources, asking about them, asking for a path, and
 * writing. The workspace keeps the latest, for which several dialogs may be open. */
typedef struct {
  IsoProfile *profile;
  IsoLoadOptions *places;
  GStrv maps;
  GStrv ownership;
  IsoSourceCopies *copies;
  bool with_sources;
} Saving;

static void
saving_clear (gpointer data)
{
  Saving *saving = data;

  iso_profile_unref (saving->profile);
  iso_load_options_free (saving->places);
  g_strfreev (saving->maps);
  g_strfreev (saving->ownership);
  g_clear_pointer (&saving->copies, iso_source_copies_free);
}

static void
saving_release (gpointer saving)
{
  g_atomic_rc_box_release_full (saving, saving_clear);
}

typedef struct {
  Saving *saving;
  IsoSavedSources sources;
} Writing;

static void
writing_free (gpointer data)
{
  saving_release (((Writing *) data)->saving);
  g_free (data);
}

static GBytes *
make_file (gpointer input, GCancellable *cancellable, GError **error)
{
  const Writing *writing = input;

  return iso_export_saved (writing->saving->profile, &writing->sources, error);
}

static void
path_chosen (gpointer workspace, const char *path)
{
  Saving *saving = g_object_get_data (workspace, KEY);
  Writing writing = { g_atomic_rc_box_acquire (saving),
                      { saving->with_sources ? saving->copies->texts : NULL,
                        saving->copies->checksums } };

  iso_file_writer_save ((IsoFileWriter){ saving->profile, make_file,
                                         g_memdup2 (&writing, sizeof writing), writing_free },
                        workspace, path);
}

static void
ask_for_path (IsoWorkspace *workspace)
{
  bool compares =
      iso_session_get_analysis (iso_workspace_get_session (workspace))->baseline != NULL;
  g_autofree char *title = iso_document_get_title (iso_workspace_get_document (workspace));
  g_autofree char *name =
      g_strconcat (title, g_str_has_suffix (title, ".isotherm") ? NULL : ".isotherm", NULL);

  gtk_file_chooser_set_current_name (
      iso_choose_file (workspace,
                       compares ? _ ("Save Both Sides of the Comparison") : _ ("Save the Profile"),
                       GTK_FILE_CHOOSER_ACTION_SAVE, path_chosen),
      name);
}

static void
answered (IsoWorkspace *workspace, const char *response)
{
  Saving *saving = g_object_get_data (G_OBJECT (workspace), KEY);

  saving->with_sources = g_str_equal (response, "with");
  if (!g_str_equal (response, "cancel"))
    ask_for_path (workspace);
}

/* A stranger's profile can name any file, so the user sees each one before it is embedded. */
static void
sources_found (gpointer workspace, gpointer result, const GError *error)
{
  Saving *saving = result;
  g_autoptr (GString) paths = g_string_new (NULL);
  g_autoptr (GHashTable) listed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  g_object_set_data_full (workspace, KEY, saving, saving_release);
  for (IsoFileId file = 0; file < saving->copies->n_files; file++) {
    const char *path = saving->copies->paths[file];

    if (saving->copies->texts[file] == NULL)
      continue;

    g_autofree char *name =
        g_filename_display_name (path != NULL ? path : iso_file_path (saving->profile, file));

    /* A comparison can have a file once for each side. */
    if (!g_hash_table_add (listed, g_strdup (name)))
      continue;
    g_string_append (paths, paths->len > 0 ? "\n" : "");
    iso_terminal_append (paths, name);
  }
  if (paths->len == 0) {
    ask_for_path (workspace);
    return;
  }

  g_autofree char *left_out = g_strjoinv ("\n", saving->copies->problems);
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/isotherm/shell/workspace/save-dialog.ui");
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (gtk_builder_get_object (builder, "dialog"));

  gtk_label_set_label (GTK_LABEL (gtk_builder_get_object (builder, "paths")), paths->str);
  g_object_set (gtk_builder_get_object (builder, "left_out"), "label", left_out, "visible",
                left_out[0] != '\0', NULL);
  adw_message_dialog_add_responses (dialog, "cancel", _ ("_Cancel"), "with", _ ("_Include"),
                                    "without", _ ("_Leave Out"), NULL);
  adw_message_dialog_set_default_response (dialog, "without");
  g_signal_connect_object (dialog, "response", G_CALLBACK (answered), workspace, G_CONNECT_SWAPPED);
  gtk_window_set_transient_for (GTK_WINDOW (dialog), GTK_WINDOW (gtk_widget_get_root (workspace)));
  gtk_window_present (GTK_WINDOW (dialog));
}

static gpointer
find_sources (gpointer input, IsoJob *job, GError **error)
{
  Saving *saving = input;
  IsoSourceOptions options = { saving->maps, saving->places->sysroot, saving->places->debug_dirs };

  saving->copies =
      iso_source_copies_new (saving->profile, &options, (const char *const *) saving->ownership);
  return g_atomic_rc_box_acquire (saving);
}

static void
save (GSimpleAction *action, GVariant *parameter, gpointer workspace)
{
  static const IsoBackgroundTask finding = {
    N_ ("Looking for Source Files"),
    N_ ("Could Not Save"),
    { find_sources, sources_found, saving_release, saving_release },
  };
  IsoSession *session = iso_workspace_get_session (workspace);
  Saving *saving = g_atomic_rc_box_new0 (Saving);

  saving->profile = iso_profile_ref (iso_session_get_profile (session));
  saving->places = iso_load_options_copy (iso_session_get_load_options (session));
  saving->maps = iso_source_get_maps ();
  saving->ownership = g_strdupv (iso_session_get_selection (session)->ownership);
  iso_background_task_run (&finding, workspace, saving);
}

void
iso_saving_add_actions (GActionMap *actions, IsoWorkspace *workspace)
{
  static const GActionEntry entry = { "save", save };

  g_action_map_add_action_entries (actions, &entry, 1, workspace);
}
