#include "export/verdict-words.h"
#include "model/runs.h"
#include "query/compare/comparison.h"
#include "query/compare/slow-instances.h"
#include "query/compare/verdict.h"
#include "query/instances/histogram.h"
#include "query/instances/region-list.h"
#include "query/timeline/duration.h"
#include "query/timeline/timeline.h"
#include "support/programs.h"
#include "support/timed-profiles.h"
#include "support/traces.h"

#define MS 1000000

/* Two frames. The second hands a part to thread 2, and thread 3 has work of its own meanwhile. */
static const char two_frames[] = "span 1 0 30 all\n"
                                 "span 1 2 10 all;frame\n"
                                 "span 1 12 20 all;frame\n"
                                 "span 1 13 19 all;frame;loop\n"
                                 "part 2 14 18 all;frame;loop;part 3\n"
                                 "sample 1 1 main\n"
                                 "sample 1 2 main;first\n"
                                 "sample 1 10 main\n"
                                 "sample 1 12 main;second\n"
                                 "sample 2 13 idle\n"
                                 "sample 2 15 work\n"
                                 "sample 3 15 other\n";

static IsoAnalysis *
analyse_in (const IsoProfile *profile, const char *metric, const char *region, guint32 instance)
{
  g_autoptr (IsoSelection) selection = iso_selection_new (profile);

  selection->metric = iso_profile_find_metric (profile, metric);
  iso_selection_set_region (selection, region);
  if (instance != 0)
    iso_selection_add_instance (selection, instance);
  return iso_analysis_new (profile, selection, NULL);
}

static void
test_a_region_has_its_samples_and_its_workers (void)
{
  g_autoptr (IsoProfile) profile = timed_profile (two_frames);
  g_autoptr (IsoAnalysis) both = analyse_in (profile, "cpu", "frame", 0);
  g_autoptr (IsoAnalysis) first = analyse_in (profile, "cpu", "frame", 1);
  g_autoptr (IsoAnalysis) second = analyse_in (profile, "cpu", "frame", 2);

  assert_text (folded_text (both), "main;first 1000000\nmain;second 1000000\nwork 1000000\n");
  assert_text (folded_text (first), "main;first 1000000\n");
  assert_text (folded_text (second), "main;second 1000000\nwork 1000000\n");
}

static void
test_duration_is_that_of_the_chosen_instances (void)
{
  g_autoptr (IsoProfile) profile = timed_profile (two_frames);
  g_autoptr (IsoAnalysis) whole = analyse (profile, "cpu");
  g_autoptr (IsoAnalysis) both = analyse_in (profile, "cpu", "frame", 0);
  g_autoptr (IsoAnalysis) second = analyse_in (profile, "cpu", "frame", 2);

  g_assert_cmpint (iso_measure_duration (whole).low, ==, 30 * MS);
  g_assert_cmpint (iso_measure_duration (both).low, ==, 16 * MS);
  g_assert_cmpint (iso_measure_duration (second).low, ==, 8 * MS);
}

static void
test_spans_are_cut_to_a_region (void)
{
  g_autoptr (IsoProfile) profile = timed_profile (two_frames);
  g_autoptr (IsoAnalysis) analysis = analyse_in (profile, "time", "frame", 0);

  g_assert_cmpint (analysis->overall.total, ==, (8 + 8 + 4) * MS);
  g_assert_cmpint (figures_of (analysis, "all").self, ==, 0);
  g_assert_cmpint (figures_of (analysis, "all").calls, ==, 1);
  g_assert_cmpint (figures_of (analysis, "frame").calls, ==, 2);
}

static void
test_inferred_workers_are_inside_too (void)
{
  g_autoptr (IsoProfile) profile = timed_profile ("span 1 0 5 frame\n"
                                                  "sample 1 1 main;libgomp.so!GOMP_parallel;work\n"
                                                  "sample 2 2 clone3;libgomp.so!start;work\n"
                                                  "sample 2 3 clone3;libgomp.so!start\n"
                                                  "sample 1 6 main;libgomp.so!GOMP_parallel;work\n"
                                                  "sample 2 7 clone3;libgomp.so!start;work\n");
  g_autoptr (IsoAnalysis) analysis = analyse_in (profile, "cpu", "frame", 0);

  assert_text (folded_text (analysis), "main;work 2000000\n");
}

