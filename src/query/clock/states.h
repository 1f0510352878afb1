#pragma once

#include "query/analyse.h"

/* While it is watched, a thread is always in one of these. */
typedef enum {
  ISO_STATE_RUNNING,
  ISO_STATE_STARVED, /* ready, with no processor */
  ISO_STATE_BLOCKED,
  ISO_N_STATES
} IsoThreadState;

typedef struct {
  IsoTime start;
  IsoTime end;
  IsoThreadState state;
  IsoStackId stack; /* in which it left its processor; 0 if it is running */
} IsoStateSpan;

typedef ISO_VECTOR (IsoStateSpan) IsoStateSpans;

/* The states of the selected threads within the selected range. Each thread's spans are in order
 * and leave no gap. Filters on stacks make no difference to them. */
typedef struct {
  gsize n_threads;
  IsoStateSpans *of_thread; /* NULL if the selected runs didn't record states */
  bool wakes_estimated;     /* see ISO_METRIC_WAKES_ESTIMATED */
  bool wakes_unknown;       /* see ISO_METRIC_WAKES_UNKNOWN */
} IsoThreadStates;

IsoThreadStates iso_thread_states_new (const IsoAnalysis *analysis);
void iso_thread_states_clear (IsoThreadStates *states);

/* The metric of that event which the analysis's runs measured, or ISO_NO_METRIC. */
IsoMetricId iso_find_event (const IsoAnalysis *analysis, IsoEvent event);

/* Those that the metric of that event has in any of the analysis's runs. */
IsoMetricFlags iso_event_flags (const IsoAnalysis *analysis, IsoEvent event);

/* The wake-up that ended a thread's blocked span, or NULL. */
const IsoWake *iso_find_wake (const IsoProfile *profile, IsoThreadId woken, IsoTime time);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoThreadStates, iso_thread_states_clear)
