#include "draw/timeline/items.h"

#include <math.h>

#include "draw/legend.h"

#define NAME_CHARS 40
#define CELL_WIDTH 3 /* what is narrower is folded with what follows */
#define MARK_WIDTH 11

/* A thread that runs for longer than this without a sample was not being recorded. */
#define LONGEST_BRIDGE 100000000

typedef struct {
  const IsoTimelinePicture *picture;
  const IsoBand *band;
  IsoTimeAxis axis;
  double pixel; /* in time */
  IsoItems items;
} Collector;

static double
names_width (double width, IsoFontSize font)
{
  return round (fmin (NAME_CHARS * font.char_width, width / 4));
}

double
iso_timeline_frame_height (IsoFontSize font)
{
  return font.line_height + 8 + iso_legend_height (font);
}

IsoRect
iso_timeline_picture_area (const IsoTimelinePicture *picture)
{
  IsoFontSize font = picture->bands->font;
  double frame = iso_timeline_frame_height (font);

  return (IsoRect){ 0, frame - iso_legend_height (font), picture->width, picture->height - frame };
}

IsoTimeAxis
iso_timeline_picture_axis (const IsoTimelinePicture *picture)
{
  double x = names_width (picture->width, picture->bands->font);

  return (IsoTimeAxis){ picture->from, picture->to, x, fmax (picture->width - x, 1) };
}

IsoRect
iso_timeline_picture_band (const IsoTimelinePicture *picture, const IsoBand *band)
{
  return (IsoRect){ 0, iso_timeline_picture_area (picture).y + band->y - round (picture->scroll),
                    picture->width, band->height };
}

static IsoRect
place_in_band (const IsoTimelinePicture *picture, const IsoBand *band, const IsoItem *item)
{
  IsoTimeAxis axis = iso_timeline_picture_axis (picture);
  IsoRect rect = iso_timeline_picture_band (picture, band);
  double height = iso_box_height (picture->bands->font);
  double x = iso_axis_x (axis, item->start);

  if (band->n_levels == 0)
    return (IsoRect){ 0, rect.y, axis.x, rect.height };
  if (band->key.kind == ISO_BAND_MARKS)
    return (IsoRect){ x - MARK_WIDTH / 2.0, rect.y + 1, MARK_WIDTH, height };
  return (IsoRect){ x, rect.y + 1 + item->level * height, iso_axis_x (axis, item->end) - x,
                    height };
}

IsoRect
iso_timeline_picture_place (const IsoTimelinePicture *picture, const IsoItem *item)
{
  const IsoBand *band = iso_bands_find (picture->bands, item->band);

  return band != NULL && item->level < MAX (band->n_levels, 1) ? place_in_band (picture, band, item)
                                                               : (IsoRect){ 0 };
}

static void
add_item (Collector *collector, IsoItem item)
{
  IsoRect area = { collector->axis.x, 0, collector->axis.width, 0 };

  item.band = collector->band->key;

  IsoRect rect = place_in_band (collector->picture, collector->band, &item);

  item.box.rect = iso_box_place (rect.x, rect.x + rect.width, rect.y, rect.height, area);
  iso_vector_push (&collector->items, item);
}

/* One past the last that shares a cell with `first`. The one that begins last in the cell may be
 * wide, so it begins the next. */
static gsize
end_of_cell (const Collector *collector, const IsoNumbers *starts, gsize first, IsoTime first_end)
{
  double limit = starts->data[first] + CELL_WIDTH * collector->pixel;

  if (first_end - starts->data[first] >= ISO_MIN_BOX_WIDTH * collector->pixel)
    return first + 1;
  return MAX (iso_first_after (starts, first + 1, limit) - 1, first + 1);
}

/* Where a thread waits says little, as it is always in the kernel; who made it wait says more. */
IsoStackId
iso_wait_place (const IsoAnalysis *analysis, IsoStackId whole)
{
  const IsoProfile *profile = analysis->profile;

  for (IsoStackId stack = whole; stack != 0; stack = profile->stacks.parent.data[stack]) {
    if (analysis->ownership->own_function[iso_stack_frame (profile, stack)->function])
      return stack;
  }
  return whole;
}

