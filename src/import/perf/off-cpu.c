/* A thread is off-CPU from when it leaves a processor until it gets one again, in the stack of the
 * sample that was taken as it left. It is starved if it was pre-empted, and otherwise blocked until
 * something wakes it. */

#include "base/limits.h"
#include "import/perf/settled-waits.h"
#include "import/perf/switch-stacks.h"
#include "import/perf/wake-ups.h"
#include "model/derive.h"
#include "model/quantity.h"

#include <glib/gi18n.h>

typedef struct {
  IsoPerfRecording *recording;
  IsoMetricId blocked;
  IsoMetricId starved;
  IsoStackId no_stack;
  gsize n_sampled_threads; /* which come first in the profile */
  IsoTime start;
  bool has_stacks;
  double total;
  double without_stack;
  double guessed;
} Waits;

/* One life of a thread id, as far as its switches have been read. */
typedef struct {
  const IsoPerfSwitch *first; /* NULL before its birth and after its end */
  IsoTime since;
  IsoThreadId thread;
  bool heard_of;  /* there was a switch, not just perf's note that it exists */
  IsoMetricId in; /* the state that began at `since`, or ISO_NO_METRIC if it is running */
  const IsoPerfSwitch *sample; /* of that wait, or of the one about to begin; may be NULL */
} Life;

static void
describe_metric (IsoBuilder *builder, IsoMetricId id, IsoEvent event, const char *description)
{
  IsoMetric *metric = &builder->profile->metrics.data[id];

  metric->flags |= ISO_METRIC_WAITING;
  metric->event = event;
  metric->description = iso_builder_string (builder, description);
}

static IsoMetricId
add_metric (IsoBuilder *builder, const char *name, IsoEvent event, const char *description)
{
  IsoMetricId id = iso_builder_metric (builder, iso_builder_string (builder, name),
                                       ISO_UNIT_NANOSECONDS, ISO_EVIDENCE_SAMPLES);

  describe_metric (builder, id, event, description);
  return id;
}

/* Linux has told pre-emption from waiting since 4.17. */
static bool
tells_preemption (const char *release)
{
  char *end = NULL;
  guint64 major = release != NULL ? g_ascii_strtoull (release, &end, 10) : 0;

  return major == 0 || major > 4 ||
         (major == 4 && *end == '.' && g_ascii_strtoull (end + 1, NULL, 10) >= 17);
}

static void
add_metrics (Waits *waits)
{
  IsoBuilder *builder = waits->recording->builder;
  const char *either = _ ("Time spent blocked or starved");

  if (!tells_preemption (waits->recording->header.kernel_release)) {
    waits->blocked = waits->starved = add_metric (builder, "off-cpu", ISO_EVENT_OTHER, either);
    return;
  }
  waits->blocked = add_metric (builder, "blocked", ISO_EVENT_BLOCKED,
                               _ ("Time spent waiting for a timer, a file, a lock or the like"));
  waits->starved = add_metric (builder, "starved", ISO_EVENT_STARVED,
                               _ ("Time spent ready to run, without a processor"));

  IsoMetricId sum = iso_builder_derive (builder, "off-cpu", "blocked + starved", NULL);

  if (sum != ISO_NO_METRIC)
    describe_metric (builder, sum, ISO_EVENT_OTHER, either);
}

static IsoThreadId
thread_at (const Waits *waits, guint32 pid, guint32 tid, IsoTime time)
{
  IsoPerfPeriod valid = ISO_PERF_ALWAYS;
  guint32 life = iso_perf_succession_find (&waits->recording->history.threads, tid, time, &valid);

  return iso_perf_thread (waits->recording, life, pid, tid);
}

static IsoStackId
no_stack (Waits *waits)
{
  IsoBuilder *builder = waits->recording->builder;

  if (waits->no_stack == 0) {
    IsoFunctionId function =
        iso_builder_function (builder, iso_builder_string (builder, "[off-CPU]"), 0, 0);

    waits->no_stack = iso_builder_stack (
        builder, 0, iso_builder_frame (builder, (IsoFrame){ .function = function }));
  }
  return waits->no_stack;
}

