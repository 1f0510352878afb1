/* Times the queries that follow a click, without the window.
 *
 * Usage: queries FILE [QUERY...] */

#include "base/heap.h"
#include "import/load.h"
#include "query/analyse.h"
#include "query/findings/findings.h"
#include "query/instances/region-list.h"

#include <stdio.h>

#define REPEATS 9

typedef struct {
  IsoProfile *profile;
  IsoAnalysis *whole;
  IsoSourceFinder *finder;
  IsoFunctionId hottest;
  const char *region; /* the one that the window offers first; NULL if there are none */
} Subject;

static void
analyse (const Subject *subject, IsoSelection *selection, const IsoAnalysis *earlier)
{
  iso_analysis_unref (iso_analysis_new (subject->profile, selection, earlier));
  iso_selection_free (selection);
}

/* All that a first analysis does, of which joining is the most. */
static void
join (const Subject *subject)
{
  analyse (subject, iso_selection_new (subject->profile), NULL);
}

static void
choose_range (const Subject *subject)
{
  IsoSelection *selection = iso_selection_new (subject->profile);

  selection->from = subject->profile->runs.data[0].duration / 8;
  selection->to = selection->from * 6;
  analyse (subject, selection, subject->whole);
}

static void
transform (const Subject *subject, IsoTransform applied)
{
  IsoSelection *selection = iso_selection_new (subject->profile);

  iso_selection_set_transform (selection, applied, true);
  analyse (subject, selection, subject->whole);
}

static void
focus (const Subject *subject)
{
  transform (subject, (IsoTransform){ ISO_TRANSFORM_FOCUS, subject->hottest });
}

static void
keep_own_code (const Subject *subject)
{
  transform (subject, (IsoTransform){ ISO_TRANSFORM_OWN_CODE_ONLY });
}

static void
choose_region (const Subject *subject)
{
  IsoSelection *selection = iso_selection_new (subject->profile);

  iso_selection_set_region (selection, subject->region);
  analyse (subject, selection, subject->whole);
}

static void
find (const Subject *subject)
{
  iso_findings_free (iso_findings_new (subject->whole, subject->finder, NULL));
}

/* What a call tree keeps would make every time but the first a quick one. */
static void
start_afresh (Subject *subject)
{
  IsoAnalysis *used = subject->whole;

  subject->whole = iso_analysis_new (subject->profile, used->selection, NULL);
  iso_analysis_unref (used);
}

static const struct {
  const char *name;
  void (*run) (const Subject *subject);
} queries[] = {
  { "join", join },         { "range", choose_range }, { "filter", focus },
  { "own", keep_own_code }, { "in", choose_region },   { "findings", find },
};

static int
compare_times (const void *a, const void *b)
{
  return ISO_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

static double
median_milliseconds (void (*run) (const Subject *), Subject *subject)
{
  gint64 times[REPEATS];

  for (int i = 0; i < REPEATS; i++) {
    start_afresh (subject);
    times[i] = -g_get_monotonic_time ();
    run (subject);
    times[i] += g_get_monotonic_time ();
  }
  qsort (times, REPEATS, sizeof *times, compare_times);

  gint64 median = times[REPEATS / 2];

  return (double) median / 1000;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  g_return_val_if_fail (argc >= 2, 2);
  iso_heap_init ();

  g_autoptr (IsoProfile) profile = iso_load (argv[1], &(IsoLoadOptions){ 0 }, NULL, &error);

  if (profile == NULL)
    g_error ("%s", error->message);

  g_autoptr (IsoSelection) all = iso_selection_new (profile);
  g_autoptr (IsoAnalysis) whole = iso_analysis_new (profile, all, NULL);
  g_autoptr (IsoSourceFinder) finder = iso_source_finder_new (profile, &(IsoSourceOptions){ 0 });
  g_auto (IsoIds) ranked = iso_analysis_rank (whole, false);
  g_auto (IsoRegionList) regions = iso_region_list_new (profile);
  Subject subject = { profile, iso_analysis_ref (whole), finder, ranked.data[0] };

  if (regions.len > 0)
    subject.region =
        iso_function_name (profile, regions.data[iso_region_list_pick (&regions)].function);
  printf ("%" G_GINT64_FORMAT " samples, %u call paths:", whole->overall.samples,
          whole->tree != NULL ? whole->tree->n_nodes : 0);
  for (gsize i = 0; i < G_N_ELEMENTS (queries); i++) {
    if ((argc == 2 || g_strv_contains ((const char *const *) argv + 2, queries[i].name)) &&
        (queries[i].run != choose_region || subject.region != NULL))
      printf ("  %s %.0f ms", queries[i].name, median_milliseconds (queries[i].run, &subject));
  }
  iso_analysis_unref (subject.whole);
  return putchar ('\n') == EOF;
}
