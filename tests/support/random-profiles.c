#include "support/random-profiles.h"

#include "model/builder.h"

static IsoModuleId
module_of (IsoFunctionId function)
{
  return 2 - function % 2;
}

static IsoFrameId
frame_at (IsoBuilder *builder, const Moment *moment, guint depth)
{
  /* Two lines for each function keep frames from being the same thing as functions. */
  return iso_builder_frame (builder, (IsoFrame){ .function = moment->functions[depth],
                                                 .line = 1 + depth % 2,
                                                 .inlined = moment->inlined[depth] });
}

static IsoStackId
stack_of (IsoBuilder *builder, const Moment *moment, guint depth)
{
  IsoStackId stack = 0;

  for (guint i = 0; i < depth; i++)
    stack = iso_builder_stack (builder, stack, frame_at (builder, moment, i));
  return stack;
}

/* Returns from some of the calls and makes a few more. Gives the depth that stayed. */
static guint
wander (GRand *random, Moment *moment, bool recursive, bool inlining)
{
  guint kept = moment->depth = g_rand_boolean (random)
                                   ? moment->depth
                                   : (guint) g_rand_int_range (random, 0, (int) moment->depth + 1);

  while (moment->depth < MAX_RANDOM_DEPTH &&
         (moment->depth == 0 || g_rand_int_range (random, 0, 5) < 3)) {
    IsoFunctionId lowest =
        recursive || moment->depth == 0 ? 1 : moment->functions[moment->depth - 1] + 1;

    if (lowest > N_RANDOM_FUNCTIONS)
      break;
    moment->inlined[moment->depth] = inlining && g_rand_int_range (random, 0, 4) == 0;
    moment->functions[moment->depth++] = g_rand_int_range (
        random, (int) lowest,
        MIN (lowest + (recursive ? N_RANDOM_FUNCTIONS : 3), N_RANDOM_FUNCTIONS + 1));
  }
  return kept;
}

static void
add_to_lane (IsoBuilder *builder, IsoLane *lane, const Moment *moment, guint kept)
{
  for (guint depth = 0; depth < moment->depth; depth++) {
    if (depth < kept)
      iso_vector_last (&lane->rows.data[depth].end) = moment->time + 1;
    else
      iso_lane_add (lane, depth, moment->time, moment->time + 1,
                    stack_of (builder, moment, depth + 1), 0);
  }
}

static void
add_to_arcs (IsoBuilder *builder, IsoArcSet *set, const Moment *moment)
{
  for (guint depth = 1; depth < moment->depth; depth++)
    iso_arc_set_add_call (set, frame_at (builder, moment, depth - 1), moment->functions[depth], 1,
                          &moment->weight);
  iso_arc_set_add_self (set, frame_at (builder, moment, moment->depth - 1), &moment->weight);
}

IsoProfile *
random_profile (GRand *random, IsoEvidence evidence, bool recursive, Moments *moments)
{
  g_autoptr (IsoBuilder) builder = iso_builder_new ();
  IsoMetricId metric = iso_builder_metric (builder, iso_builder_string (builder, "cost"),
                                           ISO_UNIT_NANOSECONDS, evidence);

  iso_builder_module (builder, iso_builder_string (builder, "/home/me/program"), 0,
                      ISO_MODULE_PLAIN);
  iso_builder_module (builder, iso_builder_string (builder, "/usr/lib/library.so"), 0,
                      ISO_MODULE_PLAIN);
  for (IsoFunctionId id = 1; id <= N_RANDOM_FUNCTIONS; id++)
    iso_builder_function (builder,
                          iso_builder_string (builder, (char[]){ (char) ('a' + id - 1), 0 }),
                          module_of (id), 0);

  for (int i = 0; i < N_RANDOM_THREADS; i++) {
    Moment moment = { .thread = iso_builder_thread (builder, (IsoThread){ 1, i }) };
    IsoLane *lane = evidence == ISO_EVIDENCE_SPANS
                        ? iso_builder_add_lane (builder, moment.thread, metric, 0)
                        : NULL;
    IsoArcSet *set = evidence == ISO_EVIDENCE_ARCS
                         ? iso_builder_add_arc_set (builder, moment.thread, &metric, 1)
                         : NULL;
    IsoTime duration = g_rand_int_range (random, 1, g_rand_boolean (random) ? 5 : RANDOM_DURATION);

    for (; moment.time < duration; moment.time++) {
      guint kept = wander (random, &moment, recursive, set == NULL);

      moment.weight = lane != NULL ? 1 : 1000 * g_rand_int_range (random, 1, 100);
      if (lane != NULL)
        add_to_lane (builder, lane, &moment, kept);
      else if (set != NULL)
        add_to_arcs (builder, set, &moment);
      else
        iso_track_add_timed (iso_builder_track (builder, moment.thread, metric), moment.time,
                             stack_of (builder, &moment, moment.depth), moment.weight);
      iso_vector_push (moments, moment);
    }
  }
  return iso_builder_finish (builder, NULL);
}

