#pragma once

#include "app/session.h"

/* What a worker needs to measure activity over time, which doesn't depend on the range. */
typedef struct {
  IsoAnalysis *analysis;
  IsoFunctionId lit;
  bool *matches;
} IsoActivityInput;

/* NULL if the changes make no difference to what was measured for `*measured`. Otherwise that
 * becomes the session's selection. */
IsoActivityInput *iso_activity_input_new (IsoSession *session, IsoChanges changes,
                                          IsoSelection **measured);
void iso_activity_input_free (gpointer input);
