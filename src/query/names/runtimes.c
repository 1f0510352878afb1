#include "query/names/runtimes.h"

#include "query/names/names.h"
#include "query/names/unnamed.h"

/* A pattern is a whole name, with or without a list of arguments, or a start followed by "*". */
typedef struct {
  const char *pattern;
  guint32 kinds;
} Rule;

#define FORK (ISO_RUNTIME_SCHEDULER | ISO_RUNTIME_FORK)
#define BARRIER (ISO_RUNTIME_SCHEDULER | ISO_RUNTIME_BARRIER)

/* By the last part of the module's path. */
static const Rule module_rules[] = {
  { "libc.*", ISO_RUNTIME_SYSTEM },
  { "libc-*", ISO_RUNTIME_SYSTEM },
  { "ld-*", ISO_RUNTIME_SYSTEM },
  { "libpthread*", ISO_RUNTIME_SYSTEM },
  { "libstdc++*", ISO_RUNTIME_SYSTEM },
  { "libc++*", ISO_RUNTIME_SYSTEM },
  { "libgcc_s*", ISO_RUNTIME_SYSTEM },
  { "linux-vdso*", ISO_RUNTIME_SYSTEM },
  { "[vdso]", ISO_RUNTIME_SYSTEM },

  { "libgomp*", ISO_RUNTIME_SCHEDULER },
  { "libomp.*", ISO_RUNTIME_SCHEDULER },
  { "libomp-*", ISO_RUNTIME_SCHEDULER },
  { "libiomp5*", ISO_RUNTIME_SCHEDULER },
  { "libtbb.*", ISO_RUNTIME_SCHEDULER },
  { "libtbb-*", ISO_RUNTIME_SCHEDULER },
  { "libtbb_debug.*", ISO_RUNTIME_SCHEDULER },
  { "libisotherm*", ISO_RUNTIME_SCHEDULER | ISO_RUNTIME_STAND_IN },
};

/* For the functions that are known only by their address. */
static const Rule unnamed_rules[] = {
  { "libopencv_core*", ISO_RUNTIME_POOL_LIBRARY },
};

static const Rule name_rules[] = {
  { "clone", ISO_RUNTIME_THREAD_START },
  { "clone3", ISO_RUNTIME_THREAD_START },
  { "__clone*", ISO_RUNTIME_THREAD_START },
  { "__GI___clone*", ISO_RUNTIME_THREAD_START },
  { "start_thread", ISO_RUNTIME_THREAD_START },
  { "thread_start", ISO_RUNTIME_THREAD_START },
  { ISO_TRUNCATED, ISO_RUNTIME_THREAD_START },

  { "memset", ISO_RUNTIME_FILL },
  { "__memset*", ISO_RUNTIME_FILL },

  { "GOMP_*", ISO_RUNTIME_SCHEDULER },
  { "GOMP_parallel*", FORK },
  { "GOMP_barrier*", BARRIER },
  { "GOMP_loop_end", BARRIER },
  { "GOMP_loop_end_cancel", BARRIER },
  { "GOMP_sections_end", BARRIER },
  { "GOMP_sections_end_cancel", BARRIER },
  { "gomp_*", ISO_RUNTIME_SCHEDULER },
  { "gomp_barrier_wait*", BARRIER },
  { "gomp_team_barrier_wait*", BARRIER },

  { "__kmp*", ISO_RUNTIME_SCHEDULER },
  { "__kmpc_fork_*", FORK },
  { "__kmp_fork_call", FORK },
  { "__kmpc_barrier*", BARRIER },
  { "__kmpc_cancel_barrier", BARRIER },
  { "__kmpc_reduce*", BARRIER },
  { "__kmpc_end_reduce", BARRIER },
  { "__kmp_barrier", BARRIER },

  { "tbb::*", ISO_RUNTIME_WRAPPER },
  { "tbb::detail::r1::*", ISO_RUNTIME_SCHEDULER },

  { "cv::parallel_for_", ISO_RUNTIME_WRAPPER | ISO_RUNTIME_FORK },
  { "cv::parallel_for_impl", ISO_RUNTIME_WRAPPER },
  { "cv::parallel_for_pthreads", ISO_RUNTIME_SCHEDULER },
  { "cv::ThreadPool::*", ISO_RUNTIME_SCHEDULER },
  { "cv::WorkerThread::*", ISO_RUNTIME_SCHEDULER },
  { "cv::ParallelJob::*", ISO_RUNTIME_SCHEDULER },
  { "cv::ParallelLoopBodyLambdaWrapper::*", ISO_RUNTIME_WRAPPER },
  { "cv::(anonymous namespace)::ParallelLoopBodyWrapper::*", ISO_RUNTIME_WRAPPER },
  { "cv::(anonymous namespace)::ProxyLoopBody::*", ISO_RUNTIME_WRAPPER },
};

