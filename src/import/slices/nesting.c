#include "import/slices/nesting.h"

#include "model/quantity.h"

#include <glib/gi18n.h>

#define MICROSECOND 1000

/* From here on, a tracer that counts microseconds in a double has lost the nanoseconds. */
#define COARSE_TIME ((gint64) 1 << 52)

typedef struct {
  IsoLane *lane;
  guint32 n_open; /* the last spans of that many rows may still get children */
  guint32 group;  /* of those */
  IsoTime floor;  /* no further span starts before this */
} OpenLane;

/* Lanes that are each given to one tree of slices after another. */
typedef struct {
  IsoThreadId thread;
  IsoMetricId metric;
  IsoStringId name;
  GSequence *lanes; /* OpenLane, by the time at which each is free */
  GHashTable *lane_of_group;
} SpareLanes;

static IsoSpanRow *
innermost_row (const OpenLane *open)
{
  return &open->lane->rows.data[open->n_open - 1];
}

/* How far apart rounding may have moved two times that were equal. */
static IsoTime
rounding_error (IsoTime a, IsoTime b)
{
  return a >= COARSE_TIME || (a % MICROSECOND == 0 && b % MICROSECOND == 0) ? MICROSECOND : 2;
}

/* Closes the spans that end before the slice. False if the next one ends in its middle. */
static bool
close_before (OpenLane *open, const IsoSlice *slice)
{
  for (; open->n_open > 0; open->n_open--) {
    IsoTime end = iso_vector_last (&innermost_row (open)->end);

    if (end > slice->start) {
      if (slice->end <= end || slice->end == ISO_NEVER_ENDS)
        return true;

      IsoTime inside = end - slice->start, outside = slice->end - end;

      if (MIN (inside, outside) > rounding_error (end, slice->end))
        return false;
      if (outside <= inside)
        return true;
    }
    open->floor = MAX (open->floor, end);
  }
  return true;
}

static guint32
find_detail (IsoNesting *nesting, const IsoSlice *slice)
{
  IsoProfile *profile = nesting->builder->profile;
  IsoSpanDetail detail = { slice->arguments, slice->end == ISO_NEVER_ENDS };

  if (detail.unfinished) {
    iso_vector_push (&profile->details, detail);
    return profile->details.len - 1;
  }
  if (slice->arguments == 0)
    return 0;
  iso_vector_extend (&nesting->detail_of_arguments, profile->strings.strings.len);

  guint32 *known = &nesting->detail_of_arguments.data[slice->arguments];

  if (*known == 0) {
    *known = profile->details.len;
    iso_vector_push (&profile->details, detail);
  }
  return *known;
}

static void
add_span (IsoNesting *nesting, OpenLane *open, const IsoSlice *slice)
{
  const IsoSpanRow *above = open->n_open > 0 ? innermost_row (open) : NULL;
  IsoTime latest = above != NULL ? iso_vector_last (&above->end) : nesting->trace_end;
  IsoStackId parent = above != NULL ? iso_vector_last (&above->stack) : 0;
  IsoTime start = MAX (slice->start, open->floor);

  iso_lane_add (open->lane, open->n_open++, start, MAX (start, MIN (slice->end, latest)),
                iso_builder_stack (nesting->builder, parent, slice->frame),
                find_detail (nesting, slice));
  open->floor = start;
  nesting->n_unfinished += slice->end == ISO_NEVER_ENDS && open->lane->metric != ISO_NO_METRIC;
}

static IsoTime
free_from (const OpenLane *open)
{
  return iso_vector_last (&open->lane->rows.data[0].end);
}

static int
compare_lanes (gconstpointer a, gconstpointer b, gpointer unused)
{
  return ISO_COMPARE (free_from (a), free_from (b));
}

