#pragma once

#include "query/clock/elapsed.h"
#include "query/clock/teamwork.h"
#include "query/findings/findings.h"
#include "query/findings/loop-shape.h"
#include "query/source/charges.h"

#include <glib/gi18n.h>

/* Nothing smaller is worth the user's attention. */
#define ISO_LEAST_SHARE 0.05

typedef struct {
  IsoValue share; /* nothing if there is no such loop */
  IsoOwnPlace place;
  IsoLoopShape shape;
} IsoHotLoop;

/* What the rules go by. Each is given the findings of those before it. */
typedef struct {
  const IsoAnalysis *given;
  IsoSourceFinder *finder;
  GCancellable *cancellable;
  IsoFindings *findings;

  /* By a metric of samples or arcs that measures time taken; NULL if there is none. */
  IsoAnalysis *work;
  IsoCharges charges;

  /* The same with the stacks as they were recorded. It and the rest are empty under a filter or a
   * region, which leave no elapsed time to divide. */
  IsoAnalysis *recorded;
  const IsoActivities *activities;
  IsoThreadStates states;
  IsoElapsed elapsed;
  IsoTeamwork teamwork;

  bool examined_loops; /* see hot-loops.h */
  IsoHotLoop loops[ISO_N_LOOP_KINDS];
} IsoInquiry;

void iso_find_allocation (IsoInquiry *inquiry);
void iso_find_branch_misses (IsoInquiry *inquiry);
void iso_find_cache_misses (IsoInquiry *inquiry);
void iso_find_copying (IsoInquiry *inquiry);
void iso_find_imbalance (IsoInquiry *inquiry);
void iso_find_loading (IsoInquiry *inquiry);
void iso_find_lock (IsoInquiry *inquiry);
void iso_find_math (IsoInquiry *inquiry);
void iso_find_not_vectorized (IsoInquiry *inquiry);
void iso_find_outliers (IsoInquiry *inquiry);
void iso_find_page_faults (IsoInquiry *inquiry);
void iso_find_serial (IsoInquiry *inquiry);
void iso_find_spinning (IsoInquiry *inquiry);
void iso_find_starved (IsoInquiry *inquiry);
void iso_find_tracing_overhead (IsoInquiry *inquiry);
void iso_find_unoptimized (IsoInquiry *inquiry);
void iso_find_waiting (IsoInquiry *inquiry);

/* Adds a finding whose evidence is the given selection, and whose importance is its share. The
 * headline is a format for the share's text. The pointer lasts until the next is added. */
IsoFinding *iso_report_finding (IsoInquiry *inquiry, IsoFindingKind kind, IsoValue share,
                                IsoOwnPlace place, const char *headline, const char *advice);

/* The same for a share of the work's cost, which matters only while the program runs. */
IsoFinding *iso_report_cost (IsoInquiry *inquiry, IsoFindingKind kind, IsoValue share,
                             IsoOwnPlace place, const char *headline, const char *advice);

/* Makes the evidence the blocked time in a function, or all of it for 0. */
void iso_finding_show_waits (const IsoInquiry *inquiry, IsoFinding *finding, IsoFunctionId waiter);

/* Whether so much blocked time, in so many waits, is less than certain. */
bool iso_waits_are_estimated (const IsoInquiry *inquiry, double time, gint64 n_waits);

/* Says so if much of that time may have been for a processor. */
void iso_finding_qualify_waits (const IsoInquiry *inquiry, IsoFinding *finding, double time,
                                gint64 n_waits);

/* Adds a sentence to the detail. */
void iso_finding_say (IsoFinding *finding, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* NULL if there is none so far. */
IsoFinding *iso_earlier_finding (const IsoInquiry *inquiry, IsoFindingKind kind);

IsoValue iso_plain_share (double share, bool estimated);

/* Of a share of the work, the part that is the total of the function with that name. */
double iso_part_under (const IsoAnalysis *work, const char *name, IsoValue share);

/* Of the work's cost. `samples` is what the cost rests on. */
IsoValue iso_share_of_work (const IsoInquiry *inquiry, IsoCost cost, gint64 samples);

/* Whether the share is at least `least`, by more than the chance of sampling. */
bool iso_share_matters (IsoValue share, double least);

/* A function's name, as short as it can be recognised. */
char *iso_finding_name_of (const IsoInquiry *inquiry, IsoFunctionId function);
