#pragma once

#include "import/pprof/messages.h"
#include "model/builder.h"

/* The file's strings as the profile's. A few bytes refer to a string of any length, so each is
 * looked at only once. */
typedef struct {
  const IsoPprof *pprof;
  IsoBuilder *builder;
  IsoStringId *ids; /* by index; all 0 at first */
} IsoPprofStrings;

static inline IsoStringId
iso_pprof_intern (const IsoPprofStrings *strings, gint64 index)
{
  if ((guint64) index >= strings->pprof->n_strings)
    return 0;
  if (strings->ids[index] == 0)
    strings->ids[index] =
        iso_builder_text (strings->builder, iso_pprof_text (strings->pprof, index));
  return strings->ids[index];
}
