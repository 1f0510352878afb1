#include "query/timeline/overview.h"

#include <math.h>

/* The last sample lasts beyond the end of the run. Squeezed into it, it would dwarf all others. */
static inline void
spread (double *bins, IsoTime start, IsoTime end, double cost, double bins_per_time)
{
  double from = MIN (start * bins_per_time, ISO_OVERVIEW_BINS - 0.5);
  double to = end * bins_per_time;
  int first = from;

  if (to <= first + 1) {
    bins[first] += cost;
    return;
  }

  double rate = cost / (to - from);

  for (int bin = first; bin < MIN (to, ISO_OVERVIEW_BINS); bin++)
    bins[bin] += rate * (MIN (to, bin + 1) - MAX (from, bin));
}

void
iso_bins_add (IsoBins *bins, IsoTime duration, const IsoStrandWalk *walk, const IsoSums *sums,
              const guint8 *layers)
{
  double bins_per_time = (double) ISO_OVERVIEW_BINS / MAX (duration, 1);
  const IsoStretch *first = walk->batch;
  const IsoStretch *last = first + walk->length - 1;

  if (floor (first->start * bins_per_time) < floor (last->end * bins_per_time)) {
    for (const IsoStretch *stretch = first; stretch <= last; stretch++)
      spread (bins->cost[layers != NULL ? layers[stretch->stack] : ISO_LAYER_ALL], stretch->start,
              stretch->end, stretch->cost, bins_per_time);
    return;
  }
  for (IsoLayer layer = 0; layer < ISO_N_LAYERS; layer++)
    spread (bins->cost[layers != NULL ? layer : ISO_LAYER_ALL], first->start, last->end,
            sums->cost[layer] - (layer + 1 < ISO_N_LAYERS ? sums->cost[layer + 1] : 0),
            bins_per_time);
}

void
iso_overview_fill (IsoOverview *overview, const IsoBins *parts, gsize n_parts)
{
  for (int bin = 0; bin < ISO_OVERVIEW_BINS; bin++) {
    double cost = 0;

    for (int layer = ISO_N_LAYERS - 1; layer >= 0; layer--) {
      for (gsize part = 0; part < n_parts; part++)
        cost += parts[part].cost[layer][bin];
      overview->before[layer][bin + 1] = overview->before[layer][bin] + cost;
    }
  }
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
