#include "record/readiness.h"
#include "record/run-history.h"
#include "record/scratch.h"
#include "support/profiles.h"
#include "support/programs.h"

#include <glib/gstdio.h>

static char *
add_run (const char *program)
{
  g_autoptr (IsoProfile) profile = profile_from_text ("main 10\n");
  g_autoptr (IsoRecipe) recipe = iso_recipe_new ();
  g_autoptr (GError) error = NULL;

  recipe->command = g_strsplit (program, " ", -1);

  char *path = iso_run_history_add (profile, recipe, NULL, &error);

  g_assert_no_error (error);
  return path;
}

/* The entries' numbers, with a star for a pin. */
static void
assert_entries (const char *expected)
{
  g_autoptr (GPtrArray) history = iso_run_history_list ();
  g_autoptr (GString) numbers = g_string_new (NULL);

  for (guint i = 0; i < history->len; i++) {
    const IsoPastRun *run = history->pdata[i];

    g_string_append_printf (numbers, "%s%d%s", i > 0 ? " " : "", (int) run->number,
                            run->pinned ? "*" : "");
  }
  g_assert_cmpstr (numbers->str, ==, expected);
}

static void
test_each_program_has_one_pin (void)
{
  g_autofree char *first = add_run ("./a 1"), *other = add_run ("./b"), *second = add_run ("./a 2");

  g_assert_true (iso_run_history_pin (first, true, NULL));
  g_assert_true (iso_run_history_pin (other, true, NULL));
  assert_entries ("3 2* 1*");
  g_assert_true (iso_run_history_pin (second, true, NULL));
  assert_entries ("3* 2* 1");
  iso_run_history_clear ();
  assert_entries ("");
}

static void
test_a_wrapper_is_not_the_program (void)
{
  static const char *const commands[] = { "taskset -c 0,2-3 ./a", "nice -n 5 ./b",
                                          "sh -c cd x&&N=1 ./a<in" };

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++) {
    g_autofree char *path = add_run (commands[i]);

    g_assert_true (iso_run_history_pin (path, true, NULL));
  }
  assert_entries ("3* 2* 1");
  iso_run_history_clear ();
}

static void
test_the_oldest_go_and_pinned_ones_last (void)
{
  g_autofree char *first = add_run ("a");

  g_assert_true (iso_run_history_pin (first, true, NULL));
  for (int i = 0; i < ISO_HISTORY_MAX_ENTRIES; i++)
    g_free (add_run ("a"));

  g_autoptr (GPtrArray) full = iso_run_history_list ();

  g_assert_cmpuint (full->len, ==, ISO_HISTORY_MAX_ENTRIES);
  iso_run_history_trim (3, G_MAXUINT64);
  assert_entries ("51 50 1*");
  iso_run_history_trim (3, iso_file_size (first) * 5 / 2);
  assert_entries ("51 1*");
  iso_run_history_trim (3, 0);
  assert_entries ("51");
  iso_run_history_clear ();
}

static void
test_it_is_private_and_clearing_leaves_only_what_is_in_use (void)
{
  g_free (add_run ("a"));

  g_autofree char *folder = iso_run_history_folder (NULL);
  int held = -1, dropped = -1;
  g_autofree char *in_use = iso_scratch_new (folder, &held, NULL);
  g_autofree char *abandoned = iso_scratch_new (folder, &dropped, NULL);
  g_autofree char *leftover = g_build_filename (abandoned, "perf.data", NULL);
  GStatBuf status;

  write_file (leftover, "stack memory");
  close (dropped);
  iso_run_history_clear ();

  g_autoptr (GPtrArray) left = iso_list_files (folder, "");

  g_assert_cmpuint (left->len, ==, 1);
  g_assert_cmpstr (left->pdata[0], ==, in_use);
  g_assert_no_errno (g_stat (folder, &status));
  g_assert_cmpint (status.st_mode & 077, ==, 0);
  close (held);
}

static void
test_a_recipe_comes_back_as_it_was (void)
{
  g_autoptr (IsoRecipe) recipe = iso_recipe_new ();
  g_autoptr (GKeyFile) written = g_key_file_new (), read = g_key_file_new ();

  recipe->tool = ISO_TOOL_OPENCV;
  recipe->command = g_strsplit ("./a| b;c||line\nbreak\\", "|", -1);
  recipe->build = g_strdup ("make -j2");
  recipe->duration = 0.25;
  recipe->trace_children = G_MAXINT;
  recipe->off_cpu = true;
  iso_recipe_store (recipe, written);

  g_autofree char *text = g_key_file_to_data (written, NULL, NULL);

  g_assert_true (g_key_file_load_from_data (read, text, -1, G_KEY_FILE_NONE, NULL));

  g_autoptr (IsoRecipe) back = iso_recipe_restore (read);

  g_assert_cmpint (back->tool, ==, ISO_TOOL_OPENCV);
  g_assert_cmpstrv (back->command, recipe->command);
  g_assert_cmpstr (back->build, ==, "make -j2");
  g_assert_cmpfloat (back->duration, ==, 0.25);
  g_assert_cmpint (back->trace_children, ==, G_MAXINT);
  g_assert_true (back->off_cpu);
  g_assert_cmpint (back->frequency, ==, recipe->frequency);
}

static void
test_a_refusal_of_perf_gets_its_cure (void)
{
  g_autofree char *paranoid = iso_explain_perf_refusal (3),
                  *contained = iso_explain_perf_refusal (2);

  assert_contains (paranoid, "sudo sysctl kernel.perf_event_paranoid=2");
  assert_contains (contained, "--cap-add PERFMON");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/run-history/each-program-has-one-pin", test_each_program_has_one_pin);
  g_test_add_func ("/run-history/the-oldest-go-and-pinned-ones-last",
                   test_the_oldest_go_and_pinned_ones_last);
  g_test_add_func ("/run-history/it-is-private-and-clearing-leaves-only-what-is-in-use",
                   test_it_is_private_and_clearing_leaves_only_what_is_in_use);
  g_test_add_func ("/run-history/a-recipe-comes-back-as-it-was",
                   test_a_recipe_comes_back_as_it_was);
  g_test_add_func ("/run-history/a-refusal-of-perf-gets-its-cure",
                   test_a_refusal_of_perf_gets_its_cure);
  g_test_add_func ("/run-history/a-wrapper-is-not-the-program", test_a_wrapper_is_not_the_program);
  return g_test_run ();
}
