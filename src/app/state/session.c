#include "app/state/session-private.h"

#include "app/state/descriptions.h"
#include "app/state/own-code.h"
#include "model/derive.h"
#include "model/quantity.h"
#include "query/core/memory-check.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE (IsoSession, iso_session, G_TYPE_OBJECT)

static guint changed_signal;
static guint message_signal;

void
iso_session_announce (IsoSession *self, IsoChanges changes)
{
  g_signal_emit (self, changed_signal, 0, changes);
}

typedef struct {
  IsoProfile *profile;
  IsoSelection *selection;
  IsoAnalysis *earlier;
} Question;

static void
question_free (gpointer data)
{
  Question *question = data;

  iso_profile_unref (question->profile);
  iso_selection_free (question->selection);
  iso_analysis_unref (question->earlier);
  g_free (question);
}

static gpointer
analyse (gpointer input, IsoJob *job, GError **error)
{
  const Question *question = input;

  /* The range stays in the session, for the metrics that have times. */
  if (!iso_metric_has_times (question->profile, question->selection->metric))
    iso_selection_clear_range (question->selection);

  if (iso_profile_as_recorded (question->earlier->profile) == question->profile &&
      iso_selection_equal (question->earlier->selection, question->selection))
    return iso_analysis_ref (question->earlier);
  if (!iso_check_memory_for_analysis (question->profile, error))
    return NULL;
  return iso_analysis_new (question->profile, question->selection, question->earlier);
}

IsoChanges
iso_session_follow_percent_base (IsoSession *self, const IsoAnalysis *earlier)
{
  IsoPercentBase old_default = iso_default_percent_base (earlier);
  IsoPercentBase new_default = iso_default_percent_base (self->analysis);

  if (self->percent_base != old_default || old_default == new_default)
    return 0;
  self->percent_base = new_default;
  return ISO_CHANGE_PERCENT_BASE;
}

/* The filters must go on saying what the views show. */
static void
undo_selection (IsoSession *self, const GError *error)
{
  g_autofree char *message =
      g_strdup_printf (_ ("Could not change the selection: %s"), error->message);

  iso_worker_cancel (self->analyst);
  iso_selection_free (self->selection);
  self->selection = iso_selection_copy (self->analysis->selection);
  iso_history_push (&self->history, self->selection, self->subject);
  iso_session_announce (self, ISO_CHANGE_SELECTION);
  iso_session_message (self, message);
}

static void
analysed (gpointer owner, gpointer result, const GError *error)
{
  IsoSession *self = owner;
  IsoAnalysis *earlier = self->analysis;

  if (result == NULL) {
    undo_selection (self, error);
    return;
  }

  self->analysis = result;
  g_clear_pointer (&self->hover, g_free); /* it has the earlier one's figures */
  iso_session_announce (self,
                        ISO_CHANGE_ANALYSIS | iso_session_follow_percent_base (self, earlier));
  iso_analysis_unref (earlier);
}

static const IsoWork analysing = {
  .run = analyse,
  .done = analysed,
  .free_input = question_free,
  .free_result = (GDestroyNotify) iso_analysis_unref,
  .keep_pace = true,
};

static void
iso_session_finalize (GObject *object)
{
  IsoSession *self = ISO_SESSION (object);

  iso_worker_free (self->analyst);
  iso_history_clear (&self->history);
  iso_analysis_unref (self->analysis);
  iso_analysis_unref (self->first_analysis);
  iso_selection_free (self->selection);
  iso_waiting_filters_clear (&self->waiting);
  iso_load_options_free (self->options);
  g_clear_pointer (&self->finder, iso_source_finder_unref);
  g_bytes_unref (self->function_keys);
  iso_profile_unref (self->profile);
  iso_vector_free (&self->stack);
  g_free (self->matches);
  g_free (self->hover);
  G_OBJECT_CLASS (iso_session_parent_class)->finalize (object);
}

