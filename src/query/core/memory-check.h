#pragma once

#include "model/profile.h"

/* Running out of memory ends a program that uses GLib, so large work asks first. Each of these
 * fails if the process can't take that much more, by the limits in base/budget.h. */
bool iso_check_memory (guint64 n_bytes, GError **error);

/* For an analysis of the profile together with its views, or for an export but for its file. */
bool iso_check_memory_for_analysis (const IsoProfile *profile, GError **error);

/* For any one view of an analysis that is there. */
bool iso_check_memory_for_view (const IsoProfile *profile, GError **error);
