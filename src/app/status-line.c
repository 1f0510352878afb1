#include "app/status-line.h"

#include "app/remote.h"
#include "app/wording.h"

#include <adwaita.h>

/* More than any screen shows, and few enough to lay out at every move of the pointer. */
#define MAX_CHARACTERS 600

/* Its pixels cost a remote display more than all else that a move changes, so there it waits for
 * the pointer to rest. */
#define REST_MILLISECONDS 250

#define ISO_TYPE_STATUS_LINE (iso_status_line_get_type ())
G_DECLARE_FINAL_TYPE (IsoStatusLine, iso_status_line, ISO, STATUS_LINE, AdwBin)

struct _IsoStatusLine {
  AdwBin parent_instance;

  GtkInscription *text; /* unlike a label, it needs no layout when it changes */
  IsoSession *session;  /* its watch keeps it alive */
  guint timer;
};

G_DEFINE_FINAL_TYPE (IsoStatusLine, iso_status_line, ADW_TYPE_BIN)

static void
update (gpointer data)
{
  IsoStatusLine *self = data;
  const char *hover = iso_session_get_hover (self->session);
  IsoFunctionId function = iso_session_get_function (self->session);
  g_autofree char *text = hover != NULL   ? g_strdup (hover)
                          : function != 0 ? iso_describe_function (self->session, function, NULL)
                                          : iso_describe_selection (self->session);

  if (g_utf8_strlen (text, -1) > MAX_CHARACTERS)
    *g_utf8_offset_to_pointer (text, MAX_CHARACTERS) = '\0';
  gtk_inscription_set_text (self->text, g_strdelimit (text, "\r\n", ' '));
  self->timer = 0;
}

static void
session_changed (gpointer widget, IsoChanges changes)
{
  IsoStatusLine *self = widget;

  g_clear_handle_id (&self->timer, g_source_remove);
  if (changes == ISO_CHANGE_HOVER && iso_display_is_remote ())
    self->timer = g_timeout_add_once (REST_MILLISECONDS, update, self);
  else
    update (self);
}

static void
iso_status_line_dispose (GObject *object)
{
  g_clear_handle_id (&ISO_STATUS_LINE (object)->timer, g_source_remove);
  G_OBJECT_CLASS (iso_status_line_parent_class)->dispose (object);
}

static void
iso_status_line_class_init (IsoStatusLineClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = iso_status_line_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, "/isotherm/status-line.ui");
  gtk_widget_class_bind_template_child (widget_class, IsoStatusLine, text);
}

static void
iso_status_line_init (IsoStatusLine *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
iso_status_line_new (IsoSession *session)
{
  IsoStatusLine *self = g_object_new (ISO_TYPE_STATUS_LINE, NULL);

  self->session = session;
  iso_session_watch (session, self,
                     ISO_CHANGE_ANALYSIS | ISO_CHANGE_FUNCTION | ISO_CHANGE_PERCENT_BASE |
                         ISO_CHANGE_HOVER,
                     session_changed);
  return GTK_WIDGET (self);
}
