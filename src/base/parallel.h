#pragma once

#include <glib.h>
#include <stdbool.h>

/* One item of work. No two items run at once with the same `worker`, which is less than
 * iso_parallel_n_workers () and so can index private state. */
typedef bool (*IsoParallelFunc) (gsize item, guint worker, void *context, GError **error);

/* The number of processors, or ISOTHERM_WORKERS where that is set. */
guint iso_parallel_n_workers (void);

/* Runs items [0, n_items), starting them in order, and returns when all have ended.
 *
 * After a failure no more are started. The error is that of the lowest item that failed, so it
 * doesn't depend on the number of workers. */
bool iso_parallel_for (gsize n_items, IsoParallelFunc func, void *context, GError **error);
