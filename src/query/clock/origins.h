#pragma once

#include "query/analyse.h"

/* How a stack came to be run, read from its root outwards. */
typedef struct {
  IsoFunctionId body;   /* the first own function of a new thread, or after a runtime's fork */
  IsoFrameId call;      /* the frame of `body` */
  IsoFunctionId callee; /* the next own function after that */
  IsoFrameId fork;      /* the own frame that called the runtime */
  IsoFrameId own;       /* the innermost own frame */
  bool spawned;         /* it starts at the root of a new thread */
  bool scheduled;       /* it passes through a parallel runtime */

  /* What stands for `body` in a library's thread; 0 if own code comes first. */
  IsoFunctionId library_body;
} IsoStackOrigin;

/* Of each stack, for an analysis that has a call tree, which keeps the result. */
const IsoStackOrigin *iso_origins_of (const IsoAnalysis *analysis);
