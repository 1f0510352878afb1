#pragma once

#include "model/quantity.h"
#include "query/source/page.h"

/* Other metrics beside a page's own, such as those of combined recordings.
 *
 * Tools disagree on which function a line belongs to: perf names the inlined one, Callgrind the one
 * that holds it, and a tracer the region. So these figures are the whole line's. */
typedef struct {
  IsoAnalysis *analysis;
  IsoPlaces places; /* row n of the page is place n + 1 */
} IsoLineColumn;

typedef struct {
  ISO_VECTOR (IsoLineColumn) metrics;
  const IsoLineColumn *counting; /* the one that gives call counts, if the page's own has none */
  bool *relevant; /* for each row, whether the function has cost there in any metric */
} IsoLineColumns;

/* For the page of a function in `analysis`, whose own metric is left out. May read files. */
IsoLineColumns *iso_line_columns_new (const IsoAnalysis *analysis, const IsoIds *metrics,
                                      IsoFunctionId function, const IsoSourcePage *page,
                                      IsoSourceFinder *finder);
void iso_line_columns_free (IsoLineColumns *columns);

/* As they are shown: a total for each metric, then perhaps the calls. NULL has none. */
guint iso_line_columns_count (const IsoLineColumns *columns);
const char *iso_line_columns_title (const IsoLineColumns *columns, guint n);

/* What the row spends in the callee, or in all with 0; empty for nothing. */
IsoValueText iso_line_columns_text (const IsoLineColumns *columns, guint n, gsize row,
                                    IsoFunctionId callee);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoLineColumns, iso_line_columns_free)
