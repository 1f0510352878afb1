#include "record/run-history.h"

#include "base/error.h"
#include "base/text.h"
#include "export/saved.h"
#include "query/metric-table.h"
#include "query/source/copies.h"
#include "record/kept-build.h"
#include "record/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define GROUP "Run"
#define PROFILE_SUFFIX ".isotherm"
#define NOTE_SUFFIX ".ini"
#define BUILD_SUFFIX ".build"

static char *
folder_path (void)
{
  return g_build_filename (g_get_user_state_dir (), "isotherm", "runs", NULL);
}

char *
iso_run_history_folder (GError **error)
{
  g_autofree char *folder = folder_path ();

  if (g_mkdir_with_parents (folder, 0700) == 0)
    return g_steal_pointer (&folder);
  iso_fail (error, ISO_ERROR_FAILED, "%s: %s", folder, g_strerror (errno));
  return NULL;
}

static void
past_run_free (gpointer data)
{
  IsoPastRun *run = data;

  iso_recipe_free (run->recipe);
  g_free (run->path);
  g_free (run->cost);
  g_free (run->comment);
  g_free (run->build);
  g_free (run->timed);
  g_free (run);
}

/* An entry whose note is lost is still listed, so that it counts towards the limits. */
static GKeyFile *
read_note (const char *path)
{
  g_autofree char *note_path = g_strconcat (path, NOTE_SUFFIX, NULL);
  GKeyFile *note = g_key_file_new ();

  g_key_file_load_from_file (note, note_path, G_KEY_FILE_NONE, NULL);
  return note;
}

static bool
write_note (const char *path, GKeyFile *note, GError **error)
{
  g_autofree char *note_path = g_strconcat (path, NOTE_SUFFIX, NULL);

  return g_key_file_save_to_file (note, note_path, error);
}

static int
compare_numbers (gconstpointer a, gconstpointer b)
{
  return ISO_COMPARE ((*(IsoPastRun *const *) b)->number, (*(IsoPastRun *const *) a)->number);
}

GPtrArray *
iso_run_history_list (void)
{
  g_autofree char *folder = folder_path ();
  g_autoptr (GPtrArray) paths = iso_list_files (folder, PROFILE_SUFFIX);
  GPtrArray *history = g_ptr_array_new_with_free_func (past_run_free);

  for (guint i = 0; i < paths->len; i++) {
    g_autoptr (GKeyFile) note = read_note (paths->pdata[i]);
    IsoPastRun run = {
      .path = g_strdup (paths->pdata[i]),
      .number = g_key_file_get_uint64 (note, GROUP, "number", NULL),
      .recorded_at = g_key_file_get_int64 (note, GROUP, "recorded", NULL),
      .size = iso_file_size (paths->pdata[i]),
      .pinned = g_key_file_get_boolean (note, GROUP, "pinned", NULL),
      .cost = g_key_file_get_string (note, GROUP, "cost", NULL),
      .comment = g_key_file_get_string (note, GROUP, "comment", NULL),
      .build = g_strconcat (paths->pdata[i], BUILD_SUFFIX, NULL),
      .recipe = iso_recipe_restore (note),
      .timed_since = g_key_file_get_uint64 (note, GROUP, "timed-since", NULL),
      .timed = g_key_file_get_string (note, GROUP, "timed", NULL),
    };

    run.size += iso_kept_build_size (run.build);

    g_ptr_array_add (history, g_memdup2 (&run, sizeof run));
  }
  g_ptr_array_sort (history, compare_numbers);
  return history;
}

const IsoPastRun *
iso_run_history_find (const GPtrArray *history, const char *path)
{
  for (guint i = 0; i < history->len; i++) {
    const IsoPastRun *run = history->pdata[i];

    if (g_strcmp0 (run->path, path) == 0)
      return run;
  }
  return NULL;
}

const IsoPastRun *
iso_run_history_pinned (const GPtrArray *history, const IsoRecipe *recipe)
{
  for (guint i = 0; i < history->len; i++) {
    const IsoPastRun *run = history->pdata[i];

    if (run->pinned && iso_recipe_same_program (run->recipe, recipe))
      return run;
  }
  return NULL;
}

const IsoPastRun *
iso_run_history_previous (const GPtrArray *history, const IsoPastRun *run)
{
  for (guint i = 0; i < history->len; i++) {
    const IsoPastRun *other = history->pdata[i];

    if (other->number < run->number && iso_recipe_same_program (other->recipe, run->recipe))
      return other;
  }
  return NULL;
}

static void
keep_build (const char *path, const IsoRecipe *recipe, const IsoProfile *profile)
{
  g_autoptr (GPtrArray) history = iso_run_history_list ();
  const IsoPastRun *run = iso_run_history_find (history, path);
  const IsoPastRun *previous = run != NULL ? iso_run_history_previous (history, run) : NULL;

  if (run == NULL)
    return;

  /* An older version may have removed an entry of this name, and left its copy. */
  iso_scratch_remove (run->build);
  iso_build_keep (recipe, profile, run->build, previous != NULL ? previous->build : NULL);
}

