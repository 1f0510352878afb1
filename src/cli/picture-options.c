#include "cli/picture-options.h"

#include "base/error.h"
#include "query/names/search.h"
#include "query/selection-options.h"

#include <glib/gi18n.h>

#define NOT_GIVEN G_MININT

void
iso_typed_picture_init (IsoTypedPicture *typed, GArray *entries)
{
  const GOptionEntry own[] = {
    { "width", 0, 0, G_OPTION_ARG_INT, &typed->picture.width, N_ ("The width of a picture"),
      N_ ("PIXELS") },
    { "dark", 0, 0, G_OPTION_ARG_NONE, &typed->dark, N_ ("Draw on a dark background") },
    { "color", 0, 0, G_OPTION_ARG_STRING, &typed->coloring, N_ ("What colors stand for"),
      "kind|module|function|heat|total|change" },
    { "highlight", 0, 0, G_OPTION_ARG_FILENAME, &typed->highlight,
      N_ ("Dim the functions whose names don’t hold this text"), N_ ("TEXT") },
    { "inverted", 0, 0, G_OPTION_ARG_NONE, &typed->inverted,
      N_ ("Start a flame graph from the innermost functions") },
    { "around", 0, 0, G_OPTION_ARG_FILENAME, &typed->around,
      N_ ("Draw the call graph of one function’s surroundings"), N_ ("NAME") },
    { "depth", 0, 0, G_OPTION_ARG_INT, &typed->depth, N_ ("How many calls those reach"), "N" },
    { "threshold", 0, 0, G_OPTION_ARG_DOUBLE, &typed->threshold,
      N_ ("The least share of a function in a call graph"), N_ ("PERCENT") },
    { "max-nodes", 0, 0, G_OPTION_ARG_INT, &typed->max_nodes,
      N_ ("The most functions in a call graph"), "N" },
    { "every-call", 0, 0, G_OPTION_ARG_NONE, &typed->every_call,
      N_ ("Fold no start-up code, runtimes or insides of libraries") },
  };

  *typed = (IsoTypedPicture){ iso_picture_options_default () };
  typed->threshold = NOT_GIVEN;
  typed->depth = (int) typed->picture.slice.depth;
  typed->max_nodes = NOT_GIVEN;
  g_array_append_vals (entries, own, G_N_ELEMENTS (own));
}

void
iso_typed_picture_clear (IsoTypedPicture *typed)
{
  g_free (typed->coloring);
  g_free (typed->around);
  g_free (typed->highlight);
  g_free (typed->matches);
}

static bool
check_range (const char *option, double value, int min, int max, GError **error)
{
  return (value >= min && value <= max) ||
         iso_fail (error, ISO_ERROR_USAGE, _ ("%s must be from %d to %d"), option, min, max);
}

bool
iso_typed_picture_check (IsoTypedPicture *typed, GError **error)
{
  IsoPictureOptions *picture = &typed->picture;

  picture->has_coloring = typed->coloring != NULL;
  if (picture->has_coloring &&
      !iso_coloring_from_name (typed->coloring, &picture->emphasis.coloring))
    return iso_fail (error, ISO_ERROR_USAGE, _ ("%s can’t be “%s”; choose from: %s"), "--color",
                     typed->coloring, "kind, module, function, heat, total, change");
  picture->dark = typed->dark;
  picture->inverted = typed->inverted;
  picture->unfitted =
      typed->threshold != NOT_GIVEN || typed->max_nodes != NOT_GIVEN || typed->every_call;
  if (typed->threshold == NOT_GIVEN)
    typed->threshold = picture->slice.threshold * 100;
  if (typed->max_nodes == NOT_GIVEN)
    typed->max_nodes = (int) picture->slice.max_nodes;
  picture->slice.every_call = typed->every_call;
  picture->slice.threshold = typed->threshold / 100;
  picture->slice.depth = typed->depth;
  picture->slice.max_nodes = typed->max_nodes;
  return check_range ("--width", picture->width, 200, 32000, error) &&
         check_range ("--depth", typed->depth, 1, 1000, error) &&
         check_range ("--threshold", typed->threshold, 0, 100, error) &&
         check_range ("--max-nodes", typed->max_nodes, 1, 1000, error);
}

bool
iso_typed_picture_resolve (IsoTypedPicture *typed, const IsoAnalysis *analysis, GError **error)
{
  if (typed->highlight != NULL) {
    typed->matches = iso_search_functions (analysis->profile, typed->highlight, false, error);
    typed->picture.emphasis.matches = typed->matches;
    if (typed->matches == NULL)
      return false;
  }
  return typed->around == NULL ||
         iso_choose_function (analysis, typed->around, &typed->picture.slice.around, error);
}
