#pragma once

#include "draw/timeline/axis.h"
#include "query/timeline/overview.h"

/* The width of one column of an activity graph. */
#define ISO_COLUMN_WIDTH 2

IsoColor iso_layer_color (const IsoPalette *palette, IsoLayer layer);

/* Columns from the left, which reach the top at `full`. Any value above 0 shows. */
void iso_paint_columns (const IsoPainter *painter, IsoRect rect, const double *values, gsize n,
                        double full, IsoColor color);

/* The whole run, with times along its top. */
void iso_overview_paint (const IsoOverview *overview, const IsoPainter *painter, IsoTimeAxis axis,
                         double height);
