#include "config.h"

#include "app/shell/workspace/workspace.h"

#include "app/shell/compare/input-bars.h"
#include "app/shell/filters/filter-bar.h"
#include "app/shell/filters/search-bar.h"
#include "app/shell/filters/selection-actions.h"
#include "app/shell/workspace/input-notices.h"
#include "app/shell/workspace/profile-actions.h"
#include "app/shell/workspace/status-line.h"
#include "app/shell/workspace/symbol-bar.h"
#include "app/state/settings.h"
#include "app/views/menus/function-menu.h"
#include "app/views/regions/regions-pane.h"
#include "app/views/source/source-pane.h"
#include "app/views/views.h"
#include "app/widgets/common/panes.h"
#include "app/widgets/common/widget-walk.h"
#include "app/widgets/export/view-export.h"
#include "query/core/memory-check.h"

#include <glib/gi18n.h>

struct _IsoWorkspace {
  GtkBox parent_instance;

  GtkBox *bars;
  GtkPaned *beside;
  GtkPaned *paned;
  GtkStack *views;
  GtkBox *notices;

  IsoDocument *document;
  IsoSession *session; /* its watch keeps it alive */
  GActionMap *actions;
};

G_DEFINE_FINAL_TYPE (IsoWorkspace, iso_workspace, GTK_TYPE_BOX)

static bool
is_on (IsoWorkspace *self, const char *action)
{
  g_autoptr (GVariant) state =
      g_action_group_get_action_state (G_ACTION_GROUP (self->actions), action);

  return g_variant_get_boolean (state);
}

static void
switch_on (IsoWorkspace *self, const char *action, bool on)
{
  if (is_on (self, action) != on)
    g_action_group_change_action_state (G_ACTION_GROUP (self->actions), action,
                                        g_variant_new_boolean (on));
}

static GtkWidget *
main_part (IsoWorkspace *self)
{
  return is_on (self, "source-fill") ? gtk_paned_get_end_child (self->paned)
                                     : gtk_stack_get_visible_child (self->views);
}

static gboolean
iso_workspace_grab_focus (GtkWidget *widget)
{
  GtkWidget *part = main_part (ISO_WORKSPACE (widget));

  if (part == NULL)
    return false;
  return gtk_widget_grab_focus (part) || gtk_widget_child_focus (part, GTK_DIR_TAB_FORWARD);
}

static void
focus_view (GtkWidget *workspace, const char *action, GVariant *parameter)
{
  gtk_widget_grab_focus (workspace);
}

static void
show_function_menu (GtkWidget *workspace, const char *action, GVariant *point)
{
  double x, y;

  g_variant_get (point, "(dd)", &x, &y);
  iso_function_menu_popup (workspace, x, y);
}

static void
close_menus (GtkWidget *container)
{
  for (GtkWidget *part = container; part != NULL; part = iso_next_shown_widget (part, container)) {
    if (GTK_IS_POPOVER (part))
      gtk_popover_popdown (GTK_POPOVER (part));
  }
}

/* Until the panes are laid out anew, a click goes by their old places. A menu that it opens would
 * then move with its pane, perhaps off the screen, where GTK can't place it. */
static gboolean
close_misplaced_menus (GtkWidget *paned, GdkFrameClock *clock, gpointer data)
{
  close_menus (paned);
  return G_SOURCE_REMOVE;
}

static void
show_pane (IsoWorkspace *self, GtkWidget *pane, bool shown)
{
  gtk_widget_set_visible (pane, shown);
  gtk_widget_add_tick_callback (GTK_WIDGET (self->paned), close_misplaced_menus, NULL, NULL);
}

/* Views can't fail, so what they may need is asked for before one is shown. For the first, and for
 * those on show when the selection changes, that was done with the analysis. */
static bool
has_memory_for_view (IsoWorkspace *self)
{
  g_autoptr (GError) error = NULL;

  if (gtk_stack_get_visible_child (self->views) == NULL ||
      iso_check_memory_for_view (iso_session_get_profile (self->session), &error))
    return true;

  g_autofree char *message = g_strdup_printf (_ ("Could not show the view: %s"), error->message);

  iso_session_message (self->session, message);
  return false;
}

