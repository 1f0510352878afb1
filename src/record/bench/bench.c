#include "record/bench/bench.h"

#include "base/error.h"
#include "model/quantity.h"
#include "record/bench/timed-run.h"

#include <glib/gi18n.h>
#include <math.h>

/* The first pair only fills the caches, unless it takes more than this part of the budget. */
#define WARM_UP_SHARE 0.125

/* Two outputs of each side show whether a program's output is the same every time. */
#define HASHED_PAIRS 2

/* A run is ended once the budget is overrun by as much again, or by this many seconds. */
#define MIN_GRACE 5

#define MAX_PADDING 4096
#define FEW_PAIRS 7
#define BRIEF_NANOSECONDS 5e6
#define NOTABLE_STARVING 0.15

/* What ends a program's path in a shell's script. */
#define SHELL_OPERATORS ";&|<>()"

typedef struct {
  const IsoBench *bench;
  gint64 start;
  guint n_started; /* pairs, with the warm-up */

  IsoTimedPairs pairs;
  guint64 hashes[HASHED_PAIRS][2];
  guint n_hashed;
  bool outlived[2];
  IsoEnd end;
  IsoSide last_side;
} Progress;

static double
seconds_spent (const Progress *progress)
{
  return (double) (g_get_monotonic_time () - progress->start) / G_USEC_PER_SEC;
}

/* With the words of a shell's script in place of the script. */
static GStrv
list_words (GStrv command)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();

  for (char **word = command; *word != NULL; word++) {
    bool is_script =
        word > command && g_regex_match_simple ("^-[a-z]*c$", word[-1], G_REGEX_RAW, 0);
    g_autofree char *spaced = g_strdelimit (g_strdup (*word), SHELL_OPERATORS, ' ');
    g_auto (GStrv) inner = NULL;

    if (is_script && g_shell_parse_argv (spaced, NULL, &inner, NULL))
      g_strv_builder_addv (words, (const char **) inner);
    else
      g_strv_builder_add (words, *word);
  }
  return g_strv_builder_end (words);
}

/* Two builds lie at two paths, and a program that prints its own does the same job nonetheless. It
 * is the first path that the other command lacks. */
static char *
find_own_path (const IsoBench *bench, IsoSide side)
{
  g_auto (GStrv) own = list_words (bench->recipes[side]->command),
                 other = list_words (bench->recipes[!side]->command);

  for (char **word = own; *word != NULL; word++) {
    if ((*word)[strcspn (*word, "=/")] == '/' &&
        !g_strv_contains ((const char *const *) other, *word))
      return g_strdup (*word);
  }
  return NULL;
}

static bool
time_side (Progress *progress, IsoSide side, IsoTiming *timing, GError **error)
{
  const IsoBench *bench = progress->bench;
  double limit = bench->budget + MAX (bench->budget, MIN_GRACE);
  g_autofree char *own_path =
      progress->n_hashed < HASHED_PAIRS ? find_own_path (bench, side) : NULL;
  IsoTimedRun run = { bench->recipes[side],
                      bench->shares_input,
                      g_random_int_range (0, MAX_PADDING),
                      progress->n_hashed < HASHED_PAIRS,
                      progress->start + llround (limit * G_USEC_PER_SEC),
                      bench->controls,
                      own_path };

  if (!iso_timed_run (&run, error)) {
    g_prefix_error (error, _ ("nothing is judged, because a run of “%s” failed: "),
                    bench->names[side]);
    return false;
  }
  *timing = run.timing;
  if (run.hashes_output)
    progress->hashes[progress->n_hashed][side] = run.output_hash;
  progress->outlived[side] |= run.outlived;
  progress->end = run.end;
  progress->last_side = side;
  return true;
}

/* A coin decides which side leads. So for an unchanged program either is as likely to win a pair,
 * whatever the machine does, which is all that the intervals rest on. */
static bool
time_pair (Progress *progress, GError **error)
{
  IsoSide leader = g_random_boolean () ? ISO_BEFORE : ISO_AFTER;
  IsoTimedPair pair;
  progress->n_started++;
  for (int turn = 0; turn < 2; turn++) {
    IsoSide side = leader ^ turn;

    if (!time_side (progress, side, &pair.side[side], error))
      return false;
    if (progress->end != ISO_ENDED_BY_ITSELF)
      return true;
  }
  progress->n_hashed = MIN (progress->n_hashed + 1, HASHED_PAIRS);
  if (progress->n_started > 1 || seconds_spent (progress) > progress->bench->budget * WARM_UP_SHARE)
    iso_vector_push (&progress->pairs, pair);
  return true;
}

/* The interval at a look is wider, so the budget never ends there. */
static bool
is_finished (const Progress *progress)
{
  const IsoTimedPairs *pairs = &progress->pairs;
  double with_another = seconds_spent (progress) * (1 + 1.0 / progress->n_started);

  if (progress->end != ISO_ENDED_BY_ITSELF)
    return true;
  if (iso_pairs_is_look (pairs->len))
    return iso_pairs_suffice (pairs, progress->bench->limits);
  return pairs->len == ISO_MAX_PAIRS || (pairs->len > 0 && with_another > progress->bench->budget);
}

