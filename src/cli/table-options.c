#include "cli/table-options.h"

#include "base/error.h"
#include "cli/input.h"

#include <glib/gi18n.h>

bool
iso_table_options_choose (const IsoTableOptions *options, const char *const *formats,
                          gsize text_rows, IsoTableChoice *choice, GError **error)
{
  int format = iso_input_choose_format (options->format, formats, error);
  int sort = format < 0 ? -1
                        : iso_input_choose ("--sort", options->sort,
                                            (const char *const[]){ "self", "total", NULL }, error);

  if (sort < 0)
    return false;
  if (options->limit < 0 && options->limit != G_MININT)
    return iso_fail (error, ISO_ERROR_USAGE, _ ("--limit can’t be negative"));
  *choice = (IsoTableChoice){ format, sort == 1,
                              options->limit >= 0 ? (gsize) options->limit
                              : format == 0       ? text_rows
                                                  : 0 };
  return true;
}

void
iso_table_options_clear (IsoTableOptions *options)
{
  g_free (options->format);
  g_free (options->sort);
}
