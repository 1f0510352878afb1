#include "query/compare/combination.h"
#include "query/compare/comparison.h"
#include "support/profiles.h"
#include "support/programs.h"

static IsoProfile *
compare (const char *before_text, const char *after_text)
{
  g_autoptr (IsoProfile) before = profile_from_text (before_text);
  g_autoptr (IsoProfile) after = profile_from_text (after_text);
  g_autoptr (GError) error = NULL;
  IsoProfile *joined = iso_profile_compare (before, after, NULL, &error);

  g_assert_no_error (error);
  return joined;
}

static IsoProfile *
combine (const char *base_text, const char *added_text)
{
  g_autoptr (IsoProfile) base = profile_from_text (base_text);
  g_autoptr (IsoProfile) added = profile_from_text (added_text);
  g_autoptr (GError) error = NULL;
  IsoProfile *joined = iso_profile_combine (base, added, &error);

  g_assert_no_error (error);
  return joined;
}

/* "name: before > after" for each function that has self cost, the largest after first. */
static void
assert_rows (const char *before, const char *after, const char *expected)
{
  g_autoptr (IsoProfile) joined = compare (before, after);
  g_autoptr (IsoAnalysis) analysis = analyse (joined, NULL);
  g_auto (IsoIds) functions = iso_analysis_rank (analysis, false);
  g_autoptr (GString) rows = g_string_new (NULL);

  for (gsize i = 0; i < functions.len; i++) {
    IsoFunctionId id = functions.data[i];
    int was = (int) analysis->baseline->functions[id].self, is = (int) analysis->functions[id].self;

    if (was != 0 || is != 0)
      g_string_append_printf (rows, "%s: %d > %d\n", iso_function_name (joined, id), was, is);
  }
  g_assert_cmpstr (rows->str, ==, expected);
}

static void
test_a_changed_signature_keeps_its_row (void)
{
  assert_rows ("main;int ns::f(int) 9\n", "main;long ns::f(int, double const*) const 2\n",
               "long ns::f(int, double const*) const: 9 > 2\n");
  assert_rows ("main;void f<float>(float) 9\n", "main;void f<double>(double) 2\n",
               "void f<double>(double): 9 > 2\n");
}

/* gcc gives such bodies no file. */
static void
test_openmp_bodies_stay_in_their_function (void)
{
  const char *text = "events: Ir\nfl=a.cpp\nfn=dot(int)\n1 1\nfl=???\n"
                     "fn=dot(int) [clone ._omp_fn.0]\n0 4\nfn=dot(int) [clone ._omp_fn.1]\n0 5\n";

  assert_rows (text, text, "dot(int): 10 > 10\n");
}

static void
test_overloads_stay_apart (void)
{
  assert_rows ("f(int) 9\nf(double) 7\n", "f(double) 3\nf(int) 2\n",
               "f(double): 7 > 3\nf(int): 9 > 2\n");
  assert_rows ("f(int) 9\nf(double) 7\n", "f(int) 2\n", "f(int): 9 > 2\nf(double): 7 > 0\n");
  assert_rows ("f(int) 9\nf(double) 7\n", "f(int) 3\nf(double, bool) 2\n",
               "f(int): 9 > 3\nf(double, bool): 7 > 2\n");
  assert_rows ("A::run() 9\n", "B::run() 2\n", "B::run(): 0 > 2\nA::run(): 9 > 0\n");
}

static void
test_an_unclear_successor_is_not_guessed (void)
{
  assert_rows ("f(int) 9\n", "f(long) 3\nf(char) 2\n",
               "f(long): 0 > 3\nf(char): 0 > 2\nf(int): 9 > 0\n");
}

static void
test_what_compilers_add_is_overlooked (void)
{
  assert_rows ("f.isra.0 9\n", "f.constprop.1.isra.2 2\n", "f.constprop.1.isra.2: 9 > 2\n");
  assert_rows ("f(int) [clone .isra.0] 9\nf(char) 5\n", "f(int) 2\nf(char) [clone .cold] 1\n",
               "f(int): 9 > 2\nf(char) [clone .cold]: 5 > 1\n");
  assert_rows ("f.part.0 9\nf.cold 1\nf 5\n", "f.constprop.0 2\nf.constprop.1 1\n", "f: 15 > 3\n");
  assert_rows ("m::f::h0123456789abcdef 9\n", "m::f::hfedcba9876543210 2\n",
               "m::f::hfedcba9876543210: 9 > 2\n");
  assert_rows ("Object.clone 9\n", "Object.part 2\n", "Object.part: 0 > 2\nObject.clone: 9 > 0\n");
}

