#include "query/findings/rule.h"
#include "query/findings/tally.h"

#define LEAST_SHARE 0.1
#define LEAST_TIME 3e7

/* Between one thread's waking another and that one's being ready, a moment passes. */
#define SHORTEST_HANDOVER 200000

/* One wake-up can take several times as long as the average that it is estimated by. */
#define HANDOVER_SPREAD 4

static const struct {
  const char *headline;
  const char *advice;
} words[ISO_N_PURPOSES] = {
  [ISO_PURPOSE_NONE] = { N_ ("%s of the elapsed time is waiting, with no thread running."),
                         N_ ("Look at what the program waits for at this line.") },
  [ISO_PURPOSE_SLEEP] = { N_ ("%s of the elapsed time is sleeping."),
                          N_ ("Sleep less, or wait for the event itself instead of for a time.") },
  [ISO_PURPOSE_FILE] = { N_ ("%s of the elapsed time is waiting for files or pipes."),
                         N_ ("Read and write in larger pieces, sync less often, or do other work "
                             "meanwhile on another thread.") },
  [ISO_PURPOSE_SOCKET] = { N_ ("%s of the elapsed time is waiting for sockets."),
                           N_ ("Send more in each request, keep several under way at once, or look "
                               "at why the other side is slow.") },
  [ISO_PURPOSE_EVENT] = { N_ ("%s of the elapsed time is waiting for input or a timeout."),
                          N_ ("The program was idle then. If it is a server, record it under more "
                              "load; otherwise look at what feeds it.") },
  [ISO_PURPOSE_THREAD] = { N_ ("%s of the elapsed time is waiting on a condition or a semaphore."),
                           N_ ("No thread had work then. Look for a timed wait that runs out, or "
                               "for a signal from outside the program.") },
  [ISO_PURPOSE_PROCESS] = { N_ ("%s of the elapsed time is waiting for another process."),
                            N_ ("Record that process too, or do other work meanwhile.") },
};

static IsoPurpose
kind_of (const IsoInquiry *inquiry, const IsoStall *stall)
{
  IsoPurpose purpose = iso_activity_of_stack (inquiry->activities, stall->stack).purpose;

  return words[purpose].headline != NULL ? purpose : ISO_PURPOSE_NONE;
}

/* A stall this short may only be one thread's handing over to another. */
static double
longest_handover (const IsoElapsed *elapsed, bool has_wakes)
{
  double starved = elapsed->of_threads[ISO_STATE_STARVED];

  if (!has_wakes && elapsed->wakes_estimated && !elapsed->wakes_unknown)
    return CLAMP (HANDOVER_SPREAD * starved / (double) MAX (elapsed->n_starvings, 1),
                  SHORTEST_HANDOVER, ISO_LONGEST_WAKE_UP);
  return !has_wakes && starved - elapsed->crowded > 0.05 * elapsed->of_threads[ISO_STATE_RUNNING]
             ? ISO_LONGEST_WAKE_UP
             : SHORTEST_HANDOVER;
}

/* In a recording that tells what other waits are for, one that its start or end cut off. */
static bool
is_unknowable (const IsoInquiry *inquiry, const IsoStall *stall, bool has_stacks)
{
  return has_stacks && stall->cut && kind_of (inquiry, stall) == ISO_PURPOSE_NONE;
}

static bool
counts (const IsoInquiry *inquiry, const IsoStall *stall)
{
  return stall->alone || kind_of (inquiry, stall) == ISO_PURPOSE_SLEEP ||
         (double) stall->length >
             longest_handover (&inquiry->elapsed, inquiry->recorded->profile->wakes.len > 0);
}

static void
ask_for_stacks (IsoFinding *finding)
{
  g_free (finding->advice);
  finding->advice =
      g_strdup (_ ("To see which line waits, and for what, record with --off-cpu. "
                   "Unless you are root, that needs “sudo sysctl kernel.perf_event_paranoid=1”."));
  finding->window_advice = g_strdup (
      _ ("To see which line waits, and for what, choose “Why It Waits” and record "
         "again. Unless you are root, that needs “sudo sysctl kernel.perf_event_paranoid=1”."));
  finding->seen_in = ISO_SEEN_IN_TIMELINE;
}

/* The time in which the program had nothing to do, as a server between requests. */
static double
idle_time (const IsoInquiry *inquiry, bool has_stacks)
{
  double idle = 0;

  for (gsize i = 0; i < inquiry->elapsed.stalls.len; i++) {
    const IsoStall *stall = &inquiry->elapsed.stalls.data[i];

    if (kind_of (inquiry, stall) == ISO_PURPOSE_EVENT || is_unknowable (inquiry, stall, has_stacks))
      idle += (double) stall->length;
  }
  return idle;
}

