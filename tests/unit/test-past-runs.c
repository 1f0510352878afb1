/* What the history offers beyond its list: each step's change, and copies of the programs. */

#include "record/bench/past-runs.h"
#include "record/bench/timed-run.h"
#include "record/kept-build.h"
#include "record/run-series.h"
#include "record/scratch.h"
#include "support/profiles.h"
#include "support/programs.h"

#include <glib/gstdio.h>

static char *
add_run (const char *program, const char *costs)
{
  g_autoptr (IsoProfile) profile = profile_from_text (costs);
  g_autoptr (IsoRecipe) recipe = iso_recipe_new ();

  recipe->command = g_strsplit (program, " ", -1);
  recipe->folder = g_get_current_dir ();
  return iso_run_history_add (profile, recipe, NULL, NULL);
}

static void
test_a_regression_after_gains_is_a_regression (void)
{
  g_free (add_run ("a", "f 7200\n"));
  g_free (add_run ("a", "f 3000\n"));

  g_autofree char *third = add_run ("a", "f 1000\n");
  g_autoptr (IsoRunSeries) earlier = iso_run_series_new (third, NULL);

  g_free (add_run ("other", "f 5\n"));

  g_autofree char *last = add_run ("a", "f 3600\n");
  g_autoptr (IsoRunSeries) series = iso_run_series_new (last, earlier);

  g_assert_cmpuint (series->points.len, ==, 4);
  g_assert_cmpstr (series->points.data[1].step.words, ==, "2.40× faster");
  g_assert_cmpstr (series->points.data[3].step.words, ==, "3.60× slower");
  g_assert_cmpuint (series->points.data[3].step.since, ==, 3);
  g_assert_cmpstr (series->since_start.words, ==, "2.00× faster");
  g_assert_cmpuint (series->since_start.since, ==, 1);

  iso_run_history_pin (series->points.data[1].run->path, true, NULL);

  g_autoptr (IsoRunSeries) pinned = iso_run_series_new (last, series);

  g_assert_cmpuint (pinned->since_start.since, ==, 2);
  iso_run_history_clear ();
}

/* The program writes its own version and its library's to the file “said”. */
static void
build (int version, const char *linking)
{
  g_autofree char *define = g_strdup_printf ("-DVERSION=%d", version);

  write_file ("own.c", "int version (void) { return VERSION; }\n");
  write_file (
      "main.c",
      "#include <stdio.h>\nint version (void);\n"
      "int main (void) { fprintf (fopen (\"said\", \"w\"), \"%d %d\", VERSION, version ()); }\n");
  g_mkdir ("lib", 0700);
  must_run ("cc", define, "-shared", "-fPIC", "own.c", "-o", "lib/libown.so");
  must_run ("cc", define, "main.c", "-Llib", "-lown", linking, "-o", "program");
}

static IsoRecipe *
recipe_of_copy (const char *path, GError **error)
{
  g_autoptr (GPtrArray) history = iso_run_history_list ();
  const IsoPastRun *run = iso_run_history_find (history, path);

  return iso_kept_build_recipe (run->recipe, run->build, error);
}

static void
assert_copy_says (const char *path, const char *expected)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (IsoRecipe) recipe = recipe_of_copy (path, &error);

  g_assert_no_error (error);
  iso_timed_run (&(IsoTimedRun){ recipe, .deadline = G_MAXINT64, .controls = &(IsoControls){ 0 } },
                 &error);
  g_assert_no_error (error);

  g_autofree char *said = read_file ("said");

  g_assert_cmpstr (said, ==, expected);
}

static void
assert_copy_refused (const char *path, const char *reason)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (recipe_of_copy (path, &error));
  assert_contains (error->message, reason);
}

#define RELATIVE "-Wl,--enable-new-dtags,-rpath,$ORIGIN/lib"

static void
test_a_copy_outlives_the_next_build (void)
{
  build (1, RELATIVE);

  g_autofree char *first = add_run ("./program", "f 1\n");

  build (2, RELATIVE);

  g_autofree char *second = add_run ("./program", "f 1\n"), *third = add_run ("./program", "f 1\n");
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) history = iso_run_history_list ();
  guint64 whole = iso_file_size ("program") + iso_file_size ("lib/libown.so"), size = 0;

  assert_copy_says (first, "1 1");
  assert_copy_says (second, "2 2");
  g_assert_null (iso_bench_past_runs (
      (IsoBench){ .budget = 0.001, .controls = &(IsoControls){ 0 } }, second, third, &error));
  assert_contains (error->message, "the same, byte for byte");

  /* The last two share their files, and over the limit a copy goes before any profile does. */
  g_assert_cmpuint (iso_kept_build_size (iso_run_history_find (history, third)->build), ==,
                    whole / 2);
  for (guint i = 0; i < history->len; i++)
    size += ((const IsoPastRun *) history->pdata[i])->size;
  iso_run_history_trim (ISO_HISTORY_MAX_ENTRIES, size - 1);
  assert_copy_refused (first, "no copy");
  assert_copy_says (second, "2 2");

  g_autofree char *folder = iso_run_history_folder (NULL);

  iso_run_history_clear ();
  g_assert_no_errno (g_rmdir (folder));
}

