/* A thread waits from when it leaves a processor until it gets one again. It waits in the stack of
 * the sample that was taken as it left. */

#include "import/perf/recording.h"
#include "model/quantity.h"

#include <glib/gi18n.h>

typedef struct {
  IsoPerfRecording *recording;
  IsoMetricId metric;
  IsoStackId no_stack;
  double total;
  double without_stack;
} Waits;

static int
compare_switches (gconstpointer a, gconstpointer b, gpointer unused)
{
  const IsoPerfSwitch *x = a, *y = b;

  if (x->tid != y->tid)
    return ISO_COMPARE (x->tid, y->tid);
  return x->time != y->time ? ISO_COMPARE (x->time, y->time) : ISO_COMPARE (x->kind, y->kind);
}

static void
add_metric (Waits *waits)
{
  IsoBuilder *builder = waits->recording->builder;
  IsoFunctionId function =
      iso_builder_function (builder, iso_builder_string (builder, "[off-CPU]"), 0, 0);

  waits->no_stack = iso_builder_stack (
      builder, 0, iso_builder_frame (builder, (IsoFrame){ .function = function }));
  waits->metric = iso_builder_metric (builder, iso_builder_string (builder, "off-cpu"),
                                      ISO_UNIT_NANOSECONDS, ISO_EVIDENCE_SAMPLES);
  builder->profile->metrics.data[waits->metric].flags |= ISO_METRIC_WAITING;
  builder->profile->metrics.data[waits->metric].description =
      iso_builder_string (builder, _ ("Time spent waiting, or ready to run without a processor"));
}

static void
add_wait (Waits *waits, const IsoPerfSwitch *out, IsoStackId stack, IsoTime end)
{
  IsoPerfRecording *recording = waits->recording;
  IsoPerfPeriod valid = ISO_PERF_ALWAYS;
  guint32 life =
      iso_perf_succession_find (&recording->history.threads, out->tid, out->time, &valid);

  if (end <= out->time)
    return;
  if (waits->metric == ISO_NO_METRIC)
    add_metric (waits);
  iso_track_add_timed (iso_builder_track (recording->builder,
                                          iso_perf_thread (recording, life, out->pid, out->tid),
                                          waits->metric),
                       out->time, stack != 0 ? stack : waits->no_stack, end - out->time);
  waits->total += (double) (end - out->time);
  waits->without_stack += stack != 0 ? 0 : (double) (end - out->time);
}

/* Returns how many of the switches are the first one's thread's. */
static gsize
add_thread (Waits *waits, const IsoPerfSwitch *switches, gsize n_switches)
{
  const IsoPerfSwitch *out = NULL;
  IsoStackId sampled = 0, stack = 0;
  bool exited = false;
  gsize n = 0;

  for (; n < n_switches && switches[n].tid == switches[0].tid; n++) {
    const IsoPerfSwitch *next = &switches[n];

    if (next->kind == ISO_PERF_SWITCH_IN && out != NULL)
      add_wait (waits, out, stack, next->time);

    /* A thread that has exited leaves its processor one last time, to wait for nothing. */
    exited = next->kind == ISO_PERF_SWITCH_EXIT || (exited && next->kind != ISO_PERF_SWITCH_IN);
    out = next->kind == ISO_PERF_SWITCH_OUT && !exited ? next : NULL;
    stack = sampled;
    sampled = next->stack;
  }
  if (out != NULL)
    add_wait (waits, out, stack, waits->recording->tally.last_time);
  return n;
}

void
iso_perf_add_off_cpu (IsoPerfRecording *recording)
{
  Waits waits = { recording, ISO_NO_METRIC };

  if (recording->tally.switches == 0)
    return;
  for (gsize i = 0; i < recording->switches.len; i++)
    recording->tally.last_time = MAX (recording->tally.last_time, recording->switches.data[i].time);
  iso_vector_sort (&recording->switches, compare_switches, NULL);
  for (gsize i = 0; i < recording->switches.len;)
    i += add_thread (&waits, &recording->switches.data[i], recording->switches.len - i);
  if (waits.without_stack > waits.total / 10)
    iso_builder_add_problem (recording->builder, 0,
                             _ ("record with “-e context-switches/period=1/ -g” as well, which "
                                "needs “sysctl kernel.perf_event_paranoid=1”"),
                             _ ("%s of the off-CPU time has no stack"),
                             iso_format_share (waits.without_stack / waits.total).text);
}
