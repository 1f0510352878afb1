#include "query/findings/rule.h"

#include "model/quantity.h"
#include "query/names/names.h"

#include <math.h>

#define LEAST_SAMPLES 20

IsoFinding *
iso_report_finding (IsoInquiry *inquiry, IsoFindingKind kind, IsoValue share, IsoOwnPlace place,
                    const char *headline, const char *advice)
{
  GString *text = g_string_new (headline);
  const IsoAnalysis *analysis = inquiry->work != NULL ? inquiry->work : inquiry->given;

  g_string_replace (text, "%s", iso_value_text (share).text, 1);
  iso_vector_push (&inquiry->findings->items,
                   (IsoFinding){ kind, share, place.function, place.file, place.line,
                                 .headline = g_string_free (text, FALSE), .detail = g_strdup (""),
                                 .advice = g_strdup (advice),
                                 .evidence = iso_selection_copy (analysis->selection),
                                 .seen_in = ISO_SEEN_IN_SOURCE,
                                 .importance = iso_value_middle (share) });
  return &iso_vector_last (&inquiry->findings->items);
}

IsoFinding *
iso_report_cost (IsoInquiry *inquiry, IsoFindingKind kind, IsoValue share, IsoOwnPlace place,
                 const char *headline, const char *advice)
{
  IsoFinding *finding = iso_report_finding (inquiry, kind, share, place, headline, advice);
  const IsoElapsed *elapsed = &inquiry->elapsed;

  if (elapsed->elapsed > 0)
    finding->importance *=
        1 - (double) elapsed->of_program[ISO_STATE_BLOCKED] / (double) elapsed->elapsed;
  return finding;
}

/* Idle threads have most of all blocked time, and would drown the wait and any change in it. */
void
iso_finding_show_waits (const IsoInquiry *inquiry, IsoFinding *finding, IsoFunctionId waiter)
{
  finding->evidence->metric = iso_find_event (inquiry->recorded, ISO_EVENT_BLOCKED);
  if (waiter == 0)
    return;
  iso_selection_set_transform (finding->evidence, (IsoTransform){ ISO_TRANSFORM_FOCUS, waiter, 1 },
                               true);
  finding->seen_in = ISO_SEEN_IN_CALLS;
}

static bool
may_be_starving (const IsoInquiry *inquiry, double time, gint64 n_waits)
{
  return inquiry->elapsed.wakes_unknown && time < 4.0 * ISO_LONGEST_WAKE_UP * (double) n_waits;
}

bool
iso_waits_are_estimated (const IsoInquiry *inquiry, double time, gint64 n_waits)
{
  return may_be_starving (inquiry, time, n_waits) ||
         iso_blocked_time_is_estimated (&inquiry->elapsed, time);
}

void
iso_finding_qualify_waits (const IsoInquiry *inquiry, IsoFinding *finding, double time,
                           gint64 n_waits)
{
  if (may_be_starving (inquiry, time, n_waits))
    iso_finding_say (finding, "%s",
                     _ ("That includes the wait for a processor after each wake-up, which this "
                        "recording can’t tell apart. "
                        "On a busy machine it can be most of the time."));
}

void
iso_finding_say (IsoFinding *finding, const char *format, ...)
{
  g_autofree char *earlier = finding->detail;
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *sentence = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  finding->detail = g_strconcat (earlier, *earlier != '\0' ? " " : "", sentence, NULL);
}

IsoFinding *
iso_earlier_finding (const IsoInquiry *inquiry, IsoFindingKind kind)
{
  for (gsize i = 0; i < inquiry->findings->items.len; i++) {
    if (inquiry->findings->items.data[i].kind == kind)
      return &inquiry->findings->items.data[i];
  }
  return NULL;
}

IsoValue
iso_plain_share (double share, bool estimated)
{
  IsoValue value = iso_value (CLAMP (share, 0, 1), ISO_UNIT_SHARE);

  value.flags = estimated ? ISO_VALUE_ESTIMATED : 0;
  return value;
}

IsoValue
iso_share_of_work (const IsoInquiry *inquiry, IsoCost cost, gint64 samples)
{
  const IsoAnalysis *work = inquiry->work;
  IsoValue share =
      iso_plain_share (work->overall.total > 0 ? iso_share (cost, work->overall.total) : 0,
                       inquiry->charges.estimated || work->all_estimated);

  share.samples = work->overall.samples != ISO_UNKNOWN ? samples : ISO_UNKNOWN;
  return share;
}

bool
iso_share_matters (IsoValue share, double least)
{
  if (share.samples == ISO_UNKNOWN)
    return share.low >= least;
  return share.samples >= LEAST_SAMPLES &&
         share.low * (1 - 1 / sqrt ((double) share.samples)) >= least;
}

char *
iso_finding_name_of (const IsoInquiry *inquiry, IsoFunctionId function)
{
  const char *name = iso_function_name (inquiry->given->profile, function);

  return inquiry->given->ownership->own_function[function]
             ? iso_name_shorten (name, ISO_NAME_NO_TEMPLATES)
             : iso_public_name (name);
}

double
iso_part_under (const IsoAnalysis *work, const char *name, IsoValue share)
{
  for (IsoFunctionId id = 1; id < work->profile->functions.len; id++) {
    if (g_str_equal (iso_function_name (work->profile, id), name))
      return MIN (1, iso_share (work->functions[id].total, work->overall.total) /
                         iso_value_middle (share));
  }
  return 0;
}
