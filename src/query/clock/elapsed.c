#include "query/clock/elapsed.h"

/* Two processors' clocks can make one thread seem to start before the other has stopped. */
#define MORE_THAN_A_MOMENT 0.005

/* A thread leaves a span, or enters its first. */
typedef struct {
  IsoTime time;
  IsoThreadId thread;
  guint32 entered; /* the index of a span, or their number */
} Change;

typedef ISO_VECTOR (Change) Changes;

typedef struct {
  const IsoThreadStates *states;
  IsoElapsed *result;
  const IsoActivities *activities; /* or NULL */
  IsoNumbers by_running;
  IsoNumbers by_ready;
  ISO_VECTOR (double) starved_by_running;
  bool *keeps_house;     /* for each thread */
  gsize n_settled;       /* the stalls after which there was work */
  IsoTime waiting_since; /* the start of the last stall's whole wait */
} Sweep;

guint32
iso_sustained_count (const IsoNumbers *times, double share)
{
  double whole = 0, above = 0;

  for (gsize i = 1; i < times->len; i++)
    whole += (double) times->data[i];
  for (gsize i = times->len; i-- > 1;) {
    above += (double) times->data[i];
    if (above > share * whole)
      return i;
  }
  return 0;
}

static void
pass_time (Sweep *sweep, const guint32 counts[ISO_N_STATES], IsoTime length)
{
  guint32 running = counts[ISO_STATE_RUNNING], starved = counts[ISO_STATE_STARVED];
  IsoElapsed *result = sweep->result;

  result->elapsed += length;
  result->of_program[running > 0   ? ISO_STATE_RUNNING
                     : starved > 0 ? ISO_STATE_STARVED
                                   : ISO_STATE_BLOCKED] += length;
  for (IsoThreadState state = 0; state < ISO_N_STATES; state++)
    result->of_threads[state] += (double) counts[state] * (double) length;
  result->running_beside_starved += starved > 0 ? (double) running * (double) length : 0;
  iso_vector_extend (&sweep->by_running, running + 1);
  iso_vector_extend (&sweep->by_ready, running + starved + 1);
  iso_vector_extend (&sweep->starved_by_running, running + 1);
  sweep->starved_by_running.data[running] += (double) starved * (double) length;
  sweep->by_running.data[running] += length;
  sweep->by_ready.data[running + starved] += length;
}

/* The last stall's wait was the one that mattered. It takes over the stalls within it. */
static void
settle_stalls (Sweep *sweep)
{
  IsoElapsed *result = sweep->result;

  for (; result->stalls.len > sweep->n_settled + 1; result->stalls.len--) {
    IsoStall *last = &iso_vector_last (&result->stalls), *before = last - 1;

    if (before->start < sweep->waiting_since)
      break;
    last->start = before->start;
    last->length += before->length;
    *before = *last;
  }
  sweep->n_settled = result->stalls.len;
}

/* The change ends a time in which all of so many threads were blocked. */
static void
add_stall (Sweep *sweep, const Change *change, guint32 n_blocked)
{
  const IsoStateSpans *spans = &sweep->states->of_thread[change->thread];
  const IsoStateSpan *wait = &spans->data[change->entered - 1];
  IsoTime start = change[-1].time;

  /* Where the recording ends, all waits end together, and none is the reason. */
  bool at_end = change->entered == spans->len && n_blocked > 1;

  iso_vector_push (&sweep->result->stalls,
                   (IsoStall){ change->thread, at_end ? 0 : wait->stack, start,
                               change->time - start,
                               .alone = n_blocked == 1 || wait->start == start,
                               .cut = at_end || change->entered == 1 });
  sweep->waiting_since = wait->start;
}

/* A wait that outlasts the recording takes over the other threads' stalls that led to no work. */
static void
cut_wait (Sweep *sweep, IsoThreadId thread, const IsoStateSpan *wait)
{
  if (sweep->result->stalls.len == sweep->n_settled)
    return;

  IsoStall *last = &iso_vector_last (&sweep->result->stalls);
  gsize n_settled = sweep->n_settled;

  if (last->start < wait->start || (last->thread == thread && !last->cut))
    return;
  last->stack = last->thread != thread ? 0 : last->stack;
  last->cut = true;
  sweep->waiting_since = wait->start;
  settle_stalls (sweep);
  sweep->n_settled = n_settled;
}

