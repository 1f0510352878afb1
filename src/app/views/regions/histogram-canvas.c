#include "app/views/regions/histogram-canvas.h"

#include "app/views/regions/choice.h"
#include "draw/timeline/length-bars.h"

#define N_BINS 32
#define HEIGHT_IN_LINES 6

struct _IsoHistogramCanvas {
  IsoCanvas parent_instance;
  IsoInstances *instances;
  IsoHistogram bins;
  gsize anchor; /* the bins from here to the cursor were chosen last */
  gsize cursor; /* their number before any was */
};

G_DEFINE_FINAL_TYPE (IsoHistogramCanvas, iso_histogram_canvas, ISO_TYPE_CANVAS)

static IsoLengthBars
bars_of (IsoCanvas *canvas)
{
  return (IsoLengthBars){ &ISO_HISTOGRAM_CANVAS (canvas)->bins, NULL,
                          gtk_widget_get_width (GTK_WIDGET (canvas)),
                          gtk_widget_get_height (GTK_WIDGET (canvas)),
                          iso_canvas_get_typesetter (canvas)->size };
}

void
iso_histogram_canvas_show (IsoHistogramCanvas *self, const IsoInstances *instances)
{
  g_clear_pointer (&self->instances, iso_instances_unref);
  iso_vector_free (&self->bins);
  self->instances = iso_instances_ref (instances);
  self->bins = iso_histogram_new (instances, N_BINS);
  self->anchor = self->cursor = self->bins.len;
  if (self->bins.len > 0)
    iso_canvas_show_content (self);
  else
    iso_canvas_show_notice (self, NULL, NULL);
}

static void
changed (IsoCanvas *canvas, IsoChanges changes)
{
  if (changes & ISO_CHANGE_SELECTION)
    iso_canvas_repaint (canvas);
}

static void
paint (IsoCanvas *canvas, const IsoPainter *painter)
{
  IsoHistogramCanvas *self = ISO_HISTOGRAM_CANVAS (canvas);
  IsoSession *session = iso_canvas_get_session (canvas);
  IsoLengthBars bars = bars_of (canvas);
  guint32 n_chosen[N_BINS] = { 0 };

  if (iso_some_instances_are_chosen (session, self->instances))
    bars.n_chosen = n_chosen;
  for (gsize i = 0; bars.n_chosen != NULL && i < self->instances->spans.len; i++) {
    const IsoRegionSpan *span = &self->instances->spans.data[i];

    if (iso_instance_is_chosen (self->instances, span, iso_session_get_selection (session)))
      n_chosen[iso_histogram_find (&self->bins, span->end - span->start)]++;
  }
  iso_length_bars_paint (&bars, painter);
}

/* A lone instance's bar is small, so the empty room around it counts as that bar. */
static gsize
nearest_bar (const IsoLengthBars *bars, double x)
{
  gsize bin = iso_length_bars_pick (bars, x);

  for (gsize distance = 0;; distance++) {
    if (bin + distance < bars->bins->len && bars->bins->data[bin + distance].count > 0)
      return bin + distance;
    if (distance <= bin && bars->bins->data[bin - distance].count > 0)
      return bin - distance;
  }
}

static void
hover (IsoCanvas *canvas, IsoPoint point)
{
  IsoLengthBars bars = bars_of (canvas);
  gsize bin = nearest_bar (&bars, point.x);

  iso_canvas_show_hover (canvas, iso_length_bars_column (&bars, bin),
                         iso_length_bars_describe (&bars, bin));
}

static void
choose (IsoHistogramCanvas *self, gsize anchor, gsize cursor)
{
  IsoLengthBars bars = bars_of (ISO_CANVAS (self));

  self->anchor = anchor;
  self->cursor = cursor;
  iso_canvas_announce (self, iso_length_bars_describe (&bars, cursor));
  iso_choose_instances_by_length (iso_canvas_get_session (self), self->instances,
                                  (IsoLengthChoice){ self->bins.data[MIN (anchor, cursor)].from,
                                                     self->bins.data[MAX (anchor, cursor)].to });
}

static void
click (IsoCanvas *canvas, IsoPoint point, int n_clicks)
{
  IsoLengthBars bars = bars_of (canvas);
  gsize bin = nearest_bar (&bars, point.x);

  choose (ISO_HISTOGRAM_CANVAS (canvas), bin, bin);
}

static bool
drag (IsoCanvas *canvas, IsoDragPhase phase, IsoPoint start, IsoPoint point)
{
  IsoLengthBars bars = bars_of (canvas);
  gsize first = iso_length_bars_pick (&bars, start.x), last = iso_length_bars_pick (&bars, point.x);
  IsoRect from = iso_length_bars_column (&bars, MIN (first, last));
  IsoRect to = iso_length_bars_column (&bars, MAX (first, last));

  from.width = to.x + to.width - from.x;
  if (phase == ISO_DRAG_END)
    choose (ISO_HISTOGRAM_CANVAS (canvas), first, last);
  else
    iso_canvas_show_hover (canvas, from, iso_length_bars_describe (&bars, last));
  return true;
}

/* Left and Right go to the next bar, and with Shift add it. */
static bool
key_pressed (IsoCanvas *canvas, guint key, bool shift)
{
  IsoHistogramCanvas *self = ISO_HISTOGRAM_CANVAS (canvas);
  gsize n = self->bins.len, bin = self->cursor;

  if (key != GDK_KEY_Left && key != GDK_KEY_Right)
    return false;
  if (bin == n && key == GDK_KEY_Right)
    bin = G_MAXSIZE;
  do
    bin += key == GDK_KEY_Left ? G_MAXSIZE : 1;
  while (bin < n && self->bins.data[bin].count == 0);
  if (bin < n)
    choose (self, shift && self->anchor < n ? self->anchor : bin, bin);
  return true;
}

static void
iso_histogram_canvas_measure (GtkWidget *widget, GtkOrientation orientation, int for_size,
                              int *minimum, int *natural, int *minimum_baseline,
                              int *natural_baseline)
{
  if (orientation == GTK_ORIENTATION_VERTICAL)
    *minimum = *natural = iso_canvas_get_typesetter (widget)->size.line_height * HEIGHT_IN_LINES;
}

static void
iso_histogram_canvas_finalize (GObject *object)
{
  IsoHistogramCanvas *self = ISO_HISTOGRAM_CANVAS (object);

  g_clear_pointer (&self->instances, iso_instances_unref);
  iso_vector_free (&self->bins);
  G_OBJECT_CLASS (iso_histogram_canvas_parent_class)->finalize (object);
}

static void
iso_histogram_canvas_class_init (IsoHistogramCanvasClass *class)
{
  IsoCanvasClass *canvas_class = ISO_CANVAS_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = iso_histogram_canvas_finalize;
  GTK_WIDGET_CLASS (class)->measure = iso_histogram_canvas_measure;
  canvas_class->changed = changed;
  canvas_class->paint = paint;
  canvas_class->hover = hover;
  canvas_class->click = click;
  canvas_class->drag = drag;
  canvas_class->key = key_pressed;
}

static void
iso_histogram_canvas_init (IsoHistogramCanvas *self)
{
}
