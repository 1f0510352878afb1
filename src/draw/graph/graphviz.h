#pragma once

#include "draw/graph/layout.h"

/* Has dot, which sees nothing but numbers, lay out nodes of the sizes that the layout has. */
GBytes *iso_graphviz_ask (const IsoGraphLayout *layout, GCancellable *cancellable, GError **error);

/* Gives the layout its size, and every node and edge its place, or else fails. */
bool iso_graphviz_read (IsoGraphLayout *layout, GBytes *answer, GError **error);
