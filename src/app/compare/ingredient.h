#pragma once

#include "import/load.h"
#include "query/source/copies.h"

/* One file that went into what a tab shows. Reference-counted; any thread may use it. */
typedef struct {
  char *path;
  IsoProfile *profile;
  char *stamp; /* of the file that was read */

  GMutex lock;
  IsoSourceCopies *sources;
} IsoIngredient;

/* For a profile that has just been read. */
IsoIngredient *iso_ingredient_new (const char *path, const IsoProfile *profile);
IsoIngredient *iso_ingredient_load (const char *path, const IsoLoadOptions *options, IsoJob *job,
                                    GError **error);
IsoIngredient *iso_ingredient_ref (IsoIngredient *ingredient);
void iso_ingredient_unref (IsoIngredient *ingredient);

/* The file that was read, which for a folder is one inside it; empty for a pipe. */
const char *iso_ingredient_file (const IsoIngredient *ingredient);

/* Whether another file now has that path. */
bool iso_ingredient_is_stale (const IsoIngredient *ingredient);

/* Its sources as they were when first asked for, which should be before the user edits them. That
 * first call reads files. */
const IsoSourceCopies *iso_ingredient_sources (IsoIngredient *ingredient,
                                               const IsoSourceOptions *options);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoIngredient, iso_ingredient_unref)
