/* The costs of lines against a plain count over the stacks themselves, on seeded random profiles.
 */

#include "query/source/annotation.h"
#include "query/source/hot-lines.h"
#include "support/lined-profiles.h"
#include "support/profiles.h"
#include "support/programs.h"

#define N_SEEDS 300
#define N_FUNCTIONS 5
#define N_LINES 4
#define N_SAMPLES 30
#define MAX_DEPTH 7
#define ANY N_FUNCTIONS

static const char *const names[N_FUNCTIONS] = { "a", "b", "c", "libd", "libe" };

typedef struct {
  guint function;
  guint line;
  bool inlined;
} Step;

typedef struct {
  Step steps[MAX_DEPTH];
  guint depth;
  IsoCost weight;
} Sample;

typedef struct {
  Sample samples[N_SAMPLES]; /* as the selection leaves them */
  bool hide_inlined, own_only, collapse;
  guint merged, dropped; /* ANY for none */
  IsoAnalysis *analysis;
} Case;

static bool
is_library (guint function)
{
  return g_str_has_prefix (names[function], "lib");
}

/* The first rows name every function, so that each is in the profile. */
static char *
make_samples (GRand *random, Case *test, bool recursive)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < N_SAMPLES; i++) {
    Sample *sample = &test->samples[i];
    guint depth = g_rand_int_range (random, 1, MAX_DEPTH + 1);
    guint function = i % N_FUNCTIONS;

    for (sample->depth = 0; sample->depth < depth && function < N_FUNCTIONS; sample->depth++) {
      Step step = { function, g_rand_int_range (random, 1, N_LINES + 1),
                    sample->depth > 0 && g_rand_int_range (random, 0, 4) == 0 };

      sample->steps[sample->depth] = step;
      g_string_append_printf (text, "%s%s%s:%u", sample->depth > 0 ? ";" : "",
                              step.inlined ? "~" : "", names[function], step.line);
      function = recursive ? (guint) g_rand_int_range (random, 0, N_FUNCTIONS)
                           : function + g_rand_int_range (random, 1, 3);
    }
    sample->weight = g_rand_int_range (random, 1, 100);
    g_string_append_printf (text, " %" G_GINT64_FORMAT "\n", sample->weight);
  }
  return g_string_free (text, FALSE);
}

static void
transform_sample (const Case *test, Sample *sample)
{
  guint depth = 0;

  for (guint i = 0; i < sample->depth; i++) {
    Step step = sample->steps[i];

    if (step.function == test->dropped)
      sample->weight = 0;
    if ((test->hide_inlined && step.inlined) || (test->own_only && is_library (step.function)) ||
        step.function == test->merged)
      continue;

    /* A collapsed call of function 0 to itself leaves the inner frame. */
    if (test->collapse && step.function == 0 && depth > 0 && sample->steps[depth - 1].function == 0)
      depth--;
    sample->steps[depth++] = step;
  }
  sample->depth = depth;
}

static IsoSelection *
choose_transforms (GRand *random, Case *test, const IsoProfile *profile)
{
  IsoSelection *selection = iso_selection_new (profile);

  test->hide_inlined = g_rand_boolean (random);
  test->own_only = g_rand_int_range (random, 0, 4) == 0;
  test->collapse = g_rand_boolean (random);
  test->merged = g_rand_int_range (random, 1, ANY + 1);
  test->dropped = g_rand_boolean (random) ? ANY : g_rand_int_range (random, 0, ANY);

  const struct {
    IsoTransformKind kind;
    bool applied;
    const char *subject;
  } steps[] = {
    { ISO_TRANSFORM_HIDE_INLINED, test->hide_inlined },
    { ISO_TRANSFORM_OWN_CODE_ONLY, test->own_only },
    { ISO_TRANSFORM_COLLAPSE_RECURSION, test->collapse, names[0] },
    { ISO_TRANSFORM_MERGE, test->merged != ANY, names[test->merged % ANY] },
    { ISO_TRANSFORM_DROP, test->dropped != ANY, names[test->dropped % ANY] },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++) {
    IsoFunctionId subject =
        steps[i].subject != NULL ? function_named (profile, steps[i].subject) : 0;

    iso_selection_set_transform (selection, (IsoTransform){ steps[i].kind, subject },
                                 steps[i].applied);
  }
  for (guint i = 0; i < N_SAMPLES; i++)
    transform_sample (test, &test->samples[i]);
  return selection;
}

/* What is spent at a line by the functions in the mask, or only in its calls to `callee`. */
static IsoFigures
count (const Case *test, guint mask, guint line, guint callee)
{
  IsoFigures figures = { 0 };

  for (const Sample *sample = test->samples; sample < test->samples + N_SAMPLES; sample++) {
    bool holds = false;

    for (guint i = 0; i < sample->depth; i++) {
      bool leaf = i + 1 == sample->depth;
      bool here = (mask >> sample->steps[i].function & 1) && sample->steps[i].line == line;

      holds |= here && (callee == ANY || (!leaf && sample->steps[i + 1].function == callee));
      figures.self += here && leaf ? sample->weight : 0;
    }
    figures.total += holds ? sample->weight : 0;
  }
  return figures;
}

