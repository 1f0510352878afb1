#include "app/canvas/nodes.h"

void
iso_painter_begin_node (IsoPainter *painter, GtkWidget *widget, int width, int height)
{
  int scale = gtk_widget_get_scale_factor (widget);
  cairo_surface_t *surface =
      cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width * scale, height * scale);

  cairo_surface_set_device_scale (surface, scale, scale);
  painter->cr = cairo_create (surface);
  cairo_surface_destroy (surface);
}

/* GTK's cairo renderer would convert all of a texture for each frame, which takes 10 ms. Of this
 * node it copies only what has changed on screen. */
GskRenderNode *
iso_painter_end_node (IsoPainter *painter)
{
  double width;
  double height;

  cairo_clip_extents (painter->cr, NULL, NULL, &width, &height);

  GskRenderNode *node = gsk_cairo_node_new (&GRAPHENE_RECT_INIT (0, 0, width, height));
  cairo_t *cr = gsk_cairo_node_get_draw_context (node);

  cairo_set_source_surface (cr, cairo_get_target (painter->cr), 0, 0);
  cairo_paint (cr);
  cairo_destroy (cr);
  g_clear_pointer (&painter->cr, cairo_destroy);
  return node;
}

void
iso_snapshot_rect (GtkSnapshot *snapshot, IsoRect rect, IsoColor color, double opacity)
{
  if (rect.width > 0 && rect.height > 0)
    gtk_snapshot_append_color (snapshot, &(GdkRGBA){ color.red, color.green, color.blue, opacity },
                               &GRAPHENE_RECT_INIT (rect.x, rect.y, rect.width, rect.height));
}
