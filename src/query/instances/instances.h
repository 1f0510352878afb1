#pragma once

#include "query/core/periods.h"
#include "query/core/selection.h"
#include "query/within/region-spans.h"

/* The instances of one region that a selection shows, on one side of a comparison. It is
 * immutable and reference-counted.
 *
 * What is typical and what is an outlier goes by all of the region's instances on that side, so
 * that it doesn't change with the selection. */
typedef struct {
  IsoProfile *profile;
  char *region;
  IsoSide side;
  IsoRegionSpans spans; /* by run and number */
  IsoTime median;
  IsoTime outlier_limit;    /* see iso_lengths_outlier_limit () */
  gsize n_outliers;         /* among `spans` */
  IsoTime unstarved_median; /* of the lengths without the waits for a processor */
} IsoInstances;

/* Of the selection, the side, the range, the threads and the runs apply. `within` may be NULL. */
IsoInstances *iso_instances_new (const IsoProfile *profile, const char *region,
                                 const IsoSelection *selection, const IsoWithin *within);
IsoInstances *iso_instances_ref (const IsoInstances *self);
void iso_instances_unref (IsoInstances *self);

static inline bool
iso_instance_is_outlier (const IsoInstances *instances, const IsoRegionSpan *span)
{
  return span->heavy || (span->end - span->start > instances->outlier_limit && !span->held_up);
}

/* Whether the selection, which must be of this region, takes the instance by its number or length.
 */
bool iso_instance_is_chosen (const IsoInstances *instances, const IsoRegionSpan *span,
                             const IsoSelection *selection);

IsoThreadId iso_instance_thread (const IsoProfile *profile, const IsoRegionSpan *span);
const IsoSpanDetail *iso_instance_detail (const IsoProfile *profile, const IsoRegionSpan *span);

/* "200 instances; a typical one takes 2.10 ms", the separator, and "3 are slow, at about 19.0 ms".
 */
char *iso_instances_describe (const IsoInstances *self, const char *separator);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoInstances, iso_instances_unref)