static void
check_total (const Case *test, const IsoFigures *figures, IsoCost truth, bool exact)
{
  g_assert_cmpint (figures->total, <=, truth);
  g_assert_cmpint (figures->total_max, >=, truth);
  g_assert_cmpint (figures->total_max, <=, test->analysis->overall.total);
  if (exact)
    g_assert_cmpint (figures->total, ==, figures->total_max);
}

static void
check_calls (const Case *test, guint function, const IsoSheetLine *line, bool exact)
{
  for (guint callee = 0; callee < N_FUNCTIONS; callee++) {
    IsoFigures listed = { 0 };

    for (gsize i = 0; i < line->place->calls.len; i++) {
      if (line->place->calls.data[i].callee ==
          function_named (test->analysis->profile, names[callee]))
        listed = line->place->calls.data[i].figures;
    }
    check_total (test, &listed, count (test, 1 << function, line->number, callee).total, exact);
  }
}

static void
check_function (const Case *test, guint function, bool exact)
{
  const IsoAnalysis *analysis = test->analysis;
  g_autoptr (IsoSourceFinder) finder = iso_source_finder_new (analysis->profile, NULL);
  g_autoptr (IsoAnnotation) annotation =
      iso_annotation_new (analysis, function_named (analysis->profile, names[function]), finder);
  guint others = (is_library (function) ? 030 : 007) & ~(1 << function);
  guint listed = 0;

  for (gsize i = 0; annotation->sheets.len > 0 && i < annotation->sheets.data[0].lines.len; i++) {
    const IsoSheetLine *line = &annotation->sheets.data[0].lines.data[i];
    IsoFigures truth = count (test, line->neighbour ? others : 1u << function, line->number, ANY);

    g_assert_cmpint (line->place->figures.self, ==, truth.self);
    check_total (test, &line->place->figures, truth.total,
                 exact && (analysis->tree != NULL || !line->neighbour));
    if (!line->neighbour) {
      check_calls (test, function, line, exact);
      listed |= 1 << line->number;
    }
  }
  for (guint line = 1; line <= N_LINES; line++)
    g_assert_cmpint (listed >> line & 1, ==, count (test, 1 << function, line, ANY).total > 0);
}

static void
check_hot_lines (const Case *test)
{
  g_autoptr (IsoSourceFinder) finder = iso_source_finder_new (test->analysis->profile, NULL);
  g_autoptr (IsoHotLines) hot = iso_hot_lines_new (test->analysis, N_LINES, finder, NULL);
  IsoCost truth[N_LINES + 1] = { 0 };
  IsoCost actual[N_LINES + 1] = { 0 };

  for (const Sample *sample = test->samples; sample < test->samples + N_SAMPLES; sample++) {
    guint depth = sample->depth;

    while (depth > 0 && is_library (sample->steps[depth - 1].function))
      depth--;
    if (depth > 0)
      truth[sample->steps[depth - 1].line] += sample->weight;
  }
  for (gsize i = 0; i < hot->lines.len; i++)
    actual[hot->lines.data[i].line] = hot->lines.data[i].cost;
  if (test->analysis->tree != NULL)
    g_assert_false (hot->estimated);
  if (!hot->estimated)
    g_assert_cmpmem (actual, sizeof actual, truth, sizeof truth);
}

/* Filtered arcs are estimates, so only stacks are transformed. */
static void
test_lines (gconstpointer data)
{
  IsoEvidence evidence = GPOINTER_TO_INT (data);

  for (guint seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr (GRand) random = g_rand_new_with_seed (seed);
    bool recursive = seed % 3 != 0;
    bool stacks = evidence == ISO_EVIDENCE_SAMPLES;
    Case test = { 0 };
    g_autofree char *text = make_samples (random, &test, recursive);
    g_autoptr (IsoProfile) profile = profile_with_lines (text, evidence);
    g_autoptr (IsoSelection) selection =
        stacks ? choose_transforms (random, &test, profile) : iso_selection_new (profile);
    g_autoptr (IsoAnalysis) analysis = iso_analysis_new (profile, selection, NULL);

    test.analysis = analysis;
    for (guint function = 0; function < N_FUNCTIONS; function++)
      check_function (&test, function, stacks || !recursive);
    check_hot_lines (&test);
  }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_data_func ("/annotation/samples", GINT_TO_POINTER (ISO_EVIDENCE_SAMPLES), test_lines);
  g_test_add_data_func ("/annotation/arcs", GINT_TO_POINTER (ISO_EVIDENCE_ARCS), test_lines);
  return g_test_run ();
}