static bool
fits (const char *name, const char *pattern)
{
  while (*pattern != '\0' && *pattern == *name) {
    pattern++;
    name++;
  }
  return *pattern == '*' || (*pattern == '\0' && (*name == '\0' || *name == '(' || *name == '@'));
}

static guint32
apply (const Rule *rules, gsize n_rules, const char *name)
{
  guint32 kinds = 0;

  for (gsize i = 0; i < n_rules; i++) {
    if (*rules[i].pattern == *name && fits (name, rules[i].pattern))
      kinds |= rules[i].kinds;
  }
  return kinds;
}

static guint32
kinds_by_name (const char *name)
{
  /* A template's name starts with its return type. */
  g_autofree char *shortened =
      strstr (name, " tbb::") != NULL ? iso_name_shorten (name, ISO_NAME_NO_RETURN_TYPE) : NULL;

  return apply (name_rules, G_N_ELEMENTS (name_rules), shortened != NULL ? shortened : name);
}

guint32 *
iso_runtime_kinds_new (const IsoProfile *profile)
{
  guint32 *kinds = g_new0 (guint32, profile->functions.len);
  g_autofree guint32 *of_module = g_new0 (guint32, profile->modules.len);
  g_autofree guint32 *of_unnamed = g_new0 (guint32, profile->modules.len);

  for (IsoModuleId id = 1; id < profile->modules.len; id++) {
    const char *path = iso_module_path (profile, id), *slash = strrchr (path, '/');
    const char *name = slash != NULL ? slash + 1 : path;

    of_module[id] = profile->modules.data[id].kind == ISO_MODULE_KERNEL
                        ? ISO_RUNTIME_SYSTEM
                        : apply (module_rules, G_N_ELEMENTS (module_rules), name);
    of_unnamed[id] = apply (unnamed_rules, G_N_ELEMENTS (unnamed_rules), name);
  }
  for (IsoFunctionId id = 1; id < profile->functions.len; id++) {
    IsoModuleId module = profile->functions.data[id].module;
    const char *name = iso_function_name (profile, id);

    kinds[id] = of_module[module] | kinds_by_name (name);
    if (of_unnamed[module] != 0 && iso_function_is_unnamed (profile, id))
      kinds[id] |= of_unnamed[module];
  }
  return kinds;
}

/* Where the mark of gcc or clang starts: "blur._omp_fn.0", "blur.omp_outlined", ".omp_outlined.".
 */
static const char *
find_outlined_mark (const char *name)
{
  static const char *const marks[] = { "._omp_fn.", ".omp_outlined", ".omp_task_entry." };

  if (strstr (name, "omp_") == NULL)
    return NULL;
  for (gsize i = 0; i < G_N_ELEMENTS (marks); i++) {
    const char *mark = strstr (name, marks[i]);

    if (mark != NULL)
      return mark;
  }
  return NULL;
}

bool
iso_name_is_outlined (const char *name)
{
  return find_outlined_mark (name) != NULL;
}

char *
iso_outlined_owner_name (const char *name)
{
  const char *mark = find_outlined_mark (name);

  if (mark == NULL || mark == name)
    return NULL;

  const char *clone = g_strstr_len (name, mark - name, " [clone ");

  if (clone != NULL)
    return g_strndup (name, clone - name);

  /* Debug information nests the body in its owner: "blur::blur._omp_fn.0". */
  const char *scope = g_strrstr_len (name, mark - name, "::");

  return g_strndup (name, (scope != NULL ? scope : mark) - name);
}

bool
iso_function_only_schedules (const IsoProfile *profile, IsoFunctionId function)
{
  const char *path = iso_module_path (profile, profile->functions.data[function].module);

  return apply (module_rules, G_N_ELEMENTS (module_rules), iso_path_last_part (path)) &
         ISO_RUNTIME_SCHEDULER;
}

bool
iso_function_starts_loader (const IsoProfile *profile, IsoFunctionId function)
{
  const char *path = iso_module_path (profile, profile->functions.data[function].module);
  const char *name = iso_function_name (profile, function);

  return g_str_has_prefix (iso_path_last_part (path), "ld-") &&
         (g_str_equal (name, "_start") || g_str_equal (name, "_dl_start_user") ||
          iso_function_is_unnamed (profile, function));
}
