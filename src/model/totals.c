#include "model/totals.h"

#include "base/error.h"
#include "base/limits.h"

#include <glib/gi18n.h>

/* These go by what the sum stands for, not by its terms. */
#define OWN_FLAGS                                                                                  \
  (ISO_METRIC_WAITING | ISO_METRIC_BUSY_TIME | ISO_METRIC_WAKES_ESTIMATED |                        \
   ISO_METRIC_WAKES_UNKNOWN)

#define BLOCK_ROWS 256

/* Past the limit the magnitude sticks just above it. Returns whether the cost fitted. */
static bool
add_magnitude (IsoCost *magnitude, IsoCost cost)
{
  bool fits =
      cost >= -ISO_MAX_COST && cost <= ISO_MAX_COST && *magnitude + ABS (cost) <= ISO_MAX_COST;

  *magnitude = fits ? *magnitude + ABS (cost) : ISO_MAX_COST + 1;
  return fits;
}

static IsoMetricSums *
sums_of (IsoProfile *profile, IsoMetricId metric, IsoThreadId thread)
{
  const IsoMeasurement *measurement =
      iso_metric_in_run (&profile->metrics.data[metric], profile->threads.data[thread].run);

  g_assert (measurement != NULL);
  return (IsoMetricSums *) &measurement->sums;
}

static IsoCost
add_costs (IsoMetric *metric, const IsoNumbers *costs, gsize first, gsize step)
{
  guint64 total = 0, magnitude = 0;
  bool overflowed = false;

  for (gsize i = first; i < costs->len; i += step) {
    guint64 cost = costs->data[i];

    total += cost;
    overflowed |= __builtin_add_overflow (magnitude, costs->data[i] < 0 ? -cost : cost, &magnitude);
  }
  magnitude = overflowed || magnitude > ISO_MAX_COST ? ISO_MAX_COST + 1 : magnitude;
  return add_magnitude (&metric->magnitude, (IsoCost) magnitude) ? (IsoCost) total : 0;
}

static void
add_track (IsoProfile *profile, const IsoTrack *track)
{
  IsoMetric *metric = &profile->metrics.data[track->metric];
  IsoRun *run = &profile->runs.data[profile->threads.data[track->thread].run];
  IsoMetricSums sums = { add_costs (metric, &track->weight, 0, 1), (gint64) track->weight.len,
                         track->time.len > 0 };

  iso_metric_sums_add (sums_of (profile, track->metric, track->thread), sums, 1);
  if ((metric->flags & ISO_METRIC_WAITING) && sums.timed && metric->magnitude <= ISO_MAX_COST)
    run->duration =
        MAX (run->duration, iso_vector_last (&track->time) + iso_vector_last (&track->weight));
}

static void
add_lane (IsoProfile *profile, const IsoLane *lane)
{
  IsoMetricSums *sums = sums_of (profile, lane->metric, lane->thread);

  for (gsize depth = 0; depth < lane->rows.len; depth++) {
    const IsoSpanRow *row = &lane->rows.data[depth];
    IsoTime length = 0;

    for (gsize i = 0; i < row->start.len; i++)
      length += row->end.data[i] - row->start.data[i];
    if (add_magnitude (&profile->metrics.data[lane->metric].magnitude, length) && depth == 0)
      sums->total += length;
    sums->n_samples += (gint64) row->start.len;
  }
  sums->timed = true;
}

/* Goes through the table a block at a time, so that its columns find it in the cache. */
static void
add_columns (IsoProfile *profile, const IsoArcSet *set, const IsoNumbers *table)
{
  gsize width = set->metrics.len;

  for (gsize start = 0; start < table->len; start += BLOCK_ROWS * width) {
    IsoNumbers block = { table->data + start, MIN (BLOCK_ROWS * width, table->len - start) };

    for (gsize i = 0; i < width; i++) {
      IsoCost sum = add_costs (&profile->metrics.data[set->metrics.data[i]], &block, i, width);

      if (table == &set->self_costs)
        sums_of (profile, set->metrics.data[i], set->thread)->total += sum;
    }
  }
}

