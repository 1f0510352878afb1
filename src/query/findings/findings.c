#include "query/findings/rule.h"

/* In the order in which they are tried: a cause comes before what may only be its effect. */
static const struct {
  IsoFindingKind kind;
  const char *name;
  void (*find) (IsoInquiry *inquiry);
  bool needs_work;
} rules[ISO_N_FINDING_KINDS] = {
  { ISO_FINDING_TRACING_OVERHEAD, "tracing-overhead", iso_find_tracing_overhead, false },
  { ISO_FINDING_LOADING, "loading", iso_find_loading, true },
  { ISO_FINDING_PAGE_FAULTS, "page-faults", iso_find_page_faults, true },
  { ISO_FINDING_COPYING, "copying", iso_find_copying, true },
  { ISO_FINDING_ALLOCATION, "allocation", iso_find_allocation, true },
  { ISO_FINDING_MATH, "math", iso_find_math, true },
  { ISO_FINDING_CACHE_MISSES, "cache-misses", iso_find_cache_misses, true },
  { ISO_FINDING_BRANCH_MISSES, "branch-misses", iso_find_branch_misses, true },
  { ISO_FINDING_LOCK, "lock", iso_find_lock, true },
  { ISO_FINDING_WAITING, "waiting", iso_find_waiting, true },
  { ISO_FINDING_STARVED, "starved", iso_find_starved, true },
  { ISO_FINDING_IMBALANCE, "imbalance", iso_find_imbalance, false },
  { ISO_FINDING_OUTLIERS, "outliers", iso_find_outliers, false },
  { ISO_FINDING_SERIAL, "serial", iso_find_serial, true },
  { ISO_FINDING_SPINNING, "spinning", iso_find_spinning, true },
  { ISO_FINDING_NOT_VECTORIZED, "not-vectorized", iso_find_not_vectorized, true },
  { ISO_FINDING_UNOPTIMIZED, "unoptimized", iso_find_unoptimized, true },
};

const char *
iso_finding_kind_name (IsoFindingKind kind)
{
  gsize i = 0;

  while (rules[i].kind != kind)
    i++;
  return rules[i].name;
}

static bool
measures_work (const IsoAnalysis *given, IsoMetricId id)
{
  const IsoMetric *metric = &given->profile->metrics.data[id];

  return (metric->flags & (ISO_METRIC_BUSY_TIME | ISO_METRIC_WAITING)) == ISO_METRIC_BUSY_TIME &&
         metric->evidence != ISO_EVIDENCE_SPANS &&
         (given->runs.side == ISO_AFTER || iso_metric_is_compared (given->profile, id));
}

static IsoAnalysis *
analyse_work (const IsoAnalysis *given)
{
  const IsoProfile *profile = given->profile;
  IsoMetricId id = given->selection->metric;

  if (measures_work (given, id))
    return iso_analysis_ref (given);
  id = measures_work (given, profile->default_metric) ? profile->default_metric : 0;
  while (id < profile->metrics.len && !measures_work (given, id))
    id++;
  return id < profile->metrics.len ? iso_analysis_by_metric (given, id) : NULL;
}

static void
study_clock (IsoInquiry *inquiry)
{
  const IsoAnalysis *work = inquiry->work;
  g_autoptr (IsoSelection) selection = iso_selection_copy (work->selection);

  if (work->tree == NULL || work->stack_kept != NULL || selection->region != NULL)
    return;
  selection->no_join = true;
  selection->by_region = false;
  inquiry->recorded = iso_analysis_has_recorded_stacks (work)
                          ? iso_analysis_ref (work)
                          : iso_analysis_new_side (work->profile, selection, work->runs.side, work);
  inquiry->activities = iso_activities_of (inquiry->recorded);
  inquiry->states = iso_thread_states_new (inquiry->recorded);
  inquiry->elapsed = iso_elapsed_new (inquiry->recorded, &inquiry->states, inquiry->activities);

  /* With some threads hidden, the others only seem to be alone. */
  if (selection->hidden_threads.len == 0)
    inquiry->teamwork = iso_teamwork_new (inquiry->recorded, inquiry->activities, &inquiry->states,
                                          inquiry->elapsed.n_processors);
}

