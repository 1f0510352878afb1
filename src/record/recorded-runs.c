#include "record/recorded-runs.h"

#include "base/error.h"
#include "base/proc.h"
#include "base/sandbox.h"
#include "base/words.h"
#include "query/compare/variables.h"
#include "record/results.h"

#include <glib/gi18n.h>

typedef struct {
  const IsoRecordedRuns *runs;
  IsoRunEndings endings;
} Notes;

/* Cachegrind names no binaries, so only the command can lead to the program, from wherever the
 * recording is kept. */
static char *
describe_program (const IsoRecipe *recipe)
{
  g_auto (GStrv) words = g_strdupv (recipe->command);

  if (recipe->tool == ISO_TOOL_CACHEGRIND && strchr (words[0], '/') != NULL) {
    g_autofree char *folder =
        g_canonicalize_filename (recipe->folder != NULL ? recipe->folder : ".", NULL);
    g_autofree char *typed = words[0];

    words[0] = g_canonicalize_filename (typed, folder);
  }
  return iso_quote_words ((const char *const *) words);
}

char *
iso_recipe_describe_target (const IsoRecipe *recipe)
{
  g_auto (IsoIds) pids = iso_recipe_pids (recipe);

  if (recipe->command != NULL)
    return describe_program (recipe);
  if (recipe->all)
    return g_strdup (_ ("All processes"));
  return pids.len == 1 && !iso_is_sandboxed () ? iso_process_arguments ((int) pids.data[0]) : NULL;
}

/* A sandbox doesn't know the host's process ids. */
static GPid
program_of (const IsoExecution *run)
{
  return iso_is_sandboxed () ? 0 : run->program;
}

/* perf's own --no-inherit would leave out the program's threads as well. */
IsoRunPart
iso_execution_make_part (const IsoExecution *run, IsoProfile *profile, guint32 number)
{
  IsoRunPart part = { profile, number, .last = (IsoTime) (run->recipe->keep_last * 1e9) };

  if (run->recipe->no_children && run->recipe->tool == ISO_TOOL_PERF) {
    part.pids = iso_recipe_pids (run->recipe);
    if (program_of (run) != 0)
      iso_vector_push (&part.pids, program_of (run));
  }
  return part;
}

static bool
fail_without_result (const IsoRecipe *recipe, const IsoExecution *run, GError **error)
{
  g_autofree char *status =
      iso_describe_status (run->perf_status != 0 ? run->perf_status : run->report.status);

  if (run->end == ISO_ENDED_BY_USER)
    return iso_fail (error, ISO_ERROR_FAILED, _ ("stopped before anything was recorded"));
  if (recipe->tool == ISO_TOOL_OPENCV)
    return iso_fail (error, ISO_ERROR_FAILED,
                     _ ("the program ended with %s and wrote no trace: it must use an OpenCV that "
                        "was built with CV_TRACE"),
                     status);
  return iso_fail (error, ISO_ERROR_FAILED,
                   _ ("%s ended with %s and recorded nothing; its own message says why"),
                   iso_tool_names[recipe->tool], status);
}

static bool
read_files (IsoRecordedRuns *runs, const IsoExecution *run, guint32 number,
            const IsoLoadOptions *options, GError **error)
{
  const IsoRecipe *recipe = runs->recipe;
  g_autoptr (GPtrArray) paths =
      iso_results_list (recipe, run->scratch, runs->stem, program_of (run));

  if (!iso_results_check_room (run->scratch, error))
    return false;
  if (recipe->tool == ISO_TOOL_CACHEGRIND)
    runs->endings.forks_dropped |= iso_results_drop_forks (paths) && !recipe->no_children;
  if (paths->len == 0)
    return fail_without_result (recipe, run, error);
  for (guint i = 0; i < paths->len; i++) {
    IsoProfile *profile = iso_load (paths->pdata[i], options, NULL, error);

    if (profile == NULL)
      return false;
    iso_vector_push (&runs->parts, iso_execution_make_part (run, profile, number));
  }
  if (recipe->runs == 1 && paths->len == 1 && recipe->keep_last == 0)
    runs->native = g_strdup (paths->pdata[0]);
  return true;
}

