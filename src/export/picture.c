#include "export/picture.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/error.h"
#include "draw/flame/picture.h"
#include "draw/graph/labels.h"
#include "draw/graph/picture.h"
#include "draw/legend.h"
#include "draw/timeline/describe.h"
#include "draw/timeline/picture.h"
#include "export/paper.h"
#include "query/core/measure.h"
#include "query/core/memory-check.h"
#include "query/core/value-text.h"
#include "query/names/metric-title.h"

#define MAX_FLAME_ROWS 1000
#define GRAPH_SHAPE 0.625
#define MIN_GRAPH_WIDTH 640 /* for the legend */

bool
iso_picture_format_for_path (const char *path, IsoPictureFormat *format, GError **error)
{
  static const char *const extensions[] = { ".svg", ".png", ".pdf" };
  const char *extension = g_str_equal (path, "-") ? ".svg" : strrchr (path, '.');

  for (gsize i = 0; i < G_N_ELEMENTS (extensions) && extension != NULL; i++) {
    if (g_ascii_strcasecmp (extension, extensions[i]) == 0) {
      *format = i;
      return true;
    }
  }
  return iso_fail (error, ISO_ERROR_USAGE,
                   _ ("%s: a picture’s name must end in .svg, .png or .pdf"), path);
}

IsoPictureOptions
iso_picture_options_default (void)
{
  return (IsoPictureOptions){ .width = 1600, .slice = ISO_SLICE_DEFAULTS };
}

IsoEmphasis
iso_picture_emphasis (const IsoPictureOptions *options, const IsoAnalysis *analysis,
                      IsoColoring usual)
{
  IsoEmphasis emphasis = options->emphasis;

  if (!options->has_coloring)
    emphasis.coloring = iso_totals_compare (analysis) ? ISO_COLOR_BY_CHANGE : usual;
  return emphasis;
}

static IsoCost
whole_of (const IsoAnalysis *analysis, const IsoPictureOptions *options)
{
  return options->whole != 0 ? options->whole : analysis->overall.total;
}

/* A picture is passed on without the window, so it says what it is of. */
static IsoPaper *
captioned_paper_new (const IsoAnalysis *analysis, const IsoPictureOptions *options)
{
  const IsoProfile *profile = analysis->profile;
  const char *program = profile->command != 0
                            ? iso_profile_string (profile, profile->command)
                            : iso_path_last_part (iso_profile_string (profile, profile->path));
  IsoPaper *paper = iso_paper_new (options);
  GString *caption = g_string_new (iso_metric_title (profile, analysis->selection->metric));
  IsoValueText cost = iso_value_text (iso_measure_selection (analysis));

  g_string_append (caption, ": ");
  if (analysis->baseline != NULL)
    g_string_append_printf (caption, "%s → ",
                            iso_value_text (iso_measure_selection (analysis->baseline)).text);
  if (iso_selection_is_partial (analysis->selection))
    /* Translators: a cost, and the cost of the whole recording. */
    g_string_append_printf (caption, _ ("%s selected of %s"), cost.text,
                            iso_value_text (iso_measure_whole (analysis)).text);
  else
    g_string_append (caption, cost.text);
  iso_append_runs_note (analysis, caption);
  if (*program != '\0')
    g_string_append_printf (caption, ISO_CARD_SEPARATOR "%s", program);
  paper->caption = g_string_free (caption, false);
  return paper;
}

GBytes *
iso_export_flame (const IsoAnalysis *analysis, const IsoPictureOptions *options, GError **error)
{
  g_autoptr (IsoPaper) paper = captioned_paper_new (analysis, options);
  IsoFlameRequest request = { options->inverted ? ISO_TO_CALLERS : ISO_TO_CALLEES, options->from,
                              options->to > 0 ? options->to : 1, .n_rows = MAX_FLAME_ROWS,
                              .no_more_rows = true };
  g_autoptr (IsoFlame) flame = iso_flame_new (analysis, &request);
  IsoFontSize font = paper->painter.typesetter->size;
  IsoFlamePicture picture = {
    flame,        font,       options->width,           iso_flame_picture_height (flame, font),
    request.from, request.to, .selected = ISO_NO_BLOCK, .whole = whole_of (analysis, options)
  };

  if (!iso_paper_begin (paper, picture.width, picture.height, error))
    return NULL;
  iso_flame_picture_paint (&picture, &paper->painter,
                           iso_picture_emphasis (options, analysis, ISO_COLOR_BY_KIND));

  g_auto (IsoFlameBoxes) boxes = iso_flame_picture_boxes (&picture);

  for (gsize i = 0; i < boxes.len; i++)
    iso_paper_add_tip (paper, boxes.data[i].box.rect,
                       iso_flame_picture_describe (&picture, boxes.data[i].block));
  return iso_paper_finish (paper, error);
}

