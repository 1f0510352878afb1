#include "app/record/record-again.h"

#include "app/compare/makeup.h"
#include "app/record/recording.h"
#include "record/run-history.h"

static void
show_past_run (IsoDocument *document, const char *path)
{
  g_autoptr (GPtrArray) history = iso_run_history_list ();
  const IsoPastRun *run = iso_run_history_find (history, path);
  const IsoPastRun *pinned = run != NULL ? iso_run_history_pinned (history, run->recipe) : NULL;

  iso_makeup_change (document,
                     (IsoMakeupChange){
                         .own_path = path,
                         .baseline_path = pinned != NULL && pinned != run ? pinned->path : NULL,
                         .without_baseline = true,
                     });
}

void
iso_open_past_run (IsoWindow *window, const char *path)
{
  g_autoptr (IsoDocument) document = iso_document_new (path, NULL);

  show_past_run (document, path);
  iso_window_add_document (window, document);
}

static bool
same_command (const IsoRecipe *a, const IsoRecipe *b)
{
  return iso_recipe_same_program (a, b) && a->command != NULL &&
         g_strv_equal ((const char *const *) a->command, (const char *const *) b->command);
}

void
iso_record (IsoWindow *window, const IsoRecipe *recipe)
{
  g_autoptr (GPtrArray) history = iso_run_history_list ();

  for (guint i = 0; iso_run_history_pinned (history, recipe) == NULL && i < history->len; i++) {
    const IsoPastRun *run = history->pdata[i];

    if (same_command (run->recipe, recipe)) {
      iso_recording_pin (iso_recording_get (), run->path, true, window);
      break;
    }
  }
  iso_recording_start (iso_recording_get (), recipe, window, iso_open_past_run);
}

static const IsoPastRun *
current_run (IsoWindow *window, const GPtrArray *history)
{
  IsoDocument *document = iso_window_get_document (window);

  return document != NULL ? iso_run_history_find (history, iso_document_get_path (document)) : NULL;
}

/* The user may have gone on to look at something else. */
static void
recorded_again (IsoWindow *window, const char *path)
{
  g_autoptr (GPtrArray) history = iso_run_history_list ();
  const IsoPastRun *shown = current_run (window, history);
  const IsoPastRun *run = iso_run_history_find (history, path);

  if (shown == NULL || run == NULL || !iso_recipe_same_program (shown->recipe, run->recipe)) {
    iso_open_past_run (window, path);
    return;
  }
  show_past_run (iso_window_get_document (window), path);
}

void
iso_record_again (IsoWindow *window)
{
  g_autoptr (GPtrArray) history = iso_run_history_list ();
  const IsoPastRun *shown = current_run (window, history);
  guint newest = 0;

  if (shown == NULL) {
    g_action_group_activate_action (G_ACTION_GROUP (window), "record", NULL);
    return;
  }
  while (!iso_recipe_same_program (((IsoPastRun *) history->pdata[newest])->recipe, shown->recipe))
    newest++;
  if (iso_run_history_pinned (history, shown->recipe) == NULL)
    iso_recording_pin (iso_recording_get (), shown->path, true, window);
  iso_recording_start (iso_recording_get (), ((IsoPastRun *) history->pdata[newest])->recipe,
                       window, recorded_again);
}
