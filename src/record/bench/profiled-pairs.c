#include "record/bench/profiled-pairs.h"

#include "model/runs.h"
#include "query/compare/comparison.h"
#include "record/recorder.h"

#include <unistd.h>

#define MAX_PROFILED_PAIRS 10
#define BUDGET_SHARE 0.5

typedef ISO_VECTOR (IsoRunPart) Parts;

static void
ignore_line (void *context, const char *line)
{
}

static void
ignore_output (void *context, const char *bytes, gsize length)
{
}

static const IsoListener quiet = { ISO_STREAMS_CAPTURED, ignore_line, ignore_output };

/* Only a program that shares our streams can read our input. */
static const IsoListener with_input = { ISO_STREAMS_DIVERTED, ignore_line };

static IsoRecorder *
recorder_new (const IsoBench *bench, IsoSide side, const char *folder, GError **error)
{
  return iso_recorder_new (bench->recipes[side], folder, "bench",
                           bench->shares_input ? &with_input : &quiet, bench->controls, error);
}

bool
iso_bench_can_profile (const IsoBench *bench, const char *folder, GError **error)
{
  g_autoptr (IsoRecorder) recorder = recorder_new (bench, ISO_AFTER, folder, error);

  return recorder != NULL;
}

static bool
record_side (const IsoBench *bench, IsoSide side, const char *folder, const IsoLoadOptions *options,
             Parts *parts, GError **error)
{
  g_autoptr (IsoRecorder) recorder = recorder_new (bench, side, folder, error);

  if (bench->shares_input)
    lseek (STDIN_FILENO, 0, SEEK_SET);

  IsoProfile *profile = recorder != NULL ? iso_recorder_record (recorder, options, error) : NULL;

  if (profile != NULL)
    iso_vector_push (parts, (IsoRunPart){ profile, parts->len });
  return profile != NULL;
}

static IsoProfile *
merge_runs (const Parts *parts, gsize n_runs, GError **error)
{
  g_autoptr (IsoBuilder) builder = iso_builder_new ();

  iso_builder_add_runs (builder, parts->data, n_runs);
  return iso_builder_finish (builder, error);
}

static IsoProfile *
compare (const Parts parts[2], gsize n_pairs, const IsoBenchResult *timed, GError **error)
{
  g_autoptr (IsoProfile) before = merge_runs (&parts[ISO_BEFORE], n_pairs, error);
  g_autoptr (IsoProfile) after =
      before != NULL ? merge_runs (&parts[ISO_AFTER], n_pairs, error) : NULL;

  if (after == NULL)
    return NULL;

  g_autofree char *warnings = g_strjoinv (" ", timed->warnings);
  g_autoptr (IsoSourceCopies) sources = iso_source_copies_new (before, NULL, NULL);

  return iso_profile_compare_timed (before, after, sources, &timed->pairs, warnings, error);
}

IsoProfile *
iso_bench_profile (const IsoBench *bench, const IsoBenchResult *timed, const char *folder,
                   const IsoLoadOptions *options, GError **error)
{
  g_autoptr (GTimer) timer = g_timer_new ();
  Parts parts[2] = { 0 };
  gsize n = 0;
  bool recorded;

  do {
    recorded = record_side (bench, n % 2, folder, options, &parts[n % 2], error) &&
               record_side (bench, 1 - n % 2, folder, options, &parts[1 - n % 2], error);

    /* A pair that was stopped would lower the means. */
    n += recorded && (n == 0 || bench->controls->stops == 0);
  } while (recorded && n < MAX_PROFILED_PAIRS && bench->controls->stops == 0 &&
           g_timer_elapsed (timer, NULL) * (double) (n + 1) <=
               bench->budget * BUDGET_SHARE * (double) n);

  IsoProfile *comparison = recorded ? compare (parts, n, timed, error) : NULL;

  for (IsoSide side = 0; side < 2; side++) {
    for (gsize i = 0; i < parts[side].len; i++)
      iso_profile_unref (parts[side].data[i].profile);
    iso_vector_free (&parts[side]);
  }
  return comparison;
}