static void
add_to_spare_lane (IsoNesting *nesting, SpareLanes *spare, const IsoSlice *slice)
{
  OpenLane *open = g_hash_table_lookup (spare->lane_of_group, GUINT_TO_POINTER (slice->group));

  if (open != NULL && open->group == slice->group && close_before (open, slice) &&
      open->n_open > 0) {
    add_span (nesting, open, slice);
    return;
  }

  GSequenceIter *place = g_sequence_get_begin_iter (spare->lanes);

  if (g_sequence_iter_is_end (place) || free_from (g_sequence_get (place)) > slice->start) {
    open = g_new0 (OpenLane, 1);
    open->lane = iso_builder_add_lane (nesting->builder, spare->thread, spare->metric, spare->name);
    place = g_sequence_prepend (spare->lanes, open);
  }
  open = g_sequence_get (place);
  *open = (OpenLane){ open->lane, 0, slice->group, slice->start };
  add_span (nesting, open, slice);
  g_sequence_sort_changed (place, compare_lanes, NULL);
  g_hash_table_insert (spare->lane_of_group, GUINT_TO_POINTER (slice->group), open);
}

static SpareLanes
spare_lanes_new (IsoThreadId thread, IsoMetricId metric, IsoStringId name)
{
  return (SpareLanes){ thread, metric, name, g_sequence_new (g_free),
                       g_hash_table_new (NULL, NULL) };
}

static void
spare_lanes_clear (SpareLanes *spare)
{
  g_sequence_free (spare->lanes);
  g_hash_table_unref (spare->lane_of_group);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SpareLanes, spare_lanes_clear)

guint32
iso_nesting_add_thread (IsoNesting *nesting, IsoThreadId thread, IsoMetricId metric,
                        IsoSlices *slices, bool by_depth)
{
  IsoBuilder *builder = nesting->builder;
  guint32 index = builder->profile->lanes.len;
  OpenLane own = { iso_builder_add_lane (builder, thread, metric, 0), .floor = G_MININT64 };
  g_auto (SpareLanes) spare =
      spare_lanes_new (thread, metric, iso_builder_string (builder, _ ("Overlapping")));
  g_autofree guint32 *order = by_depth ? NULL : iso_slices_unfold (slices);

  by_depth |= order != NULL;
  if (!by_depth)
    iso_slices_sort (slices);
  for (gsize i = 0; i < slices->len && iso_builder_goes_on (builder); i++) {
    const IsoSlice *slice = &slices->data[order != NULL ? order[i] : i];

    if (by_depth)
      own.n_open = slice->depth;
    if (by_depth || close_before (&own, slice)) {
      add_span (nesting, &own, slice);
    } else {
      add_to_spare_lane (nesting, &spare, slice);
      nesting->n_overlapping++;
    }
  }
  return index;
}

void
iso_nesting_add_async (IsoNesting *nesting, IsoThreadId thread, IsoStringId name, IsoSlices *slices)
{
  g_auto (SpareLanes) spare = spare_lanes_new (thread, ISO_NO_METRIC, name);

  iso_slices_sort (slices);
  for (gsize i = 0; i < slices->len && iso_builder_goes_on (nesting->builder); i++)
    add_to_spare_lane (nesting, &spare, &slices->data[i]);
}

void
iso_nesting_report (const IsoNesting *nesting)
{
  if (nesting->n_unfinished > 0)
    iso_builder_add_problem (
        nesting->builder, -1, NULL,
        ngettext ("%s span never ends, and was closed where its parent or the trace does",
                  "%s spans never end, and were closed where their parents or the trace do",
                  nesting->n_unfinished),
        iso_format_count ((gint64) nesting->n_unfinished).text);
  if (nesting->n_overlapping > 0)
    iso_builder_add_problem (
        nesting->builder, -1, NULL,
        ngettext ("%s span overlaps another of its thread without lying inside it; both count in "
                  "full",
                  "%s spans overlap others of their thread without lying inside them; all count "
                  "in full",
                  nesting->n_overlapping),
        iso_format_count ((gint64) nesting->n_overlapping).text);
}

void
iso_nesting_clear (IsoNesting *nesting)
{
  iso_vector_free (&nesting->detail_of_arguments);
}
