#include "app/widgets/code/code-view-private.h"

#include "query/source/remarks.h"

#include <glib/gi18n.h>

/* The gutter has two columns of figures, then those of other metrics, then line numbers or
 * addresses, then arrows. Its widths are counted in digits. */
#define VALUE_DIGITS 9
#define SHARE_DIGITS 7
#define OTHER_DIGITS 10

/* A view with less room for its own columns and the text shows shares only. */
#define NARROW_DIGITS 105

#define STRONG 0.85f
#define WEAK 0.58f
#define FAINT 0.55f

/* Shares below this read "<0.1%", and step back. */
#define SLIGHT_SHARE 0.001

typedef struct {
  IsoCodeView *view;
  cairo_t *cr;
  PangoLayout *layout;
  int column; /* the width of each of the two */
} Pen;

static bool
shows_values (IsoCodeView *self)
{
  return self->code.compared || !self->narrow;
}

static int
column_width (IsoCodeView *self)
{
  int digits = (shows_values (self) ? VALUE_DIGITS : 1) + (self->code.compared ? 1 : SHARE_DIGITS);

  return digits * self->digit_width;
}

/* A flat profile has no totals. */
static int
count_columns (IsoCodeView *self)
{
  return self->code.analysis != NULL && self->code.analysis->flat && !self->code.compared ? 1 : 2;
}

/* The right edge of the first n columns of other metrics. */
static int
others_end (IsoCodeView *self, guint n)
{
  return count_columns (self) * column_width (self) + (int) n * OTHER_DIGITS * self->digit_width;
}

static int
figures_end (IsoCodeView *self)
{
  return others_end (self, iso_line_columns_count (self->code.columns));
}

bool
iso_code_is_narrow (IsoCodeView *self, int width)
{
  int others = (int) iso_line_columns_count (self->code.columns) * OTHER_DIGITS;

  return width < (NARROW_DIGITS + others) * self->digit_width;
}

static int
label_width (IsoCodeView *self)
{
  return (self->label_digits + 1) * self->digit_width;
}

static int
labels_end (IsoCodeView *self)
{
  return figures_end (self) + (self->code.compared ? 2 : 1) * label_width (self) +
         self->digit_width / 2;
}

int
iso_code_gutter_width (IsoCodeView *self)
{
  int sign = self->code.aligned ? 2 * self->digit_width : 0;

  return labels_end (self) + sign + iso_code_arrows_width (self) + self->digit_width / 2;
}

static void
write_text (const Pen *pen, const char *text, int right, int y, float alpha)
{
  GdkRGBA ink = iso_code_text_ink (alpha);
  int width;

  pango_layout_set_text (pen->layout, text, -1);
  pango_layout_get_pixel_size (pen->layout, &width, NULL);
  gdk_cairo_set_source_rgba (pen->cr, &ink);
  cairo_move_to (pen->cr, right - width, y);
  pango_cairo_show_layout (pen->cr, pen->layout);
}

static void
fill (const Pen *pen, double x, int y, double width, int height, GdkRGBA color)
{
  gdk_cairo_set_source_rgba (pen->cr, &color);
  cairo_rectangle (pen->cr, x, y, width, height);
  cairo_fill (pen->cr);
}

/* In a comparison, the first column is the baseline's. The figures may be NULL. */
static IsoValue
measure_in (const Pen *pen, int column, const IsoFigures *figures, IsoMeasure measure)
{
  const IsoAnalysis *analysis = pen->view->code.analysis;

  return iso_measure (column == 0 && pen->view->code.compared ? analysis->baseline : analysis,
                      figures, measure);
}

/* In column 0 or 1. */
static void
write_value (const Pen *pen, int column, int y, IsoValue exact, float alpha)
{
  IsoCodeView *self = pen->view;
  IsoValue value = iso_value_at_most (exact);
  int right = (column + 1) * pen->column - self->digit_width / 2;

  if (iso_value_is_nothing (value))
    return;
  if (iso_value_is_noisy (value))
    alpha = MIN (alpha, WEAK);
  if (!self->code.compared) {
    IsoValue whole = iso_code_whole (self), share = iso_value_share (value, whole);

    alpha = ABS (iso_value_middle (share)) < SLIGHT_SHARE ? MIN (alpha, WEAK) : alpha;
    write_text (pen,
                (shows_values (self) ? iso_share_text (value, whole) : iso_value_text (share)).text,
                right, y, alpha);
    right -= SHARE_DIGITS * self->digit_width;
  }
  if (shows_values (self))
    write_text (pen, iso_value_text (value).text, right, y, alpha);
}

static void
draw_bar (const Pen *pen, int column, const IsoRowBox *box, double weight)
{
  IsoCodeView *self = pen->view;

  if (weight <= 0 || iso_code_row_weight (box->row) <= 0)
    return;

  double part = iso_code_strength_of (self, box->row) * weight / iso_code_row_weight (box->row);
  IsoColor color = self->code.compared ? iso_code_color_of (self, box->row)
                                       : iso_heat_color (MIN (iso_code_share (self, weight), 1),
                                                         iso_code_is_dark ());

  int width = (int) (MIN (part, 1) * (pen->column - 2));

  /* The whole cell is tinted and the bar lies under it, so that neither ends inside a figure. */
  fill (pen, column * pen->column + 2, box->y + 1, pen->column - 2, box->height - 1,
        iso_code_rgba (color, 0.4f * (float) MIN (part, 1)));
  if (width > 2)
    fill (pen, (column + 1) * pen->column - width, box->y + box->height - 2, width, 2,
          iso_code_rgba (color, 1));
}

