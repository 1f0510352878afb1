#include "app/state/document.h"

#include "app/state/own-code.h"
#include "app/state/replacement.h"
#include "app/state/session-finder.h"
#include "app/state/settings.h"
#include "app/state/strv.h"
#include "app/state/worker.h"
#include "query/analyse.h"
#include "query/core/memory-check.h"

#include <glib/gi18n.h>

struct _IsoDocument {
  GObject parent_instance;

  char *path;
  IsoLoadOptions *options;
  const char *view;
  IsoShownSide first_shown;

  IsoSession *session;
  IsoInputsPlan *shown; /* has the inputs of the session's profile */
  bool live;
  GFileMonitor *monitor;
  bool rewritten;
  IsoWorker *copier;

  IsoInputsPlan *next; /* until it has succeeded */
  IsoWorker *reader;
  bool reading;
  bool analysing_snapshot;
  IsoProfile *next_snapshot;
  GError *error;
};

G_DEFINE_FINAL_TYPE (IsoDocument, iso_document, G_TYPE_OBJECT)

static guint changed_signal;
static guint rewritten_signal;

typedef struct {
  IsoInputFile *input;
  IsoLoadOptions *load;
  GStrv maps;
} Copying;

static void
copying_free (gpointer data)
{
  Copying *copying = data;

  iso_input_file_unref (copying->input);
  iso_load_options_free (copying->load);
  g_strfreev (copying->maps);
  g_free (copying);
}

static gpointer
copy_sources (gpointer input, IsoJob *job, GError **error)
{
  const Copying *copying = input;

  iso_input_file_sources (
      copying->input,
      &(IsoSourceOptions){ copying->maps, copying->load->sysroot, copying->load->debug_dirs });
  return iso_input_file_ref (copying->input);
}

static void
sources_copied (gpointer owner, gpointer input, const GError *error)
{
  iso_input_file_unref (input);
}

static const IsoWork copying_sources = { copy_sources, sources_copied, copying_free,
                                         (GDestroyNotify) iso_input_file_unref, .keep_pace = true };

/* By the time that this profile is a baseline, its sources will have been edited. */
static void
keep_sources (IsoDocument *self, IsoInputFile *own)
{
  Copying copying = { iso_input_file_ref (own), iso_load_options_copy (self->options),
                      iso_source_get_maps () };

  iso_worker_run (self->copier, g_memdup2 (&copying, sizeof copying));
}

static void
file_changed (IsoDocument *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  self->rewritten = event != G_FILE_MONITOR_EVENT_CHANGED &&
                    event != G_FILE_MONITOR_EVENT_CREATED &&
                    iso_input_file_is_stale (iso_document_get_inputs (self)->own);
  g_signal_emit (self, rewritten_signal, 0);
}

static void
watch_file (IsoDocument *self, const IsoInputFile *own)
{
  g_autoptr (GFile) file = g_file_new_for_path (iso_input_file_read_path (own));

  self->monitor = g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL);
  if (self->monitor != NULL)
    g_signal_connect_object (self->monitor, "changed", G_CALLBACK (file_changed), self,
                             G_CONNECT_SWAPPED);
  self->rewritten = iso_input_file_is_stale (own);
}

static void
take_inputs (IsoDocument *self)
{
  IsoInputFile *own = iso_inputs_plan_get_inputs (self->next)->own;

  g_clear_pointer (&self->shown, iso_inputs_plan_unref);
  self->shown = g_steal_pointer (&self->next);
  self->live = self->analysing_snapshot;
  g_free (self->path);
  self->path = g_strdup (own->path);
  if (self->monitor != NULL)
    g_file_monitor_cancel (self->monitor);
  g_clear_object (&self->monitor);
  self->rewritten = false;
  if (!self->live && *iso_input_file_read_path (own) != '\0')
    watch_file (self, own);
  if (!self->live)
    keep_sources (self, own);
}

/* What a reading needs and what it makes, in an atomic rc-box. It has a replacement if the document
 * has a session, and else gets the analysis to start one with. */
typedef struct {
  IsoInputsPlan *plan;
  IsoLoadOptions *options;
  GStrv ownership;
  IsoReplacement *replacement;
  IsoShownSide shown;
  IsoAnalysis *analysis;
} Reading;

