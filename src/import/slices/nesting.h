#pragma once

#include "import/slices/slices.h"

/* Puts slices on lanes. One serves a whole profile. */
typedef struct {
  IsoBuilder *builder;
  IsoTime trace_end;
  IsoIds detail_of_arguments;
  gsize n_unfinished; /* of those that count in a metric */
  gsize n_overlapping;
} IsoNesting;

/* Adds the lanes of a thread's own slices, and returns the index of the first. A slice that only
 * partly overlaps another goes on a further lane. With `by_depth`, all the slices were paired from
 * edges in time order. */
guint32 iso_nesting_add_thread (IsoNesting *nesting, IsoThreadId thread, IsoMetricId metric,
                                IsoSlices *slices, bool by_depth);

/* Adds as many lanes as it takes to keep async slices apart. */
void iso_nesting_add_async (IsoNesting *nesting, IsoThreadId thread, IsoStringId name,
                            IsoSlices *slices);

/* Adds a problem for each kind of oddity that it met. */
void iso_nesting_report (const IsoNesting *nesting);
void iso_nesting_clear (IsoNesting *nesting);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoNesting, iso_nesting_clear)
