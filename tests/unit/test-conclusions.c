/* Comparisons from which a user could draw the wrong conclusion. */

#include "export/verdict-words.h"
#include "model/runs.h"
#include "query/compare/comparison.h"
#include "query/compare/differences.h"
#include "query/compare/edits.h"
#include "query/compare/significance.h"
#include "support/findings.h"
#include "support/profiles.h"
#include "support/programs.h"

#include <math.h>

/* So many milliseconds of a stack, with a sample for each. A frame is "name@line" in the user's
 * a.c, which is inlined if it starts with "inline_", or a name after "cv::" in a system library. */
typedef struct {
  const char *stack;
  int milliseconds;
} Work;

typedef struct {
  Work work[6];
  int elapsed; /* in milliseconds; 0 if it is the CPU time */
  const char *source;
  IsoRun run;
  const char *flags;
  int starved;         /* of the elapsed milliseconds */
  int system_cpu_time; /* in milliseconds; 0 if it is unknown */
  int n_threads;       /* that share the work evenly; 0 for one */
} Program;

static IsoStackId
add_stack (IsoBuilder *builder, const char *text)
{
  g_auto (GStrv) frames = g_strsplit (text, ";", -1);
  IsoStackId stack = 0;

  for (char **frame = frames; *frame != NULL; frame++) {
    g_auto (GStrv) parts = g_strsplit (*frame, "@", 2);
    guint32 line = parts[1] != NULL ? g_ascii_strtoull (parts[1], NULL, 10) : 0;
    IsoModuleId module = iso_builder_module (
        builder, iso_builder_string (builder, line > 0 ? "/home/u/a" : "/usr/lib/libcv.so"), 0,
        ISO_MODULE_PLAIN);
    IsoFileId file =
        line > 0 ? iso_builder_file (builder, iso_builder_string (builder, "/home/u/a.c")) : 0;
    IsoFunctionId function =
        iso_builder_function (builder, iso_builder_string (builder, parts[0]), module, file);

    builder->profile->functions.data[function].line = line;
    stack = iso_builder_stack (
        builder, stack,
        iso_builder_frame (
            builder, (IsoFrame){ 0, function, file, line, g_str_has_prefix (*frame, "inline_") }));
  }
  return stack;
}

static void
add_states (IsoBuilder *builder, const Program *program)
{
  IsoThreadId thread = iso_builder_only_thread (builder);
  IsoMetricId id = 0;

  for (int starved = 0; starved < 2; starved++) {
    id = iso_builder_metric (builder, iso_builder_string (builder, starved ? "starved" : "blocked"),
                             ISO_UNIT_NANOSECONDS, ISO_EVIDENCE_SAMPLES);
    builder->profile->metrics.data[id].event = starved ? ISO_EVENT_STARVED : ISO_EVENT_BLOCKED;
    builder->profile->metrics.data[id].flags = ISO_METRIC_WAITING;
    iso_track_add_timed (iso_builder_track (builder, thread, id), 0, 0, 1);
  }
  iso_track_add_timed (iso_builder_track (builder, thread, id), 2, 0,
                       (IsoTime) program->starved * 1000000);
  builder->keeps_times = true;
  builder->profile->threads.data[thread].watched_from = 0;
  builder->profile->threads.data[thread].watched_to = (IsoTime) program->elapsed * 1000000;
}

/* With a generator, each stack's samples scatter as chance would have them. */
static IsoProfile *
one_run (const Program *program, GRand *random)
{
  g_autoptr (IsoBuilder) builder = iso_builder_new ();
  IsoProfile *profile = builder->profile;
  IsoMetricId metric = iso_builder_metric (builder, iso_builder_string (builder, "cpu-clock"),
                                           ISO_UNIT_NANOSECONDS, ISO_EVIDENCE_SAMPLES);
  IsoTrack *track = iso_builder_track (builder, iso_builder_only_thread (builder), metric);
  IsoRun *run = &profile->runs.data[0];

  profile->metrics.data[metric].event = ISO_EVENT_CPU_TIME;
  profile->metrics.data[metric].flags = ISO_METRIC_BUSY_TIME;
  for (const Work *work = program->work; work->stack != NULL; work++) {
    IsoStackId stack = add_stack (builder, work->stack);

    for (int i = 0; i < work->milliseconds * (random != NULL ? 10 : 1); i++) {
      if (random != NULL && g_rand_int_range (random, 0, 10) > 0)
        continue;
      if (program->n_threads > 0)
        track = iso_builder_track (
            builder,
            iso_builder_thread (builder,
                                (IsoThread){ .pid = 1, .tid = 1 + i % program->n_threads }),
            metric);
      if (program->starved > 0)
        iso_vector_push (&track->time, (program->starved + (IsoTime) track->stack.len) * 1000000);
      iso_vector_push (&track->stack, stack);
      iso_vector_push (&track->weight, 1000000);
    }
  }
  if (program->source != NULL)
    profile->files.data[1].text = g_bytes_new_static (program->source, strlen (program->source));
  run->elapsed = (program->elapsed != 0 ? program->elapsed : (IsoTime) track->stack.len) * 1000000;
  if (program->starved > 0)
    add_states (builder, program);
  if (program->system_cpu_time > 0)
    run->cpu_time = (IsoTime) program->system_cpu_time * 1000000;
  run->partial = program->run.partial;
  run->lost_share = program->run.lost_share;
  run->arithmetic_pace = run->memory_pace = 1000;
  run->pace_elapsed = MAX (program->run.pace_elapsed, 2000);
  run->build_flags = iso_builder_string (builder, program->flags);
  return iso_builder_finish (builder, NULL);
}

