#pragma once

#include "query/compare/change.h"
#include "record/run-history.h"

/* How one entry of the history differs from an earlier one. */
typedef struct {
  guint64 since; /* that one's number; 0 if there is none, or they can't be compared */
  IsoOutcome outcome;
  char *words;     /* "2.10× faster" */
  char *flags;     /* "-O0 → -O2"; NULL if they are the same or unknown */
  char *variables; /* a sentence on the environment; NULL if the user set the same */
  char *edited;    /* "ransac.cpp +3 −1"; NULL if no source is known to have changed */
  char *diff;      /* the lines behind that */
} IsoRunStep;

typedef struct {
  const IsoPastRun *run;
  IsoValue cost; /* by its default metric */
  char *metric;
  IsoRunStep step; /* from the entry before */
} IsoSeriesPoint;

/* A program's entries in the history, the oldest first. It is immutable and reference-counted. */
typedef struct {
  GPtrArray *history;
  ISO_VECTOR (IsoSeriesPoint) points;
  gsize shown;            /* the point that it was asked for */
  IsoRunStep since_start; /* to that point, from the pinned entry or else the first */
} IsoRunSeries;

/* NULL if the path isn't in the history. It reads the profiles that `earlier`, which may be NULL,
 * hasn't seen. */
IsoRunSeries *iso_run_series_new (const char *path, const IsoRunSeries *earlier);
IsoRunSeries *iso_run_series_ref (const IsoRunSeries *series);
void iso_run_series_unref (IsoRunSeries *series);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoRunSeries, iso_run_series_unref)
