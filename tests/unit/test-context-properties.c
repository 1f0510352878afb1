/* Callgrind's levels and callers, against a plain count over the stacks that they came from. */

#include "export/request.h"
#include "model/runs.h"
#include "query/compare/combination.h"
#include "query/compare/comparison.h"
#include "query/core/measure.h"
#include "query/groups.h"
#include "query/paths/path-tree.h"
#include "query/source/places.h"
#include "support/callgrind-text.h"
#include "support/profiles.h"

#define N_SEEDS 150
/* Its first filter leaves arcs that give the second one's subject more than its total. */
#define SEED_OF_STACKED_FILTERS 69575

#define N_PLACES (1 + 2 * N_RANDOM_FUNCTIONS)

/* An estimate of parts may miss their whole by rounding. Every weight is a multiple of 1000. */
#define ROUNDING 60

typedef struct {
  Separation separation;
  bool recursive;
  bool direct;              /* functions call themselves, which callers don't tell */
  const IsoAnalysis *whole; /* of the same threads, without transforms */
  Moments moments;          /* those selected */
  IsoAnalysis *analysis;
} Case;

typedef void (*Check) (const Case *test);

static bool
is_plain (const Case *test)
{
  return test->analysis->selection->transforms.len == 0;
}

static gsize
count_filters (const Case *test)
{
  gsize n = 0;

  for (gsize i = 0; i < test->analysis->selection->transforms.len; i++)
    n += iso_transform_is_filter (test->analysis->selection->transforms.data[i]);
  return n;
}

static bool
has_whole_stacks (const Case *test)
{
  return test->separation.callers >= MAX_RANDOM_DEPTH && !test->direct;
}

/* A figure that isn't marked holds the truth. Returns whether it is exact. */
static bool
assert_holds (IsoValue value, IsoCost truth)
{
  g_assert_cmpfloat (value.low, <=, value.high);
  if (value.flags & ISO_VALUE_ESTIMATED)
    return false;
  g_assert_cmpfloat (value.low, <=, truth);
  g_assert_cmpfloat (value.high, >=, truth);
  return value.low == value.high;
}

static bool
assert_total (const Case *test, const IsoFigures *figures, IsoCost truth)
{
  bool exact = assert_holds (iso_measure (test->analysis, figures, ISO_TOTAL), truth);

  g_assert_cmpint (figures->total_max, <=, test->analysis->overall.total + ROUNDING);
  g_assert_true (exact || !has_whole_stacks (test));
  return exact;
}

static void
check_functions (const Case *test)
{
  const IsoAnalysis *analysis = test->analysis;
  IsoCost sum = analysis->overall.self;

  assert_total (test, &analysis->overall, cost_of_chain (&test->moments, NULL, 0, ANYWHERE));
  for (IsoFunctionId id = 1; id <= N_RANDOM_FUNCTIONS; id++) {
    const IsoFigures *figures = &analysis->functions[id];
    bool exact = assert_total (test, figures, cost_of_chain (&test->moments, &id, 1, ANYWHERE));

    g_assert_true (exact || !is_plain (test) || test->separation.levels < 2);
    g_assert_true (exact || !test->separation.skip_direct ||
                   test->separation.callers < MAX_RANDOM_DEPTH ||
                   count_filters (test) < analysis->selection->transforms.len);
    assert_holds (iso_measure (analysis, figures, ISO_SELF),
                  cost_of_chain (&test->moments, &id, 1, AT_LEAF));
    g_assert_cmpint (figures->self, >=, 0);
    g_assert_cmpint (figures->self, <=, figures->total + ROUNDING);
    g_assert_cmpint (figures->total, <=,
                     MAX (figures->self, test->whole->functions[id].total_max) + ROUNDING);
    sum += figures->self;
  }
  g_assert_cmpfloat_with_epsilon ((double) sum, (double) analysis->overall.total, ROUNDING);
}

