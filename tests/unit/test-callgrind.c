#include "import/load.h"
#include "query/compare/comparison.h"
#include "query/core/call-graph.h"
#include "query/paths/path-tree.h"
#include "support/profiles.h"
#include "support/programs.h"

#include <glib/gstdio.h>

#define VALGRIND "# callgrind format\nversion: 1\ncreator: callgrind-3.19.0\n"

/* The first event's self cost on a line. */
static IsoCost
cost_at (const IsoProfile *profile, const char *file, guint32 line)
{
  const IsoArcSet *set = profile->arc_sets.data[0];
  IsoCost cost = 0;

  for (gsize row = 0; row < set->frames.len; row++) {
    const IsoFrame *frame = &profile->frames.data[set->frames.data[row]];

    if (frame->line == line && g_str_equal (iso_file_path (profile, frame->file), file))
      cost += set->self_costs.data[row * set->metrics.len];
  }
  return cost;
}

static const IsoMetric *
metric_named (const IsoProfile *profile, const char *name)
{
  IsoMetricId id = iso_profile_find_metric (profile, name);

  g_assert_cmpuint (id, !=, ISO_NO_METRIC);
  return &profile->metrics.data[id];
}

static void
test_costs_calls_and_ids (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text ("events: A B\n"
                                                      "fl=(1) a.c\nfn=(1) (below main)\n"
                                                      "3 5\n"
                                                      "cfi=(2) b.c\ncfn=(2) f\ncalls=4 10\n"
                                                      "3 16 7\n"
                                                      "fl=(2)\nfn=(2)\n"
                                                      "10 0x10 7\n");
  g_autoptr (IsoAnalysis) analysis = analyse (profile, "A");

  g_assert_cmpint (figures_of (analysis, "(below main)").total, ==, 21);
  g_assert_cmpint (figures_of (analysis, "f").calls, ==, 4);
  g_assert_cmpint (metric_named (profile, "B")->total, ==, 7);
  g_assert_cmpuint (profile->problems.len, ==, 0);
}

static void
test_only_self_costs_move_the_position (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text ("positions: instr line\nevents: Ir\n"
                                                      "fl=a.c\nfn=f\n"
                                                      "0x100 10 1\n"
                                                      "cfn=g\ncalls=1 +50 +50\n+8 +8 64\n"
                                                      "+2 +1 2\n"
                                                      "jump=3 +9 +9\n* *\n"
                                                      "* -3 4\n");

  g_assert_cmpint (cost_at (profile, "a.c", 11), ==, 2);
  g_assert_cmpint (cost_at (profile, "a.c", 8), ==, 4);
  g_assert_cmphex (iso_vector_last (&profile->frames).address, ==, 0x102);
}

static void
test_jumps (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text ("events: Ir\nfl=(1) a.c\nfn=(1) f\n"
                                                      "10 1\n"
                                                      "jcnd=3/8 +5\n*\n"
                                                      "jcnd=8 3 20\n10\n"
                                                      "jfi=(2) b.c\njfn=(2) g\njump=2 7\n10\n"
                                                      "fl=(2)\nfn=(2)\n7 1\n");
  const IsoArcSet *set = profile->arc_sets.data[0];

  g_assert_cmpuint (set->jumps.len, ==, 3);
  for (gsize i = 0; i < 2; i++) {
    g_assert_cmpint (set->jumps.data[i].executed, ==, 8);
    g_assert_cmpint (set->jumps.data[i].taken, ==, 3);
  }
  g_assert_cmpuint (profile->frames.data[set->jumps.data[0].to].line, ==, 15);
  g_assert_false (set->jumps.data[2].conditional);
  g_assert_cmpuint (profile->frames.data[set->jumps.data[2].to].function, ==,
                    function_named (profile, "g"));
  g_assert_cmpuint (profile->problems.len, ==, 0);
}

