#include "config.h"

#include "app/views/regions/regions-pane.h"

#include "app/state/worker.h"
#include "app/views/regions/choice.h"
#include "app/views/regions/histogram-canvas.h"
#include "app/widgets/common/widget-walk.h"
#include "app/widgets/table/table.h"
#include "query/instances/region-list.h"
#include "query/names/names.h"
#include "query/tables/instance-rows.h"

#include <glib/gi18n.h>

#define MOST_REGIONS 2000
#define NAME_WIDTH 40

#define ISO_TYPE_REGIONS_PANE (iso_regions_pane_get_type ())
G_DECLARE_FINAL_TYPE (IsoRegionsPane, iso_regions_pane, ISO, REGIONS_PANE, GtkBox)

struct _IsoRegionsPane {
  GtkBox parent_instance;

  GtkDropDown *chooser;
  GtkLabel *summary;
  GtkBox *histogram_box;
  GtkWidget *only_slow;
  GtkWidget *compare;
  IsoTable *table;
  IsoHistogramCanvas *histogram;

  IsoSession *session; /* its watch keeps it alive */
  IsoWorker *worker;
  GStrv regions;       /* the chooser's, by their whole names */
  char *region;        /* NULL until one is picked */
  IsoSelection *asked; /* what the last listing was of; NULL if the regions must be listed anew */
  IsoInstances *instances;
  GBytes *memo;
  bool filling;
};

G_DEFINE_FINAL_TYPE (IsoRegionsPane, iso_regions_pane, GTK_TYPE_BOX)

/* A question and its answer, in an atomic rc-box. */
typedef struct {
  IsoProfile *profile;
  IsoSelection *selection;
  char *region;
  GStrv regions;
  IsoInstances *instances;
} Listing;

static void
listing_clear (gpointer data)
{
  Listing *listing = data;

  iso_profile_unref (listing->profile);
  iso_selection_free (listing->selection);
  g_free (listing->region);
  g_strfreev (listing->regions);
  g_clear_pointer (&listing->instances, iso_instances_unref);
}

static void
listing_release (gpointer listing)
{
  g_atomic_rc_box_release_full (listing, listing_clear);
}

static void
list_regions (Listing *listing)
{
  g_auto (IsoRegionList) list = iso_region_list_new (listing->profile);

  list.len = MIN (list.len, MOST_REGIONS);
  listing->regions = g_new0 (char *, list.len + 1);
  for (gsize i = 0; i < list.len; i++)
    listing->regions[i] = g_strdup (iso_function_name (listing->profile, list.data[i].function));
  if (listing->region == NULL)
    listing->region = g_strdup (list.len > 0 ? listing->regions[iso_region_list_pick (&list)] : "");
}

static gpointer
list_instances (gpointer input, IsoJob *job, GError **error)
{
  Listing *listing = input;

  if (listing->regions == NULL)
    list_regions (listing);
  listing->instances =
      iso_instances_new (listing->profile, listing->region, listing->selection, NULL);
  return g_atomic_rc_box_acquire (listing);
}

static void
fill_chooser (IsoRegionsPane *self, const Listing *listing)
{
  GtkStringList *titles = GTK_STRING_LIST (gtk_drop_down_get_model (self->chooser));
  guint n = g_strv_length (listing->regions);

  self->filling = true;
  if (self->regions == NULL ||
      !g_strv_equal ((const char *const *) self->regions, (const char *const *) listing->regions)) {
    g_auto (GStrv) names = g_new0 (char *, n + 1);

    for (guint i = 0; i < n; i++)
      names[i] = iso_name_fit (listing->regions[i], NAME_WIDTH);
    g_strfreev (self->regions);
    self->regions = g_strdupv (listing->regions);
    gtk_string_list_splice (titles, 0, g_list_model_get_n_items (G_LIST_MODEL (titles)),
                            (const char *const *) names);
  }
  for (guint i = 0; i < n; i++) {
    if (g_str_equal (self->regions[i], listing->region))
      gtk_drop_down_set_selected (self->chooser, i);
  }
  self->filling = false;
}

