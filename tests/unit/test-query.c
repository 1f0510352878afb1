#include "model/builder.h"
#include "model/derive.h"
#include "query/compare/comparison.h"
#include "query/metric-table.h"
#include "query/paths/path-tree.h"
#include "query/regions.h"
#include "support/profiles.h"

/* The stacks main;A 10, main;A;B 80 and main;A;B;A 10. */
static const char cycle[] = "events: Ir\n"
                            "fn=main\ncfn=A\ncalls=1 0\n0 100\n"
                            "fn=A\n0 20\ncfn=B\ncalls=2 0\n0 90\n"
                            "fn=B\n0 80\ncfn=A\ncalls=1 0\n0 10\n";

/* a and b each spend time in sort, which calls back into compare. */
static const char callback[] =
    "events: Ir\n"
    "ob=/home/me/program\nfl=main.c\n"
    "fn=a\n1 5\ncob=/usr/lib/libc.so.6\ncfl=sort.c\ncfn=sort\ncalls=1 0\n2 75\n"
    "fn=b\ncob=/usr/lib/libc.so.6\ncfl=sort.c\ncfn=sort\ncalls=1 0\n3 25\n"
    "fn=compare\n4 40\n"
    "ob=/usr/lib/libc.so.6\nfl=sort.c\n"
    "fn=sort\n1 60\ncob=/home/me/program\ncfl=main.c\ncfn=compare\ncalls=8 0\n2 40\n";

static IsoAnalysis *
analyse_with (const IsoProfile *profile, IsoTransformKind kind, const char *function)
{
  g_autoptr (IsoSelection) selection = iso_selection_new (profile);

  iso_selection_set_transform (
      selection, (IsoTransform){ kind, function != NULL ? function_named (profile, function) : 0 },
      true);
  return iso_analysis_new (profile, selection, NULL);
}

static void
test_recursion_counts_once (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text ("main;a 10\n"
                                                      "main;a;b;a 30\n");

  g_assert_cmpint (total_of (profile, "a"), ==, 40);
  g_assert_cmpint (total_of (profile, "b"), ==, 30);
}

static void
test_baseline_without_stacks_is_flat (void)
{
  g_autoptr (IsoProfile) before = profile_from_text ("f 9\nmain 1\n");
  g_autoptr (IsoProfile) after = profile_from_text ("main;f 5\nmain 2\n");
  g_autoptr (IsoProfile) both = iso_profile_compare (before, after, NULL, NULL);
  g_autoptr (IsoAnalysis) analysis = analyse (both, NULL);

  g_assert_false (analysis->flat);
  g_assert_true (analysis->baseline->flat);
}

static void
test_cycle_members_get_bounds (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text (cycle);
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);

  g_assert_cmpint (figures_of (analysis, "A").total, ==, 100);
  g_assert_cmpint (figures_of (analysis, "A").total_max, ==, 100);
  g_assert_cmpint (figures_of (analysis, "B").total, ==, 80);
  g_assert_cmpint (figures_of (analysis, "B").total_max, ==, 90);
  g_assert_cmpint (figures_of (analysis, "A").calls, ==, 2);
}

/* The stacks main;pool;clone 1 and clone;start;pool 99, as a thread pool gives them. */
static void
test_bounds_spread_along_a_cycle (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text ("events: Ir\n"
                                                      "fn=main\ncfn=pool\ncalls=1 0\n0 1\n"
                                                      "fn=pool\n0 99\ncfn=clone\ncalls=1 0\n0 1\n"
                                                      "fn=clone\n0 1\ncfn=start\ncalls=1 0\n0 99\n"
                                                      "fn=start\ncfn=pool\ncalls=1 0\n0 99\n");
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);

  g_assert_cmpint (figures_of (analysis, "start").total, ==, 98);
  g_assert_cmpint (figures_of (analysis, "start").total_max, ==, 99);
}

static void
test_recursive_cost_gets_a_box_of_its_own (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text (cycle);
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_autoptr (IsoPathTree) tree = iso_path_tree_new (analysis, ISO_TO_CALLEES, 0);

  iso_path_tree_grow (tree, 0, 100);

  const IsoPath *last = &iso_vector_last (&tree->paths);

  g_assert_cmpuint (last->depth, ==, 4);
  g_assert_true (last->recursion && last->figures.estimated && !last->expandable);
  g_assert_cmpint (last->figures.total, ==, 100 * 10 / 110);
  g_assert_cmpint (last->figures.self, ==, 0);
}

