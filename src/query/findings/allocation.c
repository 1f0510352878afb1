#include "model/quantity.h"
#include "query/core/weigh.h"
#include "query/findings/purpose-cost.h"
#include "query/source/line-causes.h"

#define MOSTLY 0.5
#define MUCH_MERGING 0.4

/* Memory that is faulted in again was given back, and what is copied is first allocated. */
static bool
is_side_effect (const IsoInquiry *inquiry, const IsoPurposeCost *cost)
{
  const IsoFinding *faults = iso_earlier_finding (inquiry, ISO_FINDING_PAGE_FAULTS);
  const IsoFinding *copying = iso_earlier_finding (inquiry, ISO_FINDING_COPYING);

  return (faults != NULL && faults->share.low > 2 * cost->share.low) ||
         (copying != NULL && copying->share.low > cost->share.low &&
          copying->file == cost->line.place.file && copying->line == cost->line.place.line);
}

/* Whether the line calls for a library's work, and makes no object or container of its own. */
static bool
is_inside_library (const IsoInquiry *inquiry, const IsoActivity *activity)
{
  if (activity->callee == 0 || activity->callee == activity->culprit)
    return false;

  g_autofree char *name = iso_finding_name_of (inquiry, activity->callee);
  g_autofree char *lifetime =
      iso_describe_lifetime_call (iso_function_name (inquiry->work->profile, activity->callee));

  return lifetime == NULL && !g_str_has_prefix (name, "std::") && strstr (name, "operator") == NULL;
}

/* Of the allocator's cost, the part that is the kernel's, for pages that it touches first. */
static double
share_of_page_faults (const IsoAnalysis *work)
{
  enum { OTHER, ALLOCATING, FAULTING, N_GROUPS };

  if (work->tree == NULL)
    return 0;

  const IsoProfile *profile = work->profile;
  const IsoActivities *activities = iso_activities_of (work);
  g_autofree guint32 *groups = g_new0 (guint32, profile->stacks.parent.len);
  IsoNodeCost costs[N_GROUPS] = { 0 };

  for (IsoStackId stack = 1; stack < profile->stacks.parent.len; stack++) {
    IsoFunctionId function = profile->frames.data[profile->stacks.frame.data[stack]].function;

    if (iso_activity_of_stack (activities, stack).purpose == ISO_PURPOSE_ALLOCATION)
      groups[stack] = groups[profile->stacks.parent.data[stack]] == FAULTING ||
                              iso_analysis_purpose (work, function) == ISO_PURPOSE_PAGE_FAULT
                          ? FAULTING
                          : ALLOCATING;
  }
  iso_weigh (work, groups, costs);
  return iso_share (costs[FAULTING].self, costs[FAULTING].self + costs[ALLOCATING].self);
}

void
iso_find_allocation (IsoInquiry *inquiry)
{
  IsoPurposeCost cost = iso_purpose_cost (inquiry, ISO_PURPOSE_ALLOCATION);

  if (!iso_purpose_cost_matters (inquiry, &cost, ISO_LEAST_SHARE) ||
      is_side_effect (inquiry, &cost))
    return;

  double faults = share_of_page_faults (inquiry->work);
  double merging = iso_part_under (inquiry->work, "malloc_consolidate", cost.share);
  IsoFinding *finding = iso_report_purpose (
      inquiry, ISO_FINDING_ALLOCATION, &cost, _ ("%s is allocation."),
      faults > MOSTLY ? _ ("Hold less memory at once, as with smaller or fewer objects. If it is "
                           "freed and then needed again, keep it and use it again.")
      : merging > MUCH_MERGING
          ? _ ("Take small objects from a pool, or have glibc merge each block as it is freed: run "
               "with GLIBC_TUNABLES=glibc.malloc.mxfast=0.")
      : is_inside_library (inquiry, &cost.activity)
          ? _ ("The memory is allocated inside that call. If it fills an output of yours, keep "
               "that and pass it again; otherwise call it less often, or with less input.")
          : _ ("Make the object once, outside the loop, and use it again; reserve a "
               "container’s room in advance; or keep small objects on the stack."));

  if (faults > MOSTLY)
    iso_finding_say (finding,
                     _ ("%s of it is page faults, which grow with the amount of fresh memory."),
                     iso_format_share (faults).text);
  else if (merging > MUCH_MERGING)
    iso_finding_say (finding,
                     _ ("%s of it is merging small blocks that were freed earlier, anywhere."),
                     iso_format_share (merging).text);
}
