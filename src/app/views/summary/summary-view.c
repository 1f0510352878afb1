#include "config.h"

#include "app/views/summary/summary-view.h"

#include "app/state/session-finder.h"
#include "app/views/menus/function-menu.h"
#include "app/views/menus/metric-menu.h"
#include "app/views/summary/findings-section.h"
#include "app/views/summary/problem-list.h"
#include "app/widgets/common/widget-walk.h"
#include "app/widgets/table/table.h"
#include "model/quantity.h"
#include "query/compare/differences.h"
#include "query/compare/variables.h"
#include "query/metric-table.h"
#include "query/names/metric-title.h"
#include "query/names/names.h"
#include "query/tables/own-calls.h"
#include "query/tables/row-kinds.h"
#include "query/threads.h"
#include "query/timeline/duration.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define N_HOTTEST 6
#define N_SIZE_TILES 3
#define MAX_BUILDS 24
#define LONG_COMMAND 40

#define ISO_TYPE_SUMMARY_VIEW (iso_summary_view_get_type ())
G_DECLARE_FINAL_TYPE (IsoSummaryView, iso_summary_view, ISO, SUMMARY_VIEW, AdwBin)

struct _IsoSummaryView {
  AdwBin parent_instance;

  GtkBox *sections;
  GtkLabel *title;
  GtkLabel *origin;
  GtkBox *tiles;
  IsoTable *lines;
  GtkLabel *functions_title;
  IsoTable *functions;
  IsoTable *hot_path;
  IsoTable *spreads;
  IsoTable *metrics;
  GtkBox *problems;
  GtkGrid *facts;

  IsoSession *session; /* its watch keeps it alive */
};

G_DEFINE_FINAL_TYPE (IsoSummaryView, iso_summary_view, ADW_TYPE_BIN)

static void
show_heading (IsoSummaryView *self, const IsoAnalysis *analysis)
{
  const IsoProfile *profile = analysis->profile;
  const IsoRun *last = &iso_vector_last (&profile->runs);
  bool of_baseline =
      analysis->selection->shown == ISO_SHOW_BEFORE && last->side == ISO_BEFORE && !last->instance;
  const char *file = iso_path_last_part (of_baseline ? iso_profile_fact (profile, ISO_FACT_BASELINE)
                                                     : iso_profile_string (profile, profile->path));
  const char *command =
      iso_profile_string (profile, of_baseline ? last->command : profile->command);
  g_autoptr (GString) origin = g_string_new (
      of_baseline ? _ (ISO_FACT_BASELINE) : iso_profile_string (profile, profile->format));
  g_autoptr (GDateTime) time = g_date_time_new_from_unix_local (profile->recorded_at);

  if (command[0] != '\0' && file[0] != '\0')
    g_string_prepend (g_string_prepend (origin, "  ·  "), file);
  if (!of_baseline && profile->recorded_at != 0 && time != NULL) {
    g_autofree char *date = g_date_time_format (time, "%x %X");

    g_string_append_printf (origin, "  ·  %s", date);
  }
  gtk_label_set_label (self->title, command[0] != '\0' ? command
                                    : file[0] != '\0'  ? file
                                                       : _ ("Standard Input"));
  gtk_widget_set_css_classes (
      GTK_WIDGET (self->title),
      (const char *[]){ strlen (command) > LONG_COMMAND ? "heading" : "title-2", NULL });
  gtk_label_set_label (self->origin, origin->str);
}

static GtkLabel *
add_fact (IsoSummaryView *self, int row, const char *name, const char *text)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/isotherm/views/summary/fact.ui");
  GtkWidget *label = GTK_WIDGET (gtk_builder_get_object (builder, "label"));
  GtkWidget *value = GTK_WIDGET (gtk_builder_get_object (builder, "value"));

  gtk_label_set_label (GTK_LABEL (label), name);
  gtk_label_set_label (GTK_LABEL (value), text);
  gtk_grid_attach (self->facts, label, 0, row, 1, 1);
  gtk_grid_attach (self->facts, value, 1, row, 1, 1);
  return GTK_LABEL (value);
}

static void
show_facts (IsoSummaryView *self, const IsoProfile *profile)
{
  int n = 0, n_builds = 0;

  while (gtk_grid_get_child_at (self->facts, 0, 0) != NULL)
    gtk_grid_remove_row (self->facts, 0);
  for (gsize i = 0; i < profile->facts.len; i++)
    add_fact (self, n++, iso_profile_string (profile, profile->facts.data[i].label),
              iso_profile_string (profile, profile->facts.data[i].value));
  for (IsoModuleId id = 1; id < profile->modules.len && n_builds < MAX_BUILDS; id++) {
    const char *flags = iso_profile_string (profile, profile->modules.data[id].build_flags);
    g_autofree char *text =
        g_strdup_printf ("%s: %s", iso_path_last_part (iso_module_path (profile, id)), flags);

    if (*flags == '\0')
      continue;

    /* The C library alone has some ten lines of them. */
    GtkLabel *value = add_fact (self, n++, n_builds++ == 0 ? _ ("Compilers") : "", text);

    gtk_label_set_lines (value, 2);
    gtk_label_set_ellipsize (value, PANGO_ELLIPSIZE_END);
    gtk_widget_set_tooltip_text (GTK_WIDGET (value), text);
  }
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (self->facts)), n > 0);
}