/* The name is taken by making its note, so that two windows can't take the same. */
static char *
reserve_path (const char *folder, const IsoRecipe *recipe, guint64 *number, GError **error)
{
  g_autoptr (GPtrArray) history = iso_run_history_list ();
  g_autofree char *program = iso_recipe_program_name (recipe);

  *number = history->len > 0 ? ((const IsoPastRun *) history->pdata[0])->number : 0;
  while (true) {
    g_autofree char *path =
        g_strdup_printf ("%s/%s-%" G_GUINT64_FORMAT PROFILE_SUFFIX, folder, program, ++*number);
    g_autofree char *note_path = g_strconcat (path, NOTE_SUFFIX, NULL);
    int fd = open (note_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

    if (fd >= 0) {
      close (fd);
      return g_steal_pointer (&path);
    }
    if (errno != EEXIST) {
      iso_fail (error, ISO_ERROR_FAILED, "%s: %s", folder, g_strerror (errno));
      return NULL;
    }
  }
}

char *
iso_run_history_add (const IsoProfile *profile, const IsoRecipe *recipe,
                     const IsoSourceOptions *sources, GError **error)
{

  g_autofree char *folder = iso_run_history_folder (error);
  guint64 number = 0;
  g_autofree char *path = folder != NULL ? reserve_path (folder, recipe, &number, error) : NULL;

  if (path == NULL)
    return NULL;

  g_autoptr (IsoSourceCopies) copies = iso_source_copies_new (profile, sources, NULL);
  g_autoptr (GKeyFile) note = g_key_file_new ();

  g_key_file_set_uint64 (note, GROUP, "number", number);
  g_key_file_set_int64 (note, GROUP, "recorded", profile->recorded_at);
  g_key_file_set_string (note, GROUP, "cost", iso_value_text (iso_measure_profile (profile)).text);
  iso_recipe_store (recipe, note);
  if (!write_note (path, note, error) ||
      !iso_save_profile (profile, &(IsoSavedSources){ copies->texts, copies->checksums }, path,
                         error)) {
    iso_run_history_remove (path);
    return NULL;
  }
  keep_build (path, recipe, profile);
  iso_run_history_trim (ISO_HISTORY_MAX_ENTRIES, ISO_HISTORY_MAX_BYTES);
  return g_steal_pointer (&path);
}

static bool
mark (const char *path, bool pinned, GError **error)
{
  g_autoptr (GKeyFile) note = read_note (path);

  g_key_file_set_boolean (note, GROUP, "pinned", pinned);
  return write_note (path, note, error);
}

bool
iso_run_history_pin (const char *path, bool pinned, GError **error)
{
  g_autoptr (GPtrArray) history = iso_run_history_list ();
  const IsoPastRun *run = iso_run_history_find (history, path);

  if (run == NULL)
    return iso_fail (error, ISO_ERROR_FAILED, _ ("%s is no longer in the history"), path);

  const IsoPastRun *rival = pinned ? iso_run_history_pinned (history, run->recipe) : NULL;

  return (rival == NULL || mark (rival->path, false, error)) && mark (path, pinned, error);
}

bool
iso_run_history_comment (const char *path, const char *comment, GError **error)
{
  g_autoptr (GKeyFile) note = read_note (path);

  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    return iso_fail (error, ISO_ERROR_FAILED, _ ("%s is no longer in the history"), path);
  g_key_file_set_string (note, GROUP, "comment", comment);
  return write_note (path, note, error);
}

void
iso_run_history_keep_timing (const char *before, const char *after, const char *words)
{
  g_autoptr (GPtrArray) history = iso_run_history_list ();
  const IsoPastRun *run = iso_run_history_find (history, after);
  const IsoPastRun *previous = run != NULL ? iso_run_history_previous (history, run) : NULL;

  if (previous == NULL || previous != iso_run_history_find (history, before))
    return;

  g_autoptr (GKeyFile) note = read_note (run->path);

  g_key_file_set_uint64 (note, GROUP, "timed-since", previous->number);
  g_key_file_set_string (note, GROUP, "timed", words);
  write_note (run->path, note, NULL);
}

static guint64
size_of (const GPtrArray *history)
{
  guint64 bytes = 0;

  for (guint i = 0; i < history->len; i++) {
    const IsoPastRun *run = history->pdata[i];

    bytes += iso_file_size (run->path) + iso_kept_build_size (run->build);
  }
  return bytes;
}

/* Copies of programs go before any profile does, but for those that the last two runs and the
 * pinned ones would be timed with. */
static void
trim_builds (const GPtrArray *history, guint64 max_bytes)
{
  for (guint i = history->len; i-- > 2 && size_of (history) > max_bytes;) {
    const IsoPastRun *run = history->pdata[i];

    if (!run->pinned)
      iso_scratch_remove (run->build);
  }
}

void
iso_run_history_trim (guint max_entries, guint64 max_bytes)
{
  g_autoptr (GPtrArray) history = iso_run_history_list ();
  guint n_entries = history->len;

  trim_builds (history, max_bytes);
  for (int pinned = 0; pinned < 2; pinned++) {
    for (guint i = history->len;
         i-- > 1 && (n_entries > max_entries || size_of (history) > max_bytes);) {
      const IsoPastRun *run = history->pdata[i];

      if (run->pinned == pinned) {
        iso_run_history_remove (run->path);
        n_entries--;
      }
    }
  }
}

void
iso_run_history_remove (const char *path)
{
  g_autofree char *note_path = g_strconcat (path, NOTE_SUFFIX, NULL);
  g_autofree char *build = g_strconcat (path, BUILD_SUFFIX, NULL);

  iso_scratch_remove (build);
  g_unlink (path);
  g_unlink (note_path);
}

void
iso_run_history_clear (void)
{
  g_autofree char *folder = folder_path ();
  g_autoptr (GPtrArray) builds = iso_list_files (folder, BUILD_SUFFIX);

  for (guint i = 0; i < builds->len; i++)
    iso_scratch_remove (builds->pdata[i]);
  iso_scratch_sweep (folder);
  iso_scratch_empty (folder);
}
