#pragma once

#include "app/table/rows.h"

/* The columns that tables of functions and call paths have in common. Those for which the profile
 * holds nothing at all are left out. */

typedef enum { ISO_FIGURE_SELF, ISO_FIGURE_TOTAL } IsoFigure;

/* A cost without a share. `figures` may be NULL. */
IsoCell iso_cost_cell (const IsoMetric *metric, const IsoFigures *figures, IsoFigure figure);
IsoCell iso_calls_cell (const IsoAnalysis *analysis, const IsoFigures *figures);

/* The row's figures, or those before. NULL for the total of a side that recorded no calls when the
 * other did, because it can't be compared. */
const IsoFigures *iso_side_figures (const IsoAnalysis *both, const IsoRow *row, bool before,
                                    IsoFigure figure);

/* Gives a cost its share of the percent base. `parent` may be ISO_UNKNOWN. */
void iso_cell_add_share (IsoCell *cell, const IsoRows *rows, const IsoAnalysis *analysis,
                         IsoCost parent);

/* NAN for ISO_UNKNOWN. */
IsoCell iso_number_cell (gint64 number, IsoUnit unit);

/* Returns the column's index. */
int iso_columns_add (IsoRows *rows, IsoColumn column);

void iso_columns_add_name (IsoRows *rows, const char *title);

/* With a share, unless the user wants none. */
IsoCellKind iso_columns_cost_kind (const IsoRows *rows);

/* The cost, or in a comparison the costs before and after and their difference. Returns the index
 * of the column to sort by. */
int iso_columns_add_cost (IsoRows *rows, IsoFigure figure);

void iso_columns_add_calls (IsoRows *rows);
void iso_columns_add_samples (IsoRows *rows);
void iso_columns_add_cost_per_call (IsoRows *rows);

/* For rows that have `stats`, of which `all` holds every one. */
void iso_columns_add_region_stats (IsoRows *rows, const IsoRegionStats *all, gsize n_stats);

void iso_columns_add_module (IsoRows *rows);
void iso_columns_add_file (IsoRows *rows);