static IsoProfile *
record (const Program *program, GRand *random)
{
  g_autoptr (IsoBuilder) builder = iso_builder_new ();
  IsoRunPart parts[5];

  for (guint32 i = 0; i < G_N_ELEMENTS (parts); i++)
    parts[i] = (IsoRunPart){ one_run (program, random), i };
  iso_builder_add_runs (builder, parts, G_N_ELEMENTS (parts));
  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    iso_profile_unref (parts[i].profile);
  return iso_builder_finish (builder, NULL);
}

static IsoAnalysis *
compare_taken (IsoProfile *before, IsoProfile *after)
{
  g_autoptr (IsoProfile) both = iso_profile_compare (before, after, NULL, NULL);

  iso_profile_unref (before);
  iso_profile_unref (after);
  return analyse (both, NULL);
}

static IsoAnalysis *
compare (Program before, Program after)
{
  return compare_taken (record (&before, NULL), record (&after, NULL));
}

/* Takes over the analysis. `detail` may be NULL. */
static void
assert_verdict (IsoAnalysis *taken, IsoOutcome outcome, const char *expected, const char *detail)
{
  g_autoptr (IsoAnalysis) analysis = taken;
  IsoVerdict verdict = iso_verdict_new (analysis);
  g_autofree char *headline = iso_verdict_headline (&verdict, analysis);
  g_autofree char *details = iso_verdict_details (&verdict, analysis);

  g_assert_cmpstr (headline, ==, expected);
  g_assert_cmpint (verdict.outcome, ==, outcome);
  if (detail != NULL)
    assert_contains (details, detail);
}

static void
test_halving_the_elapsed_time_is_faster (void)
{
  assert_verdict (
      compare ((Program){ { { "f@1", 400 } } }, (Program){ { { "f@1", 400 } }, 200 }), ISO_FASTER,
      "2.00× faster, using the same CPU time: 400 ms → 200 ms elapsed, 400 ms → 400 ms of CPU time",
      "Elapsed: 400 ms → 200 ms (");
}

static void
test_a_crowded_machine_is_no_slower_program (void)
{
  Program crowded = { { { "f@1", 400 } }, 800, .run.pace_elapsed = 4000 };
  Program sleeping = { { { "f@1", 10 } }, 800, .run.pace_elapsed = 4000 };

  assert_verdict (compare ((Program){ { { "f@1", 400 } } }, crowded), ISO_NO_CHANGE,
                  "No detectable change: 400 ms → 400 ms of CPU time", "within noise");
  assert_verdict (compare ((Program){ { { "f@1", 10 } }, 400 }, sleeping), ISO_SLOWER,
                  "2.00× slower, using the same CPU time: 400 ms → 800 ms elapsed, 10.0 ms → 10.0 "
                  "ms of CPU time",
                  NULL);
}

static IsoAnalysis *
compare_single_runs (Program before, Program after)
{
  return compare_taken (one_run (&before, NULL), one_run (&after, NULL));
}

static Program
starved_program (int working, int starved, int blocked)
{
  return (Program){ { { "f@1", working } }, working + starved + blocked, .starved = starved };
}

static void
test_starving_decides_no_verdict (void)
{
  Program before = starved_program (800, 700, 0);

  assert_verdict (compare_single_runs (before, starved_program (400, 1100, 0)), ISO_FASTER,
                  "2.00× faster: 800 ms → 400 ms of CPU time; f went from 800 ms to 400 ms",
                  "Elapsed: 1.50 s → 1.50 s. Much of that was waiting for a processor.");
  assert_verdict (compare_single_runs (before, starved_program (160, 530, 60)), ISO_FASTER,
                  "5.00× faster: 800 ms → 160 ms of CPU time; f went from 800 ms to 160 ms", NULL);
  assert_verdict (compare_single_runs (before, starved_program (800, 2200, 0)), ISO_NO_CHANGE,
                  "No detectable change: 800 ms → 800 ms of CPU time", NULL);
  assert_verdict (compare_single_runs (before, starved_program (800, 700, 3000)), ISO_SLOWER,
                  "3.00× slower, using the same CPU time: 1.50 s → 4.50 s elapsed, 800 ms → 800 ms "
                  "of CPU time",
                  NULL);
}

/* 140 and 100 samples could be chance, unless the system counted the same. */
static void
test_the_system_vouches_for_few_samples (void)
{
  static const struct {
    int before, after;
    IsoOutcome outcome;
  } cases[] = { { 0, 0, ISO_NO_CHANGE }, { 141, 101, ISO_FASTER }, { 200, 200, ISO_NO_CHANGE } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (IsoAnalysis) both =
        compare_single_runs ((Program){ { { "f@1", 140 } }, .system_cpu_time = cases[i].before },
                             (Program){ { { "f@1", 100 } }, .system_cpu_time = cases[i].after });
    IsoVerdict verdict = iso_verdict_new (both);

    g_assert_cmpint (iso_change_outcome (&verdict.cost), ==, cases[i].outcome);
  }
}

