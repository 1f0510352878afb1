#pragma once

#include "query/core/periods.h"
#include "query/core/restacking.h"
#include "query/within/region-spans.h"

/* Finds when threads were inside a set of spans, for any number of sets. It borrows the restacking.
 */
typedef struct IsoWithinFinder IsoWithinFinder;

IsoWithinFinder *iso_within_finder_new (const IsoRestacking *restacking);
void iso_within_finder_free (IsoWithinFinder *self);
IsoWithin *iso_within_find (IsoWithinFinder *self, const IsoRegionSpan *spans, gsize n_spans);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoWithinFinder, iso_within_finder_free)
