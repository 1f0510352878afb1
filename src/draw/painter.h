#pragma once

#include "base/vector.h"
#include "draw/palette.h"
#include "draw/typesetter.h"

typedef struct {
  double x;
  double y;
} IsoPoint;

typedef struct {
  double x;
  double y;
  double width;
  double height;
} IsoRect;

static inline bool
iso_rect_holds (IsoRect rect, IsoPoint point)
{
  return point.x >= rect.x && point.x < rect.x + rect.width && point.y >= rect.y &&
         point.y < rect.y + rect.height;
}

static inline bool
iso_rects_overlap (IsoRect a, IsoRect b)
{
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

static inline IsoRect
iso_rect_grow (IsoRect rect, double by)
{
  return (IsoRect){ rect.x - by, rect.y - by, rect.width + 2 * by, rect.height + 2 * by };
}

static inline IsoPoint
iso_rect_center (IsoRect rect)
{
  return (IsoPoint){ rect.x + rect.width / 2, rect.y + rect.height / 2 };
}

/* Where a picture is painted and in what style: a widget's pixels, or a file. */
typedef struct {
  cairo_t *cr;
  IsoTypesetter *typesetter;
  IsoPalette palette;
} IsoPainter;

void iso_paint_use_color (const IsoPainter *painter, IsoColor color);

/* Keeps painting inside the rectangle until cairo_restore (). */
void iso_paint_save_and_clip (const IsoPainter *painter, IsoRect rect);

/* It is fastest on whole pixels. */
void iso_paint_rect (const IsoPainter *painter, IsoRect rect, IsoColor color);
void iso_paint_rounded (const IsoPainter *painter, IsoRect rect, double radius, IsoColor color);

/* The line lies inside the rectangle. */
void iso_paint_outline (const IsoPainter *painter, IsoRect rect, double radius, double thickness,
                        IsoColor color);

/* Slanted stripes. */
void iso_paint_hatching (const IsoPainter *painter, IsoRect rect, IsoColor color);

typedef enum { ISO_ALIGN_START, ISO_ALIGN_CENTER, ISO_ALIGN_END } IsoAlign;

typedef struct {
  IsoColor color;
  IsoFace face;
  IsoAlign align;
} IsoInk;

/* One line, at half the height of the rectangle. If it is too wide, it ends in an ellipsis. Returns
 * the width that it took. */
double iso_paint_text (const IsoPainter *painter, IsoRect rect, const char *text, IsoInk ink);

/* The same for a function's name, which is shortened to fit. */
double iso_paint_name (const IsoPainter *painter, IsoRect rect, const char *name, IsoInk ink);
