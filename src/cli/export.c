#include "cli/command.h"

#include "base/error.h"

IsoExit
iso_command_export (int argc, char **argv, GError **error)
{
  iso_fail (error, ISO_ERROR_USAGE, "not written yet");
  return ISO_EXIT_USAGE;
}