static void
change_view (GSimpleAction *action, GVariant *id, gpointer data)
{
  IsoWorkspace *self = data;
  const IsoView *view = iso_view_find (g_variant_get_string (id, NULL));

  if (view == NULL || !has_memory_for_view (self))
    return;
  if (gtk_stack_get_child_by_name (self->views, view->id) == NULL)
    gtk_stack_add_titled (self->views, view->create (self->session), view->id, _ (view->title));
  gtk_stack_set_visible_child_name (self->views, view->id);
  g_simple_action_set_state (action, id);
  iso_document_set_view (self->document, view->id);
  iso_session_set_hover (self->session, NULL);
  switch_on (self, "source-fill", false);
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
change_source (GSimpleAction *action, GVariant *state, gpointer data)
{
  IsoWorkspace *self = data;
  bool shown = g_variant_get_boolean (state);

  if (shown && !has_memory_for_view (self))
    return;
  g_simple_action_set_state (action, state);
  if (gtk_paned_get_end_child (self->paned) == NULL)
    gtk_paned_set_end_child (self->paned, iso_source_pane_new (self->session));
  if (!shown) {
    switch_on (self, "source-fill", false);
    gtk_widget_grab_focus (GTK_WIDGET (self));
  }
  show_pane (self, gtk_paned_get_end_child (self->paned), shown);
}

static void
change_source_fill (GSimpleAction *action, GVariant *state, gpointer data)
{
  IsoWorkspace *self = data;
  bool fills = g_variant_get_boolean (state);

  if (fills)
    switch_on (self, "source", true);
  if (fills && !is_on (self, "source"))
    return;
  g_simple_action_set_state (action, state);
  if (fills)
    gtk_widget_grab_focus (GTK_WIDGET (self));
  show_pane (self, GTK_WIDGET (self->views), !fills);
}

static void
toggle_assembly (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  IsoWorkspace *self = data;
  bool shown = is_on (self, "source") && g_settings_get_boolean (iso_settings (), "show-assembly");

  g_settings_set_boolean (iso_settings (), "show-assembly", !shown);
  switch_on (self, "source", true);
}

static void
change_regions (GSimpleAction *action, GVariant *state, gpointer data)
{
  IsoWorkspace *self = data;
  bool shown = g_variant_get_boolean (state);

  if (shown && !has_memory_for_view (self))
    return;
  g_simple_action_set_state (action, state);
  if (gtk_paned_get_start_child (self->beside) == NULL)
    gtk_paned_set_start_child (self->beside, iso_regions_pane_new (self->session));
  gtk_widget_set_visible (gtk_paned_get_start_child (self->beside), shown);
  gtk_widget_grab_focus (shown ? gtk_paned_get_start_child (self->beside) : GTK_WIDGET (self));
}

static void
offer_regions (gpointer widget, IsoChanges changes)
{
  IsoWorkspace *self = widget;
  const IsoProfile *profile = iso_session_get_profile (self->session);
  bool possible = profile->lanes.len > 0 && !profile->runs.data[0].instance;

  if (!possible)
    switch_on (self, "regions", false);
  g_simple_action_set_enabled (
      G_SIMPLE_ACTION (g_action_map_lookup_action (self->actions, "regions")), possible);
}

static void
export_view (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  IsoWorkspace *self = data;
  g_autofree char *name = iso_document_get_title (self->document);
  g_autofree char *stem = g_strconcat (name, "-", iso_document_get_view (self->document), NULL);

  iso_view_export_run (main_part (self), stem);
}

static void
source_requested (gpointer widget, IsoChanges changes)
{
  IsoWorkspace *self = widget;

  if (iso_session_get_source_request (self->session).function != 0)
    switch_on (self, "source", true);
}

/* GTK overlooks a side button's release, and gives the next click to the same widget wherever
 * it falls. It lets go when the window becomes insensitive. */
static void
release_pointer (IsoWorkspace *self)
{
  GtkRoot *root = gtk_widget_get_root (GTK_WIDGET (self));
  GtkWidget *focus = gtk_root_get_focus (root);

  gtk_widget_set_sensitive (GTK_WIDGET (root), false);
  gtk_widget_set_sensitive (GTK_WIDGET (root), true);
  if (gtk_root_get_focus (root) != focus)
    gtk_root_set_focus (root, focus);
}

static void
side_button_pressed (IsoWorkspace *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  enum { BACK = 8, FORWARD = 9 };
  guint button = gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture));
  bool walks = button == BACK || button == FORWARD;

  gtk_gesture_set_state (gesture, walks ? GTK_EVENT_SEQUENCE_CLAIMED : GTK_EVENT_SEQUENCE_DENIED);
  if (!walks)
    return;
  release_pointer (self);
  iso_session_walk (self->session, button == BACK ? -1 : 1);
}

