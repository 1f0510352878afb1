#pragma once

#include "query/core/selection.h"

/* Which ids of a profile stand for the same things as those of the profile before it.
 *
 * Functions, files and modules are paired by name, threads by role, metrics by name, and runs by
 * side and number. Both profiles must outlive it. */
typedef struct {
  const IsoProfile *from;
  const IsoProfile *to;

  /* By the old id. What is gone has 0, or ISO_NO_THREAD. */
  IsoIds functions;
  IsoIds files;
  IsoIds modules;
  IsoIds threads;

  /* Each of those ids and of the metrics' means what it meant, as in a recording that grows. */
  bool keeps_ids;
} IsoRenumbering;

#define ISO_NO_THREAD G_MAXUINT32

IsoRenumbering *iso_renumbering_new (const IsoProfile *from, const IsoProfile *to);
void iso_renumbering_free (IsoRenumbering *self);

static inline IsoFunctionId
iso_renumber_function (const IsoRenumbering *renumbering, IsoFunctionId function)
{
  return function < renumbering->functions.len ? renumbering->functions.data[function] : 0;
}

static inline IsoFileId
iso_renumber_file (const IsoRenumbering *renumbering, IsoFileId file)
{
  return file < renumbering->files.len ? renumbering->files.data[file] : 0;
}

static inline bool
iso_acts_on_module (IsoTransform transform)
{
  return transform.kind == ISO_TRANSFORM_MERGE_MODULE ||
         transform.kind == ISO_TRANSFORM_COLLAPSE_MODULE;
}

static inline guint32
iso_renumber_subject (const IsoRenumbering *self, IsoTransform transform)
{
  return (iso_acts_on_module (transform) ? self->modules : self->functions).data[transform.subject];
}

/* How much later time 0 is now, in a recording that keeps only its end. */
IsoTime iso_find_time_shift (const IsoProfile *old, const IsoProfile *now);

/* ISO_NO_METRIC if it is gone. */
IsoMetricId iso_renumber_metric (const IsoRenumbering *self, IsoMetricId metric);

/* In place. A stack ends before its first function that is gone. */
void iso_renumber_stack (const IsoRenumbering *self, IsoIds *functions);

/* In place. A metric that is the old profile's default, or is gone, becomes the new default.
 * Returns whether all of its filters still have something to act on; the others are removed. */
bool iso_renumber_selection (const IsoRenumbering *self, IsoSelection *selection);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoRenumbering, iso_renumbering_free)
