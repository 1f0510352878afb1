#include "record/run-endings.h"

#include "query/compare/differences.h"

#include <glib/gi18n.h>
#include <sys/wait.h>

void
iso_run_endings_add (IsoRunEndings *endings, const IsoExecution *run)
{
  if (run->end != ISO_ENDED_BY_ITSELF)
    endings->end = run->end;
  else if (run->report.status != 0)
    endings->status = run->report.status;
  if (run->perf_status != 0)
    endings->perf_status = run->perf_status;
  endings->killed |= run->killed;
  endings->outlived |= run->outlived && !run->recipe->no_children;
}

static void
warn_of_end (const IsoRunEndings *endings, const IsoRecipe *recipe, IsoBuilder *builder)
{
  g_autofree char *number =
      g_strdup_printf ("%d", WIFSIGNALED (endings->status) ? 128 + WTERMSIG (endings->status)
                                                           : WEXITSTATUS (endings->status));
  g_autofree char *status = iso_describe_status (endings->status);
  g_autofree char *perf_status = iso_describe_status (endings->perf_status);

  if (endings->status != 0)
    iso_builder_add_problem (builder, -1, NULL,
                             _ ("the program ended with %s, so it may not have done all its work"),
                             status);
  if (endings->end == ISO_ENDED_BY_ITSELF && !iso_recipe_attaches (recipe) &&
      !endings->recorder_was_killed)
    iso_builder_add_fact (builder, ISO_FACT_STATUS, number);
  if (endings->perf_status != 0)
    iso_builder_add_problem (builder, -1, NULL,
                             _ ("perf ended with %s, so the rest of the run is missing"),
                             perf_status);
  if (endings->end == ISO_ENDED_BY_SIZE)
    iso_builder_add_problem (builder, -1, _ ("raise the limit, or lower the frequency"), "%s",
                             _ ("the recording reached its size limit before the program ended"));
  else if (endings->end != ISO_ENDED_BY_ITSELF && !iso_recipe_attaches (recipe))
    iso_builder_add_problem (builder, -1, NULL, "%s",
                             _ ("the recording was stopped before the program ended"));
  if (recipe->tool == ISO_TOOL_HEAP &&
      (endings->end != ISO_ENDED_BY_ITSELF || endings->status != 0))
    iso_builder_add_problem (
        builder, -1, NULL, "%s",
        _ ("the program didn’t finish, so what is called leaked may have been freed later"));
  if (endings->killed)
    iso_builder_add_problem (builder, -1, NULL, "%s",
                             _ ("the program didn’t end when it was asked to, and was killed"));
  if (endings->recorder_was_killed)
    iso_builder_add_problem (builder, -1, NULL, "%s",
                             _ ("Isotherm ended while it was recording, and this is what it had "
                                "saved by then"));
}

void
iso_run_endings_warn (const IsoRunEndings *endings, const IsoRecipe *recipe, IsoBuilder *builder)
{
  warn_of_end (endings, recipe, builder);
  if (endings->program_unseen)
    iso_builder_add_problem (builder, -1, _ ("select the program’s threads instead"), "%s",
                             _ ("child processes are included, because the program’s id couldn’t "
                                "be seen"));
  if (endings->forks_dropped)
    iso_builder_add_problem (builder, -1, _ ("record with Callgrind"), "%s",
                             _ ("children that forked without starting another program are left "
                                "out, because Cachegrind can’t tell their costs from their "
                                "parent’s"));
  if (endings->n_uncounted > 0)
    iso_builder_add_problem (
        builder, -1, _ ("end processes with SIGTERM and not SIGKILL, or record with perf"),
        ngettext (
            "%u process was killed before Valgrind wrote its counts, so its costs are missing",
            "%u processes were killed before Valgrind wrote their counts, so their costs are "
            "missing",
            endings->n_uncounted),
        endings->n_uncounted);
  if (endings->outlived)
    iso_builder_add_problem (builder, -1, _ ("have it wait for them"), "%s",
                             _ ("the program ended before processes that it started, so their "
                                "costs are incomplete"));
}

void
iso_execution_say_end (const IsoExecution *run)
{
  g_autofree char *status = iso_describe_status (run->report.status);

  if (run->end == ISO_ENDED_BY_USER)
    iso_listener_say (run->listener, "%s", _ ("Stopped."));
  else if (run->end == ISO_ENDED_BY_TIME)
    iso_listener_say (run->listener, "%s", _ ("Stopped at the time limit."));
  else if (run->end == ISO_ENDED_BY_SIZE)
    iso_listener_say (run->listener, "%s", _ ("Stopped at the size limit."));
  else if (run->invocation != NULL)
    iso_listener_say (run->listener, _ ("Ended with %s."), status);
  else if (run->perf_status == 0)
    iso_listener_say (run->listener, "%s", _ ("The process has ended."));
}
