#include "query/clock/origins.h"

#include "query/names/runtimes.h"

IsoStackOrigins
iso_origins_new (const IsoAnalysis *analysis)
{
  IsoStackOrigins origins = { analysis, iso_runtime_kinds_new (analysis->profile),
                              iso_new_large (IsoStackOrigin,
                                             analysis->profile->stacks.parent.len) };

  origins.of_stack[0].known = true;
  return origins;
}

void
iso_origins_clear (IsoStackOrigins *origins)
{
  g_free (origins->runtime_kinds);
  g_free (origins->of_stack);
  iso_vector_free (&origins->path);
}

static IsoStackOrigin
enter (const IsoStackOrigins *origins, IsoStackOrigin origin, IsoFrameId frame)
{
  const IsoProfile *profile = origins->analysis->profile;
  IsoFunctionId function = profile->frames.data[frame].function;
  guint32 kinds = origins->runtime_kinds[function];

  if (origins->analysis->ownership->own_function[function] && kinds == 0) {
    if (origin.body != 0 && origin.callee == 0)
      origin.callee = function;
    if (origin.body == 0 && (origin.spawned || origin.scheduled)) {
      origin.body = function;
      origin.call = frame;
    }
    origin.own = frame;
  } else if ((kinds & (ISO_RUNTIME_SCHEDULER | ISO_RUNTIME_FORK)) && !origin.scheduled) {
    origin = (IsoStackOrigin){ .fork = origin.own, origin.own, origin.spawned, true, true };
  } else if ((kinds & ISO_RUNTIME_THREAD_START) && origin.own == 0 &&
             !g_str_equal (iso_function_name (profile, function), ISO_TRUNCATED)) {
    origin.spawned = true;
  }
  return origin;
}

const IsoStackOrigin *
iso_origin_of_stack (IsoStackOrigins *origins, IsoStackId stack)
{
  const IsoStackTable *stacks = &origins->analysis->profile->stacks;

  for (IsoStackId at = stack; !origins->of_stack[at].known; at = stacks->parent.data[at])
    iso_vector_push (&origins->path, at);
  while (origins->path.len > 0) {
    IsoStackId at = origins->path.data[--origins->path.len];

    origins->of_stack[at] =
        enter (origins, origins->of_stack[stacks->parent.data[at]], stacks->frame.data[at]);
  }
  return &origins->of_stack[stack];
}
