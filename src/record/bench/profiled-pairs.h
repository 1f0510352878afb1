#pragma once

#include "import/load.h"
#include "record/bench/bench.h"

/* Whether both commands can be recorded, with a scratch folder in `folder`. */
bool iso_bench_can_profile (const IsoBench *bench, const char *folder, GError **error);

/* Records a few more pairs with each recipe's tool, as many as half the budget allows, and returns
 * their comparison with the timed pairs in it. `options` may be NULL. */
IsoProfile *iso_bench_profile (const IsoBench *bench, const IsoBenchResult *timed,
                               const char *folder, const IsoLoadOptions *options, GError **error);
