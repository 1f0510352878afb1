#include "record/readiness.h"

#include "config.h"

#include "base/child.h"
#include "base/error.h"
#include "base/sandbox.h"
#include "record/invocation.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#define FLATPAK_PORTAL "org.freedesktop.Flatpak"

/* 0 if this process may count the event, in itself or on a whole processor, or else the reason. */
static int
try_attributes (struct perf_event_attr attributes, bool in_all_processes)
{
  attributes.size = sizeof attributes;
  attributes.disabled = attributes.exclude_hv = 1;

  long fd = syscall (SYS_perf_event_open, &attributes, in_all_processes ? -1 : 0,
                     in_all_processes ? sched_getcpu () : -1, -1, PERF_FLAG_FD_CLOEXEC);

  return fd >= 0 ? close ((int) fd) : errno;
}

static int
try_event (guint32 type, guint64 config, bool in_kernel)
{
  return try_attributes (
      (struct perf_event_attr){ .type = type, .config = config, .exclude_kernel = !in_kernel },
      false);
}

bool
iso_has_build_ids_in_mappings (void)
{
  return try_attributes ((struct perf_event_attr){ .type = PERF_TYPE_SOFTWARE,
                                                   .exclude_kernel = 1,
                                                   .build_id = 1 },
                         false) == 0;
}

/* Following this link takes the same right as sampling does. */
bool
iso_may_record_process (int pid)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/exe", pid);
  g_autofree char *program = g_file_read_link (path, NULL);

  return program != NULL;
}

bool
iso_has_hardware_counters (void)
{
  return try_event (PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, false) == 0;
}

bool
iso_may_sample_kernel (void)
{
  return try_event (PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, true) == 0;
}

guint
iso_wakeup_tracepoint (void)
{
  g_autofree char *text = NULL;

  if (geteuid () != 0 ||
      !g_file_get_contents ("/sys/kernel/tracing/events/sched/sched_waking/id", &text, NULL, NULL))
    return 0;

  guint id = g_ascii_strtoull (text, NULL, 10);

  return try_event (PERF_TYPE_TRACEPOINT, id, true) == 0 ? id : 0;
}

char *
iso_explain_perf_refusal (gint64 paranoid)
{
  if (paranoid > 2)
    return g_strdup_printf (
        _ ("kernel.perf_event_paranoid is %d, which forbids perf to record: run "
           "“sudo sysctl kernel.perf_event_paranoid=2”, or record with "
           "Callgrind, which needs no rights"),
        (int) paranoid);
  return g_strdup (_ ("the kernel refuses perf’s system call, as it does in most containers: start "
                      "the container with “--cap-add PERFMON”, or record with Callgrind, which "
                      "needs no rights"));
}

static bool
perf_has_rights (const char *target)
{
  g_autoptr (GBytes) said = iso_child_run (
      (const char *const[]){ "perf", "stat", "--event=cpu-clock", target, "true", NULL }, NULL,
      NULL, NULL);

  return said != NULL;
}

static bool
check_perf_rights (GError **error)
{
  g_autofree char *paranoid = NULL;

  /* perf may have capabilities that this program lacks, so it has the last word. */
  if (try_event (PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, false) == 0 || perf_has_rights ("--"))
    return true;
  g_file_get_contents ("/proc/sys/kernel/perf_event_paranoid", &paranoid, NULL, NULL);

  g_autofree char *reason =
      iso_explain_perf_refusal (paranoid != NULL ? g_ascii_strtoll (paranoid, NULL, 10) : 0);

  return iso_fail (error, ISO_ERROR_FAILED, "%s", reason);
}

static bool
check_installed (const char *program, const char *package, GError **error)
{
  g_autofree char *path = g_find_program_in_path (program);

  return path != NULL || iso_fail (error, ISO_ERROR_FAILED,
                                   _ ("%s is not installed: on Debian, run “sudo apt install %s”"),
                                   program, package);
}

static bool
check_host_access (const IsoRecipe *recipe, GError **error)
{
  if (iso_sandbox_may_talk_to (FLATPAK_PORTAL))
    return true;

  g_autoptr (IsoInvocation) invocation = iso_invocation_new_tool (recipe, NULL, NULL);
  g_autofree char *command = iso_invocation_describe (invocation);

  return iso_fail (error, ISO_ERROR_FAILED,
                   _ ("this Flatpak may not run the host’s programs: run “%s” in a terminal and "
                      "open what it writes, or allow it with “flatpak override --user "
                      "--talk-name=%s %s”"),
                   command, FLATPAK_PORTAL, APPLICATION_ID);
}

