#include "config.h"

#include "app/table/columns.h"

#include "draw/heat.h"

#include <glib/gi18n.h>
#include <math.h>

/* Below this, chance alone moves a figure by a third or more. */
#define FEW_SAMPLES 10

IsoCell
iso_number_cell (gint64 number, IsoUnit unit)
{
  return (IsoCell){ .value = number != ISO_UNKNOWN ? (double) number : NAN,
                    .unit = unit,
                    .faint = number == ISO_UNKNOWN || number == 0 };
}

IsoCell
iso_cost_cell (const IsoMetric *metric, const IsoFigures *figures, IsoFigure figure)
{
  if (figures == NULL)
    return iso_number_cell (ISO_UNKNOWN, metric->unit);

  bool self = figure == ISO_FIGURE_SELF;
  gint64 samples = self ? figures->self_samples : figures->samples;
  IsoCell cell = iso_number_cell (self ? figures->self : figures->total, metric->unit);

  cell.value /= (double) metric->divisor;
  if (!self && figures->total_max > figures->total)
    cell.spread = (double) (figures->total_max - figures->total) / (double) metric->divisor;
  if (metric->evidence == ISO_EVIDENCE_SAMPLES && samples != ISO_UNKNOWN && samples < FEW_SAMPLES)
    cell.faint = true;
  return cell;
}

void
iso_cell_add_share (IsoCell *cell, const IsoRows *rows, const IsoAnalysis *analysis, IsoCost parent)
{
  cell->whole = (double) iso_percent_base_cost (rows->query.percent_base, analysis, parent) /
                (double) analysis->metric->divisor;
}

int
iso_columns_add (IsoRows *rows, IsoColumn column)
{
  iso_vector_push (&rows->columns, column);
  return (int) rows->columns.len - 1;
}

static IsoCell
name_cell (const IsoRows *rows, const IsoRow *row, guint32 argument)
{
  return (IsoCell){ row->name };
}

void
iso_columns_add_name (IsoRows *rows, const char *title)
{
  iso_columns_add (rows, (IsoColumn){ title, ISO_CELL_NAME, name_cell });
}

const IsoFigures *
iso_side_figures (const IsoAnalysis *both, const IsoRow *row, bool before, IsoFigure figure)
{
  const IsoAnalysis *side = before ? both->baseline : both;
  const IsoAnalysis *other = before ? both : both->baseline;

  if (figure == ISO_FIGURE_TOTAL && side->flat && other != NULL && !other->flat)
    return NULL;
  return before ? row->before : row->figures;
}

static IsoCell
measured_cell (const IsoRows *rows, const IsoRow *row, const IsoAnalysis *analysis,
               IsoFigure figure)
{
  bool now = analysis == rows->query.analysis;
  IsoCell cell = iso_cost_cell (analysis->metric,
                                iso_side_figures (rows->query.analysis, row, !now, figure), figure);

  iso_cell_add_share (&cell, rows, analysis, now ? row->parent_total : ISO_UNKNOWN);
  cell.estimated = row->estimated || iso_analysis_estimates (analysis, figure == ISO_FIGURE_SELF);
  return cell;
}

static IsoCell
cost_cell (const IsoRows *rows, const IsoRow *row, guint32 figure)
{
  return measured_cell (rows, row, rows->query.analysis, figure);
}

static IsoCell
before_cell (const IsoRows *rows, const IsoRow *row, guint32 figure)
{
  return measured_cell (rows, row, rows->query.analysis->baseline, figure);
}

static IsoCell
change_cell (const IsoRows *rows, const IsoRow *row, guint32 figure)
{
  const IsoAnalysis *analysis = rows->query.analysis;
  IsoCell before = before_cell (rows, row, figure);
  IsoCell after = cost_cell (rows, row, figure);
  IsoCost larger = MAX (analysis->overall.total, analysis->baseline->overall.total);

  return (IsoCell){
    .value = after.value - before.value,
    .unit = after.unit,
    .whole = (double) larger / (double) analysis->metric->divisor,
    .change = iso_change (before.value, after.value),
    .estimated = before.estimated || after.estimated || before.spread > 0 || after.spread > 0,
    .faint = (before.faint && after.faint) || before.value == after.value,
  };
}

