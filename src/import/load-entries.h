#pragma once

#include "import/load.h"

/* The command-line entries that fill `options`, for both programs. */
GOptionEntry *iso_load_options_entries (IsoLoadOptions *options);
