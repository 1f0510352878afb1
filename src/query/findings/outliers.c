#include "model/quantity.h"
#include "query/compare/cause.h"
#include "query/compare/slow-instances.h"
#include "query/findings/rule.h"
#include "query/instances/instances.h"
#include "query/instances/ranks.h"
#include "query/instances/region-list.h"
#include "query/names/names.h"

#define LEAST_INSTANCES 10
#define LEAST_FACTOR 3
#define MAX_REGIONS 8
#define MAX_HELPERS 64

/* Any interrupt makes an outlier of a shorter instance. */
#define LEAST_MEDIAN 20000

/* On a busy machine, so does waking another thread, and that isn't recorded as starving. */
#define LEAST_MEDIAN_OF_STARVED_TEAM 1000000

typedef struct {
  IsoTime length;
  gsize n_very_slow;
  IsoTime excess; /* of the very slow ones, over as many typical ones */
} Slow;

static IsoTime
starved_time_of (const IsoStateSpans *states, const IsoRegionSpan *span)
{
  IsoTime time = 0;
  gsize low = 0;

  for (gsize step = states->len; step > 0; step /= 2) {
    while (low + step < states->len && states->data[low + step].start <= span->start)
      low += step;
  }
  for (gsize i = low; i < states->len && states->data[i].start < span->end; i++) {
    if (states->data[i].state == ISO_STATE_STARVED)
      time +=
          MAX (0, MIN (states->data[i].end, span->end) - MAX (states->data[i].start, span->start));
  }
  return time;
}

/* Less the time for which its thread, or one that it may have waited for, had no processor. */
static IsoTime
own_length (const IsoInquiry *inquiry, const IsoRegionSpan *span)
{
  const IsoProfile *profile = inquiry->given->profile;
  const IsoThreadStates *states = &inquiry->states;
  IsoThreadId own = iso_instance_thread (profile, span);
  IsoTime starved = states->of_thread != NULL ? starved_time_of (&states->of_thread[own], span) : 0;

  for (IsoThreadId id = 0; id < MIN (states->n_threads, MAX_HELPERS); id++) {
    if (profile->threads.data[id].run == span->run)
      starved = MAX (starved, starved_time_of (&states->of_thread[id], span));
  }
  return span->end - span->start - starved;
}

/* An instance that was only kept from its processor is no fault of the program's. */
static void
find_slow (const IsoInquiry *inquiry, const IsoInstances *instances, Slow *slow)
{
  for (gsize i = 0; i < instances->spans.len; i++) {
    const IsoRegionSpan *span = &instances->spans.data[i];
    if (!iso_instance_is_outlier (instances, span))
      continue;

    IsoTime own = own_length (inquiry, span);

    slow->length += MAX (own, instances->unstarved_median);
    if (own / LEAST_FACTOR >= instances->unstarved_median) {
      slow->n_very_slow++;
      slow->excess += own - instances->unstarved_median;
    }
  }
}

/* A region such as "run a task" does something else each time, and no instance is typical of it. */
static bool
is_regular (const IsoInquiry *inquiry, const IsoInstances *instances)
{
  g_auto (IsoNumbers) lengths = { 0 };

  for (gsize i = 0; i < instances->spans.len; i++)
    iso_vector_push (&lengths, own_length (inquiry, &instances->spans.data[i]));

  /* Taking others' starving off makes some instances too short, so there the median stands in. */
  IsoTime shorter = inquiry->states.of_thread != NULL
                        ? instances->unstarved_median
                        : iso_lengths_nth (lengths.data, lengths.len, lengths.len / 10);

  return shorter > 0 &&
         iso_lengths_nth (lengths.data, lengths.len, lengths.len * 7 / 10) / LEAST_FACTOR < shorter;
}

static void
name_cause (IsoInquiry *inquiry, const IsoInstances *instances, IsoFinding *finding)
{
  g_autoptr (IsoProfile) compared =
      iso_compare_instances (inquiry->given->restacking, instances, finding->evidence, NULL);

  if (compared == NULL)
    return;

  g_autoptr (IsoSelection) all = iso_selection_new (compared);
  g_autoptr (IsoAnalysis) both = iso_analysis_new (compared, all, NULL);
  IsoCause cause =
      both->baseline != NULL ? iso_find_cause (both, ISO_SLOWER, true) : (IsoCause){ 0 };
  g_autofree char *name =
      iso_name_shorten (iso_function_name (compared, cause.function), ISO_NAME_NO_TEMPLATES);

  g_autofree char *region = iso_name_shorten (finding->evidence->region, ISO_NAME_NO_TEMPLATES);

  if (cause.function != 0 && !g_str_equal (name, region))
    iso_finding_say (
        finding, _ ("On average they spend %s in %s, and the others %s."),
        iso_value_text (iso_measure_function (both, cause.function, ISO_TOTAL)).text, name,
        iso_value_text (iso_measure_function (both->baseline, cause.function, ISO_TOTAL)).text);
}

