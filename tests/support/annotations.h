#pragma once

#include "support/programs.h"

/* The JSON of `isotherm-cli annotate` with these arguments; fails the test unless that succeeds. */
#define annotate(...) annotate_argv ((const char *const[]){ __VA_ARGS__, NULL })
json_object *annotate_argv (const char *const *arguments);

/* The entry of "lines" for a file with this last part; NULL if there is none. */
json_object *annotated_line (json_object *annotation, const char *file, int line);

/* These follow a path such as "/lines/0/self", and fail the test if it leads nowhere. */
json_object *json_at (json_object *object, const char *path);
#define number_at(object, path) json_object_get_int64 (json_at (object, path))
#define text_at(object, path) json_object_get_string (json_at (object, path))
#define length_at(object, path) json_object_array_length (json_at (object, path))

#define FOR_EACH_AT(item, object, path)                                                            \
  for (gsize item##_index = 0; item##_index < length_at (object, path); item##_index++)            \
    for (json_object *item = json_object_array_get_idx (json_at (object, path), item##_index);     \
         item != NULL; item = NULL)
