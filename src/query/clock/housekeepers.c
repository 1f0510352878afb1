#include "query/clock/housekeepers.h"

/* Of the busiest thread's running time. */
#define VERY_LITTLE 0.1

#define NEARLY_ALL 0.9

typedef struct {
  double running;
  double sleeping;
  double waiting; /* for anything that is known */
  bool takes_input;
} Habits;

static IsoPurpose
purpose_of_wait (const IsoStateSpan *span, const IsoActivities *activities)
{
  return span->state == ISO_STATE_BLOCKED && activities != NULL
             ? iso_activity_of_stack (activities, span->stack).purpose
             : ISO_PURPOSE_NONE;
}

bool
iso_wait_is_for_input (const IsoStateSpan *span, const IsoActivities *activities)
{
  IsoPurpose purpose = purpose_of_wait (span, activities);

  return purpose == ISO_PURPOSE_EVENT || purpose == ISO_PURPOSE_SOCKET;
}

static Habits
find_habits (const IsoStateSpans *spans, const IsoActivities *activities)
{
  Habits habits = { 0 };

  for (gsize i = 0; i < spans->len; i++) {
    const IsoStateSpan *span = &spans->data[i];
    double length = (double) (span->end - span->start);
    IsoPurpose purpose = purpose_of_wait (span, activities);

    habits.running += span->state == ISO_STATE_RUNNING ? length : 0;
    habits.sleeping += purpose == ISO_PURPOSE_SLEEP || purpose == ISO_PURPOSE_THREAD ? length : 0;
    habits.waiting += purpose != ISO_PURPOSE_NONE ? length : 0;
    habits.takes_input |= iso_wait_is_for_input (span, activities);
  }
  return habits;
}

bool *
iso_find_housekeepers (const IsoThreadStates *states, const IsoActivities *activities)
{
  g_autofree Habits *habits = g_new (Habits, states->n_threads);
  bool *keeps_house = g_new (bool, states->n_threads);
  double most = 0, serving = 0;

  for (IsoThreadId id = 0; id < states->n_threads; id++) {
    habits[id] = find_habits (&states->of_thread[id], activities);
    most = MAX (most, habits[id].running);
    serving += habits[id].takes_input ? habits[id].running : 0;
  }
  for (IsoThreadId id = 0; id < states->n_threads; id++) {
    bool only_sleeps =
        !habits[id].takes_input && habits[id].sleeping > NEARLY_ALL * habits[id].waiting;

    keeps_house[id] =
        habits[id].running < VERY_LITTLE * most || (only_sleeps && habits[id].running < serving);
  }
  return keeps_house;
}
