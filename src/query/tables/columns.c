#include "query/tables/columns.h"

#include "query/compare/significance.h"

#include <glib/gi18n.h>

/* What the shares of a side's costs are of. `parent` may be ISO_UNKNOWN. */
static IsoValue
whole_of_side (const IsoRows *rows, const IsoAnalysis *side, IsoCost parent)
{
  return iso_measure_cost (side, iso_percent_base_cost (rows->query.percent_base, side, parent));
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

IsoCell
iso_figure_cell (const IsoRows *rows, const IsoRow *row, guint32 measure)
{
  const IsoAnalysis *analysis = rows->query.analysis;
  IsoCell cell = { .value = iso_measure_side (analysis, ISO_AFTER, row->figures, measure) };

  if (measure == ISO_SELF || measure == ISO_TOTAL)
    cell.whole = whole_of_side (rows, analysis, row->parent_total);
  return cell;
}

IsoCell
iso_other_metric_cell (const IsoRows *rows, const IsoRow *row, guint32 argument)
{
  IsoAnalysis *const *other = rows->others.data;
  IsoMeasure measure = argument & 0xff;

  while ((*other)->selection->metric != argument >> 8)
    other++;

  const IsoFigures *figures = &(*other)->functions[row->function];
  bool measured = iso_figures_present (figures) ||
                  (*other)->metric->evidence == rows->query.analysis->metric->evidence;

  measured &= row->function != 0 && !(measure == ISO_TOTAL && (*other)->flat);
  return (IsoCell){ .value = iso_measure (*other, measured ? figures : NULL, measure),
                    .whole = iso_measure_cost (*other, (*other)->overall.total) };
}

static IsoCell
before_cell (const IsoRows *rows, const IsoRow *row, guint32 measure)
{
  const IsoAnalysis *analysis = rows->query.analysis;

  return (IsoCell){ .value = iso_measure_side (analysis, ISO_BEFORE, row->before, measure),
                    .whole = whole_of_side (rows, analysis->baseline, ISO_UNKNOWN) };
}

static IsoCell
change_cell (const IsoRows *rows, const IsoRow *row, guint32 measure)
{
  const IsoAnalysis *analysis = rows->query.analysis;

  return (IsoCell){
    .value = iso_value_minus (iso_figure_cell (rows, row, measure).value,
                              before_cell (rows, row, measure).value),
    .whole = iso_value (
        iso_larger_mean (analysis, analysis->overall.total, analysis->baseline->overall.total),
        analysis->metric->unit),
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
iso_columns_add_cost (IsoRows *rows, IsoMeasure figure)
{
  const IsoAnalysis *analysis = rows->query.analysis;
  bool self = figure == ISO_SELF;
  IsoCellKind kind = iso_columns_cost_kind (rows);
  bool alone =
      rows->query.function != 0; /* the narrow tables of callers and callees have one figure */
  const char *before = alone ? N_ ("Before") : self ? N_ ("Self Before") : N_ ("Total Before");
  const char *explanation =
      self ? _ ("The cost of the function’s own code")
           : _ ("The cost of the function and all that it calls. Recursion counts once.");
  IsoColumn now = { self ? N_ ("Self") : N_ ("Total"), kind, iso_figure_cell, figure, explanation,
                    !self && has_ranges (analysis) };

  if (analysis->baseline == NULL)
    return iso_columns_add (rows, now);

  bool instances = analysis->profile->runs.data[0].instance;

  if (instances)
    before = alone ? N_ ("Typical") : self ? N_ ("Self Typical") : N_ ("Total Typical");
  iso_columns_add (rows, (IsoColumn){ before, kind, before_cell, figure, explanation,
                                      !self && has_ranges (analysis->baseline) });
  now.implied = now.title;
  now.title = instances ? N_ ("Slow") : N_ ("After");
  iso_columns_add (rows, now);
  return iso_columns_add (rows, (IsoColumn){ N_ ("Change"), ISO_CELL_CHANGE, change_cell, figure,
                                             _ ("After less before. Sorted by size."),
                                             .implied = now.implied });
}

static IsoCell
function_change_cell (const IsoRows *rows, const IsoRow *row, guint32 measure)
{
  const IsoAnalysis *both = rows->query.analysis->comparison;
  IsoFunctionId id = row->function;

  return (IsoCell){
    .value = iso_value_minus (
        iso_measure_side (both, ISO_AFTER, id != 0 ? &both->functions[id] : NULL, measure),
        iso_measure_side (both, ISO_BEFORE, &both->baseline->functions[id], measure)),
    .whole = iso_value (iso_larger_mean (both, both->overall.total, both->baseline->overall.total),
                        both->metric->unit),
  };
}

/* Beside the change of the total alone, "beyond" would be read as said of that. */
static IsoCell
noise_cell (const IsoRows *rows, const IsoRow *row, guint32 beside_total)
{
  const IsoAnalysis *both = iso_analysis_of_both (rows->query.analysis);
  bool beyond = iso_significant_functions (both)[row->function];

  if (beyond && beside_total && !iso_total_is_significant (both, row->function))
    return (IsoCell){ C_ ("noise", "self only"), iso_value_tally (true) };
  return (IsoCell){ row->function == 0 ? ""
                    : beyond           ? C_ ("noise", "beyond")
                                       : C_ ("noise", "within"),
                    iso_value_tally (beyond) };
}

void
iso_columns_add_function_change (IsoRows *rows)
{
  const IsoAnalysis *analysis = rows->query.analysis, *both = iso_analysis_of_both (analysis);

  if (both == NULL)
    return;

  /* This takes a while, which mustn't fall to whoever first asks for a cell. */
  iso_significant_functions (both);
  if (both != analysis)
    iso_columns_add (rows, (IsoColumn){ analysis->flat ? N_ ("Change") : N_ ("Total Change"),
                                        ISO_CELL_CHANGE, function_change_cell,
                                        analysis->flat ? ISO_SELF : ISO_TOTAL,
                                        _ ("After less before. Sorted by size.") });
  iso_columns_add (
      rows,
      (IsoColumn){ N_ ("Noise"), ISO_CELL_AMOUNT, noise_cell, both != analysis && !analysis->flat,
                   _ ("Whether the change of its self cost or its total is beyond noise, "
                      "allowing for the number of functions") });
}

void
iso_columns_add_calls (IsoRows *rows)
{
  if (iso_analysis_blank_figures (rows->query.analysis).calls != ISO_UNKNOWN)
    iso_columns_add (rows, (IsoColumn){ N_ ("Calls"), ISO_CELL_COUNT, iso_figure_cell, ISO_CALLS });
}

void
iso_columns_add_samples (IsoRows *rows)
{
  const IsoAnalysis *analysis = rows->query.analysis;

  if (analysis->metric->evidence == ISO_EVIDENCE_SAMPLES &&
      analysis->overall.samples != ISO_UNKNOWN && analysis->baseline == NULL)
    iso_columns_add (rows, (IsoColumn){ N_ ("Samples"), ISO_CELL_COUNT, iso_figure_cell,
                                        ISO_SAMPLES, _ ("How many samples the total rests on") });
}

void
iso_columns_add_cost_per_call (IsoRows *rows)
{
  const IsoAnalysis *analysis = rows->query.analysis;

  if (iso_analysis_blank_figures (analysis).calls != ISO_UNKNOWN)
    iso_columns_add (rows, (IsoColumn){ N_ ("Per Call"), ISO_CELL_AMOUNT, iso_figure_cell,
                                        ISO_PER_CALL, _ ("The total divided by the calls") });
}

IsoCell
iso_region_cell (const IsoRows *rows, const IsoRow *row, guint32 measure)
{
  const IsoAnalysis *analysis = rows->query.analysis;

  return (IsoCell){ .value = iso_measure_region (analysis, row->stats, measure),
                    .whole = iso_measure_region (analysis, row->stats, ISO_REGION_WALL) };
}

static bool
any_has (const IsoAnalysis *analysis, const IsoRegionStats *all, gsize n_stats,
         IsoRegionMeasure measure)
{
  for (gsize i = 0; i < n_stats; i++) {
    if (all[i].count > 0 && !iso_value_is_nothing (iso_measure_region (analysis, &all[i], measure)))
      return true;
  }
  return false;
}

void
iso_columns_add_region_stats (IsoRows *rows, const IsoRegionStats *all, gsize n_stats)
{
  const char *wall = _ ("The wall time of one whole span");
  const char *offload = _ ("The time that went to this accelerator, and its share of the spans");
  const IsoColumn always[] = {
    /* Translators: a noun, for a column. */
    { N_ ("Count"), ISO_CELL_COUNT, iso_region_cell, ISO_REGION_COUNT,
      _ ("How many spans a run has") },
    { N_ ("Threads"), ISO_CELL_COUNT, iso_region_cell, ISO_REGION_THREADS,
      _ ("How many threads ran them") },
    { N_ ("Min"), ISO_CELL_AMOUNT, iso_region_cell, ISO_REGION_MIN, wall },
    { N_ ("Median"), ISO_CELL_AMOUNT, iso_region_cell, ISO_REGION_MEDIAN, wall },
    { N_ ("Mean"), ISO_CELL_AMOUNT, iso_region_cell, ISO_REGION_MEAN, wall },
    { N_ ("Max"), ISO_CELL_AMOUNT, iso_region_cell, ISO_REGION_MAX, wall },
  };
  const IsoColumn where_present[] = {
    { "IPP", ISO_CELL_COST, iso_region_cell, ISO_REGION_OFFLOADED + ISO_OFFLOAD_IPP, offload },
    { "OpenCL", ISO_CELL_COST, iso_region_cell, ISO_REGION_OFFLOADED + ISO_OFFLOAD_OPENCL,
      offload },
    { "OpenVX", ISO_CELL_COST, iso_region_cell, ISO_REGION_OFFLOADED + ISO_OFFLOAD_OPENVX,
      offload },
    { N_ ("Skipped"), ISO_CELL_COUNT, iso_region_cell, ISO_REGION_SKIPPED,
      _ ("Spans inside these that the tracer left out. The Summary says how to record them.") },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (always); i++)
    iso_columns_add (rows, always[i]);
  for (gsize i = 0; i < G_N_ELEMENTS (where_present); i++) {
    if (any_has (rows->query.analysis, all, n_stats, where_present[i].argument))
      iso_columns_add (rows, where_present[i]);
  }
}

IsoCell
iso_module_cell (const IsoRows *rows, const IsoRow *row, guint32 argument)
{
  const IsoProfile *profile = rows->query.analysis->profile;

  return (IsoCell){ iso_module_path (profile, profile->functions.data[row->function].module) };
}

void
iso_columns_add_module (IsoRows *rows)
{
  if (rows->query.analysis->profile->modules.len > 1)
    iso_columns_add (rows, (IsoColumn){ N_ ("Module"), ISO_CELL_PATH, iso_module_cell });
}

IsoCell
iso_file_cell (const IsoRows *rows, const IsoRow *row, guint32 argument)
{
  const IsoProfile *profile = rows->query.analysis->profile;

  return (IsoCell){ iso_file_path (profile, profile->functions.data[row->function].file) };
}

void
iso_columns_add_file (IsoRows *rows)
{
  if (rows->query.analysis->profile->files.len > 1)
    iso_columns_add (rows, (IsoColumn){ N_ ("File"), ISO_CELL_PATH, iso_file_cell });
}
