#include "base/parallel.h"

#include "base/heap.h"

#include <stdatomic.h>

#define MAX_WORKERS 32

typedef struct {
  IsoParallelFunc func;
  void *context;
  gsize n_items;
  _Atomic gsize next;
  _Atomic bool stop;
} Loop;

typedef struct {
  Loop *loop;
  guint index;
  GThread *thread;
  bool failed;
  gsize failed_item;
  GError *error;
} Worker;

guint
iso_parallel_n_workers (void)
{
  const char *setting = g_getenv ("ISOTHERM_WORKERS");
  guint64 n = setting != NULL ? g_ascii_strtoull (setting, NULL, 10) : g_get_num_processors ();

  return CLAMP (n, 1, MAX_WORKERS);
}

static gpointer
work (gpointer data)
{
  Worker *worker = data;
  Loop *loop = worker->loop;

  iso_heap_prefer_huge_pages ();
  while (!loop->stop) {
    gsize item = loop->next++;

    if (item >= loop->n_items)
      break;
    if (!loop->func (item, worker->index, loop->context, &worker->error)) {
      worker->failed = true;
      worker->failed_item = item;
      loop->stop = true;
    }
  }
  return NULL;
}

bool
iso_parallel_for (gsize n_items, IsoParallelFunc func, void *context, GError **error)
{
  Loop loop = { func, context, n_items };
  Worker workers[MAX_WORKERS] = { { &loop } };
  guint n_workers = MIN (iso_parallel_n_workers (), n_items);
  Worker *first_failed = NULL;

  /* Where no further thread can be had, the others take its items. */
  for (guint i = 1; i < n_workers; i++) {
    workers[i] = (Worker){ &loop, i };
    workers[i].thread = g_thread_try_new ("worker", work, &workers[i], NULL);
  }
  work (&workers[0]);
  for (guint i = 0; i < n_workers; i++) {
    if (workers[i].thread != NULL)
      g_thread_join (workers[i].thread);
    if (workers[i].failed &&
        (first_failed == NULL || workers[i].failed_item < first_failed->failed_item))
      first_failed = &workers[i];
  }
  if (first_failed != NULL && first_failed->error != NULL)
    g_propagate_error (error, g_steal_pointer (&first_failed->error));
  for (guint i = 0; i < n_workers; i++)
    g_clear_error (&workers[i].error);
  return first_failed == NULL;
}
