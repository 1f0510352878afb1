#include "query/timeline/overview.h"

typedef struct {
  IsoOverview *overview;
  const guint8 *layers;
  double bins_per_time;
  bool hidden;
} Binner;

/* At first, before[layer][bin + 1] holds the bin's cost in the stacks whose last layer that is. */
static void
add_stretch (IsoStretch stretch, void *context)
{
  const Binner *binner = context;
  IsoLayer layer = binner->hidden ? ISO_LAYER_ALL : binner->layers[stretch.stack];
  double *bins = binner->overview->before[layer] + 1;
  double from = MIN (stretch.start * binner->bins_per_time, ISO_OVERVIEW_BINS - 0.5);
  double to = MIN (stretch.end * binner->bins_per_time, ISO_OVERVIEW_BINS);
  int first = from;

  if (to <= first + 1) {
    bins[first] += stretch.cost;
    return;
  }
  for (int bin = first; bin < to; bin++)
    bins[bin] += stretch.cost * (MIN (to, bin + 1) - MAX (from, bin)) / (to - from);
}

IsoOverview *
iso_overview_new (const IsoAnalysis *analysis, IsoFunctionId lit, const bool *matches)
{
  IsoOverview *overview = g_new0 (IsoOverview, 1);
  g_auto (IsoStrands) strands = iso_strands_new (analysis->profile, analysis->metric);
  g_autofree guint8 *layers = iso_layers_of_stacks (analysis, lit, matches);
  Binner binner = { overview, layers,
                    (double) ISO_OVERVIEW_BINS / MAX (analysis->profile->duration, 1) };

  for (gsize i = 0; i < strands.len; i++) {
    binner.hidden = !iso_selection_shows_thread (analysis->selection, strands.data[i].thread);
    iso_strand_walk (&strands.data[i], add_stretch, &binner);
  }
  for (int bin = 1; bin <= ISO_OVERVIEW_BINS; bin++) {
    double cost = 0;

    for (int layer = ISO_N_LAYERS - 1; layer >= 0; layer--) {
      cost += overview->before[layer][bin];
      overview->before[layer][bin] = overview->before[layer][bin - 1] + cost;
    }
  }
  return overview;
}

static double
cost_until (const double *before, double part)
{
  double position = CLAMP (part, 0, 1) * ISO_OVERVIEW_BINS;
  int bin = MIN ((int) position, ISO_OVERVIEW_BINS - 1);

  return before[bin] + (before[bin + 1] - before[bin]) * (position - bin);
}

double
iso_overview_cost (const IsoOverview *overview, IsoLayer layer, double from, double to)
{
  return cost_until (overview->before[layer], to) - cost_until (overview->before[layer], from);
}
