#include "config.h"

#include "app/shell/compare/series-button.h"

#include "app/shell/compare/series-chart.h"
#include "app/shell/compare/series-row.h"
#include "app/shell/record/recording.h"
#include "app/state/worker.h"
#include "app/widgets/common/widget-walk.h"
#include "query/names/metric-title.h"

#include <glib/gi18n.h>

#define SPARK_SLOT 7
#define MAX_SPARK_BARS 10

struct _IsoSeriesButton {
  GtkBox parent_instance;

  GtkMenuButton *button;
  GtkDrawingArea *spark;
  GtkLabel *caption;
  GtkLabel *title;
  GtkDrawingArea *chart;
  GtkBox *rows;

  IsoDocument *document;
  IsoWorker *reader;
  IsoRunSeries *series; /* may be NULL, or of the run that was shown before */
};

G_DEFINE_FINAL_TYPE (IsoSeriesButton, iso_series_button, GTK_TYPE_BOX)

static guint changed_signal;

/* The series is the earlier one in a request, and the new one in an answer. It may be NULL. */
typedef struct {
  char *path;
  IsoRunSeries *series;
} Reading;

static void
reading_free (gpointer data)
{
  Reading *reading = data;

  g_clear_pointer (&reading->series, iso_run_series_unref);
  g_free (reading->path);
  g_free (reading);
}

static gpointer
read_series (gpointer input, IsoJob *job, GError **error)
{
  const Reading *request = input;

  return g_memdup2 (&(Reading){ NULL, iso_run_series_new (request->path, request->series) },
                    sizeof (Reading));
}

/* The runs are charted by their default metric, whichever one the verdict beside them is on. */
static void
name_metric (gpointer widget, IsoChanges changes)
{
  IsoSeriesButton *self = widget;

  if (self->series == NULL)
    return;

  IsoSession *session = iso_document_get_session (self->document);
  const IsoProfile *profile = iso_session_get_profile (session);
  const char *name = self->series->points.data[self->series->shown].metric;
  IsoMetricId metric = iso_profile_find_metric (profile, name);
  const char *plain = metric != ISO_NO_METRIC ? iso_metric_title (profile, metric) : name;
  /* Translators: %s is a metric, such as "CPU time". */
  g_autofree char *title = g_strdup_printf (_ ("Progress: %s"), plain);

  gtk_label_set_text (self->title, title);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->button), title);
  gtk_label_set_text (self->caption, plain);
  gtk_widget_set_visible (GTK_WIDGET (self->caption),
                          metric != iso_session_get_selection (session)->metric);
}

static void
series_read (gpointer owner, gpointer result, const GError *error)
{
  IsoSeriesButton *self = owner;
  const IsoInputFile *baseline = iso_document_get_inputs (self->document)->baseline;

  g_clear_pointer (&self->series, iso_run_series_unref);
  self->series = g_steal_pointer (&((Reading *) result)->series);
  reading_free (result);

  int n_runs = self->series != NULL ? (int) self->series->points.len : 0;

  iso_series_chart_show (self->spark, self->series, baseline != NULL ? baseline->path : NULL);
  iso_series_chart_show (self->chart, self->series, baseline != NULL ? baseline->path : NULL);
  gtk_drawing_area_set_content_width (self->spark, MIN (n_runs, MAX_SPARK_BARS) * SPARK_SLOT);
  name_metric (self, 0);
  gtk_widget_set_visible (GTK_WIDGET (self), n_runs > 1);
  g_signal_emit (self, changed_signal, 0);
}

static const IsoWork reading_work = { read_series, series_read, reading_free, reading_free };

static void
update (IsoSeriesButton *self)
{
  if (iso_document_is_live (self->document)) {
    iso_worker_cancel (self->reader);
    gtk_widget_set_visible (GTK_WIDGET (self), false);
  }
  if (iso_document_is_live (self->document) || iso_document_get_job (self->document) != NULL)
    return;

  Reading request = { g_strdup (iso_document_get_inputs (self->document)->own->path),
                      self->series != NULL ? iso_run_series_ref (self->series) : NULL };

  iso_worker_run (self->reader, g_memdup2 (&request, sizeof request));
}

