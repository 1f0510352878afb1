#pragma once

#include <gio/gio.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Long work as others see it: how far it is, and whether it is still wanted.
 *
 * Any thread may use it, and every function takes NULL for work that nobody watches. */
typedef struct {
  GCancellable *cancellable; /* borrowed; may be NULL */
  const char *_Atomic stage; /* translated, and never freed */
  _Atomic guint64 done;
  _Atomic guint64 size;
} IsoJob;

/* Starts a stage of `size` steps, or of unknown length if that is 0. */
void iso_job_begin (IsoJob *job, const char *stage, guint64 size);

/* Counts steps as done. Fails once the job is cancelled. */
bool iso_job_advance (IsoJob *job, guint64 steps, GError **error);

/* How much of the stage is done, from 0 to 1; negative if its length is unknown. */
double iso_job_fraction (const IsoJob *job);
