#pragma once

#include "query/analyse.h"

/* The selected cost of each thread, for any evidence. */
IsoFigures *iso_weigh_threads (const IsoAnalysis *analysis);

/* The same for each role, at the id of its first thread. The other rows are blank. */
IsoFigures *iso_weigh_roles (const IsoAnalysis *analysis);

/* The same for each process, at the id that iso_profile_find_processes () gives it. */
IsoFigures *iso_weigh_processes (const IsoAnalysis *analysis);

/* How many roles there are, but for those of a baseline alone, and how many of them the selection
 * shows. */
guint32 iso_count_roles (const IsoProfile *profile, const IsoSelection *selection,
                         guint32 *n_shown);

/* Of the roles that are shown. A thread that has several, under several names, counts once. */
guint32 iso_count_threads (const IsoProfile *profile, const IsoSelection *selection);
