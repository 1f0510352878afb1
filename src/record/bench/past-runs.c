#include "record/bench/past-runs.h"

#include "base/error.h"
#include "base/words.h"
#include "query/compare/variables.h"
#include "record/kept-build.h"
#include "record/run-history.h"

#include <glib/gi18n.h>
#include <math.h>

static IsoRecipe *
recipe_of (const IsoPastRun *run, GError **error)
{
  if (run == NULL) {
    iso_fail (error, ISO_ERROR_FAILED,
              _ ("Only runs in the history have a copy of their program. Time other programs with "
                 "“isotherm-cli bench”."));
    return NULL;
  }

  IsoRecipe *recipe = iso_kept_build_recipe (run->recipe, run->build, error);

  if (recipe == NULL)
    g_prefix_error (error, _ ("Run %u can’t run from a copy: "), (guint) run->number);
  return recipe;
}

static void
add_warning (IsoBenchResult *result, const char *warning)
{
  guint n = g_strv_length (result->warnings);

  result->warnings = g_renew (char *, result->warnings, n + 2);
  result->warnings[n] = g_strdup (warning);
  result->warnings[n + 1] = NULL;
}

static char *
name_copy (const IsoPastRun *run)
{
  g_autofree char *command = iso_quote_words ((const char *const *) run->recipe->command);

  return g_strdup_printf (_ ("%s, as copied for run %u"), command, (guint) run->number);
}

IsoBenchResult *
iso_bench_past_runs (IsoBench bench, const char *before_path, const char *after_path,
                     GError **error)
{
  g_autoptr (GPtrArray) history = iso_run_history_list ();
  const IsoPastRun *before = iso_run_history_find (history, before_path),
                   *after = iso_run_history_find (history, after_path);
  g_autoptr (IsoRecipe) earlier = recipe_of (before, error);
  g_autoptr (IsoRecipe) later = earlier != NULL ? recipe_of (after, error) : NULL;

  if (later == NULL)
    return NULL;

  g_autofree char *earlier_name = name_copy (before), *later_name = name_copy (after);

  g_autofree char *variables =
      iso_describe_environment_change (before->recipe->environment, after->recipe->environment);

  bool same_arguments = g_strv_equal ((const char *const *) before->recipe->command + 1,
                                      (const char *const *) after->recipe->command + 1);

  if (same_arguments && variables == NULL && iso_kept_builds_equal (before->build, after->build)) {
    iso_fail (error, ISO_ERROR_FAILED,
              _ ("the two builds are the same, byte for byte, and both would read your files as "
                 "they are now; to time an edited script or input, keep both versions and give "
                 "them to “isotherm-cli bench”"));
    return NULL;
  }
  bench.difference = variables;
  bench.recipes[ISO_BEFORE] = earlier;
  bench.recipes[ISO_AFTER] = later;
  bench.names[ISO_BEFORE] = earlier_name;
  bench.names[ISO_AFTER] = later_name;

  bench.limits = (IsoRiseLimits){ INFINITY, INFINITY };

  IsoBenchResult *result = iso_bench_run (&bench, error);

  if (result != NULL && !same_arguments)
    add_warning (result, _ ("The arguments differ."));
  return result;
}