static void
test_places_in_names_are_overlooked (void)
{
  assert_rows ("work (/old/a.py:10) 9\nwork (/old/b.py:10) 5\n",
               "work (/new/a.py:14) 2\nwork (/new/b.py:10) 1\n", "work: 9 > 2\nwork: 5 > 1\n");
}

static const char old_build[] = "# callgrind format\npositions: instr line\nevents: Ir\n"
                                "ob=/old/slow\n"
                                "fl=/old/a/util.c\nfn=init\n0x10 3 90\n"
                                "fl=/old/b/util.c\nfn=init\n0x20 3 70\nfn=gone\n0x28 9 1\n"
                                "fl=/old/main.c\nfn=main\n0x30 5 50\n";
static const char new_build[] = "# callgrind format\npositions: instr line\nevents: Ir\n"
                                "ob=/new/fast\n"
                                "fl=/new/b/util.c\nfn=init\n0x50 4 7\n"
                                "fl=/new/a/util.c\nfn=init\n0x60 8 9\n"
                                "fl=/new/main.c\nfn=main\n0x70 6 5\n";

static void
test_build_folders_and_program_names_are_overlooked (void)
{
  g_autoptr (IsoProfile) joined = compare (old_build, new_build);
  const IsoFunction *gone = &joined->functions.data[function_named (joined, "gone")];

  assert_rows (old_build, new_build, "init: 90 > 9\ninit: 70 > 7\nmain: 50 > 5\ngone: 1 > 0\n");
  g_assert_cmpstr (iso_module_path (joined, gone->module), ==, "/new/fast");
}

static void
test_the_older_lines_have_files_of_their_own (void)
{
  g_autoptr (IsoProfile) joined = compare (new_build, new_build);
  g_autoptr (IsoAnalysis) analysis = analyse (joined, NULL);

  g_assert_cmpuint (analysis->baseline->arc_costs.self.len, ==, 3);
  for (gsize i = 0; i < 3; i++) {
    const IsoFrame *was = &joined->frames.data[analysis->baseline->arc_costs.self.data[i].frame];
    const IsoFrame *is = &joined->frames.data[analysis->arc_costs.self.data[i].frame];

    g_assert_cmpuint (was->function, ==, is->function);
    g_assert_true (joined->files.data[was->file].earlier);
    g_assert_false (joined->files.data[is->file].earlier);
    g_assert_cmpuint (joined->files.data[was->file].twin, ==, is->file);
    g_assert_cmpuint (joined->files.data[is->file].twin, ==, was->file);
    g_assert_cmpuint (was->address, ==, 0);
    g_assert_cmpuint (is->address, !=, 0);
  }
}

#define SAMPLE(thread, time) thread " " time ": 10 cpu-clock:\n\t1 f (/p)\n\n"

static void
test_a_thread_is_compared_with_one_older_thread (void)
{
  g_autoptr (IsoProfile) joined =
      compare (SAMPLE ("slow 1", "1.0") SAMPLE ("worker 2", "2.0") SAMPLE ("worker 3", "9.0"),
               SAMPLE ("worker 8", "1.0") SAMPLE ("fast 7", "2.0"));
  g_autoptr (IsoSelection) selection = iso_selection_new (joined);

  bool chosen[5] = { 0 };

  g_assert_cmpuint (joined->threads.len, ==, 5);
  g_assert_cmpint (joined->duration, ==, 1000000000);
  for (IsoThreadId id = 0; id < 5; id++)
    chosen[id] = joined->threads.data[id].tid == 8;
  iso_selection_show_roles (selection, joined, chosen, true, true);

  g_autoptr (IsoAnalysis) workers = iso_analysis_new (joined, selection, NULL);

  g_assert_cmpint (workers->baseline->overall.total, ==, 10);
}

static void
test_scales_are_brought_together (void)
{
  g_autoptr (IsoProfile) joined = compare ("f 1.25\n", "f 3\n");
  g_autoptr (IsoAnalysis) analysis = analyse (joined, "samples");
  gint64 scale = analysis->metric->scale;

  g_assert_cmpint (analysis->baseline->metric->scale, ==, scale);
  g_assert_cmpint (analysis->overall.total, ==, 3 * scale);
  g_assert_cmpint (analysis->baseline->overall.total * 4, ==, 5 * scale);
}

static void
test_only_common_metrics_are_compared (void)
{
  g_autoptr (IsoProfile) joined = compare ("# callgrind format\nevents: Dr Dw\nfn=f\n1 4 5\n",
                                           "# callgrind format\nevents: Ir Dw\nfn=f\n1 2 3\n");
  g_autoptr (IsoAnalysis) common = analyse (joined, NULL), other = analyse (joined, "Ir");
  g_autoptr (IsoProfile) folded = profile_from_text ("f 1\n");
  g_autoptr (GError) error = NULL;

  g_assert_cmpint (common->baseline->overall.total, ==, 5);
  g_assert_cmpint (common->overall.total, ==, 3);
  g_assert_null (other->baseline);
  g_assert_null (iso_profile_compare (folded, joined, NULL, &error));
  assert_contains (error->message, "no metric in common (before: samples; after: Ir, Dw)");
}

