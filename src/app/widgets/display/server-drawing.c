#include "app/widgets/display/server-drawing.h"

#include "app/widgets/display/remote.h"

#include <cairo-xlib.h>
#include <gdk/x11/gdkx.h>

#define ISO_TYPE_FORWARDED (iso_forwarded_get_type ())
G_DECLARE_FINAL_TYPE (IsoForwarded, iso_forwarded, ISO, FORWARDED, AdwBin)

/* The surfaces are of the X window's size in device pixels, and exist from the first frame on. */
struct _IsoForwarded {
  AdwBin parent_instance;

  GskRenderNode *content;
  bool content_is_new;
  Visual *visual;
  cairo_surface_t *window;
  cairo_surface_t *pixmap; /* on the server, so that an exposed window costs one request */
  cairo_surface_t *image;  /* the same picture here, to tell what changes */
};

G_DEFINE_FINAL_TYPE (IsoForwarded, iso_forwarded, ADW_TYPE_BIN)

static GdkSurface *
surface_of (IsoForwarded *self)
{
  return gtk_native_get_surface (gtk_widget_get_native (GTK_WIDGET (self)));
}

static void
draw (IsoForwarded *self, cairo_surface_t *target, GdkRectangle area)
{
  GtkWidget *widget = GTK_WIDGET (self);
  int scale = gtk_widget_get_scale_factor (widget);
  cairo_t *cr = cairo_create (target);
  double x, y;

  gtk_native_get_surface_transform (gtk_widget_get_native (widget), &x, &y);
  gtk_widget_translate_coordinates (widget, GTK_WIDGET (gtk_widget_get_native (widget)), x, y, &x,
                                    &y);
  gdk_cairo_rectangle (cr, &area);
  cairo_clip (cr);
  cairo_set_operator (cr, CAIRO_OPERATOR_CLEAR);
  cairo_paint (cr);
  cairo_set_operator (cr, CAIRO_OPERATOR_OVER);
  cairo_scale (cr, scale, scale);
  cairo_translate (cr, x, y);
  gsk_render_node_draw (self->content, cr);
  cairo_destroy (cr);
}

static const guint32 *
row_of (cairo_surface_t *image, gssize y)
{
  return (void *) (cairo_image_surface_get_data (image) +
                   y * cairo_image_surface_get_stride (image));
}

/* Its width is 0 if the row is the same in both. */
static GdkRectangle
change_in_row (cairo_surface_t *before, cairo_surface_t *after, int y)
{
  const guint32 *old = row_of (before, y);
  const guint32 *new = row_of (after, y);
  int start = 0;
  int end = cairo_image_surface_get_width (after);

  if (memcmp (old, new, end * sizeof *old) == 0)
    return (GdkRectangle){ 0 };
  while (old[start] == new[start])
    start++;
  while (old[end - 1] == new[end - 1])
    end--;
  return (GdkRectangle){ start, y, end - start, 1 };
}

/* GTK keeps to itself how it compares render nodes, so this compares what they draw. */
static void
draw_changes (IsoForwarded *self, int width, int height)
{
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width, height);
  GdkRectangle area = { 0 };

  draw (self, image, (GdkRectangle){ 0, 0, width, height });
  cairo_surface_flush (image);
  for (int y = 0; y < height; y++) {
    GdkRectangle change = change_in_row (self->image, image, y);

    if (change.width > 0 && area.width > 0)
      gdk_rectangle_union (&area, &change, &area);
    else if (change.width > 0)
      area = change;
    /* A gap of twice its height ends an area: lines of text join up, and a thin mark stays alone.
     */
    if (area.width > 0 && (y == height - 1 || y >= area.y + 3 * area.height)) {
      draw (self, self->pixmap, area);
      area.width = 0;
    }
  }
  cairo_surface_destroy (self->image);
  self->image = image;
}

static void
drop_surfaces (IsoForwarded *self)
{
  g_clear_pointer (&self->window, cairo_surface_destroy);
  g_clear_pointer (&self->pixmap, cairo_surface_destroy);
  g_clear_pointer (&self->image, cairo_surface_destroy);
}

