#pragma once

#include "query/regions.h"

#define ISO_PATH_SEPARATOR " → "

typedef enum {
  ISO_LIST_FUNCTIONS,
  ISO_LIST_MODULES,
  ISO_LIST_FILES,
  ISO_LIST_CLASSES,
  ISO_LIST_PATHS, /* needs samples or spans */
  ISO_LIST_THREADS,
  ISO_LIST_CALLERS,
  ISO_LIST_CALLEES,
} IsoListingKind;

typedef struct {
  IsoListingKind kind;
  bool by_total;
  gsize limit;           /* 0 for none */
  IsoFunctionId subject; /* of callers and callees */
  const bool *matches;   /* the functions to list; NULL for all */
  IsoIds columns;        /* other metrics to give for each function */
} IsoListingRequest;

typedef struct {
  guint32 key;            /* the function, group, node or thread */
  IsoFunctionId function; /* 0 for a group or a thread */
  const char *name;
  IsoFigures figures;
  bool estimated; /* its total is */
  bool self_estimated;
} IsoListingRow;

/* The rows of a report, costliest first. */
typedef struct {
  IsoAnalysis *analysis;
  IsoListingKind kind;
  IsoFunctionId subject;
  IsoMetric metric; /* of the rows. A thread is in one run, so its cost is no mean */
  ISO_VECTOR (IsoListingRow) rows;
  gsize n_left_out; /* by the limit */

  ISO_VECTOR (IsoAnalysis *) columns;

  bool searched;
  IsoFigures matched; /* all matches together */

  IsoRegionStats *regions; /* by key, for the functions or paths of spans; otherwise NULL */
  IsoSpreads spreads;
  IsoArena names;
} IsoListing;

IsoListing *iso_listing_new (const IsoAnalysis *analysis, IsoListingRequest request);
void iso_listing_free (IsoListing *listing);

/* Where a recording of another kind has nothing on a function, that may be because it wasn't traced
 * or was inlined. So it isn't free: its figures are unknown. */
const IsoFigures *iso_listing_column_figures (const IsoListing *listing, const IsoAnalysis *column,
                                              IsoFunctionId function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoListing, iso_listing_free)