/* The few samples leave the CPU time open, so the factor is that of the elapsed times. */
static void
test_the_factor_comes_with_its_figures (void)
{
  assert_verdict (
      compare_single_runs ((Program){ { { "f@1", 29 } }, 30 }, (Program){ { { "f@1", 20 } }, 20 }),
      ISO_FASTER, "1.50× faster: 30.0 ms → 20.0 ms elapsed, 29.0 ms → 20.0 ms of CPU time", NULL);
}

static void
test_a_cheaper_library_call_is_named (void)
{
  Program before = { { { "f@1;cv::edges", 600 }, { "f@1;cv::fit;cv::inner", 100 } } };
  Program after = { { { "f@1;cv::edges", 600 }, { "f@1;cv::fit;cv::inner", 15 } } };

  assert_verdict (
      compare_single_runs (before, after), ISO_NO_CHANGE,
      "Too noisy to tell: 700 ms → 615 ms of CPU time; but cv::fit went from 100 ms to 15.0 ms",
      NULL);
}

static void
test_moved_code_is_no_cause (void)
{
  Program whole = { { { "main@1;f@5", 400 } } }, split = { { { "main@1;f@5;part@9", 400 } } };

  assert_verdict (compare (whole, split), ISO_NO_CHANGE,
                  "No detectable change: 400 ms → 400 ms of CPU time", NULL);
  assert_verdict (compare (split, whole), ISO_NO_CHANGE,
                  "No detectable change: 400 ms → 400 ms of CPU time", NULL);
}

static void
test_work_that_moves_to_a_wrapper_or_a_thread_is_no_cause (void)
{
  Program plain = { { { "main@1;f@5;read@7", 300 }, { "main@1;f@5;pack@9", 400 } } };

  assert_verdict (compare (plain, (Program){ { { "main@1;f@5;wrapper@6;read@7", 300 },
                                               { "main@1;f@5;wrapper@6;pack@9", 500 },
                                               { "main@1;f@5;wrapper@6;check@8", 200 } } }),
                  ISO_SLOWER,
                  "1.43× slower: 700 ms → 1.00 s of CPU time; check went from 0 to 200 ms", NULL);
  assert_verdict (compare (plain, (Program){ { { "worker@2;read@7", 100 },
                                               { "worker@2;pack@9", 400 },
                                               { "main@1;f@5", 1 } } }),
                  ISO_FASTER,
                  "1.40× faster: 700 ms → 501 ms of CPU time; read went from 300 ms to 100 ms",
                  NULL);
}

#define CACHEGRIND(costs)                                                                          \
  profile_from_text ("# callgrind format\nevents: Ir I1mr D1mr D1mw\nfn=walk\n1 " costs "\n")

static void
test_halving_the_cache_misses_leads_the_headline (void)
{
  assert_verdict (
      compare_taken (CACHEGRIND ("101200 0 8000 0"), CACHEGRIND ("100000 0 4000 0")), ISO_FASTER,
      "L1 misses 2.00× lower, Instructions 1.012× lower: L1 misses 8000 → 4000; walk went "
      "from 8000 to 4000",
      "counted");
  assert_verdict (
      compare_taken (CACHEGRIND ("110000 0 8000 0"), CACHEGRIND ("100000 0 4000 0")), ISO_FASTER,
      "L1 misses 2.00× lower, Instructions 1.10× lower: 110 k → 100 k (Instructions); walk went "
      "from 110 k to 100 k",
      "counted");
  assert_verdict (compare_taken (CACHEGRIND ("100000 0 8 0"), CACHEGRIND ("100000 0 4 0")),
                  ISO_NO_CHANGE, "No detectable change: 100 k → 100 k (Instructions)", NULL);
}

#define SEEDED(cost)                                                                               \
  profile_from_text ("# callgrind format\nevents: Ir\nfn=lua_newstate\n1 1\nfn=f\n1 " cost "\n")

static void
test_a_seeded_program_is_not_called_exact (void)
{
  assert_verdict (compare_taken (SEEDED ("999"), SEEDED ("1009")), ISO_NO_CHANGE,
                  "No detectable change: 1000 → 1010 (Instructions)", "random seed");
}

static void
test_a_small_function_that_got_much_faster_is_marked (void)
{
  IsoAnalysis *analysis =
      compare ((Program){ { { "main@1;big@2", 950 }, { "main@1;small@3", 50 } } },
               (Program){ { { "main@1;big@2", 1000 }, { "main@1;small@3", 10 } } });
  const bool *significant = iso_significant_functions (analysis);

  g_assert_true (significant[function_named (analysis->profile, "small")]);
  g_assert_false (significant[function_named (analysis->profile, "big")]);
  assert_verdict (
      analysis, ISO_NO_CHANGE,
      "No detectable change: 1.00 s → 1.01 s of CPU time; but small went from 50.0 ms to 10.0 ms",
      NULL);
}

