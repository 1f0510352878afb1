#include "import/gprof/estimate.h"

#include "import/gprof/flow.h"

#include <glib/gi18n.h>

void
iso_gprof_estimate (IsoBuilder *builder, IsoArcSet *set)
{
  bool sampled = false;

  builder->profile->metrics.data[set->metrics.data[0]].flags |= ISO_METRIC_ESTIMATED;
  iso_flow_share_by_calls (builder->profile, set);
  for (gsize row = 0; row < set->self_costs.len; row++)
    sampled |= set->self_costs.data[row] != 0;
  if (!sampled)
    iso_builder_add_problem (
        builder, -1,
        _ ("gprof samples the program’s own code, not its libraries, 100 times "
           "a second: let it run longer, or record it with perf"),
        _ ("No time was sampled, so only the numbers of calls mean anything"));
}
