#pragma once

#include "model/profile.h"

/* Whether tables whose values each lie in their bounds also agree with each other, as all other
 * readers' do by construction. What the builder checks when it finishes isn't checked here. */
bool iso_saved_is_consistent (const IsoProfile *profile);
