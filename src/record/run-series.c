#include "record/run-series.h"

#include "export/verdict-words.h"
#include "import/load.h"
#include "query/compare/comparison.h"
#include "query/compare/differences.h"
#include "query/compare/edits.h"
#include "query/compare/variables.h"
#include "query/metric-table.h"

static void
clear_step (IsoRunStep *step)
{
  g_free (step->words);
  g_free (step->flags);
  g_free (step->variables);
  g_free (step->edited);
  g_free (step->diff);
}

static IsoRunStep
copy_step (const IsoRunStep *step)
{
  return (IsoRunStep){ step->since,
                       step->outcome,
                       g_strdup (step->words),
                       g_strdup (step->flags),
                       g_strdup (step->variables),
                       g_strdup (step->edited),
                       g_strdup (step->diff) };
}

static void
describe_edits (IsoRunStep *step, const IsoProfile *both)
{
  g_autoptr (GString) edited = g_string_new (NULL), diff = g_string_new (NULL);

  for (IsoFileId id = 1; id < both->files.len; id++) {
    const IsoFile *file = &both->files.data[id], *twin = &both->files.data[file->twin];
    const char *name = iso_path_last_part (iso_file_path (both, id));
    guint n_removed = 0, n_added = 0;

    if (file->earlier || file->text == NULL || twin->text == NULL)
      continue;

    g_autofree char *lines = iso_describe_edits (twin->text, file->text, &n_removed, &n_added);

    if (*lines == '\0')
      continue;
    g_string_append_printf (edited, "%s%s +%u −%u", edited->len > 0 ? ", " : "", name, n_added,
                            n_removed);
    g_string_append_printf (diff, "%s\n%s", name, lines);
  }
  step->edited = edited->len > 0 ? g_strdup (edited->str) : NULL;
  step->diff = diff->len > 0 ? g_strchomp (g_strdup (diff->str)) : NULL;
}

/* Either profile may be NULL. */
static IsoRunStep
find_step (const IsoProfile *before, guint64 number, const IsoProfile *after)
{
  g_autoptr (IsoProfile) both =
      before != NULL && after != NULL ? iso_profile_compare (before, after, NULL, NULL) : NULL;

  if (both == NULL)
    return (IsoRunStep){ 0 };

  g_autoptr (IsoSelection) selection = iso_selection_new (both);
  g_autoptr (IsoAnalysis) analysis = iso_analysis_new (both, selection, NULL);
  IsoVerdict verdict = iso_verdict_new (analysis);
  IsoRunStep step = { number, verdict.outcome, iso_verdict_outcome (&verdict, analysis),
                      iso_describe_flag_change (
                          iso_profile_string (before, before->runs.data[0].build_flags),
                          iso_profile_string (after, after->runs.data[0].build_flags)) };

  step.variables = iso_describe_variable_change (iso_profile_fact (before, ISO_FACT_VARIABLES),
                                                 iso_profile_fact (after, ISO_FACT_VARIABLES));
  describe_edits (&step, both);
  return step;
}

/* Holds the profile that was read last, because each is one step's end and the next one's start. */
typedef struct {
  const IsoPastRun *run;
  IsoProfile *profile;
} Shelf;

static IsoProfile *
read_run (Shelf *shelf, const IsoPastRun *run)
{
  if (run != shelf->run) {
    g_clear_pointer (&shelf->profile, iso_profile_unref);
    *shelf = (Shelf){ run, iso_load (run->path, NULL, NULL, NULL) };
  }
  return shelf->profile != NULL ? iso_profile_ref (shelf->profile) : NULL;
}

static bool
is_same_run (const IsoPastRun *a, const IsoPastRun *b)
{
  return g_str_equal (a->path, b->path) && a->recorded_at == b->recorded_at;
}

/* `previous` may be NULL. */
static IsoSeriesPoint
make_point (const IsoPastRun *run, const IsoPastRun *previous, const IsoRunSeries *earlier,
            Shelf *shelf)
{
  for (gsize i = 0; earlier != NULL && i < earlier->points.len; i++) {
    const IsoSeriesPoint *known = &earlier->points.data[i];

    if (is_same_run (known->run, run) &&
        known->step.since == (previous != NULL ? previous->number : 0))
      return (IsoSeriesPoint){ run, known->cost, g_strdup (known->metric),
                               copy_step (&known->step) };
  }

  g_autoptr (IsoProfile) before = previous != NULL ? read_run (shelf, previous) : NULL;
  g_autoptr (IsoProfile) after = read_run (shelf, run);

  return (IsoSeriesPoint){ run, after != NULL ? iso_measure_profile (after) : iso_value_unknown (),
                           g_strdup (after != NULL ? iso_metric_name (after, after->default_metric)
                                                   : ""),
                           find_step (before, previous != NULL ? previous->number : 0, after) };
}

static IsoRunStep
find_since_start (const IsoRunSeries *series, Shelf *shelf)
{
  const IsoSeriesPoint *shown = &series->points.data[series->shown];
  const IsoPastRun *pinned = iso_run_history_pinned (series->history, shown->run->recipe);
  const IsoPastRun *start = pinned != NULL ? pinned : series->points.data[0].run;

  if (start == shown->run)
    return (IsoRunStep){ 0 };
  if (start->number == shown->step.since)
    return copy_step (&shown->step);

  g_autoptr (IsoProfile) after = read_run (shelf, shown->run), before = read_run (shelf, start);

  return find_step (before, start->number, after);
}

IsoRunSeries *
iso_run_series_new (const char *path, const IsoRunSeries *earlier)
{
  g_autoptr (GPtrArray) history = iso_run_history_list ();
  const IsoPastRun *shown = iso_run_history_find (history, path), *previous = NULL;
  Shelf shelf = { 0 };

  if (shown == NULL)
    return NULL;

  IsoRunSeries *series = g_atomic_rc_box_new0 (IsoRunSeries);

  series->history = g_ptr_array_ref (history);
  for (guint i = history->len; i-- > 0;) {
    const IsoPastRun *run = history->pdata[i];

    if (!iso_recipe_same_program (run->recipe, shown->recipe))
      continue;
    if (run == shown)
      series->shown = series->points.len;
    iso_vector_push (&series->points, make_point (run, previous, earlier, &shelf));
    previous = run;
  }
  series->since_start = find_since_start (series, &shelf);
  g_clear_pointer (&shelf.profile, iso_profile_unref);
  return series;
}

IsoRunSeries *
iso_run_series_ref (const IsoRunSeries *series)
{
  return g_atomic_rc_box_acquire ((IsoRunSeries *) series);
}

static void
clear_series (gpointer data)
{
  IsoRunSeries *series = data;

  for (gsize i = 0; i < series->points.len; i++) {
    g_free (series->points.data[i].metric);
    clear_step (&series->points.data[i].step);
  }
  iso_vector_free (&series->points);
  clear_step (&series->since_start);
  g_ptr_array_unref (series->history);
}

void
iso_run_series_unref (IsoRunSeries *series)
{
  g_atomic_rc_box_release_full (series, clear_series);
}
