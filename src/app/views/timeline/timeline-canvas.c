#include "app/views/timeline/timeline-canvas.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/views/timeline/range.h"
#include "app/views/timeline/timeline-commands.h"
#include "app/views/timeline/timeline-source.h"
#include "draw/timeline/describe.h"
#include "draw/timeline/names.h"
#include "draw/timeline/picture.h"

#define SHORTEST_VIEW 200 /* nanoseconds */
#define MAX_ZOOM 1e12     /* beyond it, doubles can't tell pixels apart */

struct _IsoTimelineCanvas {
  IsoCanvas parent_instance;
  IsoTimelineSource *source; /* from the first change on */
  IsoTimeline *timeline;
  IsoBands *bands;
  bool *open;
  IsoItem selected;
  IsoIds links;
  IsoRangeDrag drag;
  bool region_waits; /* to be shown until there is a width to fit it to */
};

G_DEFINE_FINAL_TYPE (IsoTimelineCanvas, iso_timeline_canvas, ISO_TYPE_CANVAS)

static double
duration_of (IsoTimelineCanvas *self)
{
  return MAX (iso_side_duration (self->timeline->analysis), 1);
}

IsoTimelinePicture
iso_timeline_canvas_get_picture (IsoTimelineCanvas *self)
{
  IsoPoint scroll = iso_canvas_get_scroll (self);
  IsoTimelinePicture picture = { self->bands,
                                 gtk_widget_get_width (GTK_WIDGET (self)),
                                 gtk_widget_get_height (GTK_WIDGET (self)),
                                 .scroll = scroll.y,
                                 .selected = self->selected,
                                 .links = self->links };
  double shown = duration_of (self) / iso_canvas_get_zoom (self);

  picture.from = scroll.x / iso_timeline_picture_axis (&picture).width * shown;
  picture.to = picture.from + shown;
  return picture;
}

static IsoTimeAxis
axis_of (IsoTimelineCanvas *self)
{
  IsoTimelinePicture picture = iso_timeline_canvas_get_picture (self);

  return iso_timeline_picture_axis (&picture);
}

static IsoExtent
get_extent (IsoCanvas *canvas, double zoom)
{
  IsoTimelineCanvas *self = ISO_TIMELINE_CANVAS (canvas);
  IsoTimeAxis axis = axis_of (self);

  return (IsoExtent){ axis.x + axis.width * zoom,
                      self->bands->height + iso_timeline_frame_height (self->bands->font),
                      { axis.x, 0 },
                      .min_zoom = 1,
                      .max_zoom = fmin (duration_of (self) / SHORTEST_VIEW, MAX_ZOOM) };
}

void
iso_timeline_canvas_show_times (IsoTimelineCanvas *self, double from, double to)
{
  double most = get_extent (ISO_CANVAS (self), 1).max_zoom;
  double shown = fmin (fmax (to - from, duration_of (self) / most), duration_of (self));

  iso_canvas_move (self, duration_of (self) / shown,
                   (IsoPoint){ (from + to - shown) / 2 / shown * axis_of (self).width,
                               iso_canvas_get_scroll (self).y });
}

static void
lay_out_bands (IsoTimelineCanvas *self)
{
  g_clear_pointer (&self->bands, iso_bands_free);
  self->bands =
      iso_bands_new (self->timeline, iso_session_get_selection (iso_canvas_get_session (self)),
                     self->open, iso_canvas_get_typesetter (self)->size);
  iso_canvas_show_content (self);
}

const bool *
iso_timeline_canvas_get_open (IsoTimelineCanvas *self)
{
  return self->open;
}

void
iso_timeline_canvas_set_open (IsoTimelineCanvas *self, IsoThreadId thread, bool open)
{
  if (thread == ISO_ALL_THREADS)
    memset (self->open, open, iso_bands_index_of_processors (self->timeline) + 1);
  else
    self->open[thread] = open;
  lay_out_bands (self);
}

static void
mark_item (IsoTimelineCanvas *self, IsoItem item)
{
  self->selected = item;
  iso_vector_free (&self->links);
  if (iso_span_exists (iso_item_span (&item)) && item.count == 1)
    self->links = iso_span_links (self->timeline->analysis->profile, iso_item_span (&item));
  iso_canvas_announce (self, iso_item_describe (self->bands, &item));
  iso_canvas_repaint (self);
  g_signal_emit_by_name (self, "selection-changed");
}

static IsoRect
locate_selection (IsoCanvas *canvas)
{
  IsoTimelinePicture picture = iso_timeline_canvas_get_picture (ISO_TIMELINE_CANVAS (canvas));

  return picture.selected.band.kind > ISO_BAND_THREAD
             ? iso_timeline_picture_place (&picture, &picture.selected)
             : (IsoRect){ 0 };
}