static void
draw_cell (const Pen *pen, int column, const IsoRowBox *box, const IsoPlace *place,
           IsoMeasure measure)
{
  IsoValue value = measure_in (pen, column, &place->figures, measure);

  draw_bar (pen, column, box, iso_value_middle (value));
  write_value (pen, column, box->y + 1, value, box->row->neighbour ? FAINT : STRONG);
}

static void
write_others (const Pen *pen, const IsoRowBox *box, IsoFunctionId callee, int y, float alpha)
{
  IsoCodeView *self = pen->view;

  for (guint n = 0; n < iso_line_columns_count (self->code.columns); n++)
    write_text (pen, iso_line_columns_text (self->code.columns, n, box->index, callee).text,
                others_end (self, n + 1) - self->digit_width / 2, y, alpha);
}

static void
draw_costs (const Pen *pen, const IsoRowBox *box)
{
  const IsoCodeRow *row = box->row;

  if (row->before != NULL)
    draw_cell (pen, 0, box, row->before, ISO_TOTAL);
  if (row->place != NULL && !pen->view->code.compared)
    draw_cell (pen, 0, box, row->place, ISO_SELF);
  if (row->place != NULL && count_columns (pen->view) == 2)
    draw_cell (pen, 1, box, row->place, ISO_TOTAL);
  if (row->unmatched && iso_code_row_has_cost (row))
    write_text (pen, ISO_UNMATCHED_COST,
                (row->side == ISO_SIDE_AFTER ? 1 : 2) * pen->column - pen->view->digit_width / 2,
                box->y + 1, WEAK);
  if (pen->view->code.columns != NULL)
    write_others (pen, box, 0, box->y + 1,
                  pen->view->code.columns->relevant[box->index] ? STRONG : FAINT);

  for (guint n = 0; n < box->n_notes; n++) {
    const IsoPlaceCall *call = iso_code_note_call (row, n);
    int y = box->y + box->height + (int) n * pen->view->note_height;

    if (call != NULL) {
      write_value (pen, 0, y,
                   measure_in (pen, 0, iso_place_spent_in (row->before, call->callee), ISO_TOTAL),
                   WEAK);
      write_value (pen, 1, y,
                   measure_in (pen, 1, iso_place_spent_in (row->place, call->callee), ISO_TOTAL),
                   WEAK);
      write_others (pen, box, call->callee, y, WEAK);
    }
  }
}

static void
write_label (const Pen *pen, const IsoRowBox *box, guint64 number, int right)
{
  char text[24];

  g_snprintf (text, sizeof text,
              pen->view->code.arrows != NULL ? "%" G_GINT64_MODIFIER "x" : "%" G_GUINT64_FORMAT,
              number);
  if (number != 0)
    write_text (pen, text, right, box->y + 1, box->index == pen->view->cursor ? STRONG : FAINT);
}

static void
draw_labels (const Pen *pen, const IsoRowBox *box)
{
  IsoCodeView *self = pen->view;
  const IsoCodeRow *row = box->row;
  int right = labels_end (self);

  write_label (pen, box, self->code.arrows != NULL ? row->address : row->line, right);
  write_label (pen, box, row->line_before, right - label_width (self));
  if (self->code.aligned && row->side != ISO_SIDE_BOTH)
    write_text (pen, row->side == ISO_SIDE_BEFORE ? "−" : "+", right + 2 * self->digit_width,
                box->y + 1, STRONG);
}

void
iso_code_draw_gutter (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  IsoCodeView *self = data;
  g_auto (IsoRowBoxes) boxes = iso_code_visible_boxes (self);
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), NULL);
  Pen pen = { self, cr, layout, column_width (self) };
  GdkRectangle visible;

  fill (&pen, 0, 0, figures_end (self), height, iso_code_ink (0.03f));
  fill (&pen, figures_end (self), 0, 1, height, iso_code_ink (0.08f));

  gtk_text_view_get_visible_rect (GTK_TEXT_VIEW (self), &visible);
  cairo_translate (cr, 0, -visible.y);
  for (gsize i = 0; i < boxes.len; i++) {
    draw_costs (&pen, &boxes.data[i]);
    draw_labels (&pen, &boxes.data[i]);
  }
  if (self->code.arrows != NULL && boxes.len > 0)
    iso_code_draw_arrows (self, cr, &boxes, width);
}

void
iso_code_draw_captions (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  IsoCodeView *self = data;
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (area), "0");
  Pen pen = { self, cr, layout, column_width (self) };
  const char *titles[] = { self->code.compared ? _ ("Before") : _ ("Self"),
                           self->code.compared ? _ ("After") : _ ("Total") };
  int text_height;

  pango_layout_get_pixel_size (layout, NULL, &text_height);
  for (int column = 0; column < count_columns (self); column++)
    write_text (&pen, titles[column], (column + 1) * pen.column - self->digit_width / 2,
                (height - text_height) / 2, WEAK);

  pango_layout_set_width (layout, (OTHER_DIGITS - 1) * self->digit_width * PANGO_SCALE);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_MIDDLE);
  pango_layout_set_single_paragraph_mode (layout, TRUE);
  for (guint n = 0; n < iso_line_columns_count (self->code.columns); n++)
    write_text (&pen, iso_line_columns_title (self->code.columns, n),
                others_end (self, n + 1) - self->digit_width / 2, (height - text_height) / 2, WEAK);
}