static void
add_arc_set (IsoProfile *profile, IsoArcSet *set, IsoCost *calls)
{
  add_columns (profile, set, &set->self_costs);
  add_columns (profile, set, &set->member_costs);
  add_columns (profile, set, &set->arc_costs);
  for (gsize row = 0; row < set->arcs.len; row++)
    set->overflowed |= !add_magnitude (calls, set->arcs.data[row].calls);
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

static void
take_flags_of_runs (const IsoProfile *profile, IsoMetric *metric)
{
  for (gsize i = 0; i < metric->measurements.len; i++) {
    if (profile->runs.data[metric->measurements.data[i].run].side == ISO_AFTER)
      metric->flags |= metric->measurements.data[i].flags;
  }
}

static void
add_runs (const IsoProfile *profile, IsoMetric *metric)
{
  IsoMetricSums all = { 0 };

  for (gsize i = 0; i < metric->measurements.len; i++) {
    IsoMeasurement *measurement = &metric->measurements.data[i];

    if (metric->evidence == ISO_EVIDENCE_ARCS || (measurement->flags & ISO_METRIC_SUMMED))
      measurement->sums.n_samples = ISO_UNKNOWN;
    if (profile->runs.data[measurement->run].side == ISO_AFTER)
      iso_metric_sums_add (&all, measurement->sums, 1);
  }
  metric->total = all.total;
  metric->n_samples = all.n_samples;
  metric->timed = all.timed;
}

static void
derive_measurement (const IsoProfile *profile, IsoMetric *metric, IsoRunId run)
{
  IsoMeasurement sum = { run };
  guint any = 0, all = ISO_METRIC_FLAGS_OF_ALL;

  for (gsize i = 0; i < metric->terms.len; i++) {
    IsoTerm term = metric->terms.data[i];
    const IsoMeasurement *part = iso_metric_in_run (&profile->metrics.data[term.metric], run);

    if (part == NULL)
      return;
    iso_metric_sums_add (&sum.sums, part->sums, term.coefficient);
    any |= part->flags;
    all &= part->flags;
  }
  sum.flags = (any & ~(ISO_METRIC_FLAGS_OF_ALL | OWN_FLAGS)) | all | (metric->flags & OWN_FLAGS);
  iso_vector_push (&metric->measurements, sum);
}

bool
iso_profile_add_up_derived (IsoProfile *profile, IsoMetricId id, GError **error)
{
  IsoMetric *metric = &profile->metrics.data[id];

  for (gsize i = 0; i < metric->terms.len; i++) {
    IsoTerm term = metric->terms.data[i];
    IsoCost magnitude;

    if (__builtin_mul_overflow (profile->metrics.data[term.metric].magnitude, term.coefficient,
                                &magnitude) ||
        !add_magnitude (&metric->magnitude, magnitude))
      return fail_overflow (error);
  }
  metric->measurements.len = 0;
  for (IsoRunId run = 0; run < profile->runs.len; run++)
    derive_measurement (profile, metric, run);
  take_flags_of_runs (profile, metric);
  add_runs (profile, metric);
  return true;
}

static bool
add_up_recorded (IsoProfile *profile, GError **error)
{
  IsoCost calls = 0;

  for (IsoMetric *metric = profile->metrics.data;
       metric < profile->metrics.data + profile->metrics.len; metric++) {
    for (IsoRunId run = 0, n = metric->measurements.len == 0 ? profile->runs.len : 0; run < n;
         run++)
      iso_vector_push (&metric->measurements, (IsoMeasurement){ run, metric->flags });
    take_flags_of_runs (profile, metric);
  }
  for (gsize i = 0; i < profile->tracks.len; i++)
    add_track (profile, profile->tracks.data[i]);
  for (gsize i = 0; i < profile->lanes.len; i++) {
    if (profile->lanes.data[i]->metric != ISO_NO_METRIC)
      add_lane (profile, profile->lanes.data[i]);
  }
  for (gsize i = 0; i < profile->arc_sets.len; i++) {
    add_arc_set (profile, profile->arc_sets.data[i], &calls);
    if (profile->arc_sets.data[i]->overflowed)
      return fail_overflow (error);
  }
  for (IsoMetricId id = 0; id < profile->metrics.len; id++) {
    if (profile->metrics.data[id].magnitude > ISO_MAX_COST)
      return fail_overflow (error);
    add_runs (profile, &profile->metrics.data[id]);
  }
  return true;
}

bool
iso_profile_add_up (IsoProfile *profile, GError **error)
{
  if (!add_up_recorded (profile, error))
    return false;
  for (IsoMetricId id = 0; id < profile->metrics.len; id++) {
    if (iso_metric_is_derived (profile, id) && !iso_profile_add_up_derived (profile, id, error))
      return false;
  }
  return true;
}

double *
iso_profile_stack_shares (const IsoProfile *profile)
{
  double *shares = g_new0 (double, profile->stacks.parent.len), total = 0;

  for (gsize i = 0; i < profile->tracks.len; i++) {
    const IsoTrack *track = profile->tracks.data[i];

    for (gsize j = 0; j < track->stack.len && track->metric == profile->default_metric; j++) {
      shares[track->stack.data[j]] += (double) track->weight.data[j];
      total += (double) track->weight.data[j];
    }
  }
  for (gsize i = 0; i < profile->stacks.parent.len && total > 0; i++)
    shares[i] /= total;
  return shares;
}