static void
iso_session_class_init (IsoSessionClass *class)
{
  G_OBJECT_CLASS (class)->finalize = iso_session_finalize;
  changed_signal = g_signal_new ("changed", ISO_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  message_signal = g_signal_new ("message", ISO_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  g_signal_new ("renumbered", ISO_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                1, G_TYPE_POINTER);
}

static void
iso_session_init (IsoSession *self)
{
  self->analyst = iso_worker_new (&analysing, self);
}

static void
number_functions (IsoSession *self)
{
  guint32 *keys = g_new (guint32, self->profile->functions.len);

  for (; self->next_function_key < self->profile->functions.len; self->next_function_key++)
    keys[self->next_function_key] = self->next_function_key;
  self->function_keys = g_bytes_new_take (keys, self->next_function_key * sizeof *keys);
}

IsoSession *
iso_session_new (const IsoAnalysis *analysis, const IsoLoadOptions *options)
{
  IsoSession *self = g_object_new (ISO_TYPE_SESSION, NULL);

  self->profile = iso_profile_ref (iso_profile_as_recorded (analysis->profile));
  self->first_derived = self->profile->metrics.len;
  self->options = iso_load_options_copy (options);
  self->selection = iso_selection_copy (analysis->selection);
  self->analysis = iso_analysis_ref (analysis);
  self->first_analysis = iso_analysis_ref (analysis);
  self->percent_base = iso_default_percent_base (analysis);
  number_functions (self);
  iso_history_push (&self->history, self->selection, 0);
  iso_own_code_follow (self);
  return self;
}

const IsoProfile *
iso_session_get_profile (IsoSession *self)
{
  return self->profile;
}

bool
iso_session_derive_metric (IsoSession *self, const char *name, const char *formula, GError **error)
{
  IsoProfile *derived = iso_profile_derive (self->profile, name, formula, error);

  if (derived == NULL)
    return false;
  iso_profile_unref (self->profile);
  self->profile = derived;

  g_autoptr (IsoSelection) selection = iso_selection_copy (self->selection);

  selection->metric = iso_profile_find_metric (self->profile, name);
  iso_session_set_selection (self, selection);
  return true;
}

GBytes *
iso_session_get_function_keys (IsoSession *self)
{
  return self->function_keys;
}

IsoSourceRequest
iso_renumber_source_request (const IsoRenumbering *renumbering, IsoSourceRequest request)
{
  IsoSourceRequest next = { iso_renumber_function (renumbering, request.function),
                            iso_renumber_file (renumbering, request.file), request.line,
                            iso_renumber_function (renumbering, request.callee) };

  if (next.function == 0 || (next.file == 0 && request.file != 0))
    return (IsoSourceRequest){ next.function };
  return next;
}

const IsoLoadOptions *
iso_session_get_load_options (IsoSession *self)
{
  return self->options;
}

const IsoAnalysis *
iso_session_get_analysis (IsoSession *self)
{
  return self->analysis;
}

const IsoSelection *
iso_session_get_selection (IsoSession *self)
{
  return self->selection;
}

static const IsoAnalysis *
most_alike (IsoSession *self, const IsoSelection *selection)
{
  const IsoSelection *first = self->first_analysis->selection;

  return iso_profile_as_recorded (self->first_analysis->profile) == self->profile &&
                 first->no_join == selection->no_join && first->by_region == selection->by_region &&
                 iso_selection_same_ownership (first, selection) &&
                 iso_selection_same_transforms (first, selection, false) &&
                 iso_selection_same_transforms (first, selection, true)
             ? self->first_analysis
             : self->analysis;
}

void
iso_session_analyse (IsoSession *self)
{
  Question question = { iso_profile_ref (self->profile), iso_selection_copy (self->selection),
                        iso_analysis_ref (most_alike (self, self->selection)) };

  iso_worker_run (self->analyst, g_memdup2 (&question, sizeof question));
}

void
iso_session_set_selection (IsoSession *self, const IsoSelection *selection)
{
  iso_history_set_subject (&self->history, self->subject);
  iso_history_push (&self->history, selection, self->subject);
  iso_session_preview_selection (self, selection);
}

void
iso_session_preview_selection (IsoSession *self, const IsoSelection *selection)
{
  if (!iso_selection_equal (self->selection, selection)) {
    iso_selection_free (self->selection);
    self->selection = iso_selection_copy (selection);
    iso_session_analyse (self);
  }
  iso_session_announce (self, ISO_CHANGE_SELECTION);
}

void
iso_session_set_transform (IsoSession *self, IsoTransform transform, bool applied)
{
  g_autoptr (IsoSelection) selection = iso_selection_copy (self->selection);

  iso_selection_set_transform (selection, transform, applied);
  iso_session_set_selection (self, selection);
}

bool
iso_session_can_walk (IsoSession *self, int steps)
{
  return iso_history_can_walk (&self->history, steps);
}

void
iso_session_preview_subject (IsoSession *self, IsoFunctionId function)
{
  self->subject = function;
  if (iso_session_get_function (self) != function)
    iso_session_select_function (self, function);
  iso_session_announce (self, ISO_CHANGE_SUBJECT);
}

void
iso_session_walk (IsoSession *self, int steps)
{
  if (!iso_session_can_walk (self, steps))
    return;

  iso_history_set_subject (&self->history, self->subject);

  IsoHistoryStep step = *iso_history_walk (&self->history, steps);

  /* Whose code is whose, and which side is shown, are no part of the history. */
  step.selection->shown = self->selection->shown;
  g_strfreev (step.selection->ownership);
  step.selection->ownership = g_strdupv (self->selection->ownership);
  iso_session_preview_selection (self, step.selection);
  if (step.subject != self->subject)
    iso_session_preview_subject (self, step.subject);
}

IsoFunctionId
iso_session_get_function (IsoSession *self)
{
  return self->stack.len > 0 ? iso_vector_last (&self->stack) : 0;
}

void
iso_session_select_function (IsoSession *self, IsoFunctionId function)
{
  iso_session_select_stack (self, &function, function != 0);
}

void
iso_session_select_stack (IsoSession *self, const IsoFunctionId *functions, gsize n_functions)
{
  IsoFunctionId before = iso_session_get_function (self);

  self->stack.len = 0;
  for (gsize i = 0; i < n_functions; i++)
    iso_vector_push (&self->stack, functions[i]);
  if (iso_session_get_function (self) != before)
    iso_session_announce (self, ISO_CHANGE_FUNCTION);
}

const IsoIds *
iso_session_get_stack (IsoSession *self)
{
  return &self->stack;
}

IsoFunctionId
iso_session_get_subject (IsoSession *self)
{
  return self->subject;
}

void
iso_session_set_subject (IsoSession *self, IsoFunctionId function)
{
  iso_history_set_subject (&self->history, self->subject);
  iso_history_push (&self->history, self->selection, function);
  iso_session_preview_subject (self, function);
}

const bool *
iso_session_get_matches (IsoSession *self)
{
  return self->matches;
}

void
iso_session_set_matches (IsoSession *self, bool *matches)
{
  bool *earlier = self->matches;

  self->matches = matches;
  iso_session_announce (self, ISO_CHANGE_SEARCH);
  g_free (earlier);
}

IsoPercentBase
iso_session_get_percent_base (IsoSession *self)
{
  return self->percent_base;
}

void
iso_session_set_percent_base (IsoSession *self, IsoPercentBase base)
{
  self->percent_base = base;
  iso_session_announce (self, ISO_CHANGE_PERCENT_BASE);
}

const char *
iso_session_get_hover (IsoSession *self)
{
  return self->hover;
}

void
iso_session_set_hover (IsoSession *self, const char *text)
{
  if (g_strcmp0 (self->hover, text) == 0)
    return;
  g_free (self->hover);
  self->hover = g_strdup (text);
  iso_session_announce (self, ISO_CHANGE_HOVER);
}

void
iso_session_hover_function (IsoSession *self, IsoFunctionId function, const IsoFigures *figures)
{
  g_autofree char *text = function != 0 ? iso_describe_function (self, function, figures) : NULL;

  iso_session_set_hover (self, text);
}

void
iso_session_show_source (IsoSession *self, IsoSourceRequest request)
{
  self->source_request = request;
  if (iso_session_get_function (self) != request.function)
    iso_session_select_function (self, request.function);
  iso_session_announce (self, ISO_CHANGE_SOURCE);
}

IsoSourceRequest
iso_session_get_source_request (IsoSession *self)
{
  return self->source_request;
}

void
iso_session_message (IsoSession *self, const char *text)
{
  g_signal_emit (self, message_signal, 0, text);
}
