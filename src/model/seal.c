#include "model/seal.h"

#include "base/error.h"
#include "base/limits.h"
#include "model/track-sort.h"

#include <glib/gi18n.h>

typedef struct {
  IsoTime first;
  IsoTime last;
} Extent;

static int
compare_marks (gconstpointer a, gconstpointer b, gpointer unused)
{
  const IsoMark *x = a, *y = b;

  return x->thread != y->thread ? ISO_COMPARE (x->thread, y->thread)
                                : ISO_COMPARE (x->time, y->time);
}

static int
compare_problems (gconstpointer a, gconstpointer b, gpointer unused)
{
  double x = ((const IsoProblem *) a)->share, y = ((const IsoProblem *) b)->share;

  return ISO_COMPARE (y < 0 ? 2 : y, x < 0 ? 2 : x);
}

static bool
ascends (const IsoNumbers *times)
{
  for (gsize i = 1; i < times->len; i++) {
    if (times->data[i] < times->data[i - 1])
      return false;
  }
  return true;
}

static bool
row_nests (const IsoSpanRow *row, const IsoSpanRow *above)
{
  gsize parent = 0;

  for (gsize i = 0; i < row->start.len; i++) {
    if (row->end.data[i] < row->start.data[i] ||
        (i > 0 && row->start.data[i] < row->end.data[i - 1]))
      return false;
    if (above == NULL)
      continue;
    while (parent < above->end.len && above->end.data[parent] < row->end.data[i])
      parent++;
    if (parent == above->end.len || above->start.data[parent] > row->start.data[i])
      return false;
  }
  return true;
}

static bool
order_evidence (IsoProfile *profile, GError **error)
{
  bool ordered = true;

  for (gsize i = 0; i < profile->tracks.len; i++)
    iso_track_sort (profile->tracks.data[i]);
  iso_vector_sort (&profile->marks, compare_marks, NULL);
  for (gsize i = 0; i < profile->counters.len; i++)
    ordered &= ascends (&profile->counters.data[i].time);
  for (gsize i = 0; i < profile->lanes.len; i++) {
    const IsoLane *lane = profile->lanes.data[i];

    for (gsize depth = 0; depth < lane->rows.len; depth++)
      ordered &=
          row_nests (&lane->rows.data[depth], depth > 0 ? &lane->rows.data[depth - 1] : NULL);
  }
  return ordered || iso_fail (error, ISO_ERROR_DAMAGED, _ ("its times contradict each other"));
}

typedef void (*VisitTimes) (IsoTime *times, gsize n, Extent *extent);

/* Visits every time in the profile, in ascending runs. */
static void
visit_times (IsoProfile *profile, VisitTimes visit, Extent *extent)
{
  for (gsize i = 0; i < profile->tracks.len; i++)
    visit (profile->tracks.data[i]->time.data, profile->tracks.data[i]->time.len, extent);
  for (gsize i = 0; i < profile->counters.len; i++)
    visit (profile->counters.data[i].time.data, profile->counters.data[i].time.len, extent);
  for (gsize i = 0; i < profile->marks.len; i++)
    visit (&profile->marks.data[i].time, 1, extent);
  for (gsize i = 0; i < profile->lanes.len; i++) {
    for (gsize depth = 0; depth < profile->lanes.data[i]->rows.len; depth++) {
      IsoSpanRow *row = &profile->lanes.data[i]->rows.data[depth];

      visit (row->start.data, row->start.len, extent);
      visit (row->end.data, row->end.len, extent);
    }
  }
}

static void
widen (IsoTime *times, gsize n, Extent *extent)
{
  if (n > 0)
    *extent = (Extent){ MIN (extent->first, times[0]), MAX (extent->last, times[n - 1]) };
}

static void
shift (IsoTime *times, gsize n, Extent *extent)
{
  for (gsize i = 0; i < n; i++)
    times[i] -= extent->first;
}

static bool
start_at_zero (IsoProfile *profile, GError **error)
{
  Extent extent = { G_MAXINT64, G_MININT64 };

  visit_times (profile, widen, &extent);
  if (extent.first > extent.last)
    return true;
  if (__builtin_sub_overflow (extent.last, extent.first, &profile->duration) ||
      profile->duration > ISO_MAX_COST)
    return iso_fail (error, ISO_ERROR_LIMIT, _ ("its times span more than the limit of 73 years"));
  visit_times (profile, shift, &extent);
  return true;
}

/* Past the limit the magnitude sticks just above it. Returns whether the cost fitted. */
static bool
add_magnitude (IsoCost *magnitude, IsoCost cost)
{
  bool fits =
      cost >= -ISO_MAX_COST && cost <= ISO_MAX_COST && *magnitude + ABS (cost) <= ISO_MAX_COST;

  *magnitude = fits ? *magnitude + ABS (cost) : ISO_MAX_COST + 1;
  return fits;
}

static void
add_cost (IsoMetric *metric, IsoCost cost)
{
  if (add_magnitude (&metric->magnitude, cost))
    metric->total += cost;
}

static void
total_track (IsoProfile *profile, const IsoTrack *track)
{
  IsoMetric *metric = &profile->metrics.data[track->metric];

  for (gsize i = 0; i < track->weight.len; i++)
    add_cost (metric, track->weight.data[i]);
  metric->n_samples += (gint64) track->weight.len;
  metric->timed |= track->time.len > 0;
  if ((metric->flags & ISO_METRIC_WAITING) && track->time.len > 0 &&
      metric->magnitude <= ISO_MAX_COST)
    profile->duration =
        MAX (profile->duration, iso_vector_last (&track->time) + iso_vector_last (&track->weight));
}

