#include "record/execution.h"

#include "base/error.h"
#include "base/id-hash.h"
#include "base/proc.h"
#include "base/sandbox.h"
#include "record/delay-meter.h"
#include "record/descendants.h"
#include "record/perf-process.h"
#include "record/readiness.h"
#include "record/scratch.h"
#include "record/stopping.h"

#include <glib/gi18n.h>
#include <sched.h>

#define WATCH_MILLISECONDS 10
#define CENSUS_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)

/* Between our listing the processes and perf's attaching to them, one may end, which makes perf
 * fail, or start, which it misses. */
#define MAX_ATTEMPTS 4

/* A parent of brief children would defeat every attempt, so the later ones leave out the young. */
#define FIRST_ATTEMPT_WITHOUT_YOUNG 2
#define YOUNG_MICROSECONDS (2 * G_USEC_PER_SEC)

typedef struct {
  IsoExecution *run;
  IsoChildProcess program;
  IsoPerfProcess perf;
  IsoDelayMeter delays;

  gint64 started_at; /* monotonic, like the next two */
  gint64 looked_at;
  gint64 counted_at;
  gint64 recorded_for; /* without pauses */
  bool recording;
  IsoIdMap seen;
} Watch;

static void
watch_clear (Watch *watch)
{
  iso_child_process_clear (&watch->program);
  iso_perf_process_clear (&watch->perf);
  iso_delay_meter_clear (&watch->delays);
  iso_id_map_clear (&watch->seen);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Watch, watch_clear)

void
iso_listener_say (const IsoListener *listener, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *line = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  listener->say (listener->context, line);
}

static void
say_command (const IsoExecution *run, const IsoInvocation *invocation)
{
  g_autofree char *command = iso_invocation_describe (invocation);

  iso_listener_say (run->listener, "$ %s", command);
}

static void
relay_complaints (const Watch *watch)
{
  g_auto (GStrv) lines = g_strsplit (watch->perf.said->str, "\n", -1);

  for (char **line = lines; *line != NULL; line++) {
    if (**line != '\0' && !g_str_has_prefix (*line, "Event"))
      iso_listener_say (watch->run->listener, "%s", *line);
  }
}

static bool
is_due (const Watch *watch)
{
  return !watch->run->controls->paused && (double) (g_get_monotonic_time () - watch->started_at) >=
                                              watch->run->recipe->delay * G_USEC_PER_SEC;
}

static IsoIds
list_targets (const Watch *watch)
{
  const IsoRecipe *recipe = watch->run->recipe;
  g_auto (IsoIds) named = iso_recipe_pids (recipe);
  IsoIds targets = { 0 };

  if (watch->run->invocation != NULL)
    iso_vector_push (&targets, watch->program.report.pid);
  else if (recipe->no_children || iso_is_sandboxed ())
    targets = iso_recipe_pids (recipe);
  else
    targets = iso_list_with_descendants (named.data, named.len);
  return targets;
}

static void
drop_young_descendants (const Watch *watch, IsoIds *targets)
{
  g_auto (IsoIds) named = iso_recipe_pids (watch->run->recipe);
  gsize n_kept = 0;

  for (gsize i = 0; i < targets->len; i++) {
    IsoProcessStatus status;
    bool kept = iso_process_status ((int) targets->data[i], &status) &&
                g_get_real_time () - status.started_at / 1000 > YOUNG_MICROSECONDS;

    for (gsize j = 0; j < named.len; j++)
      kept |= named.data[j] == targets->data[i];
    if (kept)
      targets->data[n_kept++] = targets->data[i];
  }
  targets->len = n_kept;
}

static bool
has_new_target (const Watch *watch, const IsoIds *targets)
{
  g_auto (IsoIds) now = list_targets (watch);
  g_auto (IsoIdMap) known = { 0 };

  for (gsize i = 0; i < targets->len; i++)
    *iso_id_map_place (&known, targets->data[i]) = 1;
  for (gsize i = 0; i < now.len; i++) {
    if (iso_id_map_get (&known, now.data[i]) == 0)
      return true;
  }
  return false;
}

