#pragma once

#include "model/profile.h"

/* Works out each metric's sums, in each run and in all. Fails if they are past the limit. */
bool iso_profile_add_up (IsoProfile *profile, GError **error);

/* The same for a derived metric, which was measured by the runs that measured all its terms. */
bool iso_profile_add_up_derived (IsoProfile *profile, IsoMetricId id, GError **error);

/* The share of the default metric's samples that ends in each stack. */
double *iso_profile_stack_shares (const IsoProfile *profile);
