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

IsoWithin *
iso_within_new (const IsoRestacking *restacking, const IsoSelection *selection)
{
  if (selection->region == NULL)
    return NULL;

  g_auto (IsoRegionSpans) spans =
      iso_selection_picks_by_length (selection)
          ? choose_by_length (restacking->profile, selection)
          : iso_region_spans_new (restacking->profile, selection->region);
  g_autoptr (IsoWithinFinder) finder = iso_within_finder_new (restacking);
  gsize n = 0;

  for (gsize i = 0; i < spans.len; i++) {
    if (iso_selection_has_instance (selection, spans.data[i].number))
      spans.data[n++] = spans.data[i];
  }
  return iso_within_find (finder, spans.data, n);
}