static void
test_samples_group_by_region (void)
{
  g_autoptr (IsoProfile) profile = timed_profile (two_frames);
  g_autoptr (IsoSelection) selection = iso_selection_new (profile);

  selection->by_region = true;

  g_autoptr (IsoAnalysis) analysis = iso_analysis_new (profile, selection, NULL);

  assert_text (folded_text (analysis), "all;frame;loop;part;work 1000000\n"
                                       "all;frame;main;first 1000000\n"
                                       "all;frame;main;second 1000000\n"
                                       "all;main 2000000\n"
                                       "idle 1000000\n"
                                       "other 1000000\n");
}

static void
test_a_baseline_keeps_its_workers (void)
{
  g_autoptr (IsoProfile) profile = timed_profile (two_frames);
  g_autoptr (IsoProfile) both = iso_profile_compare (profile, profile, NULL, NULL);
  g_autoptr (IsoAnalysis) analysis = analyse_in (both, "cpu", "frame", 2);

  g_assert_cmpint (analysis->overall.total, ==, 2 * MS);
  g_assert_cmpint (analysis->baseline->overall.total, ==, 2 * MS);
}

static void
test_a_baseline_without_regions_is_unknown (void)
{
  g_autoptr (IsoProfile) before = timed_profile ("sample 1 3 main\n");
  g_autoptr (IsoProfile) after = timed_profile (two_frames);
  g_autoptr (IsoProfile) both = iso_profile_compare (before, after, NULL, NULL);
  g_autoptr (IsoAnalysis) analysis = analyse_in (both, "cpu", "frame", 0);

  g_assert_true (iso_value_is_known (iso_measure_selection (analysis)));
  g_assert_false (iso_value_is_known (iso_measure_selection (analysis->baseline)));
}

static void
test_the_timeline_keeps_what_is_inside (void)
{
  g_autoptr (IsoProfile) profile = timed_profile (two_frames);
  g_autoptr (IsoAnalysis) analysis = analyse_in (profile, "cpu", "frame", 2);
  g_autoptr (IsoTimeline) timeline = iso_timeline_new (analysis, 0, NULL, NULL);

  g_assert_cmpfloat_with_epsilon (iso_overview_cost (&timeline->overview, ISO_LAYER_ALL, 0, 1),
                                  7 * MS, 1);
  g_assert_cmpfloat_with_epsilon (iso_overview_cost (&timeline->overview, ISO_LAYER_KEPT, 0, 1),
                                  2 * MS, 1);
}

/* Twenty frames decode for 2 ms, and the 5th and 17th then describe for 8 ms. */
static IsoProfile *
pipeline (void)
{
  g_autoptr (GString) text = g_string_new ("span 1 0 400 all\n");

  for (int frame = 1; frame <= 20; frame++) {
    int length = frame == 5 || frame == 17 ? 10 : 2, start = frame * 15;

    g_string_append_printf (text, "span 1 %d %d all;frame\n", start, start + length);
    for (int i = 0; i < length; i++)
      g_string_append_printf (text, "sample 1 %d main;%s\n", start + i,
                              i < 2 ? "decode" : "describe");
  }
  return timed_profile (text->str);
}

static void
test_outliers_are_found (void)
{
  g_autoptr (IsoProfile) profile = pipeline ();
  g_autoptr (IsoSelection) selection = iso_selection_new (profile);
  g_autoptr (IsoInstances) instances = iso_instances_new (profile, "frame", selection, NULL);
  g_auto (IsoHistogram) bins = iso_histogram_new (instances, 8);
  g_auto (IsoRegionList) regions = iso_region_list_new (profile);

  g_assert_cmpuint (instances->spans.len, ==, 20);
  g_assert_cmpint (instances->median, ==, 2 * MS);
  for (guint32 i = 0; i < 20; i++) {
    g_assert_cmpuint (instances->spans.data[i].number, ==, i + 1);
    g_assert_cmpint (iso_instance_is_outlier (instances, &instances->spans.data[i]), ==,
                     i == 4 || i == 16);
  }
  g_assert_cmpuint (bins.data[0].count, ==, 18);
  g_assert_cmpuint (iso_vector_last (&bins).count, ==, 2);
  g_assert_cmpuint (iso_vector_last (&bins).n_outliers, ==, 2);
  g_assert_cmpuint (regions.data[iso_region_list_pick (&regions)].function, ==,
                    function_named (profile, "frame"));
}