static void
test_inlined_files_and_callee_defaults (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text ("events: Ir\nob=app\nfl=a.c\nfn=f\n1 1\n"
                                                      "fi=a.h\n5 2\n"
                                                      "cob=lib\ncfi=l.c\ncfn=h\ncalls=1 1\n5 8\n"
                                                      "cfn=g\ncalls=1 9\n5 4\n"
                                                      "fn=k\n2 16\n"
                                                      "fl=a.h\nfn=g\n9 4\n"
                                                      "ob=lib\nfl=l.c\nfn=h\n1 8\n");

  g_assert_cmpint (self_of (profile, "f"), ==, 3);
  g_assert_cmpint (total_of (profile, "f"), ==, 15);
  g_assert_cmpint (cost_at (profile, "a.h", 5), ==, 2);
  g_assert_cmpint (cost_at (profile, "a.c", 2), ==, 16);
  g_assert_cmpuint (profile->functions.len, ==, 1 + 4);
}

static void
test_contexts_are_one_function (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_text (VALGRIND "events: Ir\n"
                                  "fn=(1) f\n1 1\nfn=(2) f'2\n1 2\nfn=(3) f'2'g'main\n1 4\n"
                                  "fn=(4) g\nfn=(5) (1)'(4)\n1 8\n"
                                  "fn=(6) <fn(&'a u8)>::call'main\n1 16\ntotals: 31\n");
  g_autoptr (IsoProfile) python =
      profile_from_text ("events: ns\nfl=~\nfn=<method 'read' of 'file' objects>\n0 1\n");

  g_assert_cmpint (self_of (profile, "f"), ==, 15);
  g_assert_cmpint (self_of (profile, "<fn(&'a u8)>::call"), ==, 16);
  g_assert_cmpint (self_of (python, "<method 'read' of 'file' objects>"), ==, 1);
}

static void
test_a_callee_with_no_file_is_found (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text ("version: 0.9.6\nevents: Time\n"
                                                      "fl=lib.php\nfn=f\n1 7\n"
                                                      "fl=php:internal\nfn=php::md5\n3 2\n"
                                                      "fl=a.php\nfn={main}\n\nsummary: 99\n\n0 1\n"
                                                      "cfn=f\ncalls=1 0 0\n2 7\n"
                                                      "cfn=php::md5\ncalls=1 0 0\n3 2\n");
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);

  g_assert_cmpint (figures_of (analysis, "f").calls, ==, 1);
  g_assert_cmpint (figures_of (analysis, "php::md5").calls, ==, 1);
  g_assert_cmpint (figures_of (analysis, "{main}").total, ==, 10);
  g_assert_cmpuint (profile->problems.len, ==, 0);
}

static void
test_cachegrind_joins_inlined_pieces (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text ("cmd: ./a.out\nevents: Ir\n"
                                                      "fl=/usr/include/v.h\nfn=main\n7 1\n"
                                                      "fl=a.c\nfn=main\n3 2\nfn=init\n1 4\n"
                                                      "fl=b.c\nfn=init\n1 8\nsummary: 15\n");
  const IsoFunction *main_function = &profile->functions.data[function_named (profile, "main")];

  g_assert_cmpint (self_of (profile, "main"), ==, 3);
  g_assert_cmpstr (iso_file_path (profile, main_function->file), ==, "a.c");
  g_assert_cmpint (cost_at (profile, "/usr/include/v.h", 7), ==, 1);
  g_assert_cmpuint (profile->functions.len, ==, 1 + 3);
}

