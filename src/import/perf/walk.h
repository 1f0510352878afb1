#pragma once

#include "import/perf/places.h"
#include "import/perf/sample.h"

/* The places of one sample's stack, from whichever of its chain, its copy of the stack and its
 * branches it has. */
typedef struct {
  IsoPerfPlaces *places;
  guint32 space;
  IsoPerfMoment moment;

  IsoIds path;         /* innermost first */
  IsoPerfPeriod valid; /* in which the same addresses are the same places */
  IsoPerfFlaw flaw;
  bool deferred; /* its user part comes later, with this cookie */
  guint64 cookie;
  bool in_user_code;
} IsoPerfWalk;

void iso_perf_walk_sample (IsoPerfWalk *walk, const IsoPerfSample *sample);

/* For the user part that comes later. */
void iso_perf_walk_deferred (IsoPerfWalk *walk, IsoBytes chain, const IsoPerfEvent *event);

/* Loads a sample's registers and stack. Fails if it lacks them, or they are of an unknown
 * processor. `architecture` is the recording's name for that, or NULL. */
bool iso_perf_start_unwinder (IsoUnwinder *unwinder, const IsoPerfSample *sample,
                              const char *architecture);
