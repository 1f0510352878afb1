#pragma once

#include "base/budget.h"

#include <gio/gio.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Long work as others see it: how far it is, and whether it is still wanted.
 *
 * Any thread may use it, and every function takes NULL for work that nobody watches. */
typedef struct {
  GCancellable *cancellable; /* borrowed; may be NULL */
  IsoBudget *budget;         /* likewise */
  const char *_Atomic stage; /* translated, and never freed */
  _Atomic guint64 done;
  _Atomic guint64 size;
} IsoJob;

/* Starts a stage of `size` steps, or of unknown length if that is 0. */
void iso_job_begin (IsoJob *job, const char *stage, guint64 size);

/* Counts steps as done. Fails once the job is cancelled or has spent its budget. */
bool iso_job_advance (IsoJob *job, guint64 steps, GError **error);

/* The same for a job that is about to take this much memory. */
bool iso_job_reserve (IsoJob *job, guint64 n_bytes, GError **error);

/* For a part of the work whose stages aren't shown. It stops when the whole does. */
IsoJob iso_job_part (const IsoJob *job);

/* How much of the stage is done, from 0 to 1; negative if its length is unknown. */
double iso_job_fraction (const IsoJob *job);