static void
reveal_selected (IsoTimelineCanvas *self)
{
  const IsoItem *item = &self->selected;
  IsoTimeAxis axis = axis_of (self);
  double length = item->end - item->start;

  if (item->band.kind == ISO_BAND_LANE) {
    const IsoBand *band = iso_bands_find (self->bands, item->band);

    if (band == NULL || item->level >= band->n_levels)
      iso_timeline_canvas_set_open (self, iso_bands_thread (self->bands, item->band)->thread, true);
    if (iso_axis_x (axis, item->end) - iso_axis_x (axis, item->start) < 3 * ISO_MIN_BOX_WIDTH)
      iso_timeline_canvas_show_times (self, item->start - 8 * length, item->end + 8 * length);
  }

  IsoTimelinePicture picture = iso_timeline_canvas_get_picture (self);
  IsoRect area = iso_timeline_picture_area (&picture);

  if (item->band.kind > ISO_BAND_THREAD)
    area = (IsoRect){ axis.x, area.y, axis.width, area.height };
  iso_canvas_reveal (self, iso_timeline_picture_place (&picture, item), area);
}

static void
select_stack_of (IsoSession *session, const IsoCallTree *tree, const IsoItem *item)
{
  g_auto (IsoIds) stack = { 0 };

  if (tree->function[item->node] != item->box.function || item->box.function == 0) {
    iso_session_select_function (session, item->box.function);
    return;
  }
  iso_vector_extend (&stack, tree->depth[item->node]);
  for (IsoNodeId node = item->node; node != 0; node = tree->parent[node])
    stack.data[tree->depth[node] - 1] = tree->function[node];
  iso_session_select_stack (session, stack.data, stack.len);
}

void
iso_timeline_canvas_select (IsoTimelineCanvas *self, IsoItem item, bool reveal)
{
  mark_item (self, item);
  if (reveal)
    reveal_selected (self);

  /* The function stays selected while one looks for it from thread to thread. */
  if (item.box.function != 0 || item.band.kind == ISO_BAND_NONE)
    select_stack_of (iso_canvas_get_session (self), self->timeline->analysis->tree, &item);
}

/* What reached to the end follows the end. */
static void
keep_in_sight (IsoTimelineCanvas *self, const IsoProfile *old, double from, double to)
{
  double move = (double) old->duration - to < (to - from) / 100
                    ? duration_of (self) - to
                    : (double) -iso_find_time_shift (old, self->timeline->analysis->profile);

  iso_timeline_canvas_show_times (self, from + move, to + move);
}

/* Chosen instances come into sight, with some of what is around them. */
static void
show_region (IsoTimelineCanvas *self)
{
  const IsoAnalysis *analysis = self->timeline->analysis;
  double from = INFINITY, to = -INFINITY;

  for (gsize i = 0;
       iso_selection_picks_instances (analysis->selection) && i < analysis->within->n_threads;
       i++) {
    const IsoPeriods *inside = &analysis->within->threads[i];

    if (inside->len > 0 && iso_analysis_selects_thread (analysis, i)) {
      from = fmin (from, inside->data[0].from);
      to = fmax (to, iso_vector_last (inside).to);
    }
  }
  self->region_waits = gtk_widget_get_width (GTK_WIDGET (self)) == 0;
  if (from < to && !self->region_waits)
    iso_timeline_canvas_show_times (self, from - (to - from) / 2, to + (to - from) / 2);
}

static void
size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  IsoTimelineCanvas *self = ISO_TIMELINE_CANVAS (widget);

  GTK_WIDGET_CLASS (iso_timeline_canvas_parent_class)
      ->size_allocate (widget, width, height, baseline);
  if (self->region_waits && iso_canvas_has_content (self))
    show_region (self);
}

static void
take_timeline (IsoTimelineCanvas *self, const IsoTimeline *timeline)
{
  g_autoptr (IsoTimeline) old = self->timeline;

  /* In a recording that grows, what was zoomed in on stays in sight. */
  bool zoomed = iso_canvas_get_zoom (self) > 1 && old != NULL &&
                (iso_side_duration (old->analysis) != iso_side_duration (timeline->analysis) ||
                 iso_find_time_shift (old->analysis->profile, timeline->analysis->profile) != 0);
  IsoTimelinePicture shown =
      zoomed ? iso_timeline_canvas_get_picture (self) : (IsoTimelinePicture){ 0 };

  self->timeline = iso_timeline_ref (timeline);
  if (old != NULL && old->analysis->runs.side != timeline->analysis->runs.side)
    g_clear_pointer (&self->open, g_free);
  if (self->open == NULL)
    self->open = iso_bands_choose_open (self->timeline);

  /* Lines and nodes are numbered by the metric and the tree. */
  bool renumbered =
      old != NULL &&
      (old->analysis->tree != self->timeline->analysis->tree ||
       old->analysis->runs.side != self->timeline->analysis->runs.side ||
       old->analysis->selection->metric != self->timeline->analysis->selection->metric);

  if (renumbered)
    self->selected = (IsoItem){ 0 };
  lay_out_bands (self);
  if (old == NULL || self->timeline->analysis->within != old->analysis->within)
    show_region (self);
  if (zoomed)
    keep_in_sight (self, old->analysis->profile, shown.from, shown.to);
  if (renumbered)
    mark_item (self, self->selected);
}

