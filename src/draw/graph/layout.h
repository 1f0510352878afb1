#pragma once

#include <gio/gio.h>

#include "draw/painter.h"
#include "query/graph-slice.h"

#define ISO_NO_ITEM G_MAXUINT32

typedef struct {
  ISO_VECTOR (IsoPoint) points; /* a start, and three for each Bézier curve */
  IsoPoint tip;                 /* of the arrow, whose base is the last point */
  IsoRect bounds;
  IsoRect label; /* with no width where there is no room for one */
} IsoRoute;

/* Where a slice's nodes and edges go, in pixels at the natural size. It is immutable. */
typedef struct {
  IsoGraphSlice *slice;
  IsoFontSize font;
  double width;
  double height;
  IsoRect *nodes;
  IsoRoute *routes;
} IsoGraphLayout;

/* Runs Graphviz's dot, which sees nothing but numbers, and blocks until that ends or is cancelled.
 */
IsoGraphLayout *iso_graph_layout_new (const IsoAnalysis *analysis, IsoSliceOptions options,
                                      IsoFontSize font, GCancellable *cancellable, GError **error);
void iso_graph_layout_free (IsoGraphLayout *layout);

/* From 0 at the route's start to 1 at its end. */
IsoPoint iso_route_point (const IsoRoute *route, double along);

/* These give ISO_NO_ITEM if there is none. */
guint32 iso_graph_layout_find (const IsoGraphLayout *layout, IsoFunctionId function);
guint32 iso_graph_layout_node_at (const IsoGraphLayout *layout, IsoPoint point);
guint32 iso_graph_layout_edge_near (const IsoGraphLayout *layout, IsoPoint point, double reach);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoGraphLayout, iso_graph_layout_free)
