#pragma once

#include "base/id-hash.h"
#include "query/analyse.h"
#include "query/names/purposes.h"

/* A place in the user's own code. Its function is 0 where a stack has none, and its file and line
 * are 0 if they aren't known. */
typedef struct {
  IsoFunctionId function;
  IsoFileId file;
  guint32 line;
} IsoOwnPlace;

/* The same for one line, whichever of its functions the place names. */
static inline guint64
iso_own_place_key (IsoOwnPlace place)
{
  return place.line != 0 ? iso_pair (place.file, place.line) : iso_pair (0, place.function);
}

/* What a stack is doing, as seen from the innermost frame of own code. */
typedef struct {
  IsoFrameId frame;
  IsoFrameId asker;      /* the same, but outside the user's own wrappers around the allocator */
  IsoFunctionId callee;  /* the library's function that the frame calls; 0 for its own code */
  IsoFunctionId culprit; /* the function that tells the purpose */
  IsoPurpose purpose;
} IsoActivity;

/* What each stack of a profile is doing. */
typedef struct {
  ISO_VECTOR (IsoActivity) all; /* one may stand more than once */
  guint32 *of_stack;
} IsoActivities;

/* For an analysis that has a call tree, which keeps the result. */
const IsoActivities *iso_activities_of (const IsoAnalysis *analysis);

static inline IsoActivity
iso_activity_of_stack (const IsoActivities *activities, IsoStackId stack)
{
  return activities->all.data[activities->of_stack[stack]];
}

IsoPurpose iso_analysis_purpose (const IsoAnalysis *analysis, IsoFunctionId function);

IsoOwnPlace iso_own_place (const IsoAnalysis *analysis, IsoFrame frame);

/* "ransac.cpp:26", or the function if there is no line, or "". */
char *iso_own_place_title (const IsoProfile *profile, IsoOwnPlace place);
