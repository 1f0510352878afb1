#pragma once

#include "import/pprof/messages.h"
#include "model/builder.h"

/* The frames of each of a file's locations. */
typedef struct {
  IsoIdMap index; /* by the location's id: its place in the file, from 1 */
  IsoIds first;   /* the location at place p has frames [first[p - 1], first[p]) */
  IsoIds frames;  /* outermost first */
} IsoPprofLocations;

IsoPprofLocations iso_pprof_locations_new (const IsoPprof *pprof, IsoBuilder *builder);
void iso_pprof_locations_clear (IsoPprofLocations *locations);

/* Sets `incomplete` if the sample names a location that the file lacks. */
IsoStackId iso_pprof_locations_stack (const IsoPprofLocations *locations, IsoBuilder *builder,
                                      const IsoPprofSample *sample, bool *incomplete);

/* The number of frames in that stack. */
guint64 iso_pprof_locations_depth (const IsoPprofLocations *locations,
                                   const IsoPprofSample *sample);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoPprofLocations, iso_pprof_locations_clear)
