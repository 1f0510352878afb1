#include "config.h"

#include "app/state/replacement.h"

#include "app/state/session-private.h"
#include "model/derive.h"
#include "query/analyse.h"

#include <glib/gi18n.h>

struct IsoReplacement {
  IsoProfile *old;
  IsoMetricId old_first_derived;
  IsoSelection *selection;
  IsoWaitingFilters waiting;
  bool snapshot;
  GBytes *function_keys;
  guint32 next_function_key;

  /* Once it is prepared. */
  IsoProfile *profile;
  IsoMetricId first_derived;
  IsoRenumbering *renumbering;
  IsoAnalysis *analysis;
};

IsoReplacement *
iso_replacement_new (IsoSession *session, bool snapshot)
{
  IsoReplacement self = {
    iso_profile_ref (session->profile),
    session->first_derived,
    iso_selection_copy (session->selection),
    iso_waiting_filters_copy (&session->waiting),
    snapshot,
    g_bytes_ref (session->function_keys),
    session->next_function_key,
  };

  return g_memdup2 (&self, sizeof self);
}

void
iso_replacement_free (IsoReplacement *self)
{
  g_clear_pointer (&self->analysis, iso_analysis_unref);
  g_clear_pointer (&self->renumbering, iso_renumbering_free);
  g_clear_pointer (&self->profile, iso_profile_unref);
  g_bytes_unref (self->function_keys);
  iso_selection_free (self->selection);
  iso_waiting_filters_clear (&self->waiting);
  iso_profile_unref (self->old);
  g_free (self);
}

/* As far as the metrics for them are there. A derived metric's description is its formula. */
static void
derive_again (IsoReplacement *self, const IsoProfile *old, IsoMetricId first)
{
  for (IsoMetricId id = first; id < old->metrics.len; id++) {
    IsoProfile *derived =
        iso_profile_derive (self->profile, iso_metric_name (old, id),
                            iso_profile_string (old, old->metrics.data[id].description), NULL);

    if (derived != NULL) {
      iso_profile_unref (self->profile);
      self->profile = derived;
    }
  }
}

static void
renumber_keys (IsoReplacement *self)
{
  g_autoptr (GBytes) old = self->function_keys;
  const guint32 *old_keys = g_bytes_get_data (old, NULL);
  const IsoIds *successors = &self->renumbering->functions;
  gsize n_functions = self->profile->functions.len;
  guint32 *keys = g_new0 (guint32, n_functions);

  for (IsoFunctionId id = 1; id < successors->len; id++) {
    if (successors->data[id] != 0)
      keys[successors->data[id]] = old_keys[id];
  }
  for (IsoFunctionId id = 1; id < n_functions; id++) {
    if (keys[id] == 0)
      keys[id] = self->next_function_key++;
  }
  self->function_keys = g_bytes_new_take (keys, n_functions * sizeof *keys);
}

void
iso_replacement_prepare (IsoReplacement *self, const IsoProfile *profile)
{
  self->profile = iso_profile_ref (profile);
  self->first_derived = profile->metrics.len;
  derive_again (self, self->old, self->old_first_derived);
  self->renumbering = iso_renumbering_new (self->old, self->profile);
  renumber_keys (self);
  iso_waiting_filters_carry_over (&self->waiting, self->renumbering, self->selection,
                                  self->snapshot);

  g_autoptr (IsoSelection) selection = iso_selection_copy (self->selection);

  if (!iso_metric_has_times (self->profile, selection->metric))
    iso_selection_clear_range (selection);
  self->analysis = iso_analysis_new (self->profile, selection, NULL);
}

static void
renumber_matches (IsoSession *session, const IsoRenumbering *renumbering)
{
  if (session->matches == NULL)
    return;

  g_autofree bool *old = session->matches;

  session->matches = g_new0 (bool, renumbering->to->functions.len);
  for (IsoFunctionId id = 1; id < renumbering->functions.len; id++)
    session->matches[renumbering->functions.data[id]] = old[id];
  session->matches[0] = false;
}

/* Returns what the user would see as changed. */
static IsoChanges
renumber_choices (IsoSession *session, const IsoRenumbering *renumbering)
{
  IsoFunctionId old_function = iso_session_get_function (session), old_subject = session->subject;
  IsoFunctionId function = iso_renumber_function (renumbering, old_function);
  gsize depth = session->stack.len;

  iso_renumber_stack (renumbering, &session->stack);
  if (session->stack.len < depth) {
    session->stack.data[0] = function;
    session->stack.len = function != 0;
  }
  session->subject = iso_renumber_function (renumbering, old_subject);
  session->source_request = iso_renumber_source_request (renumbering, session->source_request);
  renumber_matches (session, renumbering);
  iso_history_renumber (&session->history, renumbering);
  return (old_function != 0 && function == 0 ? ISO_CHANGE_FUNCTION : 0) |
         (old_subject != 0 && session->subject == 0 ? ISO_CHANGE_SUBJECT : 0);
}

static IsoChanges
take_analysis (IsoSession *session, const IsoAnalysis *analysis)
{
  g_autoptr (IsoAnalysis) earlier = session->analysis;

  iso_worker_cancel (session->analyst);
  iso_analysis_unref (session->first_analysis);
  session->analysis = iso_analysis_ref (analysis);
  session->first_analysis = iso_analysis_ref (analysis);
  return ISO_CHANGE_ANALYSIS | iso_session_follow_percent_base (session, earlier);
}

void
iso_replacement_apply (IsoReplacement *self, IsoSession *session, const IsoLoadOptions *options)
{
  g_autoptr (IsoProfile) old = session->profile;
  IsoRenumbering *renumbering = self->renumbering;

  /* The user may have derived a metric, or changed the selection, since it was made. */
  derive_again (self, old, self->old->metrics.len);
  renumbering->from = old;
  renumbering->to = session->profile = iso_profile_ref (self->profile);
  session->first_derived = self->first_derived;
  iso_load_options_free (session->options);
  session->options = iso_load_options_copy (options);
  g_clear_pointer (&session->finder, iso_source_finder_unref);
  g_bytes_unref (session->function_keys);
  session->function_keys = g_bytes_ref (self->function_keys);
  session->next_function_key = self->next_function_key;

  bool kept_filters = iso_waiting_filters_carry_over (&session->waiting, renumbering,
                                                      session->selection, self->snapshot);
  IsoChanges changes =
      renumber_choices (session, renumbering) | take_analysis (session, self->analysis);

  if (!iso_selection_equal (session->selection, self->selection))
    iso_session_analyse (session);
  g_signal_emit_by_name (session, "renumbered", renumbering);
  iso_session_announce (session, changes | ISO_CHANGE_PROFILE | ISO_CHANGE_SELECTION);
  if (!kept_filters)
    iso_session_message (session, _ ("Removed a filter: this profile doesn’t have what it chose"));
}
