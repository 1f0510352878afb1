#include "query/core/measure.h"

#include <glib/gi18n.h>

/* A range says nothing of a metric without times: its cost may lie inside it or not. */
static bool
is_known (const IsoAnalysis *analysis)
{
  return analysis->runs.n > 0 &&
         (analysis->metric->timed || !iso_selection_has_range (analysis->selection));
}

static IsoValue
marked (IsoValue value, bool estimated)
{
  value.flags |= estimated ? ISO_VALUE_ESTIMATED : 0;
  return value;
}

static IsoValue
mean (const IsoAnalysis *analysis, gint64 sum, gint64 scale, IsoUnit unit)
{
  double stretch = analysis->runs.stretch;

  if (sum == ISO_UNKNOWN || analysis->runs.n == 0)
    return iso_value_unknown ();
  return marked (
      iso_value ((long double) sum * stretch / ((long double) scale * analysis->runs.n), unit),
      stretch != 1);
}

IsoValue
iso_per_run (const IsoAnalysis *analysis, gint64 sum, IsoUnit unit)
{
  return mean (analysis, is_known (analysis) ? sum : ISO_UNKNOWN, 1, unit);
}

IsoValue
iso_measure_cost (const IsoAnalysis *analysis, IsoCost sum)
{
  return mean (analysis, is_known (analysis) ? sum : ISO_UNKNOWN, analysis->metric->scale,
               analysis->metric->unit);
}

static IsoValue
measure_cost (const IsoAnalysis *analysis, IsoCost low, IsoCost high, gint64 samples,
              bool estimated)
{
  IsoValue value = iso_measure_cost (analysis, low);

  if (high > low && iso_value_is_known (value))
    value.high = iso_measure_cost (analysis, high).high;
  if (analysis->metric->evidence == ISO_EVIDENCE_SAMPLES)
    value.samples = samples;
  return marked (value, estimated);
}

/* However the calls shared it out, the cost of everything was measured. */
static IsoValue
measure_total (const IsoAnalysis *analysis, const IsoFigures *figures)
{
  bool estimated = figures == &analysis->overall
                       ? analysis->all_estimated && figures->total != analysis->metric->total
                       : analysis->estimated || figures->estimated || figures->inferred;

  return measure_cost (analysis, figures->total, figures->total_max, figures->samples,
                       estimated && !figures->total_measured);
}

static IsoValue
measure_calls (const IsoAnalysis *analysis, gint64 calls)
{
  return marked (iso_per_run (analysis, calls, ISO_UNIT_TALLY),
                 analysis->all_estimated || analysis->calls_estimated);
}

IsoValue
iso_measure (const IsoAnalysis *analysis, const IsoFigures *figures, IsoMeasure measure)
{
  if (figures == NULL || !is_known (analysis))
    return iso_value_unknown ();
  switch (measure) {
  case ISO_SELF:
    return measure_cost (analysis, figures->self, figures->self, figures->self_samples,
                         analysis->all_estimated || figures->estimated);
  case ISO_TOTAL:
    return measure_total (analysis, figures);
  case ISO_CALLS:
    return measure_calls (analysis, figures->calls);
  case ISO_PER_CALL:
    if (figures->per_call > 0)
      return marked (iso_value ((long double) figures->per_call / analysis->metric->scale,
                                analysis->metric->unit),
                     true);
    return iso_value_ratio (measure_total (analysis, figures),
                            measure_calls (analysis, figures->calls), analysis->metric->unit);
  default:
    return iso_value_tally (measure == ISO_SAMPLES ? figures->samples : figures->self_samples);
  }
}

IsoValue
iso_measure_side (const IsoAnalysis *both, IsoSide side, const IsoFigures *figures,
                  IsoMeasure measure)
{
  const IsoAnalysis *own = side == ISO_BEFORE ? both->baseline : both;
  const IsoAnalysis *other = side == ISO_BEFORE ? both : both->baseline;

  if (own == NULL || (measure == ISO_TOTAL && own->flat && other != NULL && !other->flat &&
                      figures != &own->overall))
    return iso_value_unknown ();
  return iso_measure (own, figures, measure);
}

IsoValue
iso_measure_edge (const IsoAnalysis *analysis, const IsoEdge *edge, IsoMeasure measure)
{
  return iso_measure (
      analysis,
      &(IsoFigures){ ISO_UNKNOWN, edge->at_most ? edge->least : edge->cost, edge->cost, ISO_UNKNOWN,
                     ISO_UNKNOWN, edge->calls,
                     .inferred = iso_restacking_doubts (analysis->restacking, edge->caller) ||
                                 iso_restacking_doubts (analysis->restacking, edge->callee) },
      measure);
}

IsoValue
iso_measure_selection (const IsoAnalysis *analysis)
{
  return iso_measure (analysis, &analysis->overall, ISO_TOTAL);
}

IsoValue
iso_measure_whole (const IsoAnalysis *analysis)
{
  return mean (analysis, analysis->metric->total, analysis->metric->scale, analysis->metric->unit);
}

IsoValue
iso_measure_elapsed (const IsoAnalysis *analysis)
{
  long double sum = 0;

  for (IsoRunId id = 0; id < analysis->profile->runs.len; id++) {
    const IsoRun *run = &analysis->profile->runs.data[id];

    sum += analysis->runs.selected[id] ? MAX (run->elapsed, run->duration) : 0;
  }
  return sum > 0 ? iso_value (sum / analysis->runs.n, ISO_UNIT_NANOSECONDS) : iso_value_unknown ();
}

void
iso_append_runs_note (const IsoAnalysis *analysis, GString *text)
{
  guint n = analysis->runs.n;

  if (n > 1 && analysis->profile->runs.data[0].instance)
    g_string_append_printf (text, ngettext (" (mean of %u instance)", " (mean of %u instances)", n),
                            n);
  else if (n > 1)
    g_string_append_printf (text, ngettext (" (mean of %u run)", " (mean of %u runs)", n), n);
}
