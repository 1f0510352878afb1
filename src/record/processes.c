#include "record/processes.h"

#include "record/scratch.h"

#include <glib/gstdio.h>

/* Of /proc/PID/stat, counting from the one after the name. */
enum { USER_TICKS = 11, SYSTEM_TICKS = 12, VIRTUAL_SIZE = 20 };

/* False for a kernel thread, and for a process that has ended. */
static bool
read_process (const char *folder, IsoRunningProcess *process)
{
  g_autofree char *path = g_build_filename (folder, "stat", NULL);
  g_autofree char *line = NULL;

  if (!g_file_get_contents (path, &line, NULL, NULL) || strrchr (line, ')') == NULL)
    return false;

  char *name_end = strrchr (line, ')');
  g_auto (GStrv) fields = g_strsplit (g_strchug (name_end + 1), " ", -1);

  if (g_strv_length (fields) <= VIRTUAL_SIZE || g_str_equal (fields[VIRTUAL_SIZE], "0"))
    return false;
  *name_end = '\0';
  process->pid = (int) g_ascii_strtoll (line, NULL, 10);
  process->ticks = g_ascii_strtoull (fields[USER_TICKS], NULL, 10) +
                   g_ascii_strtoull (fields[SYSTEM_TICKS], NULL, 10);
  g_strlcpy (process->name, strchr (line, '(') + 1, sizeof process->name);
  return true;
}

static int
compare_ticks (gconstpointer a, gconstpointer b, gpointer unused)
{
  return ISO_COMPARE (((const IsoRunningProcess *) b)->ticks,
                      ((const IsoRunningProcess *) a)->ticks);
}

IsoRunningProcesses
iso_list_running_processes (void)
{
  g_autoptr (GPtrArray) folders = iso_list_files ("/proc", "");
  IsoRunningProcesses processes = { 0 };

  for (guint i = 0; i < folders->len; i++) {
    IsoRunningProcess process;
    GStatBuf status;

    if (g_stat (folders->pdata[i], &status) == 0 && status.st_uid == getuid () &&
        g_ascii_isdigit (((char *) folders->pdata[i])[strlen ("/proc/")]) &&
        read_process (folders->pdata[i], &process) && process.pid != getpid ())
      iso_vector_push (&processes, process);
  }
  iso_vector_sort (&processes, compare_ticks, NULL);
  return processes;
}
