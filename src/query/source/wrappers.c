#include "query/source/wrappers.h"

#include "base/id-hash.h"
#include "query/names/names.h"

bool
iso_metric_counts_allocations (const IsoMetric *metric)
{
  return metric->evidence == ISO_EVIDENCE_SAMPLES &&
         (metric->flags & (ISO_METRIC_COUNTED | ISO_METRIC_BUSY_TIME)) == ISO_METRIC_COUNTED;
}

static bool
is_named_like_allocator (const char *name)
{
  g_autofree char *bare = iso_name_shorten (name, ISO_NAME_NO_SCOPE);

  return strcasestr (bare, "alloc") != NULL;
}

bool *
iso_find_allocator_wrappers (const IsoAnalysis *analysis)
{
  const IsoProfile *profile = analysis->profile;

  if (!iso_metric_counts_allocations (analysis->metric))
    return NULL;

  bool *wrappers = g_new0 (bool, profile->functions.len);
  g_auto (IsoIdMap)
      lines = { 0 }; /* by function and file, since a comparison has each file twice */

  for (IsoFunctionId id = 1; id < profile->functions.len; id++)
    wrappers[id] = analysis->ownership->own_function[id] &&
                   is_named_like_allocator (iso_function_name (profile, id));
  for (IsoFrameId id = 1; id < profile->frames.len; id++) {
    const IsoFrame *frame = &profile->frames.data[id];

    if (!wrappers[frame->function] || frame->line == 0)
      continue;

    guint32 *line = iso_id_map_place (&lines, iso_pair (frame->function, frame->file));

    wrappers[frame->function] = *line == 0 || *line == frame->line;
    *line = frame->line;
  }
  return wrappers;
}

IsoFunctionId
iso_wrapper_called_at (const IsoProfile *profile, const bool *wrappers, IsoFileId file,
                       guint32 line)
{
  for (IsoStackId stack = 1; wrappers != NULL && line != 0 && stack < profile->stacks.parent.len;
       stack++) {
    IsoFunctionId callee = iso_stack_frame (profile, stack)->function;
    const IsoFrame *site = iso_stack_frame (profile, profile->stacks.parent.data[stack]);

    if (wrappers[callee] && site->file == file && site->line == line)
      return callee;
  }
  return 0;
}
