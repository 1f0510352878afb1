#include "config.h"

#include "app/shell/compare/series-row.h"

#include "app/widgets/common/requests.h"
#include "query/core/value-text.h"

#include <glib/gi18n.h>

#define MAX_DIFF_CHARACTERS 6000

#define ISO_TYPE_SERIES_ROW (iso_series_row_get_type ())
G_DECLARE_FINAL_TYPE (IsoSeriesRow, iso_series_row, ISO, SERIES_ROW, GtkBox)

struct _IsoSeriesRow {
  GtkBox parent_instance;

  GtkLabel *title;
  GtkLabel *step;
  GtkLabel *flags;
  GtkExpander *edited;
  GtkLabel *diff;
  GtkEditable *note;
  GtkToggleButton *before;
  GtkToggleButton *after;

  IsoDocument *document;
  char *path;
  bool note_is_saved;
};

G_DEFINE_FINAL_TYPE (IsoSeriesRow, iso_series_row, GTK_TYPE_BOX)

static bool
is_side (IsoDocument *document, const char *path, IsoSide side)
{
  const IsoInputs *inputs = iso_document_get_inputs (document);
  const IsoInputFile *file = side == ISO_AFTER ? inputs->own : inputs->baseline;

  return file != NULL && g_str_equal (file->path, path);
}

void
iso_compare_with_past_run (IsoDocument *document, const char *path, IsoSide side)
{
  if (is_side (document, path, side))
    return;
  if (!is_side (document, path, !side))
    iso_document_change_inputs (
        document, side == ISO_AFTER ? (IsoInputsChange){ .own_path = path, .without_added = true }
                                    : (IsoInputsChange){ .baseline_path = path });
  else if (iso_document_get_inputs (document)->baseline != NULL)
    iso_document_change_inputs (
        document, (IsoInputsChange){ .own_becomes_baseline = true, .baseline_becomes_own = true });
}

static void
show_sides (IsoSeriesRow *self)
{
  gtk_toggle_button_set_active (self->before, is_side (self->document, self->path, ISO_BEFORE));
  gtk_toggle_button_set_active (self->after, is_side (self->document, self->path, ISO_AFTER));
}

static void
side_clicked (IsoSeriesRow *self, GtkToggleButton *button)
{
  iso_compare_with_past_run (self->document, self->path,
                             button == self->before ? ISO_BEFORE : ISO_AFTER);
  show_sides (self);
}

static void
note_changed (IsoSeriesRow *self)
{
  self->note_is_saved = false;
}

static void
save_note (IsoSeriesRow *self)
{
  g_autoptr (GError) error = NULL;

  if (!self->note_is_saved &&
      !iso_run_history_comment (self->path, gtk_editable_get_text (self->note), &error))
    iso_show_message (self, error->message);
  self->note_is_saved = true;
}

static void
iso_series_row_dispose (GObject *object)
{
  IsoSeriesRow *self = ISO_SERIES_ROW (object);

  g_clear_object (&self->document);
  gtk_widget_dispose_template (GTK_WIDGET (self), ISO_TYPE_SERIES_ROW);
  g_clear_pointer (&self->path, g_free);
  G_OBJECT_CLASS (iso_series_row_parent_class)->dispose (object);
}

static void
iso_series_row_class_init (IsoSeriesRowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = iso_series_row_dispose;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/isotherm/shell/compare/series-row.ui");
  gtk_widget_class_bind_template_child (widget_class, IsoSeriesRow, title);
  gtk_widget_class_bind_template_child (widget_class, IsoSeriesRow, step);
  gtk_widget_class_bind_template_child (widget_class, IsoSeriesRow, flags);
  gtk_widget_class_bind_template_child (widget_class, IsoSeriesRow, edited);
  gtk_widget_class_bind_template_child (widget_class, IsoSeriesRow, diff);
  gtk_widget_class_bind_template_child (widget_class, IsoSeriesRow, note);
  gtk_widget_class_bind_template_child (widget_class, IsoSeriesRow, before);
  gtk_widget_class_bind_template_child (widget_class, IsoSeriesRow, after);
  gtk_widget_class_bind_template_callback (widget_class, side_clicked);
  gtk_widget_class_bind_template_callback (widget_class, note_changed);
  gtk_widget_class_bind_template_callback (widget_class, save_note);
}

static void
iso_series_row_init (IsoSeriesRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
name_widget (gpointer widget, const char *format, guint number)
{
  g_autofree char *name = g_strdup_printf (format, number);

  gtk_widget_set_tooltip_text (widget, name);
  gtk_accessible_update_property (widget, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

static void
show_step (IsoSeriesRow *self, const IsoRunStep *step, const IsoPastRun *entry)
{
  g_autofree char *words = entry->timed != NULL && entry->timed_since == step->since
                               ? g_strdup_printf (_ ("Timed: %s"), entry->timed)
                               : g_strdup (step->words);
  g_autoptr (GString) flags = g_string_new (NULL);

  if (step->flags != NULL)
    g_string_printf (flags, _ ("Build: %s"), step->flags);
  if (step->variables != NULL)
    g_string_append_printf (flags, "%s%s", flags->len > 0 ? "\n" : "", step->variables);
  gtk_label_set_text (self->step, words != NULL ? words : "");
  gtk_label_set_text (self->flags, flags->str);
  gtk_widget_set_visible (GTK_WIDGET (self->flags), flags->len > 0);
  gtk_widget_set_visible (GTK_WIDGET (self->edited), step->diff != NULL);
  if (step->diff == NULL)
    return;

  glong length = g_utf8_strlen (step->diff, -1);
  g_autofree char *start = g_utf8_substring (step->diff, 0, MIN (length, MAX_DIFF_CHARACTERS));
  g_autofree char *diff = g_strconcat (start, length > MAX_DIFF_CHARACTERS ? "…" : "", NULL);

  gtk_label_set_text (GTK_LABEL (gtk_expander_get_label_widget (self->edited)), step->edited);
  gtk_label_set_text (self->diff, diff);
}

GtkWidget *
iso_series_row_new (IsoDocument *document, const IsoSeriesPoint *point, const IsoPastRun *entry)
{
  IsoSeriesRow *self = g_object_new (ISO_TYPE_SERIES_ROW, NULL);
  guint number = point->run->number;
  g_autofree char *title =
      g_strdup_printf (point->run->pinned ? _ ("Run %u (pinned): %s") : _ ("Run %u: %s"), number,
                       iso_value_text (point->cost).text);

  self->document = g_object_ref (document);
  self->path = g_strdup (point->run->path);
  gtk_label_set_text (self->title, title);
  gtk_editable_set_text (self->note, entry->comment != NULL ? entry->comment : "");
  self->note_is_saved = true;
  name_widget (self->before, _ ("Compare from run %u"), number);
  name_widget (self->after, _ ("Compare to run %u"), number);
  name_widget (self->note, _ ("Note on run %u"), number);
  show_step (self, &point->step, entry);
  show_sides (self);
  g_signal_connect_object (document, "changed", G_CALLBACK (show_sides), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}
