#pragma once

#include "model/builder.h"

/* Completes what gprof or gmon.out recorded: the set has one column, and its arcs have only counts.
 * They get estimated costs, and the metric is marked so. */
void iso_gprof_estimate (IsoBuilder *builder, IsoArcSet *set);
