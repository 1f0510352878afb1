#include "app/shell/filters/thread-chooser.h"

#include "app/shell/filters/thread-choices.h"
#include "app/state/worker.h"
#include "app/widgets/display/server-drawing.h"
#include "model/quantity.h"
#include "query/threads.h"

/* GtkListView makes 205 rows at once if it has the items, so it gets them a few to a frame. */
#define FIRST_ROWS 14
#define ROWS_PER_FRAME 8
#define MOST_ROWS_MADE 210

#define ISO_TYPE_THREAD_CHOOSER (iso_thread_chooser_get_type ())
G_DECLARE_FINAL_TYPE (IsoThreadChooser, iso_thread_chooser, ISO, THREAD_CHOOSER, GtkPopover)

struct _IsoThreadChooser {
  GtkPopover parent_instance;

  GtkWidget *list;
  GtkStringList *titles;
  GtkSliceListModel *listed;

  IsoSession *session; /* its watch keeps it alive */
  IsoWorker *weigher;
  IsoFigures *weights; /* of each thread, hidden or not; NULL until they are known */
  IsoCost whole;
  IsoThreadChoices choices;
  GPtrArray *bound; /* the list's items that show a choice */
};

G_DEFINE_FINAL_TYPE (IsoThreadChooser, iso_thread_chooser, GTK_TYPE_POPOVER)

static void
list_choices (IsoThreadChooser *self)
{
  const IsoProfile *profile = iso_session_get_profile (self->session);
  guint n_earlier = self->choices.len;
  guint n_kept = MIN (n_earlier, 1); /* "All" stays first, and has the focus */
  g_autoptr (GPtrArray) titles = g_ptr_array_new_null_terminated (0, g_free, true);

  iso_vector_free (&self->choices);
  self->choices = iso_thread_choices_new (profile, self->weights);
  for (gsize i = n_kept; i < self->choices.len; i++)
    g_ptr_array_add (titles, iso_thread_choice_title (profile, &self->choices.data[i]));
  gtk_string_list_splice (self->titles, n_kept, n_earlier - n_kept,
                          (const char *const *) titles->pdata);
}

static bool
holds (IsoThreadChooser *self, guint position, IsoThreadId thread)
{
  return iso_thread_choice_holds (iso_session_get_profile (self->session),
                                  &self->choices.data[position], thread);
}

typedef struct {
  guint shown;
  guint hidden;
  IsoCost cost;
} Tally;

static Tally
tally_threads (IsoThreadChooser *self, guint position)
{
  const IsoSelection *selection = iso_session_get_selection (self->session);
  Tally tally = { 0 };

  for (IsoThreadId thread = 0; thread < iso_session_get_profile (self->session)->threads.len;
       thread++) {
    if (!holds (self, position, thread))
      continue;
    ++*(iso_thread_choice_shows (iso_session_get_profile (self->session),
                                 &self->choices.data[position], selection, thread)
            ? &tally.shown
            : &tally.hidden);
    tally.cost += self->weights != NULL ? self->weights[thread].self : 0;
  }
  return tally;
}

static void
choose (IsoThreadChooser *self, guint position, bool only)
{
  g_autoptr (IsoSelection) selection =
      iso_selection_copy (iso_session_get_selection (self->session));
  bool show = only || tally_threads (self, position).hidden > 0;
  iso_thread_choice_apply (iso_session_get_profile (self->session), &self->choices.data[position],
                           selection, show, only);
  iso_session_set_selection (self->session, selection);
}

static void
row_activated (IsoThreadChooser *self, guint position)
{
  choose (self, position, false);
}

static void
only_clicked (GtkListItem *item, GtkWidget *button)
{
  choose (ISO_THREAD_CHOOSER (gtk_widget_get_ancestor (button, ISO_TYPE_THREAD_CHOOSER)),
          gtk_list_item_get_position (item), true);
}

static void
update_row (gpointer item, gpointer self)
{
  GtkCheckButton *check =
      GTK_CHECK_BUTTON (gtk_widget_get_first_child (gtk_list_item_get_child (item)));
  GtkWidget *share =
      gtk_widget_get_prev_sibling (gtk_widget_get_last_child (gtk_list_item_get_child (item)));
  Tally tally = tally_threads (self, gtk_list_item_get_position (item));

  gtk_check_button_set_active (check, tally.hidden == 0);
  gtk_check_button_set_inconsistent (check, tally.hidden > 0 && tally.shown > 0);
  gtk_inscription_set_text (
      GTK_INSCRIPTION (share),
      ISO_THREAD_CHOOSER (self)->weights != NULL
          ? iso_format_share (iso_share (tally.cost, ISO_THREAD_CHOOSER (self)->whole)).text
          : NULL);
}

static void
set_up_row (IsoThreadChooser *self, GtkListItem *item)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/isotherm/shell/filters/thread-row.ui");

  gtk_list_item_set_child (item, GTK_WIDGET (gtk_builder_get_object (builder, "row")));
  g_signal_connect_swapped (gtk_builder_get_object (builder, "only"), "clicked",
                            G_CALLBACK (only_clicked), item);
}