static bool
check_host_perf (GError **error)
{
  g_autoptr (GBytes) said =
      iso_child_run ((const char *const[]){ "flatpak-spawn", "--host", "--directory=/", "perf",
                                            "stat", "--event=cpu-clock", "true", NULL },
                     NULL, NULL, NULL);

  return said != NULL || iso_fail (error, ISO_ERROR_FAILED,
                                   _ ("the host’s perf is missing or forbidden: on Debian, run "
                                      "“sudo apt install linux-perf” "
                                      "and “sudo sysctl kernel.perf_event_paranoid=2”"));
}

bool
iso_check_tool (const IsoRecipe *recipe, GError **error)
{
  if (iso_is_sandboxed ())
    return check_host_access (recipe, error) &&
           (recipe->tool != ISO_TOOL_PERF || check_host_perf (error));
  if (recipe->cpus != NULL && !check_installed ("taskset", "util-linux", error))
    return false;
  if (recipe->tool == ISO_TOOL_PERF)
    return check_installed ("perf", "linux-perf", error) && check_perf_rights (error);
  if (recipe->tool == ISO_TOOL_HEAP)
    return check_installed ("heaptrack", "heaptrack", error);
  return recipe->tool == ISO_TOOL_OPENCV || check_installed ("valgrind", "valgrind", error);
}

static bool
check_processes (const IsoRecipe *recipe, GError **error)
{
  g_auto (IsoIds) pids = iso_recipe_pids (recipe);

  for (gsize i = 0; i < pids.len; i++) {
    int pid = (int) pids.data[i];
    g_autofree char *target = g_strdup_printf ("--pid=%d", pid);

    if (kill (pid, 0) != 0 && errno == ESRCH)
      return iso_fail (error, ISO_ERROR_FAILED, _ ("there is no process %d"), pid);
    if (!iso_may_record_process (pid) && !perf_has_rights (target))
      return iso_fail (error, ISO_ERROR_FAILED,
                       _ ("you may not record process %d: record as the user who runs it, or "
                          "with sudo"),
                       pid);
  }
  return true;
}

static bool
check_system (GError **error)
{
  struct perf_event_attr clock = { .type = PERF_TYPE_SOFTWARE, .exclude_kernel = 1 };

  return try_attributes (clock, true) == 0 || perf_has_rights ("--all-cpus") ||
         iso_fail (error, ISO_ERROR_FAILED,
                   _ ("you may not record the whole system: run “sudo sysctl "
                      "kernel.perf_event_paranoid=0”, or record with sudo"));
}

static bool
check_command (const IsoRecipe *recipe, GError **error)
{
  const char *program = recipe->command[0];
  g_autofree char *folder = g_canonicalize_filename (recipe->folder ? recipe->folder : ".", NULL);
  g_autofree char *here = g_canonicalize_filename (program, folder);
  bool searched = strchr (program, '/') == NULL;
  g_autofree char *found = g_find_program_in_path (searched ? program : here);

  if (found != NULL || (searched && g_environ_getenv (recipe->environment, "PATH") != NULL))
    return true;
  if (!g_file_test (here, G_FILE_TEST_EXISTS) && !searched && !g_path_is_absolute (program))
    return iso_fail (error, ISO_ERROR_FAILED, _ ("%s: there is no such program in %s"), program,
                     folder);
  if (!g_file_test (here, G_FILE_TEST_EXISTS))
    return iso_fail (error, ISO_ERROR_FAILED, _ ("%s: there is no such program"), program);
  if (searched)
    return iso_fail (error, ISO_ERROR_FAILED, _ ("%s is not on the PATH: write ./%s"), program,
                     program);
  return iso_fail (error, ISO_ERROR_FAILED, _ ("%s is not an executable file"), program);
}

bool
iso_check_program (const IsoRecipe *recipe, GError **error)
{
  /* A sandbox sees neither the host's processes nor its PATH. */
  if (iso_is_sandboxed ())
    return true;
  if (recipe->all)
    return check_system (error);
  return recipe->pids != NULL ? check_processes (recipe, error) : check_command (recipe, error);
}
