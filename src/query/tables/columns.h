#pragma once

#include "query/tables/rows.h"

/* The columns that tables of functions and call paths have in common. Those for which the profile
 * holds nothing at all are left out. */

/* A row's figure by the query's own metric, with its share. The argument is an IsoMeasure. */
IsoCell iso_figure_cell (const IsoRows *rows, const IsoRow *row, guint32 measure);

/* The same by one of `rows->others`. Where a recording of another kind has nothing on a function,
 * that may be because it wasn't traced or was inlined. So it isn't free: its figures are unknown.
 */
IsoCell iso_other_metric_cell (const IsoRows *rows, const IsoRow *row, guint32 argument);

static inline guint32
iso_other_metric_argument (const IsoAnalysis *other, IsoMeasure measure)
{
  return other->selection->metric << 8 | measure;
}

/* The argument is an IsoRegionMeasure. An accelerator's time has its share of the spans. */
IsoCell iso_region_cell (const IsoRows *rows, const IsoRow *row, guint32 measure);

IsoCell iso_module_cell (const IsoRows *rows, const IsoRow *row, guint32 argument);
IsoCell iso_file_cell (const IsoRows *rows, const IsoRow *row, guint32 argument);

/* Returns the column's index. */
int iso_columns_add (IsoRows *rows, IsoColumn column);

void iso_columns_add_name (IsoRows *rows, const char *title);

/* With a share, unless the user wants none. */
IsoCellKind iso_columns_cost_kind (const IsoRows *rows);

/* The cost, or in a comparison the costs before and after and their difference. Returns the index
 * of the column to sort by. */
int iso_columns_add_cost (IsoRows *rows, IsoMeasure figure);

/* For rows that are whole functions, in a comparison: whether the change is beyond noise and, where
 * only one side is shown, the change itself. */
void iso_columns_add_function_change (IsoRows *rows);

void iso_columns_add_calls (IsoRows *rows);
void iso_columns_add_samples (IsoRows *rows);
void iso_columns_add_cost_per_call (IsoRows *rows);

/* For rows that have `stats`, of which `all` holds every one. */
void iso_columns_add_region_stats (IsoRows *rows, const IsoRegionStats *all, gsize n_stats);

void iso_columns_add_module (IsoRows *rows);
void iso_columns_add_file (IsoRows *rows);