static void
test_units_only_where_stated (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_text ("event: sysTime : sysTime (elapsed ms)\n"
                         "events: Time_(10ns) Memory_(bytes) Time cpu(ms) sysTime\n"
                         "fn=f\n1 3 -4 5 6 7\n");

  g_assert_cmpint (metric_named (profile, "Time_(10ns)")->total, ==, 30);
  g_assert_cmpint (metric_named (profile, "Time_(10ns)")->unit, ==, ISO_UNIT_NANOSECONDS);
  g_assert_cmpint (metric_named (profile, "Memory_(bytes)")->total, ==, -4);
  g_assert_cmpint (metric_named (profile, "Memory_(bytes)")->unit, ==, ISO_UNIT_BYTES);
  g_assert_cmpint (metric_named (profile, "Time")->unit, ==, ISO_UNIT_COUNT);
  g_assert_cmpint (metric_named (profile, "cpu(ms)")->total, ==, 6000000);
  g_assert_cmpint (metric_named (profile, "sysTime")->total, ==, 7000000);
}

static void
test_formulas (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text ("event: Sum = Ir + 3 * Bcm : Both\n"
                                                      "event: Bad = Ir + Nothing\n"
                                                      "events: Ir Bcm Bim\nfn=f\n1 100 2 1\n");

  g_assert_cmpint (metric_named (profile, "Sum")->total, ==, 106);
  g_assert_cmpstr (iso_profile_string (profile, metric_named (profile, "Sum")->description), ==,
                   "Both");
  g_assert_cmpint (metric_named (profile, "Bm")->total, ==, 3);
  g_assert_nonnull (problem_with (profile, "Bad"));
}

static void
test_pprof_has_no_call_counts (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text ("positions: instr line\nevents: samples\n"
                                                      "fn=(1) f\n0x10 1 2\n"
                                                      "cfn=(2) g\ncalls=0 * 1\n* * 5\n"
                                                      "fn=(2)\n+16 1 5\n");
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);

  g_assert_cmpint (figures_of (analysis, "f").total, ==, 7);
  g_assert_cmpint (figures_of (analysis, "g").calls, ==, ISO_UNKNOWN);
}

static void
test_an_export_keeps_its_caveats (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_text ("creator: isotherm-1\ndesc: Estimated: so\ndesc: Calls not counted: so\n"
                         "events: A\nfn=f'g'2\n1 1\ncfn=h\ncalls=1 1\n1 0\n");
  g_autoptr (IsoProfile) folded = profile_from_text ("# Estimated: so\na;b 1\n");

  g_assert_cmpint (profile->metrics.data[0].flags, ==,
                   ISO_METRIC_ALL_ESTIMATED | ISO_METRIC_NO_CALL_COUNTS);
  g_assert_cmpint (self_of (profile, "f'g"), ==, 1);
  g_assert_nonnull (problem_with (profile, "cut off"));
  g_assert_true (folded->metrics.data[0].flags & ISO_METRIC_ALL_ESTIMATED);
}

static void
test_appended_runs_are_parts (void)
{
#define RUN "==== NEW PROFILING FILE ====\nversion: 1\npart: 1\nevents: Time\n"
  g_autoptr (IsoProfile) profile =
      profile_from_text (RUN "fn=(1) f\n1 1\n" RUN "fn=(1) g\n1 2\nfn=(1)\n1 4\n");

  g_assert_cmpint (self_of (profile, "g"), ==, 6);
  g_assert_cmpuint (profile->threads.len, ==, 2);
  g_assert_cmpuint (profile->threads.data[1].part, ==, 2);
  g_assert_cmpuint (profile->problems.len, ==, 0);
}

static void
test_damage_is_told (void)
{
  g_autoptr (IsoProfile) cut =
      profile_from_text (VALGRIND "events: Ir\nsummary: 100\nfn=f\n1 25\n2 7");
  g_autoptr (IsoProfile) wrong =
      profile_from_text (VALGRIND "events: Ir\nfn=f\n1 25\ntotals: 30\n");
  g_autoptr (IsoProfile) garbled = profile_from_text ("events: Ir\nfn=(9)\n1 2\n1 ?\n");

  g_assert_cmpint (self_of (cut, "f"), ==, 25);
  g_assert_cmpfloat (problem_with (cut, "cut off")->share, ==, 0.75);
  g_assert_nonnull (problem_with (wrong, "total of 30"));
  g_assert_cmpint (self_of (garbled, "[unknown 9]"), ==, 2);
  g_assert_nonnull (problem_with (garbled, "never given"));
  g_assert_nonnull (problem_with (garbled, "line 4"));
}