static void
test_a_starved_instance_is_no_outlier (void)
{
  g_autoptr (GString) text = g_string_new ("starved 1 99 108\nstarved 1 121 123\n");

  for (int i = 0; i < 12; i++)
    g_string_append_printf (text, "span 1 %d %d frame\n", i * 20,
                            i * 20 + (i == 5 || i == 6 ? 10 : 2));

  g_autoptr (IsoProfile) profile = timed_profile (text->str);
  g_autoptr (IsoSelection) selection = iso_selection_new (profile);
  g_autoptr (IsoInstances) instances = iso_instances_new (profile, "frame", selection, NULL);
  g_auto (IsoRegionList) regions = iso_region_list_new (profile);

  g_assert_true (instances->spans.data[5].held_up);
  g_assert_true (iso_instance_is_outlier (instances, &instances->spans.data[6]));
  g_assert_cmpuint (instances->n_outliers, ==, 1);
  g_assert_cmpuint (regions.data[0].n_outliers, ==, 1);
}

/* A third of the calls take 5 ms and the rest 1 ms. One of the former also waits for 20 ms. */
static void
test_a_starved_instance_of_a_longer_kind_is_no_outlier (void)
{
  g_autoptr (GString) text = g_string_new ("starved 1 92 112\n");

  for (int i = 0; i < 12; i++)
    g_string_append_printf (text, "span 1 %d %d filter\n", i * 30,
                            i * 30 + (i == 3       ? 25
                                      : i % 3 == 0 ? 5
                                                   : 1));

  g_autoptr (IsoProfile) profile = timed_profile (text->str);
  g_autoptr (IsoSelection) selection = iso_selection_new (profile);
  g_autoptr (IsoInstances) instances = iso_instances_new (profile, "filter", selection, NULL);
  g_auto (IsoRegionList) regions = iso_region_list_new (profile);

  g_assert_true (instances->spans.data[3].held_up);
  g_assert_cmpuint (instances->n_outliers, ==, 0);
  g_assert_cmpuint (regions.data[0].n_outliers, ==, 0);
}

/* Each frame is starved for three times as long as it runs. Two of them run five times as long. */
static void
test_outliers_are_found_on_a_busy_machine (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 0; i < 20; i++) {
    int start = i * 50, work = i == 4 || i == 16 ? 10 : 2, starved = i == 9 ? 38 : 3 * work;

    g_string_append_printf (text, "span 1 %d %d frame\nstarved 1 %d %d\n", start,
                            start + work + starved, start + 1, start + 1 + starved);
  }

  g_autoptr (IsoProfile) profile = timed_profile (text->str);
  g_autoptr (IsoSelection) selection = iso_selection_new (profile);
  g_autoptr (IsoInstances) instances = iso_instances_new (profile, "frame", selection, NULL);
  g_auto (IsoRegionList) regions = iso_region_list_new (profile);

  g_assert_cmpint (instances->median, ==, 8 * MS);
  g_assert_cmpint (instances->unstarved_median, ==, 2 * MS);
  for (guint32 i = 0; i < 20; i++) {
    g_assert_cmpint (iso_instance_is_outlier (instances, &instances->spans.data[i]), ==,
                     i == 4 || i == 16);
    g_assert_cmpint (instances->spans.data[i].held_up, ==, i == 9);
  }
  g_assert_cmpuint (regions.data[0].n_outliers, ==, 2);
}

/* Frames work for 2 ms and wait for 8, but the fifth works for 9 ms and happens not to wait. */
static void
test_others_starving_hides_no_outlier (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 0; i < 20; i++) {
    g_string_append_printf (text, "span 1 %d %d frame\n", i * 20, i * 20 + (i == 4 ? 9 : 10));
    if (i != 4)
      g_string_append_printf (text, "starved 1 %d %d\n", i * 20 + 1, i * 20 + 9);
  }

  g_autoptr (IsoProfile) profile = timed_profile (text->str);
  g_autoptr (IsoSelection) selection = iso_selection_new (profile);
  g_autoptr (IsoInstances) instances = iso_instances_new (profile, "frame", selection, NULL);
  g_auto (IsoRegionList) regions = iso_region_list_new (profile);

  g_assert_true (iso_instance_is_outlier (instances, &instances->spans.data[4]));
  g_assert_cmpuint (instances->n_outliers, ==, 1);
  g_assert_cmpuint (regions.data[0].n_outliers, ==, 1);
}