static void
fit_surfaces (IsoForwarded *self, int width, int height)
{
  GdkSurface *surface = surface_of (self);

  if (self->image != NULL && cairo_image_surface_get_width (self->image) == width &&
      cairo_image_surface_get_height (self->image) == height)
    return;
  drop_surfaces (self);
  self->window =
      cairo_xlib_surface_create (GDK_SURFACE_XDISPLAY (surface), gdk_x11_surface_get_xid (surface),
                                 self->visual, width, height);
  self->pixmap = cairo_surface_create_similar (
      self->window, cairo_surface_get_content (self->window), width, height);
  self->image = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width, height);
  self->content_is_new = true;
}

/* ui/styles/forwarded.css leaves GTK nothing of the surface to paint before this. */
static void
paint (IsoForwarded *self)
{
  int scale = gtk_widget_get_scale_factor (GTK_WIDGET (self));
  int width = gdk_surface_get_width (surface_of (self)) * scale;
  int height = gdk_surface_get_height (surface_of (self)) * scale;

  /* A closed popover still hears of its window's frames. */
  if (self->content == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  fit_surfaces (self, width, height);
  if (self->content_is_new)
    draw_changes (self, width, height);
  self->content_is_new = false;

  cairo_t *cr = cairo_create (self->window);

  cairo_set_source_surface (cr, self->pixmap, 0, 0);
  cairo_set_operator (cr, CAIRO_OPERATOR_SOURCE);
  cairo_paint (cr);
  cairo_destroy (cr);
}

static void
iso_forwarded_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  IsoForwarded *self = ISO_FORWARDED (widget);
  GtkSnapshot *kept = gtk_snapshot_new ();

  GTK_WIDGET_CLASS (iso_forwarded_parent_class)->snapshot (widget, kept);
  g_clear_pointer (&self->content, gsk_render_node_unref);
  self->content = gtk_snapshot_free_to_node (kept);
  self->content_is_new = true;
}

static void
iso_forwarded_realize (GtkWidget *widget)
{
  IsoForwarded *self = ISO_FORWARDED (widget);
  GdkSurface *surface = surface_of (self);
  XWindowAttributes attributes;

  GTK_WIDGET_CLASS (iso_forwarded_parent_class)->realize (widget);
  XGetWindowAttributes (GDK_SURFACE_XDISPLAY (surface), gdk_x11_surface_get_xid (surface),
                        &attributes);
  self->visual = attributes.visual;
  g_signal_connect_data (gtk_widget_get_frame_clock (widget), "paint", G_CALLBACK (paint), self,
                         NULL, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

static void
iso_forwarded_unrealize (GtkWidget *widget)
{
  IsoForwarded *self = ISO_FORWARDED (widget);

  g_signal_handlers_disconnect_by_func (gtk_widget_get_frame_clock (widget), paint, self);
  drop_surfaces (self);
  g_clear_pointer (&self->content, gsk_render_node_unref);
  GTK_WIDGET_CLASS (iso_forwarded_parent_class)->unrealize (widget);
}

static void
iso_forwarded_class_init (IsoForwardedClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  widget_class->snapshot = iso_forwarded_snapshot;
  widget_class->realize = iso_forwarded_realize;
  widget_class->unrealize = iso_forwarded_unrealize;
  gtk_widget_class_set_css_name (widget_class, "forwarded");
}

static void
iso_forwarded_init (IsoForwarded *self)
{
}

void
iso_draw_on_server (AdwApplicationWindow *window)
{
  if (!iso_display_is_forwarded ())
    return;

  g_autoptr (GtkWidget) content = g_object_ref (adw_application_window_get_content (window));
  AdwBin *forwarded = g_object_new (ISO_TYPE_FORWARDED, NULL);

  adw_application_window_set_content (window, GTK_WIDGET (forwarded));
  adw_bin_set_child (forwarded, content);
  gtk_widget_add_css_class (GTK_WIDGET (window), "forwarded");
}

void
iso_draw_popover_on_server (GtkPopover *popover)
{
  if (!iso_display_is_forwarded ())
    return;

  g_autoptr (GtkWidget) content = g_object_ref (gtk_popover_get_child (popover));
  AdwBin *forwarded = g_object_new (ISO_TYPE_FORWARDED, NULL);

  gtk_popover_set_child (popover, GTK_WIDGET (forwarded));
  adw_bin_set_child (forwarded, content);
  gtk_popover_set_has_arrow (popover, false);
  gtk_widget_add_css_class (GTK_WIDGET (popover), "forwarded");
}
