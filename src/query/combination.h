#pragma once

#include "model/profile.h"

/* A profile with the metrics of another recording of the same program beside its own.
 *
 * Matched functions and lines are shared; no cost is ever added to another. The base's metrics keep
 * their ids, and an added one whose name is taken gets a number. */
IsoProfile *iso_profile_combine (const IsoProfile *base, const IsoProfile *added, GError **error);
