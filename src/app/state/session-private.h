#pragma once

#include "app/state/history.h"
#include "app/state/session.h"
#include "app/state/waiting-filters.h"
#include "app/state/worker.h"
#include "query/source/finder.h"

struct _IsoSession {
  GObject parent_instance;

  IsoProfile *profile;
  IsoMetricId first_derived; /* by the user */
  IsoLoadOptions *options;
  IsoSourceFinder *finder; /* NULL until it is asked for */
  GBytes *function_keys;
  guint32 next_function_key;

  IsoSelection *selection;
  IsoWaitingFilters waiting;
  IsoAnalysis *analysis;
  IsoAnalysis *first_analysis; /* of this profile, kept so that removing filters costs little */
  IsoWorker *analyst;
  IsoHistory history;

  IsoIds stack; /* ends in the selected function */
  IsoFunctionId subject;
  bool *matches;
  IsoPercentBase percent_base;
  char *hover;
  IsoSourceRequest source_request;
};

static inline IsoPercentBase
iso_default_percent_base (const IsoAnalysis *analysis)
{
  return analysis->baseline != NULL ? ISO_PERCENT_HIDDEN : ISO_PERCENT_OF_SELECTION;
}

/* Unless the user chose a base, takes the default one of the analysis that replaced `earlier`. */
IsoChanges iso_session_follow_percent_base (IsoSession *self, const IsoAnalysis *earlier);

void iso_session_announce (IsoSession *self, IsoChanges changes);

/* Starts to analyse the session's selection. */
void iso_session_analyse (IsoSession *self);