/* Returns once perf is ready, has failed, or is no longer wanted. */
static bool
attach (Watch *watch, bool sampling, GError **error)
{
  IsoExecution *run = watch->run;
  bool may_change = run->recipe->pids != NULL && !run->recipe->no_children;

  for (int attempt = 0; attempt < (may_change ? MAX_ATTEMPTS : 1); attempt++) {
    g_auto (IsoIds) targets = list_targets (watch);

    if (attempt >= FIRST_ATTEMPT_WITHOUT_YOUNG)
      drop_young_descendants (watch, &targets);
    if (targets.len == 0 && !run->recipe->all)
      return iso_fail (error, ISO_ERROR_FAILED, _ ("the process ended before it was recorded"));

    g_autoptr (IsoInvocation) invocation = iso_invocation_new_attaching_perf (
        run->recipe, &targets, run->follower == NULL ? run->scratch : NULL, false);

    if (attempt == 0)
      say_command (run, invocation);
    iso_perf_process_clear (&watch->perf);
    if (!iso_perf_process_start_apart (&watch->perf, invocation, run->follower, error))
      return false;
    while (!watch->perf.ready && run->controls->stops == 0 &&
           iso_perf_process_watch (&watch->perf, 2))
      iso_perf_process_steer (&watch->perf, sampling);
    if (run->controls->stops > 0)
      return iso_fail (error, ISO_ERROR_FAILED, _ ("stopped before anything was recorded"));
    if (watch->perf.ready && (!may_change || !has_new_target (watch, &targets)))
      return true;
    if (watch->perf.ready && attempt >= FIRST_ATTEMPT_WITHOUT_YOUNG) {
      iso_listener_say (run->listener, "%s",
                        _ ("Processes that started while perf was attaching may be missing."));
      return true;
    }
  }

  g_autofree char *status = iso_describe_status (watch->perf.process.report.status);

  relay_complaints (watch);
  return iso_fail (error, ISO_ERROR_FAILED,
                   _ ("%s ended with %s and recorded nothing; its own message says why"), "perf",
                   status);
}

static IsoIds
list_recorded (void *context)
{
  const Watch *watch = context;
  const IsoRecipe *recipe = watch->run->recipe;

  return recipe->all ? iso_list_processes ()
         : watch->run->invocation != NULL && !recipe->no_children
             ? iso_child_process_list (&watch->program)
             : list_targets (watch);
}

/* A sandbox shows other processes than those that perf records. */
static void
start_reading_delays (Watch *watch)
{
  const IsoExecution *run = watch->run;

  if (run->perf == ISO_PERF_ATTACHES && run->follower != NULL && !iso_is_sandboxed ())
    watch->delays = (IsoDelayMeter){ run->follower->stream.run_delays, list_recorded, watch };
  iso_delay_meter_read (&watch->delays);
}

static void
note_attachment (const IsoExecution *run, bool begins)
{
  if (run->invocation == NULL && run->follower != NULL) {
    IsoPerfAttachment *attachment = run->follower->stream.attachment;

    *(begins ? &attachment->from : &attachment->to) = g_get_monotonic_time () * 1000;
  }
}

/* perf was confined by taskset, which as a part of the program would be recorded. */
static void
share_processors (const Watch *watch)
{
  cpu_set_t set;

  if (sched_getaffinity (watch->perf.process.report.pid, sizeof set, &set) == 0)
    sched_setaffinity (watch->program.report.pid, sizeof set, &set);
}