static void
check_edges (const Case *test)
{
  const IsoAnalysis *analysis = test->analysis;

  for (IsoFunctionId caller = 1; caller <= N_RANDOM_FUNCTIONS; caller++) {
    for (IsoFunctionId callee = 1; callee <= N_RANDOM_FUNCTIONS; callee++) {
      const IsoEdge *edge = iso_call_graph_find (analysis->graph, caller, callee);
      IsoCost truth =
          cost_of_chain (&test->moments, (IsoFunctionId[]){ caller, callee }, 2, ANYWHERE);

      if (edge == NULL) {
        g_assert_true (truth == 0 || analysis->estimated);
        continue;
      }
      g_assert_true (assert_holds (iso_measure_edge (analysis, edge, ISO_TOTAL), truth) ||
                     !has_whole_stacks (test));
      g_assert_cmpint (edge->cost, <=, analysis->functions[caller].total_max);
      g_assert_cmpint (edge->cost, <=, analysis->functions[callee].total_max);
    }
  }
}

static void
check_groups (const Case *test)
{
  for (guint members = 2; members < 2 << N_RANDOM_FUNCTIONS; members += 22) {
    bool is_member[N_RANDOM_FUNCTIONS + 1];
    IsoCost truth = 0;

    for (guint id = 0; id <= N_RANDOM_FUNCTIONS; id++)
      is_member[id] = members >> id & 1;
    for (gsize i = 0; i < test->moments.len; i++) {
      bool holds = false;

      for (guint depth = 0; depth < test->moments.data[i].depth; depth++)
        holds |= is_member[test->moments.data[i].functions[depth]];
      truth += holds ? test->moments.data[i].weight : 0;
    }

    IsoFigures figures = iso_measure_functions (test->analysis, is_member);

    assert_total (test, &figures, truth);
  }
}

/* With callee 0, of the line itself. */
static IsoCost
cost_of_line (const Moments *moments, guint32 place, IsoFunctionId callee)
{
  IsoCost cost = 0;

  for (const Moment *moment = moments->data; moment < moments->data + moments->len; moment++) {
    bool holds = false;

    for (guint i = 0; i < moment->depth; i++)
      holds |= moment->functions[i] * 2 - 2 + line_in_moment (moment, i) == place &&
               (callee == 0 || (i + 1 < moment->depth && moment->functions[i + 1] == callee));
    cost += holds ? moment->weight : 0;
  }
  return cost;
}

static void
check_lines (const Case *test)
{
  const IsoAnalysis *analysis = test->analysis;
  const IsoProfile *profile = analysis->profile;
  g_autofree guint32 *place_of_frame = g_new0 (guint32, profile->frames.len);
  bool lines_stay = count_filters (test) == analysis->selection->transforms.len;
  for (IsoFrameId id = 1; id < profile->frames.len; id++)
    place_of_frame[id] = profile->frames.data[id].function * 2 - 2 + profile->frames.data[id].line;

  g_auto (IsoPlaces) places = iso_places_measure (analysis, place_of_frame, N_PLACES);

  for (guint32 id = 1; id < N_PLACES; id++) {
    const IsoPlace *place = &places.data[id];

    g_assert_cmpint (place->figures.total, <=, place->figures.total_max);
    g_assert_cmpint (place->figures.total, <=,
                     analysis->functions[(id + 1) / 2].total_max + ROUNDING);
    for (gsize i = 0; lines_stay && i <= place->calls.len; i++) {
      const IsoFigures *figures = i > 0 ? &place->calls.data[i - 1].figures : &place->figures;
      IsoCost truth =
          cost_of_line (&test->moments, id, i > 0 ? place->calls.data[i - 1].callee : 0);

      /* A line's own cost is known by level, and not for each context. */
      if (place->function != 0)
        g_assert_true (assert_holds (iso_measure (analysis, figures, ISO_TOTAL), truth) ||
                       !has_whole_stacks (test) || !is_plain (test) || (i == 0 && test->recursive));
    }
  }
}

static guint
chain_of (const IsoPathTree *tree, IsoPathId id, IsoFunctionId *chain)
{
  guint length = tree->paths.data[id].depth + (tree->paths.data[0].function != 0);

  for (guint i = 0; i < length; i++, id = tree->paths.data[id].parent)
    chain[tree->direction == ISO_TO_CALLERS ? i : length - 1 - i] = tree->paths.data[id].function;
  return length;
}