static void
write_dump (const char *path, int pid, int part, bool last, int cost)
{
  g_autofree char *text =
      g_strdup_printf (VALGRIND "pid: %d\ncmd: ./a\npart: %d\ndesc: Trigger: %s\nevents: Ir\n"
                                "fn=(1) f\n1 %d\ntotals: %d\n",
                       pid, part, last ? "Program termination" : "Client Request", cost, cost);

  write_file (path, text);
}

static IsoCost
total_in (const char *path)
{
  g_autoptr (IsoProfile) profile = profile_from_file (path);

  return profile->metrics.data[0].total;
}

static bool
load_the_same (const char *a, const char *b)
{
  g_autofree char *first = iso_load_set_key (a);
  g_autofree char *second = iso_load_set_key (b);

  return g_str_equal (first, second);
}

static void
test_only_one_runs_files_open_together (void)
{
  g_autoptr (GError) error = NULL;

  write_dump ("run/out.1", 7, 1, false, 1);
  write_dump ("run/out", 7, 2, true, 2);
  g_assert_cmpint (total_in ("run"), ==, 3);

  write_dump ("run/out.3", 7, 3, false, 4); /* of a longer run with the same pid */
  write_dump ("run/out.bak", 7, 2, true, 8);
  write_dump ("run/out.8", 8, 1, true, 16);
  g_assert_cmpint (total_in ("run/out"), ==, 3);
  g_assert_cmpint (total_in ("run/out.1"), ==, 3);
  g_assert_true (load_the_same ("run/out", "./run/out.1"));
  g_assert_false (load_the_same ("run/out", "run/out.bak"));
  g_assert_false (load_the_same ("run/out", "run/out.8"));
  g_assert_cmpint (total_in ("run/out.3"), ==, 4);
  g_assert_cmpint (total_in ("run/out.8"), ==, 16);
  g_assert_null (iso_load ("run", NULL, NULL, &error));
  assert_contains (error->message, "several recordings");

  g_assert_no_errno (g_remove ("run/out.1"));

  g_autoptr (IsoProfile) incomplete = profile_from_file ("run/out");

  g_assert_nonnull (problem_with (incomplete, "at least 2 parts"));
}

#define PING_PONG(inner)                                                                           \
  "events: Ir\nfn=main\ncfn=A\ncalls=1 0\n0 100\nfn=A\n0 10\ncfn=B\ncalls=1 0\n0 90\n"             \
  "fn=B\n0 80\ncfn=" inner "\ncalls=1 0\n0 10\nfn=" inner "\n0 10\n"

static void
test_levels_fix_totals (void)
{
  g_autoptr (IsoProfile) with = profile_from_text (PING_PONG ("A'2"));
  g_autoptr (IsoProfile) without = profile_from_text (PING_PONG ("A"));
  g_autoptr (IsoAnalysis) exact = analyse (with, NULL);
  g_autoptr (IsoAnalysis) bounded = analyse (without, NULL);

  g_assert_cmpint (figures_of (exact, "B").total, ==, 90);
  g_assert_cmpint (figures_of (exact, "B").total_max, ==, 90);
  g_assert_cmpint (figures_of (exact, "A").total_max, ==, 100);
  g_assert_cmpint (figures_of (bounded, "B").total, ==, 80);
  g_assert_cmpint (figures_of (bounded, "B").total_max, ==, 90);
}

