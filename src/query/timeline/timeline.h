#pragma once

#include "query/timeline/stretches.h"

/* Cost over time, as times that don't overlap. The cost of any range takes two binary searches. */
typedef struct {
  IsoNumbers start;
  IsoNumbers end;
  IsoNumbers until; /* the cost up to each end */
} IsoSeries;

typedef struct {
  IsoSeries layers[ISO_N_LAYERS]; /* without filters, the second is empty: the first serves */
} IsoActivity;

/* All that one thread has to show. */
typedef struct {
  IsoThreadId thread;
  ISO_VECTOR (IsoActivity) activities; /* one for each strand */
  IsoCost cost;
  double busy; /* the share of the run */

  IsoStrand samples; /* for a flame chart; its track may be NULL */
  guint32 depth;     /* of their deepest stack */

  IsoSpanRow waits; /* off-CPU time; a stack ends at the innermost own function, if it has one */
  IsoIds lanes;
  IsoNumbers mark_times;
  gsize first_mark;
} IsoThreadLine;

typedef struct {
  guint32 counter;
  double low; /* the range of its values, with 0 in it */
  double high;
} IsoCounterLine;

typedef struct {
  gint64 pid;
  guint32 run;
  IsoStringId name;
  IsoCost cost;
  IsoIds threads; /* lines */
  ISO_VECTOR (IsoCounterLine) counters;
} IsoProcessLine;

/* A profile by process, thread and time. It is immutable, and holds for any range and any choice
 * of threads. */
typedef struct {
  IsoAnalysis *analysis;
  ISO_VECTOR (IsoThreadLine) threads;
  ISO_VECTOR (IsoProcessLine) processes; /* the costliest first */
  double full_rate;                      /* the cost of a nanosecond in a busy thread */
} IsoTimeline;

/* Whether the metric's evidence allows a timeline. */
bool iso_timeline_is_possible (const IsoAnalysis *analysis);

/* `lit` and `matches` are as for iso_layers_of_stacks (). */
IsoTimeline *iso_timeline_new (const IsoAnalysis *analysis, IsoFunctionId lit, const bool *matches);
void iso_timeline_free (IsoTimeline *timeline);

/* Fills `costs` with those of n equal steps, from a time on. */
void iso_timeline_measure (const IsoTimeline *timeline, const IsoThreadLine *line, IsoLayer layer,
                           double from, double step, gsize n, double *costs);

/* The first index, from `from` on, whose time is later. It is fastest if that is near. */
gsize iso_first_after (const IsoNumbers *times, gsize from, double time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoTimeline, iso_timeline_free)
