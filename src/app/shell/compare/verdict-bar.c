#include "config.h"

#include "app/shell/compare/verdict-bar.h"

#include "app/shell/compare/verdict-lines.h"
#include "app/shell/record/recording.h"
#include "app/state/worker.h"
#include "app/widgets/common/alert.h"
#include "app/widgets/common/requests.h"

#include <glib/gi18n.h>

#define ISO_TYPE_VERDICT_BAR (iso_verdict_bar_get_type ())
G_DECLARE_FINAL_TYPE (IsoVerdictBar, iso_verdict_bar, ISO, VERDICT_BAR, GtkBox)

struct _IsoVerdictBar {
  GtkBox parent_instance;

  GtkImage *icon;
  GtkLabel *headline;
  GtkLabel *detail;
  GtkLabel *in_full;
  GtkLabel *baseline;
  GtkToggleButton *now;
  GtkToggleButton *before;
  GtkToggleButton *change;
  GtkButton *prove;
  GtkWidget *swap;
  GtkWidget *stop;

  IsoDocument *document;
  IsoSeriesButton *progress;
  IsoInputFile *compared[2]; /* by IsoSide; the baseline may be NULL */
  IsoWorker *judge;
  IsoVerdictWords *words; /* NULL until those two have been judged */
  IsoProof *proof;        /* of those two; may be NULL */
};

G_DEFINE_FINAL_TYPE (IsoVerdictBar, iso_verdict_bar, GTK_TYPE_BOX)

static const struct {
  const char *style;
  const char *icon;
} looks[] = {
  [ISO_NO_CHANGE] = { "unchanged", "dialog-information-symbolic" },
  [ISO_FASTER] = { "faster", "object-select-symbolic" },
  [ISO_SLOWER] = { "slower", "dialog-warning-symbolic" },
};

/* No line ends between a number and its unit. */
static void
keep_units (GtkLabel *label)
{
  g_autoptr (GRegex) quantity = g_regex_new ("\\d \\w{1,2}\\b", 0, 0, NULL);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  g_autoptr (GMatchInfo) match = NULL;

  for (g_regex_match (quantity, gtk_label_get_text (label), 0, &match);
       g_match_info_matches (match); g_match_info_next (match, NULL)) {
    PangoAttribute *unbroken = pango_attr_allow_breaks_new (false);
    int start, end;

    g_match_info_fetch_pos (match, 0, &start, &end);
    unbroken->start_index = start;
    unbroken->end_index = end;
    pango_attr_list_insert (attributes, unbroken);
  }
  gtk_label_set_attributes (label, attributes);
}

static void
show_lines (IsoVerdictBar *self, IsoOutcome outcome, const char *headline, const char *detail)
{
  g_autofree char *in_full = g_strjoin ("\n\n", headline, detail, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (looks); i++)
    (i == outcome ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (GTK_WIDGET (self),
                                                                             looks[i].style);
  gtk_image_set_from_icon_name (self->icon, looks[outcome].icon);
  gtk_label_set_text (self->headline, headline);
  gtk_label_set_text (self->detail, detail);
  keep_units (self->detail);
  gtk_label_set_text (self->in_full, in_full);
}

static void
update (IsoVerdictBar *self)
{
  const IsoRunSeries *series = iso_series_button_get_series (self->progress);
  const IsoInputFile *file = self->compared[ISO_BEFORE];
  const IsoPastRun *baseline =
      series != NULL && file != NULL ? iso_run_history_find (series->history, file->path) : NULL;
  const IsoProofState *proof = self->proof != NULL ? iso_proof_get_state (self->proof) : NULL;

  gtk_widget_set_visible (GTK_WIDGET (self->baseline), file != NULL && baseline == NULL);
  gtk_widget_set_visible (self->swap, file != NULL && baseline == NULL);
  gtk_widget_set_visible (self->stop, file != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->prove),
                          baseline != NULL && baseline->recipe->command != NULL);
  gtk_button_set_label (self->prove,
                        proof != NULL && proof->running ? _ ("Stop Timing") : _ ("Prove It"));
  if (self->words == NULL) {
    show_lines (self, ISO_NO_CHANGE, _ ("Comparing…"), "");
    return;
  }

  g_auto (IsoVerdictLines) lines = iso_verdict_lines_new (self->words, series, baseline, proof);

  show_lines (self, lines.outcome, lines.headline, lines.detail);
}