/* A node's calls of itself are no steps. */
static bool
may_skip_steps (const Case *test, const IsoFunctionId *chain, guint length)
{
  const IsoAnalysis *analysis = test->analysis;

  for (IsoArcNodeId node = 0; node < analysis->flow.n_nodes; node++) {
    const IsoNodeFlow *flow = &analysis->flow.nodes[node];

    for (guint i = 0; flow->loops && !(flow->repeats_caller && is_plain (test)) && i < length;
         i++) {
      if (analysis->arc_costs.nodes.data[node].function == chain[i])
        return true;
    }
  }
  return false;
}

static void
check_path (const Case *test, const IsoPathTree *tree, IsoPathId id)
{
  const IsoPath *path = &tree->paths.data[id];
  bool whole = tree->paths.data[0].function == 0, down = tree->direction == ISO_TO_CALLEES;
  IsoFunctionId chain[100];
  guint length = chain_of (tree, id, chain);
  IsoCost below = 0;

  for (IsoPathId child = 0; child < path->n_children; child++)
    below += tree->paths.data[path->first_child + child].figures.total;
  if (whole)
    g_assert_cmpint (below, <=, path->figures.total + (id == 0 ? ROUNDING : path->n_children * 8));
  if (may_skip_steps (test, chain, length))
    return;

  Anchor anchor = !whole ? ANYWHERE : down ? AT_ROOT : AT_LEAF;
  IsoCost truth = cost_of_chain (&test->moments, chain, length, anchor);
  bool exact = assert_holds (iso_measure (test->analysis, &path->figures, ISO_TOTAL), truth);

  if (whole && down && id != 0 && !path->recursion)
    assert_holds (iso_measure (test->analysis, &path->figures, ISO_SELF),
                  cost_of_chain (&test->moments, chain, length, AT_ROOT | AT_LEAF));
  /* To the recorded depth, every path ran, and its cost is known unless a stack can hold it twice.
   */
  if (is_plain (test) && !test->direct && length <= test->separation.callers + 1 && id != 0 &&
      test->analysis->arc_costs.has_contexts) {
    g_assert_cmpint (truth, >, 0);
    g_assert_true (exact || (!whole && test->recursive));
  }
  g_assert_true (exact || !whole || !has_whole_stacks (test));
}

static void
check_paths (const Case *test)
{
  for (IsoFunctionId root = 0; root <= 2; root++) {
    for (IsoDirection direction = ISO_TO_CALLEES; direction <= ISO_TO_CALLERS; direction++) {
      g_autoptr (IsoPathTree) tree = iso_path_tree_new (test->analysis, direction, root);

      iso_path_tree_grow (tree, 0, 80);
      for (IsoPathId id = 0; id < tree->paths.len; id++) {
        if (iso_figures_present (&tree->paths.data[id].figures))
          check_path (test, tree, id);
      }
    }
  }
}

static IsoAnalysis *
filtered (const IsoAnalysis *whole, IsoTransformKind kind, IsoFunctionId subject)
{
  g_autoptr (IsoSelection) selection = iso_selection_copy (whole->selection);

  iso_selection_set_transform (selection, (IsoTransform){ kind, subject }, true);
  return iso_analysis_new (whole->profile, selection, NULL);
}

/* No path of a focused tree ends before the subject. */
static void
assert_all_paths_hold (const IsoAnalysis *focused, IsoFunctionId subject)
{
  g_autoptr (IsoPathTree) tree = iso_path_tree_new (focused, ISO_TO_CALLEES, 0);

  iso_path_tree_grow (tree, 0, 200);
  for (IsoPathId id = 1; id < tree->paths.len; id++) {
    IsoPathId above = id;

    while (above != 0 && tree->paths.data[above].function != subject)
      above = tree->paths.data[above].parent;
    if (above == 0)
      g_assert_cmpint (tree->paths.data[id].figures.self, <=, ROUNDING);
  }
}