static IsoItem
item_in (const IsoAnalysis *analysis, IsoThreadId thread, const IsoSpanRow *spans, gsize index,
         bool wait)
{
  IsoStackId stack = spans->stack.data[index];
  IsoStackId named = wait ? iso_wait_place (analysis, stack) : stack;
  IsoItem item = { .start = spans->start.data[index],
                   .end = spans->end.data[index],
                   .index = index,
                   .count = 1,
                   .node = analysis->tree->node_of_stack[named],
                   .box.function = iso_stack_frame (analysis->profile, named)->function };

  if (wait && !iso_wait_is_placed (analysis->profile, stack))
    item.box.function = 0;
  if (!iso_analysis_keeps (analysis, stack) ||
      !iso_analysis_is_within (analysis, thread, item.start, item.end))
    item.box.flags |= ISO_BOX_DIMMED;
  if (spans->detail.len > 0 &&
      analysis->profile->details.data[spans->detail.data[index]].unfinished)
    item.box.flags |= ISO_BOX_HATCHED;
  return item;
}

static bool
is_narrow (const Collector *collector, const IsoItem *item)
{
  return item->count > 1 || item->end - item->start < ISO_MIN_BOX_WIDTH * collector->pixel;
}

/* Narrow spans that touch and look the same make one box. */
static void
collect_spans (Collector *collector, const IsoSpanRow *spans, guint32 level)
{
  const IsoAnalysis *analysis = collector->picture->bands->timeline->analysis;
  bool waits = collector->band->key.kind == ISO_BAND_WAITS;
  const IsoThreadLine *line = iso_bands_thread (collector->picture->bands, collector->band->key);
  IsoItem run = { 0 };

  for (gsize i = iso_first_after (&spans->end, 0, collector->axis.from - 1), next;
       i < spans->start.len && spans->start.data[i] <= collector->axis.to; i = next) {
    IsoItem item = item_in (analysis, line->thread, spans, i, waits);

    next = end_of_cell (collector, &spans->start, i, item.end);
    if (!waits && !analysis->tree->stack_shown[spans->stack.data[i]])
      continue;
    item.level = level;
    item.count = next - i;
    item.end = spans->end.data[next - 1];
    if (run.count > 0 && is_narrow (collector, &run) && is_narrow (collector, &item) &&
        run.box.function == item.box.function && item.start - run.end < collector->pixel &&
        (run.box.flags & ISO_BOX_DIMMED) == (item.box.flags & ISO_BOX_DIMMED) &&
        (!waits || line->waits.doing.data[run.index] == line->waits.doing.data[i])) {
      item.start = run.start;
      item.index = run.index;
      item.count += run.count;
    } else if (run.count > 0) {
      add_item (collector, run);
    }
    run = item;
    if (run.count > 1)
      run.box.flags = ISO_BOX_FOLDED | (run.box.flags & ISO_BOX_DIMMED);
  }
  if (run.count > 0)
    add_item (collector, run);
}

/* A thread's turns that touch make one box. Of several in a cell, the first stands for them. */
static void
collect_turns (Collector *collector, const IsoProcessorLine *line)
{
  IsoItem run = { 0 };

  for (gsize i = iso_first_after (&line->end, 0, collector->axis.from - 1), next;
       i < line->start.len && line->start.data[i] <= collector->axis.to; i = next) {
    next = end_of_cell (collector, &line->start, i, line->end.data[i]);
    if (run.count == 0 || line->thread.data[run.index] != line->thread.data[i] ||
        line->start.data[i] - run.end >= collector->pixel) {
      if (run.count > 0)
        add_item (collector, run);
      run = (IsoItem){ .start = line->start.data[i], .index = i };
    }
    run.end = line->end.data[next - 1];
    run.count = next - run.index;
    run.thinned |= next > i + 1;
  }
  if (run.count > 0)
    add_item (collector, run);
}

static void
collect_marks (Collector *collector, const IsoNumbers *times)
{
  for (gsize i = iso_first_after (times, 0, collector->axis.from - 1), next;
       i < times->len && times->data[i] <= collector->axis.to; i = next) {
    next = iso_first_after (times, i + 1, times->data[i] + collector->pixel * MARK_WIDTH / 2);
    add_item (collector, (IsoItem){ .start = times->data[i],
                                    .end = times->data[next - 1],
                                    .index = i,
                                    .count = next - i });
  }
}