static void
bind_row (IsoThreadChooser *self, GtkListItem *item)
{
  GtkWidget *check = gtk_widget_get_first_child (gtk_list_item_get_child (item));
  const char *title = gtk_string_object_get_string (gtk_list_item_get_item (item));

  gtk_label_set_label (GTK_LABEL (gtk_widget_get_next_sibling (check)), title);
  g_ptr_array_add (self->bound, item);
  update_row (item, self);
}

static void
unbind_row (IsoThreadChooser *self, GtkListItem *item)
{
  g_ptr_array_remove_fast (self->bound, item);
}

static gpointer
weigh_threads (gpointer input, IsoJob *job, GError **error)
{
  const IsoAnalysis *analysis = input;
  g_autoptr (IsoSelection) selection = iso_selection_copy (analysis->selection);

  selection->hidden_threads.len = selection->hidden_runs.len = 0;

  g_autoptr (IsoAnalysis) all =
      iso_analysis_new_side (analysis->profile, selection, ISO_AFTER, analysis);

  return iso_weigh_threads (all);
}

static void
threads_weighed (gpointer owner, gpointer result, const GError *error)
{
  IsoThreadChooser *self = owner;
  bool first = self->weights == NULL;

  g_free (self->weights);
  self->weights = result;
  self->whole = 0;
  for (IsoThreadId thread = 0; thread < iso_session_get_profile (self->session)->threads.len;
       thread++)
    self->whole += self->weights[thread].self;

  /* Later weights leave the order alone, because the user is choosing by then. */
  if (first)
    list_choices (self);
  g_ptr_array_foreach (self->bound, update_row, self);
}

static const IsoWork weighing = { weigh_threads, threads_weighed,
                                  (GDestroyNotify) iso_analysis_unref, g_free };

static void
session_changed (gpointer widget, IsoChanges changes)
{
  IsoThreadChooser *self = widget;

  g_ptr_array_foreach (self->bound, update_row, self);
  if (changes & ISO_CHANGE_ANALYSIS)
    iso_worker_run (self->weigher, iso_analysis_ref (iso_session_get_analysis (self->session)));
}

/* The list stays as it is while a growing recording has the same threads. */
static void
renumber (gpointer object, const IsoRenumbering *renumbering)
{
  IsoThreadChooser *self = object;

  if (renumbering->keeps_ids && renumbering->to->threads.len == renumbering->from->threads.len &&
      renumbering->to->runs.len == renumbering->from->runs.len)
    return;
  iso_worker_cancel (self->weigher);
  g_clear_pointer (&self->weights, g_free);
  list_choices (self);
}

/* GTK's own search for something to focus finds no row in a list that isn't laid out yet. */
static void
iso_thread_chooser_show (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (iso_thread_chooser_parent_class)->show (widget);
  gtk_widget_grab_focus (gtk_widget_get_first_child (ISO_THREAD_CHOOSER (widget)->list));
}

static void
iso_thread_chooser_finalize (GObject *object)
{
  IsoThreadChooser *self = ISO_THREAD_CHOOSER (object);

  iso_worker_free (self->weigher);
  g_free (self->weights);
  iso_vector_free (&self->choices);
  g_ptr_array_unref (self->bound);
  G_OBJECT_CLASS (iso_thread_chooser_parent_class)->finalize (object);
}

static void
iso_thread_chooser_class_init (IsoThreadChooserClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = iso_thread_chooser_finalize;
  widget_class->show = iso_thread_chooser_show;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/isotherm/shell/filters/thread-chooser.ui");
  gtk_widget_class_bind_template_child (widget_class, IsoThreadChooser, list);
  gtk_widget_class_bind_template_child (widget_class, IsoThreadChooser, titles);
  gtk_widget_class_bind_template_child (widget_class, IsoThreadChooser, listed);
  gtk_widget_class_bind_template_callback (widget_class, row_activated);
  gtk_widget_class_bind_template_callback (widget_class, set_up_row);
  gtk_widget_class_bind_template_callback (widget_class, bind_row);
  gtk_widget_class_bind_template_callback (widget_class, unbind_row);
}

static void
iso_thread_chooser_init (IsoThreadChooser *self)
{
  self->bound = g_ptr_array_new ();
  self->weigher = iso_worker_new (&weighing, self);
  gtk_widget_init_template (GTK_WIDGET (self));
  iso_draw_popover_on_server (GTK_POPOVER (self));
}

static gboolean
list_more (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  IsoThreadChooser *self = ISO_THREAD_CHOOSER (widget);
  guint size = gtk_slice_list_model_get_size (self->listed) + ROWS_PER_FRAME;
  bool all = size >= MIN (self->choices.len, MOST_ROWS_MADE);

  gtk_slice_list_model_set_size (self->listed, all ? G_MAXINT : size);
  return all ? G_SOURCE_REMOVE : G_SOURCE_CONTINUE;
}

GtkWidget *
iso_thread_chooser_new (IsoSession *session)
{
  IsoThreadChooser *self = g_object_new (ISO_TYPE_THREAD_CHOOSER, NULL);

  self->session = session;
  iso_session_follow_ids (session, self, renumber);
  iso_session_watch (session, self, ISO_CHANGE_SELECTION | ISO_CHANGE_ANALYSIS, session_changed);
  gtk_slice_list_model_set_size (self->listed, FIRST_ROWS);
  gtk_widget_add_tick_callback (GTK_WIDGET (self), list_more, NULL, NULL);
  list_choices (self);
  return GTK_WIDGET (self);
}