static void
remove_rows (IsoSeriesButton *self)
{
  for (GtkWidget *row; (row = gtk_widget_get_first_child (GTK_WIDGET (self->rows))) != NULL;)
    gtk_box_remove (self->rows, row);
}

/* Notes and timings may have been written since the series was read. */
static void
add_rows (IsoSeriesButton *self)
{
  g_autoptr (GPtrArray) history = iso_run_history_list ();

  remove_rows (self);
  for (gsize i = 0; self->series != NULL && i < self->series->points.len; i++) {
    const IsoSeriesPoint *point = &self->series->points.data[i];
    const IsoPastRun *run = iso_run_history_find (history, point->run->path);

    if (run != NULL)
      gtk_box_prepend (self->rows, iso_series_row_new (self->document, point, run));
  }
}

static void
prepare_popover (GtkMenuButton *button, gpointer self)
{
  add_rows (self);
}

static void
chart_clicked (IsoSeriesButton *self, int n_presses, double x, double y)
{
  const IsoSeriesPoint *point = iso_series_chart_pick (self->chart, self->series, x);

  if (point != NULL)
    iso_compare_with_past_run (self->document, point->run->path, ISO_BEFORE);
}

static void
choose_file (IsoSeriesButton *self)
{
  gtk_menu_button_popdown (self->button);
  gtk_widget_activate_action (GTK_WIDGET (self), "win.compare-with-file", NULL);
}

static void
iso_series_button_dispose (GObject *object)
{
  IsoSeriesButton *self = ISO_SERIES_BUTTON (object);

  g_clear_pointer (&self->reader, iso_worker_free);
  gtk_widget_dispose_template (GTK_WIDGET (self), ISO_TYPE_SERIES_BUTTON);
  g_clear_pointer (&self->series, iso_run_series_unref);
  g_clear_object (&self->document);
  G_OBJECT_CLASS (iso_series_button_parent_class)->dispose (object);
}

static void
iso_series_button_class_init (IsoSeriesButtonClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = iso_series_button_dispose;
  changed_signal = g_signal_new ("changed", ISO_TYPE_SERIES_BUTTON, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/isotherm/shell/compare/series-button.ui");
  gtk_widget_class_bind_template_child (widget_class, IsoSeriesButton, button);
  gtk_widget_class_bind_template_child (widget_class, IsoSeriesButton, spark);
  gtk_widget_class_bind_template_child (widget_class, IsoSeriesButton, caption);
  gtk_widget_class_bind_template_child (widget_class, IsoSeriesButton, title);
  gtk_widget_class_bind_template_child (widget_class, IsoSeriesButton, chart);
  gtk_widget_class_bind_template_child (widget_class, IsoSeriesButton, rows);
  gtk_widget_class_bind_template_callback (widget_class, chart_clicked);
  gtk_widget_class_bind_template_callback (widget_class, choose_file);
}

static void
iso_series_button_init (IsoSeriesButton *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->button, prepare_popover, self, NULL);
  self->reader = iso_worker_new (&reading_work, self);
}

IsoSeriesButton *
iso_series_button_new (IsoDocument *document)
{
  IsoSeriesButton *self = g_object_new (ISO_TYPE_SERIES_BUTTON, NULL);

  self->document = g_object_ref (document);
  iso_session_watch (iso_document_get_session (document), self, ISO_CHANGE_SELECTION, name_metric);
  g_signal_connect_object (document, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (iso_recording_get (), "history-changed", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
  update (self);
  return self;
}

const IsoRunSeries *
iso_series_button_get_series (IsoSeriesButton *self)
{
  const IsoRunSeries *series = self->series;

  return series != NULL && g_str_equal (series->points.data[series->shown].run->path,
                                        iso_document_get_inputs (self->document)->own->path)
             ? series
             : NULL;
}

bool
iso_series_button_open (GtkWindow *window)
{
  GtkWidget *widget = GTK_WIDGET (window);

  while (widget != NULL && !ISO_IS_SERIES_BUTTON (widget))
    widget = iso_next_shown_widget (widget, GTK_WIDGET (window));
  if (widget != NULL)
    gtk_menu_button_popup (ISO_SERIES_BUTTON (widget)->button);
  return widget != NULL;
}