static void
test_chance_alone_marks_hardly_any_row (void)
{
  const Program program = {
    { { "a@1", 1 }, { "b@2", 2 }, { "c@3", 5 }, { "d@4", 20 }, { "e@5", 80 } }
  };
  g_autoptr (GRand) random = g_rand_new_with_seed (5);
  guint n_marked = 0;

  for (int trial = 0; trial < 200; trial++) {
    g_autoptr (IsoAnalysis) analysis =
        compare_taken (record (&program, random), record (&program, random));

    n_marked += memchr (iso_significant_functions (analysis), true,
                        analysis->profile->functions.len) != NULL;
  }
  g_assert_cmpuint (n_marked, <=, 10);
}

static void
test_the_cause_is_the_users_function (void)
{
  assert_verdict (
      compare ((Program){ { { "main@1;fit@2;cv::Mat::create", 800 }, { "main@1;fit@2", 200 } } },
               (Program){ { { "main@1;fit@2", 200 } } }),
      ISO_FASTER, "5.00× faster: 1.00 s → 200 ms of CPU time; fit went from 1.00 s to 200 ms",
      NULL);
  assert_verdict (
      compare ((Program){ { { "main@1;fit@2", 200 } } },
               (Program){ { { "main@1;fit@2", 200 }, { "clone3;start_thread;fit@2", 400 } } }),
      ISO_SLOWER, "3.00× slower: 200 ms → 600 ms of CPU time; fit went from 200 ms to 600 ms",
      NULL);

  /* "Itself" is what the tables call Self. */
  Program after = { { { "main@1;fit@2", 100 }, { "main@1;fit@2;score@3", 100 } } };

  assert_verdict (
      compare ((Program){ { { "main@1;fit@2", 900 }, after.work[1] } }, after), ISO_FASTER,
      "5.00× faster: 1.00 s → 200 ms of CPU time; fit itself went from 900 ms to 100 ms", NULL);
  assert_verdict (
      compare ((Program){ { after.work[0], after.work[1], { "main@1;fit@2;cv::add", 800 } } },
               after),
      ISO_FASTER,
      "5.00× faster: 1.00 s → 200 ms of CPU time; fit with its library calls went from 900 ms to "
      "100 ms, mostly in cv::add",
      NULL);
}

#define SOURCE(rounds)                                                                             \
  "int distance () {\n  return 1;\n}\nint search () {\n  repeat (" rounds ", distance);\n}\n"      \
  "int main () {\n  search ();\n}\n"

static void
test_of_two_that_cancel_out_the_edited_one_is_named (void)
{
  assert_verdict (compare ((Program){ { { "main@7;search@4", 600 }, { "main@7;distance@1", 200 } },
                                      .source = SOURCE ("1000") },
                           (Program){ { { "main@7;search@4", 100 }, { "main@7;distance@1", 720 } },
                                      .source = SOURCE ("100") }),
                  ISO_NO_CHANGE,
                  "No detectable change: 800 ms → 820 ms of CPU time; but search went from 600 ms "
                  "to 100 ms",
                  NULL);
}

static void
test_the_cause_is_the_edited_function (void)
{
  Program before = { { { "main@7;search@4;distance@1", 1000 } }, .source = SOURCE ("1000") };
  Program after = { { { "main@7;search@4;distance@1", 100 } }, .source = SOURCE ("100") };

  assert_verdict (compare (before, after), ISO_FASTER,
                  "10.0× faster: 1.00 s → 100 ms of CPU time; search went from 1.00 s to 100 ms",
                  NULL);
  after.source = before.source;
  assert_verdict (compare (before, after), ISO_FASTER,
                  "10.0× faster: 1.00 s → 100 ms of CPU time; distance went from 1.00 s to 100 ms",
                  NULL);
}

#define TWO_EDITS(rounds)                                                                          \
  "int parse () {\n  repeat (" rounds ");\n}\nint print () {\n  repeat (" rounds ");\n}\n"         \
  "int main () {\n  parse ();\n  print ();\n}\n"

static void
test_of_two_edits_the_cause_is_the_greater (void)
{
  Program before = { { { "main@7;parse@1", 600 }, { "main@7;print@4", 400 } },
                     .source = TWO_EDITS ("9") };
  Program after = { { { "main@7;parse@1", 50 }, { "main@7;print@4", 50 } },
                    .source = TWO_EDITS ("1") };

  assert_verdict (compare (before, after), ISO_FASTER,
                  "10.0× faster: 1.00 s → 100 ms of CPU time; parse went from 600 ms to 50.0 ms",
                  NULL);
}

static void
test_an_edit_takes_no_credit_for_what_it_seldom_calls (void)
{
  Program before = {
    { { "main@7;parse@1", 600 }, { "main@7;parse@1;overlap@9", 10 }, { "main@7;overlap@9", 490 } },
    .source = TWO_EDITS ("9")
  };
  Program after = { { { "main@7;parse@1", 350 } }, .source = TWO_EDITS ("1") };

  assert_verdict (compare (before, after), ISO_FASTER,
                  "3.14× faster: 1.10 s → 350 ms of CPU time; overlap went from 500 ms to 0", NULL);
}