static bool
outputs_differ (const Progress *progress)
{
  const guint64 *first = progress->hashes[0], *second = progress->hashes[1];

  return progress->n_hashed == HASHED_PAIRS && first[ISO_BEFORE] != first[ISO_AFTER] &&
         (first[ISO_BEFORE] == second[ISO_BEFORE] || first[ISO_AFTER] == second[ISO_AFTER]);
}

/* A side with one thread shows how busy the machine was, which matters to a side with more. */
static void
warn_of_crowding (const Progress *progress, GPtrArray *warnings)
{
  IsoPairedVerdict verdict = iso_paired_verdict (&progress->pairs);

  for (IsoSide side = 0; side < 2; side++) {
    if (verdict.starved_share[side] >= NOTABLE_STARVING && isnan (verdict.starved_share[!side]))
      g_ptr_array_add (
          warnings,
          g_strdup_printf (side == ISO_BEFORE
                               ? _ ("The machine was busy: the earlier program waited for a "
                                    "processor for %s of its time. The later one has several "
                                    "threads or processes, and may do better on an idle machine.")
                               : _ ("The machine was busy: the later program waited for a "
                                    "processor for %s of its time. The earlier one has several "
                                    "threads or processes, and may do better on an idle machine."),
                           iso_format_share (verdict.starved_share[side]).text));
  }
}

static GStrv
list_warnings (const Progress *progress)
{
  const IsoBench *bench = progress->bench;
  const IsoTimedPair *last = &iso_vector_last (&progress->pairs);
  GPtrArray *warnings = g_ptr_array_new ();
  guint n = progress->pairs.len;

  if (outputs_differ (progress))
    g_ptr_array_add (
        warnings,
        g_strdup (_ ("The two wrote different output, so they may not do the same job.")));
  if (bench->difference != NULL)
    g_ptr_array_add (warnings, g_strdup (bench->difference));
  warn_of_crowding (progress, warnings);
  for (IsoSide side = 0; side < 2; side++) {
    if (progress->outlived[side])
      g_ptr_array_add (warnings,
                       g_strdup_printf (_ ("“%s” left processes running, whose time isn’t "
                                           "counted: have it wait for them."),
                                        bench->names[side]));
  }
  if (progress->end == ISO_ENDED_BY_TIME)
    g_ptr_array_add (warnings,
                     g_strdup_printf (_ ("The last run of “%s” went on far past the budget, "
                                         "and was ended and left out."),
                                      bench->names[progress->last_side]));
  if (progress->end == ISO_ENDED_BY_USER)
    g_ptr_array_add (warnings,
                     g_strdup (_ ("The timing was stopped before the answer was clear.")));
  else if (n < FEW_PAIRS)
    g_ptr_array_add (
        warnings,
        g_strdup_printf (ngettext ("Only %u pair fitted the budget; %d would take %s.",
                                   "Only %u pairs fitted the budget; %d would take %s.", n),
                         n, FEW_PAIRS,
                         iso_format_time (llround (seconds_spent (progress) / progress->n_started *
                                                   (FEW_PAIRS + 1) * 1e9))
                             .text));
  if (MAX (last->side[ISO_BEFORE].elapsed, last->side[ISO_AFTER].elapsed) < BRIEF_NANOSECONDS)
    g_ptr_array_add (warnings, g_strdup (_ ("A run takes under 5 ms, much of which is starting the "
                                            "process: give the program more work.")));
  g_ptr_array_add (warnings, NULL);
  return (GStrv) g_ptr_array_free (warnings, FALSE);
}

static bool
check_for_pairs (const Progress *progress, GError **error)
{
  if (progress->pairs.len > 0)
    return true;
  if (progress->end == ISO_ENDED_BY_USER)
    return iso_fail (error, ISO_ERROR_FAILED, _ ("stopped before a pair was timed"));
  return iso_fail (
      error, ISO_ERROR_LIMIT,
      _ ("“%s” was still running after %.0f s, with a budget of %g s: give it a larger "
         "budget, or less work"),
      progress->bench->names[progress->last_side], seconds_spent (progress),
      progress->bench->budget);
}

IsoBenchResult *
iso_bench_run (const IsoBench *bench, GError **error)
{
  Progress progress = { bench, g_get_monotonic_time () };
  bool timed;

  do {
    timed = time_pair (&progress, error);
    if (timed && bench->progress != NULL && progress.pairs.len > 0)
      bench->progress (bench->context, &progress.pairs,
                       MIN (seconds_spent (&progress) / bench->budget, 1));
  } while (timed && !is_finished (&progress));
  if (timed && check_for_pairs (&progress, error))
    return g_memdup2 (&(IsoBenchResult){ progress.pairs, list_warnings (&progress) },
                      sizeof (IsoBenchResult));
  iso_vector_free (&progress.pairs);
  return NULL;
}

void
iso_bench_result_free (IsoBenchResult *result)
{
  iso_vector_free (&result->pairs);
  g_strfreev (result->warnings);
  g_free (result);
}
