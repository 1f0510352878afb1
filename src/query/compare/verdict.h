#pragma once

#include "query/compare/cause.h"
#include "query/compare/noise.h"
#include "query/compare/paired.h"

#define ISO_MAX_MOVED_METRICS 3

typedef struct {
  IsoMetricId metric;
  IsoChange change;
} IsoMovedMetric;

/* Whether what is selected got cheaper, as far as noise lets one tell. */
typedef struct {
  IsoOutcome outcome; /* for the user, of all that follows */
  IsoChange cost;
  IsoChange elapsed; /* known only for the whole of a run, and beside a metric of time */
  IsoChange peak;    /* of a heap, known only if it rose much and the cost is another metric */
  IsoBatch before;
  IsoBatch after;
  bool instances;        /* the sides are the typical and the slow instances of a region */
  bool rates;            /* the costs are per second, and say nothing of speed */
  bool cost_tells_speed; /* the work lies on its threads much as it did */
  bool starved;          /* a side had no processor for much of its elapsed time */
  bool held_up;          /* the slow instances are slow only for lack of a processor */
  bool of_region;        /* only what ran inside a region is selected */
  bool recording_slows;  /* one side much more than the other, as its threads often wait for each
                            other */
  bool peak_moved;       /* the cost is a heap's peak, and other functions hold it on each side */
  bool one_sided;        /* a side has none of what is selected, so there is nothing to judge */
  bool unlike;           /* each side has its own choice of instances; then it is also incomplete */
  bool failed;           /* the sides ended with different statuses; then it is also incomplete */
  bool incomplete;       /* a side lacks some of its job, and has no times that would give rates */

  /* By IsoSide, the waits for a processor that were taken off instances' elapsed times; else 0. */
  IsoTime left_out[2];

  /* By IsoSide, the time for which all threads were blocked, where that differs much; else 0. */
  IsoTime blocked[2];

  /* By IsoSide, the part of the cost that is spinning, where the intervals allow for it; else 0. */
  double spinning[2];

  /* If the profile holds timed pairs and they bear on the selection, `cost` and `elapsed` are
   * theirs. Otherwise it has none. */
  IsoPairedVerdict timed;

  /* Other counts that moved much more than the cost did, the furthest first. */
  IsoMovedMetric moved[ISO_MAX_MOVED_METRICS];
  guint n_moved;

  bool by_moved; /* the first of those tells the story, since the cost moved little or the other way
                  */

  IsoCause cause; /* in that count if so, and otherwise in the cost */
} IsoVerdict;

/* The analysis must have a baseline. It weighs each run again, and may read source files. */
IsoVerdict iso_verdict_new (const IsoAnalysis *analysis);
