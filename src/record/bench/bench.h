#pragma once

#include "query/compare/paired.h"
#include "record/execution.h"

#define ISO_BENCH_BUDGET 30

/* Two commands, timed in interleaved pairs until the answer is clear or the budget is spent. */
typedef struct {
  const IsoRecipe *recipes[2]; /* by IsoSide */
  const char *names[2];        /* for messages */
  bool shares_input; /* our standard input is a file, which each run reads from the start */
  double budget;     /* in seconds */
  IsoRiseLimits limits;
  IsoControls *controls;

  /* After each pair, on the thread that times. It may be NULL. */
  void (*progress) (void *context, const IsoTimedPairs *pairs, double fraction);
  void *context;

  const char *difference; /* a sentence on the variables that the user set; may be NULL */
} IsoBench;

typedef struct {
  IsoTimedPairs pairs; /* at least one */
  GStrv warnings;      /* sentences */
} IsoBenchResult;

/* Blocks. It fails as soon as any run does. A stop keeps the pairs that are complete. */
IsoBenchResult *iso_bench_run (const IsoBench *bench, GError **error);
void iso_bench_result_free (IsoBenchResult *result);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoBenchResult, iso_bench_result_free)