/* `first` frees its block before `second` takes one of 0x300 bytes. */
#define TWO_PHASES(size)                                                                           \
  profile_from_text ("v 10400 3\nX ./app\ns 8 /tmp/app\ns 5 first\ns 6 second\ni 1000 1 2\nt 1 "   \
                     "0\ni 2000 1 3\nt 2 0\n"                                                      \
                     "a " size " 1\n+ 0\n- 0\na 300 2\n+ 1\n- 1\nc a\n")

static void
test_a_peak_that_moves_has_no_cause (void)
{
  for (int moves = false; moves <= true; moves++) {
    g_autoptr (IsoAnalysis) both =
        compare_taken (TWO_PHASES ("400"), moves ? TWO_PHASES ("200") : TWO_PHASES ("380"));

    assert_verdict (analyse (both->profile, "peak"), ISO_FASTER,
                    moves ? "1.33× lower: 1.02 kB → 768 B (Bytes in use when the heap was largest)"
                          : "1.14× lower: 1.02 kB → 896 B (Bytes in use when the heap was "
                            "largest); first went from 1.02 kB to 896 B",
                    moves ? "at another point of the program" : NULL);
  }
}

static void
test_a_higher_peak_is_named_beside_the_allocations (void)
{
  assert_verdict (
      compare_taken (TWO_PHASES ("400"), TWO_PHASES ("800")), ISO_NO_CHANGE,
      "No detectable change: 2 → 2 (Allocations); the heap’s peak rose from 1.02 kB to 2.05 kB",
      NULL);
}

static void
test_fixed_durations_compare_rates (void)
{
  IsoAnalysis *analysis = compare ((Program){ { { "f@1", 500 } }, 1000, .run.partial = true },
                                   (Program){ { { "f@1", 1000 } }, 2000, .run.partial = true });
  IsoFunctionId f = function_named (analysis->profile, "f");
  g_autoptr (IsoSelection) selection = iso_selection_copy (analysis->selection);

  selection->shown = ISO_SHOW_BEFORE;

  g_autoptr (IsoAnalysis) before = iso_analysis_new (analysis->profile, selection, analysis);

  g_assert_cmpstr (iso_value_text (iso_measure_function (analysis->baseline, f, ISO_SELF)).text, ==,
                   "≈1.00 s");
  g_assert_cmpstr (iso_value_text (iso_measure_function (before, f, ISO_SELF)).text, ==, "500 ms");
  g_assert_false (iso_significant_functions (analysis)[f]);
  assert_verdict (analysis, ISO_NO_CHANGE,
                  "No detectable change per second: 500 ms → 500 ms of CPU time per second",
                  "The baseline lasted 1.00 s, and its figures are scaled to 2.00 s.");
}

static void
test_a_starved_server_is_no_cheaper (void)
{
  Program quiet = { { { "f@1", 400 } }, 1000, .run.partial = true, .starved = 1 };

  assert_verdict (
      compare (quiet, (Program){ { { "f@1", 100 } }, 1000, .run.partial = true, .starved = 800 }),
      ISO_NO_CHANGE, "Too noisy to tell: 400 ms → 100 ms of CPU time per second",
      "0.1% of the time before, 80.0% after");
  assert_verdict (
      compare (quiet, (Program){ { { "f@1", 100 } }, 1000, .run.partial = true, .starved = 1 }),
      ISO_NO_CHANGE, "4.00× lower per second: 400 ms → 100 ms of CPU time per second", NULL);
}

static void
test_samples_that_move_to_inlined_code_are_no_change (void)
{
  Program before = { { { "main@1;f@5", 700 }, { "main@1;f@5;inline_get@9", 300 } } };
  Program after = { { { "main@1;f@5", 500 }, { "main@1;f@5;inline_get@9", 480 } } };
  IsoAnalysis *analysis = compare (before, after);

  g_assert_false (
      iso_significant_functions (analysis)[function_named (analysis->profile, "inline_get")]);
  assert_verdict (
      analysis, ISO_NO_CHANGE,
      "No detectable change: 1.00 s → 980 ms of CPU time; but f itself went from 700 ms to 500 ms",
      NULL);
  assert_verdict (
      compare ((Program){ { { "main@1;f@5", 900 }, { "main@1;f@5;inline_get@9", 50 } } },
               (Program){ { { "main@1;f@5", 900 }, { "main@1;f@5;inline_get@9", 100 } } }),
      ISO_NO_CHANGE,
      "No detectable change: 950 ms → 1.00 s of CPU time; but inline_get went from 50.0 ms to 100 "
      "ms",
      NULL);
}

static void
test_an_edit_is_named_with_the_figure_that_changed (void)
{
  assert_verdict (
      compare ((Program){ { { "main@7;search@4;distance@1", 1900 },
                            { "main@7;search@4;cv::rand", 100 } },
                          .source = SOURCE ("1000") },
               (Program){ { { "main@7;search@4;distance@1", 1900 }, { "main@7;search@4", 10 } },
                          .source = SOURCE ("100") }),
      ISO_NO_CHANGE,
      "No detectable change: 2.00 s → 1.91 s of CPU time; but search with its library calls went "
      "from 100 ms to 10.0 ms, mostly in cv::rand",
      NULL);
}

