#include "base/job.h"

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
  if (job == NULL)
    return true;
  job->done += steps;
  return !g_cancellable_set_error_if_cancelled (job->cancellable, error);
}

double
iso_job_fraction (const IsoJob *job)
{
  double size = job != NULL ? (double) job->size : 0;

  return size > 0 ? MIN (1, (double) job->done / size) : -1;
}
