#include "import/node-tree.h"

#include "model/quantity.h"

#include <glib/gi18n.h>

IsoStackId *
iso_node_tree_stacks (IsoBuilder *builder, const IsoTreeNode *nodes, gsize n_nodes)
{
  IsoStackId *stacks = g_new0 (IsoStackId, n_nodes);
  g_autofree bool *visited = g_new0 (bool, n_nodes);
  g_auto (IsoIds) path = { 0 };

  for (gsize first = 0; first < n_nodes && iso_builder_goes_on (builder); first++) {
    guint32 above = first + 1;

    for (; above != 0 && !visited[above - 1]; above = nodes[above - 1].parent) {
      visited[above - 1] = true;
      iso_vector_push (&path, above - 1);
    }

    IsoStackId stack = above != 0 ? stacks[above - 1] : 0;

    while (path.len > 0 && iso_builder_goes_on (builder)) {
      guint32 node = path.data[--path.len];

      if (nodes[node].frame != 0)
        stack = iso_builder_stack (builder, stack, nodes[node].frame);
      stacks[node] = stack;
    }
  }
  return stacks;
}

void
iso_node_tree_report_missing (IsoBuilder *builder, gsize n_samples)
{
  if (n_samples > 0)
    iso_builder_add_problem (
        builder, -1, NULL,
        ngettext ("%s sample names a function that the file doesn’t define, and counts as unknown",
                  "%s samples name functions that the file doesn’t define, and count as unknown",
                  n_samples),
        iso_format_count ((gint64) n_samples).text);
}

IsoFrameId
iso_node_tree_missing_frame (IsoBuilder *builder)
{
  IsoFrame unknown = { .function = iso_builder_function (builder, 0, 0, 0) };

  return iso_builder_frame (builder, unknown);
}