/* `whole` is the time that the waits are weighed against. */
static void
report (IsoInquiry *inquiry, IsoPurpose kind, double whole, bool has_stacks)
{
  const IsoAnalysis *recorded = inquiry->recorded;
  const IsoElapsed *elapsed = &inquiry->elapsed;
  g_auto (IsoLineTally) tally = { 0 };
  gint64 n_waits = 0;
  IsoTime at_ends = 0, with_stacks = 0;

  for (const IsoStall *stall = elapsed->stalls.data;
       stall < elapsed->stalls.data + elapsed->stalls.len; stall++) {
    IsoActivity activity = iso_activity_of_stack (inquiry->activities, stall->stack);

    if (kind_of (inquiry, stall) != kind || !counts (inquiry, stall) ||
        is_unknowable (inquiry, stall, has_stacks))
      continue;
    iso_tally_add (&tally, iso_own_place (recorded, recorded->profile->frames.data[activity.frame]),
                   (double) stall->length, activity.callee);
    n_waits++;
    with_stacks += recorded->profile->stacks.parent.data[stall->stack] != 0 ? stall->length : 0;
    at_ends += stall->cut ? stall->length : 0;
  }
  if (tally.total < LEAST_TIME * recorded->runs.n || tally.total < LEAST_SHARE * whole)
    return;

  IsoTallyLine line = iso_tally_heaviest (&tally);
  IsoValue count = iso_per_run (recorded, n_waits, ISO_UNIT_TALLY);
  g_autofree char *callee = iso_finding_name_of (inquiry, line.note);
  IsoFinding *finding =
      iso_report_finding (inquiry, ISO_FINDING_WAITING,
                          iso_plain_share (tally.total / (double) elapsed->elapsed,
                                           iso_waits_are_estimated (inquiry, tally.total, n_waits)),
                          line.place, _ (words[kind].headline), _ (words[kind].advice));

  iso_finding_say (
      finding,
      ngettext ("Nothing runs for %s, in %s wait.", "Nothing runs for %s, in %s waits.",
                iso_value_plural (count)),
      iso_value_text (iso_per_run (recorded, (gint64) tally.total, ISO_UNIT_NANOSECONDS)).text,
      iso_value_text (count).text);
  if ((double) at_ends > tally.total / 4 && !iso_selection_has_range (recorded->selection))
    iso_finding_say (finding,
                     _ ("Of that, %s is at the recording’s start and end, when the program may "
                        "just have had no work."),
                     iso_value_text (iso_per_run (recorded, at_ends, ISO_UNIT_NANOSECONDS)).text);
  if (whole < 0.8 * (double) elapsed->elapsed)
    iso_finding_say (finding, _ ("That is %s of the time in which the program isn’t idle."),
                     iso_value_text (iso_plain_share (tally.total / whole,
                                                      finding->share.flags & ISO_VALUE_ESTIMATED))
                         .text);
  if (line.place.function != 0 && line.note != 0 &&
      recorded->ownership->function_kind[line.note] == ISO_CODE_LIBRARY)
    iso_finding_say (
        finding, line.place.line != 0 ? _ ("This line calls %s.") : _ ("This function calls %s."),
        callee);
  iso_finding_qualify_waits (inquiry, finding, tally.total, n_waits);
  iso_finding_show_waits (inquiry, finding,
                          line.place.function != 0 ? line.place.function : line.note);
  if (kind == ISO_PURPOSE_NONE && line.place.function == 0 && with_stacks == 0)
    ask_for_stacks (finding);
}

void
iso_find_waiting (IsoInquiry *inquiry)
{
  /* A thread that is hidden may be the one that the others wait for. */
  if (inquiry->elapsed.stalls.len == 0 || inquiry->recorded->selection->hidden_threads.len > 0)
    return;
  bool has_stacks = false;

  for (gsize i = 0; i < inquiry->elapsed.stalls.len; i++)
    has_stacks |= kind_of (inquiry, &inquiry->elapsed.stalls.data[i]) != ISO_PURPOSE_NONE;

  double elapsed = (double) inquiry->elapsed.elapsed,
         in_use = elapsed - idle_time (inquiry, has_stacks);

  /* A server waits for files on behalf of a request. Its other waits may be idleness too. */
  for (IsoPurpose kind = 0; kind < ISO_N_PURPOSES; kind++) {
    if (words[kind].headline != NULL)
      report (inquiry, kind, kind == ISO_PURPOSE_FILE ? in_use : elapsed, has_stacks);
  }
}
