#include "record/recorder.h"

#include "base/error.h"
#include "base/sandbox.h"
#include "import/live/growing-file.h"
#include "record/readiness.h"
#include "record/results.h"
#include "record/scratch.h"
#include "record/snapshots.h"
#include "record/standard-input.h"

#include <glib/gi18n.h>
#include <unistd.h>

/* A tool's file with no samples in it is smaller. */
#define WORTH_KEEPING_BYTES 100000

struct IsoRecorder {
  const IsoRecipe *recipe;
  const IsoListener *listener;
  IsoControls *controls;
  char *scratch;
  int lock;
  bool keep_scratch;
  bool perf_writes_file;
  IsoCheckpoints *checkpoints;
  IsoRecordedRuns runs;
};

IsoRecorder *
iso_recorder_new (const IsoRecipe *recipe, const char *folder, const char *stem,
                  const IsoListener *listener, IsoControls *controls, GError **error)
{
  int lock = -1;
  IsoCollecting collecting = { 0 };
  g_autoptr (GError) lack = NULL;

  if (!iso_recipe_check (recipe, error))
    return NULL;
  if (!iso_check_tool (recipe, &lack) &&
      !iso_collecting_replace_perf (&collecting, recipe, &lack)) {
    g_propagate_error (error, g_steal_pointer (&lack));
    return NULL;
  }

  char *scratch = iso_scratch_new (folder, &lock, error);

  if (scratch == NULL) {
    iso_collecting_clear (&collecting);
    return NULL;
  }
  controls->paused = recipe->paused;
  return g_memdup2 (&(IsoRecorder){ recipe, listener, controls, scratch, lock,
                                    .runs = { recipe, g_strdup (stem), .collecting = collecting },
                                    .checkpoints = iso_checkpoints_new (scratch, recipe) },
                    sizeof (IsoRecorder));
}

void
iso_recorder_prefer_native (IsoRecorder *recorder)
{
  const IsoRecipe *recipe = recorder->recipe;

  recorder->runs.collecting.wants_native =
      recipe->runs == 1 && !recipe->no_children && recipe->keep_last == 0;
  recorder->perf_writes_file =
      recorder->runs.collecting.wants_native && recorder->runs.collecting.why_no_perf == NULL;
}

void
iso_recorder_free (IsoRecorder *recorder)
{
  iso_checkpoints_free (recorder->checkpoints);
  if (!recorder->keep_scratch)
    iso_scratch_remove (recorder->scratch);
  if (recorder->lock >= 0)
    close (recorder->lock);
  iso_recorded_runs_clear (&recorder->runs);
  g_free (recorder->scratch);
  g_free (recorder);
}

static bool
build (IsoRecorder *recorder, GError **error)
{
  g_autoptr (IsoInvocation) invocation = iso_invocation_new_build (recorder->recipe, error);
  g_auto (IsoExecution) run = { invocation, recorder->listener, recorder->controls };

  if (invocation == NULL || !iso_execution_run (&run, error))
    return false;

  g_autofree char *status = iso_describe_status (run.report.status);

  if (run.end == ISO_ENDED_BY_USER)
    return iso_fail (error, ISO_ERROR_FAILED,
                     _ ("stopped during the build, so nothing was recorded"));
  return run.report.status == 0 ||
         iso_fail (error, ISO_ERROR_FAILED, _ ("the build ended with %s, so nothing was recorded"),
                   status);
}

static void
try_pace (IsoRecorder *recorder)
{
  if (!iso_recipe_uses_valgrind (recorder->recipe))
    iso_pace_try (&recorder->runs.pace);
}

/* A trace that several processes wrote holds the last one's regions, or a mixture. */
static bool
execute (IsoRecorder *recorder, IsoExecution *run, GError **error)
{
  const IsoRecipe *recipe = recorder->recipe;
  int watch = recipe->tool == ISO_TOOL_OPENCV ? iso_results_watch_trace (recorder->scratch) : -1;
  bool started = iso_execution_run (run, error);

  started &= iso_collecting_finish (&recorder->runs.collecting, run, started ? error : NULL);

  if (iso_results_trace_restarted (watch, recorder->runs.stem) && started && run->streamed == NULL)
    return iso_fail (error, ISO_ERROR_FAILED,
                     _ ("several processes used OpenCV, and overwrote each other’s trace: record "
                        "one of them alone, or all with perf"));
  return started;
}

/* perf starts the program only for a file of its own, or where we can't see the program's id. */
static IsoPerfRole
role_of_perf (const IsoRecorder *recorder)
{
  if (recorder->recipe->tool != ISO_TOOL_PERF || recorder->runs.collecting.why_no_perf != NULL)
    return ISO_PERF_UNUSED;
  return !iso_recipe_attaches (recorder->recipe) &&
                 (recorder->perf_writes_file || iso_is_sandboxed ())
             ? ISO_PERF_INVOKED
             : ISO_PERF_ATTACHES;
}

static IsoInvocation *
make_invocation (const IsoRecorder *recorder)
{
  const IsoRecipe *recipe = recorder->recipe;
  IsoPerfRole role = role_of_perf (recorder);

  if (recorder->runs.collecting.why_no_perf != NULL)
    return iso_collecting_invocation (recipe);
  if (role == ISO_PERF_ATTACHES)
    return recipe->command != NULL ? iso_invocation_new_program (recipe) : NULL;
  if (role == ISO_PERF_INVOKED && !recorder->perf_writes_file)
    return iso_invocation_new_streaming_perf (recipe,
                                              recorder->listener->streams == ISO_STREAMS_SHARED);
  return iso_invocation_new_tool (recipe, recorder->scratch, recorder->runs.stem);
}

