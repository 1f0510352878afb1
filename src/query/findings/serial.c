#include "model/quantity.h"
#include "query/findings/rule.h"
#include "query/findings/tally.h"
#include "query/names/names.h"

#define LEAST_SHARE 0.3
#define LEAST_SAMPLES 50

static void
tally_lone_work (const IsoInquiry *inquiry, IsoThreadId role, IsoLineTally *tally)
{
  const IsoProfile *profile = inquiry->recorded->profile;
  const IsoStints *lone = &inquiry->teamwork.lone;
  g_autofree IsoTime *times = g_new0 (IsoTime, profile->stacks.parent.len);

  for (gsize i = 0; i < lone->len; i++) {
    if (profile->threads.data[lone->data[i].track->thread].role == role)
      iso_stint_weigh (&lone->data[i], times);
  }
  for (IsoStackId stack = 0; stack < profile->stacks.parent.len; stack++) {
    if (times[stack] == 0)
      continue;

    IsoFrameId frame = iso_activity_of_stack (inquiry->activities, stack).frame;

    iso_tally_add (tally, iso_own_place (inquiry->recorded, profile->frames.data[frame]),
                   (double) times[stack], 0);
  }
}

static double
share_of (const IsoInquiry *inquiry, IsoFindingKind kind)
{
  const IsoFinding *finding = iso_earlier_finding (inquiry, kind);

  return finding != NULL ? iso_value_middle (finding->share) : 0;
}

void
iso_find_serial (IsoInquiry *inquiry)
{
  const IsoTeamwork *teamwork = &inquiry->teamwork;
  const IsoAnalysis *recorded = inquiry->recorded;

  /* Threads that queue for a lock take turns at being alone. */
  if (teamwork->team_size < 2 || inquiry->work->overall.samples < LEAST_SAMPLES ||
      iso_earlier_finding (inquiry, ISO_FINDING_LOCK) != NULL)
    return;

  IsoLimiter limiter = iso_teamwork_find_limiter (teamwork, recorded->profile);
  double whole = MAX (teamwork->working, (double) inquiry->elapsed.elapsed);
  g_auto (IsoLineTally) tally = { 0 };

  /* Without states, a thread that is only sampled now and then may seem to overlap another. */
  bool sure = inquiry->states.of_thread != NULL;

  for (gsize i = 0; i < teamwork->jobs.len; i++)
    sure |= teamwork->jobs.data[i].time > ISO_LEAST_SHARE * whole;
  /* Slow instances, or loading the program, may be all that there is to it. */
  double explained =
      share_of (inquiry, ISO_FINDING_OUTLIERS) + share_of (inquiry, ISO_FINDING_LOADING);

  if (!sure || limiter.alone <= (LEAST_SHARE + explained) * whole)
    return;
  tally_lone_work (inquiry, limiter.role, &tally);

  g_autofree char *thread = iso_role_title (recorded->profile, limiter.role);
  IsoFinding *finding = iso_report_finding (
      inquiry, ISO_FINDING_SERIAL, iso_plain_share (limiter.alone / whole, false),
      iso_tally_heaviest (&tally).place,
      _ ("For %s of the elapsed time, only one thread has work."),
      _ ("More threads won’t shorten this part. Make it faster, divide it among threads too, or "
         "let "
         "it overlap with the rest."));

  iso_finding_say (finding, _ ("That is %s. The program’s parallel parts have %s threads."), thread,
                   iso_format_count (teamwork->team_size).text);
  double here = limiter.alone * iso_tally_heaviest (&tally).cost / MAX (tally.total, 1);

  if (finding->line != 0 && here < 0.8 * limiter.alone)
    iso_finding_say (finding, _ ("%s of the elapsed time is at this line, and the rest at others."),
                     iso_format_share (here / whole).text);
  finding->importance *= 1 - 1.0 / teamwork->team_size;
  finding->seen_in = ISO_SEEN_IN_TIMELINE;
}