/* Input may come while a thread is keeping house. The stalls before that were the wait for it. */
static void
take_input (Sweep *sweep, IsoThreadId thread, const IsoStateSpan *wait)
{
  if (sweep->result->stalls.len == sweep->n_settled || sweep->keeps_house[thread] ||
      !iso_wait_is_for_input (wait, sweep->activities))
    return;

  IsoStall *last = &iso_vector_last (&sweep->result->stalls);

  if (last->start < wait->start || !sweep->keeps_house[last->thread])
    return;
  *last = (IsoStall){ thread, wait->stack, last->start, last->length };
  sweep->waiting_since = wait->start;
}

static void
sweep_run (Sweep *sweep, const Changes *changes)
{
  guint32 counts[ISO_N_STATES] = { 0 };

  for (gsize i = 0; i < changes->len; i++) {
    const Change *change = &changes->data[i];
    const IsoStateSpans *spans = &sweep->states->of_thread[change->thread];
    const IsoStateSpan *left = change->entered > 0 ? &spans->data[change->entered - 1] : NULL;
    IsoTime length = i > 0 ? change->time - change[-1].time : 0;
    guint32 n_ready = counts[ISO_STATE_RUNNING] + counts[ISO_STATE_STARVED];

    if (length > 0 && n_ready + counts[ISO_STATE_BLOCKED] > 0) {
      pass_time (sweep, counts, length);

      if (n_ready == 0 && left != NULL)
        add_stall (sweep, change, counts[ISO_STATE_BLOCKED]);
    }
    if (left != NULL)
      counts[left->state]--;
    if (change->entered == spans->len) {
      if (left != NULL && left->state == ISO_STATE_BLOCKED)
        cut_wait (sweep, change->thread, left);
      continue;
    }
    if (left != NULL)
      take_input (sweep, change->thread, left);
    counts[spans->data[change->entered].state]++;
    sweep->result->n_starvings += spans->data[change->entered].state == ISO_STATE_STARVED;
    if (spans->data[change->entered].state == ISO_STATE_RUNNING &&
        !sweep->keeps_house[change->thread])
      settle_stalls (sweep);
  }
  sweep->n_settled = sweep->result->stalls.len;
}

IsoElapsed
iso_elapsed_new (const IsoAnalysis *analysis, const IsoThreadStates *states,
                 const IsoActivities *activities)
{
  const IsoProfile *profile = analysis->profile;
  g_autofree Changes *of_run = g_new0 (Changes, profile->runs.len);
  IsoElapsed result = { .wakes_estimated = states->wakes_estimated,
                        .wakes_unknown = states->wakes_unknown };
  g_autofree bool *keeps_house = iso_find_housekeepers (states, activities);
  Sweep sweep = { states, &result, activities, .keeps_house = keeps_house };

  for (IsoThreadId thread = 0; thread < states->n_threads; thread++) {
    const IsoStateSpans *spans = &states->of_thread[thread];
    Changes *changes = &of_run[profile->threads.data[thread].run];

    for (guint32 i = 0; spans->len > 0 && i <= spans->len; i++)
      iso_vector_push (
          changes, (Change){ i < spans->len ? spans->data[i].start : iso_vector_last (spans).end,
                             thread, i });
  }
  for (IsoRunId run = 0; run < profile->runs.len; run++) {
    iso_vector_merge_series (&of_run[run]);
    sweep_run (&sweep, &of_run[run]);
    iso_vector_free (&of_run[run]);
  }
  result.n_processors = iso_sustained_count (&sweep.by_running, MORE_THAN_A_MOMENT);
  result.n_ready = iso_sustained_count (&sweep.by_ready, 10 * MORE_THAN_A_MOMENT);
  for (gsize n = MAX (result.n_processors, 1); n < sweep.starved_by_running.len; n++)
    result.crowded += sweep.starved_by_running.data[n];

  /* Where others often have all the processors, it can't be told how many there are. */
  if (result.of_program[ISO_STATE_STARVED] > result.of_program[ISO_STATE_RUNNING] / 10)
    result.n_processors = 0;
  iso_vector_free (&sweep.starved_by_running);
  iso_vector_free (&sweep.by_running);
  iso_vector_free (&sweep.by_ready);
  return result;
}

bool
iso_blocked_time_is_estimated (const IsoElapsed *elapsed, double time)
{
  return elapsed->wakes_estimated && time > 0 && elapsed->of_threads[ISO_STATE_STARVED] > time / 50;
}

void
iso_elapsed_clear (IsoElapsed *elapsed)
{
  iso_vector_free (&elapsed->stalls);
}