static void
test_unlike_recordings_get_a_warning (void)
{
  g_autoptr (IsoProfile) events =
      compare ("p 1 1.0: 10 cpu-clock:u:\n\t1 f (/p)\n\n", SAMPLE ("p 1", "1.0"));
  g_autoptr (IsoProfile) arguments =
      compare ("# callgrind format\ncmd: a 1\nevents: Ir\nfn=f\n1 4\n",
               "# callgrind format\ncmd: a 2\nevents: Ir\nfn=f\n1 4\n");
  g_autoptr (IsoProfile) names = compare ("# callgrind format\ncmd: a 1\nevents: Ir\nfn=f\n1 4\n",
                                          "# callgrind format\ncmd: b 1\nevents: Ir\nfn=f\n1 4\n");

  g_assert_nonnull (problem_with (events, "cpu-clock is compared with cpu-clock:u"));
  g_assert_nonnull (problem_with (arguments, "different arguments"));
  g_assert_null (problem_with (names, "different arguments"));
}

static void
assert_same_costs (const IsoProfile *alone, const IsoAnalysis *joined)
{
  g_autoptr (IsoAnalysis) analysis = analyse (alone, NULL);

  g_assert_cmpint (joined->overall.total, ==, analysis->overall.total);
  for (IsoFunctionId id = 1; id < alone->functions.len; id++) {
    IsoFigures figures = figures_of (joined, iso_function_name (alone, id));

    g_assert_cmpmem (&figures, sizeof figures, &analysis->functions[id], sizeof figures);
  }
}

static IsoProfile *
random_stacks (GRand *random)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int line = 0; line < 12; line++) {
    for (int depth = g_rand_int_range (random, 1, 7); depth > 0; depth--)
      g_string_append_printf (text, "%c%c", g_rand_int_range (random, 'a', 'k'),
                              depth > 1 ? ';' : ' ');
    g_string_append_printf (text, "%d\n", g_rand_int_range (random, 1, 100));
  }
  return profile_from_text (text->str);
}

static void
test_joining_changes_no_figure (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (7);

  for (int i = 0; i < 100; i++) {
    g_autoptr (IsoProfile) a = random_stacks (random), b = random_stacks (random);
    g_autoptr (IsoProfile) compared = iso_profile_compare (a, b, NULL, NULL);
    g_autoptr (IsoProfile) combined = iso_profile_combine (a, b, NULL);
    g_autoptr (IsoAnalysis) comparison = analyse (compared, NULL);
    g_autoptr (IsoAnalysis) base = analyse (combined, "samples");
    g_autoptr (IsoAnalysis) added = analyse (combined, "samples (2)");

    assert_same_costs (a, comparison->baseline);
    assert_same_costs (b, comparison);
    assert_same_costs (a, base);
    assert_same_costs (b, added);
  }
}

static const char counted[] = "# callgrind format\nevents: Ir\nob=/p\nfl=/src/p.cpp\n"
                              "fn=main\n3 10\ncfn=(anonymous namespace)::fit(cv::Mat const&, int)\n"
                              "calls=4 7\n3 80\n"
                              "fn=(anonymous namespace)::fit(cv::Mat const&, int)\n7 80\n"
                              "fn=(anonymous namespace)::fit(double)\n9 5\n";

static void
test_tools_that_spell_differently_share_a_row (void)
{
  g_autoptr (IsoProfile) joined =
      combine (counted, "[{\"ph\":\"X\",\"ts\":0,\"dur\":6,\"pid\":1,\"tid\":1,"
                        "\"name\":\"void {anonymous}::fit(const Image&, T) [with T = int]\"}]");
  g_autoptr (IsoAnalysis) instructions = analyse (joined, "Ir");
  g_autoptr (IsoAnalysis) time = analyse (joined, iso_metric_name (joined, 1));
  const char *fit = "(anonymous namespace)::fit(cv::Mat const&, int)";

  g_assert_cmpint (instructions->overall.total, ==, 95);
  g_assert_cmpint (figures_of (instructions, fit).calls, ==, 4);
  g_assert_cmpint (figures_of (time, fit).total, ==, 6000);
}