/* Whether some total is known only to lie in a range. */
static bool
has_ranges (const IsoAnalysis *analysis)
{
  if (analysis->metric->evidence != ISO_EVIDENCE_ARCS)
    return false;
  for (gsize function = 1; function < analysis->profile->functions.len; function++) {
    if (analysis->functions[function].total_max > analysis->functions[function].total)
      return true;
  }
  return false;
}

IsoCellKind
iso_columns_cost_kind (const IsoRows *rows)
{
  return rows->query.percent_base == ISO_PERCENT_HIDDEN ? ISO_CELL_AMOUNT : ISO_CELL_COST;
}

int
iso_columns_add_cost (IsoRows *rows, IsoFigure figure)
{
  const IsoAnalysis *analysis = rows->query.analysis;
  bool self = figure == ISO_FIGURE_SELF;
  IsoCellKind kind = iso_columns_cost_kind (rows);
  bool alone =
      rows->query.function != 0; /* the narrow tables of callers and callees have one figure */
  const char *before = alone ? N_ ("Before") : self ? N_ ("Self Before") : N_ ("Total Before");
  const char *explanation =
      self ? _ ("The cost of the function’s own code")
           : _ ("The cost of the function and all that it calls. Recursion counts once.");
  IsoColumn now = { self ? N_ ("Self") : N_ ("Total"), kind, cost_cell, figure, explanation,
                    !self && has_ranges (analysis) };

  if (analysis->baseline == NULL)
    return iso_columns_add (rows, now);

  iso_columns_add (rows, (IsoColumn){ before, kind, before_cell, figure, explanation,
                                      !self && has_ranges (analysis->baseline) });
  now.implied = now.title;
  now.title = N_ ("After");
  iso_columns_add (rows, now);
  return iso_columns_add (rows, (IsoColumn){ N_ ("Change"), ISO_CELL_CHANGE, change_cell, figure,
                                             _ ("After less before. Sorted by size."),
                                             .implied = now.implied });
}

IsoCell
iso_calls_cell (const IsoAnalysis *analysis, const IsoFigures *figures)
{
  IsoCell cell = iso_number_cell (figures != NULL ? figures->calls : ISO_UNKNOWN, ISO_UNIT_COUNT);

  cell.estimated = analysis->all_estimated;
  return cell;
}

static IsoCell
calls_cell (const IsoRows *rows, const IsoRow *row, guint32 argument)
{
  return iso_calls_cell (rows->query.analysis, row->figures);
}

static IsoCell
samples_cell (const IsoRows *rows, const IsoRow *row, guint32 argument)
{
  return iso_number_cell (row->figures != NULL ? row->figures->samples : ISO_UNKNOWN,
                          ISO_UNIT_COUNT);
}

void
iso_columns_add_calls (IsoRows *rows)
{
  if (iso_analysis_blank_figures (rows->query.analysis).calls != ISO_UNKNOWN)
    iso_columns_add (rows, (IsoColumn){ N_ ("Calls"), ISO_CELL_COUNT, calls_cell });
}

void
iso_columns_add_samples (IsoRows *rows)
{
  const IsoAnalysis *analysis = rows->query.analysis;

  if (analysis->metric->evidence == ISO_EVIDENCE_SAMPLES &&
      analysis->overall.samples != ISO_UNKNOWN && analysis->baseline == NULL)
    iso_columns_add (rows, (IsoColumn){ N_ ("Samples"), ISO_CELL_COUNT, samples_cell, 0,
                                        _ ("How many samples the total rests on") });
}

static IsoCell
per_call_cell (const IsoRows *rows, const IsoRow *row, guint32 argument)
{
  IsoCell cell = cost_cell (rows, row, ISO_FIGURE_TOTAL);

  if (row->figures == NULL || row->figures->calls <= 0)
    return iso_number_cell (ISO_UNKNOWN, cell.unit);
  cell.value /= (double) row->figures->calls;
  cell.spread /= (double) row->figures->calls;
  return cell;
}

void
iso_columns_add_cost_per_call (IsoRows *rows)
{
  const IsoAnalysis *analysis = rows->query.analysis;

  if (iso_analysis_blank_figures (analysis).calls != ISO_UNKNOWN)
    iso_columns_add (rows, (IsoColumn){ N_ ("Per Call"), ISO_CELL_AMOUNT, per_call_cell, 0,
                                        _ ("The total divided by the calls") });
}

static gint64
stat_at (const IsoRow *row, guint32 offset)
{
  return row->stats != NULL && row->stats->count > 0 ? G_STRUCT_MEMBER (gint64, row->stats, offset)
                                                     : ISO_UNKNOWN;
}