static void
test_library_time_goes_to_the_caller (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text (callback);
  g_autoptr (IsoAnalysis) analysis = analyse_with (profile, ISO_TRANSFORM_OWN_CODE_ONLY, NULL);

  g_assert_cmpint (figures_of (analysis, "a").self, ==, 5 + 60 * 3 / 4);
  g_assert_cmpint (figures_of (analysis, "a").total, ==, 80);
  g_assert_cmpint (figures_of (analysis, "compare").total, ==, 40);
  g_assert_cmpint (figures_of (analysis, "compare").calls, ==, 8);
  g_assert_cmpint (figures_of (analysis, "sort").total, ==, 0);
  g_assert_true (analysis->estimated);
}

static void
test_filtered_arcs_are_shared_out (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text (callback);
  g_autoptr (IsoAnalysis) focused = analyse_with (profile, ISO_TRANSFORM_FOCUS, "b");
  g_autoptr (IsoAnalysis) dropped = analyse_with (profile, ISO_TRANSFORM_DROP, "sort");

  g_assert_cmpint (focused->overall.total, ==, 25);
  g_assert_cmpint (figures_of (focused, "compare").self, ==, 40 / 4);
  g_assert_true (focused->estimated);
  g_assert_cmpint (dropped->overall.total, ==, 5);
  g_assert_false (dropped->estimated);
}

static void
test_users_correct_what_is_theirs (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text (callback);
  g_autoptr (IsoOwnership) guessed =
      iso_ownership_new (profile, NULL, NULL, profile->arc_sets.len > 0);
  g_autoptr (IsoOwnership) corrected = iso_ownership_new (
      profile, (const char *[]){ "+/usr/lib", "-/home", "+/home/m", NULL }, NULL, false);
  IsoFunctionId own = function_named (profile, "a"), library = function_named (profile, "sort");

  g_assert_true (guessed->own_function[own] && !guessed->own_function[library]);
  g_assert_true (!corrected->own_function[own] && corrected->own_function[library]);
}

static void
test_deep_stacks_need_no_deep_recursion (void)
{
  g_autoptr (GString) text = g_string_new ("main");

  for (int i = 0; i < 200000; i++)
    g_string_append (text, i % 2 ? ";odd" : ";even");
  g_string_append (text, " 7\n");

  g_autoptr (IsoProfile) profile = profile_from_text (text->str);
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_autoptr (IsoPathTree) callers =
      iso_path_tree_new (analysis, ISO_TO_CALLERS, function_named (profile, "even"));
  IsoPathId from_odd = iso_path_tree_child (callers, 0, function_named (profile, "odd"));

  g_assert_cmpint (figures_of (analysis, "even").total, ==, 7);
  g_assert_cmpint (callers->paths.data[from_odd].figures.total, ==, 7);
}

/* Thread 0 runs "loop" from 0 to 100 and "body" for 10 and 20 inside it; thread 1 runs "body" for
 * 90 and 4 on its behalf. */
static IsoProfile *
parallel_loop (void)
{
  g_autoptr (IsoBuilder) builder = iso_builder_new ();
  IsoMetricId metric = iso_builder_metric (builder, iso_builder_string (builder, "time"),
                                           ISO_UNIT_NANOSECONDS, ISO_EVIDENCE_SPANS);
  IsoLane *main_lane =
      iso_builder_add_lane (builder, iso_builder_thread (builder, (IsoThread){ 1, 1 }), metric, 0);
  IsoLane *worker =
      iso_builder_add_lane (builder, iso_builder_thread (builder, (IsoThread){ 1, 2 }), metric, 0);
  IsoStackId stacks[3] = { 0 };

  for (int i = 1; i <= 2; i++) {
    IsoFunctionId function = iso_builder_function (
        builder, iso_builder_string (builder, i == 1 ? "loop" : "body"), 0, 0);

    stacks[i] = iso_builder_stack (builder, stacks[i - 1],
                                   iso_builder_frame (builder, (IsoFrame){ .function = function }));
  }
  iso_vector_push (&builder->profile->details,
                   (IsoSpanDetail){ .skipped = 3, .offloaded[ISO_OFFLOAD_IPP] = 6 });
  iso_lane_add (main_lane, 0, 0, 100, stacks[1], 0);
  iso_lane_add (main_lane, 1, 0, 10, stacks[2], 1);
  iso_lane_add (main_lane, 1, 10, 30, stacks[2], 1);
  for (guint32 i = 0; i < 2; i++) {
    iso_lane_add (worker, 0, i == 0 ? 5 : 95, i == 0 ? 95 : 99, stacks[2], 0);
    iso_vector_push (&builder->profile->links,
                     (IsoLink){ { 0, 0, 0 }, { 1, 0, i }, ISO_LINK_STARTS });
  }
  return iso_builder_finish (builder, NULL);
}

