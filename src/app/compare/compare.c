#include "app/compare/compare.h"

#include "app/compare/makeup.h"
#include "app/opening.h"
#include "app/record/record-again.h"

#include <glib/gi18n.h>

void
iso_compare_load (IsoDocument *document, const char *baseline)
{
  iso_makeup_change (document, (IsoMakeupChange){ .baseline_path = baseline });
}

static void
change (gpointer window, IsoMakeupChange wanted)
{
  IsoDocument *document = iso_window_get_document (window);

  if (document != NULL)
    iso_makeup_change (document, wanted);
}

static void
baseline_chosen (gpointer window, const char *path)
{
  change (window, (IsoMakeupChange){ .baseline_path = path });
}

static void
addition_chosen (gpointer window, const char *path)
{
  change (window, (IsoMakeupChange){ .added_path = path });
}

static void
compare_with (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  iso_choose_profile (window, _ ("The Earlier Profile to Compare With"), baseline_chosen);
}

static void
add_to_profile (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  iso_choose_profile (window, _ ("Another Recording of the Same Program"), addition_chosen);
}

static void
stop_comparing (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  change (window, (IsoMakeupChange){ .without_baseline = true });
}

static void
swap_sides (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  change (window, (IsoMakeupChange){ .own_becomes_baseline = true, .baseline_becomes_own = true });
}

static void
remove_added (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  change (window, (IsoMakeupChange){ .without_added = true });
}

static const char *
own_path (IsoWindow *window)
{
  return iso_makeup_of (iso_window_get_document (window))->own->path;
}

static void
reload (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  change (window, (IsoMakeupChange){ .own_path = own_path (window) });
}

static void
compare_previous (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  change (window, (IsoMakeupChange){ .own_path = own_path (window), .own_becomes_baseline = true });
}

static void
record_again (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  iso_record_again (window);
}

static void
enable (IsoWindow *window, const char *name, bool enabled)
{
  g_simple_action_set_enabled (
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (window), name)), enabled);
}

void
iso_compare_update_actions (IsoWindow *window)
{
  IsoDocument *document = iso_window_get_document (window);
  const IsoMakeup *makeup = document != NULL ? iso_makeup_of (document) : NULL;

  enable (window, "compare-with", makeup != NULL);
  enable (window, "add-to-profile", makeup != NULL);
  enable (window, "stop-comparing", makeup != NULL && makeup->baseline != NULL);
  enable (window, "swap-sides", makeup != NULL && makeup->baseline != NULL);
  enable (window, "remove-added", makeup != NULL && makeup->added->len > 0);
  enable (window, "reload", makeup != NULL && *iso_ingredient_file (makeup->own) != '\0');
  enable (window, "compare-previous", makeup != NULL && iso_ingredient_is_stale (makeup->own));
}

void
iso_compare_add_actions (IsoWindow *window)
{
  static const GActionEntry entries[] = {
    { "compare-with", compare_with },     { "compare-previous", compare_previous },
    { "stop-comparing", stop_comparing }, { "add-to-profile", add_to_profile },
    { "remove-added", remove_added },     { "reload", reload },
    { "record-again", record_again },     { "swap-sides", swap_sides },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (window), entries, G_N_ELEMENTS (entries), window);
  g_signal_connect (window, "session-changed", G_CALLBACK (iso_compare_update_actions), NULL);
  iso_compare_update_actions (window);
}
