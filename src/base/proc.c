#include "base/proc.h"

#include "base/clock.h"
#include "base/words.h"

#include <inttypes.h>
#include <time.h>
#include <unistd.h>

#define NANOSECONDS G_GINT64_CONSTANT (1000000000)

/* A linker's command line can run to megabytes. */
#define MAX_ARGUMENT_BYTES 8192

/* Of /proc/PID/stat, counting from the one after the name. */
enum {
  STATE,
  PARENT,
  USER_TICKS = 11,
  SYSTEM_TICKS = 12,
  N_THREADS = 17,
  START_TICKS = 19,
};

static char *
read_entry (gint64 pid, const char *name, gsize *length)
{
  g_autofree char *path = g_strdup_printf ("/proc/%" PRId64 "/%s", pid, name);
  g_autofree char *text = NULL;

  return g_file_get_contents (path, &text, length, NULL) ? g_steal_pointer (&text) : NULL;
}

static gint64
read_ticks (const char *field)
{
  return g_ascii_strtoll (field, NULL, 10) * (NANOSECONDS / sysconf (_SC_CLK_TCK));
}

bool
iso_process_status (int pid, IsoProcessStatus *status)
{
  g_autofree char *line = read_entry (pid, "stat", NULL);
  char *name_end = line != NULL ? strrchr (line, ')') : NULL;
  g_auto (GStrv) fields = name_end != NULL ? g_strsplit (g_strchug (name_end + 1), " ", -1) : NULL;

  if (fields == NULL || g_strv_length (fields) <= START_TICKS)
    return false;
  *name_end = '\0';
  *status = (IsoProcessStatus){
    .pid = pid,
    .parent = (int) g_ascii_strtoll (fields[PARENT], NULL, 10),
    .ended = strchr ("ZX", *fields[STATE]) != NULL && g_str_equal (fields[N_THREADS], "1"),
    .cpu_time = read_ticks (fields[USER_TICKS]) + read_ticks (fields[SYSTEM_TICKS]),
    .started_at = iso_boot_time () + read_ticks (fields[START_TICKS]),
  };
  g_strlcpy (status->name, strchr (line, '(') + 1, sizeof status->name);
  return true;
}

char *
iso_quote_arguments (char *text, gsize length)
{
  g_autoptr (GPtrArray) words = g_ptr_array_new ();

  /* A server that rewrites its arguments, to say what it is doing, pads them. */
  while (length > 0 && (text[length - 1] == '\0' || text[length - 1] == ' '))
    length--;
  if (length == 0)
    return NULL;
  length = MIN (length, MAX_ARGUMENT_BYTES);
  text[length] = '\0';
  for (gsize at = 0; at < length; at += strlen (text + at) + 1)
    g_ptr_array_add (words, text + at);
  if (words->len == 1)
    return g_strdup (text);
  g_ptr_array_add (words, NULL);
  return iso_quote_words ((const char *const *) words->pdata);
}

char *
iso_process_arguments (int pid)
{
  gsize length = 0;
  g_autofree char *text = read_entry (pid, "cmdline", &length);

  return iso_quote_arguments (text, length);
}

static IsoIds
list_ids (const char *path)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  IsoIds ids = { 0 };

  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;) {
    if (g_ascii_isdigit (*name))
      iso_vector_push (&ids, g_ascii_strtoull (name, NULL, 10));
  }
  return ids;
}

IsoIds
iso_list_processes (void)
{
  return list_ids ("/proc");
}

IsoIds
iso_process_threads (guint32 pid)
{
  g_autofree char *folder = g_strdup_printf ("/proc/%u/task", pid);

  return list_ids (folder);
}

/* A kernel that keeps no such account shows zeros, also for the turns that the thread has had. */
gint64
iso_thread_run_delay (guint32 pid, guint32 tid)
{
  g_autofree char *name = g_strdup_printf ("task/%u/schedstat", tid);
  g_autofree char *text = read_entry (pid, name, NULL);
  char *at = text != NULL ? strchr (text, ' ') : NULL;
  gint64 delay = at != NULL ? g_ascii_strtoll (at, &at, 10) : -1;

  return at != NULL && g_ascii_strtoll (at, NULL, 10) > 0 ? delay : -1;
}

guint32
iso_process_find_thread (guint32 pid, guint32 own_id)
{
  g_auto (IsoIds) tids = iso_process_threads (pid);

  /* It is most likely a new one. */
  while (tids.len > 0 && iso_process_own_id (iso_vector_last (&tids)) != own_id)
    tids.len--;
  return tids.len > 0 ? iso_vector_last (&tids) : 0;
}

IsoIds
iso_process_children (int pid)
{
  g_auto (IsoIds) tids = iso_process_threads (pid);
  IsoIds children = { 0 };

  for (gsize i = 0; i < tids.len; i++) {
    g_autofree char *name = g_strdup_printf ("task/%u/children", tids.data[i]);
    g_autofree char *list = read_entry (pid, name, NULL);

    for (char *at = list; at != NULL && g_ascii_isdigit (*at); at += strspn (at, " "))
      iso_vector_push (&children, g_ascii_strtoull (at, &at, 10));
  }
  return children;
}

guint32
iso_process_own_id (guint32 pid)
{
  g_autofree char *status = read_entry (pid, "status", NULL);
  char *ids = status != NULL ? strstr (status, "\nNSpid:\t") : NULL;

  if (ids == NULL)
    return pid;
  ids[1 + strcspn (ids + 1, "\n")] = '\0';
  return g_ascii_strtoull (strrchr (ids, '\t'), NULL, 10);
}

char *
iso_process_root (guint32 pid)
{
  return g_strdup_printf ("/proc/%u/root", pid);
}

GStrv
iso_process_file_candidates (guint32 pid, const char *path)
{
  g_autoptr (GPtrArray) list = g_ptr_array_new ();
  g_autofree char *root = iso_process_root (pid);
  g_autofree char *maps = read_entry (pid, "maps", NULL);
  g_autofree char *deleted = g_strdup_printf (" %s (deleted)\n", path);
  const char *line = maps != NULL ? strstr (maps, deleted) : NULL;

  g_ptr_array_add (list, g_build_filename (root, path, NULL));
  g_ptr_array_add (list, g_strdup_printf ("/proc/%u/exe", pid));

  /* Only an administrator may follow these links. */
  if (line != NULL) {
    char *dash;

    while (line > maps && line[-1] != '\n')
      line--;

    guint64 start = g_ascii_strtoull (line, &dash, 16);

    g_ptr_array_add (list, g_strdup_printf ("/proc/%u/map_files/%" PRIx64 "-%" PRIx64, pid, start,
                                            g_ascii_strtoull (dash + 1, NULL, 16)));
  }
  g_ptr_array_add (list, NULL);
  return (GStrv) g_ptr_array_free (g_steal_pointer (&list), FALSE);
}