static bool
is_chosen (IsoSession *session, const IsoRows *rows, IsoRowId row)
{
  const IsoInstances *instances = iso_instance_rows_get (rows);

  return iso_some_instances_are_chosen (session, instances) &&
         iso_instance_is_chosen (instances, &instances->spans.data[row],
                                 iso_session_get_selection (session));
}

static void
show_buttons (IsoRegionsPane *self)
{
  bool slow = self->instances != NULL && self->instances->n_outliers > 0;
  bool chosen =
      self->instances != NULL && iso_some_instances_are_chosen (self->session, self->instances);

  gtk_widget_set_sensitive (self->only_slow, slow);
  gtk_widget_set_sensitive (self->compare, slow || chosen);
  gtk_button_set_label (GTK_BUTTON (self->compare), chosen ? _ ("Compare Selected with Typical")
                                                           : _ ("Compare Slow with Typical"));
}

static void
show_listing (gpointer owner, gpointer result, const GError *error)
{
  IsoRegionsPane *self = owner;
  Listing *listing = result;
  g_autofree char *summary = iso_instances_describe (listing->instances, "\n");

  if (self->region == NULL && *listing->region != '\0')
    self->region = g_strdup (listing->region);
  g_clear_pointer (&self->instances, iso_instances_unref);
  self->instances = iso_instances_ref (listing->instances);
  g_clear_pointer (&self->memo, g_bytes_unref);
  self->memo = iso_instance_memo_new (self->instances);
  fill_chooser (self, listing);
  gtk_label_set_text (self->summary, summary);
  iso_histogram_canvas_show (self->histogram, self->instances);
  iso_table_show (self->table, (IsoTableContent){ &iso_instance_rows, .keeps_cursor = true,
                                                  .memo = self->memo, .is_chosen = is_chosen });
  show_buttons (self);
  listing_release (listing);
}

static const IsoWork listing_work = { list_instances, show_listing, listing_release,
                                      listing_release, .keep_pace = true };

/* The list is what one chooses from, so a choice doesn't narrow it. */
static void
ask (IsoRegionsPane *self, const char *region)
{
  const IsoSelection *current = iso_session_get_selection (self->session);
  IsoSelection wanted = { 0,
                          current->from,
                          current->to,
                          current->hidden_threads,
                          current->hidden_runs,
                          .shown = current->shown };
  bool same_profile = self->asked != NULL;

  if (same_profile && g_strcmp0 (region, self->region) == 0 &&
      iso_selection_equal (self->asked, &wanted))
    return;

  Listing *listing = g_atomic_rc_box_new (Listing);

  *listing = (Listing){ iso_profile_ref (iso_session_get_profile (self->session)),
                        iso_selection_copy (&wanted), g_strdup (region),
                        same_profile && region != NULL ? g_strdupv (self->regions) : NULL };
  g_free (self->region);
  self->region = g_strdup (listing->region);
  g_clear_pointer (&self->asked, iso_selection_free);
  self->asked = iso_selection_copy (&wanted);
  iso_worker_run (self->worker, listing);
}

/* The region of the filter, or else one that was just clicked, or else the same. */
static const char *
region_to_show (IsoRegionsPane *self, IsoChanges changes)
{
  const char *filter = iso_session_get_selection (self->session)->region;
  const char *selected = iso_function_name (iso_session_get_profile (self->session),
                                            iso_session_get_function (self->session));

  if (filter != NULL)
    return filter;
  return changes == ISO_CHANGE_FUNCTION && self->regions != NULL &&
                 g_strv_contains ((const char *const *) self->regions, selected)
             ? selected
             : self->region;
}

static void
session_changed (gpointer widget, IsoChanges changes)
{
  IsoRegionsPane *self = widget;

  if (changes & ISO_CHANGE_PROFILE)
    g_clear_pointer (&self->asked, iso_selection_free);
  ask (self, region_to_show (self, changes));
  show_buttons (self);
}

static void
region_chosen (IsoRegionsPane *self)
{
  guint index = gtk_drop_down_get_selected (self->chooser);

  if (self->filling || index == GTK_INVALID_LIST_POSITION)
    return;
  ask (self, self->regions[index]);
  if (iso_session_get_selection (self->session)->region != NULL)
    iso_choose_instances (self->session, self->regions[index], &(IsoIds){ 0 });
}