static void
test_other_threads_take_nothing_from_self (void)
{
  g_autoptr (IsoProfile) profile = parallel_loop ();

  g_assert_cmpint (self_of (profile, "loop"), ==, 100 - 30);
  g_assert_cmpint (total_of (profile, "loop"), ==, 100 + 94);
}

static void
test_region_statistics (void)
{
  g_autoptr (IsoProfile) profile = parallel_loop ();
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_autofree IsoRegionStats *stats = iso_region_stats_new (analysis, false);
  const IsoRegionStats *body = &stats[function_named (profile, "body")];

  g_assert_cmpint (body->count, ==, 4);
  g_assert_cmpuint (body->n_threads, ==, 2);
  g_assert_cmpint (body->min, ==, 4);
  g_assert_cmpint (body->median, ==, 15);
  g_assert_cmpint (body->sum / body->count, ==, 31);
  g_assert_cmpint (body->max, ==, 90);
  g_assert_cmpint (body->offloaded[ISO_OFFLOAD_IPP], ==, 12);
  g_assert_cmpint (body->skipped, ==, 6);
}

static void
test_spread_of_a_parallel_loop (void)
{
  g_autoptr (IsoProfile) profile = parallel_loop ();
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_auto (IsoSpreads) spreads = iso_spreads_new (analysis);

  g_assert_cmpuint (spreads.len, ==, 1);
  g_assert_cmpuint (spreads.data[0].max_threads, ==, 2);
  g_assert_cmpint (spreads.data[0].work, ==, 124);
  g_assert_cmpfloat_with_epsilon (spreads.data[0].evenness, 62.0 / 94, 1e-9);
}

static void
test_instructions_per_cycle (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_text ("events: cycles:u branch-instructions instructions:u\n"
                         "fn=f\n1 40 7 100\nfn=g\n1 60 1 20\n");
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_autoptr (IsoMetricTable) table = iso_metric_table_new (analysis, function_named (profile, "f"));

  g_assert_cmpuint (table->metrics.len, ==, 3);
  g_assert_cmpuint (table->ratios.len, ==, 1);
  g_assert_cmpfloat (table->ratios.data[0].self.low, ==, 2.5);
}

static void
test_every_metric_totals_the_same_selection (void)
{
  g_autoptr (IsoProfile) recorded = profile_from_text ("main;f 10\nmain;g 30\n");
  g_autoptr (IsoProfile) profile = iso_profile_derive (recorded, "triple", "3 samples", NULL);
  g_autoptr (IsoSelection) selection = iso_selection_new (profile);

  iso_selection_set_transform (
      selection, (IsoTransform){ ISO_TRANSFORM_DROP, function_named (profile, "g") }, true);

  g_autoptr (IsoAnalysis) analysis = iso_analysis_new (profile, selection, NULL);
  g_autoptr (IsoMetricTable) table = iso_metric_table_new (analysis, 0);

  g_assert_cmpint (table->metrics.data[0].total.low, ==, 10);
  g_assert_cmpint (table->metrics.data[1].total.low, ==, 30);
}

/* Two threads do 40 each in the first call, and one does 60 in the second. */
static void
test_a_loop_that_stays_on_one_thread_counts (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_text ("#description: OpenCV trace file\n"
                         "l,1,\"a.cpp\",1,\"loop\",0x3\nl,2,\"a.cpp\",2,\"body\",0x3\n"
                         "b,0,0,1,1\nb,0,0,2,2\ne,0,40,2,2,40\ne,0,50,1,1,50\n"
                         "b,0,50,1,3\ne,0,110,1,3,60\n"
                         "b,1,5,2,1,parentThread=0,parent=1\ne,1,45,2,1,40\n");
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_auto (IsoSpreads) spreads = iso_spreads_new (analysis);

  g_assert_cmpint (spreads.data[0].count, ==, 2);
  g_assert_cmpint (spreads.data[0].wall, ==, 110);
  g_assert_cmpint (spreads.data[0].work, ==, 140);
  g_assert_cmpfloat_with_epsilon (spreads.data[0].evenness, 70.0 / 100, 1e-9);
}