static void
reading_clear (gpointer data)
{
  Reading *reading = data;

  iso_inputs_plan_unref (reading->plan);
  iso_load_options_free (reading->options);
  g_strfreev (reading->ownership);
  g_clear_pointer (&reading->replacement, iso_replacement_free);
  g_clear_pointer (&reading->analysis, iso_analysis_unref);
}

static void
reading_release (gpointer reading)
{
  g_atomic_rc_box_release_full (reading, reading_clear);
}

static gpointer
read_and_analyse (gpointer input, IsoJob *job, GError **error)
{
  Reading *reading = input;
  g_autoptr (IsoProfile) profile =
      iso_inputs_plan_carry_out (reading->plan, reading->options, job, error);

  if (profile == NULL)
    return NULL;
  if (!iso_check_memory_for_analysis (profile, error)) {
    g_prefix_error_literal (error, _ ("the profile can’t be shown: "));
    return NULL;
  }
  if (reading->replacement != NULL) {
    iso_replacement_prepare (reading->replacement, profile);
  } else {
    g_autoptr (IsoSelection) selection = iso_selection_new (profile);

    selection->ownership = g_strdupv (reading->ownership);
    selection->shown = reading->shown;
    reading->analysis = iso_analysis_new (profile, selection, NULL);
  }
  return g_atomic_rc_box_acquire (reading);
}

static void
was_read (gpointer owner, gpointer result, const GError *error)
{
  IsoDocument *self = owner;
  Reading *reading = result;
  bool only_grew = self->live && self->analysing_snapshot;
  g_autoptr (IsoProfile) next_snapshot = g_steal_pointer (&self->next_snapshot);

  if (reading != NULL)
    take_inputs (self);
  self->reading = self->analysing_snapshot = false;
  if (reading == NULL)
    self->error = g_error_copy (error);
  else if (self->session != NULL)
    iso_replacement_apply (reading->replacement, self->session, self->options);
  else
    self->session = iso_session_new (reading->analysis, self->options);
  g_clear_pointer (&reading, reading_release);
  if (next_snapshot != NULL)
    iso_document_show_snapshot (self, next_snapshot);
  if (!only_grew)
    g_signal_emit (self, changed_signal, 0);
}

static const IsoWork reading_work = { read_and_analyse, was_read, reading_release,
                                      reading_release };

static void
iso_document_finalize (GObject *object)
{
  IsoDocument *self = ISO_DOCUMENT (object);

  iso_worker_free (self->reader);
  iso_worker_free (self->copier);
  g_clear_object (&self->monitor);
  g_clear_pointer (&self->shown, iso_inputs_plan_unref);
  g_clear_pointer (&self->next, iso_inputs_plan_unref);
  g_clear_pointer (&self->next_snapshot, iso_profile_unref);
  iso_load_options_free (self->options);
  g_clear_object (&self->session);
  g_clear_error (&self->error);
  g_free (self->path);
  G_OBJECT_CLASS (iso_document_parent_class)->finalize (object);
}