GBytes *
iso_export_graph (const IsoAnalysis *analysis, const IsoPictureOptions *options, GError **error)
{
  g_autoptr (IsoPaper) paper = captioned_paper_new (analysis, options);
  IsoGraphFont font = iso_graph_font_new (paper->painter.typesetter);
  IsoGraphRequest request = { options->slice, options->width, options->width * GRAPH_SHAPE,
                              !options->unfitted && options->slice.n_chosen == 0 };
  g_autoptr (IsoGraphLayout) layout =
      iso_graph_layout_new (analysis, &request, &font, options->cancellable);

  if (g_cancellable_set_error_if_cancelled (options->cancellable, error))
    return NULL;

  double width = ceil (fmax (layout->width - 2 * layout->blank, MIN_GRAPH_WIDTH));
  IsoGraphPicture picture = { layout,
                              width,
                              ceil (layout->height) + iso_legend_height (font.size),
                              1,
                              { round ((width - layout->width) / 2), 0 },
                              ISO_NO_ITEM,
                              ISO_NO_ITEM,
                              whole_of (analysis, options) };

  if (!iso_paper_begin (paper, picture.width, picture.height, error))
    return NULL;
  iso_graph_picture_paint (&picture, &paper->painter,
                           iso_picture_emphasis (options, analysis, ISO_COLOR_BY_TOTAL));
  for (guint32 node = 0; node < layout->slice->nodes.len; node++)
    iso_paper_add_tip (paper, iso_graph_picture_place (&picture, layout->nodes[node]),
                       iso_node_describe (layout->slice, node, picture.whole));
  return iso_paper_finish (paper, error);
}

static void
add_timeline_tips (IsoPaper *paper, const IsoTimelinePicture *picture)
{
  for (gsize i = 0; i < picture->bands->bands.len; i++) {
    g_auto (IsoItems) items =
        iso_timeline_picture_items (picture, &picture->bands->bands.data[i], 0, G_MAXUINT32);

    for (gsize j = 0; j < items.len; j++) {
      if (iso_box_has_room (&items.data[j].box))
        iso_paper_add_tip (paper, items.data[j].box.rect,
                           iso_item_describe (picture->bands, &items.data[j]));
    }
  }
}

/* cairo keeps every shape until the end, and busy rows have one for nearly each column. */
#define TIMELINE_BYTES_PER_PIXEL 10

/* The analysis's selection, with the times that the picture is to show as its range. */
static IsoSelection *
times_to_show (const IsoAnalysis *analysis, const IsoPictureOptions *options)
{
  IsoSelection *shown = iso_selection_copy (analysis->selection);
  IsoTime duration = MAX (iso_side_duration (analysis), 1);

  if (options->to > 0) {
    shown->from = llround (options->from * duration);
    shown->to = llround (options->to * duration);
  }
  shown->from = CLAMP (shown->from, 0, duration - 1);
  shown->to = CLAMP (shown->to, shown->from + 1, duration);
  return shown;
}

GBytes *
iso_export_timeline (const IsoAnalysis *analysis, const IsoPictureOptions *options, GError **error)
{
  if (!iso_timeline_is_possible (analysis)) {
    iso_fail (error, ISO_ERROR_FAILED, "%s",
              _ ("this profile doesn’t say when its costs arose, so it has no timeline"));
    return NULL;
  }

  g_autoptr (IsoPaper) paper = captioned_paper_new (analysis, options);
  IsoFontSize font = paper->painter.typesetter->size;
  IsoEmphasis emphasis = options->emphasis;
  g_autoptr (IsoTimeline) timeline =
      iso_timeline_new (analysis, emphasis.lit, emphasis.matches, NULL);
  g_autofree bool *usual = iso_bands_choose_open (timeline);
  g_autoptr (IsoSelection) shown = times_to_show (analysis, options);
  g_autoptr (IsoBands) bands =
      iso_bands_new (timeline, shown, options->open != NULL ? options->open : usual, font);
  IsoTimelinePicture picture = { bands, options->width,
                                 bands->height + iso_timeline_frame_height (font), shown->from,
                                 shown->to };

  if (!options->has_coloring)
    emphasis.coloring = iso_timeline_default_coloring (analysis->profile);
  if (!iso_check_memory ((guint64) (picture.width * picture.height) * TIMELINE_BYTES_PER_PIXEL,
                         error) ||
      !iso_paper_begin (paper, picture.width, picture.height, error))
    return NULL;
  iso_timeline_picture_paint (&picture, &paper->painter, analysis, emphasis);
  add_timeline_tips (paper, &picture);
  return iso_paper_finish (paper, error);
}