/* gprof samples self costs, and only shares them out among the callers. */
static void
test_self_costs_are_estimates_once_they_go_by_estimated_calls (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_text ("events: Ir\nfn=a\n1 1\ncfn=c\ncalls=1 1\n1 3\nfn=c\n1 3\n");

  profile->metrics.data[0].measurements.data[0].flags |= ISO_METRIC_ESTIMATED;

  g_autoptr (IsoAnalysis) whole = analyse (profile, NULL);
  g_autoptr (IsoSelection) selection = iso_selection_copy (whole->selection);

  iso_selection_set_transform (
      selection, (IsoTransform){ ISO_TRANSFORM_FOCUS, function_named (profile, "a") }, true);

  g_autoptr (IsoAnalysis) focused = iso_analysis_new (profile, selection, whole);

  g_assert_true (whole->estimated && !whole->all_estimated);
  g_assert_true (focused->all_estimated);
}

static void
test_collapsed_recursion_is_one_span (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_text ("[{\"ph\":\"X\",\"name\":\"r\",\"ts\":0,\"dur\":20},"
                         "{\"ph\":\"X\",\"name\":\"r\",\"ts\":5,\"dur\":10}]");
  IsoFunctionId r = function_named (profile, "r");
  g_autoptr (IsoAnalysis) whole = analyse (profile, NULL);
  g_autoptr (IsoSelection) selection = iso_selection_copy (whole->selection);

  iso_selection_set_transform (selection, (IsoTransform){ ISO_TRANSFORM_COLLAPSE_RECURSION, r },
                               true);

  g_autoptr (IsoAnalysis) collapsed = iso_analysis_new (profile, selection, whole);
  g_autofree IsoRegionStats *stats = iso_region_stats_new (collapsed, false);

  g_assert_cmpint (collapsed->functions[r].calls, ==, 1);
  g_assert_cmpint (stats[r].sum / stats[r].count, ==, 20000);
}

static void
test_glibc_is_known_without_its_module (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_text ("events: Ir\nfl=./stdlib/./stdlib/msort.c\nfn=msort\n1 9\n"
                         "fl=./math/solve.c\nfn=solve\n1 1\n");
  g_autoptr (IsoOwnership) ownership =
      iso_ownership_new (profile, NULL, NULL, profile->arc_sets.len > 0);

  g_assert_false (ownership->own_function[function_named (profile, "msort")]);
  g_assert_true (ownership->own_function[function_named (profile, "solve")]);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/query/recursion-counts-once", test_recursion_counts_once);
  g_test_add_func ("/query/baseline-without-stacks-is-flat", test_baseline_without_stacks_is_flat);
  g_test_add_func ("/query/cycle-members-get-bounds", test_cycle_members_get_bounds);
  g_test_add_func ("/query/bounds-spread-along-a-cycle", test_bounds_spread_along_a_cycle);
  g_test_add_func ("/query/recursive-cost-gets-a-box-of-its-own",
                   test_recursive_cost_gets_a_box_of_its_own);
  g_test_add_func ("/query/library-time-goes-to-the-caller", test_library_time_goes_to_the_caller);
  g_test_add_func ("/query/filtered-arcs-are-shared-out", test_filtered_arcs_are_shared_out);
  g_test_add_func ("/query/users-correct-what-is-theirs", test_users_correct_what_is_theirs);
  g_test_add_func ("/query/deep-stacks-need-no-deep-recursion",
                   test_deep_stacks_need_no_deep_recursion);
  g_test_add_func ("/query/other-threads-take-nothing-from-self",
                   test_other_threads_take_nothing_from_self);
  g_test_add_func ("/query/region-statistics", test_region_statistics);
  g_test_add_func ("/query/spread-of-a-parallel-loop", test_spread_of_a_parallel_loop);
  g_test_add_func ("/query/instructions-per-cycle", test_instructions_per_cycle);
  g_test_add_func ("/query/every-metric-totals-the-same-selection",
                   test_every_metric_totals_the_same_selection);
  g_test_add_func ("/query/a-loop-that-stays-on-one-thread-counts",
                   test_a_loop_that_stays_on_one_thread_counts);
  g_test_add_func ("/query/self-costs-are-estimates-once-they-go-by-estimated-calls",
                   test_self_costs_are_estimates_once_they_go_by_estimated_calls);
  g_test_add_func ("/query/collapsed-recursion-is-one-span", test_collapsed_recursion_is_one_span);
  g_test_add_func ("/query/glibc-is-known-without-its-module",
                   test_glibc_is_known_without_its_module);
  return g_test_run ();
}