static void
iso_document_class_init (IsoDocumentClass *class)
{
  G_OBJECT_CLASS (class)->finalize = iso_document_finalize;
  changed_signal = g_signal_new ("changed", ISO_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
  rewritten_signal = g_signal_new ("rewritten", ISO_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 0);
}

static void
iso_document_init (IsoDocument *self)
{
  self->reader = iso_worker_new (&reading_work, self);
  self->copier = iso_worker_new (&copying_sources, self);
}

void
iso_document_add_saved_options (IsoDocument *self)
{
  g_autofree char *sysroot = g_settings_get_string (iso_settings (), "sysroot");
  g_auto (GStrv) folders = g_settings_get_strv (iso_settings (), "debug-dirs");

  if (self->options->sysroot == NULL && sysroot[0] != '\0')
    self->options->sysroot = g_steal_pointer (&sysroot);
  for (char **folder = folders; *folder != NULL; folder++)
    iso_strv_add (&self->options->debug_dirs, *folder);
}

IsoDocument *
iso_document_new (const char *path, const IsoLoadOptions *options)
{
  IsoDocument *self = g_object_new (ISO_TYPE_DOCUMENT, NULL);

  self->path = g_strdup (path);
  self->options = iso_load_options_copy (options != NULL ? options : &(IsoLoadOptions){ 0 });
  return self;
}

static void
plan (IsoDocument *self, IsoInputsChange change)
{
  if (self->shown == NULL && change.own_path == NULL && change.own == NULL)
    change.own_path = self->path;
  g_clear_pointer (&self->next, iso_inputs_plan_unref);
  self->next = iso_inputs_plan_new (iso_document_get_inputs (self), change);
}

static void
start_reading (IsoDocument *self, bool snapshot)
{
  Reading *reading = g_atomic_rc_box_new (Reading);

  iso_document_add_saved_options (self);
  *reading =
      (Reading){ iso_inputs_plan_ref (self->next), iso_load_options_copy (self->options),
                 iso_own_code_corrections (),
                 self->session != NULL ? iso_replacement_new (self->session, snapshot) : NULL,
                 self->first_shown };
  g_clear_error (&self->error);
  g_clear_pointer (&self->next_snapshot, iso_profile_unref);
  self->reading = !snapshot;
  self->analysing_snapshot = snapshot;
  iso_worker_run (self->reader, reading);
}

void
iso_document_load (IsoDocument *self)
{
  iso_document_change_inputs (self, (IsoInputsChange){ .own_path = self->path });
}

void
iso_document_change_inputs (IsoDocument *self, IsoInputsChange change)
{
  plan (self, change);
  iso_document_retry (self);
}

void
iso_document_show_snapshot (IsoDocument *self, const IsoProfile *profile)
{
  if (self->analysing_snapshot) {
    g_clear_pointer (&self->next_snapshot, iso_profile_unref);
    self->next_snapshot = iso_profile_ref (profile);
    return;
  }

  g_autoptr (IsoInputFile) own = iso_input_file_new (self->path, profile);
  bool was_reading = self->reading;

  plan (self, (IsoInputsChange){ .own = own, .without_baseline = true });
  start_reading (self, true);
  if (was_reading)
    g_signal_emit (self, changed_signal, 0);
}

bool
iso_document_is_live (IsoDocument *self)
{
  return self->live;
}

void
iso_document_fail (IsoDocument *self, const GError *error)
{
  plan (self, (IsoInputsChange){ 0 });
  g_clear_error (&self->error);
  self->error = g_error_copy (error);
  iso_document_cancel (self);
}

void
iso_document_retry (IsoDocument *self)
{
  start_reading (self, false);
  g_signal_emit (self, changed_signal, 0);
}

void
iso_document_cancel (IsoDocument *self)
{
  iso_worker_cancel (self->reader);
  g_clear_pointer (&self->next_snapshot, iso_profile_unref);
  self->reading = self->analysing_snapshot = false;
  g_signal_emit (self, changed_signal, 0);
}

const char *
iso_document_get_path (IsoDocument *self)
{
  return self->path;
}

char *
iso_document_get_title (IsoDocument *self)
{
  return g_str_equal (self->path, "-") ? g_strdup (_ ("Standard Input"))
                                       : g_filename_display_basename (self->path);
}

const char *
iso_document_get_view (IsoDocument *self)
{
  return self->view;
}

void
iso_document_set_view (IsoDocument *self, const char *view)
{
  self->view = view;
}

void
iso_document_show_side (IsoDocument *self, IsoShownSide shown)
{
  self->first_shown = shown;
  if (self->session == NULL || iso_session_get_selection (self->session)->shown == shown)
    return;

  g_autoptr (IsoSelection) selection =
      iso_selection_copy (iso_session_get_selection (self->session));

  selection->shown = shown;
  iso_session_preview_selection (self->session, selection);
}

IsoLoadOptions *
iso_document_get_options (IsoDocument *self)
{
  return self->options;
}

const IsoJob *
iso_document_get_job (IsoDocument *self)
{
  return self->reading ? iso_worker_get_job (self->reader) : NULL;
}

IsoSession *
iso_document_get_session (IsoDocument *self)
{
  return self->session;
}

const GError *
iso_document_get_error (IsoDocument *self)
{
  return self->error;
}

const IsoInputs *
iso_document_get_inputs (IsoDocument *self)
{
  return self->shown != NULL ? iso_inputs_plan_get_inputs (self->shown) : NULL;
}

bool
iso_document_is_rewritten (IsoDocument *self)
{
  return self->rewritten;
}