/* The worker is starved in two long frames, but has begun a share of the loop only in the first. */
static void
test_a_frame_is_held_up_by_a_worker_with_work (void)
{
  g_autoptr (GString) text = g_string_new ("span 1 0 10 frame\nspan 1 0 10 frame;loop\n"
                                           "part 2 0 10 share 1\nstarved 2 1 9\n"
                                           "span 1 20 30 frame\nstarved 2 21 29\n");

  for (int i = 2; i < 12; i++)
    g_string_append_printf (text, "span 1 %d %d frame\n", i * 20, i * 20 + 2);

  g_autoptr (IsoProfile) profile = timed_profile (text->str);
  g_autoptr (IsoSelection) selection = iso_selection_new (profile);
  g_autoptr (IsoInstances) instances = iso_instances_new (profile, "frame", selection, NULL);

  g_assert_true (instances->spans.data[0].held_up);
  g_assert_true (iso_instance_is_outlier (instances, &instances->spans.data[1]));
}

/* The two threads take turns on one processor, and do 20 ms of work where others have 2 ms. */
static void
test_more_work_is_slow_though_the_team_is_starved (void)
{
  g_autoptr (GString) text =
      g_string_new ("span 1 0 20 frame\nspan 1 0 20 frame;loop\n"
                    "part 2 0 20 share 1\nstarved 1 0 10\nstarved 2 10 20\n");

  for (int i = 2; i < 12; i++)
    g_string_append_printf (text, "span 1 %d %d frame\n", i * 20, i * 20 + 2);

  g_autoptr (IsoProfile) profile = timed_profile (text->str);
  g_autoptr (IsoSelection) selection = iso_selection_new (profile);
  g_autoptr (IsoInstances) instances = iso_instances_new (profile, "frame", selection, NULL);

  g_assert_true (iso_instance_is_outlier (instances, &instances->spans.data[0]));
}

/* In the sixth loop, the two threads lack a processor in turn. In the seventh, both at once, and
 * for less than it is too long. */
static void
test_a_loop_is_held_up_by_its_team (void)
{
  g_autoptr (GString) text = g_string_new ("starved 1 100 104\nstarved 2 104 109\n"
                                           "starved 1 121 125\nstarved 2 121 125\n");

  for (int i = 0; i < 12; i++)
    g_string_append_printf (text, "span 1 %d %d loop\n", i * 20,
                            i * 20 + (i == 5 || i == 6 ? 10 : 2));
  g_string_append (text, "part 2 0 2 share 0\n");

  g_autoptr (IsoProfile) profile = timed_profile (text->str);
  g_autoptr (IsoSelection) selection = iso_selection_new (profile);
  g_autoptr (IsoInstances) instances = iso_instances_new (profile, "loop", selection, NULL);

  g_assert_true (instances->spans.data[5].held_up);
  g_assert_true (iso_instance_is_outlier (instances, &instances->spans.data[6]));
}

static void
test_unlike_outliers_are_given_as_a_range (void)
{
  g_autoptr (GString) text = g_string_new ("span 1 0 50 frame\nspan 1 60 66 frame\n");

  for (int i = 0; i < 12; i++)
    g_string_append_printf (text, "span 1 %d %d frame\n", 70 + i * 5, 72 + i * 5);

  g_autoptr (IsoProfile) profile = timed_profile (text->str);
  g_autoptr (IsoSelection) selection = iso_selection_new (profile);
  g_autoptr (IsoInstances) instances = iso_instances_new (profile, "frame", selection, NULL);
  g_autofree char *words = iso_instances_describe (instances, ". ");

  assert_contains (words, "2 are slow, from 6.00 ms to 50.0 ms");
}

static void
test_a_range_keeps_numbers_and_outliers (void)
{
  g_autoptr (IsoProfile) profile = pipeline ();
  g_autoptr (IsoSelection) selection = iso_selection_new (profile);

  selection->from = 76 * MS;
  selection->to = 80 * MS;

  g_autoptr (IsoInstances) instances = iso_instances_new (profile, "frame", selection, NULL);

  g_assert_cmpuint (instances->spans.len, ==, 1);
  g_assert_cmpuint (instances->spans.data[0].number, ==, 5);
  g_assert_cmpuint (instances->n_outliers, ==, 1);
}