static void
test_a_large_change_that_is_open_is_shown (void)
{
  g_autoptr (IsoProfile) before = one_run (&(Program){ { { "f@1", 1000 } }, 1000 }, NULL);
  g_autoptr (IsoProfile) after =
      one_run (&(Program){ { { "f@1", 1000 } }, 850, .n_threads = 2 }, NULL);

  assert_verdict (compare_taken (g_steal_pointer (&before), g_steal_pointer (&after)),
                  ISO_NO_CHANGE,
                  "Too noisy to tell: 1.00 s → 850 ms elapsed, 1.00 s → 1.00 s of CPU time",
                  "The −15.0% may be real");
}

/* Before, get was inlined into parse, and no count shows that. */
static void
test_a_function_that_is_no_longer_inlined_still_counts (void)
{
  assert_verdict (
      compare_taken (profile_from_text ("events: Ir\nfn=main\n1 1000\nfn=parse\n2 1200\n"),
                     profile_from_text ("events: Ir\nfn=main\n1 1000\nfn=parse\n2 20\ncfn=get\n"
                                        "calls=1 3\n2 180\nfn=get\n3 180\n")),
      ISO_FASTER, "1.83× faster: 2200 → 1200 (Instructions); parse went from 1200 to 200", NULL);
}

static void
test_a_selection_gives_the_whole_too (void)
{
  g_autoptr (IsoAnalysis) whole =
      compare ((Program){ { { "main@7;f@1", 400 }, { "main@7;g@4", 600 } } },
               (Program){ { { "main@7;f@1", 200 }, { "main@7;g@4", 900 } } });
  const IsoProfile *both = whole->profile;
  g_autoptr (IsoSelection) selection = iso_selection_new (both);

  iso_selection_set_transform (
      selection, (IsoTransform){ ISO_TRANSFORM_FOCUS, function_named (both, "f") }, true);

  g_autoptr (IsoAnalysis) analysis = iso_analysis_new (both, selection, NULL);
  IsoVerdict verdict = iso_verdict_new (analysis);
  g_autofree char *details = iso_verdict_details (&verdict, analysis);

  g_assert_cmpint (verdict.outcome, ==, ISO_FASTER);
  assert_contains (details, "The whole program went from 1.00 s to 1.10 s.");
}

static void
test_an_open_change_says_where_it_lies (void)
{
  Program before = { { { "main@7;f@1", 300 }, { "main@7;g@4", 700 } }, 1001, .starved = 1 };

  assert_verdict (compare (before, (Program){ { { "main@7;f@1", 500 }, { "main@7;g@4", 700 } },
                                              3600,
                                              .starved = 2400 }),
                  ISO_NO_CHANGE, "Too noisy to tell: 1.00 s → 1.20 s of CPU time",
                  "can tell. Most of it is in one place: f went from 300 ms to 500 ms.");

  /* g has 75% of this one, but only because it is the larger. */
  assert_verdict (compare (before, (Program){ { { "main@7;f@1", 350 }, { "main@7;g@4", 850 } },
                                              3600,
                                              .starved = 2400 }),
                  ISO_NO_CHANGE, "Too noisy to tell: 1.00 s → 1.20 s of CPU time", "can tell. 95%");
}

static void
test_a_shared_processor_is_no_slower_program (void)
{
  assert_verdict (compare ((Program){ { { "f@1", 1000 } }, 1001, .starved = 1 },
                           (Program){ { { "f@1", 1300 } }, 3900, .starved = 2600 }),
                  ISO_NO_CHANGE, "Too noisy to tell: 1.00 s → 1.30 s of CPU time",
                  "Allows for sharing a processor");
}

static void
test_what_went_is_named_before_what_shrank_less (void)
{
  assert_verdict (compare ((Program){ { { "main@1;lookup@2", 700 },
                                        { "main@1;collect@3;sweep@4", 80 },
                                        { "main@1;collect@3;mark@5", 80 } } },
                           (Program){ { { "main@1;lookup@2", 570 } } }),
                  ISO_FASTER,
                  "1.51× faster: 860 ms → 570 ms of CPU time; collect went from 160 ms to 0", NULL);
}

static void
test_lost_samples_are_no_gain (void)
{
  assert_verdict (compare ((Program){ { { "f@1", 1000 } } },
                           (Program){ { { "f@1", 500 } }, 1000, .run.lost_share = 0.5 }),
                  ISO_NO_CHANGE, "No detectable change: 1.00 s → 500 ms of CPU time",
                  "lost samples: 0% before, 50.0% after");
}

/* An idle machine would run the later program in 325 ms. */
static void
test_more_threads_are_not_slower_for_their_cpu_time (void)
{
  assert_verdict (
      compare ((Program){ { { "f@1", 1000 } }, 1000 },
               (Program){ { { "f@1", 1300 } }, 1300, .run.pace_elapsed = 8000, .n_threads = 4 }),
      ISO_NO_CHANGE,
      "Elapsed time too noisy to tell, using 1.30× more CPU time: 1.00 s → 1.30 s of CPU "
      "time; f went from 1.00 s to 1.30 s",
      "part of the cost went from 100% to 25.0%");
}