static bool
start (Watch *watch, GError **error)
{
  IsoExecution *run = watch->run;
  bool at_once = run->recipe == NULL || !iso_recipe_starts_late (run->recipe);

  /* A perf that waited would miss what the processes map and start meanwhile. */
  if (run->invocation == NULL) {
    while (!is_due (watch) && run->controls->stops == 0)
      g_usleep (WATCH_MILLISECONDS * G_TIME_SPAN_MILLISECOND);
    if (!attach (watch, true, error))
      return false;
    start_reading_delays (watch);
    note_attachment (run, true);
    return true;
  }
  IsoInvocation invocation = *run->invocation;
  g_auto (GStrv) environment = g_strdupv (invocation.environment);

  if (run->collector != NULL)
    iso_collector_add_environment (run->collector, &environment);
  invocation.environment = environment;
  if (run->perf == ISO_PERF_INVOKED) {
    say_command (run, run->invocation);
    return iso_perf_process_start (&watch->perf, &invocation, run->listener->streams, run->follower,
                                   at_once, error);
  }
  if (!iso_child_process_make (&watch->program, &invocation, run->listener->streams, NULL, error))
    return false;
  run->program = watch->program.report.pid;
  if (run->perf == ISO_PERF_ATTACHES && !attach (watch, at_once, error))
    return false;
  if (run->perf == ISO_PERF_ATTACHES && run->recipe->cpus != NULL)
    share_processors (watch);
  say_command (run, run->invocation);
  start_reading_delays (watch);
  watch->started_at = g_get_monotonic_time ();
  return iso_child_process_start (&watch->program, run->invocation, error);
}

static void
steer_perf (Watch *watch)
{
  IsoExecution *run = watch->run;

  if (run->perf == ISO_PERF_INVOKED && !watch->perf.ready) {
    g_auto (IsoIds) children = iso_process_children (watch->perf.process.report.pid);

    if (children.len > 0)
      run->program = (GPid) children.data[0];
    watch->started_at = g_get_monotonic_time ();
  }

  bool due = is_due (watch), sampling = iso_perf_process_steer (&watch->perf, due);

  if (sampling && !watch->recording && (run->interrupted || run->invocation == NULL))
    iso_listener_say (run->listener, "%s", _ ("Recording."));
  bool paused = !watch->perf.sampling && watch->perf.n_unanswered == 0;

  if (watch->recording && paused)
    iso_listener_say (run->listener, "%s", _ ("Paused."));
  watch->recording = !paused && (watch->recording || sampling);
  run->interrupted |= !due;
  if (run->perf == ISO_PERF_ATTACHES && run->invocation != NULL)
    iso_perf_process_watch (&watch->perf, 0);
}

/* Regions are recorded while samples are, and the program may start a paused recording itself. */
static void
steer_collector (Watch *watch)
{
  IsoExecution *run = watch->run;

  if (iso_collector_wants_resume (run->collector))
    run->controls->paused = false;
  if (run->perf == ISO_PERF_UNUSED && run->follower != NULL) {
    watch->recording = is_due (watch);
    run->interrupted |= !watch->recording;
  }
  iso_collector_set_paused (run->collector,
                            !is_due (watch) || (run->interrupted && !watch->recording));
}

static bool
is_full (const IsoExecution *run)
{
  if (run->collector != NULL && run->recipe->max_size > 0 &&
      iso_collector_summary (run->collector).n_bytes >= (guint64) run->recipe->max_size << 20)
    return true;
  return run->recipe != NULL && run->recipe->max_size > 0 &&
         (run->follower != NULL ? run->follower->n_bytes : iso_scratch_size (run->scratch)) >=
             (guint64) run->recipe->max_size << 20;
}

static IsoEnd
reason_to_end (const Watch *watch)
{
  const IsoExecution *run = watch->run;

  if (run->controls->stops > 0)
    return ISO_ENDED_BY_USER;
  if (run->recipe != NULL && run->recipe->duration > 0 &&
      (double) watch->recorded_for >= run->recipe->duration * G_USEC_PER_SEC)
    return ISO_ENDED_BY_TIME;
  return is_full (run) ? ISO_ENDED_BY_SIZE : ISO_ENDED_BY_ITSELF;
}

static void
count_processes (Watch *watch)
{
  g_auto (IsoIds) pids = iso_child_process_list (&watch->program);

  for (gsize i = 0; i < pids.len; i++) {
    if ((*iso_id_map_place (&watch->seen, pids.data[i]))++ == 0)
      iso_vector_push (&watch->run->ended, pids.data[i]);
  }
  watch->counted_at = g_get_monotonic_time ();
}