static void
show_why_not (IsoTimelineCanvas *self, const IsoAnalysis *analysis)
{
  const IsoProfile *profile = analysis->profile;
  bool other_is_timed = false;

  for (gsize i = 0; i < profile->metrics.len; i++)
    other_is_timed |= profile->metrics.data[i].timed;
  self->selected = (IsoItem){ 0 };
  if (iso_canvas_has_content (self))
    mark_item (self, self->selected);
  iso_canvas_show_notice (
      self, _ ("No Timeline"),
      other_is_timed
          ? _ ("This metric has sums, but no times. Choose another metric.")
          : _ ("This profile has sums, but doesn’t say when each cost arose. Record with "
               "perf, or trace the program, to see its threads over time."));
}

static void
follow_source (IsoTimelineCanvas *self)
{
  const IsoAnalysis *analysis = iso_session_get_analysis (iso_canvas_get_session (self));

  if (iso_timeline_source_get (self->source) != NULL)
    take_timeline (self, iso_timeline_source_get (self->source));
  else if (!iso_timeline_is_possible (analysis))
    show_why_not (self, analysis);
}

static void
changed (IsoCanvas *canvas, IsoChanges changes)
{
  IsoTimelineCanvas *self = ISO_TIMELINE_CANVAS (canvas);
  IsoSession *session = iso_canvas_get_session (canvas);

  if (self->source == NULL) {
    self->source = iso_timeline_source_of (session);
    g_signal_connect_object (self->source, "changed", G_CALLBACK (follow_source), self,
                             G_CONNECT_SWAPPED);
  }
  if (changes & ISO_CHANGE_ANALYSIS)
    follow_source (self);
  if (!iso_canvas_has_content (self))
    return;
  if (self->selected.box.function != 0 &&
      self->selected.box.function != iso_session_get_function (session))
    mark_item (self, (IsoItem){ 0 });

  /* A search always brings a new timeline, and is painted once, with that. */
  if (changes & ISO_CHANGE_FUNCTION)
    iso_canvas_repaint (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
renumber (IsoCanvas *canvas, const IsoRenumbering *renumbering)
{
  IsoTimelineCanvas *self = ISO_TIMELINE_CANVAS (canvas);
  g_autofree bool *old = self->open;

  self->open = old != NULL ? g_new0 (bool, renumbering->to->threads.len + 1) : NULL;
  if (old != NULL)
    self->open[renumbering->to->threads.len] = old[renumbering->threads.len];
  for (IsoThreadId id = 0; old != NULL && id < renumbering->threads.len; id++) {
    if (renumbering->threads.data[id] != ISO_NO_THREAD)
      self->open[renumbering->threads.data[id]] = old[id];
  }
}

static void
paint (IsoCanvas *canvas, const IsoPainter *painter)
{
  IsoTimelinePicture picture = iso_timeline_canvas_get_picture (ISO_TIMELINE_CANVAS (canvas));

  iso_timeline_picture_paint (&picture, painter,
                              iso_session_get_analysis (iso_canvas_get_session (canvas)),
                              iso_canvas_get_emphasis (canvas));
}

static void
overlay (IsoCanvas *canvas, GtkSnapshot *snapshot)
{
  IsoTimelinePicture picture = iso_timeline_canvas_get_picture (ISO_TIMELINE_CANVAS (canvas));
  IsoRect area = iso_timeline_picture_area (&picture);

  iso_range_snapshot (canvas, iso_timeline_picture_axis (&picture), area.y + area.height, snapshot);
}

static void
hover (IsoCanvas *canvas, IsoPoint point)
{
  IsoTimelinePicture picture = iso_timeline_canvas_get_picture (ISO_TIMELINE_CANVAS (canvas));
  IsoRect area = iso_timeline_picture_area (&picture);
  IsoItem item = iso_timeline_picture_pick (&picture, point);

  iso_range_set_cursor (canvas, iso_timeline_picture_axis (&picture), point.x);
  iso_canvas_show_hover (canvas,
                         item.band.kind > ISO_BAND_THREAD
                             ? iso_box_face (item.box.rect, area.y + area.height)
                             : (IsoRect){ 0 },
                         iso_item_describe (picture.bands, &item));
}

static void
click_heading (IsoTimelineCanvas *self, const IsoTimelinePicture *picture, IsoItem item,
               IsoPoint point, int n_clicks)
{
  const IsoBand *band = iso_bands_find (self->bands, item.band);
  bool is_thread = item.band.kind == ISO_BAND_THREAD;

  iso_timeline_canvas_select (self, item, false);
  if (iso_rect_holds (iso_timeline_check_box (picture, band), point))
    iso_timeline_run (self, is_thread ? ISO_TIMELINE_HIDE_THREAD : ISO_TIMELINE_HIDE_PROCESS);
  else if (is_thread && (point.x < iso_timeline_picture_axis (picture).x || n_clicks == 2))
    iso_timeline_run (self, ISO_TIMELINE_TOGGLE_THREAD);
}

static void
click (IsoCanvas *canvas, IsoPoint point, int n_clicks)
{
  IsoTimelineCanvas *self = ISO_TIMELINE_CANVAS (canvas);
  IsoTimelinePicture picture = iso_timeline_canvas_get_picture (self);
  IsoItem item = iso_timeline_picture_pick (&picture, point);

  if (item.band.kind == ISO_BAND_PROCESSORS) {
    iso_timeline_canvas_select (self, item, false);
    iso_timeline_run (self, ISO_TIMELINE_TOGGLE_THREAD);
  } else if (item.band.kind == ISO_BAND_THREAD || item.band.kind == ISO_BAND_PROCESS)
    click_heading (self, &picture, item, point, n_clicks);
  else if (n_clicks == 1)
    iso_timeline_canvas_select (self, item.band.kind > ISO_BAND_THREAD ? item : (IsoItem){ 0 },
                                false);
  else if (self->selected.band.kind > ISO_BAND_THREAD)
    iso_timeline_run (self, ISO_TIMELINE_SELECT_RANGE);
  else
    iso_range_select (iso_canvas_get_session (self), 0, INFINITY);
}

static bool
select_for_menu (IsoCanvas *canvas, IsoPoint point)
{
  IsoTimelineCanvas *self = ISO_TIMELINE_CANVAS (canvas);
  IsoTimelinePicture picture = iso_timeline_canvas_get_picture (self);
  IsoItem item = iso_timeline_picture_pick (&picture, point);

  if (item.box.function != 0)
    iso_timeline_canvas_select (self, item, false);
  return item.box.function != 0;
}

static bool
drag (IsoCanvas *canvas, IsoDragPhase phase, IsoPoint start, IsoPoint point)
{
  IsoTimelineCanvas *self = ISO_TIMELINE_CANVAS (canvas);
  IsoTimeAxis axis = axis_of (self);

  if (start.x < axis.x)
    return false;
  iso_range_drag (&self->drag, iso_canvas_get_session (self), axis, false, phase, point.x);
  return true;
}

static bool
key_pressed (IsoCanvas *canvas, guint key, bool shift)
{
  return iso_timeline_press_key (ISO_TIMELINE_CANVAS (canvas), key, shift);
}

static void
iso_timeline_canvas_finalize (GObject *object)
{
  IsoTimelineCanvas *self = ISO_TIMELINE_CANVAS (object);

  g_clear_pointer (&self->bands, iso_bands_free);
  g_clear_pointer (&self->timeline, iso_timeline_unref);
  g_free (self->open);
  iso_vector_free (&self->links);
  G_OBJECT_CLASS (iso_timeline_canvas_parent_class)->finalize (object);
}

static void
iso_timeline_canvas_class_init (IsoTimelineCanvasClass *class)
{
  IsoCanvasClass *canvas_class = ISO_CANVAS_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = iso_timeline_canvas_finalize;
  GTK_WIDGET_CLASS (class)->size_allocate = size_allocate;
  canvas_class->changed = changed;
  canvas_class->renumber = renumber;
  canvas_class->paint = paint;
  canvas_class->overlay = overlay;
  canvas_class->get_extent = get_extent;
  canvas_class->hover = hover;
  canvas_class->click = click;
  canvas_class->drag = drag;
  canvas_class->key = key_pressed;
  canvas_class->locate_selection = locate_selection;
  canvas_class->select_for_menu = select_for_menu;
  g_signal_new ("selection-changed", ISO_TYPE_TIMELINE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                NULL, G_TYPE_NONE, 0);
}

static void
iso_timeline_canvas_init (IsoTimelineCanvas *self)
{
}
