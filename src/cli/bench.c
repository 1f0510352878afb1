#include "config.h"

#include "cli/command.h"

#include "base/error.h"
#include "cli/gate.h"
#include "cli/input.h"
#include "cli/output.h"
#include "export/bench-report.h"
#include "export/markdown.h"
#include "export/report.h"
#include "export/saved.h"
#include "export/table-text.h"
#include "export/verdict-words.h"
#include "query/compare/significance.h"
#include "query/compare/variables.h"
#include "query/source/copies.h"
#include "record/bench/profiled-pairs.h"
#include "record/command-line.h"

#include <glib/gi18n.h>
#include <math.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_BUDGET 86400
#define CHANGE_ROWS 8
#define WIPE_LINE "\r\033[K"

/* A log gets a line of progress this often, and a terminal a new one in place of the last. */
#define LOG_SECONDS 5
#define TERMINAL_SECONDS 0.25

enum { TEXT, JSON, MARKDOWN };

typedef struct {
  IsoGateOptions gate;
  double budget;
  char *format_name;
  char *output;
  GStrv commands;

  int format;
  IsoRecipe *recipes[2]; /* by IsoSide */
} Options;

static IsoControls controls;

static void
clear_options (Options *options)
{
  iso_gate_options_clear (&options->gate);
  g_free (options->format_name);
  g_free (options->output);
  g_strfreev (options->commands);
  iso_recipe_free (options->recipes[ISO_BEFORE]);
  iso_recipe_free (options->recipes[ISO_AFTER]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, clear_options)

static bool
read_command (const char *text, IsoRecipe *recipe, GError **error)
{
  return iso_read_command_line (text, recipe, error) &&
         (recipe->command != NULL ||
          iso_fail (error, ISO_ERROR_USAGE, _ ("“%s” names no program to run"), text));
}

static bool
is_named_in (const char *path, const IsoRecipe *recipe)
{
  struct stat output, other;
  bool named = false;

  for (char **word = recipe->command; *word != NULL && stat (path, &output) == 0; word++)
    named |=
        stat (*word, &other) == 0 && other.st_dev == output.st_dev && other.st_ino == output.st_ino;
  return named;
}

static bool
check_output (const Options *options, GError **error)
{
  const char *path = options->output;

  if (path == NULL)
    return true;
  if (*path == '\0' || g_str_equal (path, "-") || g_file_test (path, G_FILE_TEST_IS_DIR))
    return iso_fail (error, ISO_ERROR_USAGE, _ ("-o takes the name of a file, not “%s”"), path);
  return (!is_named_in (path, options->recipes[ISO_BEFORE]) &&
          !is_named_in (path, options->recipes[ISO_AFTER])) ||
         iso_fail (error, ISO_ERROR_USAGE,
                   _ ("%s is part of a command, and would be lost; choose another name"), path);
}

static bool
parse (int argc, char **argv, Options *options, GError **error)
{
  const char *arguments = _ ("'BEFORE' 'AFTER'");
  g_autoptr (GOptionContext) context = g_option_context_new (arguments);
  const GOptionEntry entries[] = {
    { "budget", 0, 0, G_OPTION_ARG_DOUBLE, &options->budget,
      N_ ("How long to go on if the answer isn’t clear sooner (default: 30)"), N_ ("SECONDS") },
    ISO_GATE_OPTION_ENTRIES (&options->gate),
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output,
      N_ ("Also profile some pairs, and save their comparison"), N_ ("OUT") },
    { "format", 0, 0, G_OPTION_ARG_STRING, &options->format_name, N_ ("How to write it"),
      "text|json|markdown" },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->commands, NULL, NULL },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_set_summary (
      context, _ ("Time two commands in turns, until it is clear which is faster."));
  g_option_context_set_description (context, _ ("Ctrl+C stops, and judges the pairs so far."));
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!g_option_context_parse (context, &argc, &argv, error))
    return false;
  if (options->commands == NULL || g_strv_length (options->commands) != 2)
    return iso_fail (error, ISO_ERROR_USAGE, _ ("Usage: %s [OPTION…] %s"), g_get_prgname (),
                     arguments);
  if (!(options->budget > 0 && options->budget <= MAX_BUDGET))
    return iso_fail (error, ISO_ERROR_USAGE, _ ("--budget takes seconds, above 0 and up to %d"),
                     MAX_BUDGET);
  options->format = iso_input_choose_format (
      options->format_name, (const char *const[]){ "text", "json", "markdown", NULL }, error);
  return options->format >= 0 &&
         read_command (options->commands[0], options->recipes[ISO_BEFORE], error) &&
         read_command (options->commands[1], options->recipes[ISO_AFTER], error) &&
         check_output (options, error);
}