/* Under Valgrind they would be Valgrind's, and a perf that starts the program adds its own. */
static void
note_usage (const IsoExecution *run, IsoRun *usage)
{
  if (run->invocation == NULL || run->perf == ISO_PERF_INVOKED || iso_is_sandboxed () ||
      iso_recipe_uses_valgrind (run->recipe) || run->recipe->tool == ISO_TOOL_HEAP ||
      run->end != ISO_ENDED_BY_ITSELF || run->interrupted || iso_recipe_starts_late (run->recipe))
    return;
  usage->elapsed = run->report.elapsed;
  if (run->outlived || run->recipe->no_children)
    return;
  usage->cpu_time = run->report.cpu_time;
  if (run->report.peak_memory > 0)
    usage->peak_memory = run->report.peak_memory;
}

bool
iso_recorded_runs_add (IsoRecordedRuns *runs, IsoExecution *run, guint32 number,
                       const IsoLoadOptions *options, GError **error)
{
  const IsoRecipe *recipe = runs->recipe;
  gsize first = runs->parts.len;

  if (run->follower != NULL && run->streamed == NULL)
    return fail_without_result (recipe, run, error);
  if (run->streamed != NULL)
    iso_vector_push (&runs->parts,
                     iso_execution_make_part (run, g_steal_pointer (&run->streamed), number));
  else if (!read_files (runs, run, number, options, error))
    return false;

  /* Nobody else looks at the runs of these profiles any more. */
  IsoRun *kept = &runs->parts.data[first].profile->runs.data[0];
  guint n_uncounted = iso_recipe_uses_valgrind (recipe) ? iso_results_count_uncounted (run) : 0;

  note_usage (run, kept);
  kept->partial = run->end != ISO_ENDED_BY_ITSELF || run->invocation == NULL || n_uncounted > 0 ||
                  recipe->keep_last > 0 || run->interrupted ||
                  (run->outlived && !recipe->no_children);
  iso_run_endings_add (&runs->endings, run);
  runs->endings.n_uncounted += n_uncounted;
  runs->endings.program_unseen |=
      recipe->no_children && recipe->pids == NULL && program_of (run) == 0;
  return true;
}

void
iso_recorded_runs_drop_from (IsoRecordedRuns *runs, guint32 number)
{
  while (runs->parts.len > 0 && iso_vector_last (&runs->parts).run >= number) {
    IsoRunPart *part = &runs->parts.data[--runs->parts.len];

    iso_profile_unref (part->profile);
    iso_vector_free (&part->pids);
  }
}

static void
add_notes (IsoBuilder *builder, const void *context)
{
  const Notes *notes = context;
  const IsoRecordedRuns *runs = notes->runs;
  IsoProfile *profile = builder->profile;
  IsoStringId command = iso_builder_string (builder, runs->command);

  g_autofree char *variables =
      iso_summarise_variables ((const char *const *) runs->recipe->environment);

  iso_builder_add_fact (builder, ISO_FACT_VARIABLES, variables);
  iso_pace_note (&runs->pace, profile);
  profile->runs.data[0].partial |= notes->endings.recorder_was_killed && runs->parts.len == 0;
  iso_run_endings_warn (&notes->endings, runs->recipe, builder);
  iso_collecting_warn (&runs->collecting, builder);
  for (IsoRunId id = 0; command != 0 && id < profile->runs.len; id++)
    profile->command = profile->runs.data[id].command = command;
}

IsoProfile *
iso_recorded_runs_assemble (const IsoRecordedRuns *runs, GError **error)
{
  return iso_profile_of_runs (runs->parts.data, runs->parts.len, add_notes,
                              &(Notes){ runs, runs->endings }, error);
}

IsoProfile *
iso_recorded_runs_make_checkpoint (const IsoRecordedRuns *runs, const IsoRunPart *unfinished)
{
  Notes notes = { runs, runs->endings };

  notes.endings.recorder_was_killed = true;
  return unfinished != NULL
             ? iso_profile_of_runs (unfinished, 1, add_notes, &notes, NULL)
             : iso_profile_of_runs (runs->parts.data, runs->parts.len, add_notes, &notes, NULL);
}

IsoProfile *
iso_recorded_runs_make_snapshot (const IsoRecordedRuns *runs, IsoRunPart unfinished)
{
  if (unfinished.pids.len == 0 && unfinished.last == 0)
    return iso_profile_ref (unfinished.profile);
  unfinished.keeps_ids = true;
  return iso_profile_of_runs (&unfinished, 1, add_notes, &(Notes){ runs }, NULL);
}

void
iso_recorded_runs_clear (IsoRecordedRuns *runs)
{
  iso_recorded_runs_drop_from (runs, 0);
  iso_vector_free (&runs->parts);
  iso_collecting_clear (&runs->collecting);
  g_free (runs->stem);
  g_free (runs->command);
  g_free (runs->native);
}
