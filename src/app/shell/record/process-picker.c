#include "config.h"

#include "app/shell/record/process-picker.h"

#include "app/state/worker.h"
#include "app/widgets/display/server-drawing.h"
#include "model/quantity.h"
#include "record/process-list.h"

#include <glib/gi18n.h>

#define MEASURING_TIME (200 * G_TIME_SPAN_MILLISECOND)
#define INDENT 14
#define MAX_INDENTS 10

#define ISO_TYPE_PROCESS_PICKER (iso_process_picker_get_type ())
G_DECLARE_FINAL_TYPE (IsoProcessPicker, iso_process_picker, ISO, PROCESS_PICKER, GtkPopover)

struct _IsoProcessPicker {
  GtkPopover parent_instance;

  GtkEditable *search;
  GtkWidget *nothing;

  GtkEditable *field;
  IsoWorker *lister;
  IsoProcessList *list;
  GtkStringList *ids; /* of the processes that match */
  IsoIds matches;     /* their places in the list */
  IsoIds indents;     /* how many of their ancestors match */
};

G_DEFINE_FINAL_TYPE (IsoProcessPicker, iso_process_picker, GTK_TYPE_POPOVER)

static void
show_matches (IsoProcessPicker *self)
{
  g_autofree char *wanted = g_utf8_casefold (gtk_editable_get_text (self->search), -1);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_auto (IsoIds) ancestors = { 0 }; /* the depths of those that match */

  self->matches.len = self->indents.len = 0;
  for (guint32 i = 0; self->list != NULL && i < self->list->all.len; i++) {
    const IsoRunningProcess *process = &self->list->all.data[i];
    g_autofree char *id = g_strdup_printf ("%d", process->status.pid);
    g_autofree char *valid = g_utf8_make_valid (process->arguments, -1);
    g_autofree char *text = g_utf8_casefold (valid, -1);

    while (ancestors.len > 0 && iso_vector_last (&ancestors) >= process->depth)
      ancestors.len--;
    if (strstr (text, wanted) != NULL || g_str_has_prefix (id, wanted)) {
      iso_vector_push (&self->indents, MIN (ancestors.len, MAX_INDENTS));
      iso_vector_push (&ancestors, process->depth);
      iso_vector_push (&self->matches, i);
      g_strv_builder_add (builder, id);
    }
  }

  g_auto (GStrv) ids = g_strv_builder_end (builder);

  gtk_string_list_splice (self->ids, 0, g_list_model_get_n_items (G_LIST_MODEL (self->ids)),
                          (const char *const *) ids);
  gtk_widget_set_visible (self->nothing, self->list != NULL && self->matches.len == 0);
}

static gpointer
list_processes (gpointer input, IsoJob *job, GError **error)
{
  g_autoptr (IsoProcessList) earlier = iso_process_list_new (NULL);

  g_usleep (MEASURING_TIME);
  return iso_process_list_new (earlier);
}

static void
listed (gpointer owner, gpointer list, const GError *error)
{
  IsoProcessPicker *self = owner;

  g_clear_pointer (&self->list, iso_process_list_free);
  self->list = list;
  show_matches (self);
}

static const IsoWork listing = { list_processes, listed, g_free,
                                 (GDestroyNotify) iso_process_list_free };

static void
shown (IsoProcessPicker *self)
{
  iso_worker_run (self->lister, g_malloc (1));
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
}

static GStrv
chosen_ids (IsoProcessPicker *self)
{
  return g_strsplit_set (gtk_editable_get_text (self->field), ", ", -1);
}

static void
check_toggled (GtkCheckButton *check, GtkListItem *item)
{
  GtkWidget *picker = gtk_widget_get_ancestor (GTK_WIDGET (check), ISO_TYPE_PROCESS_PICKER);

  if (picker == NULL || gtk_list_item_get_item (item) == NULL)
    return;

  const char *id = gtk_string_object_get_string (gtk_list_item_get_item (item));
  g_auto (GStrv) ids = chosen_ids (ISO_PROCESS_PICKER (picker));
  g_autoptr (GString) text = g_string_new (NULL);
  bool wanted = gtk_check_button_get_active (check);

  if (wanted == (bool) g_strv_contains ((const char *const *) ids, id))
    return;
  for (char **other = ids; *other != NULL; other++) {
    if (**other != '\0' && !g_str_equal (*other, id))
      g_string_append_printf (text, "%s%s", text->len > 0 ? "," : "", *other);
  }
  if (wanted)
    g_string_append_printf (text, "%s%s", text->len > 0 ? "," : "", id);
  gtk_editable_set_text (ISO_PROCESS_PICKER (picker)->field, text->str);
}

