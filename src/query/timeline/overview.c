#include "query/timeline/overview.h"

#include "base/parallel.h"

typedef struct {
  const IsoAnalysis *analysis;
  const IsoStrand *strands;
  const guint8 *layers;

  /* One for each worker. before[layer][bin + 1] is the bin's cost in the stacks whose last layer
   * that is. */
  IsoOverview *parts;
} Binner;

static inline void
add_stretch (double *bins, IsoStretch stretch, double bins_per_time)
{
  double from = MIN (stretch.start * bins_per_time, ISO_OVERVIEW_BINS - 0.5);
  double to = MIN (stretch.end * bins_per_time, ISO_OVERVIEW_BINS);
  int first = from;

  if (to <= first + 1) {
    bins[first] += stretch.cost;
    return;
  }

  double rate = stretch.cost / (to - from);

  for (int bin = first; bin < to; bin++)
    bins[bin] += rate * (MIN (to, bin + 1) - MAX (from, bin));
}

static bool
add_strand (gsize item, guint worker, void *context, GError **error)
{
  const Binner *binner = context;
  const IsoAnalysis *analysis = binner->analysis;
  g_auto (IsoStrandWalk) walk = { &binner->strands[item] };
  bool shown = iso_selection_shows_thread (analysis->selection, walk.strand->thread);
  double bins_per_time = (double) ISO_OVERVIEW_BINS / MAX (analysis->profile->duration, 1);

  while (iso_strand_walk_next (&walk)) {
    for (gsize i = 0; i < walk.length; i++) {
      IsoLayer layer = shown ? binner->layers[walk.batch[i].stack] : ISO_LAYER_ALL;

      add_stretch (binner->parts[worker].before[layer] + 1, walk.batch[i], bins_per_time);
    }
  }
  return true;
}

IsoOverview *
iso_overview_new (const IsoAnalysis *analysis, IsoFunctionId lit, const bool *matches)
{
  guint n_workers = iso_parallel_n_workers ();
  IsoOverview *overview = g_new0 (IsoOverview, 1);
  g_autofree IsoOverview *parts = g_new0 (IsoOverview, n_workers);
  g_auto (IsoStrands) strands = iso_strands_new (analysis->profile, analysis->metric);
  g_autofree guint8 *layers = iso_layers_of_stacks (analysis, lit, matches);

  iso_parallel_for (strands.len, add_strand, &(Binner){ analysis, strands.data, layers, parts },
                    NULL);
  for (int bin = 1; bin <= ISO_OVERVIEW_BINS; bin++) {
    double cost = 0;

    for (int layer = ISO_N_LAYERS - 1; layer >= 0; layer--) {
      for (guint worker = 0; worker < n_workers; worker++)
        cost += parts[worker].before[layer][bin];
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
