/* Which modules have no names, why, and how much of the cost that affects. */

#include "import/perf/recording.h"
#include "import/script-names.h"
#include "model/nameless.h"
#include "model/quantity.h"
#include "model/totals.h"
#include "native/resolver.h"

#include <glib/gi18n.h>

#define MAX_LISTED 8
#define LEAST_SHARE 0.01

typedef struct {
  const IsoPerfModule *module;
  double share;
} Finding;

static IsoModuleId
module_of (const IsoProfile *profile, IsoStackId stack)
{
  return profile->functions.data[iso_stack_frame (profile, stack)->function].module;
}

static bool
is_nameless (const IsoProfile *profile, IsoStackId stack)
{
  return iso_name_is_stand_in (
      iso_function_name (profile, iso_stack_frame (profile, stack)->function));
}

static bool
enters_module (const IsoProfile *profile, IsoStackId stack)
{
  IsoModuleId module = module_of (profile, stack);

  while ((stack = profile->stacks.parent.data[stack]) != 0) {
    if (module_of (profile, stack) == module)
      return false;
  }
  return true;
}

/* For a module without its file, the share of the stacks that pass through it. For one without
 * symbols, only what ends in its nameless functions: it still unwinds, and its callees have names.
 */
static double *
weigh_modules (const IsoProfile *profile, const IsoPerfModule *const *modules)
{
  g_autofree double *stacks = iso_profile_stack_shares (profile);
  double *shares = g_new0 (double, profile->modules.len);
  gsize n_stacks = profile->stacks.parent.len;

  for (IsoStackId stack = 1; stack < n_stacks; stack++) {
    const IsoPerfModule *module = stacks[stack] > 0 ? modules[module_of (profile, stack)] : NULL;

    if (module != NULL && module->outcome == ISO_PERF_FOUND && is_nameless (profile, stack))
      shares[module->id] += stacks[stack];
  }
  for (IsoStackId stack = n_stacks - 1; stack > 0; stack--) {
    const IsoPerfModule *module = modules[module_of (profile, stack)];

    if (module != NULL && module->outcome != ISO_PERF_FOUND && enters_module (profile, stack))
      shares[module->id] += stacks[stack];
    stacks[profile->stacks.parent.data[stack]] += stacks[stack];
  }
  return shares;
}

static void
report_kernel (IsoBuilder *builder, const IsoPerfModule *kernel, double share)
{
  if (kernel->outcome == ISO_PERF_FORBIDDEN || kernel->offset == 0)
    iso_builder_add_problem (
        builder, share,
        _ ("run “sysctl kernel.kptr_restrict=0 kernel.perf_event_paranoid=1”, or pass a copy of "
           "/proc/kallsyms with --kallsyms"),
        _ ("the kernel hides its symbols, so %s of the cost has functions without names"),
        iso_format_share (share).text);
  else
    iso_builder_add_problem (builder, share,
                             _ ("pass a copy of that machine’s /proc/kallsyms with --kallsyms"),
                             _ ("the recorded kernel isn’t the one that is running, so %s of the "
                                "cost has functions without names"),
                             iso_format_share (share).text);
}

static void
report_file (IsoBuilder *builder, const IsoPerfModule *module, double share)
{
  static const char *const texts[][2] = {
    [ISO_PERF_MISSING] = { N_ ("%s wasn’t found, so %s of the cost has functions without names"),
                           N_ ("copy it beside the recording, or say where it is with --sysroot or "
                               "--debug-dir") },
    [ISO_PERF_FORBIDDEN] = { N_ ("you may not read %s, so %s of the cost has functions without "
                                 "names"),
                             N_ ("get permission to read it, or name the folder of a copy with "
                                 "--debug-dir") },
    [ISO_PERF_CHANGED] = { N_ ("%s has changed since the recording, so %s of the cost has "
                               "functions without names"),
                           N_ ("record again, or say where the recorded version is with --sysroot "
                               "or --debug-dir") },
    [ISO_PERF_ASSUMED] = { N_ ("the recording has no build-id to check your copy of %s by, which "
                               "names %s of the cost"),
                           N_ ("give perf “--buildid-mmap”") },
    [ISO_PERF_FOUND] = { N_ ("%s has no symbols, so %s of the cost is in functions known only by "
                             "address"),
                         N_ ("install its debug package, set DEBUGINFOD_URLS, or use "
                             "--debug-dir") },
  };

  iso_builder_add_problem (builder, share, _ (texts[module->outcome][1]),
                           _ (texts[module->outcome][0]), module->path,
                           iso_format_share (share).text);
}

static void
report (IsoBuilder *builder, const IsoPerfModule *module, double share)
{
  if (module->kind == ISO_PERF_MODULE_KERNEL)
    report_kernel (builder, module, share);
  else if (module->kind == ISO_PERF_MODULE_JIT)
    iso_builder_add_problem (builder, share, iso_generated_code_cure (builder->profile),
                             _ ("%s of the cost is in generated code without names"),
                             iso_format_share (share).text);
  else
    report_file (builder, module, share);
}

/* Whether the user could do anything about its nameless functions. */
static bool
is_curable (const IsoPerfModule *module)
{
  if (module->kind == ISO_PERF_MODULE_LABEL ||
      (module->kind == ISO_PERF_MODULE_FILE && module->path[0] != '/'))
    return false;
  if (module->outcome != ISO_PERF_FOUND || module->kind == ISO_PERF_MODULE_JIT)
    return true;
  return module->kind == ISO_PERF_MODULE_FILE && !iso_binary_has_symbols (module->binary);
}

static int
compare_findings (gconstpointer a, gconstpointer b, gpointer unused)
{
  return ISO_COMPARE (((const Finding *) b)->share, ((const Finding *) a)->share);
}

void
iso_perf_add_module_problems (IsoPerfRecording *recording)
{
  const IsoProfile *profile = recording->builder->profile;
  g_autofree const IsoPerfModule **modules = g_new0 (const IsoPerfModule *, profile->modules.len);
  ISO_AUTO_VECTOR (Finding) findings = { 0 };
  guint n_unlisted = 0;

  for (gsize i = 0; i < recording->modules.all.len; i++) {
    const IsoPerfModule *module = recording->modules.all.data[i];

    if (module->id != 0 && module->binary != NULL)
      iso_resolver_report (module->binary, recording->builder, module->id);
    if (module->id != 0 && modules[module->id] == NULL && is_curable (module)) {
      modules[module->id] = module;
      iso_vector_push (&findings, (Finding){ module });
    }
  }
  if (findings.len == 0)
    return;

  g_autofree double *shares = weigh_modules (profile, modules);

  for (gsize i = 0; i < findings.len; i++)
    findings.data[i].share = MIN (shares[findings.data[i].module->id], 1);
  iso_vector_sort (&findings, compare_findings, NULL);
  for (gsize i = 0; i < findings.len; i++) {
    const Finding *finding = &findings.data[i];

    if (i < MAX_LISTED && finding->share >= LEAST_SHARE)
      report (recording->builder, finding->module, finding->share);
    else if (finding->share > 0 && finding->module->kind == ISO_PERF_MODULE_FILE &&
             finding->module->outcome < ISO_PERF_ASSUMED)
      n_unlisted++;
  }
  if (n_unlisted > 0)
    iso_builder_add_problem (
        recording->builder, 0, _ ("say where the recorded files are with --sysroot or --debug-dir"),
        ngettext (
            "%u binary with little of the cost is missing or has changed, and has no names",
            "%u binaries with little of the cost are missing or have changed, and have no names",
            n_unlisted),
        n_unlisted);
}
