#include "app/views/timeline/timeline-view.h"

#include <glib/gi18n.h>

#include "app/views/timeline/timeline-commands.h"
#include "app/widgets/canvas/picture-export.h"
#include "app/widgets/canvas/picture-frame.h"
#include "draw/timeline/describe.h"
#include "draw/timeline/picture.h"

#define MAX_CATEGORIES 200
#define MAX_DETAIL_CHARS 2000

static void
set_text (GtkBuilder *parts, const char *label, const char *text)
{
  g_autofree char *beginning =
      g_utf8_substring (text, 0, MIN (g_utf8_strlen (text, -1), MAX_DETAIL_CHARS));

  gtk_label_set_text (GTK_LABEL (gtk_builder_get_object (parts, label)), beginning);
}

static void
show_details (IsoTimelineCanvas *canvas, GtkBuilder *parts)
{
  IsoTimelinePicture picture = iso_timeline_canvas_get_picture (canvas);
  bool shown = picture.selected.band.kind > ISO_BAND_THREAD;

  g_object_set (gtk_builder_get_object (parts, "details"), "visible", shown, NULL);
  if (!shown)
    return;

  g_autoptr (IsoCard) card = iso_item_describe (picture.bands, &picture.selected);
  g_autofree char *text = iso_card_details (card, ISO_CARD_SEPARATOR);

  set_text (parts, "detail_title", card->title);
  set_text (parts, "detail_text", text);
  g_object_set (gtk_builder_get_object (parts, "follow_link"), "visible", picture.links.len > 0,
                NULL);
  g_object_set (gtk_builder_get_object (parts, "select_instance"), "visible",
                picture.selected.band.kind == ISO_BAND_LANE && picture.selected.count == 1, NULL);
  g_object_set (gtk_builder_get_object (parts, "source"), "visible",
                picture.selected.box.function != 0, NULL);
}

static IsoTransform
hiding_of (gpointer check)
{
  return (IsoTransform){ ISO_TRANSFORM_MERGE_MODULE,
                         GPOINTER_TO_UINT (g_object_get_data (check, "module")) };
}

static void
category_toggled (GtkCheckButton *check, IsoSession *session)
{
  bool hidden = !gtk_check_button_get_active (check);

  if (hidden !=
      iso_selection_has_transform (iso_session_get_selection (session), hiding_of (check)))
    iso_session_set_transform (session, hiding_of (check), hidden);
}

static void
update_category (GtkCheckButton *check, IsoSession *session)
{
  gtk_check_button_set_active (
      check, !iso_selection_has_transform (iso_session_get_selection (session), hiding_of (check)));
}

static void
add_categories (IsoSession *session, GtkBuilder *parts)
{
  const IsoProfile *profile = iso_session_get_profile (session);
  GtkBox *list = GTK_BOX (gtk_builder_get_object (parts, "category_list"));
  guint n_added = 0;

  while (gtk_widget_get_first_child (GTK_WIDGET (list)) != NULL)
    gtk_box_remove (list, gtk_widget_get_first_child (GTK_WIDGET (list)));

  for (IsoModuleId module = 1; module < profile->modules.len && n_added < MAX_CATEGORIES;
       module++) {
    if (profile->modules.data[module].kind != ISO_MODULE_CATEGORY)
      continue;

    GtkWidget *check = gtk_check_button_new_with_label (
        iso_caption_printf ("%s", iso_module_path (profile, module)).text);

    g_object_set_data (G_OBJECT (check), "module", GUINT_TO_POINTER (module));
    g_signal_connect_object (check, "map", G_CALLBACK (update_category), session,
                             G_CONNECT_DEFAULT);
    g_signal_connect_object (check, "toggled", G_CALLBACK (category_toggled), session,
                             G_CONNECT_DEFAULT);
    gtk_box_append (list, check);
    n_added++;
  }
  g_object_set (gtk_builder_get_object (parts, "categories"), "visible", n_added > 0, NULL);
}

static void
show_tools (GtkBuilder *parts, const IsoRenumbering *renumbering, IsoSession *session)
{
  if (renumbering == NULL || !renumbering->keeps_ids ||
      renumbering->to->modules.len != renumbering->from->modules.len)
    add_categories (session, parts);
  g_object_set (gtk_builder_get_object (parts, "instances"), "visible",
                iso_session_get_profile (session)->lanes.len > 0, NULL);
  g_object_set (gtk_builder_get_object (parts, "marking"), "visible",
                iso_session_get_profile (session)->lanes.len == 0, NULL);
}

static IsoFileWriter
picture_writer (gpointer canvas, const char *extension)
{
  const IsoAnalysis *analysis = iso_session_get_analysis (iso_canvas_get_session (canvas));
  IsoPictureOptions options = iso_canvas_picture_options (canvas, extension);

  if (iso_canvas_has_content (canvas)) {
    IsoTimelinePicture picture = iso_timeline_canvas_get_picture (canvas);

    options.from = picture.from / MAX (iso_side_duration (analysis), 1);
    options.to = picture.to / MAX (iso_side_duration (analysis), 1);
    options.open = iso_timeline_canvas_get_open (canvas);
  }
  return iso_canvas_file_writer (canvas, iso_export_timeline, &options);
}

static void
drop_parts (gpointer parts, GClosure *closure)
{
  g_object_unref (parts);
}

GtkWidget *
iso_timeline_view_new (IsoSession *session)
{
  static const char *const extensions[] = { "svg", "png", "pdf", NULL };
  const IsoProfile *profile = iso_session_get_profile (session);
  GtkBuilder *parts = gtk_builder_new_from_resource ("/isotherm/views/timeline/timeline-tools.ui");
  IsoTimelineCanvas *canvas = iso_canvas_new (ISO_TYPE_TIMELINE_CANVAS, session, _ ("Timeline"));
  g_autoptr (GSimpleActionGroup) actions = iso_timeline_actions_new (canvas);
  GtkWidget *frame = iso_picture_frame_new (canvas, parts, iso_timeline_default_coloring (profile));

  show_tools (parts, NULL, session);
  g_signal_connect_object (session, "renumbered", G_CALLBACK (show_tools), parts,
                           G_CONNECT_SWAPPED);
  g_signal_connect_data (canvas, "selection-changed", G_CALLBACK (show_details), parts, drop_parts,
                         G_CONNECT_DEFAULT);
  gtk_widget_insert_action_group (frame, "timeline", G_ACTION_GROUP (actions));
  iso_view_export_register (canvas, extensions, picture_writer);
  return frame;
}