static void
test_combining_takes_no_overload_for_another (void)
{
  g_autoptr (IsoProfile) joined = combine ("f(int) 1\ng 2\n", "f(double) 3\ng(char) 4\n");
  g_autoptr (IsoAnalysis) added = analyse (joined, "samples (2)");

  g_assert_cmpint (figures_of (added, "f(int)").self, ==, 0);
  g_assert_cmpint (figures_of (added, "f(double)").self, ==, 3);
  g_assert_cmpint (figures_of (added, "g").self, ==, 4);
}

static void
test_combined_recordings_share_their_lines (void)
{
  g_autoptr (IsoProfile) joined =
      combine (counted, "# callgrind format\nevents: D1mr\nob=./p\nfl=p.cpp\nfn=main\n3 2\n");
  g_autoptr (IsoAnalysis) instructions = analyse (joined, "Ir"), misses = analyse (joined, "D1mr");

  g_assert_cmpuint (misses->arc_costs.self.data[0].frame, ==,
                    instructions->arc_costs.self.data[0].frame);
}

static void
test_a_lambda_is_not_the_one_whose_line_it_took (void)
{
  assert_rows ("m;f::{lambda:9} 90\nm;f::{lambda:10} 10\n",
               "m;f::{lambda:10} 91\nm;f::{lambda:11} 11\n",
               "f::{lambda:10}: 90 > 91\nf::{lambda:11}: 10 > 11\n");
  assert_rows ("m;f::{lambda:5} 90\nm;f::{lambda:6} 10\n",
               "m;f::{lambda:6} 91\nm;f::{lambda:7} 11\nm;f::{lambda:20} 2\n",
               "f::{lambda:6}: 90 > 91\nf::{lambda:7}: 10 > 11\nf::{lambda:20}: 0 > 2\n");
  assert_rows ("m;f::{lambda:10} 5\nm;f::{lambda:20} 900\n",
               "m;f::{lambda:20} 900\nm;f::{lambda:30} 5\n",
               "f::{lambda:20}: 900 > 900\nf::{lambda:30}: 5 > 5\n");
  assert_rows ("m;run:5 90\nm;run:6 10\n", "m;run:6 91\nm;run:7 11\n",
               "run:6: 90 > 91\nrun:7: 10 > 11\n");
  assert_rows ("m;{lambda:1}::{lambda:3} 1\nm;{lambda:1}::{lambda:2} 9\n",
               "m;{lambda:2}::{lambda:3} 9\nm;{lambda:2}::{lambda:4} 1\n",
               "{lambda:2}::{lambda:3}: 9 > 9\n{lambda:2}::{lambda:4}: 1 > 1\n");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/comparison/a-changed-signature-keeps-its-row",
                   test_a_changed_signature_keeps_its_row);
  g_test_add_func ("/comparison/overloads-stay-apart", test_overloads_stay_apart);
  g_test_add_func ("/comparison/an-unclear-successor-is-not-guessed",
                   test_an_unclear_successor_is_not_guessed);
  g_test_add_func ("/comparison/what-compilers-add-is-overlooked",
                   test_what_compilers_add_is_overlooked);
  g_test_add_func ("/comparison/places-in-names-are-overlooked",
                   test_places_in_names_are_overlooked);
  g_test_add_func ("/comparison/build-folders-and-program-names-are-overlooked",
                   test_build_folders_and_program_names_are_overlooked);
  g_test_add_func ("/comparison/the-older-lines-have-files-of-their-own",
                   test_the_older_lines_have_files_of_their_own);
  g_test_add_func ("/comparison/a-thread-is-compared-with-one-older-thread",
                   test_a_thread_is_compared_with_one_older_thread);
  g_test_add_func ("/comparison/scales-are-brought-together", test_scales_are_brought_together);
  g_test_add_func ("/comparison/only-common-metrics-are-compared",
                   test_only_common_metrics_are_compared);
  g_test_add_func ("/comparison/unlike-recordings-get-a-warning",
                   test_unlike_recordings_get_a_warning);
  g_test_add_func ("/comparison/joining-changes-no-figure", test_joining_changes_no_figure);
  g_test_add_func ("/comparison/tools-that-spell-differently-share-a-row",
                   test_tools_that_spell_differently_share_a_row);
  g_test_add_func ("/comparison/combining-takes-no-overload-for-another",
                   test_combining_takes_no_overload_for_another);
  g_test_add_func ("/comparison/combined-recordings-share-their-lines",
                   test_combined_recordings_share_their_lines);
  g_test_add_func ("/comparison/a-lambda-is-not-the-one-whose-line-it-took",
                   test_a_lambda_is_not_the_one_whose_line_it_took);
  g_test_add_func ("/comparison/openmp-bodies-stay-in-their-function",
                   test_openmp_bodies_stay_in_their_function);
  return g_test_run ();
}
