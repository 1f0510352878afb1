#include "query/findings/purpose-cost.h"
#include "query/findings/wakers.h"

#define LEAST_SHARE 0.1
#define LEAST_TIME 2e7

static const char *
advice (void)
{
  return _ ("Do less while the lock is held, take it less often, or give each thread data of its "
            "own and combine it at the end.");
}

/* With `at`, only the waits at that place. Returns the number of all waits for a lock. */
static gint64
tally_waits (const IsoInquiry *inquiry, IsoLineTally *tally, const IsoOwnPlace *at)
{
  const IsoFrame *frames = inquiry->recorded->profile->frames.data;
  gint64 n_waits = 0;

  for (IsoThreadId thread = 0; thread < inquiry->states.n_threads; thread++) {
    const IsoStateSpans *spans = &inquiry->states.of_thread[thread];

    for (const IsoStateSpan *span = spans->data; span < spans->data + spans->len; span++) {
      if (span->state != ISO_STATE_BLOCKED)
        continue;

      IsoActivity activity = iso_activity_of_stack (inquiry->activities, span->stack);
      IsoOwnPlace place = iso_own_place (inquiry->recorded, frames[activity.frame]);
      double length = (double) (span->end - span->start);

      n_waits += activity.purpose == ISO_PURPOSE_LOCK;
      if (activity.purpose == ISO_PURPOSE_LOCK && at == NULL)
        iso_tally_add (tally, place, length, activity.culprit);
      else if (activity.purpose == ISO_PURPOSE_LOCK &&
               iso_own_place_key (place) == iso_own_place_key (*at))
        iso_tally_waker (inquiry, tally, thread, span->end, length);
    }
  }
  return n_waits;
}

static bool
find_blocking (IsoInquiry *inquiry, const IsoPurposeCost *running)
{
  const double *times = inquiry->elapsed.of_threads;
  g_auto (IsoLineTally) waits = { 0 }, wakers = { 0 };

  if (inquiry->states.of_thread == NULL)
    return false;
  gint64 n_waits = tally_waits (inquiry, &waits, NULL);

  /* A holder that is starved keeps others waiting through no fault of the program's. */
  double share =
      waits.total / MAX (waits.total + times[ISO_STATE_RUNNING] + times[ISO_STATE_STARVED], 1);

  if (waits.total < LEAST_TIME || share < LEAST_SHARE)
    return false;

  IsoTallyLine line = iso_tally_heaviest (&waits);
  IsoFinding *finding = iso_report_finding (
      inquiry, ISO_FINDING_LOCK,
      iso_plain_share (share, iso_waits_are_estimated (inquiry, waits.total, n_waits)), line.place,
      _ ("Threads with work to do wait for a lock %s of the time."), advice ());

  tally_waits (inquiry, &wakers, &line.place);
  iso_finding_name_waker (inquiry, finding, &wakers);
  if (iso_share_matters (running->share, ISO_LEAST_SHARE))
    iso_finding_say (finding, _ ("Locking also takes %s of the CPU time."),
                     iso_value_text (running->share).text);
  iso_finding_qualify_waits (inquiry, finding, waits.total, n_waits);
  finding->importance = MAX (share, iso_value_middle (running->share));
  iso_finding_show_waits (inquiry, finding, line.note);
  return true;
}

void
iso_find_lock (IsoInquiry *inquiry)
{
  IsoPurposeCost cost = iso_purpose_cost (inquiry, ISO_PURPOSE_LOCK);

  if (!find_blocking (inquiry, &cost) && iso_purpose_cost_matters (inquiry, &cost, ISO_LEAST_SHARE))
    iso_report_purpose (inquiry, ISO_FINDING_LOCK, &cost, _ ("%s is taking and releasing locks."),
                        advice ());
}
