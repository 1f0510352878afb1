#include "record/process-list.h"

#include "base/id-hash.h"
#include "record/readiness.h"

#include <unistd.h>

typedef ISO_VECTOR (IsoRunningProcess) Processes;

static Processes
read_processes (void)
{
  g_auto (IsoIds) pids = iso_list_processes ();
  Processes processes = { 0 };

  for (gsize i = 0; i < pids.len; i++) {
    int pid = (int) pids.data[i];
    IsoRunningProcess process = { 0 };

    if (pid == getpid () || !iso_may_record_process (pid) ||
        !iso_process_status (pid, &process.status))
      continue;
    process.arguments = iso_process_arguments (pid);
    if (process.arguments == NULL)
      process.arguments = g_strdup (process.status.name);
    iso_vector_push (&processes, process);
  }
  return processes;
}

/* From a process id to its index, plus one. */
static IsoIdMap
index_processes (const IsoRunningProcess *processes, gsize n)
{
  IsoIdMap index = { 0 };

  for (gsize i = 0; i < n; i++)
    *iso_id_map_place (&index, processes[i].status.pid) = i + 1;
  return index;
}

static void
find_loads (Processes *processes, const IsoProcessList *earlier, gint64 now)
{
  g_auto (IsoIdMap) index = index_processes (earlier->all.data, earlier->all.len);

  for (gsize i = 0; i < processes->len; i++) {
    const IsoProcessStatus *status = &processes->data[i].status;
    guint32 known =
        status->started_at < earlier->listed_at ? iso_id_map_get (&index, status->pid) : 0;
    gint64 used =
        status->cpu_time - (known != 0 ? earlier->all.data[known - 1].status.cpu_time : 0);

    processes->data[i].load =
        (double) used /
        (double) MAX (1, now - (known != 0 ? earlier->listed_at : status->started_at));
  }
}

/* The count guards against ids that were given out anew while the list was read. */
static void
add_up_loads (Processes *processes)
{
  g_auto (IsoIdMap) index = index_processes (processes->data, processes->len);

  for (gsize i = 0; i < processes->len; i++) {
    for (gsize at = i + 1, n = 0; at != 0 && n < processes->len; n++) {
      processes->data[at - 1].load_with_descendants += processes->data[i].load;
      at = iso_id_map_get (&index, processes->data[at - 1].status.parent);
    }
  }
}

static int
compare_loads (gconstpointer a, gconstpointer b, gpointer unused)
{
  return ISO_COMPARE (((const IsoRunningProcess *) b)->load_with_descendants,
                      ((const IsoRunningProcess *) a)->load_with_descendants);
}

static void
list_as_trees (IsoProcessList *list, Processes *processes)
{
  g_auto (IsoIdMap) index = index_processes (processes->data, processes->len);
  g_autofree guint32 *first_child = g_new0 (guint32, processes->len + 1);
  g_autofree guint32 *next_sibling = g_new0 (guint32, processes->len + 1);
  g_auto (IsoIds) path = { 0 };

  for (gsize at = processes->len; at > 0; at--) {
    guint32 parent = iso_id_map_get (&index, processes->data[at - 1].status.parent);

    next_sibling[at] = first_child[parent];
    first_child[parent] = at;
  }
  for (guint32 at = first_child[0]; at != 0;) {
    IsoRunningProcess *process = &processes->data[at - 1];

    process->depth = path.len;
    iso_vector_push (&list->all, *process);
    process->arguments = NULL;
    iso_vector_push (&path, at);
    for (at = first_child[at]; at == 0 && path.len > 0;)
      at = next_sibling[path.data[--path.len]];
  }
}

IsoProcessList *
iso_process_list_new (const IsoProcessList *earlier)
{
  IsoProcessList *list = g_new0 (IsoProcessList, 1);
  Processes processes = read_processes ();

  list->listed_at = g_get_real_time () * 1000;
  find_loads (&processes, earlier != NULL ? earlier : list, list->listed_at);
  add_up_loads (&processes);
  iso_vector_sort (&processes, compare_loads, NULL);
  list_as_trees (list, &processes);
  for (gsize i = 0; i < processes.len; i++)
    g_free (processes.data[i].arguments);
  iso_vector_free (&processes);
  return list;
}

void
iso_process_list_free (IsoProcessList *list)
{
  for (gsize i = 0; i < list->all.len; i++)
    g_free (list->all.data[i].arguments);
  iso_vector_free (&list->all);
  g_free (list);
}
