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

/* The compiler writes only those that take nothing, or their own class. */
static bool
may_be_implicit (const char *name, const char *method)
{
  g_autofree char *opening = g_strconcat ("::", method, "(", NULL);
  const char *end_of_class = g_strrstr (name, opening);

  if (end_of_class == NULL)
    return true;

  const char *arguments = end_of_class + strlen (opening);
  gsize n = end_of_class - name;

  return *arguments == ')' ||
         (strncmp (arguments, name, n) == 0 && (g_str_has_prefix (arguments + n, " const&)") ||
                                                g_str_has_prefix (arguments + n, "&&)")));
}

static bool
is_special_member (const char *name)
{
  if (strstr (name, "::") == NULL)
    return false;

  g_autofree char *scope = iso_name_scope (name);
  g_autofree char *class = iso_name_shorten (scope, ISO_NAME_NO_SCOPE);
  g_autofree char *method = iso_name_shorten (name, ISO_NAME_NO_SCOPE);

  class[strcspn (class, "<")] = '\0';
  return (g_str_equal (method, "operator=") || g_str_equal (method + (*method == '~'), class)) &&
         may_be_implicit (name, method);
}

bool *
iso_find_one_line_members (const IsoAnalysis *analysis)
{
  const IsoProfile *profile = analysis->profile;
  bool *members = g_new0 (bool, profile->functions.len);
  g_auto (IsoIdMap) lines = { 0 }; /* by function and file */

  for (IsoFunctionId id = 1; id < profile->functions.len; id++)
    members[id] = analysis->ownership->own_function[id] &&
                  is_special_member (iso_function_name (profile, id));
  for (IsoFrameId id = 1; id < profile->frames.len; id++) {
    const IsoFrame *frame = &profile->frames.data[id];
    const IsoFunction *function = &profile->functions.data[frame->function];

    if (!members[frame->function])
      continue;

    guint32 *line = iso_id_map_place (&lines, iso_pair (frame->function, frame->file));

    /* Where it isn't known at which line a function starts, only a copy is sure to be no loss. */
    if (*line == 0 && frame->file == function->file && function->line != 0)
      *line = function->line;
    else if (*line == 0 &&
             (function->line != 0 ||
              g_str_has_suffix (iso_function_name (profile, frame->function), "const&)")))
      *line = frame->line;
    members[frame->function] = frame->line != 0 && *line == frame->line;
  }
  return members;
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
