#include "import/node-tree.h"
#include "import/v8/gathered.h"
#include "model/quantity.h"
#include "model/track-sort.h"

#include <glib/gi18n.h>

static IsoStackId *
find_stacks (const IsoV8Profile *profile, const IsoFrameId *frames)
{
  IsoBuilder *builder = profile->all->builder;
  g_autofree IsoTreeNode *tree = g_new0 (IsoTreeNode, profile->nodes.len);

  for (gsize i = 0; i < profile->nodes.len; i++) {
    const IsoV8Node *node = &profile->nodes.data[i];
    tree[i] = (IsoTreeNode){ node->parent, node->defined ? frames[node->function]
                                                         : iso_node_tree_missing_frame (builder) };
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
compare_profiles (gconstpointer a, gconstpointer b, gpointer unused)
{
  const IsoNumbers *x = &(*(IsoV8Profile *const *) a)->samples.time;
  const IsoNumbers *y = &(*(IsoV8Profile *const *) b)->samples.time;

  return ISO_COMPARE (x->len > 0 ? x->data[0] : G_MAXINT64, y->len > 0 ? y->data[0] : G_MAXINT64);
}

/* A sample lasts until the next, and the last one as long as the others do on average. */
static void
weigh_samples (IsoV8Profile *profile, const IsoStackId *stacks)
{
  IsoTrack *samples = &profile->samples;
  const IsoTime *time = samples->time.data;
  gsize last = samples->time.len - 1;
  IsoTime mean =
      last > 0 ? (time[last] - time[0]) / (gint64) last : MAX (0, time[0] - profile->start);

  for (gsize i = 0; i <= last && iso_builder_goes_on (profile->all->builder); i++) {
    guint32 node = samples->stack.data[i] - 1;

    samples->stack.data[i] = at_line (profile->all->builder, stacks[node], samples->weight.data[i]);
    samples->weight.data[i] = i < last ? time[i + 1] - time[i] : mean;
    profile->all->n_undefined += !profile->nodes.data[node].defined;
  }
}

/* Two profilers can watch one thread at once, so time that its track covers already is left out. */
static void
add_samples (IsoV8Profile *profile)
{
  IsoTrack *track = find_track (profile, "sampled-time", _ ("Time between JavaScript samples"),
                                ISO_UNIT_NANOSECONDS);
  IsoTrack *samples = &profile->samples;

  if (track->time.len == 0) {
    *track =
        (IsoTrack){ track->thread, track->metric, samples->time, samples->stack, samples->weight };
    *samples = (IsoTrack){ 0 };
    return;
  }
  for (gsize i = iso_lower_bound (samples->time.data, samples->time.len,
                                  iso_vector_last (&track->time) + 1);
       i < samples->time.len; i++)
    iso_track_add_timed (track, samples->time.data[i], samples->stack.data[i],
                         samples->weight.data[i]);
}

/* V8 doesn't say which sample hit which line, so the hits are a metric of their own. */
static void
add_tallies (IsoV8Profile *profile, const IsoStackId *stacks)
{
  IsoTrack *track = NULL;

  for (gsize i = 0; i < profile->tallies.len && iso_builder_goes_on (profile->all->builder); i++) {
    const IsoV8Tally *tally = &profile->tallies.data[i];

    if (i == 0 || tally->bytes != tally[-1].bytes)
      track = tally->bytes
                  ? find_track (profile, "bytes", _ ("Sampled heap in use"), ISO_UNIT_BYTES)
                  : find_track (profile, "hits", _ ("Samples by line"), ISO_UNIT_COUNT);
    profile->all->n_undefined += !profile->nodes.data[tally->node - 1].defined;
    iso_track_add (track, at_line (profile->all->builder, stacks[tally->node - 1], tally->line),
                   tally->amount);
  }
}

void
iso_v8_profiles_finish (IsoV8Profiles *profiles)
{
  g_autofree IsoFrameId *frames =
      iso_v8_functions_resolve (&profiles->functions, profiles->builder);
  bool lines = false;

  for (gsize i = 0; i < profiles->list.len; i++) {
    lines |= profiles->list.data[i]->tallies_have_lines;
    iso_track_sort (&profiles->list.data[i]->samples);
  }
  iso_vector_sort (&profiles->list, compare_profiles, NULL);
  for (gsize i = 0; i < profiles->list.len && iso_builder_goes_on (profiles->builder); i++) {
    IsoV8Profile *profile = profiles->list.data[i];
    g_autofree IsoStackId *stacks = find_stacks (profile, frames);
    bool timed = profile->samples.time.len > 0;

    if (timed) {
      weigh_samples (profile, stacks);
      add_samples (profile);
    }
    if (timed && profile->tallies_are_samples)
      profiles->n_untimed += profile->tallies.len;
    else if (!timed || lines)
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