static void
on_signal (int number)
{
  controls.stops++;
}

static void
catch_signals (void)
{
  signal (SIGINT, on_signal);
  signal (SIGTERM, on_signal);
  if (signal (SIGHUP, on_signal) == SIG_IGN)
    signal (SIGHUP, SIG_IGN);
}

/* A file can be given to every run, and a pipe to none. */
static bool
can_share_input (void)
{
  struct stat input;
  int n_waiting = 0;

  if (fstat (STDIN_FILENO, &input) != 0)
    return false;
  if (S_ISFIFO (input.st_mode) && ioctl (STDIN_FILENO, FIONREAD, &n_waiting) == 0 && n_waiting > 0)
    iso_output_say ("%s",
                    _ ("standard input is a pipe, which the commands don’t get: give each run "
                       "the same with “< FILE”"));
  return S_ISREG (input.st_mode);
}

static void
show_progress (void *timer, const IsoTimedPairs *pairs, double fraction)
{
  bool terminal = isatty (STDERR_FILENO);

  if (g_timer_elapsed (timer, NULL) < (terminal ? TERMINAL_SECONDS : LOG_SECONDS))
    return;

  IsoPairedVerdict verdict = iso_paired_verdict (pairs);
  g_autofree char *summary = iso_paired_summary (&verdict);

  /* A line that wraps couldn't be wiped, so wrapping is off while it is written. */
  fprintf (stderr, terminal ? WIPE_LINE "\033[?7l%3.0f%%  %s\033[?7h" : "%3.0f%%  %s\n",
           fraction * 100, summary);
  g_timer_start (timer);
}

static IsoBenchResult *
time_pairs (IsoBench *bench, GError **error)
{
  g_autoptr (GTimer) timer = g_timer_new ();

  bench->progress = show_progress;
  bench->context = timer;

  IsoBenchResult *result = iso_bench_run (bench, error);

  if (isatty (STDERR_FILENO))
    fputs (WIPE_LINE, stderr);
  return result;
}

/* Among the rows that would be listed, which go by the change of their self cost. */
static bool
any_stands_out (const IsoAnalysis *both)
{
  const bool *significant = iso_significant_functions (both);
  double largest = 0;
  guint n_larger = 0;

  for (IsoFunctionId id = 1; id < both->profile->functions.len; id++)
    largest = MAX (largest, significant[id] ? fabs (iso_self_change (both, id)) : 0);
  for (IsoFunctionId id = 1; id < both->profile->functions.len; id++)
    n_larger += fabs (iso_self_change (both, id)) >= largest;
  return largest > 0 && n_larger <= CHANGE_ROWS;
}