/* Returns the next tile. */
static GtkWidget *
set_tile (GtkWidget *tile, const char *title, const char *value, bool known)
{
  gtk_label_set_label (GTK_LABEL (gtk_widget_get_first_child (tile)), value);
  if (title != NULL)
    gtk_label_set_label (GTK_LABEL (gtk_widget_get_last_child (tile)), title);
  gtk_widget_set_visible (tile, known);
  return gtk_widget_get_next_sibling (tile);
}

/* The other metrics in bytes, such as a heap's peak and its leaks. Returns the next tile. */
static GtkWidget *
show_sizes (GtkWidget *tile, const IsoAnalysis *analysis)
{
  const IsoProfile *profile = analysis->profile;
  g_autoptr (IsoMetricTable) table = NULL;
  int n = 0;

  for (IsoMetricId id = 0; id < profile->metrics.len && table == NULL; id++) {
    if (profile->metrics.data[id].unit == ISO_UNIT_BYTES)
      table = iso_metric_table_new (analysis, 0);
  }
  for (gsize i = 0; table != NULL && i < table->metrics.len && n < N_SIZE_TILES; i++) {
    const IsoMetricRow *row = &table->metrics.data[i];

    if (row->metric == analysis->selection->metric ||
        profile->metrics.data[row->metric].unit != ISO_UNIT_BYTES ||
        !iso_value_is_known (row->total))
      continue;
    tile = set_tile (tile, iso_metric_title (profile, row->metric),
                     iso_value_text (row->total).text, true);
    n++;
  }
  for (; n < N_SIZE_TILES; n++)
    tile = set_tile (tile, NULL, "", false);
  return tile;
}

static void
show_tiles (IsoSummaryView *self, const IsoAnalysis *analysis)
{
  const IsoProfile *profile = analysis->profile;
  const IsoSelection *selection = analysis->selection;
  /* A tool that counts every event sets the pace itself. */
  IsoValue duration = analysis->metric->flags & ISO_METRIC_COUNTED
                          ? iso_value_unknown ()
                          : iso_measure_duration (analysis);
  guint32 n_threads = iso_count_threads (profile, selection);
  gint64 n_functions = 0;
  GtkWidget *tile = gtk_widget_get_first_child (GTK_WIDGET (self->tiles));

  for (IsoFunctionId function = 1; function < profile->functions.len; function++)
    n_functions += iso_figures_present (&analysis->functions[function]);

  tile = set_tile (tile, iso_metric_title (profile, selection->metric),
                   iso_value_text (iso_measure_selection (analysis)).text, true);
  tile = show_sizes (tile, analysis);
  tile = set_tile (tile, NULL, iso_value_text (duration).text, !iso_value_is_nothing (duration));
  tile = set_tile (tile, NULL, iso_format_count (analysis->runs.n).text, analysis->runs.n > 1);
  tile = set_tile (
      tile, analysis->metric->evidence == ISO_EVIDENCE_SPANS ? _ ("Spans") : _ ("Samples"),
      iso_format_count (analysis->overall.samples).text, analysis->overall.samples != ISO_UNKNOWN);
  tile =
      set_tile (tile, ngettext ("Thread", "Threads", n_threads), iso_format_count (n_threads).text,
                profile->threads.len > 0 && profile->threads.data[0].tid != ISO_UNKNOWN);
  set_tile (tile, NULL, iso_format_count (n_functions).text, true);
}

/* The focus leaves first: GTK 4.8 can leak a widget that is hidden while it has the focus. */
static void
show_section (IsoSummaryView *self, IsoTable *table, bool shown)
{
  if (!shown && gtk_widget_is_focus (GTK_WIDGET (table)))
    gtk_widget_grab_focus (GTK_WIDGET (self->functions));
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (table)), shown);
}

static bool
hands_work_to_threads (const IsoAnalysis *analysis)
{
  const IsoProfile *profile = analysis->profile;

  for (gsize i = 0; i < profile->links.len && analysis->metric->evidence == ISO_EVIDENCE_SPANS;
       i++) {
    if (profile->links.data[i].kind == ISO_LINK_STARTS)
      return true;
  }
  return false;
}