static void
test_slow_against_typical_is_per_instance (void)
{
  g_autoptr (IsoProfile) profile = pipeline ();
  g_autoptr (IsoAnalysis) whole = analyse (profile, NULL);
  g_autoptr (IsoProfile) both = iso_compare_slow_instances (whole, "frame", NULL);
  g_autoptr (IsoAnalysis) analysis = analyse (both, NULL);

  g_assert_cmpuint (analysis->runs.n, ==, 2);
  g_assert_cmpuint (analysis->baseline->runs.n, ==, 18);
  g_assert_cmpfloat (iso_measure_selection (analysis).low, ==, 10 * MS);
  g_assert_cmpfloat (iso_measure_selection (analysis->baseline).low, ==, 2 * MS);
  g_assert_cmpuint (iso_verdict_new (analysis).cause.function, ==,
                    function_named (both, "describe"));
}

/* Between two builds these would be taken for one function, whose type was changed. */
/* A frame spends 2 ms in pair and 1 ms in each of its three callees; a slow one 8, 6, 6 and 6. */
static void
test_the_cause_of_slow_instances_has_its_callees (void)
{
  static const char *const stacks[] = { "pair", "pair;a", "pair;b", "pair;c" };
  g_autoptr (GString) text = g_string_new (NULL);

  for (int frame = 0; frame < 20; frame++) {
    int time = frame * 50;

    g_string_append_printf (text, "span 1 %d %d frame\n", time, time + (frame < 18 ? 5 : 26));
    for (gsize part = 0; part < G_N_ELEMENTS (stacks); part++) {
      for (int n = frame < 18 ? 1 + (part == 0) : 6 + 2 * (part == 0); n > 0; n--)
        g_string_append_printf (text, "sample 1 %d main;%s\n", time++, stacks[part]);
    }
  }

  g_autoptr (IsoProfile) profile = timed_profile (text->str);
  g_autoptr (IsoAnalysis) whole = analyse (profile, NULL);
  g_autoptr (IsoProfile) both = iso_compare_slow_instances (whole, "frame", NULL);
  g_autoptr (IsoAnalysis) analysis = analyse (both, NULL);
  IsoCause cause = iso_verdict_new (analysis).cause;

  g_assert_cmpuint (cause.function, ==, function_named (both, "pair"));
  g_assert_cmpint (cause.before.low, ==, 5 * MS);
  g_assert_cmpint (cause.after.low, ==, 26 * MS);
}

static void
test_slow_instances_may_call_another_instance_of_a_template (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 0; i < 20; i++) {
    int end = i * 20 + (i < 18 ? 2 : 12);

    g_string_append_printf (text, "span 1 %d %d frame\nspan 1 %d %d frame;scale<%s>\n", i * 20, end,
                            i * 20, end, i < 18 ? "int" : "float");
  }

  g_autoptr (IsoProfile) profile = timed_profile (text->str);
  g_autoptr (IsoAnalysis) whole = analyse (profile, NULL);
  g_autoptr (IsoProfile) both = iso_compare_slow_instances (whole, "frame", NULL);
  g_autoptr (IsoAnalysis) analysis = analyse (both, NULL);
  IsoFunctionId slow = function_named (both, "scale<float>");

  g_assert_cmpint (analysis->functions[slow].self, ==, 24 * MS);
  g_assert_cmpint (analysis->baseline->functions[slow].self, ==, 0);
}

/* Two threads' parts of a frame add up to more than the frame lasts. */
static void
test_a_frame_is_picked_before_its_parts (void)
{
  g_autoptr (IsoProfile) profile = timed_profile ("span 1 0 10 frame\n"
                                                  "span 1 1 9 frame;part\n"
                                                  "span 1 10 20 frame\n"
                                                  "span 1 11 19 frame;part\n"
                                                  "span 2 1 9 part\n"
                                                  "span 2 11 19 part\n");
  g_auto (IsoRegionList) regions = iso_region_list_new (profile);

  g_assert_cmpint (regions.data[0].sum, ==, 32 * MS);
  g_assert_cmpuint (regions.data[iso_region_list_pick (&regions)].function, ==,
                    function_named (profile, "frame"));
}