/* The boxes of a flame chart that the last sample was in, at the levels that are wanted. */
typedef struct {
  const IsoWaits *waits;
  guint32 first_level;
  IsoItem *open;
  guint32 n_open;
  guint32 n_levels;
  IsoItem last;          /* the last cell */
  guint32 thinned_until; /* the end of the last one that had several samples */
} Chart;

static void
close_boxes (Collector *collector, Chart *chart, guint32 n_kept)
{
  while (chart->n_open > n_kept) {
    IsoItem item = chart->open[--chart->n_open];

    item.end = chart->last.end;
    item.count = chart->last.index + chart->last.count - item.index;
    item.thinned = chart->thinned_until > item.index;
    add_item (collector, item);
  }
}

/* A box reaches across a pause in which its thread is known to have had work, such as another
 * thread's turn, and across one that is too short to show. */
static bool
bridges (const Collector *collector, const IsoWaits *waits, IsoTime from, IsoTime to)
{
  if (to - from < collector->pixel)
    return true;
  if (to - from >= LONGEST_BRIDGE)
    return false;

  IsoWaitSums before = iso_waits_sum (waits, from), after = iso_waits_sum (waits, to);
  double with_work = (after.watched - after.waited + after.starved) -
                     (before.watched - before.waited + before.starved);

  return to - from - with_work < fmax (collector->pixel, 1);
}

static void
add_cell (Collector *collector, Chart *chart, IsoItem cell)
{
  const IsoCallTree *tree = collector->picture->bands->timeline->analysis->tree;
  guint32 depth = tree->depth[cell.node];
  guint32 n_wanted = MIN (depth - MIN (depth, chart->first_level), chart->n_levels);
  guint32 n_kept = chart->n_open;
  IsoNodeId node = cell.node;

  if (!bridges (collector, chart->waits, chart->last.end, cell.start) ||
      cell.box.flags != chart->last.box.flags)
    n_kept = 0;
  while (n_kept > 0 && (node < chart->open[n_kept - 1].node ||
                        node >= tree->subtree_end[chart->open[n_kept - 1].node]))
    n_kept--;
  close_boxes (collector, chart, n_kept);

  for (; n_wanted > n_kept && depth > chart->first_level + n_kept; depth--) {
    if (depth <= chart->first_level + n_wanted) {
      IsoItem *item = &chart->open[depth - 1 - chart->first_level];

      *item = cell;
      item->level = depth - 1;
      item->node = node;
      item->box.function = tree->function[node];
      item->box.flags |= tree->inlined[node] ? ISO_BOX_INLINED : 0;
    }
    node = tree->parent[node];
  }
  chart->n_open = n_wanted;
  chart->last = cell;
  if (cell.count > 1)
    chart->thinned_until = cell.index + cell.count;
}

/* Where several samples share a cell, the first stands for them. */
static void
collect_chart (Collector *collector, const IsoThreadLine *line, guint32 first_level,
               guint32 n_levels)
{
  const IsoStrand *samples = &line->samples;
  const IsoAnalysis *analysis = collector->picture->bands->timeline->analysis;
  const IsoNumbers *times = &samples->track->time;
  g_autofree IsoItem *open = g_new (IsoItem, n_levels);
  Chart chart = { &line->waits, first_level, open, 0, n_levels };
  gsize first = iso_first_after (times, 0, collector->axis.from);

  if (first > 0 && iso_strand_sample_end (samples, first - 1) > collector->axis.from)
    first--;
  for (gsize i = first, next; i < times->len && times->data[i] <= collector->axis.to; i = next) {
    IsoStackId stack = samples->track->stack.data[i];
    bool kept = iso_analysis_keeps (analysis, stack) &&
                iso_analysis_is_within (analysis, samples->thread, times->data[i], times->data[i]);

    next = end_of_cell (collector, times, i, iso_strand_sample_end (samples, i));
    add_cell (collector, &chart,
              (IsoItem){ .start = times->data[i],
                         .end = iso_strand_sample_end (samples, next - 1),
                         .index = i,
                         .count = next - i,
                         .node = analysis->tree->node_of_stack[stack],
                         .box.flags = kept ? 0 : ISO_BOX_DIMMED });
  }
  close_boxes (collector, &chart, 0);
}

