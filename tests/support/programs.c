#include "support/programs.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <sys/wait.h>

static char *scratch;

static void
remove_scratch (void)
{
  must_run ("rm", "-rf", scratch);
  g_free (scratch);
}

void
test_init (int *argc, char ***argv)
{
  g_test_init (argc, argv, NULL);
  scratch = g_dir_make_tmp ("isotherm-test-XXXXXX", NULL);
  g_assert_no_errno (g_chdir (scratch));
  atexit (remove_scratch);

  /* perf keeps its build-id cache, and Isotherm its history, under the home folder. */
  g_setenv ("HOME", scratch, TRUE);
  g_unsetenv ("XDG_CACHE_HOME");
  g_unsetenv ("XDG_CONFIG_HOME");
  g_unsetenv ("XDG_DATA_HOME");
  g_unsetenv ("XDG_STATE_HOME");
}

void
write_file (const char *path, const char *text)
{
  g_autofree char *folder = g_path_get_dirname (path);

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  g_assert_true (
      g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL));
}

char *
read_file (const char *path)
{
  g_autoptr (GError) error = NULL;
  char *text = NULL;

  g_file_get_contents (path, &text, NULL, &error);
  g_assert_no_error (error);
  return text;
}

Outcome
run_argv (const char *const *argv)
{
  g_autoptr (GError) error = NULL;
  Outcome outcome = { 0 };
  int status = 0;

  g_spawn_sync (NULL, (char **) argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &outcome.out,
                &outcome.err, &status, &error);
  g_assert_no_error (error);
  outcome.status = WIFEXITED (status) ? WEXITSTATUS (status) : 128 + WTERMSIG (status);
  return outcome;
}

void
outcome_clear (Outcome *outcome)
{
  g_clear_pointer (&outcome->out, g_free);
  g_clear_pointer (&outcome->err, g_free);
}

char *
output_of_argv (const char *const *argv)
{
  g_auto (Outcome) outcome = run_argv (argv);

  if (outcome.status != 0)
    g_error ("%s ended with status %d: %s", argv[0], outcome.status, outcome.err);
  return g_steal_pointer (&outcome.out);
}

json_object *
parse_json (const char *text)
{
  json_object *value = json_tokener_parse (text);

  g_assert_nonnull (value);
  return value;
}

json_object *
json_at (json_object *object, const char *path)
{
  json_object *found = NULL;

  if (object == NULL || json_pointer_get (object, path, &found) != 0)
    g_error ("no %s in %s", path, json_object_to_json_string (object));
  return found;
}

bool
can_record_with_perf (void)
{
  g_auto (Outcome) outcome = run ("env", "perf", "record", "-N", "-B", "--no-bpf-event", "-e",
                                  "cpu-clock", "-o", "probe.data", "true");

  if (outcome.status == 0)
    return true;
  if (g_getenv ("CI") != NULL)
    g_test_fail_printf ("perf can’t record here: %s", outcome.err);
  else
    g_test_skip_printf ("perf can’t record here: %s", g_strdelimit (outcome.err, "\n", ' '));
  return false;
}
