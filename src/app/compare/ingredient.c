#include "app/compare/ingredient.h"

#include <glib/gstdio.h>
#include <stdint.h>

/* NULL unless it is a file with something in it. */
static char *
stamp_of (const char *path)
{
  GStatBuf status;

  if (g_stat (path, &status) != 0 || !S_ISREG (status.st_mode) || status.st_size == 0)
    return NULL;
  return g_strdup_printf ("%jd %jd.%ld", (intmax_t) status.st_size,
                          (intmax_t) status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

IsoIngredient *
iso_ingredient_new (const char *path, const IsoProfile *profile)
{
  IsoIngredient *ingredient = g_atomic_rc_box_new0 (IsoIngredient);

  ingredient->path = g_strdup (path);
  ingredient->profile = iso_profile_ref (profile);
  ingredient->stamp = stamp_of (iso_ingredient_file (ingredient));
  g_mutex_init (&ingredient->lock);
  return ingredient;
}

IsoIngredient *
iso_ingredient_load (const char *path, const IsoLoadOptions *options, IsoJob *job, GError **error)
{
  g_autoptr (IsoProfile) profile = iso_load (path, options, job, error);

  return profile != NULL ? iso_ingredient_new (path, profile) : NULL;
}

IsoIngredient *
iso_ingredient_ref (IsoIngredient *ingredient)
{
  return g_atomic_rc_box_acquire (ingredient);
}

static void
clear_ingredient (gpointer data)
{
  IsoIngredient *ingredient = data;

  g_clear_pointer (&ingredient->sources, iso_source_copies_free);
  g_mutex_clear (&ingredient->lock);
  iso_profile_unref (ingredient->profile);
  g_free (ingredient->stamp);
  g_free (ingredient->path);
}

void
iso_ingredient_unref (IsoIngredient *ingredient)
{
  g_atomic_rc_box_release_full (ingredient, clear_ingredient);
}

const char *
iso_ingredient_file (const IsoIngredient *ingredient)
{
  return iso_profile_string (ingredient->profile, ingredient->profile->path);
}

bool
iso_ingredient_is_stale (const IsoIngredient *ingredient)
{
  g_autofree char *stamp = stamp_of (iso_ingredient_file (ingredient));

  return stamp != NULL && g_strcmp0 (stamp, ingredient->stamp) != 0;
}

const IsoSourceCopies *
iso_ingredient_sources (IsoIngredient *ingredient, const IsoSourceOptions *options)
{
  g_mutex_lock (&ingredient->lock);
  if (ingredient->sources == NULL)
    ingredient->sources = iso_source_copies_new (ingredient->profile, options, NULL);
  g_mutex_unlock (&ingredient->lock);
  return ingredient->sources;
}
