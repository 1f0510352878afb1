#include "import/load-entries.h"

#include <glib/gi18n.h>

GOptionEntry *
iso_load_options_entries (IsoLoadOptions *options)
{
  const GOptionEntry entries[] = {
    { "sysroot", 0, 0, G_OPTION_ARG_FILENAME, &options->sysroot,
      N_ ("Look for binaries under this folder"), N_ ("DIR") },
    { "debug-dir", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->debug_dirs,
      N_ ("Look for debug files in this folder"), N_ ("DIR") },
    { "kallsyms", 0, 0, G_OPTION_ARG_FILENAME, &options->kallsyms,
      N_ ("The recorded kernel’s symbols"), N_ ("FILE") },
    { "executable", 0, 0, G_OPTION_ARG_FILENAME, &options->executable,
      N_ ("The program that wrote a gmon.out"), N_ ("FILE") },
    G_OPTION_ENTRY_NULL,
  };

  return g_memdup2 (entries, sizeof entries);
}