static void
test_a_new_name_is_no_change (void)
{
  assert_verdict (compare ((Program){ { { "main@1;old@2", 170 }, { "main@1", 830 } } },
                           (Program){ { { "main@1;renamed@2", 185 }, { "main@1", 815 } } }),
                  ISO_NO_CHANGE, "No detectable change: 1.00 s → 1.00 s of CPU time", NULL);
}

/* Both pools grew by 8 bytes, and only `parse` got dearer. */
static void
test_cost_that_moves_to_a_namesake_is_no_cause (void)
{
  assert_verdict (compare ((Program){ { { "Pool<104>::clear()@1", 10 },
                                        { "Pool<112>::clear()@2", 500 },
                                        { "parse@3", 490 } } },
                           (Program){ { { "Pool<112>::clear()@1", 10 },
                                        { "Pool<120>::clear()@2", 500 },
                                        { "parse@3", 790 } } }),
                  ISO_SLOWER,
                  "1.30× slower: 1.00 s → 1.30 s of CPU time; parse went from 490 ms to 790 ms",
                  NULL);
}

/* The same work, first beside other programs and then alone. */
static void
test_spinning_on_a_busy_machine_is_no_change (void)
{
  g_autoptr (GString) busy = g_string_new (NULL), calm = g_string_new (NULL);

  for (int tid = 1; tid <= 2; tid++) {
    add_time (busy, tid, 0, 200, OWN ("work"));
    add_time (busy, tid, 200, 600, GOMP ("gomp_team_barrier_wait_end") OWN ("work"));
    add_time (calm, tid, 0, 200, OWN ("work"));
  }

  IsoProfile *before = profile_from_text (busy->str), *after = profile_from_text (calm->str);
  IsoRun *run = &before->runs.data[0];

  run->arithmetic_pace = run->memory_pace = 1000;
  run->pace_elapsed = 4000;
  assert_verdict (compare_taken (before, after), ISO_NO_CHANGE,
                  "Too noisy to tell: 1.20 s → 400 ms of CPU time",
                  "66.7% of the cost before, 0% after");
}

/* One thread works for a second. Two share that work, and spin for 100 or 400 ms each. */
static void
test_spinning_hides_no_gain_from_threads (void)
{
  for (int spinning = 100; spinning <= 400; spinning += 300) {
    g_autoptr (GString) one = g_string_new (NULL), two = g_string_new (NULL);

    add_time (one, 1, 0, 1000, OWN ("work"));
    for (int tid = 1; tid <= 2; tid++) {
      add_time (two, tid, 0, 500, OWN ("work"));
      add_time (two, tid, 500, 500 + spinning, GOMP ("gomp_team_barrier_wait_end") OWN ("work"));
    }

    IsoProfile *before = profile_from_text (one->str), *after = profile_from_text (two->str);

    before->runs.data[0].arithmetic_pace = before->runs.data[0].memory_pace = 1000;
    after->runs.data[0].arithmetic_pace = after->runs.data[0].memory_pace = 1000;
    before->runs.data[0].pace_elapsed = after->runs.data[0].pace_elapsed = 2300;

    g_autoptr (IsoAnalysis) both = compare_taken (before, after);
    IsoVerdict verdict = iso_verdict_new (both);

    g_assert_cmpfloat (verdict.spinning[ISO_AFTER], >, 0);
    g_assert_cmpint (verdict.outcome, ==, spinning == 100 ? ISO_FASTER : ISO_NO_CHANGE);
    g_assert_cmpint (verdict.recording_slows, ==, spinning == 400);
  }
}

static void
test_what_else_differed (void)
{
  assert_verdict (compare ((Program){ { { "f@1", 100 } }, .flags = "GNU C17 -g -O0" },
                           (Program){ { { "f@1", 100 } }, .flags = "GNU C17 -g -O2" }),
                  ISO_NO_CHANGE, "No detectable change: 100 ms → 100 ms of CPU time",
                  "The build differs: -O0 → -O2.");
  g_assert_true (iso_arguments_differ ("./a -o x", "./a -o y"));
  g_assert_false (iso_arguments_differ ("old/a 1", "new/a 1"));
  g_assert_false (iso_arguments_differ ("/usr/bin/perf record -g -o a.data -p 7",
                                        "/usr/bin/perf record -g -o b.data -p 7"));
  g_assert_false (iso_arguments_differ ("tool --out=/w/.isotherm-AB12cd/x 1",
                                        "tool --out=/w/.isotherm-ZZ99zz/x 1"));
}

