#include "import/perf/stretches.h"

#include "base/parallel.h"

#define BYTES_PER_TASK ((guint64) 4 << 20)
#define MAX_STRETCH_BYTES ((guint64) 1 << 20)

/* The scan reads a shorter one as quickly as it would jump over it. */
#define MIN_STRETCH_BYTES ((guint64) 16 << 10)

typedef struct {
  const IsoPerfPart *part;
  guint64 offset;
  IsoJob *job;
  IsoPerfRecords *readers; /* of each worker */
  IsoPerfStretches *of_task;
} Search;

static bool
search_task (gsize task, guint worker, void *context, GError **error)
{
  const Search *search = context;
  IsoPerfRecords *records = &search->readers[worker];
  guint64 start = search->offset + task * BYTES_PER_TASK;
  guint64 end = MIN (start + BYTES_PER_TASK, search->part->end);

  iso_perf_records_open (records, search->part, start);
  while (iso_perf_records_guess_sample (records, end)) {
    IsoPerfStretch stretch =
        iso_perf_records_skip_samples (records, MIN (records->offset + MAX_STRETCH_BYTES, end));

    if (stretch.end == stretch.start)
      break; /* the file has changed */
    if (stretch.end - stretch.start >= MIN_STRETCH_BYTES)
      iso_vector_push (&search->of_task[task], stretch);
  }
  return iso_perf_records_check (records, error) &&
         iso_job_advance (search->job, end - start, error);
}

bool
iso_perf_stretches_find (IsoPerfStretches *stretches, const IsoPerfPart *part, guint64 offset,
                         IsoJob *job, GError **error)
{
  gsize n_tasks = (part->end - offset + BYTES_PER_TASK - 1) / BYTES_PER_TASK;
  guint n_workers = iso_parallel_n_workers ();
  g_autofree IsoPerfRecords *readers = g_new0 (IsoPerfRecords, n_workers);
  g_autofree IsoPerfStretches *of_task = g_new0 (IsoPerfStretches, n_tasks);
  bool found = iso_parallel_for (n_tasks, search_task,
                                 &(Search){ part, offset, job, readers, of_task }, error);

  for (gsize task = 0; task < n_tasks; task++) {
    for (gsize i = 0; i < of_task[task].len; i++)
      iso_vector_push (stretches, of_task[task].data[i]);
    iso_vector_free (&of_task[task]);
  }
  for (guint i = 0; i < n_workers; i++)
    iso_perf_records_clear (&readers[i]);
  return found;
}
