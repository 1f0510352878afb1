#pragma once

#include "model/profile.h"

/* Establishes all that the headers promise of a finished profile, or says why it can't. */
bool iso_profile_seal (IsoProfile *profile, GError **error);

/* Works out a derived metric's totals from those of its terms. */
bool iso_profile_seal_derived (IsoProfile *profile, IsoMetricId id, GError **error);
