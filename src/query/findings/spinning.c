#include "query/findings/hot-loops.h"
#include "query/findings/purpose-cost.h"

#define LEAST_SHARE 0.1

static void
find_in_own_code (IsoInquiry *inquiry)
{
  IsoHotLoop loop = iso_hottest_loop (inquiry, ISO_LOOP_POLLING);

  if (iso_value_is_nothing (loop.share))
    return;
  iso_finding_say (iso_report_cost (inquiry, ISO_FINDING_SPINNING, loop.share, loop.place,
                                    _ ("%s is spinning."),
                                    _ ("Wait on a condition variable, a semaphore or a join, which "
                                       "leaves the processor to others.")),
                   "%s", _ ("This loop only reads the same memory until something changes it."));
}

/* Idle workers have no frame of own code, so the loop that they belong to stands for them. */
static IsoOwnPlace
busiest_fork (const IsoInquiry *inquiry)
{
  const IsoTeamJob *busiest = NULL;

  for (gsize i = 0; i < inquiry->teamwork.jobs.len; i++) {
    const IsoTeamJob *job = &inquiry->teamwork.jobs.data[i];

    if (job->fork != 0 && (busiest == NULL || job->all > busiest->all))
      busiest = job;
  }
  return busiest != NULL ? iso_team_job_place (busiest, inquiry->recorded) : (IsoOwnPlace){ 0 };
}

/* The loop with the most work is seldom the one at which threads wait most, and the thread that
 * starts the loops tells which that is. Between loops, only the workers spin. */
static IsoOwnPlace
where_teams_wait (const IsoInquiry *inquiry)
{
  g_auto (IsoLineTally) own = { 0 };
  double all = 0;

  for (gsize i = 0; i < inquiry->charges.charges.len; i++) {
    const IsoCharge *charge = &inquiry->charges.charges.data[i];

    if (charge->activity.purpose != ISO_PURPOSE_SPINNING)
      continue;
    all += (double) charge->cost;
    if (charge->place.function != 0)
      iso_tally_add (&own, charge->place, (double) charge->cost, 0);
  }

  IsoOwnPlace busiest = busiest_fork (inquiry);

  return busiest.function == 0 || own.total * inquiry->teamwork.team_size > all / 4
             ? iso_tally_heaviest (&own).place
             : busiest;
}

/* A runtime that is told not to spin pays the kernel instead, at each loop's start and end. As much
 * again goes to the way in and out, whereas beside real spinning it is next to nothing. */
static bool
mostly_sleeps (const IsoInquiry *inquiry)
{
  IsoCost all = 0, in_futex = 0;

  for (gsize i = 0; i < inquiry->charges.charges.len; i++) {
    const IsoCharge *charge = &inquiry->charges.charges.data[i];

    if (charge->activity.purpose != ISO_PURPOSE_SPINNING)
      continue;
    all += charge->cost;
    if (iso_function_is_futex (inquiry->work->profile, charge->activity.culprit))
      in_futex += charge->cost;
  }
  return in_futex > all / 4;
}

/* A team goes at the pace of its slowest thread, so a little starving makes for as much spinning.
 */
static bool
may_wait_for_starved (const IsoInquiry *inquiry, const IsoPurposeCost *cost)
{
  const IsoElapsed *elapsed = &inquiry->elapsed;

  return elapsed->running_beside_starved >
         iso_value_middle (cost->share) * elapsed->of_threads[ISO_STATE_RUNNING] / 2;
}

static void
report_runtime (IsoInquiry *inquiry, IsoPurposeCost *cost)
{
  bool starved = iso_earlier_finding (inquiry, ISO_FINDING_STARVED) != NULL;

  cost->activity.callee = 0;
  cost->line.place = where_teams_wait (inquiry);
  if (mostly_sleeps (inquiry)) {
    iso_finding_say (
        iso_report_purpose (inquiry, ISO_FINDING_SPINNING, cost,
                            _ ("%s is waking threads and putting them to sleep."),
                            _ ("Give each parallel loop more work: merge loops, or keep the small "
                               "ones on one thread, as with OpenMP’s if clause.")),
        "%s", _ ("The parallel loops are short, for what it costs to start and end one."));
    return;
  }

  if (!starved && may_wait_for_starved (inquiry, cost)) {
    iso_finding_say (
        iso_report_purpose (inquiry, ISO_FINDING_SPINNING, cost, _ ("%s is spinning."),
                            _ ("Before you change the program, record it on a quiet machine, with "
                               "a processor to spare for recording.")),
        _ ("That may be no fault of the program’s: for %s of the CPU time, another of its threads "
           "had no processor."),
        iso_value_text (iso_plain_share (inquiry->elapsed.running_beside_starved /
                                             inquiry->elapsed.of_threads[ISO_STATE_RUNNING],
                                         inquiry->elapsed.wakes_estimated))
            .text);
    return;
  }

  IsoFinding *finding = iso_report_purpose (
      inquiry, ISO_FINDING_SPINNING, cost, _ ("%s is spinning."),
      starved ? _ ("Use no more threads than there are free processors. With OpenMP, "
                   "OMP_WAIT_POLICY=passive lets idle threads sleep.")
              : _ ("Give each parallel loop more work, or use fewer threads. With OpenMP, "
                   "OMP_WAIT_POLICY=passive lets idle threads sleep."));

  iso_finding_say (finding, "%s",
                   starved ? _ ("Threads keep a processor busy in the parallel runtime while they "
                                "wait for one that has none.")
                           : _ ("Threads keep a processor busy in the parallel runtime while they "
                                "wait for work or for each other."));
  iso_finding_say (finding, "%s",
                   _ ("Functions that start parallel loops have some of it in their totals."));
}

void
iso_find_spinning (IsoInquiry *inquiry)
{
  IsoPurposeCost cost = iso_purpose_cost (inquiry, ISO_PURPOSE_SPINNING);
  IsoFinding *cause = iso_earlier_finding (inquiry, ISO_FINDING_IMBALANCE);

  /* A simulator runs one thread at a time, which makes the others spin for longer. */
  if (inquiry->work->metric->flags & ISO_METRIC_COUNTED)
    return;
  if (!iso_share_matters (cost.share, LEAST_SHARE)) {
    find_in_own_code (inquiry);
    return;
  }
  if (cause != NULL) {
    if (!mostly_sleeps (inquiry))
      iso_finding_say (cause, _ ("They spin meanwhile, for %s of the CPU time."),
                       iso_value_text (cost.share).text);
    return;
  }

  if (iso_function_purpose (inquiry->work->profile, cost.activity.culprit, false) ==
      ISO_PURPOSE_NONE)
    report_runtime (inquiry, &cost);
  else if (strstr (iso_function_name (inquiry->work->profile, cost.activity.culprit), "yield"))
    iso_report_purpose (inquiry, ISO_FINDING_SPINNING, &cost,
                        _ ("%s is offering the processor to other threads."),
                        _ ("If the program yields in a loop until something happens, wait on a "
                           "mutex or a condition variable. Otherwise yield less often."));
  else
    iso_report_purpose (inquiry, ISO_FINDING_SPINNING, &cost, _ ("%s is spinning."),
                        _ ("Use a mutex or a condition variable, which leaves the processor to "
                           "others, or hold the lock for less time."));
}
