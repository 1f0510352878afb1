#include "config.h"

#include "app/filters/thread-chooser.h"

#include "app/worker.h"
#include "model/quantity.h"
#include "query/names.h"
#include "query/weigh.h"

#include <glib/gi18n.h>

/* GtkListView makes 205 rows at once if it has the items, so it gets them a few to a frame. */
#define FIRST_ROWS 14
#define ROWS_PER_FRAME 8
#define MOST_ROWS_MADE 210

typedef enum { BY_NOTHING, BY_RUN, BY_PART, BY_PROCESS, BY_THREAD } Grouping;

/* A row of the list: the threads that have this key. */
typedef struct {
  Grouping grouping;
  gint64 key;
} Choice;

#define ISO_TYPE_THREAD_CHOOSER (iso_thread_chooser_get_type ())
G_DECLARE_FINAL_TYPE (IsoThreadChooser, iso_thread_chooser, ISO, THREAD_CHOOSER, GtkPopover)

struct _IsoThreadChooser {
  GtkPopover parent_instance;

  GtkStringList *titles;
  GtkSliceListModel *listed;

  IsoSession *session; /* its watch keeps it alive */
  IsoWorker *weigher;
  IsoFigures *weights; /* of each thread, hidden or not; NULL until they are known */
  IsoCost whole;
  ISO_VECTOR (Choice) choices;
  GPtrArray *bound; /* the list's items that show a choice */
};

G_DEFINE_FINAL_TYPE (IsoThreadChooser, iso_thread_chooser, GTK_TYPE_POPOVER)

static gint64
key_of (const IsoProfile *profile, IsoThreadId id, Grouping grouping)
{
  const IsoThread *thread = &profile->threads.data[id];
  const gint64 keys[] = { 0, thread->run, thread->part, thread->pid, id };

  return keys[grouping];
}

static bool
has_several (const IsoProfile *profile, Grouping grouping)
{
  for (IsoThreadId thread = 1; thread < profile->threads.len; thread++) {
    if (key_of (profile, thread, grouping) != key_of (profile, 0, grouping))
      return true;
  }
  return false;
}

bool
iso_profile_has_parts (const IsoProfile *profile)
{
  return has_several (profile, BY_PART);
}

static char *
title_of (const IsoProfile *profile, IsoThreadId id, Grouping grouping)
{
  const IsoThread *thread = &profile->threads.data[id];

  switch (grouping) {
  case BY_NOTHING:
    return g_strdup (_ ("All"));
  case BY_RUN:
    return g_strdup_printf (_ ("Run %u"), thread->run + 1);
  case BY_PART:
    return g_strdup_printf (_ ("Part %u"), thread->part);
  case BY_PROCESS:
    /* Translators: a process's id and its name. */
    return g_strdup_printf (_ ("Process %lld %s"), (long long) thread->pid,
                            iso_profile_string (profile, thread->process_name));
  default:
    return iso_thread_title (profile, id);
  }
}

/* A group of one thread is left to that thread's own row. */
static void
add_choices (IsoThreadChooser *self, Grouping grouping, GStrvBuilder *titles)
{
  const IsoProfile *profile = iso_session_get_profile (self->session);
  g_autoptr (GHashTable) sizes = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);

  if (grouping != BY_NOTHING && !has_several (profile, grouping))
    return;
  for (IsoThreadId thread = 0; thread < profile->threads.len; thread++) {
    gint64 key = key_of (profile, thread, grouping);
    guint size = GPOINTER_TO_UINT (g_hash_table_lookup (sizes, &key)) + 1;

    g_hash_table_insert (sizes, g_memdup2 (&key, sizeof key), GUINT_TO_POINTER (size));
    if (key != ISO_UNKNOWN && (size == 2 || grouping == BY_THREAD)) {
      g_autofree char *title = title_of (profile, thread, grouping);

      iso_vector_push (&self->choices, (Choice){ grouping, key });
      g_strv_builder_add (titles, title);
    }
  }
}

static bool
holds (IsoThreadChooser *self, guint position, IsoThreadId thread)
{
  Choice choice = self->choices.data[position];

  return key_of (iso_session_get_profile (self->session), thread, choice.grouping) == choice.key;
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
    ++*(iso_selection_shows_thread (selection, thread) ? &tally.shown : &tally.hidden);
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

  for (IsoThreadId thread = 0; thread < iso_session_get_profile (self->session)->threads.len;
       thread++) {
    if (holds (self, position, thread))
      iso_selection_show_thread (selection, thread, show);
    else if (only)
      iso_selection_show_thread (selection, thread, false);
  }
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
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource ("/isotherm/thread-row.ui");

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

  selection->hidden_threads.len = 0;

  g_autoptr (IsoAnalysis) all = iso_analysis_new (analysis->profile, selection, analysis);

  return iso_weigh_threads (all);
}

static void
threads_weighed (gpointer owner, gpointer result, const GError *error)
{
  IsoThreadChooser *self = owner;

  g_free (self->weights);
  self->weights = result;
  self->whole = 0;
  for (IsoThreadId thread = 0; thread < iso_session_get_profile (self->session)->threads.len;
       thread++)
    self->whole += self->weights[thread].self;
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
  gtk_widget_class_set_template_from_resource (widget_class, "/isotherm/thread-chooser.ui");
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
}

static gboolean
list_more (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  IsoThreadChooser *self = ISO_THREAD_CHOOSER (widget);
  guint size = gtk_slice_list_model_get_size (self->listed) + ROWS_PER_FRAME;
  bool all = size >= MIN (self->choices.len, MOST_ROWS_MADE);

  gtk_slice_list_model_set_size (self->listed, all ? self->choices.len : size);
  return all ? G_SOURCE_REMOVE : G_SOURCE_CONTINUE;
}

GtkWidget *
iso_thread_chooser_new (IsoSession *session)
{
  IsoThreadChooser *self = g_object_new (ISO_TYPE_THREAD_CHOOSER, NULL);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  self->session = session;
  iso_session_watch (session, self, ISO_CHANGE_SELECTION | ISO_CHANGE_ANALYSIS, session_changed);
  for (Grouping grouping = BY_NOTHING; grouping <= BY_THREAD; grouping++)
    add_choices (self, grouping, builder);

  g_auto (GStrv) titles = g_strv_builder_end (builder);

  gtk_slice_list_model_set_size (self->listed, FIRST_ROWS);
  gtk_widget_add_tick_callback (GTK_WIDGET (self), list_more, NULL, NULL);
  gtk_string_list_splice (self->titles, 0, 0, (const char *const *) titles);
  return GTK_WIDGET (self);
}
