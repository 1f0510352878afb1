#include "record/recovery.h"

#include "base/clock.h"
#include "base/text.h"
#include "export/saved.h"
#include "model/runs.h"
#include "record/results.h"
#include "record/run-endings.h"
#include "record/scratch.h"

#include <glib/gstdio.h>
#include <stdatomic.h>
#include <time.h>

#define PROFILE_NAME ISO_SCRATCH_LASTING ".saved"
#define RECIPE_NAME ISO_SCRATCH_LASTING ".ini"
#define FIRST_WAIT G_TIME_SPAN_SECOND
#define INTERVAL (2 * G_TIME_SPAN_SECOND)
#define TIME_PER_WRITING_TIME 50

struct IsoCheckpoints {
  const char *scratch;
  IsoProfile *profile;
  GThread *writer;
  _Atomic gint64 due_at;
};

IsoCheckpoints *
iso_checkpoints_new (const char *scratch, const IsoRecipe *recipe)
{
  IsoCheckpoints *checkpoints = g_new0 (IsoCheckpoints, 1);
  g_autofree char *path = g_build_filename (scratch, RECIPE_NAME, NULL);
  g_autoptr (GKeyFile) file = g_key_file_new ();

  checkpoints->scratch = scratch;
  checkpoints->due_at = g_get_monotonic_time () + FIRST_WAIT;
  iso_recipe_store (recipe, file);
  g_key_file_save_to_file (file, path, NULL);
  return checkpoints;
}

void
iso_checkpoints_wait (IsoCheckpoints *checkpoints)
{
  if (checkpoints->writer != NULL)
    g_thread_join (g_steal_pointer (&checkpoints->writer));
}

void
iso_checkpoints_free (IsoCheckpoints *checkpoints)
{
  iso_checkpoints_wait (checkpoints);
  g_free (checkpoints);
}

bool
iso_checkpoints_are_due (const IsoCheckpoints *checkpoints)
{
  return g_get_monotonic_time () >= checkpoints->due_at;
}

/* A failure is no reason to stop: the recording is whole in memory. */
static gpointer
write_checkpoint (gpointer data)
{
  IsoCheckpoints *checkpoints = data;
  g_autoptr (IsoProfile) profile = g_steal_pointer (&checkpoints->profile);
  g_autofree char *path = g_build_filename (checkpoints->scratch, PROFILE_NAME, NULL);

  iso_save_profile (profile, NULL, path, NULL);
  checkpoints->due_at =
      g_get_monotonic_time () +
      MAX (INTERVAL, iso_read_clock (CLOCK_THREAD_CPUTIME_ID) / 1000 * TIME_PER_WRITING_TIME);
  return NULL;
}

void
iso_checkpoints_write (IsoCheckpoints *checkpoints, IsoProfile *profile)
{
  if (profile == NULL)
    return;
  iso_checkpoints_wait (checkpoints);
  checkpoints->due_at = G_MAXINT64;
  checkpoints->profile = profile;
  checkpoints->writer = g_thread_new ("checkpoint", write_checkpoint, checkpoints);
}

static bool
visit (const char *scratch, IsoLeftoverFunc func, void *context)
{
  g_autofree char *profile = g_build_filename (scratch, PROFILE_NAME, NULL);
  g_autofree char *recipe_path = g_build_filename (scratch, RECIPE_NAME, NULL);
  g_autoptr (GKeyFile) file = g_key_file_new ();

  g_key_file_load_from_file (file, recipe_path, G_KEY_FILE_NONE, NULL);

  g_autoptr (IsoRecipe) recipe = iso_recipe_restore (file);
  IsoLeftover leftover = { scratch, iso_file_size (profile) > 0 ? profile : NULL, recipe };

  return (leftover.profile == NULL && iso_scratch_size (scratch) == 0) || func (&leftover, context);
}

void
iso_recovery_visit (const char *parent, IsoLeftoverFunc func, void *context)
{
  g_autoptr (GPtrArray) paths = iso_list_files (parent, "");

  for (guint i = 0; i < paths->len; i++) {
    int lock = iso_scratch_take_unused (paths->pdata[i]);

    if (lock < 0)
      continue;
    if (visit (paths->pdata[i], func, context))
      iso_scratch_remove (paths->pdata[i]);
    close (lock);
  }
}

IsoProfile *
iso_leftover_load (const IsoLeftover *leftover)
{
  if (leftover->profile != NULL)
    return iso_load (leftover->profile, NULL, NULL, NULL);

  g_autoptr (GPtrArray) paths =
      iso_results_list (leftover->recipe, leftover->scratch, ISO_USUAL_TRACE_STEM, 0);
  g_autoptr (GPtrArray) profiles =
      g_ptr_array_new_with_free_func ((GDestroyNotify) iso_profile_unref);
  g_autoptr (IsoBuilder) builder = iso_builder_new ();
  ISO_AUTO_VECTOR (IsoRunPart) parts = { 0 };

  if (leftover->recipe->tool == ISO_TOOL_CACHEGRIND)
    iso_results_drop_forks (paths);
  for (guint i = 0; i < paths->len; i++) {
    IsoProfile *profile = iso_load (paths->pdata[i], NULL, NULL, NULL);

    if (profile != NULL) {
      g_ptr_array_add (profiles, profile);
      iso_vector_push (&parts, (IsoRunPart){ profile });
    }
  }
  if (parts.len == 0)
    return NULL;
  iso_builder_add_runs (builder, parts.data, parts.len);
  builder->profile->runs.data[0].partial = true;
  iso_run_endings_warn (&(IsoRunEndings){ .recorder_was_killed = true }, leftover->recipe, builder);
  return iso_builder_finish (builder, NULL);
}

char *
iso_leftover_reveal (const IsoLeftover *leftover)
{
  g_autofree char *parent = g_path_get_dirname (leftover->scratch);
  g_autofree char *path =
      g_strdup_printf ("%s/recovered%s%s", parent, strrchr (leftover->scratch, '-'),
                       leftover->profile != NULL ? ".isotherm" : "");
  const char *from = leftover->profile != NULL ? leftover->profile : leftover->scratch;

  g_chmod (from, leftover->profile != NULL ? 0600 : 0700);
  return !g_file_test (path, G_FILE_TEST_EXISTS) && g_rename (from, path) == 0
             ? g_steal_pointer (&path)
             : NULL;
}
