#pragma once

#include "export/json.h"

/* Starts GLib's test framework, and moves to an empty folder that is removed at the end. */
void test_init (int *argc, char ***argv);

/* Writes a file, making its folders. */
void write_file (const char *path, const char *text);
char *read_file (const char *path);

/* A file under tests/. The string lasts as long as the test. */
#define test_file(...) g_test_get_filename (G_TEST_DIST, __VA_ARGS__, NULL)

typedef struct {
  int status; /* the exit status, or 128 plus the signal */
  char *out;
  char *err;
} Outcome;

Outcome run_argv (const char *const *argv);
void outcome_clear (Outcome *outcome);

/* Standard output; fails the test unless the program succeeds. */
char *output_of_argv (const char *const *argv);

#define run(...) run_argv ((const char *const[]){ __VA_ARGS__, NULL })
#define output_of(...) output_of_argv ((const char *const[]){ __VA_ARGS__, NULL })
#define must_run(...) g_free (output_of (__VA_ARGS__))
#define CLI g_getenv ("ISOTHERM_CLI")

/* Fails the test unless the text is JSON. */
json_object *parse_json (const char *text);

/* These follow a path such as "/lines/0/self", and fail the test if it leads nowhere. */
json_object *json_at (json_object *object, const char *path);
#define number_at(object, path) json_object_get_int64 (json_at (object, path))
#define text_at(object, path) json_object_get_string (json_at (object, path))
#define length_at(object, path) json_object_array_length (json_at (object, path))

#define FOR_EACH_AT(item, object, path)                                                            \
  for (gsize item##_index = 0; item##_index < length_at (object, path); item##_index++)            \
    for (json_object *item = json_object_array_get_idx (json_at (object, path), item##_index);     \
         item != NULL; item = NULL)

/* Fails the test, showing both, unless the text holds the part. */
#define assert_contains(text, part)                                                                \
  g_assert_cmpstr (strstr ((text), (part)) != NULL ? (part) : (text), ==, (part))

/* Where the kernel forbids `perf record`, skips the test with the reason and returns false. In CI,
 * that fails the test. */
bool can_record_with_perf (void);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Outcome, outcome_clear)