/* The stacks are main;f 1, main;f;f.cold 2, main;f;f.cold;g 4 and main;f;f.cold;g;f 8. */
static void
test_a_piece_adds_no_call_and_no_range (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_text ("events: Ir\nfn=main\ncfn=f\ncalls=1 0\n0 15\n"
                         "fn=f\n0 1\ncfn=f.cold\ncalls=1 0\n0 14\n"
                         "fn=f.cold\n0 2\ncfn=g\ncalls=1 0\n0 12\n"
                         "fn=g\n0 4\ncfn=f'2\ncalls=1 0\n0 8\nfn=f'2\n0 8\n");
  g_autoptr (IsoProfile) compared = iso_profile_compare (profile, profile, NULL, NULL);
  g_autoptr (IsoAnalysis) analysis = analyse (compared, NULL);
  IsoFunctionId f = function_named (compared, "f");

  g_assert_cmpint (analysis->functions[f].self, ==, 11);
  g_assert_cmpint (analysis->functions[f].total, ==, 15);
  g_assert_cmpint (analysis->functions[f].total_max, ==, 15);
  g_assert_cmpint (analysis->functions[f].calls, ==, 2);
  g_assert_cmpint (figures_of (analysis, "g").total, ==, 12);
  g_assert_null (iso_call_graph_find (analysis->graph, f, f));
}

/* The stacks are main;f 1, main;f;g;f.isra.0 2 and main;g;f.isra.0;f 4, so f's total is 7. */
static void
test_copies_that_nest_count_once (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_text ("desc: Recursion levels:\nevents: Ir\n"
                         "fn=main\ncfn=f\ncalls=1 0\n0 3\ncfn=g\ncalls=1 0\n0 4\n"
                         "fn=f\n0 5\ncfn=g\ncalls=1 0\n0 2\nfn=g\ncfn=f.isra.0\ncalls=2 0\n0 6\n"
                         "fn=f.isra.0\n0 2\ncfn=f\ncalls=1 0\n0 4\n");
  g_autoptr (IsoProfile) compared = iso_profile_compare (profile, profile, NULL, NULL);
  g_autoptr (IsoAnalysis) analysis = analyse (compared, NULL);

  g_assert_cmpint (figures_of (analysis, "f").total, ==, 7);
  g_assert_cmpint (figures_of (analysis, "f").total_max, ==, 7);
}

static void
test_calls_that_cost_too_much (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_text ("events: Ticks\nfn=main\n1 5\ncfn=f\ncalls=1 2\n1 90\nfn=f\n2 7\n");

  g_assert_nonnull (problem_with (profile, "the calls of f are said to cost 90"));
  g_assert_cmpint (total_of (profile, "main"), ==, 12);
}

/* 0x4001 only jumps on, and 0x9001 is generated code that does work of its own. */
static void
test_addresses_are_named_as_in_other_formats (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text (
      "creator: callgrind-3.19.0\nevents: Ir\n"
      "ob=/w/app\nfn=main\n0 1\ncob=???\ncfn=0x0000000000004001\ncalls=2 0\n0 104\n"
      "cob=???\ncfn=0x0000000000009001\ncalls=1 0\n0 550\n"
      "ob=???\nfn=0x0000000000004001\n0 4\ncob=/l/libz.so.1\ncfn=crc32\ncalls=2 0\n0 100\n"
      "fn=0x0000000000009001\n0 500\ncob=/l/libz.so.1\ncfn=crc32\ncalls=1 0\n0 50\n"
      "fn=0x0000000000005000\n0 6\nfn=0x0000000000006000\n0 6\n"
      "ob=/l/ld.so\nfn=_dl_init\ncob=???\ncfn=0x0000000000005000\ncalls=1 0\n0 6\n"
      "cob=???\ncfn=0x0000000000006000\ncalls=1 0\n0 6\n"
      "ob=/l/libz.so.1\nfn=crc32\n0 30\ncfn=0x0000000000002f40\ncalls=3 0\n0 120\n"
      "fn=0x0000000000002f40\n0 120\n");
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);

  g_assert_cmpint (analysis->functions[function_named (profile, "libz.so.1+0x2f40")].self, ==, 120);
  g_assert_cmpint (analysis->functions[function_named (profile, "crc32@plt")].total, ==, 104);
  g_assert_cmpint (analysis->functions[function_named (profile, "_init")].self, ==, 12);
  g_assert_cmpint (analysis->functions[function_named (profile, "0x0000000000009001")].self, ==,
                   500);
}