static void
analysis_changed (gpointer widget, IsoChanges changes)
{
  IsoSummaryView *self = widget;
  const IsoAnalysis *analysis = iso_session_get_analysis (self->session);
  const IsoProfile *profile = analysis->profile;

  if (changes & ISO_CHANGE_PROFILE) {
    show_facts (self, profile);
    gtk_widget_set_visible (GTK_WIDGET (self->problems), profile->problems.len > 0);
  }
  show_heading (self, analysis);
  show_tiles (self, analysis);
  gtk_label_set_label (self->functions_title, analysis->baseline != NULL ? _ ("Largest Changes")
                                                                         : _ ("Hottest Functions"));

  /* A span's line is only where it is declared. */
  show_section (self, self->lines,
                iso_has_named_own_code (analysis) && profile->files.len > 1 &&
                    analysis->metric->evidence != ISO_EVIDENCE_SPANS);
  show_section (self, self->hot_path, !analysis->flat);
  show_section (self, self->spreads, hands_work_to_threads (analysis));
  show_section (self, self->metrics, iso_offers_several_metrics (profile));
}

static void
row_activated (IsoSummaryView *self, const IsoRow *row)
{
  iso_open_function (GTK_WIDGET (self), self->session,
                     (IsoSourceRequest){ row->function, row->file, row->line });
}

static gboolean
iso_summary_view_grab_focus (GtkWidget *widget)
{
  IsoSummaryView *self = ISO_SUMMARY_VIEW (widget);
  bool has_lines = gtk_widget_get_visible (gtk_widget_get_parent (GTK_WIDGET (self->lines)));
  GtkWidget *table = GTK_WIDGET (has_lines ? self->lines : self->functions);
  GtkViewport *viewport = GTK_VIEWPORT (gtk_widget_get_ancestor (table, GTK_TYPE_VIEWPORT));

  /* The page stays where it was. GTK would animate for a dozen frames even a move by nothing. */
  gtk_viewport_set_scroll_to_focus (viewport, false);

  bool focused = gtk_widget_grab_focus (table);

  gtk_viewport_set_scroll_to_focus (viewport, true);
  return focused;
}

static void
iso_summary_view_class_init (IsoSummaryViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  widget_class->grab_focus = iso_summary_view_grab_focus;
  widget_class->focus = iso_focus_children;
  g_type_ensure (ISO_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/isotherm/views/summary/summary-view.ui");
  gtk_widget_class_bind_template_child (widget_class, IsoSummaryView, sections);
  gtk_widget_class_bind_template_child (widget_class, IsoSummaryView, title);
  gtk_widget_class_bind_template_child (widget_class, IsoSummaryView, origin);
  gtk_widget_class_bind_template_child (widget_class, IsoSummaryView, tiles);
  gtk_widget_class_bind_template_child (widget_class, IsoSummaryView, lines);
  gtk_widget_class_bind_template_child (widget_class, IsoSummaryView, functions_title);
  gtk_widget_class_bind_template_child (widget_class, IsoSummaryView, functions);
  gtk_widget_class_bind_template_child (widget_class, IsoSummaryView, hot_path);
  gtk_widget_class_bind_template_child (widget_class, IsoSummaryView, spreads);
  gtk_widget_class_bind_template_child (widget_class, IsoSummaryView, metrics);
  gtk_widget_class_bind_template_child (widget_class, IsoSummaryView, problems);
  gtk_widget_class_bind_template_child (widget_class, IsoSummaryView, facts);
}

static void
iso_summary_view_init (IsoSummaryView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static GBytes *
make_lines_memo (IsoSession *session)
{
  return iso_hot_line_memo_new (iso_session_get_finder (session));
}

static void
set_up_table (IsoSummaryView *self, IsoTable *table, IsoTableContent content)
{
  content.if_empty = _ ("Nothing in this selection");
  iso_table_set_session (table, self->session);
  iso_table_show (table, content);
  g_signal_connect_swapped (table, "activated", G_CALLBACK (row_activated), self);
}

GtkWidget *
iso_summary_view_new (IsoSession *session)
{
  IsoSummaryView *self = g_object_new (ISO_TYPE_SUMMARY_VIEW, NULL);
  self->session = session;
  iso_session_watch (session, self, ISO_CHANGE_PROFILE | ISO_CHANGE_ANALYSIS, analysis_changed);
  set_up_table (
      self, self->lines,
      (IsoTableContent){ &iso_hot_line_rows, .limit = N_HOTTEST, .make_memo = make_lines_memo });
  set_up_table (self, self->functions,
                (IsoTableContent){ &iso_hot_function_rows, .limit = N_HOTTEST });
  set_up_table (self, self->hot_path,
                (IsoTableContent){ &iso_hot_path_rows, .limit = 2 * N_HOTTEST });
  set_up_table (self, self->spreads, (IsoTableContent){ &iso_spread_rows, .limit = 2 * N_HOTTEST });
  set_up_table (self, self->metrics, (IsoTableContent){ &iso_metric_rows });

  gtk_box_insert_child_after (self->sections, iso_findings_section_new (session),
                              gtk_widget_get_first_child (GTK_WIDGET (self->sections)));
  gtk_box_append (self->problems, iso_problem_list_new (session));
  return GTK_WIDGET (self);
}
