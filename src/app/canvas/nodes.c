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

GskRenderNode *
iso_painter_end_node (IsoPainter *painter)
{
  cairo_surface_t *surface = cairo_surface_reference (cairo_get_target (painter->cr));
  int width = cairo_image_surface_get_width (surface);
  int height = cairo_image_surface_get_height (surface);
  gsize stride = cairo_image_surface_get_stride (surface);
  double scale;

  g_clear_pointer (&painter->cr, cairo_destroy);
  cairo_surface_flush (surface);
  cairo_surface_get_device_scale (surface, &scale, NULL);

  g_autoptr (GBytes) pixels =
      g_bytes_new_with_free_func (cairo_image_surface_get_data (surface), stride * height,
                                  (GDestroyNotify) cairo_surface_destroy, surface);
  g_autoptr (GdkTexture) texture =
      gdk_memory_texture_new (width, height, GDK_MEMORY_DEFAULT, pixels, stride);

  return gsk_texture_node_new (texture, &GRAPHENE_RECT_INIT (0, 0, width / scale, height / scale));
}

void
iso_snapshot_rect (GtkSnapshot *snapshot, IsoRect rect, IsoColor color, double opacity)
{
  if (rect.width > 0 && rect.height > 0)
    gtk_snapshot_append_color (snapshot, &(GdkRGBA){ color.red, color.green, color.blue, opacity },
                               &GRAPHENE_RECT_INIT (rect.x, rect.y, rect.width, rect.height));
}
