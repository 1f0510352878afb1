#pragma once

#include "draw/card.h"
#include "export/picture.h"

/* A picture on its way to the bytes of a file. */
typedef struct {
  IsoPainter painter; /* it has a typesetter from the start, and can paint once it has begun */
  IsoPictureFormat format;
  GString *bytes;
  GString *tips;
} IsoPage;

IsoPage *iso_page_new (const IsoPictureOptions *options);
void iso_page_free (IsoPage *page);

/* Fails if the format has no room for a picture of that size. */
bool iso_page_begin (IsoPage *page, double width, double height, GError **error);

/* Takes over the card, whose text an SVG shows under the pointer. It may be NULL. */
void iso_page_add_tip (IsoPage *page, IsoRect rect, IsoCard *card);

GBytes *iso_page_finish (IsoPage *page, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoPage, iso_page_free)
