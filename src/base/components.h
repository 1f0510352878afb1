#pragma once

#include <glib.h>

/* A graph's strongly connected components. A node in no cycle is a component of its own. */
typedef struct {
  guint32 n_components;
  guint32 *component; /* of each node; no edge leads to a higher one */
  guint32 *order;     /* every node, by ascending component */
} IsoComponents;

/* The edges of node i lead to targets[first_edge[i]] up to targets[first_edge[i + 1]]. One that
 * leads back to its own node has no effect. */
IsoComponents iso_components_find (guint32 n, const guint32 *first_edge, const guint32 *targets);
void iso_components_clear (IsoComponents *components);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoComponents, iso_components_clear)
