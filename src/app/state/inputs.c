#include "app/state/inputs.h"

#include "app/state/session-finder.h"
#include "query/compare/combination.h"
#include "query/compare/comparison.h"
#include "query/core/memory-check.h"

#include <glib/gi18n.h>

/* In an atomic rc-box. The lock is held while it is carried out, because a cancelled attempt may
 * still be running when the next begins. */
struct IsoInputsPlan {
  GMutex lock;
  IsoInputs inputs;
  char *own_path;
  GStrv process_paths;
  char *added_path;
  char *baseline_path;
  bool baseline_is_optional;
  GStrv source_maps;
};

static void
inherit (IsoInputs *next, const IsoInputs *now, IsoInputsChange change)
{
  IsoInputFile *baseline = change.own_becomes_baseline ? now->own : now->baseline;

  if (change.own_path == NULL && change.own == NULL)
    next->own = iso_input_file_ref (change.baseline_becomes_own ? now->baseline : now->own);
  if (baseline != NULL && change.baseline_path == NULL && !change.without_baseline)
    next->baseline = iso_input_file_ref (baseline);

  /* What was added describes the program as it was when its own file was recorded. */
  for (guint i = 0; next->own == now->own && !change.without_added && i < now->added->len; i++)
    g_ptr_array_add (next->added, iso_input_file_ref (now->added->pdata[i]));
}

IsoInputsPlan *
iso_inputs_plan_new (const IsoInputs *now, IsoInputsChange change)
{
  IsoInputsPlan *plan = g_atomic_rc_box_new0 (IsoInputsPlan);

  g_mutex_init (&plan->lock);
  plan->inputs.added = g_ptr_array_new_with_free_func ((GDestroyNotify) iso_input_file_unref);
  if (change.own != NULL)
    plan->inputs.own = iso_input_file_ref (change.own);
  if (now != NULL)
    inherit (&plan->inputs, now, change);
  plan->own_path = g_strdup (change.own_path);
  plan->process_paths = g_strdupv ((GStrv) change.process_paths);
  if (plan->process_paths == NULL && now != NULL &&
      g_strcmp0 (change.own_path, now->own->path) == 0)
    plan->process_paths = g_strdupv (now->own->processes);
  plan->added_path = g_strdup (change.added_path);
  plan->baseline_path = g_strdup (change.baseline_path);
  plan->baseline_is_optional = change.baseline_is_optional;
  plan->source_maps = iso_source_get_maps ();
  return plan;
}

IsoInputsPlan *
iso_inputs_plan_ref (IsoInputsPlan *plan)
{
  return g_atomic_rc_box_acquire (plan);
}

static void
plan_clear (gpointer data)
{
  IsoInputsPlan *plan = data;

  g_clear_pointer (&plan->inputs.own, iso_input_file_unref);
  g_clear_pointer (&plan->inputs.baseline, iso_input_file_unref);
  g_ptr_array_unref (plan->inputs.added);
  g_free (plan->own_path);
  g_strfreev (plan->process_paths);
  g_free (plan->added_path);
  g_free (plan->baseline_path);
  g_strfreev (plan->source_maps);
  g_mutex_clear (&plan->lock);
}

void
iso_inputs_plan_unref (IsoInputsPlan *plan)
{
  g_atomic_rc_box_release_full (plan, plan_clear);
}

const IsoInputs *
iso_inputs_plan_get_inputs (const IsoInputsPlan *plan)
{
  return &plan->inputs;
}

/* Does nothing if there is no path, and forgets the path once it has been read. */
static bool
read_into (IsoInputFile **place, char **path, GStrv processes, const IsoLoadOptions *options,
           IsoJob *job, GError **error)
{
  if (*path == NULL)
    return true;
  *place = iso_input_file_load (*path, (const char *const *) processes, options, job, error);
  if (*place != NULL)
    g_clear_pointer (path, g_free);
  return *place != NULL;
}

/* A joined profile is a copy of its parts. */
static bool
has_memory_to_join (const IsoProfile *one, const IsoProfile *other, GError **error)
{
  if (iso_check_memory_for_analysis (one, error) && iso_check_memory_for_analysis (other, error))
    return true;
  g_prefix_error_literal (error, _ ("the profiles can’t be put together: "));
  return false;
}

static IsoProfile *
join (const IsoInputs *inputs, const IsoSourceOptions *sources, GError **error)
{
  IsoProfile *profile = iso_profile_ref (inputs->own->profile);

  for (guint i = 0; profile != NULL && i < inputs->added->len; i++) {
    g_autoptr (IsoProfile) base = profile;
    const IsoProfile *added = ((IsoInputFile *) inputs->added->pdata[i])->profile;

    profile =
        has_memory_to_join (base, added, error) ? iso_profile_combine (base, added, error) : NULL;
  }
  if (profile == NULL || inputs->baseline == NULL)
    return profile;

  g_autoptr (IsoProfile) after = profile;

  if (!has_memory_to_join (inputs->baseline->profile, after, error))
    return NULL;
  return iso_profile_compare (inputs->baseline->profile, after,
                              iso_input_file_sources (inputs->baseline, sources), error);
}

IsoProfile *
iso_inputs_plan_carry_out (IsoInputsPlan *plan, const IsoLoadOptions *options, IsoJob *job,
                           GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&plan->lock);
  IsoSourceOptions sources = { plan->source_maps, options->sysroot, options->debug_dirs };
  IsoInputFile *added = NULL;

  if (!read_into (&plan->inputs.own, &plan->own_path, plan->process_paths, options, job, error) ||
      (!read_into (&plan->inputs.baseline, &plan->baseline_path, NULL, options, job,
                   plan->baseline_is_optional ? NULL : error) &&
       !plan->baseline_is_optional) ||
      !read_into (&added, &plan->added_path, NULL, options, job, error))
    return NULL;
  if (added != NULL)
    g_ptr_array_add (plan->inputs.added, added);
  IsoProfile *profile = join (&plan->inputs, &sources, plan->baseline_is_optional ? NULL : error);

  if (profile != NULL || !plan->baseline_is_optional)
    return profile;
  g_clear_pointer (&plan->inputs.baseline, iso_input_file_unref);
  return join (&plan->inputs, &sources, error);
}