static void
test_a_partly_timed_region_is_not_picked (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 0; i < 20; i++)
    g_string_append_printf (text, "span 1 %d %d frame\nspan 1 %d %d frame;sum~[partly~timed]\n",
                            i * 30, i * 30 + 30, i * 30, i * 30 + (i == 9 ? 25 : 1));

  g_autoptr (IsoProfile) profile = timed_profile (text->str);
  g_auto (IsoRegionList) regions = iso_region_list_new (profile);

  g_assert_cmpint (regions.data[1].excess, ==, 24 * MS);
  g_assert_cmpuint (regions.data[iso_region_list_pick (&regions)].function, ==,
                    function_named (profile, "frame"));
}

/* A t-test finds no difference between so few and so unlike instances and the rest. */
static void
test_slow_instances_are_never_within_noise (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int frame = 0; frame < 20; frame++) {
    int length = frame == 3 ? 3 : frame == 9 ? 21 : 1;

    g_string_append_printf (text, "span 1 %d %d frame\n", frame * 30, frame * 30 + length);
    for (int i = 0; i < length; i++)
      g_string_append_printf (text, "sample 1 %d main\n", frame * 30 + i);
  }

  g_autoptr (IsoProfile) profile = timed_profile (text->str);
  g_autoptr (IsoAnalysis) whole = analyse (profile, NULL);
  g_autoptr (IsoProfile) both = iso_compare_slow_instances (whole, "frame", NULL);

  for (int i = 0; i < 2; i++) {
    g_autoptr (IsoAnalysis) analysis = analyse (both, i == 0 ? "cpu" : "time");
    IsoVerdict verdict = iso_verdict_new (analysis);
    g_autofree char *outcome = iso_verdict_outcome (&verdict, analysis);
    g_autofree char *details = iso_verdict_details (&verdict, analysis);

    g_assert_cmpstr (outcome, ==, "12.0× slower");
    g_assert_null (strstr (details, "noise"));
    assert_contains (details, i == 0 ? "only 24 samples" : "(18 typical, 2 slow)");
  }
}

/* Two frames work for 3 and 21 ms in place of 1, and the second waits for as long again. 24 and 18
 * samples give a ratio of 12 within a factor of exp (1.96 × √(1/24 + 1/18)) = 1.84. */
static void
test_slow_instances_are_judged_without_their_waits (void)
{
  g_autoptr (GString) text = g_string_new ("starved 1 471 492\n");

  for (int frame = 0; frame < 20; frame++) {
    int work = frame == 3 ? 3 : frame == 9 ? 21 : 1;

    g_string_append_printf (text, "span 1 %d %d frame\n", frame * 50,
                            frame * 50 + (frame == 9 ? 42 : work));
    for (int i = 0; i < work; i++)
      g_string_append_printf (text, "sample 1 %d main\n", frame * 50 + i);
  }

  g_autoptr (IsoProfile) profile = timed_profile (text->str);
  g_autoptr (IsoAnalysis) whole = analyse (profile, NULL);
  g_autoptr (IsoProfile) both = iso_compare_slow_instances (whole, "frame", NULL);
  g_autoptr (IsoAnalysis) analysis = analyse (both, "cpu");
  IsoVerdict verdict = iso_verdict_new (analysis);

  g_assert_cmpfloat_with_epsilon (iso_change_ratio (&verdict.elapsed), 12, 1e-6);
  g_assert_cmpfloat_with_epsilon (verdict.cost.interval.high, 12 * 1.84, 0.05);
}

static void
test_a_starved_instance_is_called_so (void)
{
  g_autoptr (GString) text = g_string_new ("starved 1 451 459\n");

  for (int frame = 0; frame < 20; frame++)
    g_string_append_printf (text, "span 1 %d %d frame\nsample 1 %d main\n", frame * 50,
                            frame * 50 + (frame == 9 ? 9 : 1), frame * 50);

  g_autoptr (IsoProfile) profile = timed_profile (text->str);
  g_autoptr (IsoAnalysis) tenth = analyse_in (profile, "cpu", "frame", 10);
  g_autoptr (IsoProfile) both = iso_compare_slow_instances (tenth, "frame", NULL);
  g_autoptr (IsoAnalysis) analysis = analyse (both, "cpu");
  IsoVerdict verdict = iso_verdict_new (analysis);
  g_autofree char *outcome = iso_verdict_outcome (&verdict, analysis);

  g_assert_cmpstr (outcome, ==, "9.00× slower, for lack of a processor");
}

