#include "model/quantity.h"
#include "query/findings/rule.h"
#include "query/findings/tally.h"

#include <math.h>

#define LEAST_SHARE 0.25
#define LEAST_TIME 5e7

/* Even a processor that is idle can take about this long to take up a thread that was woken. */
#define PROMPT_WAKE_UP 1e5

static IsoOwnPlace
hottest_place (const IsoInquiry *inquiry)
{
  g_auto (IsoLineTally) tally = { 0 };

  for (gsize i = 0; i < inquiry->charges.charges.len; i++)
    iso_tally_add (&tally, inquiry->charges.charges.data[i].place,
                   (double) inquiry->charges.charges.data[i].cost, 0);
  return iso_tally_heaviest (&tally).place;
}

/* Starving that other programs cause is the machine's fault, so it comes last. But it goes before
 * the waits that it outweighs, which would otherwise pass for the reason. */
static double
importance_of_load (const IsoInquiry *inquiry, double share)
{
  double importance = 0;

  for (gsize i = 0; i < inquiry->findings->items.len; i++) {
    const IsoFinding *finding = &inquiry->findings->items.data[i];

    if ((finding->kind == ISO_FINDING_WAITING || finding->kind == ISO_FINDING_LOCK) &&
        iso_value_middle (finding->share) < share)
      importance = MAX (importance, nextafter (finding->importance, INFINITY));
  }
  return importance;
}

void
iso_find_starved (IsoInquiry *inquiry)
{
  const IsoElapsed *elapsed = &inquiry->elapsed;
  double starved = elapsed->of_threads[ISO_STATE_STARVED];
  double ready = starved + elapsed->of_threads[ISO_STATE_RUNNING];

  if (starved < LEAST_TIME || starved < LEAST_SHARE * ready)
    return;

  bool crowded = elapsed->n_processors > 0 && elapsed->crowded >= LEAST_SHARE * ready &&
                 elapsed->n_ready > elapsed->n_processors + 1;
  double mean = starved / (double) MAX (elapsed->n_starvings, 1);
  bool prompt = !crowded && mean < PROMPT_WAKE_UP;
  IsoFinding *finding = iso_report_cost (
      inquiry, ISO_FINDING_STARVED, iso_plain_share (starved / ready, false),
      crowded ? hottest_place (inquiry) : (IsoOwnPlace){ 0 },
      _ ("Threads that are ready to run have no processor %s of the time."),
      crowded  ? _ ("More threads than processors make nothing faster. Start fewer, or let the "
                     "program use more processors.")
      : prompt ? _ ("Do more work for each wake-up, such as several requests. If other programs "
                    "were running, such as its clients, give it processors of its own.")
               : _ ("Elapsed time says little here. Record when the machine is quiet, or go by CPU "
                    "time, less any spinning."));

  if (crowded)
    iso_finding_say (finding,
                     ngettext ("Up to %s threads share %s processor.",
                               "Up to %s threads share %s processors.", elapsed->n_processors),
                     iso_format_count (elapsed->n_ready).text,
                     iso_format_count (elapsed->n_processors).text);
  else if (prompt)
    iso_finding_say (
        finding,
        _ ("That is %s waits of %s on average. Waits so short follow each wake-up, also on a quiet "
           "machine."),
        iso_value_text (iso_per_run (inquiry->recorded, elapsed->n_starvings, ISO_UNIT_TALLY)).text,
        iso_format_time ((IsoTime) mean).text);
  else
    iso_finding_say (finding, "%s",
                     _ ("Other programs had the processors, or a limit kept them from this one."));

  double all_starved = iso_share (elapsed->of_program[ISO_STATE_STARVED], elapsed->elapsed);

  if (!crowded && elapsed->n_ready > 1 && all_starved < 0.95 * starved / ready)
    iso_finding_say (finding, _ ("For %s of the elapsed time, none of them has one."),
                     iso_format_share (all_starved).text);

  if (!crowded)
    finding->importance = importance_of_load (inquiry, all_starved);
  finding->evidence->metric = iso_find_event (inquiry->recorded, ISO_EVENT_STARVED);
  finding->seen_in = ISO_SEEN_IN_TIMELINE;
}
