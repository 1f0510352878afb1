#pragma once

#include "app/shell/compare/proof.h"
#include "query/analyse.h"
#include "record/run-series.h"

/* A verdict in words, made on any thread. */
typedef struct {
  IsoOutcome outcome;
  char *words;   /* "12.5× faster" */
  char *figures; /* NULL if there is nothing to compare */
  char *details;
  bool of_whole; /* nothing is left out, and the metric is the usual one */
  bool refused;  /* the words say why there is no verdict */
} IsoVerdictWords;

IsoVerdictWords *iso_verdict_words_new (const IsoAnalysis *analysis);
void iso_verdict_words_free (IsoVerdictWords *words);

/* The two lines of the verdict bar. */
typedef struct {
  IsoOutcome outcome;
  char *headline;
  char *detail;
} IsoVerdictLines;

/* `baseline` is the run of the series that is compared with. All but `words` may be NULL. */
IsoVerdictLines iso_verdict_lines_new (const IsoVerdictWords *words, const IsoRunSeries *series,
                                       const IsoPastRun *baseline, const IsoProofState *proof);
void iso_verdict_lines_clear (IsoVerdictLines *lines);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoVerdictLines, iso_verdict_lines_clear)