/* The given metric may be of an added recording, or of one that measured no work. */
static IsoTimeDivision
divide_time (const IsoInquiry *inquiry)
{
  const IsoAnalysis *given = inquiry->given;

  if (inquiry->recorded != NULL && inquiry->recorded->runs.recording == given->runs.recording)
    return iso_time_division_new (given, &inquiry->elapsed, &inquiry->teamwork);

  bool has_clock = given->stack_kept == NULL && given->selection->region == NULL;
  g_auto (IsoThreadStates) states =
      has_clock ? iso_thread_states_new (given) : (IsoThreadStates){ 0 };
  g_auto (IsoElapsed) elapsed = iso_elapsed_new (given, &states, NULL);

  return iso_time_division_new (given, &elapsed, &(IsoTeamwork){ 0 });
}

static void
inquiry_clear (IsoInquiry *inquiry)
{
  iso_teamwork_clear (&inquiry->teamwork);
  iso_elapsed_clear (&inquiry->elapsed);
  iso_thread_states_clear (&inquiry->states);

  g_clear_pointer (&inquiry->recorded, iso_analysis_unref);
  iso_charges_clear (&inquiry->charges);
  g_clear_pointer (&inquiry->work, iso_analysis_unref);
}

static void
quote_line (IsoFinding *finding, IsoSourceFinder *finder, GCancellable *cancellable)
{
  g_autoptr (IsoSourceText) source =
      iso_source_finder_find (finder, finding->function, finding->file, cancellable);
  const char *text = iso_source_text_line (source, finding->line);

  finding->source = text != NULL ? g_strstrip (g_strdup (text)) : NULL;
}

static int
compare_importance (gconstpointer a, gconstpointer b, gpointer unused)
{
  return ISO_COMPARE (((const IsoFinding *) b)->importance, ((const IsoFinding *) a)->importance);
}

IsoFindings *
iso_findings_new (const IsoAnalysis *analysis, IsoSourceFinder *finder, GCancellable *cancellable)
{
  IsoFindings *findings = g_new0 (IsoFindings, 1);
  IsoInquiry inquiry = { analysis, finder, cancellable, findings, analyse_work (analysis) };

  findings->profile = iso_profile_ref (analysis->profile);
  findings->untimed = inquiry.work == NULL && analysis->metric->evidence != ISO_EVIDENCE_SPANS;
  if (inquiry.work != NULL) {
    inquiry.charges = iso_charges_new (inquiry.work, finder);
    study_clock (&inquiry);
  }
  for (gsize i = 0; i < G_N_ELEMENTS (rules) && !g_cancellable_is_cancelled (cancellable); i++) {
    if (inquiry.work != NULL || !rules[i].needs_work)
      rules[i].find (&inquiry);
  }
  findings->time = divide_time (&inquiry);
  inquiry_clear (&inquiry);
  iso_vector_sort (&findings->items, compare_importance, NULL);
  for (gsize i = 0; i < findings->items.len; i++) {
    if (findings->items.data[i].line != 0)
      quote_line (&findings->items.data[i], finder, cancellable);
  }
  return findings;
}

void
iso_findings_free (IsoFindings *findings)
{
  for (gsize i = 0; i < findings->items.len; i++) {
    IsoFinding *finding = &findings->items.data[i];

    g_free (finding->source);
    g_free (finding->headline);
    g_free (finding->detail);
    g_free (finding->advice);
    g_free (finding->window_advice);
    iso_selection_free (finding->evidence);
  }
  iso_vector_free (&findings->items);
  iso_time_division_clear (&findings->time);
  iso_profile_unref (findings->profile);
  g_free (findings);
}

char *
iso_finding_message (const IsoFinding *finding)
{
  return g_strconcat (finding->headline, *finding->detail != '\0' ? " " : "", finding->detail,
                      NULL);
}

char *
iso_finding_place (const IsoProfile *profile, const IsoFinding *finding)
{
  return iso_own_place_title (profile,
                              (IsoOwnPlace){ finding->function, finding->file, finding->line });
}
