#pragma once

#include "query/compare/change.h"
#include "query/core/analysis.h"

/* The noise between two recordings that were made at different times. docs/comparing.md gives the
 * method, and how often it errs. */

/* The runs of one side of a comparison. */
typedef struct {
  guint32 n_runs;
  double mean;      /* in the metric's unit */
  double deviation; /* of one run from the mean; 0 with a single run */
  gint64 n_samples; /* behind the mean; 0 if it isn't sampled, or that is unknown */
  IsoTime arithmetic_pace;
  IsoTime memory_pace;
  bool rates;        /* as in IsoRunSet */
  bool counted;      /* by a simulator, so it doesn't drift */
  bool instances;    /* of one run: they are all there is, and met one machine */
  bool varies;       /* even its counts depend on how it was scheduled or seeded */
  double lost_share; /* of its samples */
  double crowding;   /* elapsed time for each second of CPU time in the fixed loops; 0 if unknown */
  double starved;    /* of elapsed time, the mean for which a run was ready and had no processor */
  double blocked;   /* likewise for which all of its threads were blocked; NAN if that is unknown */
  double held_back; /* for CPU time or a rate, `starved` as a part of elapsed time */
  double threads_starved; /* the part of its threads' ready time in which they had none */
  double system_mean;     /* the mean by the system's own account; 0 if there is none */
  double busiest_share;   /* of the cost, that of each run's busiest thread */
} IsoBatch;

/* The selected cost of a side. Under a filter, this weighs each run again. */
IsoBatch iso_batch_of_cost (const IsoAnalysis *side);

/* The elapsed time of its runs; the mean is 0 if that is unknown. */
IsoBatch iso_batch_of_elapsed (const IsoAnalysis *side);

/* How much of after / before the machine's own change of pace could explain; [1, 1] if unknown. */
IsoInterval iso_drift (const IsoBatch *before, const IsoBatch *after);

/* The ratios that an unchanged program could show however many runs it had: that drift, the drift
 * that nothing saw, lost samples, and what a wait for a processor takes off a rate. */
IsoInterval iso_allowance (const IsoBatch *before, const IsoBatch *after);

/* Where after / before lies, once noise and the allowance are taken out. */
IsoInterval iso_ratio_interval (const IsoBatch *before, const IsoBatch *after);

/* The same for elapsed times, which also grow with the wait for a processor. `busy` is the CPU time
 * of a run on each side, by IsoSide. */
IsoInterval iso_elapsed_interval (const IsoBatch *before, const IsoBatch *after,
                                  const double busy[2]);

bool iso_has_partial_run (const IsoAnalysis *both);
