#pragma once

#include "export/columns.h"
#include "model/arc-set.h"

/* An analysis as self costs and calls, with a column for each of several metrics.
 *
 * In `set`, a frame is a place, as in export/stacks.h, and both it and a callee are doubled, plus
 * one where the function is already further up the stack. Callgrind keeps those inner levels apart
 * too, so that the outermost one's total counts each stack once. */
typedef struct {
  IsoArcSet *set;
  bool counted; /* the calls */
  bool estimated;
} IsoExportArcs;

IsoExportArcs iso_export_arcs_new (const IsoAnalysis *analysis, const IsoExportColumns *columns);
void iso_export_arcs_clear (IsoExportArcs *arcs);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoExportArcs, iso_export_arcs_clear)