static bool
try_region (IsoInquiry *inquiry, IsoFunctionId region, double whole)
{
  const IsoAnalysis *given = inquiry->given;
  const IsoFunction *function = &given->profile->functions.data[region];
  const char *name = iso_function_name (given->profile, region);
  g_autoptr (IsoInstances) instances =
      iso_instances_new (given->profile, name, given->selection, given->within);
  Slow slow = { 0 };

  find_slow (inquiry, instances, &slow);

  gsize n = instances->n_outliers;
  double excess = (double) slow.length - (double) n * (double) instances->unstarved_median;

  if (slow.n_very_slow == 0 || slow.n_very_slow > instances->spans.len / 5 ||
      !is_regular (inquiry, instances) || excess > whole ||
      (double) slow.excess < ISO_LEAST_SHARE * whole)
    return false;

  g_autofree char *brief = iso_finding_name_of (inquiry, region);
  IsoTime mean = slow.length / (IsoTime) n;
  IsoFinding *finding = iso_report_finding (
      inquiry, ISO_FINDING_OUTLIERS, iso_plain_share (excess / whole, false),
      iso_own_place (given, (IsoFrame){ 0, region, function->file, function->line }), "",
      _ ("Look at what the slow instances do that the others don’t, and at their input."));

  g_free (finding->headline);
  finding->headline = g_strdup_printf (
      ngettext ("%s of %s instances of %s is %.0f× slow.",
                "%s of %s instances of %s are %.0f× slow.", n),
      iso_format_count ((gint64) n).text, iso_format_count ((gint64) instances->spans.len).text,
      brief, (double) mean / (double) MAX (instances->unstarved_median, 1));
  iso_finding_say (finding,
                   iso_earlier_finding (inquiry, ISO_FINDING_STARVED) != NULL
                       ? _ ("Without the waits for a processor, that is %s instead of %s, which "
                            "costs %s of the time.")
                       : _ ("That is %s instead of %s, which costs %s of the time."),
                   iso_format_time (mean).text, iso_format_time (instances->unstarved_median).text,
                   iso_value_text (finding->share).text);
  iso_selection_set_region (finding->evidence, name);
  finding->evidence->lengths.slow = true;
  finding->seen_in = ISO_SEEN_IN_TIMELINE;
  name_cause (inquiry, instances, finding);
  return true;
}

static gpointer
list_own_regions (gconstpointer data)
{
  const IsoAnalysis *analysis = data;
  IsoRegionList list =
      iso_region_list_of_functions (analysis->profile, analysis->ownership->own_function);

  return g_memdup2 (&list, sizeof list);
}

static void
free_regions (gpointer list)
{
  iso_vector_free (list);
  g_free (list);
}

/* A library's function is called with all kinds of input, so only the user's own regions count. The
 * longest comes first, and stands for those inside it. */
void
iso_find_outliers (IsoInquiry *inquiry)
{
  static const IsoDerivation own_regions = { list_own_regions, free_regions };
  const IsoAnalysis *given = inquiry->given;
  const IsoProfile *profile = given->profile;
  IsoSelection of_any_runs = *given->selection;
  double whole = 0;
  guint n_tried = 0;

  of_any_runs.hidden_runs.len = 0;
  if (profile->lanes.len == 0 || given->tree == NULL || given->runs.side != ISO_AFTER ||
      iso_selection_is_partial (&of_any_runs))
    return;
  for (IsoRunId run = 0; run < profile->runs.len; run++)
    whole += given->runs.selected[run] ? (double) profile->runs.data[run].duration : 0;

  whole -= (double) inquiry->elapsed.of_program[ISO_STATE_STARVED];

  const IsoRegionList *regions = iso_call_tree_derive (given->tree, &own_regions, given);
  bool starved_team =
      inquiry->teamwork.team_size > 1 && iso_earlier_finding (inquiry, ISO_FINDING_STARVED) != NULL;

  for (gsize i = 0; whole > 0 && i < regions->len && n_tried < MAX_REGIONS; i++) {
    const IsoRegionSummary *region = &regions->data[i];

    if (region->count < LEAST_INSTANCES ||
        region->median < (starved_team ? LEAST_MEDIAN_OF_STARVED_TEAM : LEAST_MEDIAN) ||
        (double) region->excess < ISO_LEAST_SHARE * whole)
      continue;
    n_tried++;
    if (try_region (inquiry, region->function, whole))
      return;
  }
}