static void
check_filters_agree (const Case *test)
{
  const IsoAnalysis *whole = test->whole;

  for (IsoFunctionId subject = 1; subject <= N_RANDOM_FUNCTIONS && is_plain (test); subject++) {
    g_autoptr (IsoAnalysis) focused = filtered (whole, ISO_TRANSFORM_FOCUS, subject);
    g_autoptr (IsoAnalysis) dropped = filtered (whole, ISO_TRANSFORM_DROP, subject);
    const IsoFigures *own = &whole->functions[subject];

    g_assert_cmpint (focused->overall.total, >=, own->total);
    g_assert_cmpint (focused->overall.total, <=, own->total_max);
    g_assert_cmpint (focused->functions[subject].total, ==, focused->overall.total);
    g_assert_cmpint (focused->functions[subject].self, ==, own->self);
    g_assert_false (iso_figures_present (&dropped->functions[subject]));
    if (test->separation.levels > 1)
      g_assert_true (assert_holds (iso_measure_selection (focused), own->total));
    for (IsoFunctionId id = 1; id <= N_RANDOM_FUNCTIONS; id++)
      g_assert_cmpint (focused->functions[id].self + dropped->functions[id].self, ==,
                       whole->functions[id].self);
    assert_all_paths_hold (focused, subject);
  }
}

static IsoFunctionId
namesake (const IsoAnalysis *analysis, IsoFunctionId function)
{
  for (IsoFunctionId id = 1; id < analysis->profile->functions.len; id++) {
    if (*iso_function_name (analysis->profile, id) == (char) ('a' + function - 1))
      return id;
  }
  return 0;
}

static void
assert_same_value (IsoValue a, IsoValue b)
{
  g_assert_cmpfloat_with_epsilon (a.low, b.low, 5);
  g_assert_cmpfloat_with_epsilon (a.high, b.high, 5);
  g_assert_cmpint (a.flags, ==, b.flags);
}

/* The totals, and the paths that are exact. */
static void
assert_same (const IsoAnalysis *own, const IsoAnalysis *other)
{
  g_autoptr (IsoPathTree) tree = iso_path_tree_new (own, ISO_TO_CALLEES, 0);
  g_autoptr (IsoPathTree) other_tree = iso_path_tree_new (other, ISO_TO_CALLEES, 0);

  for (IsoFunctionId id = 1; id <= N_RANDOM_FUNCTIONS; id++) {
    if (iso_figures_present (&own->functions[id]))
      assert_same_value (iso_measure_function (own, id, ISO_TOTAL),
                         iso_measure_function (other, namesake (other, id), ISO_TOTAL));
  }
  iso_path_tree_grow (tree, 0, 60);

  g_autofree IsoPathId *twins = g_new0 (IsoPathId, tree->paths.len);

  for (IsoPathId id = 1; id < tree->paths.len; id++) {
    const IsoPath *path = &tree->paths.data[id];
    IsoValue value = iso_measure (own, &path->figures, ISO_TOTAL);

    if ((value.flags & ISO_VALUE_ESTIMATED) || (path->parent != 0 && twins[path->parent] == 0))
      continue;
    twins[id] =
        iso_path_tree_child (other_tree, twins[path->parent], namesake (other, path->function));
    assert_same_value (value,
                       iso_measure (other, &other_tree->paths.data[twins[id]].figures, ISO_TOTAL));
  }
}

static IsoProfile *
read_back (GBytes *written)
{
  g_autoptr (GBytes) file = written;
  IsoProfile *profile =
      try_profile_from_bytes (g_bytes_get_data (file, NULL), g_bytes_get_size (file), NULL);

  g_assert_cmpuint (profile->problems.len, ==, 0);
  return profile;
}

static IsoProfile *
two_runs_of (IsoProfile *profile)
{
  g_autoptr (IsoBuilder) builder = iso_builder_new ();

  iso_builder_add_runs (builder, (IsoRunPart[]){ { profile, 0 }, { profile, 1 } }, 2);
  return iso_builder_finish (builder, NULL);
}

