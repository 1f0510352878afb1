#include "import/node-tree.h"
#include "import/v8/gathered.h"
#include "model/quantity.h"

#include <glib/gi18n.h>

static IsoStackId *
find_stacks (const IsoV8Profile *profile, const IsoFunctionId *functions)
{
  IsoBuilder *builder = profile->all->builder;
  g_autofree IsoTreeNode *tree = g_new0 (IsoTreeNode, profile->nodes.len);

  for (gsize i = 0; i < profile->nodes.len; i++) {
    const IsoV8Node *node = &profile->nodes.data[i];
    IsoFunctionId function =
        node->defined ? functions[node->function] : iso_builder_function (builder, 0, 0, 0);

    tree[i].parent = node->parent;
    if (function != 0)
      tree[i].frame = iso_builder_frame (
          builder, (IsoFrame){ 0, function, builder->profile->functions.data[function].file });
  }
  return iso_node_tree_stacks (builder, tree, profile->nodes.len);
}

/* V8 knows the line only of the innermost frame. */
static IsoStackId
at_line (IsoBuilder *builder, IsoStackId stack, guint32 line)
{
  if (stack == 0 || line == 0)
    return stack;

  IsoFrame frame = *iso_stack_frame (builder->profile, stack);

  frame.line = line;
  return iso_builder_stack (builder, builder->profile->stacks.parent.data[stack],
                            iso_builder_frame (builder, frame));
}

static IsoTrack *
find_track (const IsoV8Profile *profile, const char *name, const char *description, IsoUnit unit)
{
  IsoBuilder *builder = profile->all->builder;
  IsoMetricId metric =
      iso_builder_metric (builder, iso_builder_string (builder, name), unit, ISO_EVIDENCE_SAMPLES);

  builder->profile->metrics.data[metric].description = iso_builder_string (builder, description);
  if (unit != ISO_UNIT_NANOSECONDS)
    builder->profile->metrics.data[metric].flags = ISO_METRIC_SUMMED;
  return iso_builder_track (builder, profile->thread, metric);
}

static int
compare_samples (gconstpointer a, gconstpointer b, gpointer unused)
{
  return ISO_COMPARE (((const IsoV8Sample *) a)->time, ((const IsoV8Sample *) b)->time);
}

/* A sample lasts until the next, and the last one as long as the others do on average. */
static void
add_samples (IsoV8Profile *profile, const IsoStackId *stacks)
{
  IsoTrack *track = find_track (profile, "sampled-time", _ ("Time between JavaScript samples"),
                                ISO_UNIT_NANOSECONDS);
  const IsoV8Sample *samples = profile->samples.data;
  gsize last = profile->samples.len - 1;

  for (gsize i = 0; i < last; i++) {
    if (samples[i + 1].time < samples[i].time) {
      iso_vector_sort (&profile->samples, compare_samples, NULL);
      break;
    }
  }

  IsoTime mean = last > 0 ? (samples[last].time - samples[0].time) / (gint64) last
                          : MAX (0, samples[0].time - profile->start);

  for (gsize i = 0; i <= last; i++) {
    iso_track_add_timed (
        track, samples[i].time,
        at_line (profile->all->builder, stacks[samples[i].node - 1], samples[i].line),
        i < last ? samples[i + 1].time - samples[i].time : mean);
    profile->all->n_undefined += !profile->nodes.data[samples[i].node - 1].defined;
  }
}

/* V8 doesn't say which sample hit which line, so the hits are a metric of their own. */
static void
add_tallies (IsoV8Profile *profile, const IsoStackId *stacks)
{
  for (gsize i = 0; i < profile->tallies.len; i++) {
    const IsoV8Tally *tally = &profile->tallies.data[i];
    IsoTrack *track = tally->bytes
                          ? find_track (profile, "bytes", _ ("Sampled heap in use"), ISO_UNIT_BYTES)
                          : find_track (profile, "hits", _ ("Samples by line"), ISO_UNIT_COUNT);

    iso_track_add (track, at_line (profile->all->builder, stacks[tally->node - 1], tally->line),
                   tally->amount);
  }
}

void
iso_v8_profiles_finish (IsoV8Profiles *profiles)
{
  g_autofree IsoFunctionId *functions =
      iso_v8_functions_resolve (&profiles->functions, profiles->builder);
  bool lines = false;

  for (gsize i = 0; i < profiles->list.len; i++)
    lines |= profiles->list.data[i]->tallies_have_lines;
  for (gsize i = 0; i < profiles->list.len; i++) {
    IsoV8Profile *profile = profiles->list.data[i];
    g_autofree IsoStackId *stacks = find_stacks (profile, functions);

    if (profile->samples.len > 0)
      add_samples (profile, stacks);
    if (profile->samples.len == 0 || lines)
      add_tallies (profile, stacks);
  }
  iso_node_tree_report_missing (profiles->builder, profiles->n_undefined);
  if (profiles->n_untimed > 0)
    iso_builder_add_problem (profiles->builder, -1, NULL,
                             ngettext ("%s JavaScript sample has no time, and was left out",
                                       "%s JavaScript samples have no time, and were left out",
                                       profiles->n_untimed),
                             iso_format_count ((gint64) profiles->n_untimed).text);
}
