#include "model/quantity.h"
#include "query/findings/rule.h"
#include "query/regions.h"

#define LEAST_SHARE 0.12
#define LEAST_SAMPLES 50

/* A shorter loop is uneven because its workers take a moment to wake. */
#define LEAST_LOOP_TIME 2000000

static IsoFinding *
report (IsoInquiry *inquiry, double share, IsoOwnPlace place, bool in_library)
{
  IsoFinding *finding = iso_report_finding (
      inquiry, ISO_FINDING_IMBALANCE, iso_plain_share (share, true), place,
      _ ("%s of the elapsed time is lost to uneven work."),
      in_library ? _ ("Let it split the work into more and smaller pieces, if it has a setting "
                      "such as a block size, or give it several jobs at once.")
                 : _ ("Split the work into more and smaller pieces, which threads take as they "
                      "become free: "
                      "schedule(dynamic) in OpenMP, or more stripes in cv::parallel_for_."));

  finding->seen_in = ISO_SEEN_IN_TIMELINE;
  return finding;
}

/* Threads also finish at different times when one is kept from its processor, so their costs must
 * differ as much. */
static double
lost_time (const IsoTeamJob *job)
{
  return job->most > 0 && (job->body != 0 || job->library_body != 0)
             ? MIN (job->idle,
                    job->time * (1 - (double) job->all / job->n_threads / (double) job->most))
             : 0;
}

static void
find_in_samples (IsoInquiry *inquiry)
{
  const IsoTeamwork *teamwork = &inquiry->teamwork;
  const IsoTeamJob *worst = teamwork->jobs.data;
  double whole = MAX (teamwork->working, (double) inquiry->elapsed.elapsed);

  for (gsize i = 1; i < teamwork->jobs.len; i++)
    worst =
        lost_time (&teamwork->jobs.data[i]) > lost_time (worst) ? &teamwork->jobs.data[i] : worst;
  if (worst == NULL || inquiry->work->overall.samples < LEAST_SAMPLES ||
      lost_time (worst) <= LEAST_SHARE * whole)
    return;
  IsoFinding *finding =
      report (inquiry, lost_time (worst) / whole, iso_team_job_place (worst, inquiry->recorded),
              worst->library_body != 0);
  const IsoProfile *profile = inquiry->recorded->profile;

  iso_finding_say (
      finding, _ ("One of %s threads does %s of this parallel work, and the others wait for it."),
      iso_format_count (worst->n_threads).text,
      iso_format_share (iso_share (worst->most, worst->all)).text);
  if (worst->library_body != 0)
    iso_finding_say (finding, _ ("The work is in %s."),
                     iso_path_last_part (iso_module_path (
                         profile, profile->functions.data[worst->library_body].module)));
}

static double
lost_by_spread (const IsoSpread *spread)
{
  return spread->max_threads > 1 && spread->wall > spread->count * LEAST_LOOP_TIME &&
                 spread->evenness < 0.7
             ? (double) spread->longest * (1 - spread->evenness)
             : 0;
}

static void
find_in_spans (IsoInquiry *inquiry)
{
  const IsoAnalysis *given = inquiry->given;
  g_auto (IsoSpreads) spreads = iso_spreads_new (given);
  const IsoSpread *worst = spreads.data;
  double whole = iso_value_middle (iso_measure_elapsed (given)) * given->runs.n;

  for (gsize i = 1; i < spreads.len; i++)
    worst = lost_by_spread (&spreads.data[i]) > lost_by_spread (worst) ? &spreads.data[i] : worst;
  if (worst == NULL || lost_by_spread (worst) <= LEAST_SHARE * whole || whole <= 0)
    return;

  const IsoFunction *caller = &given->profile->functions.data[worst->caller];
  g_autofree char *name =
      iso_finding_name_of (inquiry, worst->caller != 0 ? worst->caller : worst->function);
  IsoOwnPlace place = { 0 };

  if (given->ownership->own_function[worst->caller])
    place = iso_own_place (given, (IsoFrame){ 0, worst->caller, caller->file, caller->line });
  iso_finding_say (report (inquiry, lost_by_spread (worst) / whole, place, false),
                   _ ("In the parallel loop of %s, the average thread has %s as much to do as the "
                      "busiest."),
                   name, iso_format_share (worst->evenness).text);
}

void
iso_find_imbalance (IsoInquiry *inquiry)
{
  if (inquiry->teamwork.team_size > 1)
    find_in_samples (inquiry);
  else if (inquiry->work == NULL && inquiry->given->metric->evidence == ISO_EVIDENCE_SPANS &&
           !iso_selection_is_partial (inquiry->given->selection))
    find_in_spans (inquiry);
}
