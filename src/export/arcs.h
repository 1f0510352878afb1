#pragma once

#include "export/columns.h"
#include "model/arc-set.h"

/* A function as Callgrind names it. It keeps the inner levels of recursion apart, so that the
 * outermost one's total counts each stack once. */
typedef struct {
  IsoFunctionId function; /* as in export/stacks.h */
  bool inner;
  IsoStackId callers; /* 0 for none */
} IsoExportName;

/* A place, as in export/stacks.h, under one name. */
typedef struct {
  guint32 place;
  guint32 name;
} IsoExportSite;

/* An analysis as self costs and calls, with a column for each of several metrics.
 *
 * In `set`, a frame is an index among the sites, and a callee one among the names. */
typedef struct {
  IsoArcSet *set;
  ISO_VECTOR (IsoExportName) names; /* the first of these and of the sites is blank */
  ISO_VECTOR (IsoExportSite) sites;
  IsoStackTable callers; /* of functions; a stack's last one is the farthest caller */
  bool true_levels;      /* and not only a way to keep other tools' totals within our bounds */
  bool counted;          /* the calls */
  bool estimated;
  GError *error; /* if there wasn't the memory for all of them */
} IsoExportArcs;

IsoExportArcs iso_export_arcs_new (const IsoAnalysis *analysis, const IsoExportColumns *columns);
void iso_export_arcs_clear (IsoExportArcs *arcs);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoExportArcs, iso_export_arcs_clear)
