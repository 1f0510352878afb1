#include "app/support/harness.h"

#include "app/widgets/common/widget-walk.h"

#define MOST_TAB_STOPS 300
#define SMALL_WIDTH 1024
#define SMALL_HEIGHT 640

static bool
has_own_name (GtkWidget *widget)
{
  GtkAccessible *accessible = GTK_ACCESSIBLE (widget);

  return gtk_test_accessible_has_property (accessible, GTK_ACCESSIBLE_PROPERTY_LABEL) ||
         gtk_test_accessible_has_relation (accessible, GTK_ACCESSIBLE_RELATION_LABELLED_BY);
}

static bool
has_name (GtkWidget *widget)
{
  GtkWidget *parent = gtk_widget_get_parent (widget);

  /* A text field is spoken as the entry, or the titled row, that it is part of. */
  if (GTK_IS_TEXT (widget))
    return has_own_name (parent) || gtk_widget_get_ancestor (widget, ADW_TYPE_ENTRY_ROW) != NULL;
  for (GtkWidget *part = widget; part != NULL; part = iso_next_shown_widget (part, widget)) {
    if (GTK_IS_LABEL (part) && *gtk_label_get_text (GTK_LABEL (part)) != '\0')
      return true;
  }
  return has_own_name (widget);
}

/* The focus only passes through these. */
static bool
is_container (GtkWidget *widget)
{
  return GTK_IS_PANED (widget) || GTK_IS_SCROLLED_WINDOW (widget);
}

static void
assert_all_named (void)
{
  GtkWidget *window = GTK_WIDGET (top_window ());
  g_autoptr (GString) nameless = g_string_new (NULL);
  int n_controls = 0;

  for (GtkWidget *widget = window; widget != NULL;
       widget = iso_next_shown_widget (widget, window)) {
    if (!gtk_widget_get_focusable (widget) || !gtk_widget_get_can_focus (widget) ||
        is_container (widget))
      continue;
    n_controls++;
    if (!has_name (widget))
      g_string_append_printf (nameless, "%s in %s; ", G_OBJECT_TYPE_NAME (widget),
                              G_OBJECT_TYPE_NAME (gtk_widget_get_parent (widget)));
  }
  g_assert_cmpint (n_controls, >, 0);
  g_assert_cmpstr (nameless->str, ==, "");
}

/* Moves the focus as Tab does, without waiting for the window to settle. */
static GtkWidget *
next_stop (GtkDirectionType direction)
{
  g_signal_emit_by_name (top_window (), "move-focus", direction);
  return gtk_window_get_focus (top_window ());
}

static bool
is_or_holds (GtkWidget *outer, GtkWidget *inner)
{
  return inner != NULL && outer != NULL &&
         (outer == inner || gtk_widget_is_ancestor (inner, outer));
}

/* The arrow keys move within a list or a row of tabs, and Tab stays within a menu that is open. */
static bool
needs_tab_stop (GtkWidget *widget, GtkNative *native)
{
  return (GTK_IS_BUTTON (widget) || GTK_IS_TEXT (widget) ||
          g_str_has_prefix (G_OBJECT_TYPE_NAME (widget), "Iso")) &&
         gtk_widget_get_focusable (widget) && gtk_widget_get_can_focus (widget) &&
         gtk_widget_is_sensitive (widget) && gtk_widget_get_native (widget) == native &&
         gtk_widget_get_ancestor (widget, GTK_TYPE_WINDOW_CONTROLS) == NULL &&
         gtk_widget_get_ancestor (widget, GTK_TYPE_LIST_VIEW) == NULL &&
         gtk_widget_get_ancestor (widget, ADW_TYPE_VIEW_SWITCHER) == NULL &&
         gtk_widget_get_ancestor (widget, ADW_TYPE_TAB_BAR) == NULL;
}

static void
assert_all_reached (GtkDirectionType direction)
{
  GtkWidget *window = GTK_WIDGET (top_window ());
  GtkWidget *focus = gtk_window_get_focus (top_window ());
  GtkNative *native = gtk_widget_get_native (focus != NULL ? focus : window);
  g_autoptr (GHashTable) reached = g_hash_table_new (NULL, NULL);
  g_autoptr (GString) missed = g_string_new (NULL);

  for (int i = 0; i < MOST_TAB_STOPS && g_hash_table_add (reached, next_stop (direction)); i++)
    continue;
  for (GtkWidget *widget = window; widget != NULL;
       widget = iso_next_shown_widget (widget, window)) {
    if (needs_tab_stop (widget, native) && !g_hash_table_contains (reached, widget))
      g_string_append_printf (missed, "%s in %s; ", G_OBJECT_TYPE_NAME (widget),
                              G_OBJECT_TYPE_NAME (gtk_widget_get_parent (widget)));
  }
  g_assert_cmpstr (missed->str, ==, "");
  if (focus != NULL)
    gtk_widget_grab_focus (focus);
}

static void
assert_fits_small_screen (void)
{
  int width = 0, height = 0;

  gtk_widget_measure (GTK_WIDGET (top_window ()), GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL,
                      NULL, NULL);
  gtk_widget_measure (GTK_WIDGET (top_window ()), GTK_ORIENTATION_VERTICAL, SMALL_WIDTH, &height,
                      NULL, NULL, NULL);
  g_assert_cmpint (width, <=, SMALL_WIDTH);
  g_assert_cmpint (height, <=, SMALL_HEIGHT);
}

void
assert_accessible (void)
{
  assert_all_named ();
  assert_all_reached (GTK_DIR_TAB_FORWARD);
  assert_all_reached (GTK_DIR_TAB_BACKWARD);
  assert_fits_small_screen ();
}

void
tab_to (const char *name)
{
  GtkWidget *wanted = find_named (name);

  for (int i = 0; i < MOST_TAB_STOPS; i++) {
    GtkWidget *focus = next_stop (GTK_DIR_TAB_FORWARD);

    if (is_or_holds (wanted, focus) || (is_or_holds (focus, wanted) && !is_container (focus)))
      return;
  }
  g_error ("Tab doesn't reach “%s”", name);
}