static void
total_lane (IsoMetric *metric, const IsoLane *lane)
{
  for (gsize depth = 0; depth < lane->rows.len; depth++) {
    const IsoSpanRow *row = &lane->rows.data[depth];
    IsoTime length = 0;

    for (gsize i = 0; i < row->start.len; i++)
      length += row->end.data[i] - row->start.data[i];
    if (add_magnitude (&metric->magnitude, length) && depth == 0)
      metric->total += length;
    metric->n_samples += (gint64) row->start.len;
  }
  metric->timed = true;
}

static void
total_arc_set (IsoProfile *profile, IsoArcSet *set, IsoCost *calls)
{
  gsize width = set->metrics.len;

  for (gsize row = 0; row < set->frames.len; row++) {
    for (gsize i = 0; i < width; i++)
      add_cost (&profile->metrics.data[set->metrics.data[i]],
                set->self_costs.data[row * width + i]);
  }
  for (gsize row = 0; row < set->arcs.len; row++) {
    set->overflowed |= !add_magnitude (calls, set->arcs.data[row].calls);
    for (gsize i = 0; i < width; i++)
      add_magnitude (&profile->metrics.data[set->metrics.data[i]].magnitude,
                     set->arc_costs.data[row * width + i]);
  }
  for (gsize i = 0; i < set->jumps.len; i++) {
    set->overflowed |= !add_magnitude (calls, set->jumps.data[i].executed);
    set->overflowed |= !add_magnitude (calls, set->jumps.data[i].taken);
  }
  iso_id_hash_clear (&set->frame_index);
  iso_id_map_clear (&set->arc_index);
}

static bool
fail_overflow (GError **error)
{
  return iso_fail (error, ISO_ERROR_LIMIT, _ ("its costs add up to more than the limit of 2⁶¹"));
}

bool
iso_profile_seal_derived (IsoProfile *profile, IsoMetricId id, GError **error)
{
  IsoMetric *metric = &profile->metrics.data[id];

  for (gsize i = 0; i < metric->terms.len; i++) {
    IsoTerm term = metric->terms.data[i];
    const IsoMetric *part = &profile->metrics.data[term.metric];
    IsoCost magnitude;

    if (__builtin_mul_overflow (part->magnitude, term.coefficient, &magnitude) ||
        !add_magnitude (&metric->magnitude, magnitude))
      return fail_overflow (error);
    metric->total += part->total * term.coefficient;
    metric->timed |= part->timed;
    if (part->n_samples == ISO_UNKNOWN || metric->n_samples == ISO_UNKNOWN)
      metric->n_samples = ISO_UNKNOWN;
    else
      metric->n_samples += part->n_samples;
  }
  return true;
}

static bool
total_metrics (IsoProfile *profile, GError **error)
{
  IsoCost calls = 0;

  for (gsize i = 0; i < profile->tracks.len; i++)
    total_track (profile, profile->tracks.data[i]);
  for (gsize i = 0; i < profile->lanes.len; i++) {
    if (profile->lanes.data[i]->metric != ISO_NO_METRIC)
      total_lane (&profile->metrics.data[profile->lanes.data[i]->metric], profile->lanes.data[i]);
  }
  for (gsize i = 0; i < profile->arc_sets.len; i++) {
    total_arc_set (profile, profile->arc_sets.data[i], &calls);
    if (profile->arc_sets.data[i]->overflowed)
      return fail_overflow (error);
  }
  for (IsoMetricId id = 0; id < profile->metrics.len; id++) {
    IsoMetric *metric = &profile->metrics.data[id];

    if (metric->magnitude > ISO_MAX_COST)
      return fail_overflow (error);
    if (metric->evidence == ISO_EVIDENCE_ARCS || (metric->flags & ISO_METRIC_SUMMED))
      metric->n_samples = ISO_UNKNOWN;
  }
  for (IsoMetricId id = 0; id < profile->metrics.len; id++) {
    if (iso_metric_is_derived (profile, id) && !iso_profile_seal_derived (profile, id, error))
      return false;
  }
  return true;
}

static bool
check_sizes (const IsoProfile *profile, GError **error)
{
  if (profile->metrics.len == 0)
    return iso_fail (error, ISO_ERROR_DAMAGED, _ ("it holds no measurements"));
  if (profile->metrics.len > ISO_MAX_METRICS)
    return iso_fail (error, ISO_ERROR_LIMIT, _ ("it has more than the limit of %d metrics"),
                     ISO_MAX_METRICS);
  if (profile->stacks.parent.len <= ISO_MAX_STACK_DEPTH)
    return true;

  g_autofree guint32 *depth = g_new0 (guint32, profile->stacks.parent.len);

  for (IsoStackId stack = 1; stack < profile->stacks.parent.len; stack++) {
    depth[stack] = depth[profile->stacks.parent.data[stack]] + 1;
    if (depth[stack] > ISO_MAX_STACK_DEPTH)
      return iso_fail (error, ISO_ERROR_LIMIT, _ ("a stack is deeper than the limit of %d frames"),
                       ISO_MAX_STACK_DEPTH);
  }
  return true;
}

bool
iso_profile_seal (IsoProfile *profile, GError **error)
{
  iso_stack_table_drop_index (&profile->stacks);
  iso_id_hash_clear (&profile->strings.index);
  iso_vector_sort (&profile->problems, compare_problems, NULL);
  return check_sizes (profile, error) && order_evidence (profile, error) &&
         start_at_zero (profile, error) && total_metrics (profile, error);
}
