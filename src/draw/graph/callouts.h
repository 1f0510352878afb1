#pragma once

#include "draw/graph/picture.h"

/* A node's name and total in full size, for a graph that is too small to hold any text. */
typedef struct {
  guint32 node;
  IsoPoint anchor; /* on the node; a line leads from there */
  IsoRect rect;    /* clear of every node, and of the other callouts and their lines */
} IsoCallout;

typedef ISO_VECTOR (IsoCallout) IsoCallouts;

/* Below this zoom the nodes have no text, and some have callouts. */
#define ISO_NAMELESS_ZOOM 0.3

/* For the selected node and those where most cost ends or forks, among a search's matches unless
 * `matches` is NULL. */
IsoCallouts iso_callouts_place (const IsoGraphPicture *picture, IsoTypesetter *typesetter,
                                const bool *matches);

void iso_callouts_paint (const IsoCallouts *callouts, const IsoGraphPicture *picture,
                         const IsoPainter *painter);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoCallouts, iso_vector_free)