static void
test_edits_are_listed (void)
{
  g_autoptr (GBytes) before = g_bytes_new_static ("a\nb\nc\nd\n", 8),
                     after = g_bytes_new_static ("a\nX\n c\n", 7);
  guint n_removed = 0, n_added = 0;
  g_autofree char *diff = iso_describe_edits (before, after, &n_removed, &n_added);

  g_assert_cmpstr (diff, ==, "@@ 2\n-b\n+X\n@@ 4\n-d\n");
  g_assert_cmpuint (n_removed, ==, 2);
  g_assert_cmpuint (n_added, ==, 1);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/conclusions/halving-the-elapsed-time-is-faster",
                   test_halving_the_elapsed_time_is_faster);
  g_test_add_func ("/conclusions/a-crowded-machine-is-no-slower-program",
                   test_a_crowded_machine_is_no_slower_program);
  g_test_add_func ("/conclusions/halving-the-cache-misses-leads-the-headline",
                   test_halving_the_cache_misses_leads_the_headline);
  g_test_add_func ("/conclusions/a-seeded-program-is-not-called-exact",
                   test_a_seeded_program_is_not_called_exact);
  g_test_add_func ("/conclusions/a-small-function-that-got-much-faster-is-marked",
                   test_a_small_function_that_got_much_faster_is_marked);
  g_test_add_func ("/conclusions/chance-alone-marks-hardly-any-row",
                   test_chance_alone_marks_hardly_any_row);
  g_test_add_func ("/conclusions/the-cause-is-the-users-function",
                   test_the_cause_is_the_users_function);
  g_test_add_func ("/conclusions/the-cause-is-the-edited-function",
                   test_the_cause_is_the_edited_function);
  g_test_add_func ("/conclusions/of-two-edits-the-cause-is-the-greater",
                   test_of_two_edits_the_cause_is_the_greater);
  g_test_add_func ("/conclusions/fixed-durations-compare-rates",
                   test_fixed_durations_compare_rates);
  g_test_add_func ("/conclusions/lost-samples-are-no-gain", test_lost_samples_are_no_gain);
  g_test_add_func ("/conclusions/what-else-differed", test_what_else_differed);
  g_test_add_func ("/conclusions/edits-are-listed", test_edits_are_listed);
  g_test_add_func ("/conclusions/starving-decides-no-verdict", test_starving_decides_no_verdict);
  g_test_add_func ("/conclusions/the-system-vouches-for-few-samples",
                   test_the_system_vouches_for_few_samples);
  g_test_add_func ("/conclusions/moved-code-is-no-cause", test_moved_code_is_no_cause);
  g_test_add_func ("/conclusions/the-factor-comes-with-its-figures",
                   test_the_factor_comes_with_its_figures);
  g_test_add_func ("/conclusions/a-cheaper-library-call-is-named",
                   test_a_cheaper_library_call_is_named);
  g_test_add_func ("/conclusions/more-threads-are-not-slower-for-their-cpu-time",
                   test_more_threads_are_not_slower_for_their_cpu_time);
  g_test_add_func ("/conclusions/cost-that-moves-to-a-namesake-is-no-cause",
                   test_cost_that_moves_to_a_namesake_is_no_cause);
  g_test_add_func ("/conclusions/a-new-name-is-no-change", test_a_new_name_is_no_change);
  g_test_add_func ("/conclusions/work-that-moves",
                   test_work_that_moves_to_a_wrapper_or_a_thread_is_no_cause);
  g_test_add_func ("/conclusions/spinning-hides-no-gain", test_spinning_hides_no_gain_from_threads);
  g_test_add_func ("/conclusions/a-large-open-change", test_a_large_change_that_is_open_is_shown);
  g_test_add_func ("/conclusions/a-higher-peak",
                   test_a_higher_peak_is_named_beside_the_allocations);
  g_test_add_func ("/conclusions/a-shared-processor", test_a_shared_processor_is_no_slower_program);
  g_test_add_func ("/conclusions/what-went", test_what_went_is_named_before_what_shrank_less);
  g_test_add_func ("/conclusions/a-peak-that-moves", test_a_peak_that_moves_has_no_cause);
  g_test_add_func ("/conclusions/an-edit-takes-no-credit",
                   test_an_edit_takes_no_credit_for_what_it_seldom_calls);
  g_test_add_func ("/conclusions/a-starved-server-is-no-cheaper",
                   test_a_starved_server_is_no_cheaper);
  g_test_add_func ("/conclusions/samples-that-move-to-inlined-code",
                   test_samples_that_move_to_inlined_code_are_no_change);
  g_test_add_func ("/conclusions/an-edit-is-named-with-the-figure-that-changed",
                   test_an_edit_is_named_with_the_figure_that_changed);
  g_test_add_func ("/conclusions/spinning-on-a-busy-machine-is-no-change",
                   test_spinning_on_a_busy_machine_is_no_change);
  g_test_add_func ("/conclusions/an-open-change-says-where-it-lies",
                   test_an_open_change_says_where_it_lies);
  g_test_add_func ("/conclusions/no-longer-inlined",
                   test_a_function_that_is_no_longer_inlined_still_counts);
  g_test_add_func ("/conclusions/a-selection-gives-the-whole-too",
                   test_a_selection_gives_the_whole_too);
  g_test_add_func ("/conclusions/two-that-cancel-out",
                   test_of_two_that_cancel_out_the_edited_one_is_named);
  return g_test_run ();
}