/* Every call of d costs 130, though a's share of them is less than one. */
static void
test_shared_out_calls_keep_their_cost (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text (
      "events: Ir\nfn=a\ncfn=c\ncalls=1 0\n0 100\nfn=b\ncfn=c\ncalls=1 0\n0 300\n"
      "fn=e\ncfn=c\ncalls=1 0\n0 400\nfn=c\n0 20\ncfn=d\ncalls=6 0\n0 780\nfn=d\n0 780\n");
  g_autoptr (IsoSelection) selection = iso_selection_new (profile);

  iso_selection_set_transform (
      selection, (IsoTransform){ ISO_TRANSFORM_DROP, function_named (profile, "e") }, true);

  g_autoptr (IsoAnalysis) analysis = iso_analysis_new (profile, selection, NULL);
  g_autoptr (IsoPathTree) tree = iso_path_tree_new (analysis, ISO_TO_CALLEES, 0);
  IsoPathId path = 0;

  for (const char *const *name = (const char *const[]){ "a", "c", "d", NULL }; *name != NULL;
       name++)
    path = iso_path_tree_child (tree, path, function_named (profile, *name));
  g_assert_cmpfloat_with_epsilon (
      iso_measure (analysis, &tree->paths.data[path].figures, ISO_PER_CALL).low, 130, 0.01);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/callgrind/costs-calls-and-ids", test_costs_calls_and_ids);
  g_test_add_func ("/callgrind/only-self-costs-move-the-position",
                   test_only_self_costs_move_the_position);
  g_test_add_func ("/callgrind/jumps", test_jumps);
  g_test_add_func ("/callgrind/inlined-files-and-callee-defaults",
                   test_inlined_files_and_callee_defaults);
  g_test_add_func ("/callgrind/contexts-are-one-function", test_contexts_are_one_function);
  g_test_add_func ("/callgrind/a-callee-with-no-file-is-found",
                   test_a_callee_with_no_file_is_found);
  g_test_add_func ("/callgrind/cachegrind-joins-inlined-pieces",
                   test_cachegrind_joins_inlined_pieces);
  g_test_add_func ("/callgrind/units-only-where-stated", test_units_only_where_stated);
  g_test_add_func ("/callgrind/formulas", test_formulas);
  g_test_add_func ("/callgrind/pprof-has-no-call-counts", test_pprof_has_no_call_counts);
  g_test_add_func ("/callgrind/an-export-keeps-its-caveats", test_an_export_keeps_its_caveats);
  g_test_add_func ("/callgrind/appended-runs-are-parts", test_appended_runs_are_parts);
  g_test_add_func ("/callgrind/damage-is-told", test_damage_is_told);
  g_test_add_func ("/callgrind/only-one-runs-files-open-together",
                   test_only_one_runs_files_open_together);
  g_test_add_func ("/callgrind/levels-fix-totals", test_levels_fix_totals);
  g_test_add_func ("/callgrind/a-piece-adds-no-call", test_a_piece_adds_no_call_and_no_range);
  g_test_add_func ("/callgrind/copies-that-nest-count-once", test_copies_that_nest_count_once);
  g_test_add_func ("/callgrind/calls-that-cost-too-much", test_calls_that_cost_too_much);
  g_test_add_func ("/callgrind/addresses-are-named-as-in-other-formats",
                   test_addresses_are_named_as_in_other_formats);
  g_test_add_func ("/callgrind/shared-out-calls-keep-their-cost",
                   test_shared_out_calls_keep_their_cost);
  return g_test_run ();
}
