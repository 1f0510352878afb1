#include "export/page.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n.h>
#include <math.h>

#include "base/error.h"

#define FONT_FAMILY "Cantarell, Sans"
#define FONT_PIXELS 13

#define MAX_PNG_SIDE 32000 /* cairo's limit */
#define MAX_PNG_PIXELS 128e6
#define MAX_VECTOR_SIDE 4e6

IsoPage *
iso_page_new (const IsoPictureOptions *options)
{
  IsoPage *page = g_new0 (IsoPage, 1);

  page->painter.typesetter = iso_typesetter_new (FONT_FAMILY, FONT_PIXELS);
  page->painter.palette = iso_palette_new (options->dark, false);
  page->format = options->format;
  page->bytes = g_string_new (NULL);
  page->tips = g_string_new (NULL);
  return page;
}

void
iso_page_free (IsoPage *page)
{
  g_clear_pointer (&page->painter.cr, cairo_destroy);
  iso_typesetter_free (page->painter.typesetter);
  g_string_free (page->bytes, true);
  g_string_free (page->tips, true);
  g_free (page);
}

static cairo_status_t
append_bytes (void *bytes, const unsigned char *data, unsigned length)
{
  g_string_append_len (bytes, (const char *) data, length);
  return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *
create_surface (const IsoPage *page, double width, double height)
{
  cairo_surface_t *surface;

  if (page->format == ISO_PICTURE_PNG)
    return cairo_image_surface_create (CAIRO_FORMAT_RGB24, width, height);
  if (page->format == ISO_PICTURE_PDF)
    return cairo_pdf_surface_create_for_stream (append_bytes, page->bytes, width, height);
  surface = cairo_svg_surface_create_for_stream (append_bytes, page->bytes, width, height);
  cairo_svg_surface_set_document_unit (surface, CAIRO_SVG_UNIT_PX);
  return surface;
}

bool
iso_page_begin (IsoPage *page, double width, double height, GError **error)
{
  width = ceil (width);
  height = ceil (height);
  if (page->format == ISO_PICTURE_PNG &&
      (fmax (width, height) > MAX_PNG_SIDE || width * height > MAX_PNG_PIXELS))
    return iso_fail (error, ISO_ERROR_LIMIT,
                     _ ("the picture is %.0f × %.0f pixels, too large for a PNG; save it as SVG or "
                        "PDF, or filter it"),
                     width, height);
  if (fmax (width, height) > MAX_VECTOR_SIDE)
    return iso_fail (error, ISO_ERROR_LIMIT,
                     _ ("the picture is %.0f × %.0f pixels, too large to save; filter it"), width,
                     height);

  cairo_surface_t *surface = create_surface (page, width, height);

  page->painter.cr = cairo_create (surface);
  cairo_surface_destroy (surface);
  iso_paint_rect (&page->painter, (IsoRect){ 0, 0, width, height },
                  page->painter.palette.background);
  return true;
}

void
iso_page_add_tip (IsoPage *page, IsoRect rect, IsoCard *card)
{
  g_autoptr (IsoCard) owned = card;

  if (page->format != ISO_PICTURE_SVG || card == NULL)
    return;

  g_autofree char *text = iso_card_text (card, "\n");

  g_string_append_printf (page->tips,
                          "<rect x=\"%.0f\" y=\"%.0f\" width=\"%.0f\" height=\"%.0f\"><title>",
                          rect.x, rect.y, rect.width, rect.height);
  for (const char *at = text; *at != '\0'; at = g_utf8_next_char (at)) {
    gunichar character = g_utf8_get_char (at);

    /* XML can't hold control characters, even escaped, so GLib's escaping won't do. */
    if (character == '<' || character == '>' || character == '&')
      g_string_append_printf (page->tips, "&#%u;", character);
    else if (character == '\n' || (character >= ' ' && (character | 1) != 0xffff))
      g_string_append_unichar (page->tips, character);
    else
      g_string_append_unichar (page->tips, 0xfffd);
  }
  g_string_append (page->tips, "</title></rect>\n");
}

/* cairo writes text as outlines. These rectangles, which don't show, hold it as text. */
static void
insert_tips (IsoPage *page)
{
  g_string_truncate (page->bytes, g_strrstr (page->bytes->str, "</svg>") - page->bytes->str);
  g_string_append_printf (page->bytes, "<g fill-opacity=\"0\">\n%s</g>\n</svg>\n", page->tips->str);
}

GBytes *
iso_page_finish (IsoPage *page, GError **error)
{
  cairo_surface_t *surface = cairo_get_target (page->painter.cr);
  cairo_status_t status = cairo_status (page->painter.cr);

  if (status == CAIRO_STATUS_SUCCESS && page->format == ISO_PICTURE_PNG)
    status = cairo_surface_write_to_png_stream (surface, append_bytes, page->bytes);
  cairo_surface_finish (surface);
  if (status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_status (surface);
  if (status != CAIRO_STATUS_SUCCESS) {
    iso_fail (error, ISO_ERROR_FAILED, _ ("the picture couldn’t be painted: %s"),
              cairo_status_to_string (status));
    return NULL;
  }
  if (page->format == ISO_PICTURE_SVG)
    insert_tips (page);
  return g_bytes_new (page->bytes->str, page->bytes->len);
}