/* Ends the state that the thread is in, and begins another. */
static void
change_state (Waits *waits, Life *life, IsoTime time, IsoMetricId next)
{
  IsoTime start = MAX (life->since, waits->start), length = time - start;
  IsoStackId stack = life->sample != NULL ? life->sample->stack : 0;

  if (life->in != ISO_NO_METRIC && length > 0) {
    iso_track_add_timed (iso_builder_track (waits->recording->builder, life->thread, life->in),
                         start, stack != 0 ? stack : no_stack (waits), length);
    waits->total += life->heard_of ? (double) length : 0;
    waits->without_stack += life->heard_of && stack == 0 ? (double) length : 0;
    waits->guessed += stack != 0 && life->sample->guessed ? (double) length : 0;
  }
  life->since = time;
  life->in = next;
}

static void
append_numbers (IsoNumbers *to, const gint64 *from, gsize n)
{
  iso_vector_reserve (to, to->len + n + 1);
  memcpy (to->data + to->len, from, n * sizeof *from);
  to->len += n;
}

static void
add_settled (Waits *waits, const Life *life, const IsoPerfWaits *settled, IsoMetricId metric)
{
  gsize first = iso_lower_bound (settled->start.data, settled->start.len, waits->start);
  gsize n = settled->start.len - first;

  if (first > 0) {
    Life earlier = { .since = settled->start.data[first - 1],
                     .thread = life->thread,
                     .in = metric };

    change_state (waits, &earlier, earlier.since + settled->length.data[first - 1], ISO_NO_METRIC);
  }
  if (n == 0)
    return;

  IsoTrack *track = iso_builder_track (waits->recording->builder, life->thread, metric);
  IsoStackId stack = no_stack (waits);

  append_numbers (&track->time, settled->start.data + first, n);
  append_numbers (&track->weight, settled->length.data + first, n);
  iso_vector_reserve (&track->stack, track->time.capacity);
  for (gsize i = 0; i < n; i++)
    track->stack.data[track->stack.len + i] = stack;
  track->stack.len += n;
}

/* Until its first switch, a thread that was there before is in the state which that one ends. */
static Life
begin_life (Waits *waits, const IsoPerfSwitch *first)
{
  bool born = first->kind == ISO_PERF_SWITCH_BIRTH, found = first->kind == ISO_PERF_SWITCH_FOUND;
  Life life = { first, found ? waits->start : first->time,
                thread_at (waits, first->pid, first->tid, MAX (first->time, waits->start)),
                .in = born    ? waits->starved
                      : found ? waits->blocked
                              : ISO_NO_METRIC };

  waits->recording->builder->profile->threads.data[life.thread].watched_from =
      MAX (life.since, waits->start);
  return life;
}

static void
end_life (Waits *waits, Life *life, IsoTime end)
{
  if (!life->heard_of && life->thread < waits->n_sampled_threads)
    life->in = ISO_NO_METRIC;
  change_state (waits, life, end, ISO_NO_METRIC);

  IsoThread *thread = &waits->recording->builder->profile->threads.data[life->thread];

  if (end > thread->watched_from)
    thread->watched_to = end;
  else
    thread->watched_from = thread->watched_to = 0;
  life->first = NULL;
}

static bool
is_wake (const IsoPerfSwitch *event)
{
  return event->kind == ISO_PERF_SWITCH_WAKE || event->kind == ISO_PERF_SWITCH_WAKE_FROM_OUTSIDE;
}

static void
wake (Waits *waits, Life *life, const IsoPerfSwitch *event)
{
  bool has_waker = event->kind == ISO_PERF_SWITCH_WAKE;

  if (life->in != waits->blocked || event->time < waits->start ||
      (has_waker && event->subject == life->thread))
    return;
  change_state (waits, life, event->time, waits->starved);
  if (has_waker)
    iso_vector_push (&waits->recording->builder->profile->wakes,
                     (IsoWake){ event->time, life->thread, event->subject, event->stack });
}

static void
follow (Waits *waits, Life *life, const IsoPerfSwitch *event)
{
  switch (event->kind) {
  case ISO_PERF_SWITCH_SAMPLE:
  case ISO_PERF_SWITCH_WHOLE_STACK:
    life->in = ISO_NO_METRIC;
    life->sample = event;
    waits->has_stacks = true;
    break;
  case ISO_PERF_SWITCH_OUT:
  case ISO_PERF_SWITCH_PREEMPTED:
    if (life->sample != NULL && life->sample->time < life->since)
      life->sample = NULL;
    life->in = event->kind == ISO_PERF_SWITCH_OUT ? waits->blocked : waits->starved;
    life->since = event->time;
    life->heard_of = true;
    break;
  case ISO_PERF_SWITCH_WAKE:
  case ISO_PERF_SWITCH_WAKE_FROM_OUTSIDE:
    wake (waits, life, event);
    break;
  case ISO_PERF_SWITCH_IN:
    change_state (waits, life, event->time, ISO_NO_METRIC);
    life->sample = NULL;
    life->heard_of = true;
    if (event->subject != 0) {
      const IsoPerfSettledWaits *settled =
          &waits->recording->settled_waits.data[event->subject - 1];

      add_settled (waits, life, &settled->blocked, waits->blocked);
      add_settled (waits, life, &settled->starved, waits->starved);
    }
    break;
  case ISO_PERF_SWITCH_EXIT:
    life->in = ISO_NO_METRIC;
    end_life (waits, life, event->time);
    break;
  default:
    break;
  }
}

