#include "query/compare/slow-instances.h"

#include "base/error.h"
#include "query/compare/comparison.h"
#include "query/instances/instance-runs.h"
#include "query/instances/instances.h"

#include <glib/gi18n.h>

#define MOST_PER_SIDE 1000

static IsoProfile *
profile_of (const IsoRestacking *restacking, IsoRegionSpans *spans, GError **error)
{
  gsize n = MIN (spans->len, MOST_PER_SIDE);

  for (gsize i = 0; i < n; i++)
    spans->data[i] = spans->data[i * spans->len / n];
  return iso_profile_of_instances (restacking, spans->data, n, error);
}

IsoProfile *
iso_compare_instances (const IsoRestacking *restacking, const IsoInstances *all,
                       const IsoSelection *selection, GError **error)
{
  const char *region = all->region;
  bool named =
      g_strcmp0 (selection->region, region) == 0 && iso_selection_picks_instances (selection);
  g_auto (IsoRegionSpans) slow = { 0 };
  g_auto (IsoRegionSpans) typical = { 0 };

  for (gsize i = 0; i < all->spans.len; i++) {
    IsoRegionSpan span = all->spans.data[i];
    bool outlier = iso_instance_is_outlier (all, &span);

    if (named ? iso_instance_is_chosen (all, &span, selection) : outlier)
      iso_vector_push (&slow, span);
    else if (!outlier && !span.held_up)
      iso_vector_push (&typical, span);
  }
  if (slow.len == 0 || typical.len == 0) {
    iso_fail (error, ISO_ERROR_USAGE,
              slow.len == 0 ? _ ("no instance of “%s” is much slower than the others")
                            : _ ("no typical instance of “%s” is left to compare with"),
              region);
    return NULL;
  }

  g_autoptr (IsoProfile) before = profile_of (restacking, &typical, error);
  g_autoptr (IsoProfile) after = before != NULL ? profile_of (restacking, &slow, error) : NULL;

  return after != NULL ? iso_profile_compare (before, after, NULL, error) : NULL;
}

IsoProfile *
iso_compare_slow_instances (const IsoAnalysis *analysis, const char *region, GError **error)
{
  g_autoptr (IsoInstances) all =
      iso_instances_new (analysis->profile, region, analysis->selection, NULL);

  return iso_compare_instances (analysis->restacking, all, analysis->selection, error);
}