IsoItems
iso_timeline_picture_items (const IsoTimelinePicture *picture, const IsoBand *band,
                            guint32 first_level, guint32 n_levels)
{
  const IsoProfile *profile = picture->bands->timeline->analysis->profile;
  IsoTimeAxis axis = iso_timeline_picture_axis (picture);
  Collector collector = { picture, band, axis, (axis.to - axis.from) / axis.width };

  if (first_level >= band->n_levels)
    return collector.items;
  n_levels = MIN (n_levels, band->n_levels - first_level);
  if (band->key.kind == ISO_BAND_PROCESSOR) {
    collect_turns (&collector, &picture->bands->timeline->processors.data[band->key.line]);
    return collector.items;
  }

  const IsoThreadLine *line = iso_bands_thread (picture->bands, band->key);

  if (band->key.kind == ISO_BAND_WAITS)
    collect_spans (&collector, &line->waits.spans, 0);
  else if (band->key.kind == ISO_BAND_MARKS)
    collect_marks (&collector, &line->mark_times);
  else if (band->key.kind == ISO_BAND_CHART)
    collect_chart (&collector, line, first_level, n_levels);
  for (guint32 i = first_level; band->key.kind == ISO_BAND_LANE && i < first_level + n_levels; i++)
    collect_spans (&collector, &profile->lanes.data[band->key.lane]->rows.data[i], i);
  return collector.items;
}

/* The last that has begun by the column of the activity graph, if it reaches into that. */
static void
find_sample (const IsoStrand *samples, IsoTimeAxis axis, double x, IsoItem *item)
{
  gsize after = samples->track != NULL
                    ? iso_first_after (&samples->track->time, 0, iso_axis_time (axis, x + 1))
                    : 0;

  if (after > 0 && iso_strand_sample_end (samples, after - 1) >= iso_axis_time (axis, x - 1)) {
    item->index = after - 1;
    item->count = 1;
  }
}

IsoItem
iso_timeline_picture_pick (const IsoTimelinePicture *picture, IsoPoint point)
{
  const IsoBands *bands = picture->bands;
  IsoRect area = iso_timeline_picture_area (picture);
  double y = point.y - area.y + round (picture->scroll);
  gsize index = iso_bands_seek (bands, y);
  IsoItem found = { 0 };

  if (!iso_rect_holds (area, point) || index == bands->bands.len)
    return found;

  const IsoBand *band = &bands->bands.data[index];
  IsoTimeAxis axis = iso_timeline_picture_axis (picture);

  if (band->n_levels == 0) {
    found.band = band->key;
    found.start = found.end =
        point.x < axis.x ? ISO_UNKNOWN : (IsoTime) iso_axis_time (axis, point.x);
    found.box.rect = place_in_band (picture, band, &found);
    if (band->key.kind == ISO_BAND_THREAD && point.x >= axis.x)
      find_sample (&iso_bands_thread (bands, band->key)->samples, axis, point.x, &found);
    return found;
  }

  g_auto (IsoItems) items = iso_timeline_picture_items (
      picture, band, fmax (y - band->y - 1, 0) / iso_box_height (bands->font), 1);

  /* A box of one pixel is hard to hit, so a near miss counts. */
  for (gsize i = 0; i < items.len && point.x >= axis.x; i++) {
    if (iso_rect_holds (items.data[i].box.rect, point))
      return items.data[i];
    if (iso_rect_holds (iso_rect_grow (items.data[i].box.rect, 2), point))
      found = items.data[i];
  }
  return found;
}

IsoItem
iso_item_of_span (const IsoBands *bands, IsoSpanRef span)
{
  const IsoAnalysis *analysis = bands->timeline->analysis;
  const IsoLane *lane = analysis->profile->lanes.data[span.lane];
  IsoItem item = item_in (analysis, lane->thread, &lane->rows.data[span.depth], span.index, false);

  item.band = iso_bands_key_of_lane (bands, span.lane);
  item.level = span.depth;
  return item;
}

IsoSpanRef
iso_item_span (const IsoItem *item)
{
  if (item->band.kind != ISO_BAND_LANE)
    return ISO_NO_SPAN;
  return (IsoSpanRef){ item->band.lane, item->level, item->index };
}