static void
choose_all (IsoRegionsPane *self)
{
  iso_choose_instances (self->session, self->region, &(IsoIds){ 0 });
}

static void
choose_slow (IsoRegionsPane *self)
{
  iso_choose_instances_by_length (self->session, self->instances,
                                  (IsoLengthChoice){ .slow = true });
}

static void
compare (IsoRegionsPane *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.compare-instances", "s",
                              self->instances->region);
}

static void
rows_selected (IsoRegionsPane *self)
{
  const IsoRows *rows = iso_table_get_rows (self->table);
  const IsoInstances *instances = iso_instance_rows_get (rows);
  gsize cursor = iso_table_get_cursor (self->table), anchor = iso_table_get_anchor (self->table);
  g_auto (IsoIds) numbers = { 0 };

  for (gsize line = MIN (cursor, anchor); line <= MAX (cursor, anchor); line++)
    iso_vector_push (&numbers, instances->spans.data[rows->lines.data[line].id].number);
  iso_choose_instances (self->session, instances->region, &numbers);

  /* The selected function stays, to be followed from instance to instance. */
  g_signal_stop_emission_by_name (self->table, "selected");
}

static gboolean
iso_regions_pane_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (ISO_REGIONS_PANE (widget)->table));
}

static void
iso_regions_pane_dispose (GObject *object)
{
  IsoRegionsPane *self = ISO_REGIONS_PANE (object);

  self->filling = true;
  g_clear_pointer (&self->worker, iso_worker_free);
  gtk_widget_dispose_template (GTK_WIDGET (self), ISO_TYPE_REGIONS_PANE);
  G_OBJECT_CLASS (iso_regions_pane_parent_class)->dispose (object);
}

static void
iso_regions_pane_finalize (GObject *object)
{
  IsoRegionsPane *self = ISO_REGIONS_PANE (object);

  g_strfreev (self->regions);
  g_free (self->region);
  g_clear_pointer (&self->asked, iso_selection_free);
  g_clear_pointer (&self->instances, iso_instances_unref);
  g_clear_pointer (&self->memo, g_bytes_unref);
  G_OBJECT_CLASS (iso_regions_pane_parent_class)->finalize (object);
}

static void
iso_regions_pane_class_init (IsoRegionsPaneClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = iso_regions_pane_dispose;
  G_OBJECT_CLASS (class)->finalize = iso_regions_pane_finalize;
  widget_class->grab_focus = iso_regions_pane_grab_focus;
  widget_class->focus = iso_focus_children;
  g_type_ensure (ISO_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/isotherm/views/regions/regions-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, IsoRegionsPane, chooser);
  gtk_widget_class_bind_template_child (widget_class, IsoRegionsPane, summary);
  gtk_widget_class_bind_template_child (widget_class, IsoRegionsPane, histogram_box);
  gtk_widget_class_bind_template_child (widget_class, IsoRegionsPane, only_slow);
  gtk_widget_class_bind_template_child (widget_class, IsoRegionsPane, compare);
  gtk_widget_class_bind_template_child (widget_class, IsoRegionsPane, table);
  gtk_widget_class_bind_template_callback (widget_class, region_chosen);
  gtk_widget_class_bind_template_callback (widget_class, choose_all);
  gtk_widget_class_bind_template_callback (widget_class, choose_slow);
  gtk_widget_class_bind_template_callback (widget_class, compare);
  gtk_widget_class_bind_template_callback (widget_class, rows_selected);
}

static void
iso_regions_pane_init (IsoRegionsPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->worker = iso_worker_new (&listing_work, self);
}

GtkWidget *
iso_regions_pane_new (IsoSession *session)
{
  IsoRegionsPane *self = g_object_new (ISO_TYPE_REGIONS_PANE, NULL);

  self->session = session;
  self->histogram =
      iso_canvas_new (ISO_TYPE_HISTOGRAM_CANVAS, session, _ ("Instances by duration"));
  gtk_box_append (self->histogram_box, GTK_WIDGET (self->histogram));
  iso_table_set_session (self->table, session);
  iso_session_watch (session, self, ISO_CHANGE_PROFILE | ISO_CHANGE_SELECTION | ISO_CHANGE_FUNCTION,
                     session_changed);
  return GTK_WIDGET (self);
}
