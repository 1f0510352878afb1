#include "export/request.h"

#include "base/error.h"
#include "query/core/memory-check.h"

#include <glib/gi18n.h>

bool
iso_export_check_size (guint64 size, GError **error)
{
  /* GLib rounds its strings and arrays up to a power of two. */
  if (size <= ISO_MAX_EXPORT_BYTES)
    return iso_check_memory ((guint64) 1 << g_bit_storage (size), error);
  return iso_fail (error, ISO_ERROR_LIMIT,
                   _ ("the export would be larger than the limit of %d GiB; select less, or save "
                      "the profile as .isotherm, which repeats nothing"),
                   (int) (ISO_MAX_EXPORT_BYTES >> 30));
}
