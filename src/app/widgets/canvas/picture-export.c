#include "app/widgets/canvas/picture-export.h"
#include "query/names/search.h"

typedef struct {
  IsoPictureExporter *exporter;
  IsoAnalysis *analysis;
  IsoPictureOptions options;
  bool *matches;
  bool *open;
} Order;

IsoPictureOptions
iso_canvas_picture_options (gpointer canvas, const char *extension)
{
  IsoPictureOptions options = iso_picture_options_default ();
  g_autofree char *name = g_strconcat (".", extension, NULL);

  iso_picture_format_for_path (name, &options.format, NULL);
  options.dark = iso_canvas_get_palette (canvas).dark;
  options.has_coloring = true;
  options.emphasis = iso_canvas_get_emphasis (canvas);
  options.whole =
      iso_canvas_get_whole (canvas, iso_session_get_analysis (iso_canvas_get_session (canvas)));
  return options;
}

static GBytes *
make_picture (gpointer input, GCancellable *cancellable, GError **error)
{
  const Order *order = input;
  IsoPictureOptions options = order->options;

  options.emphasis.matches = order->matches;
  options.open = order->open;
  options.cancellable = cancellable;
  return order->exporter (order->analysis, &options, error);
}

static void
order_free (gpointer data)
{
  Order *order = data;

  iso_analysis_unref (order->analysis);
  g_free (order->matches);
  g_free (order->open);
  g_free (order);
}

IsoFileWriter
iso_canvas_file_writer (gpointer canvas, IsoPictureExporter *exporter,
                        const IsoPictureOptions *options)
{
  const IsoAnalysis *analysis = iso_session_get_analysis (iso_canvas_get_session (canvas));
  const IsoProfile *profile = analysis->profile;
  Order order = { exporter, iso_analysis_ref (analysis), *options,
                  iso_matches_copy (profile, options->emphasis.matches),
                  g_memdup2 (options->open, (profile->threads.len + 1) * sizeof (bool)) };

  return (IsoFileWriter){ profile, make_picture, g_memdup2 (&order, sizeof order), order_free };
}
