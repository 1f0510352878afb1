/* The trace format's own samples, which refer to the tree in "stackFrames". */

#include "import/chrome/trace.h"
#include "import/json/values.h"
#include "import/node-tree.h"

static guint32
key_of_node (IsoTrace *trace, IsoText id)
{
  char file[16];

  g_snprintf (file, sizeof file, "%u", trace->n_files);
  return iso_text_is_empty (id) ? 0 : ISO_TRACE_KEY (trace, iso_text (file), id);
}

/* SEAPI writes "name file(line)", with tabs for the blanks within the name and the file. */
static void
take_position (IsoBuilder *builder, char *name, IsoFrame *frame)
{
  char *blank = strchr (name, ' '), *bracket = strrchr (name, '(');
  IsoText digits = iso_text (bracket != NULL ? bracket + 1 : "");
  guint64 line;

  if (blank == NULL || !iso_text_take_decimal (&digits, &line) || !iso_text_equals (digits, ")") ||
      bracket <= blank + 1 || strchr (blank + 1, ' ') != NULL)
    return;
  *blank = *bracket = '\0';
  frame->file =
      iso_builder_file (builder, iso_builder_string (builder, g_strdelimit (blank + 1, "\t", ' ')));
  frame->line = line <= G_MAXINT32 ? line : 0;
}

static IsoFrameId
add_frame (IsoTrace *trace, IsoText description)
{
  IsoBuilder *builder = trace->builder;
  IsoStringId category =
      iso_json_intern (trace->builder, iso_json_find_member (description, "category"));
  g_autofree char *unescaped = NULL;
  IsoText label = iso_json_unescape (iso_json_find_member (description, "name"), &unescaped);
  g_autofree char *name = g_strndup (label.start, iso_text_length (label));
  IsoFrame frame = { 0 };

  take_position (builder, name, &frame);
  frame.function = iso_builder_function (
      builder, iso_builder_string (builder, g_strdelimit (name, "\t", ' ')),
      iso_builder_module (builder, category, 0, ISO_MODULE_CATEGORY), frame.file);
  return iso_builder_frame (builder, frame);
}

void
iso_trace_add_stack_frames (IsoTrace *trace, IsoText object)
{
  ISO_AUTO_VECTOR (IsoTreeNode) nodes = { 0 };
  g_auto (IsoIdMap) node_of_key = { 0 };
  g_auto (IsoIds) keys = { 0 };
  IsoText id, description;

  while (iso_json_next_member (&object, &id, &description) &&
         iso_builder_goes_on (trace->builder)) {
    IsoTreeNode node = { key_of_node (trace, iso_json_find_member (description, "parent")),
                         add_frame (trace, description) };

    iso_vector_push (&nodes, node);
    iso_vector_push (&keys, key_of_node (trace, iso_json_requote (id)));
    *iso_id_map_place (&node_of_key, iso_vector_last (&keys)) = nodes.len;
  }
  for (gsize i = 0; i < nodes.len; i++)
    nodes.data[i].parent = iso_id_map_get (&node_of_key, nodes.data[i].parent);

  g_autofree IsoStackId *stacks = iso_node_tree_stacks (trace->builder, nodes.data, nodes.len);

  for (gsize i = 0; i < nodes.len; i++)
    *iso_id_map_place (&trace->stack_of_node, keys.data[i]) = stacks[i];
}

void
iso_trace_add_sample (IsoTrace *trace, const IsoTraceEvent *event, IsoTime time)
{
  IsoTraceSample sample = { time, 1, iso_trace_find_thread (trace, event),
                            key_of_node (trace, event->stack_frame) };

  if (!iso_json_scale (event->weight, 0, &sample.weight))
    sample.weight = 1;
  if (sample.node == 0)
    sample.frame = iso_trace_frame (trace, event);
  iso_vector_push (&trace->samples, sample);
}

/* A listed sample needn't have a pid, and then belongs to the thread that has its tid. */
static IsoIdMap
index_by_tid (const IsoTrace *trace)
{
  IsoIdMap by_tid = { 0 };

  for (guint32 i = trace->threads.len; i > 0; i--) {
    if (trace->threads.data[i - 1].pid != 0)
      *iso_id_map_place (&by_tid, trace->threads.data[i - 1].tid) = i;
  }
  return by_tid;
}

void
iso_trace_finish_samples (IsoTrace *trace)
{
  if (trace->samples.len == 0)
    return;

  IsoBuilder *builder = trace->builder;
  IsoMetricId metric = iso_builder_metric (builder, iso_builder_string (builder, "samples"),
                                           ISO_UNIT_COUNT, ISO_EVIDENCE_SAMPLES);
  g_auto (IsoIdMap) by_tid = index_by_tid (trace);
  gsize n_missing = 0;

  for (gsize i = 0; i < trace->samples.len && iso_builder_goes_on (builder); i++) {
    const IsoTraceSample *sample = &trace->samples.data[i];
    const IsoTraceThread *stated = &trace->threads.data[sample->thread];
    guint32 found = stated->pid == 0 ? iso_id_map_get (&by_tid, stated->tid) : 0;
    IsoThreadId thread = iso_trace_use_thread (trace, found != 0 ? found - 1 : sample->thread);
    IsoStackId stack = iso_id_map_get (&trace->stack_of_node, sample->node);

    n_missing += stack == 0 && sample->frame == 0;
    if (stack == 0)
      stack = iso_builder_stack (
          builder, 0, sample->frame != 0 ? sample->frame : iso_node_tree_missing_frame (builder));
    iso_track_add_timed (iso_builder_track (builder, thread, metric), sample->time, stack,
                         sample->weight);
  }
  iso_node_tree_report_missing (builder, n_missing);
}
