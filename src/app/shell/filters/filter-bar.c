#include "config.h"

#include "app/shell/filters/filter-bar.h"

#include "app/shell/filters/chips.h"
#include "app/shell/filters/thread-choices.h"
#include "app/shell/filters/thread-chooser.h"
#include "app/views/summary/problem-list.h"
#include "app/views/timeline/activity-strip.h"
#include "app/widgets/common/requests.h"

#include <glib/gi18n.h>

#define ISO_TYPE_FILTER_BAR (iso_filter_bar_get_type ())
G_DECLARE_FINAL_TYPE (IsoFilterBar, iso_filter_bar, ISO, FILTER_BAR, GtkBox)

struct _IsoFilterBar {
  GtkBox parent_instance;

  GtkMenuButton *threads;
  GtkBox *chips;
  GtkMenuButton *problems;
  GtkLabel *problem_count;
  GtkScrolledWindow *problem_scroller;

  IsoSession *session; /* its watch keeps it alive */
};

G_DEFINE_FINAL_TYPE (IsoFilterBar, iso_filter_bar, GTK_TYPE_BOX)

static void
provide_thread_chooser (GtkMenuButton *button, gpointer session)
{
  if (gtk_menu_button_get_popover (button) != NULL)
    return;
  gtk_menu_button_set_popover (button, iso_thread_chooser_new (session));
  g_signal_connect_swapped (gtk_menu_button_get_popover (button), "closed",
                            G_CALLBACK (iso_focus_view), button);
}

static void
problems_shown (IsoFilterBar *self)
{
  if (gtk_scrolled_window_get_child (self->problem_scroller) == NULL)
    gtk_scrolled_window_set_child (self->problem_scroller, iso_problem_list_new (self->session));
}

static void
choose_threads (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  IsoFilterBar *self = data;

  if (gtk_widget_get_visible (GTK_WIDGET (self->threads)))
    gtk_menu_button_popup (self->threads);
}

static void
iso_filter_bar_class_init (IsoFilterBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/isotherm/shell/filters/filter-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, IsoFilterBar, threads);
  gtk_widget_class_bind_template_child (widget_class, IsoFilterBar, chips);
  gtk_widget_class_bind_template_child (widget_class, IsoFilterBar, problems);
  gtk_widget_class_bind_template_child (widget_class, IsoFilterBar, problem_count);
  gtk_widget_class_bind_template_child (widget_class, IsoFilterBar, problem_scroller);

  gtk_widget_class_bind_template_callback (widget_class, problems_shown);
}

static void
iso_filter_bar_init (IsoFilterBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  /* The chips are at the end of their room. A viewport of the other direction keeps that in sight.
   */
  gtk_widget_set_direction (gtk_widget_get_ancestor (GTK_WIDGET (self->chips), GTK_TYPE_VIEWPORT),
                            gtk_widget_get_default_direction () == GTK_TEXT_DIR_RTL
                                ? GTK_TEXT_DIR_LTR
                                : GTK_TEXT_DIR_RTL);
}

/* GTK 4.8 never frees a button that is hidden with its menu open, and the menu holds the profile.
 */
static void
offer_menu (GtkMenuButton *button, bool offered)
{
  if (!offered)
    gtk_menu_button_popdown (button);
  gtk_widget_set_visible (GTK_WIDGET (button), offered);
}

static void
profile_changed (gpointer widget, IsoChanges changes)
{
  IsoFilterBar *self = widget;
  const IsoProfile *profile = iso_session_get_profile (self->session);
  guint n_problems = profile->problems.len;
  g_autofree char *problems =
      g_strdup_printf (ngettext ("%u Problem", "%u Problems", n_problems), n_problems);

  offer_menu (self->threads, iso_thread_choices_exist (profile));
  gtk_menu_button_set_label (
      self->threads, iso_profile_has_parts (profile) ? _ ("Parts and Threads") : _ ("Threads"));

  offer_menu (self->problems, n_problems > 0);
  gtk_label_set_label (self->problem_count, problems);
}

GtkWidget *
iso_filter_bar_new (IsoSession *session, GActionMap *actions)
{
  static const GActionEntry entry = { "threads", choose_threads };
  IsoFilterBar *self = g_object_new (ISO_TYPE_FILTER_BAR, NULL);

  self->session = session;
  iso_session_watch (session, self, ISO_CHANGE_PROFILE, profile_changed);

  iso_chips_fill (self->chips, session);
  gtk_box_prepend (GTK_BOX (self), iso_activity_strip_new (session));
  g_action_map_add_action_entries (actions, &entry, 1, self);

  gtk_menu_button_set_create_popup_func (self->threads, provide_thread_chooser, session, NULL);
  return GTK_WIDGET (self);
}
