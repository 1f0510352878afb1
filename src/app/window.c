#include "app/window.h"

#include "app/compare/compare.h"
#include "app/flame/flame-view.h"
#include "app/graph/graph-view.h"
#include "app/record/record-page.h"
#include "app/source/source-pane.h"
#include "app/timeline/activity-strip.h"
#include "app/timeline/timeline-view.h"

struct _IsoWindow {
  AdwApplicationWindow parent_instance;
  IsoDocument *document;
};

G_DEFINE_FINAL_TYPE (IsoWindow, iso_window, ADW_TYPE_APPLICATION_WINDOW)

static void
iso_window_class_init (IsoWindowClass *class)
{
  g_signal_new ("session-changed", ISO_TYPE_WINDOW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
}

static void
iso_window_init (IsoWindow *self)
{
  gtk_window_set_default_size (GTK_WINDOW (self), 1280, 800);
  adw_application_window_set_content (ADW_APPLICATION_WINDOW (self), iso_record_page_new ());
  iso_compare_add_actions (self);
}

IsoWindow *
iso_window_new (GtkApplication *application)
{
  return g_object_new (ISO_TYPE_WINDOW, "application", application, NULL);
}

static void
document_changed (IsoWindow *self)
{
  IsoSession *session = iso_window_get_session (self);

  if (iso_document_get_error (self->document) != NULL)
    iso_window_message (self, iso_document_get_error (self->document)->message);
  if (session == NULL)
    return;

  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  GtkStack *stack = GTK_STACK (gtk_stack_new ());

  gtk_stack_add_titled (stack, iso_flame_view_new (session), "flame", "Flame Graph");
  gtk_stack_add_titled (stack, iso_graph_view_new (session), "graph", "Call Graph");
  gtk_stack_add_titled (stack, iso_timeline_view_new (session), "timeline", "Timeline");
  gtk_stack_add_titled (stack, iso_source_pane_new (session), "source", "Source");
  gtk_widget_set_vexpand (GTK_WIDGET (stack), true);
  gtk_box_append (box, g_object_new (GTK_TYPE_STACK_SWITCHER, "stack", stack, NULL));
  gtk_box_append (box, iso_compare_banner_new (self->document));
  gtk_box_append (box, iso_activity_strip_new (session));
  gtk_box_append (box, GTK_WIDGET (stack));
  adw_application_window_set_content (ADW_APPLICATION_WINDOW (self), GTK_WIDGET (box));
  g_signal_emit_by_name (self, "session-changed");
}

void
iso_window_add_document (IsoWindow *self, IsoDocument *document)
{
  g_set_object (&self->document, document);
  g_signal_connect_swapped (document, "changed", G_CALLBACK (document_changed), self);
}

void
iso_window_open (IsoWindow *self, const char *path)
{
  g_autoptr (IsoDocument) document = iso_document_new (path, NULL);

  iso_document_load (document);
  iso_window_add_document (self, document);
}

IsoDocument *
iso_window_get_document (IsoWindow *self)
{
  return self->document;
}

IsoSession *
iso_window_get_session (IsoWindow *self)
{
  return self->document != NULL ? iso_document_get_session (self->document) : NULL;
}

void
iso_window_message (IsoWindow *self, const char *text)
{
  g_printerr ("%s\n", text);
}