/* Frames of 1 ms, but for one. */
static IsoProfile *
one_slow_frame (int n_frames, int slow, int length)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int frame = 0; frame < n_frames; frame++) {
    int work = frame == slow ? length : 1;

    g_string_append_printf (text, "span 1 %d %d frame\n", frame * 50, frame * 50 + work);
    for (int i = 0; i < work; i++)
      g_string_append_printf (text, "sample 1 %d main\n", frame * 50 + i);
  }
  return timed_profile (text->str);
}

static void
test_a_comparison_has_the_slow_instances_of_every_run (void)
{
  g_autoptr (IsoProfile) first = one_slow_frame (20, 3, 10), second = one_slow_frame (20, 9, 30),
                         baseline = one_slow_frame (20, 5, 40);
  g_autoptr (IsoBuilder) builder = iso_builder_new ();

  iso_builder_add_runs (builder, (IsoRunPart[]){ { first, 0 }, { second, 1 } }, 2);

  g_autoptr (IsoProfile) runs = iso_builder_finish (builder, NULL);
  g_autoptr (IsoProfile) both = iso_profile_compare (baseline, runs, NULL, NULL);
  g_autoptr (IsoSelection) selection = iso_selection_new (both);

  iso_selection_set_region (selection, "frame");
  selection->lengths.slow = true;

  g_autoptr (IsoAnalysis) slow = iso_analysis_new (both, selection, NULL);

  g_assert_cmpint (slow->overall.total, ==, (10 + 1 + 1 + 30 + 1 + 1) * MS);
  g_assert_cmpint (slow->baseline->overall.total, ==, (40 + 1 + 1) * MS);
  selection->lengths = (IsoLengthChoice){ 5 * MS, 35 * MS };

  g_autoptr (IsoAnalysis) middling = iso_analysis_new (both, selection, slow);

  g_assert_cmpint (middling->overall.total, ==, (10 + 1 + 30 + 1) * MS);
  g_assert_cmpint (middling->baseline->overall.total, ==, (1 + 1) * MS);
}

static void
test_slow_instances_that_do_not_pair_get_no_verdict (void)
{
  g_autoptr (IsoProfile) before = one_slow_frame (20, 5, 40), after = one_slow_frame (21, 5, 10);
  g_autoptr (IsoProfile) both = iso_profile_compare (before, after, NULL, NULL);
  g_autoptr (IsoSelection) selection = iso_selection_new (both);

  iso_selection_set_region (selection, "frame");
  selection->lengths.slow = true;

  g_autoptr (IsoAnalysis) slow = iso_analysis_new (both, selection, NULL);
  IsoVerdict verdict = iso_verdict_new (slow);
  g_autofree char *outcome = iso_verdict_outcome (&verdict, slow);

  g_assert_cmpint (slow->overall.total, ==, 10 * MS);
  g_assert_cmpstr (outcome, ==, "Can’t tell, because the two have different numbers of instances");
}

/* Twice the median, 20, lies inside the group from 19 to 21, and inside the even rise. */
static void
test_like_instances_are_slow_together (void)
{
  static const struct {
    int lengths[5];
    gsize n_slow;
  } cases[] = { { { 19, 19, 20, 20, 21 }, 5 },
                { { 12, 14, 17, 20, 21 }, 1 },
                { { 19, 19, 19, 20, 20 }, 0 },
                { { 19, 19, 19, 20, 40 }, 1 } };

  for (gsize c = 0; c < G_N_ELEMENTS (cases); c++) {
    g_autoptr (GString) text = g_string_new (NULL);

    for (int i = 0; i < 40; i++)
      g_string_append_printf (text, "span 1 %d %d frame\n", i * 50,
                              i * 50 + (i < 5 ? cases[c].lengths[i] : 10));

    g_autoptr (IsoProfile) profile = timed_profile (text->str);
    g_autoptr (IsoSelection) selection = iso_selection_new (profile);
    g_autoptr (IsoInstances) instances = iso_instances_new (profile, "frame", selection, NULL);

    g_assert_cmpuint (instances->n_outliers, ==, cases[c].n_slow);
  }
}