/* NULL unless perf writes its own file, and somebody is watching. */
static IsoGrowingFile *
follow_file (const IsoRecorder *recorder, IsoFollower *follower)
{
  g_autofree char *path = g_build_filename (recorder->scratch, ISO_PERF_FILE, NULL);

  return recorder->recipe->tool == ISO_TOOL_PERF && recorder->perf_writes_file &&
                 recorder->listener->show != NULL
             ? iso_growing_file_follow (path, follower)
             : NULL;
}

static bool
record_run (IsoRecorder *recorder, guint32 number, const IsoLoadOptions *options, GError **error)
{
  const IsoRecipe *recipe = recorder->recipe;
  IsoPerfRole role = role_of_perf (recorder);
  g_autoptr (IsoInvocation) invocation = make_invocation (recorder);
  g_auto (IsoRunDelayQueue) run_delays = { 0 };
  IsoPerfAttachment attachment = { 0 };
  IsoFollower follower = {
    .stream = { "perf", options, (IsoTime) (recipe->keep_last * 1e9),
                .starts_at_exec = role == ISO_PERF_ATTACHES && invocation != NULL,
                .run_delays = &run_delays, .attachment = &attachment },
    .command = recorder->runs.command,
  };
  g_auto (IsoExecution) run = {
    invocation,
    recorder->listener,
    recorder->controls,
    recipe,
    recorder->scratch,
    role,
    recipe->tool == ISO_TOOL_PERF && !recorder->perf_writes_file ? &follower : NULL,
  };

  IsoSnapshots snapshots = { &run, &recorder->runs,
                             run.follower != NULL ? recorder->checkpoints : NULL };

  if (recipe->runs > 1)
    iso_listener_say (recorder->listener, _ ("Run %u of %d"), number + 1, recipe->runs);
  iso_scratch_empty (recorder->scratch);
  iso_snapshots_connect (&snapshots, &follower);

  /* The threads that take snapshots read the pace, so it is tried while there are none. */
  try_pace (recorder);

  IsoGrowingFile *file = follow_file (recorder, &follower);
  bool executed = iso_collecting_start (&recorder->runs.collecting, &run, options, error) &&
                  execute (recorder, &run, error);

  g_clear_pointer (&file, iso_growing_file_free);
  if (!executed)
    return false;
  try_pace (recorder);
  iso_results_relay_logs (recorder->scratch, recorder->listener);
  iso_execution_say_end (&run);
  if (run.end == ISO_ENDED_BY_USER && number > 0) {
    iso_listener_say (recorder->listener, "%s",
                      _ ("The unfinished run is left out, because it would lower the mean."));
    return true;
  }
  if (!iso_recorded_runs_add (&recorder->runs, &run, number, options, error))
    return false;

  /* Writing during the next run would disturb it. */
  if (number + 1 < (guint32) recipe->runs) {
    iso_checkpoints_write (recorder->checkpoints,
                           iso_recorded_runs_make_checkpoint (&recorder->runs, NULL));
    iso_checkpoints_wait (recorder->checkpoints);
  }
  return true;
}

IsoProfile *
iso_recorder_record (IsoRecorder *recorder, const IsoLoadOptions *options, GError **error)
{
  const IsoRecipe *recipe = recorder->recipe;
  bool shares_input =
      recorder->listener->streams != ISO_STREAMS_CAPTURED && recipe->command != NULL;
  guint32 number = 0;

  if ((recipe->build != NULL && !build (recorder, error)) || !iso_check_program (recipe, error))
    return NULL;

  IsoInputMark input = iso_input_mark ();

  recorder->runs.command = iso_recipe_describe_target (recipe);

  do {
    g_autoptr (GError) failure = NULL;

    if ((number == 0 || !shares_input || iso_input_rewind (input, &failure)) &&
        record_run (recorder, number, options, &failure))
      continue;
    if (number == 0) {
      g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }
    iso_recorded_runs_drop_from (&recorder->runs, number);
    iso_listener_say (recorder->listener, _ ("Only the earlier runs are kept: %s"),
                      failure->message);
    break;
  } while (++number < (guint32) recipe->runs && recorder->controls->stops == 0);
  return iso_recorded_runs_assemble (&recorder->runs, error);
}

bool
iso_recorder_has_native (const IsoRecorder *recorder)
{
  return recorder->runs.native != NULL;
}

bool
iso_recorder_deliver_native (IsoRecorder *recorder, const char *path, GError **error)
{
  return iso_scratch_deliver (recorder->scratch, recorder->runs.native, path, error);
}

const char *
iso_recorder_keep_scratch (IsoRecorder *recorder)
{
  recorder->keep_scratch =
      recorder->runs.parts.len > 0 || iso_scratch_size (recorder->scratch) >= WORTH_KEEPING_BYTES;
  if (recorder->runs.parts.len > 0) {
    iso_checkpoints_write (recorder->checkpoints,
                           iso_recorded_runs_assemble (&recorder->runs, NULL));
    iso_checkpoints_wait (recorder->checkpoints);
  }
  return recorder->keep_scratch ? recorder->scratch : NULL;
}
