#pragma once

#include "import/format.h"
#include "native/binary.h"

/* The program that wrote a gmon.out: the one that the options name, or else the only one in its
 * folder that fits. Without one, the error is ISO_ERROR_NEEDS_INPUT.
 *
 * The file holds no name and no build-id. A program fits if its code ends where the histogram does,
 * and every call leads into one of its functions. */
IsoBinary *iso_gmon_find_program (const IsoImport *import, GBytes *contents,
                                  const IsoSearch *search, GError **error);
