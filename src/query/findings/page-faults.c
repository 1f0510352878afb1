#include "query/findings/purpose-cost.h"

/* Every program faults its memory in once. */
#define LEAST_SHARE 0.15

/* About what the kernel takes to hand out a page, on bare hardware. */
#define NANOSECONDS_PER_FAULT 700

static const char *
advice (const IsoAnalysis *work, IsoValue share)
{
  if (iso_part_under (work, "do_huge_pmd_anonymous_page", share) > 0.5)
    return _ ("The kernel clears memory as it is first touched, and most of this is in huge pages "
              "already. Keep a large buffer and use it again, or use less memory.");
  return _ ("The kernel hands memory out page by page as it is first touched. Keep a large buffer "
            "and use it again instead of freeing it, use less memory, or ask for huge pages.");
}

/* Where the kernel wasn't sampled, the faults may still have been counted. */
static void
find_by_count (IsoInquiry *inquiry)
{
  const IsoAnalysis *work = inquiry->work;
  IsoMetricId metric = iso_find_event (work, ISO_EVENT_PAGE_FAULTS);

  if (metric == ISO_NO_METRIC || work->metric->event != ISO_EVENT_CPU_TIME ||
      !(work->metric->flags & ISO_METRIC_NO_KERNEL))
    return;

  g_autoptr (IsoAnalysis) faults = iso_analysis_by_metric (work, metric);
  g_auto (IsoCharges) charges = iso_charges_new (faults, inquiry->finder);
  g_auto (IsoLineTally) tally = { 0 };

  for (gsize i = 0; i < charges.charges.len; i++) {
    if (charges.charges.data[i].place.function != 0)
      iso_tally_add (&tally, charges.charges.data[i].place, (double) charges.charges.data[i].cost,
                     0);
  }

  double time = tally.total * NANOSECONDS_PER_FAULT;
  IsoValue share = iso_plain_share (time / MAX (time + (double) work->overall.total, 1), true);

  share.samples = faults->overall.samples;
  if (!iso_share_matters (share, LEAST_SHARE) || work->overall.samples < 20)
    return;

  IsoFinding *finding =
      iso_report_cost (inquiry, ISO_FINDING_PAGE_FAULTS, share, iso_tally_heaviest (&tally).place,
                       _ ("%s is page faults."), advice (work, share));

  iso_finding_say (finding, _ ("There were %s. The samples leave their time out."),
                   iso_value_text (iso_measure_selection (faults)).text);
  finding->evidence->metric = metric;
}

void
iso_find_page_faults (IsoInquiry *inquiry)
{
  IsoPurposeCost cost = iso_purpose_cost (inquiry, ISO_PURPOSE_PAGE_FAULT);

  if (cost.line.place.function != 0 && iso_purpose_cost_matters (inquiry, &cost, LEAST_SHARE))
    iso_report_purpose (inquiry, ISO_FINDING_PAGE_FAULTS, &cost, _ ("%s is page faults."),
                        advice (inquiry->work, cost.share));
  else
    find_by_count (inquiry);
}