static IsoCell
length_cell (const IsoRows *rows, const IsoRow *row, guint32 offset)
{
  return iso_number_cell (stat_at (row, offset), ISO_UNIT_NANOSECONDS);
}

static IsoCell
tally_cell (const IsoRows *rows, const IsoRow *row, guint32 offset)
{
  return iso_number_cell (stat_at (row, offset), ISO_UNIT_COUNT);
}

static IsoCell
threads_cell (const IsoRows *rows, const IsoRow *row, guint32 argument)
{
  return iso_number_cell (
      row->stats != NULL && row->stats->count > 0 ? (gint64) row->stats->n_threads : ISO_UNKNOWN,
      ISO_UNIT_COUNT);
}

static IsoCell
offload_cell (const IsoRows *rows, const IsoRow *row, guint32 offset)
{
  IsoCell cell = length_cell (rows, row, offset);

  cell.whole = row->stats != NULL ? (double) row->stats->sum : 0;
  return cell;
}

static bool
any_stat_at (const IsoRegionStats *all, gsize n_stats, guint32 offset)
{
  for (gsize i = 0; i < n_stats; i++) {
    if (G_STRUCT_MEMBER (gint64, &all[i], offset) != 0)
      return true;
  }
  return false;
}

#define STAT(member) offsetof (IsoRegionStats, member)

void
iso_columns_add_region_stats (IsoRows *rows, const IsoRegionStats *all, gsize n_stats)
{
  const char *wall = _ ("The wall time of one whole span");
  const char *offload = _ ("The time that went to this accelerator, and its share of the spans");
  const IsoColumn always[] = {
    /* Translators: a noun, for a column. */
    { N_ ("Count"), ISO_CELL_COUNT, tally_cell, STAT (count), _ ("How many spans there are") },
    { N_ ("Threads"), ISO_CELL_COUNT, threads_cell, 0, _ ("How many threads ran them") },
    { N_ ("Min"), ISO_CELL_AMOUNT, length_cell, STAT (min), wall },
    { N_ ("Median"), ISO_CELL_AMOUNT, length_cell, STAT (median), wall },
    { N_ ("Mean"), ISO_CELL_AMOUNT, length_cell, STAT (mean), wall },
    { N_ ("Max"), ISO_CELL_AMOUNT, length_cell, STAT (max), wall },
  };
  const IsoColumn where_present[] = {
    { "IPP", ISO_CELL_COST, offload_cell, STAT (offloaded[ISO_OFFLOAD_IPP]), offload },
    { "OpenCL", ISO_CELL_COST, offload_cell, STAT (offloaded[ISO_OFFLOAD_OPENCL]), offload },
    { "OpenVX", ISO_CELL_COST, offload_cell, STAT (offloaded[ISO_OFFLOAD_OPENVX]), offload },
    { N_ ("Skipped"), ISO_CELL_COUNT, tally_cell, STAT (skipped),
      _ ("Spans inside these that the tracer left out. The Summary says how to record them.") },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (always); i++)
    iso_columns_add (rows, always[i]);
  for (gsize i = 0; i < G_N_ELEMENTS (where_present); i++) {
    if (any_stat_at (all, n_stats, where_present[i].argument))
      iso_columns_add (rows, where_present[i]);
  }
}

static IsoCell
module_cell (const IsoRows *rows, const IsoRow *row, guint32 argument)
{
  const IsoProfile *profile = rows->query.analysis->profile;

  return (IsoCell){ iso_module_path (profile, profile->functions.data[row->function].module) };
}

void
iso_columns_add_module (IsoRows *rows)
{
  if (rows->query.analysis->profile->modules.len > 1)
    iso_columns_add (rows, (IsoColumn){ N_ ("Module"), ISO_CELL_PATH, module_cell });
}

static IsoCell
file_cell (const IsoRows *rows, const IsoRow *row, guint32 argument)
{
  const IsoProfile *profile = rows->query.analysis->profile;

  return (IsoCell){ iso_file_path (profile, profile->functions.data[row->function].file) };
}

void
iso_columns_add_file (IsoRows *rows)
{
  if (rows->query.analysis->profile->files.len > 1)
    iso_columns_add (rows, (IsoColumn){ N_ ("File"), ISO_CELL_PATH, file_cell });
}