static void
write_changes (const IsoProfile *comparison, int format)
{
  g_autoptr (IsoSelection) selection = iso_selection_new (comparison);
  g_autoptr (IsoAnalysis) analysis = iso_analysis_new (comparison, selection, NULL);
  g_auto (IsoReport) report =
      iso_report_new (analysis, (IsoReportRequest){ ISO_LIST_CHANGES, .limit = CHANGE_ROWS });
  g_autoptr (GString) text = g_string_new (NULL);
  IsoVerdict verdict = iso_verdict_new (analysis);
  g_autofree char *waiting = iso_verdict_waiting (&verdict);

  if (waiting != NULL)
    printf ("\n%s\n", waiting);
  if (verdict.blocked[ISO_AFTER] > verdict.blocked[ISO_BEFORE])
    printf ("%s\n", _ ("To see which line waits, record the later program with --off-cpu."));

  /* A list of chance changes would be taken for the cause. */
  if (!any_stands_out (analysis)) {
    printf ("\n%s\n",
            waiting != NULL
                ? _ ("Under the profiler, no function stands out from the noise.")
                : _ ("Under the profiler, no function stands out from the noise. To find a small "
                     "change, "
                     "give the program more work, or compare two recordings made with Callgrind."));
    return;
  }
  printf ("\n%s\n\n", _ ("Under the profiler, these functions changed most:"));
  if (format == TEXT)
    iso_table_write_text (stdout, report.rows, NULL);
  else
    iso_markdown_append_rows (text, report.rows);
  fputs (text->str, stdout);
}

static bool
save_comparison (const Options *options, const IsoBench *bench, const IsoBenchResult *timed,
                 const char *folder, GError **error)
{
  if (controls.stops > 0)
    return iso_fail (error, ISO_ERROR_FAILED, _ ("stopped before profiling, so %s isn’t written"),
                     options->output);
  iso_output_say (_ ("profiling some pairs for %s"), options->output);

  g_autoptr (IsoProfile) comparison = iso_bench_profile (bench, timed, folder, NULL, error);

  if (comparison == NULL)
    return false;

  g_autoptr (IsoSourceCopies) copies = iso_source_copies_new (comparison, NULL, NULL);

  for (gsize i = 0; i < comparison->problems.len; i++) {
    g_autofree char *sentence = iso_problem_sentence (comparison, &comparison->problems.data[i]);

    iso_output_say ("%s: %s", options->output, sentence);
  }
  if (!iso_save_profile (comparison, &(IsoSavedSources){ NULL, copies->checksums }, options->output,
                         error))
    return false;
  if (options->format != JSON)
    write_changes (comparison, options->format);
  return iso_output_flush (error);
}

IsoExit
iso_command_bench (int argc, char **argv, GError **error)
{
  g_auto (Options)
      options = { .budget = ISO_BENCH_BUDGET, .recipes = { iso_recipe_new (), iso_recipe_new () } };
  IsoRiseLimits limits;

  if (!parse (argc, argv, &options, error) ||
      !iso_gate_options_choose (&options.gate, &limits, error))
    return ISO_EXIT_USAGE;

  g_autofree char *folder = options.output != NULL ? g_path_get_dirname (options.output) : NULL;
  g_autofree char *variables = iso_describe_environment_change (
      options.recipes[ISO_BEFORE]->environment, options.recipes[ISO_AFTER]->environment);
  IsoBench bench = { { options.recipes[ISO_AFTER], options.recipes[ISO_BEFORE] },
                     { [ISO_BEFORE] = options.commands[0], [ISO_AFTER] = options.commands[1] },
                     can_share_input (),
                     options.budget,
                     limits,
                     &controls,
                     .difference = variables };

  catch_signals ();
  if (folder != NULL && !iso_bench_can_profile (&bench, folder, error))
    return ISO_EXIT_FAILED;

  g_autoptr (IsoBenchResult) result = time_pairs (&bench, error);

  if (result == NULL)
    return ISO_EXIT_FAILED;

  IsoBenchReport report = { { bench.names[ISO_AFTER], bench.names[ISO_BEFORE] },
                            iso_paired_verdict (&result->pairs),
                            &result->pairs,
                            (const char *const *) result->warnings };

  (options.format == TEXT   ? iso_bench_text
   : options.format == JSON ? iso_bench_json
                            : iso_bench_markdown) (stdout, &report);
  if (!iso_output_flush (error) ||
      (folder != NULL && !save_comparison (&options, &bench, result, folder, error)))
    return ISO_EXIT_FAILED;
  return iso_gate_apply (&(IsoGate){ limits, _ ("the CPU time"), _ ("give it a larger --budget"),
                                     options.format == MARKDOWN },
                         &report.verdict.elapsed, &report.verdict.cpu_time);
}