IsoSelection *
random_selection (GRand *random, const IsoProfile *profile)
{
  IsoSelection *selection = iso_selection_new (profile);

  if (profile->metrics.data[0].timed && g_rand_boolean (random)) {
    selection->from = g_rand_int_range (random, 0, RANDOM_DURATION / 2);
    selection->to = g_rand_int_range (random, (int) selection->from, RANDOM_DURATION);
  }
  for (int n = g_rand_int_range (random, 0, 3); n > 0; n--)
    iso_selection_show_thread (selection, g_rand_int_range (random, 0, N_RANDOM_THREADS),
                               g_rand_int_range (random, 0, 3) == 0);
  for (int n = g_rand_int_range (random, 0, 4); n > 0; n--) {
    IsoTransform transform = { g_rand_int_range (random, 0, ISO_TRANSFORM_OWN_CODE_ONLY + 1),
                               g_rand_int_range (random, 1, N_RANDOM_FUNCTIONS + 1) };

    if (transform.kind == ISO_TRANSFORM_MERGE_MODULE ||
        transform.kind == ISO_TRANSFORM_COLLAPSE_MODULE)
      transform.subject = module_of (transform.subject);
    else if (transform.kind >= ISO_TRANSFORM_HIDE_INLINED)
      transform.subject = 0;
    iso_selection_set_transform (selection, transform, true);
  }
  return selection;
}

static bool
holds_chain (const Moment *moment, const IsoFunctionId *chain, guint length, Anchor anchor)
{
  for (guint start = 0; start + length <= moment->depth; start++) {
    if (((anchor & AT_ROOT) && start > 0) || ((anchor & AT_LEAF) && start + length < moment->depth))
      continue;
    if (length == 0 || memcmp (moment->functions + start, chain, length * sizeof *chain) == 0)
      return true;
  }
  return false;
}

IsoCost
cost_of_chain (const Moments *moments, const IsoFunctionId *chain, guint length, Anchor anchor)
{
  IsoCost cost = 0;

  for (gsize i = 0; i < moments->len; i++)
    cost += holds_chain (&moments->data[i], chain, length, anchor) ? moments->data[i].weight : 0;
  return cost;
}

static bool
keeps (const IsoSelection *selection, const Moment *moment)
{
  for (gsize i = 0; i < selection->transforms.len; i++) {
    IsoTransform transform = selection->transforms.data[i];

    if (transform.kind == (holds_chain (moment, &transform.subject, 1, ANYWHERE)
                               ? ISO_TRANSFORM_DROP
                               : ISO_TRANSFORM_FOCUS))
      return false;
  }
  for (gsize i = 0; i < selection->hidden_threads.len; i++) {
    if (selection->hidden_threads.data[i] == moment->thread)
      return false;
  }
  return moment->time >= selection->from && moment->time < selection->to;
}

static bool
removes (const IsoSelection *selection, IsoFunctionId caller, IsoFunctionId shown_caller,
         IsoFunctionId function, bool inlined)
{
  IsoModuleId module = module_of (function);

#define HAS(kind, subject)                                                                         \
  iso_selection_has_transform (selection, (IsoTransform){ ISO_TRANSFORM_##kind, subject })
  return HAS (MERGE, function) || HAS (MERGE_MODULE, module) ||
         (HAS (COLLAPSE_MODULE, module) && caller != 0 && module_of (caller) == module) ||
         (HAS (COLLAPSE_RECURSION, function) && shown_caller == function) ||
         (HAS (HIDE_INLINED, 0) && inlined) || (HAS (OWN_CODE_ONLY, 0) && module == 2);
}

Moments
select_moments (const Moments *moments, const IsoSelection *selection)
{
  Moments selected = { 0 };

  for (gsize i = 0; i < moments->len; i++) {
    const Moment *recorded = &moments->data[i];
    Moment shown = *recorded;

    shown.depth = 0;
    for (guint j = 0; j < recorded->depth; j++) {
      if (!removes (selection, j > 0 ? recorded->functions[j - 1] : 0,
                    shown.depth > 0 ? shown.functions[shown.depth - 1] : 0, recorded->functions[j],
                    recorded->inlined[j]))
        shown.functions[shown.depth++] = recorded->functions[j];
    }
    if (keeps (selection, recorded))
      iso_vector_push (&selected, shown);
  }
  return selected;
}
