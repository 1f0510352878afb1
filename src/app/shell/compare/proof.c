#include "app/shell/compare/proof.h"

#include "app/state/worker.h"
#include "export/bench-report.h"
#include "query/core/value-text.h"
#include "record/bench/past-runs.h"
#include "record/run-history.h"

#include <glib/gi18n.h>

/* Drawing takes processor time from the programs, so it is rare. */
#define TICK_MILLISECONDS 500

/* What the two threads share, in an atomic rc-box. */
typedef struct {
  char *before;
  char *after;
  IsoControls controls;
  GAsyncQueue *news; /* of texts */
  gint64 last_news;
} Timing;

struct IsoProof {
  IsoProofState state;
  Timing *timing;
  IsoWorker *worker;
  guint ticker;
  IsoProofFunc changed;
  gpointer owner;
};

static void
timing_clear (gpointer data)
{
  Timing *timing = data;

  g_async_queue_unref (timing->news);
  g_free (timing->before);
  g_free (timing->after);
}

static void
timing_release (gpointer timing)
{
  g_atomic_rc_box_release_full (timing, timing_clear);
}

static void
send_news (void *context, const IsoTimedPairs *pairs, double fraction)
{
  Timing *timing = context;

  if (g_get_monotonic_time () - timing->last_news < TICK_MILLISECONDS * G_TIME_SPAN_MILLISECOND)
    return;

  IsoPairedVerdict verdict = iso_paired_verdict (pairs);
  g_autofree char *summary = iso_paired_summary (&verdict);

  timing->last_news = g_get_monotonic_time ();
  g_async_queue_push (timing->news,
                      g_strdup_printf (_ ("Timing, %.0f of at most %d s. %s"),
                                       fraction * ISO_BENCH_BUDGET, ISO_BENCH_BUDGET, summary));
}

static gpointer
time_programs (gpointer input, IsoJob *job, GError **error)
{
  Timing *timing = input;

  return iso_bench_past_runs ((IsoBench){ .budget = ISO_BENCH_BUDGET,
                                          .controls = &timing->controls,
                                          .progress = send_news,
                                          .context = timing },
                              timing->before, timing->after, error);
}

static void
describe (IsoProofState *state, const IsoBenchResult *result)
{
  IsoPairedVerdict verdict = iso_paired_verdict (&result->pairs);
  g_autofree char *summary = iso_paired_summary (&verdict);
  g_autofree char *warnings = g_strjoinv (" ", result->warnings);

  state->outcome = verdict.outcome;
  state->words = iso_paired_outcome (&verdict);
  state->details =
      g_strdup_printf (_ ("%s%s%s. Peak memory: %s → %s."), warnings, *warnings != '\0' ? " " : "",
                       summary, iso_value_text (verdict.peak_memory[ISO_BEFORE]).text,
                       iso_value_text (verdict.peak_memory[ISO_AFTER]).text);
}

static void
were_timed (gpointer owner, gpointer taken, const GError *error)
{
  IsoProof *proof = owner;
  g_autoptr (IsoBenchResult) result = taken;

  g_clear_handle_id (&proof->ticker, g_source_remove);
  g_clear_pointer (&proof->state.details, g_free);
  proof->state.running = false;
  if (result != NULL)
    describe (&proof->state, result);
  else if (proof->timing->controls.stops == 0)
    proof->state.failure = g_utf8_make_valid (error->message, -1);
  if (result != NULL && proof->timing->controls.stops == 0)
    iso_run_history_keep_timing (proof->timing->before, proof->timing->after, proof->state.words);
  proof->changed (proof->owner);
}

static const IsoWork timing_work = { time_programs, were_timed, timing_release,
                                     (GDestroyNotify) iso_bench_result_free };

static gboolean
tick (gpointer data)
{
  IsoProof *proof = data;

  for (char *news; (news = g_async_queue_try_pop (proof->timing->news)) != NULL;) {
    g_free (proof->state.details);
    proof->state.details = news;
    proof->changed (proof->owner);
  }
  return G_SOURCE_CONTINUE;
}

IsoProof *
iso_proof_new (const char *before, const char *after, IsoProofFunc changed, gpointer owner)
{
  IsoProof *proof = g_new (IsoProof, 1);
  Timing *timing = g_atomic_rc_box_new0 (Timing);

  timing->before = g_strdup (before);
  timing->after = g_strdup (after);
  timing->news = g_async_queue_new_full (g_free);
  *proof =
      (IsoProof){ { .running = true, .details = g_strdup (_ ("Timing the two builds in turns…")) },
                  timing,
                  iso_worker_new (&timing_work, proof),
                  g_timeout_add (TICK_MILLISECONDS, tick, proof),
                  changed,
                  owner };
  iso_worker_run (proof->worker, g_atomic_rc_box_acquire (timing));
  return proof;
}

void
iso_proof_free (IsoProof *proof)
{
  iso_proof_stop (proof);
  iso_worker_free (proof->worker);
  g_clear_handle_id (&proof->ticker, g_source_remove);
  timing_release (proof->timing);
  g_free (proof->state.words);
  g_free (proof->state.details);
  g_free (proof->state.failure);
  g_free (proof);
}

void
iso_proof_stop (IsoProof *proof)
{
  proof->timing->controls.stops++;
}

const IsoProofState *
iso_proof_get_state (const IsoProof *proof)
{
  return &proof->state;
}