static void
watch_until_end (Watch *watch, IsoChildProcess *child)
{
  IsoExecution *run = watch->run;
  bool counts =
      run->recipe != NULL && iso_recipe_uses_valgrind (run->recipe) && !iso_is_sandboxed ();

  watch->recording = run->perf == ISO_PERF_UNUSED;
  watch->looked_at = g_get_monotonic_time ();
  while (run->end == ISO_ENDED_BY_ITSELF &&
         (run->invocation == NULL
              ? iso_perf_process_watch (&watch->perf, WATCH_MILLISECONDS)
              : iso_child_process_watch (child, WATCH_MILLISECONDS, run->listener->output,
                                         run->listener->context))) {
    gint64 now = g_get_monotonic_time ();

    if (watch->recording)
      watch->recorded_for += now - watch->looked_at;
    watch->looked_at = now;
    if (run->perf != ISO_PERF_UNUSED)
      steer_perf (watch);
    if (run->collector != NULL)
      steer_collector (watch);
    if (counts && now - watch->counted_at >= CENSUS_INTERVAL)
      count_processes (watch);
    iso_delay_meter_read_if_due (&watch->delays);
    run->end = reason_to_end (watch);
  }
  iso_delay_meter_read (&watch->delays);

  /* Ctrl+C reaches the program directly, and perf minds the size of a file itself. */
  if (run->controls->stops > 0)
    run->end = ISO_ENDED_BY_USER;
  else if (run->end == ISO_ENDED_BY_ITSELF && run->follower == NULL && is_full (run))
    run->end = ISO_ENDED_BY_SIZE;
}

static void
note_survivors (IsoExecution *run, const IsoChildProcess *child)
{
  g_auto (IsoIds) survivors = iso_child_process_list (child);
  gsize n_kept = 0;

  run->outlived = survivors.len > 0;
  for (gsize i = 0; i < run->ended.len; i++) {
    if (kill ((GPid) run->ended.data[i], 0) != 0)
      run->ended.data[n_kept++] = run->ended.data[i];
  }
  run->ended.len = n_kept;
}

bool
iso_execution_run (IsoExecution *run, GError **error)
{
  g_auto (Watch) watch = { run, .started_at = g_get_monotonic_time () };
  IsoChildProcess *child = run->perf == ISO_PERF_INVOKED ? &watch.perf.process : &watch.program;

  if (run->perf != ISO_PERF_UNUSED && run->recipe->off_cpu && !iso_may_sample_kernel ())
    iso_listener_say (
        run->listener, "%s",
        _ ("Waits will have no stacks, because this user may not sample the kernel. To "
           "allow it, run “sudo sysctl kernel.perf_event_paranoid=1”."));
  if (!start (&watch, error))
    return false;
  watch_until_end (&watch, child);
  note_attachment (run, false);

  bool perf_failed = run->perf == ISO_PERF_ATTACHES && !watch.perf.process.running &&
                     watch.perf.process.report.status != 0;

  if (run->perf == ISO_PERF_ATTACHES)
    iso_perf_process_stop (&watch.perf);
  if (run->invocation != NULL && run->end != ISO_ENDED_BY_ITSELF)
    iso_execution_stop_child (run, child);
  if (run->invocation != NULL) {
    run->report = child->report;
    note_survivors (run, child);
  }
  while (run->perf == ISO_PERF_ATTACHES && watch.perf.process.running)
    iso_perf_process_watch (&watch.perf, WATCH_MILLISECONDS);
  if (perf_failed) {
    run->perf_status = watch.perf.process.report.status;
    relay_complaints (&watch);
  }
  if (run->follower != NULL && run->perf != ISO_PERF_UNUSED)
    run->streamed = iso_perf_process_take_profile (&watch.perf, NULL);
  return true;
}

void
iso_execution_clear (IsoExecution *run)
{
  g_clear_pointer (&run->collector, iso_collector_free);
  iso_vector_free (&run->ended);
  g_clear_pointer (&run->streamed, iso_profile_unref);
}
