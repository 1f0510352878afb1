#include "query/clock/origins.h"

#include "query/names/runtimes.h"

/* Any thread may begin there, whatever it is for. */
static bool
is_of_c_library (const IsoProfile *profile, IsoFunctionId function)
{
  const char *name =
      iso_path_last_part (iso_module_path (profile, profile->functions.data[function].module));

  return g_str_has_prefix (name, "libc.so") || g_str_has_prefix (name, "libpthread") ||
         g_str_has_prefix (name, "libstdc++") || g_str_has_prefix (name, "libglib-");
}

static IsoStackOrigin
enter (const IsoAnalysis *analysis, const guint32 *runtime_kinds, IsoStackOrigin origin,
       IsoFrameId frame)
{
  const IsoProfile *profile = analysis->profile;
  IsoFunctionId function = profile->frames.data[frame].function;
  guint32 kinds = runtime_kinds[function];

  if (analysis->ownership->own_function[function] && kinds == 0) {
    if (origin.body != 0 && origin.callee == 0)
      origin.callee = function;
    if (origin.body == 0 && (origin.spawned || origin.scheduled)) {
      origin.body = function;
      origin.call = frame;
    }
    origin.own = frame;
  } else if ((kinds & (ISO_RUNTIME_SCHEDULER | ISO_RUNTIME_FORK)) && !origin.scheduled) {
    origin = (IsoStackOrigin){ .fork = origin.own, origin.own, origin.spawned, true };
  } else if ((kinds & ISO_RUNTIME_THREAD_START) && origin.own == 0 &&
             !g_str_equal (iso_function_name (profile, function), ISO_TRUNCATED)) {
    origin.spawned = true;
  } else if (kinds == 0 && origin.body == 0 && origin.library_body == 0 &&
             (origin.spawned || origin.scheduled) &&
             analysis->ownership->function_kind[function] == ISO_CODE_LIBRARY &&
             !is_of_c_library (profile, function)) {
    origin.library_body = function;
  }
  return origin;
}

static gpointer
find_origins (gconstpointer data)
{
  const IsoAnalysis *analysis = data;
  const IsoStackTable *stacks = &analysis->profile->stacks;
  g_autofree guint32 *runtime_kinds = iso_runtime_kinds_new (analysis->profile);
  IsoStackOrigin *origins = iso_new_large (IsoStackOrigin, stacks->parent.len);

  for (IsoStackId stack = 1; stack < stacks->parent.len; stack++)
    origins[stack] = enter (analysis, runtime_kinds, origins[stacks->parent.data[stack]],
                            stacks->frame.data[stack]);
  return origins;
}

const IsoStackOrigin *
iso_origins_of (const IsoAnalysis *analysis)
{
  static const IsoDerivation derivation = { find_origins, g_free };

  return iso_call_tree_derive (analysis->tree, &derivation, analysis);
}