static void
check_contexts_last (const Case *test)
{
  const IsoAnalysis *own = test->analysis;

  if (!is_plain (test) || own->selection->hidden_threads.len > 0)
    return;

  g_autoptr (IsoProfile) samples = profile_from_text ("a;b 1\n");
  IsoProfile *copies[] = {
    read_back (iso_export_saved (own->profile, &(IsoSavedSources){ 0 }, NULL)),
    two_runs_of (own->profile),
    iso_profile_compare (own->profile, own->profile, NULL, NULL),
    iso_profile_combine (samples, own->profile, NULL),
    test->separation.levels == 2
        ? read_back (iso_export_callgrind (&(IsoExportRequest){ own->profile, own }, NULL))
        : NULL,
  };

  for (gsize i = 0; i < G_N_ELEMENTS (copies) && (i < 4 || copies[i] != NULL); i++) {
    g_autoptr (IsoAnalysis) other = analyse (copies[i], "Ir");

    assert_same (own, other);
    if (other->baseline != NULL)
      assert_same (own, other->baseline);
    iso_profile_unref (copies[i]);
  }
}

static void
remove_direct_recursion (Moments *moments)
{
  for (Moment *moment = moments->data; moment < moments->data + moments->len; moment++) {
    guint n = 1;

    for (guint depth = 1; depth < moment->depth; depth++) {
      if (moment->functions[depth] != moment->functions[n - 1])
        moment->functions[n++] = moment->functions[depth];
    }
    moment->depth = n;
  }
}

static void
run_property (gconstpointer data)
{
  static const Separation separations[] = { { 2, 0 },       { 2, 1 }, { 2, 3 },
                                            { 2, 100 },     { 1, 0 }, { 1, 2 },
                                            { 1, 100 },     { 4, 0 }, { 2, 100, true },
                                            { 2, 2, true }, { 2, 0 } };

  for (guint32 i = 0; i <= (g_test_thorough () ? 50 : 1) * N_SEEDS; i++) {
    guint32 seed = i > 0 ? i - 1 : SEED_OF_STACKED_FILTERS;
    g_autoptr (GRand) random = g_rand_new_with_seed (seed);
    g_auto (Moments) moments = { 0 };
    Separation separation = separations[seed % G_N_ELEMENTS (separations)];

    iso_profile_unref (random_profile (random, ISO_EVIDENCE_ARCS, seed % 4 != 0, &moments));

    bool direct = seed % 4 == 1 || seed % 4 == 2;

    if (!direct)
      remove_direct_recursion (&moments);

    g_autofree char *text = callgrind_text (&moments, separation);
    g_autoptr (IsoProfile) profile = profile_from_text (text);

    g_assert_cmpuint (profile->problems.len, ==, 0);
    for (int step = 0; step < 4; step++) {
      g_autoptr (IsoSelection) selection =
          step == 0 ? iso_selection_new (profile) : random_selection (random, profile);
      g_autoptr (IsoAnalysis) analysis = iso_analysis_new (profile, selection, NULL);
      Case test = { separation, seed % 4 != 0, direct, NULL, select_moments (&moments, selection),
                    analysis };

      g_test_message ("seed %u, step %d", seed, step);
      selection->transforms.len = 0;

      g_autoptr (IsoAnalysis) whole = iso_analysis_new (profile, selection, NULL);

      test.whole = whole;
      (*(const Check *) data) (&test);
      iso_vector_free (&test.moments);
    }
  }
}

int
main (int argc, char **argv)
{
  static const struct {
    const char *path;
    Check check;
  } checks[] = {
    { "/contexts/functions", check_functions }, { "/contexts/edges", check_edges },
    { "/contexts/groups", check_groups },       { "/contexts/lines", check_lines },
    { "/contexts/paths", check_paths },         { "/contexts/filters-agree", check_filters_agree },
    { "/contexts/last", check_contexts_last }
  };

  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (checks); i++)
    g_test_add_data_func (checks[i].path, &checks[i].check, run_property);
  return g_test_run ();
}
