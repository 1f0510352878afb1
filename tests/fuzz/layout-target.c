#include "fuzz/layout-target.h"

#include "draw/graph/layout.h"
#include "support/profiles.h"

#include <math.h>

bool
fuzz_layout (const FuzzTarget *target, GBytes *input)
{
  static IsoAnalysis *analysis;

  if (analysis == NULL) {
    g_autoptr (IsoProfile) profile = profile_from_text ("main;a 1\n");

    analysis = analyse (profile, NULL);
  }

  g_autoptr (GError) error = NULL;
  g_autoptr (IsoGraphLayout) layout = iso_graph_layout_from_answer (
      iso_graph_slice_new (analysis, ISO_SLICE_DEFAULTS), (IsoFontSize){ 7, 15 }, input, &error);

  g_assert_true ((layout == NULL) != (error == NULL));
  if (layout == NULL)
    return false;

  IsoPoint tip = layout->routes[0].tip;

  g_assert_true (isfinite (layout->width) && isfinite (layout->height));
  g_assert_true (isfinite (tip.x) && isfinite (tip.y));
  iso_graph_layout_node_at (layout, tip);
  iso_graph_layout_edge_near (layout, tip, 5);
  return true;
}

void
fuzz_add_layouts (const FuzzTarget *target, GPtrArray *seeds)
{
  static const char answer[] = "graph 1 2 3\nnode 0 1 2.5 1 1\nnode 1 1 0.5 1 1\n"
                               "edge 0 1 4 1 2 1 1.7 1 1.4 1 1.1 solid #000000\nstop\n";

  g_ptr_array_add (seeds, g_bytes_new_static (answer, strlen (answer)));
}
