#include "cli/kept-sources.h"

#include "cli/output.h"

#include <glib/gi18n.h>

void
iso_say_kept_sources (const IsoProfile *profile, const IsoSourceCopies *copies)
{
  for (IsoFileId file = 1; file < copies->n_files; file++) {
    if (copies->texts[file] != NULL)
      iso_output_say (_ ("keeping the text of %s"), copies->paths[file] != NULL
                                                        ? copies->paths[file]
                                                        : iso_file_path (profile, file));
  }
  for (GStrv problem = copies->problems; *problem != NULL; problem++)
    iso_output_say ("%s", *problem);
}
