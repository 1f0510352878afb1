#pragma once

#include "model/profile.h"
#include "native/binary.h"
#include "query/source/source-text.h"

#include <gio/gio.h>

/* Any field may be NULL. */
typedef struct {
  GStrv maps; /* each "OLD=NEW"; a later one is tried first */
  char *sysroot;
  GStrv debug_dirs;
  gboolean trusting; /* accepts every file that is only doubtful */
} IsoSourceOptions;

/* Finds the sources and binaries of one profile, and tells whether they are still the recorded
 * ones. A text that was once found to be so is kept, whatever happens to its file.
 *
 * It is reference-counted, and any thread may use it. Finding reads files, and may block. */
typedef struct IsoSourceFinder IsoSourceFinder;

/* Copies the options, which may be NULL. */
IsoSourceFinder *iso_source_finder_new (const IsoProfile *profile, const IsoSourceOptions *options);
IsoSourceFinder *iso_source_finder_ref (IsoSourceFinder *finder);
void iso_source_finder_unref (IsoSourceFinder *finder);

/* The file as it was when `function` was built. Never NULL. */
IsoSourceText *iso_source_finder_find (IsoSourceFinder *finder, IsoFunctionId function,
                                       IsoFileId file, GCancellable *cancellable);

/* The same without asking a debuginfod server. */
IsoSourceText *iso_source_finder_find_here (IsoSourceFinder *finder, IsoFunctionId function,
                                            IsoFileId file);

/* The absolute path of the file on this machine, whatever it holds now; NULL if there is none. */
char *iso_source_finder_locate (IsoSourceFinder *finder, IsoFunctionId function, IsoFileId file);

/* What became of the search for a module's binary. */
typedef struct {
  IsoFound found;
  IsoBinary *binary; /* only if it is the same; it needs the finder to live */
  gint64 written;    /* its iso_file_time () from before it was examined */
  char *token;
  char *problem; /* unless it is the same, a sentence that names the file and the cause */
} IsoFoundBinary;

IsoFoundBinary iso_source_finder_find_binary (IsoSourceFinder *finder, IsoModuleId module);
void iso_found_binary_clear (IsoFoundBinary *found);

/* Takes the user's word for something doubtful: a text's MD5, or a binary's token. So it holds only
 * while the file stays as it is now. */
void iso_source_finder_accept (IsoSourceFinder *finder, const char *token);

void iso_source_finder_set_maps (IsoSourceFinder *finder, const char *const *maps);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoFoundBinary, iso_found_binary_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoSourceFinder, iso_source_finder_unref)
