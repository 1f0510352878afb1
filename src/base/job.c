#include "base/job.h"

#include "base/error.h"

#include <glib/gi18n.h>

void
iso_job_begin (IsoJob *job, const char *stage, guint64 size)
{
  if (job == NULL)
    return;
  job->stage = stage;
  job->done = 0;
  job->size = size;
}

bool
iso_job_advance (IsoJob *job, guint64 steps, GError **error)
{
  if (job != NULL)
    job->done += steps;
  return iso_job_reserve (job, 0, error);
}

bool
iso_job_reserve (IsoJob *job, guint64 n_bytes, GError **error)
{
  if (job == NULL)
    return true;
  if (g_cancellable_set_error_if_cancelled (job->cancellable, error))
    return false;
  if (job->budget == NULL || iso_budget_allows (job->budget, n_bytes))
    return true;

  g_autofree char *limit = g_format_size_full (job->budget->reached, G_FORMAT_SIZE_IEC_UNITS);

  return iso_fail (error, ISO_ERROR_LIMIT,
                   _ ("reading it takes more than the limit of %s of memory; record less, or set "
                      "%s to a higher limit in MiB"),
                   limit, ISO_BUDGET_VARIABLE);
}

IsoJob
iso_job_part (const IsoJob *job)
{
  return job != NULL ? (IsoJob){ job->cancellable, job->budget } : (IsoJob){ 0 };
}

double
iso_job_fraction (const IsoJob *job)
{
  double size = job != NULL ? (double) job->size : 0;

  return size > 0 ? MIN (1, (double) job->done / size) : -1;
}