static gpointer
find_words (gpointer analysis, IsoJob *job, GError **error)
{
  return iso_verdict_words_new (analysis);
}

static void
words_found (gpointer owner, gpointer words, const GError *error)
{
  IsoVerdictBar *self = owner;

  g_clear_pointer (&self->words, iso_verdict_words_free);
  self->words = words;
  update (self);
}

static const IsoWork judging = { find_words, words_found, (GDestroyNotify) iso_analysis_unref,
                                 (GDestroyNotify) iso_verdict_words_free, .keep_pace = true };

static GtkToggleButton *
button_for (IsoVerdictBar *self, IsoShownSide shown)
{
  return shown == ISO_SHOW_NOW ? self->now : shown == ISO_SHOW_BEFORE ? self->before : self->change;
}

static void
session_changed (gpointer widget, IsoChanges changes)
{
  IsoVerdictBar *self = widget;
  IsoSession *session = iso_document_get_session (self->document);

  gtk_toggle_button_set_active (button_for (self, iso_session_get_selection (session)->shown),
                                true);
  if (changes & ISO_CHANGE_ANALYSIS)
    iso_worker_run (self->judge, iso_analysis_ref (iso_session_get_analysis (session)));
}

static void
side_toggled (IsoVerdictBar *self, GtkToggleButton *button)
{
  for (IsoShownSide shown = ISO_SHOW_CHANGE; shown <= ISO_SHOW_BEFORE; shown++) {
    if (button == button_for (self, shown) && gtk_toggle_button_get_active (button))
      iso_document_show_side (self->document, shown);
  }
}

static void
proof_changed (gpointer owner)
{
  IsoVerdictBar *self = owner;
  const char *failure = iso_proof_get_state (self->proof)->failure;

  if (failure != NULL)
    iso_alert (self, _ ("Could Not Time the Two Builds"), failure);
  update (self);
}

static void
prove_clicked (IsoVerdictBar *self)
{
  if (self->proof != NULL && iso_proof_get_state (self->proof)->running) {
    iso_proof_stop (self->proof);
  } else if (iso_recording_get_state (iso_recording_get ()).running) {
    iso_show_message (self, _ ("A recording is still running"));
  } else {
    g_clear_pointer (&self->proof, iso_proof_free);
    self->proof = iso_proof_new (self->compared[ISO_BEFORE]->path, self->compared[ISO_AFTER]->path,
                                 proof_changed, self);
    update (self);
  }
}

/* The two would disturb each other's timing. */
static void
recording_changed (IsoVerdictBar *self)
{
  if (self->proof != NULL && iso_recording_get_state (iso_recording_get ()).running)
    iso_proof_stop (self->proof);
}

static void
forget_comparison (IsoVerdictBar *self)
{
  g_clear_pointer (&self->proof, iso_proof_free);
  g_clear_pointer (&self->words, iso_verdict_words_free);
  g_clear_pointer (&self->compared[ISO_AFTER], iso_input_file_unref);
  g_clear_pointer (&self->compared[ISO_BEFORE], iso_input_file_unref);
}

static void
name_baseline (IsoVerdictBar *self, const char *baseline)
{
  g_autofree char *path = g_filename_display_name (baseline);
  g_autofree char *name = g_filename_display_basename (baseline);
  g_autofree char *text = g_strdup_printf (_ ("Baseline: %s"), name);

  gtk_label_set_text (self->baseline, text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->baseline), path);
}

