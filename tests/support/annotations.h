#pragma once

#include "support/programs.h"

/* The JSON of `isotherm-cli annotate` with these arguments; fails the test unless that succeeds. */
#define annotate(...) annotate_argv ((const char *const[]){ __VA_ARGS__, NULL })
json_object *annotate_argv (const char *const *arguments);

/* The entry of "lines" for a file with this last part; NULL if there is none. */
json_object *annotated_line (json_object *annotation, const char *file, int line);