static void
test_chosen_instances_stand_for_the_slow (void)
{
  g_autoptr (IsoProfile) profile = pipeline ();
  g_autoptr (IsoAnalysis) third = analyse_in (profile, "time", "frame", 3);
  g_autoptr (IsoProfile) both = iso_compare_slow_instances (third, "frame", NULL);
  g_autoptr (IsoAnalysis) analysis = analyse (both, "time");
  g_autoptr (GError) error = NULL;

  g_assert_cmpuint (analysis->runs.n, ==, 1);
  g_assert_cmpuint (analysis->baseline->runs.n, ==, 17);
  g_assert_cmpfloat (iso_measure_selection (analysis).low, ==, 2 * MS);
  g_assert_null (iso_compare_slow_instances (third, "all", &error));
  assert_contains (error->message, "no instance of “all” is much slower");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/regions/duration", test_duration_is_that_of_the_chosen_instances);
  g_test_add_func ("/regions/a-frame-is-picked-before-its-parts",
                   test_a_frame_is_picked_before_its_parts);
  g_test_add_func ("/regions/partly-timed", test_a_partly_timed_region_is_not_picked);
  g_test_add_func ("/regions/starved-instance", test_a_starved_instance_is_called_so);
  g_test_add_func ("/regions/slow-in-a-comparison",
                   test_a_comparison_has_the_slow_instances_of_every_run);
  g_test_add_func ("/regions/slow-without-pairs",
                   test_slow_instances_that_do_not_pair_get_no_verdict);
  g_test_add_func ("/regions/slow-together", test_like_instances_are_slow_together);
  g_test_add_func ("/regions/slow-instances-are-never-within-noise",
                   test_slow_instances_are_never_within_noise);
  g_test_add_func ("/regions/samples-and-workers", test_a_region_has_its_samples_and_its_workers);
  g_test_add_func ("/regions/spans-are-cut", test_spans_are_cut_to_a_region);
  g_test_add_func ("/regions/inferred-workers", test_inferred_workers_are_inside_too);
  g_test_add_func ("/regions/grouping", test_samples_group_by_region);
  g_test_add_func ("/regions/baseline", test_a_baseline_keeps_its_workers);
  g_test_add_func ("/regions/untraced-baseline", test_a_baseline_without_regions_is_unknown);
  g_test_add_func ("/regions/timeline", test_the_timeline_keeps_what_is_inside);
  g_test_add_func ("/regions/outliers", test_outliers_are_found);
  g_test_add_func ("/regions/starved", test_a_starved_instance_is_no_outlier);
  g_test_add_func ("/regions/busy-machine", test_outliers_are_found_on_a_busy_machine);
  g_test_add_func ("/regions/starved-worker", test_a_frame_is_held_up_by_a_worker_with_work);
  g_test_add_func ("/regions/starved-team-with-more-work",
                   test_more_work_is_slow_though_the_team_is_starved);
  g_test_add_func ("/regions/slow-without-waits",
                   test_slow_instances_are_judged_without_their_waits);
  g_test_add_func ("/regions/hidden-outlier", test_others_starving_hides_no_outlier);
  g_test_add_func ("/regions/starved-team", test_a_loop_is_held_up_by_its_team);
  g_test_add_func ("/regions/unlike-outliers", test_unlike_outliers_are_given_as_a_range);
  g_test_add_func ("/regions/range", test_a_range_keeps_numbers_and_outliers);
  g_test_add_func ("/regions/slow-against-typical", test_slow_against_typical_is_per_instance);
  g_test_add_func ("/regions/chosen-instances", test_chosen_instances_stand_for_the_slow);
  g_test_add_func ("/regions/a-starved-instance-of-a-longer-kind-is-no-outlier",
                   test_a_starved_instance_of_a_longer_kind_is_no_outlier);
  g_test_add_func ("/regions/slow-instances-may-call-another-instance-of-a-template",
                   test_slow_instances_may_call_another_instance_of_a_template);
  g_test_add_func ("/regions/cause-with-callees", test_the_cause_of_slow_instances_has_its_callees);
  return g_test_run ();
}
