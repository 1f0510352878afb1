#pragma once

#include "query/analyse.h"
#include "query/compare/change.h"

/* The function that explains most of a change: one of the user's own, with the library calls that
 * it makes, and one whose source was edited if that explains enough. */
typedef struct {
  IsoFunctionId function; /* 0 if nothing stands out */
  IsoValue before;
  IsoValue after;
  bool without_callees; /* the values leave out other functions of the user's that it calls */
  bool with_libraries;  /* yet they are more than its self cost, by the libraries that it calls */
  bool gone;
  bool is_new;
  IsoFunctionId library_call; /* with libraries, the one that has most of the change; may be 0 */
} IsoCause;

/* Unless the change of the whole cost is `established`, only a function whose own change is beyond
 * noise is named, and without a direction it may have moved either way. It may read source files.
 */
IsoCause iso_find_cause (const IsoAnalysis *both, IsoOutcome direction, bool established);

/* Of a change that isn't established, the function that has most of it and changed far more than
 * the whole did, as an even change of pace wouldn't make it. */
IsoCause iso_find_suspect (const IsoAnalysis *both);
