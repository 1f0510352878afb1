#include "query/instances/chosen.h"

#include "query/instances/instances.h"
#include "query/within/within.h"

/* What is slow is decided on each side, among all of its instances. */
static IsoRegionSpans
choose_by_length (const IsoProfile *profile, const IsoSelection *selection)
{
  IsoSelection everything = { .from = G_MININT64, .to = G_MAXINT64 };
  IsoRegionSpans spans = { 0 };

  for (IsoSide side = ISO_AFTER; side <= iso_vector_last (&profile->runs).side; side++) {
    everything.shown = side == ISO_BEFORE ? ISO_SHOW_BEFORE : ISO_SHOW_NOW;

    g_autoptr (IsoInstances) all =
        iso_instances_new (profile, selection->region, &everything, NULL);

    for (gsize i = 0; i < all->spans.len; i++) {
      if (iso_instance_is_chosen (all, &all->spans.data[i], selection))
        iso_vector_push (&spans, all->spans.data[i]);
    }
  }
  return spans;
}

/* The number that all runs with instances have; 0 if they differ. */
static guint32
count_in_each_run (const IsoRegionSpans *spans)
{
  guint32 n = 0;

  for (gsize i = 0; i < spans->len; i++) {
    bool is_last = i + 1 == spans->len || spans->data[i + 1].run != spans->data[i].run;

    if (is_last && n != 0 && n != spans->data[i].number)
      return 0;
    n = is_last ? spans->data[i].number : n;
  }
  return n;
}

/* A side with fewer slow instances would seem faster. So each gets those that any run has chosen.
 * Fails if the runs' instances can't be paired. */
static bool
choose_alike (const IsoProfile *profile, const char *region, IsoRegionSpans *chosen)
{
  g_auto (IsoRegionSpans) all = iso_region_spans_new (profile, region);
  guint32 n = count_in_each_run (&all);

  if (n == 0)
    return false;

  g_autofree bool *wanted = g_new0 (bool, (gsize) n + 1);

  for (gsize i = 0; i < chosen->len; i++)
    wanted[chosen->data[i].number] = true;
  chosen->len = 0;
  for (gsize i = 0; i < all.len; i++) {
    if (wanted[all.data[i].number])
      iso_vector_push (chosen, all.data[i]);
  }
  return true;
}

IsoWithin *
iso_within_new (const IsoRestacking *restacking, const IsoSelection *selection)
{
  if (selection->region == NULL)
    return NULL;

  const IsoProfile *profile = restacking->profile;
  bool by_length = iso_selection_picks_by_length (selection);
  g_auto (IsoRegionSpans) spans = by_length ? choose_by_length (profile, selection)
                                            : iso_region_spans_new (profile, selection->region);
  bool unlike = by_length && iso_vector_last (&profile->runs).side == ISO_BEFORE &&
                !choose_alike (profile, selection->region, &spans);
  g_autoptr (IsoWithinFinder) finder = iso_within_finder_new (restacking);
  gsize n = 0;

  for (gsize i = 0; i < spans.len; i++) {
    if (iso_selection_has_instance (selection, spans.data[i].number))
      spans.data[n++] = spans.data[i];
  }

  IsoWithin *within = iso_within_find (finder, spans.data, n);

  within->unlike = unlike;
  return within;
}