static void
choose (IsoProcessPicker *self, guint position)
{
  if (position >= self->matches.len)
    return;
  gtk_editable_set_text (self->field, gtk_string_list_get_string (self->ids, position));
  gtk_popover_popdown (GTK_POPOVER (self));
}

static void
choose_first (IsoProcessPicker *self)
{
  show_matches (self);
  choose (self, 0);
}

static void
add_figure (GtkBox *row)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "width-chars", 7, "xalign", 1.0, NULL);

  gtk_widget_add_css_class (label, "numeric");
  gtk_box_append (row, label);
}

static void
set_up_row (IsoProcessPicker *self, GtkListItem *item)
{
  GtkBox *row = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6));
  GtkWidget *check = gtk_check_button_new ();

  gtk_accessible_update_property (GTK_ACCESSIBLE (check), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Record This Process Too"), -1);
  g_signal_connect_object (check, "toggled", G_CALLBACK (check_toggled), item, G_CONNECT_DEFAULT);
  gtk_box_append (row, check);
  gtk_box_append (row, g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                     PANGO_ELLIPSIZE_END, "single-line-mode", TRUE,
                                     "max-width-chars", 1, NULL));
  add_figure (row);
  add_figure (row);
  gtk_list_item_set_child (item, GTK_WIDGET (row));
}

static void
fill_row (IsoProcessPicker *self, GtkListItem *item)
{
  const IsoRunningProcess *process =
      &self->list->all.data[self->matches.data[gtk_list_item_get_position (item)]];
  const char *id = gtk_string_object_get_string (gtk_list_item_get_item (item));
  GtkWidget *check = gtk_widget_get_first_child (gtk_list_item_get_child (item));
  GtkWidget *command = gtk_widget_get_next_sibling (check);
  GtkWidget *pid = gtk_widget_get_next_sibling (command);
  g_autofree char *arguments = g_utf8_make_valid (process->arguments, -1);
  g_auto (GStrv) ids = chosen_ids (self);

  gtk_check_button_set_active (GTK_CHECK_BUTTON (check),
                               g_strv_contains ((const char *const *) ids, id));
  gtk_label_set_text (GTK_LABEL (command), arguments);
  gtk_widget_set_tooltip_text (command, arguments);
  gtk_widget_set_margin_start (
      command, INDENT * (int) self->indents.data[gtk_list_item_get_position (item)]);
  gtk_label_set_text (GTK_LABEL (pid), id);
  gtk_label_set_text (GTK_LABEL (gtk_widget_get_next_sibling (pid)),
                      process->load > 0 ? iso_format_share (process->load).text : "");
}

static void
iso_process_picker_dispose (GObject *object)
{
  IsoProcessPicker *self = ISO_PROCESS_PICKER (object);

  g_clear_pointer (&self->lister, iso_worker_free);
  gtk_widget_dispose_template (GTK_WIDGET (self), ISO_TYPE_PROCESS_PICKER);
  G_OBJECT_CLASS (iso_process_picker_parent_class)->dispose (object);
  g_clear_pointer (&self->list, iso_process_list_free);
  iso_vector_free (&self->matches);
  iso_vector_free (&self->indents);
}

static void
iso_process_picker_class_init (IsoProcessPickerClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = iso_process_picker_dispose;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/isotherm/shell/record/process-picker.ui");
  gtk_widget_class_bind_template_child (widget_class, IsoProcessPicker, search);
  gtk_widget_class_bind_template_child (widget_class, IsoProcessPicker, nothing);
  gtk_widget_class_bind_template_child (widget_class, IsoProcessPicker, ids);
  gtk_widget_class_bind_template_callback (widget_class, shown);
  gtk_widget_class_bind_template_callback (widget_class, show_matches);
  gtk_widget_class_bind_template_callback (widget_class, choose);
  gtk_widget_class_bind_template_callback (widget_class, choose_first);
  gtk_widget_class_bind_template_callback (widget_class, set_up_row);
  gtk_widget_class_bind_template_callback (widget_class, fill_row);
  gtk_widget_class_bind_template_callback (widget_class, gtk_popover_popdown);
}

static void
iso_process_picker_init (IsoProcessPicker *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  iso_draw_popover_on_server (GTK_POPOVER (self));
  self->lister = iso_worker_new (&listing, self);
}

GtkWidget *
iso_process_picker_new (GtkEditable *field)
{
  IsoProcessPicker *self = g_object_new (ISO_TYPE_PROCESS_PICKER, NULL);

  self->field = field;
  return GTK_WIDGET (self);
}
