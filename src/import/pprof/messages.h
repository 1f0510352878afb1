#pragma once

#include "base/arena.h"
#include "base/text.h"
#include "import/pprof/profile.pb-c.h"

/* Plainer names for what protoc-c makes of profile.proto. */
typedef Iso__Pprof__Profile IsoPprof;
typedef Iso__Pprof__ValueType IsoPprofType;
typedef Iso__Pprof__Sample IsoPprofSample;
typedef Iso__Pprof__Label IsoPprofLabel;
typedef Iso__Pprof__Mapping IsoPprofMapping;
typedef Iso__Pprof__Location IsoPprofLocation;
typedef Iso__Pprof__Line IsoPprofLine;
typedef Iso__Pprof__Function IsoPprofFunction;

/* The format has no field for it, so a comment that starts like this marks estimated stacks. */
#define ISO_PPROF_ESTIMATED "Estimated:"

/* Empty for an index that the table doesn't have. */
static inline IsoText
iso_pprof_text (const IsoPprof *pprof, gint64 index)
{
  if ((guint64) index >= pprof->n_strings || pprof->strings[index].len == 0)
    return iso_text ("");

  const char *start = (const char *) pprof->strings[index].data;

  return (IsoText){ start, start + pprof->strings[index].len };
}
