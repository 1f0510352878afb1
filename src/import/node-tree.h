#pragma once

#include "model/builder.h"

/* A call tree as a file gives it: nodes in any order, each naming its parent. */
typedef struct {
  guint32 parent;   /* an index, plus one; 0 for none */
  IsoFrameId frame; /* 0 for a node that adds nothing to its parent's stack */
} IsoTreeNode;

/* The stack of each node. Where parents run in a circle, one of them becomes a root. */
IsoStackId *iso_node_tree_stacks (IsoBuilder *builder, const IsoTreeNode *nodes, gsize n_nodes);

/* Adds the problem that so many samples name a node which the file lacks, if any do. */
void iso_node_tree_report_missing (IsoBuilder *builder, gsize n_samples);

/* The frame that stands for such a node. */
IsoFrameId iso_node_tree_missing_frame (IsoBuilder *builder);