static void
test_a_copy_that_would_run_other_code_is_refused (void)
{
  g_autofree char *folder = g_get_current_dir ();
  g_autofree char *fixed = g_strconcat ("-Wl,--disable-new-dtags,-rpath,", folder, "/lib", NULL);

  build (1, fixed);
  write_file ("script", "#!/bin/sh\n./program\n");

  g_autofree char *first = add_run ("./program", "f 1\n"), *script = add_run ("./script", "f 1\n"),
                  *interpreter = add_run ("sh script", "f 1\n");

  assert_copy_says (first, "1 1");
  build (2, fixed);
  assert_copy_refused (first, "libown.so by that very path");
  assert_copy_refused (script, "a script");
  assert_copy_refused (interpreter, "one of the system’s programs");
  iso_run_history_clear ();
}

/* As if “program” had been sampled. */
static char *
add_wrapped_run (const char *command)
{
  g_autofree char *program = realpath ("program", NULL);
  g_autofree char *text = g_strdup_printf ("a 1/1 1.0: 5 cpu-clock:\n\t1 main (%s)\n\n", program);
  g_autoptr (IsoProfile) profile = profile_from_text (text);
  g_autoptr (IsoRecipe) recipe = iso_recipe_new ();

  g_assert_true (g_shell_parse_argv (command, NULL, &recipe->command, NULL));
  recipe->folder = g_get_current_dir ();
  return iso_run_history_add (profile, recipe, NULL, NULL);
}

static void
test_a_program_is_copied_from_behind_its_wrapper (void)
{
  build (1, RELATIVE);

  g_autofree char *piped = add_wrapped_run ("sh -c 'echo \"a b\" | ./program >program.log'"),
                  *niced = add_wrapped_run ("nice -n 1 ./program"),
                  *twice = add_wrapped_run ("sh -c './program; \"./program\"'"),
                  *only_read = add_run ("cksum ./program", "f 1\n");

  build (2, RELATIVE);
  assert_copy_says (piped, "1 1");
  g_assert_no_errno (g_unlink ("said"));
  assert_copy_says (niced, "1 1");
  assert_copy_refused (twice, "one of the system’s programs");
  assert_copy_refused (only_read, "one of the system’s programs");
  iso_run_history_clear ();
}

/* The released window wrote it, and its command line gave the expected total. */
static void
test_the_released_history_opens_whole (void)
{
  g_autofree char *folder = iso_run_history_folder (NULL);

  must_run ("cp", "-rT", "--no-preserve=mode", test_file ("released", "history"), folder);

  g_autoptr (GPtrArray) history = iso_run_history_list ();
  const IsoPastRun *second = history->pdata[0], *first = history->pdata[1];
  g_autoptr (IsoRunSeries) series = iso_run_series_new (second->path, NULL);
  const IsoRunStep *step = &series->points.data[1].step;

  g_assert_cmpuint (history->len, ==, 2);
  g_assert_true (first->pinned && !second->pinned);
  g_assert_cmpint (first->recorded_at, ==, 1798899193);
  g_assert_cmpstr (second->cost, ==, "29.1 ms");
  g_assert_cmpstrv (first->recipe->command, ((const char *[]){ "./sum", NULL }));
  g_assert_cmpstr (first->recipe->folder, ==, "/tmp/demo");
  g_assert_cmpfloat (iso_value_middle (series->points.data[0].cost), ==, 84252756);
  g_assert_true (g_str_has_prefix (step->words, "2.90× faster"));
  g_assert_cmpstr (step->edited, ==, "sum.c +1 −1");
  assert_contains (step->diff, "@@ 16\n-  printf (\"%.1f\\n\", sum (90000000));\n+");
  assert_copy_refused (first->path, "no copy");

  g_assert_true (iso_run_history_comment (first->path, "the start", NULL));
  g_free (add_run ("./sum", "f 1\n"));

  g_autoptr (GPtrArray) later = iso_run_history_list ();
  const IsoPastRun *oldest = later->pdata[2];

  g_assert_cmpuint (((const IsoPastRun *) later->pdata[0])->number, ==, 3);
  g_assert_true (oldest->pinned);
  g_assert_cmpstr (oldest->comment, ==, "the start");
  iso_run_history_clear ();
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/past-runs/a-program-is-copied-from-behind-its-wrapper",
                   test_a_program_is_copied_from_behind_its_wrapper);
  g_test_add_func ("/past-runs/a-regression-after-gains-is-a-regression",
                   test_a_regression_after_gains_is_a_regression);
  g_test_add_func ("/past-runs/a-copy-outlives-the-next-build",
                   test_a_copy_outlives_the_next_build);
  g_test_add_func ("/past-runs/a-copy-that-would-run-other-code-is-refused",
                   test_a_copy_that_would_run_other_code_is_refused);
  g_test_add_func ("/past-runs/the-released-history-opens-whole",
                   test_the_released_history_opens_whole);
  return g_test_run ();
}