/* Returns how many of the switches are the first one's thread's. */
static gsize
add_thread (Waits *waits, const IsoPerfSwitch *switches, gsize n_switches)
{
  Life life = { 0 };
  bool exited = false;
  gsize n = 0;

  for (; n < n_switches && switches[n].tid == switches[0].tid; n++) {
    const IsoPerfSwitch *event = &switches[n];
    bool born = event->kind == ISO_PERF_SWITCH_BIRTH;

    if (born && life.first != NULL)
      end_life (waits, &life, event->time);

    /* A thread that has exited may still switch, to wait for nothing. */
    if (life.first == NULL && (born || !exited) && !is_wake (event))
      life = begin_life (waits, event);
    if (life.first != NULL)
      follow (waits, &life, event);
    exited |= event->kind == ISO_PERF_SWITCH_EXIT;
  }
  if (life.first != NULL)
    end_life (waits, &life, waits->recording->tally.last_time);
  return n;
}

static IsoTime
find_start (const IsoPerfRecording *recording)
{
  const IsoProfile *profile = recording->builder->profile;
  IsoTime attached = recording->attachment != NULL ? recording->attachment->from : 0;
  IsoTime start = attached != 0 ? attached : G_MAXINT64;

  if (recording->starts_at_exec && recording->history.first_exec > 0 &&
      recording->history.first_exec <= ISO_MAX_COST)
    return (IsoTime) recording->history.first_exec;
  for (gsize i = 0; i < recording->switches.len; i++) {
    if (recording->switches.data[i].kind != ISO_PERF_SWITCH_FOUND)
      start = MIN (start, recording->switches.data[i].time);
  }
  for (gsize i = 0; i < profile->tracks.len; i++) {
    if (profile->tracks.data[i]->time.len > 0)
      start = MIN (start, profile->tracks.data[i]->time.data[0]);
  }
  return start;
}

static void
add_problems (const Waits *waits)
{
  IsoBuilder *builder = waits->recording->builder;

  if (waits->has_stacks && waits->without_stack > waits->total / 10)
    iso_builder_add_problem (builder, 0,
                             _ ("record with “-e context-switches/period=1/ -g” as well, which "
                                "needs “sysctl kernel.perf_event_paranoid=1”"),
                             _ ("%s of the off-CPU time has no stack"),
                             iso_format_share (waits->without_stack / waits->total).text);
  if (waits->guessed > waits->total / 20)
    iso_builder_add_problem (builder, 0, NULL,
                             _ ("In %s of the off-CPU time, the line that waited is exact and its "
                                "outer callers are estimated from similar waits"),
                             iso_format_share (waits->guessed / waits->total).text);
}

void
iso_perf_add_off_cpu (IsoPerfRecording *recording)
{
  if (recording->tally.switches == 0)
    return;

  Waits waits = { recording, .n_sampled_threads = recording->builder->profile->threads.len,
                  .start = find_start (recording) };
  IsoPerfRecording completed = *recording;

  for (gsize i = 0; i < recording->switches.len; i++)
    recording->tally.last_time = MAX (recording->tally.last_time, recording->switches.data[i].time);
  iso_perf_sort_switches (recording);

  /* A stream's later snapshots need the stacks as they were recorded. */
  g_autofree IsoPerfSwitch *switches =
      g_memdup2 (recording->switches.data, recording->switches.len * sizeof *switches);

  completed.switches.data = switches;
  iso_perf_complete_switch_stacks (&completed);
  add_metrics (&waits);
  for (gsize i = 0; i < recording->switches.len;)
    i += add_thread (&waits, &switches[i], recording->switches.len - i);
  if (waits.blocked != waits.starved)
    iso_perf_estimate_wake_ups (recording, waits.blocked, waits.starved, waits.start);
  add_problems (&waits);
}
