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

static void
sort_samples (IsoV8Profile *profile)
{
  for (gsize i = 1; i < profile->samples.len; i++) {
    if (profile->samples.data[i].time < profile->samples.data[i - 1].time) {
      iso_vector_sort (&profile->samples, compare_samples, NULL);
      return;
    }
  }
}

static int
compare_profiles (gconstpointer a, gconstpointer b, gpointer unused)
{
  const IsoV8Profile *x = *(IsoV8Profile *const *) a, *y = *(IsoV8Profile *const *) b;

  if (x->samples.len == 0 || y->samples.len == 0)
    return ISO_COMPARE (x->samples.len == 0, y->samples.len == 0);
  return compare_samples (x->samples.data, y->samples.data, NULL);
}

/* A sample lasts until the next, and the last one as long as the others do on average. Two
 * profilers can watch one thread at once, so time that its track covers already is left out. */
static void
add_samples (IsoV8Profile *profile, const IsoStackId *stacks)
{
  IsoTrack *track = find_track (profile, "sampled-time", _ ("Time between JavaScript samples"),
                                ISO_UNIT_NANOSECONDS);
  const IsoV8Sample *samples = profile->samples.data;
  gsize last = profile->samples.len - 1, room = track->time.len + profile->samples.len;
  IsoTime mean = last > 0 ? (samples[last].time - samples[0].time) / (gint64) last
                          : MAX (0, samples[0].time - profile->start);
  IsoTime covered = track->time.len > 0 ? iso_vector_last (&track->time) : G_MININT64;

  iso_vector_reserve (&track->time, room);
  iso_vector_reserve (&track->stack, room);
  iso_vector_reserve (&track->weight, room);
  for (gsize i = 0; i <= last; i++) {
    if (samples[i].time <= covered)
      continue;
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
  IsoTrack *track = NULL;

  for (gsize i = 0; i < profile->tallies.len; i++) {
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
  g_autofree IsoFunctionId *functions =
      iso_v8_functions_resolve (&profiles->functions, profiles->builder);
  bool lines = false;

  for (gsize i = 0; i < profiles->list.len; i++) {
    lines |= profiles->list.data[i]->tallies_have_lines;
    sort_samples (profiles->list.data[i]);
  }
  iso_vector_sort (&profiles->list, compare_profiles, NULL);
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