/* In GTK 4.8, a menu that goes off the screen with its parent keeps its grab, and the window takes
 * no more clicks. */
static void
iso_workspace_unmap (GtkWidget *widget)
{
  close_menus (widget);
  GTK_WIDGET_CLASS (iso_workspace_parent_class)->unmap (widget);
}

static void
iso_workspace_dispose (GObject *object)
{
  IsoWorkspace *self = ISO_WORKSPACE (object);

  gtk_widget_dispose_template (GTK_WIDGET (self), ISO_TYPE_WORKSPACE);
  g_clear_object (&self->actions);
  g_clear_object (&self->document);
  G_OBJECT_CLASS (iso_workspace_parent_class)->dispose (object);
}

static void
iso_workspace_class_init (IsoWorkspaceClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = iso_workspace_dispose;
  widget_class->grab_focus = iso_workspace_grab_focus;
  widget_class->focus = iso_focus_children;
  widget_class->unmap = iso_workspace_unmap;
  gtk_widget_class_install_action (widget_class, "workspace.focus-view", NULL, focus_view);
  gtk_widget_class_install_action (widget_class, "workspace.function-menu", "(dd)",
                                   show_function_menu);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/isotherm/shell/workspace/workspace.ui");
  gtk_widget_class_bind_template_child (widget_class, IsoWorkspace, bars);
  gtk_widget_class_bind_template_child (widget_class, IsoWorkspace, beside);
  gtk_widget_class_bind_template_child (widget_class, IsoWorkspace, paned);
  gtk_widget_class_bind_template_child (widget_class, IsoWorkspace, views);
  gtk_widget_class_bind_template_child (widget_class, IsoWorkspace, notices);
  gtk_widget_class_bind_template_callback (widget_class, side_button_pressed);
}

static void
iso_workspace_init (IsoWorkspace *self)
{
  static const GActionEntry entries[] = {
    { "view", NULL, "s", "''", change_view },
    { "source", NULL, NULL, "false", change_source },
    { "source-fill", NULL, NULL, "false", change_source_fill },
    { "regions", NULL, NULL, "false", change_regions },
    { "assembly", toggle_assembly },
    { "export-view", export_view },
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  iso_paned_remember (self->paned, "source", 0.5);
  iso_paned_remember (self->beside, "regions", 0.3);
  self->actions = G_ACTION_MAP (g_simple_action_group_new ());
  g_action_map_add_action_entries (self->actions, entries, G_N_ELEMENTS (entries), self);
}

IsoWorkspace *
iso_workspace_new (IsoDocument *document)
{
  IsoWorkspace *self = g_object_new (ISO_TYPE_WORKSPACE, NULL);
  IsoSession *session = iso_document_get_session (document);
  const char *wanted = iso_document_get_view (document);
  const IsoView *view = iso_view_find (wanted) != NULL ? iso_view_find (wanted) : &iso_views[0];

  self->document = g_object_ref (document);
  self->session = session;
  iso_session_watch (session, self, ISO_CHANGE_SOURCE, source_requested);
  iso_session_watch (session, self, ISO_CHANGE_PROFILE, offer_regions);
  iso_selection_actions_add (self->actions, session);
  iso_profile_actions_add (self->actions, self);
  iso_function_menu_install (GTK_WIDGET (self->views), session, self->actions);

  gtk_box_append (self->bars, iso_input_bars_new (document));
  gtk_box_append (self->bars, iso_filter_bar_new (session, self->actions));

  /* What comes and goes is below the view, so that it never moves that. */
  gtk_box_append (self->notices, iso_input_notices_new (document));
  gtk_box_append (self->notices, iso_symbol_bar_new (document));
  gtk_box_append (self->notices, iso_search_bar_new (session, self->actions));
  gtk_box_append (GTK_BOX (self), iso_status_line_new (session));

  g_action_group_change_action_state (G_ACTION_GROUP (self->actions), "view",
                                      g_variant_new_string (view->id));
  switch_on (self, "source-fill", g_strcmp0 (wanted, ISO_SOURCE_VIEW) == 0);
  return self;
}

GActionGroup *
iso_workspace_get_actions (IsoWorkspace *self)
{
  return G_ACTION_GROUP (self->actions);
}

IsoDocument *
iso_workspace_get_document (IsoWorkspace *self)
{
  return self->document;
}

IsoSession *
iso_workspace_get_session (IsoWorkspace *self)
{
  return self->session;
}