static void
document_changed (IsoVerdictBar *self)
{
  const IsoInputs *inputs = iso_document_get_inputs (self->document);
  const IsoProfile *profile = iso_session_get_profile (iso_document_get_session (self->document));

  bool of_instances = profile->runs.len > 0 && profile->runs.data[0].instance;

  gtk_button_set_label (GTK_BUTTON (self->now), of_instances ? _ ("Slow") : _ ("Now"));
  gtk_button_set_label (GTK_BUTTON (self->before), of_instances ? _ ("Typical") : _ ("Before"));
  if (inputs->own == self->compared[ISO_AFTER] && inputs->baseline == self->compared[ISO_BEFORE])
    return;
  forget_comparison (self);
  iso_worker_cancel (self->judge);
  self->compared[ISO_AFTER] = iso_input_file_ref (inputs->own);
  if (inputs->baseline != NULL) {
    self->compared[ISO_BEFORE] = iso_input_file_ref (inputs->baseline);
    name_baseline (self, inputs->baseline->path);
  }

  bool compared = false;

  for (IsoMetricId id = 0; id < profile->metrics.len; id++)
    compared |= iso_metric_is_compared (profile, id);
  if (compared && gtk_widget_get_mapped (GTK_WIDGET (self)))
    session_changed (self, ISO_CHANGE_ANALYSIS);
  gtk_widget_set_visible (GTK_WIDGET (self), compared);
  update (self);
}

static void
iso_verdict_bar_dispose (GObject *object)
{
  IsoVerdictBar *self = ISO_VERDICT_BAR (object);

  g_clear_pointer (&self->judge, iso_worker_free);
  forget_comparison (self);
  gtk_widget_dispose_template (GTK_WIDGET (self), ISO_TYPE_VERDICT_BAR);
  g_clear_object (&self->progress);
  g_clear_object (&self->document);
  G_OBJECT_CLASS (iso_verdict_bar_parent_class)->dispose (object);
}

static void
iso_verdict_bar_class_init (IsoVerdictBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = iso_verdict_bar_dispose;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/isotherm/shell/compare/verdict-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, IsoVerdictBar, icon);
  gtk_widget_class_bind_template_child (widget_class, IsoVerdictBar, headline);
  gtk_widget_class_bind_template_child (widget_class, IsoVerdictBar, detail);
  gtk_widget_class_bind_template_child (widget_class, IsoVerdictBar, in_full);
  gtk_widget_class_bind_template_child (widget_class, IsoVerdictBar, baseline);
  gtk_widget_class_bind_template_child (widget_class, IsoVerdictBar, now);
  gtk_widget_class_bind_template_child (widget_class, IsoVerdictBar, before);
  gtk_widget_class_bind_template_child (widget_class, IsoVerdictBar, change);
  gtk_widget_class_bind_template_child (widget_class, IsoVerdictBar, prove);
  gtk_widget_class_bind_template_child (widget_class, IsoVerdictBar, swap);
  gtk_widget_class_bind_template_child (widget_class, IsoVerdictBar, stop);
  gtk_widget_class_bind_template_callback (widget_class, side_toggled);
  gtk_widget_class_bind_template_callback (widget_class, prove_clicked);
}

static void
iso_verdict_bar_init (IsoVerdictBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->judge = iso_worker_new (&judging, self);
}

GtkWidget *
iso_verdict_bar_new (IsoDocument *document, IsoSeriesButton *progress)
{
  IsoVerdictBar *self = g_object_new (ISO_TYPE_VERDICT_BAR, NULL);

  self->document = g_object_ref (document);
  self->progress = g_object_ref (progress);
  iso_session_watch (iso_document_get_session (document), self,
                     ISO_CHANGE_ANALYSIS | ISO_CHANGE_SELECTION, session_changed);
  g_signal_connect_object (document, "changed", G_CALLBACK (document_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (progress, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (iso_recording_get (), "changed", G_CALLBACK (recording_changed), self,
                           G_CONNECT_SWAPPED);
  document_changed (self);
  return GTK_WIDGET (self);
}
