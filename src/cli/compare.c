#include "cli/command.h"

#include "base/error.h"
#include "cli/gate.h"
#include "cli/input.h"
#include "cli/output.h"
#include "cli/table-options.h"
#include "export/changes.h"
#include "query/compare/comparison.h"

#include <glib/gi18n.h>
#include <math.h>

#define TEXT_ROWS 20
#define MARKDOWN_ROWS 10

enum { TEXT, JSON, MARKDOWN };

typedef struct {
  IsoTableOptions table;
  IsoGateOptions gate;
  gboolean shares;
} Options;

static void
clear_options (Options *options)
{
  iso_table_options_clear (&options->table);
  iso_gate_options_clear (&options->gate);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, clear_options)

static IsoInput *
parse (int argc, char **argv, Options *options, GError **error)
{
  const GOptionEntry entries[] = {
    { "format", 0, 0, G_OPTION_ARG_STRING, &options->table.format, N_ ("How to write it"),
      "text|json|markdown" },
    ISO_GATE_OPTION_ENTRIES (&options->gate),
    { "sort", 0, 0, G_OPTION_ARG_STRING, &options->table.sort,
      N_ ("The cost whose change to order by"), "self|total" },
    { "limit", 0, 0, G_OPTION_ARG_INT, &options->table.limit,
      N_ ("Rows to list; 0 for all (default: 20 as text, 10 as Markdown, else all)"), "N" },
    { "shares", 0, 0, G_OPTION_ARG_NONE, &options->shares,
      N_ ("List each cost as a share of its own run") },
    G_OPTION_ENTRY_NULL,
  };

  return iso_input_parse (argc, argv, entries, 2, _ ("BEFORE AFTER"),
                          _ ("Say whether a change made the program faster.\nA saved comparison, "
                             "such as “bench -o” writes, can stand for both."),
                          error);
}

static IsoProfile *
load_saved_comparison (const IsoInput *input, GError **error)
{
  g_autoptr (IsoProfile) profile = iso_input_load (input, 0, error);

  if (profile == NULL || iso_metric_is_compared (profile, profile->default_metric))
    return g_steal_pointer (&profile);
  iso_fail (error, ISO_ERROR_USAGE,
            _ ("%s is not a saved comparison: name two profiles, BEFORE and AFTER"),
            iso_input_path (input, 0));
  return NULL;
}

static IsoProfile *
load_both (const IsoInput *input, GError **error)
{
  g_autoptr (IsoProfile) before = iso_input_load (input, 0, error);
  g_autoptr (IsoProfile) after = before != NULL ? iso_input_load (input, 1, error) : NULL;
  IsoProfile *joined = after != NULL ? iso_profile_compare (before, after, NULL, error) : NULL;

  if (joined == NULL) {
    if (after != NULL)
      g_prefix_error (error, "%s, %s: ", iso_input_path (input, 0), iso_input_path (input, 1));
    return NULL;
  }

  /* Those of the two files have been printed, and the comparison's own come first. */
  for (gsize i = 0; i + before->problems.len + after->problems.len < joined->problems.len; i++) {
    g_autofree char *sentence = iso_problem_sentence (joined, &joined->problems.data[i]);

    iso_output_say ("%s", sentence);
  }
  return joined;
}

/* Takes over the analysis, and returns it if each side has a run. */
static IsoAnalysis *
check_sides (IsoAnalysis *analysis, GError **error)
{
  if (analysis->runs.n > 0 && analysis->baseline->runs.n > 0)
    return analysis;
  iso_analysis_unref (analysis);
  iso_fail (error, ISO_ERROR_USAGE, _ ("--run must name a run that both recordings have"));
  return NULL;
}

static IsoAnalysis *
analyse (const IsoInput *input, GError **error)
{
  g_autoptr (IsoProfile) profile =
      (iso_input_path (input, 1) != NULL ? load_both : load_saved_comparison) (input, error);
  g_autoptr (IsoSelection) selection =
      profile != NULL ? iso_input_select (input, profile, error) : NULL;

  if (selection == NULL)
    return NULL;
  if (iso_metric_is_compared (profile, selection->metric))
    return check_sides (iso_analysis_new (profile, selection, NULL), error);
  iso_fail (error, ISO_ERROR_USAGE, _ ("%s has nothing to compare the metric %s with"),
            iso_input_path (input, 0), iso_metric_name (profile, selection->metric));
  return NULL;
}

/* Unless the user chose, elapsed time counts once it is known to have changed: a shared machine
 * moves it too much for its every rise to matter. */
static IsoExit
apply_gate (const IsoVerdict *verdict, const IsoGateOptions *options, IsoGate gate)
{
  if (!iso_gate_is_set (gate.limits))
    return ISO_EXIT_DONE;
  if (verdict->failed)
    return iso_gate_give_up (
        &gate, _ ("the gate can’t tell, because the two ended with different statuses"));
  if (verdict->incomplete)
    return iso_gate_give_up (&gate, _ ("the gate can’t tell, because a recording is incomplete"));
  if (verdict->one_sided)
    return iso_gate_give_up (&gate, _ ("the gate can’t tell, because what it watches is on one "
                                       "side only: it may have been inlined, renamed or removed"));
  if (options->watched == NULL && iso_change_outcome (&verdict->elapsed) == ISO_NO_CHANGE)
    gate.limits.elapsed = INFINITY;
  return iso_gate_apply (&gate, &verdict->elapsed, &verdict->cost);
}

IsoExit
iso_command_compare (int argc, char **argv, GError **error)
{
  g_auto (Options) options = { ISO_TABLE_OPTIONS_INIT };
  g_autoptr (IsoInput) input = parse (argc, argv, &options, error);
  IsoTableChoice table;
  IsoGate gate = { .cure = _ ("time the two with “isotherm-cli bench”") };

  if (input == NULL ||
      !iso_table_options_choose (&options.table,
                                 (const char *const[]){ "text", "json", "markdown", NULL },
                                 TEXT_ROWS, &table, error) ||
      !iso_gate_options_choose (&options.gate, &gate.limits, error))
    return ISO_EXIT_USAGE;
  if (table.format == MARKDOWN && options.table.limit < 0)
    table.limit = MARKDOWN_ROWS;

  g_autoptr (IsoAnalysis) analysis = analyse (input, error);

  if (analysis == NULL)
    return ISO_EXIT_FAILED;

  IsoVerdict verdict = iso_verdict_new (analysis);
  g_auto (IsoReport) report =
      iso_report_new (analysis, (IsoReportRequest){ ISO_LIST_CHANGES, table.by_total, table.limit,
                                                    .shares = options.shares });

  g_autofree char *cost_name = g_strdup_printf (
      _ ("the cost (%s)"), iso_metric_name (analysis->profile, analysis->selection->metric));

  gate.cost_name = cost_name;
  gate.markdown = table.format == MARKDOWN;
  (table.format == TEXT   ? iso_changes_text
   : table.format == JSON ? iso_changes_json
                          : iso_changes_markdown) (stdout, &report, &verdict);
  return iso_output_flush (error) ? apply_gate (&verdict, &options.gate, gate) : ISO_EXIT_FAILED;
}
