#include "import/format.h"

/* Formats with a magic number come first, and the loosest ones last. */
const IsoFormat *const iso_formats[] = {
  NULL,
};
