#include "draw/timeline/describe.h"
#include "model/builder.h"
#include "model/runs.h"
#include "support/profiles.h"
#include "support/programs.h"
#include "support/random-profiles.h"
#include "support/timed-profiles.h"

#include <math.h>

static const IsoFontSize font = { 16, 7 };

static bool
holds (const Moment *moment, IsoFunctionId function)
{
  for (guint i = 0; i < moment->depth; i++) {
    if (moment->functions[i] == function)
      return true;
  }
  return function == 0;
}

static IsoCost
cost_of (const Moments *moments, IsoThreadId thread, IsoFunctionId function, IsoTime from,
         IsoTime to)
{
  IsoCost cost = 0;

  for (gsize i = 0; i < moments->len; i++) {
    const Moment *moment = &moments->data[i];

    if (moment->thread == thread && moment->time >= from && moment->time < to &&
        holds (moment, function))
      cost += moment->weight;
  }
  return cost;
}

/* Spans are checked for each nanosecond. A sample is spread out, so only its sum is. */
static void
test_activity_is_the_cost_of_random_profiles (void)
{
  for (guint32 seed = 0; seed < 300; seed++) {
    g_autoptr (GRand) random = g_rand_new_with_seed (seed);
    g_auto (Moments) all = { 0 };
    bool spans = seed % 2;
    g_autoptr (IsoProfile) profile =
        random_profile (random, spans ? ISO_EVIDENCE_SPANS : ISO_EVIDENCE_SAMPLES, true, &all);
    g_autoptr (IsoSelection) selection = iso_selection_new (profile);
    IsoFunctionId lit = 1 + seed % N_RANDOM_FUNCTIONS;

    iso_selection_set_transform (selection, (IsoTransform){ ISO_TRANSFORM_DROP, 3 }, seed % 3 == 0);

    g_autoptr (IsoAnalysis) analysis = iso_analysis_new (profile, selection, NULL);
    g_autoptr (IsoTimeline) timeline = iso_timeline_new (analysis, lit, NULL, NULL);
    g_auto (Moments) kept = select_moments (&all, selection);
    IsoTime step = spans ? 1 : 1000000;

    for (IsoLayer layer = 0; layer < ISO_N_LAYERS; layer++) {
      double sum = 0;

      for (gsize i = 0; i < timeline->threads.len; i++) {
        double layers[ISO_N_LAYERS][RANDOM_DURATION + 1];
        const double *costs = layers[layer];
        IsoTime from = spans ? 0 : -1;

        iso_timeline_measure (timeline, &timeline->threads.data[i], from, step,
                              G_N_ELEMENTS (layers[0]), (double *) layers);
        for (gsize j = 0; j < G_N_ELEMENTS (layers[0]); j++, from += step) {
          g_assert_cmpfloat_with_epsilon (
              costs[j],
              cost_of (layer == ISO_LAYER_ALL ? &all : &kept, timeline->threads.data[i].thread,
                       layer == ISO_LAYER_LIT ? lit : 0, from, from + step),
              1e-6);
          sum += costs[j];
        }
      }

      /* Samples can last beyond the end of the run. */
      double beyond = sum - iso_overview_cost (&timeline->overview, layer, 0, 1);

      g_assert_cmpfloat (spans ? fabs (beyond) : -beyond, <, 1e-6);
    }
  }
}

typedef struct {
  IsoTimeline *timeline;
  IsoBands *bands;
  IsoTimelinePicture picture;
} View;

static void
view_clear (View *view)
{
  iso_bands_free (view->bands);
  iso_timeline_unref (view->timeline);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (View, view_clear)

static View
view_of (const IsoProfile *profile)
{
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  View view = { iso_timeline_new (analysis, 0, NULL, NULL) };
  g_autofree bool *open = iso_bands_choose_open (view.timeline);

  view.bands = iso_bands_new (view.timeline, analysis->selection, open, font);
  view.picture = (IsoTimelinePicture){ view.bands, 1280, 800, 0, profile->duration };
  return view;
}

static const IsoBand *
band_of (const View *view, IsoBandKind kind)
{
  for (gsize i = 0; i < view->bands->bands.len; i++) {
    if (view->bands->bands.data[i].key.kind == kind)
      return &view->bands->bands.data[i];
  }
  g_assert_not_reached ();
}

/* Times are in microseconds. */
static void
assert_level (const View *view, IsoBandKind kind, guint32 level, const char *expected)
{
  g_auto (IsoItems) items =
      iso_timeline_picture_items (&view->picture, band_of (view, kind), level, 1);
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize i = 0; i < items.len; i++)
    g_string_append_printf (
        text, "%s %d-%d;",
        iso_function_name (view->timeline->analysis->profile, items.data[i].box.function),
        (int) (items.data[i].start / 1000), (int) (items.data[i].end / 1000));
  g_assert_cmpstr (text->str, ==, expected);
}

static void
assert_at (const View *view, IsoBandKind kind, IsoTime time, const char *expected)
{
  IsoPoint point = { iso_axis_x (iso_timeline_picture_axis (&view->picture), time),
                     iso_timeline_picture_band (&view->picture, band_of (view, kind)).y + 5 };
  IsoItem item = iso_timeline_picture_pick (&view->picture, point);
  g_autoptr (IsoCard) card = iso_item_describe (view->bands, &item);
  g_autofree char *line = iso_card_line (card);

  assert_contains (line, expected);
}

static IsoStackId
add_call (IsoBuilder *builder, IsoStackId parent, const char *name)
{
  IsoFunctionId function = iso_builder_function (builder, iso_builder_string (builder, name), 0, 0);

  return iso_builder_stack (builder, parent,
                            iso_builder_frame (builder, (IsoFrame){ .function = function }));
}

static IsoMetricId
add_metric (IsoBuilder *builder, const char *name, IsoEvidence evidence)
{
  IsoMetricId id = iso_builder_metric (builder, iso_builder_string (builder, name),
                                       ISO_UNIT_NANOSECONDS, evidence);

  builder->profile->metrics.data[id].flags = ISO_METRIC_BUSY_TIME;
  return id;
}

static void
test_samples_make_a_flame_chart (void)
{
  g_autoptr (IsoBuilder) builder = iso_builder_new ();
  IsoThreadId thread = iso_builder_only_thread (builder);
  IsoTrack *running =
      iso_builder_track (builder, thread, add_metric (builder, "cpu", ISO_EVIDENCE_SAMPLES));
  IsoTrack *waiting =
      iso_builder_track (builder, thread, add_metric (builder, "off", ISO_EVIDENCE_SAMPLES));
  IsoStackId top = add_call (builder, 0, "main");
  IsoStackId a = add_call (builder, top, "a");
  IsoStackId b = add_call (builder, top, "b");

  builder->profile->metrics.data[waiting->metric].flags |= ISO_METRIC_WAITING;
  iso_track_add_timed (running, 0, a, 1000);
  iso_track_add_timed (running, 1000, a, 1000);
  iso_track_add_timed (running, 2000, b, 1000);
  iso_track_add_timed (waiting, 3000, b, 5000);
  iso_track_add_timed (running, 8000, b, 1000);
  iso_track_add_timed (running, 9000, top, 1000);
  iso_track_add_timed (running, 10000, top, 0);

  g_autoptr (IsoProfile) profile = iso_builder_finish (builder, NULL);
  g_auto (View) view = view_of (profile);

  assert_level (&view, ISO_BAND_CHART, 0, "main 0-3;main 8-10;");
  assert_level (&view, ISO_BAND_CHART, 1, "a 0-2;b 2-3;b 8-9;");
  assert_level (&view, ISO_BAND_WAITS, 0, "b 3-8;");
  for (int merged = false; merged <= true; merged++) {
    g_autoptr (IsoSelection) selection = iso_selection_new (profile);

    iso_selection_set_transform (
        selection, (IsoTransform){ ISO_TRANSFORM_MERGE, function_named (profile, "main") }, merged);

    g_autoptr (IsoAnalysis) analysis =
        iso_analysis_new (profile, selection, view.timeline->analysis);
    g_autoptr (IsoTimeline) later = iso_timeline_new (analysis, 0, NULL, view.timeline);

    g_assert_cmpuint (later->threads.data[0].depth, ==, merged ? 1 : 2);
  }
  assert_at (&view, ISO_BAND_THREAD, 2500, "Sampled at 2.00 µs  ·  In b");
  g_assert_cmpstr (iso_caption_busy (view.bands, &view.timeline->threads.data[0]).text, ==,
                   "50.0%");
}

static void
test_a_chart_bridges_starving_but_no_sleep (void)
{
  g_autoptr (IsoBuilder) builder = iso_builder_new ();
  IsoThreadId thread = iso_builder_thread (builder, (IsoThread){ 1, 1, .watched_to = 10000 });
  IsoTrack *running =
      iso_builder_track (builder, thread, add_metric (builder, "cpu", ISO_EVIDENCE_SAMPLES));
  IsoStackId top = add_call (builder, 0, "main");

  for (int starved = false; starved <= true; starved++) {
    IsoMetricId id = add_metric (builder, starved ? "starved" : "blocked", ISO_EVIDENCE_SAMPLES);

    builder->profile->metrics.data[id].flags |= ISO_METRIC_WAITING;
    builder->profile->metrics.data[id].event = starved ? ISO_EVENT_STARVED : ISO_EVENT_BLOCKED;
    iso_track_add_timed (iso_builder_track (builder, thread, id), starved ? 1000 : 5000, 0, 3000);
  }
  for (IsoTime time = 0; time <= 8000; time += 4000)
    iso_track_add_timed (running, time, top, 1000);
  iso_track_add_timed (running, 10000, top, 0);

  g_autoptr (IsoProfile) profile = iso_builder_finish (builder, NULL);
  g_auto (View) view = view_of (profile);

  assert_level (&view, ISO_BAND_CHART, 0, "main 0-5;main 8-10;");
}

static void
test_rows_of_one_time_last_to_the_next (void)
{
  g_autoptr (IsoBuilder) builder = iso_builder_new ();
  IsoMetricId metric = add_metric (builder, "allocations", ISO_EVIDENCE_SAMPLES);
  IsoTrack *track = iso_builder_track (builder, iso_builder_only_thread (builder), metric);
  IsoStackId top = add_call (builder, 0, "main");

  builder->profile->metrics.data[metric].unit = ISO_UNIT_COUNT;
  builder->profile->runs.data[0].duration = 10000;
  for (IsoTime row = 0; row < 40; row++)
    iso_track_add_timed (track, row / 4 * 1000, top, 1);

  g_autoptr (IsoProfile) profile = iso_builder_finish (builder, NULL);
  g_auto (View) view = view_of (profile);

  assert_level (&view, ISO_BAND_CHART, 0, "main 0-10;");
}

/* No call lasts over 1 µs, and each pixel has several. */
static void
test_a_thinned_chart_claims_no_duration (void)
{
  g_autoptr (IsoBuilder) builder = iso_builder_new ();
  IsoTrack *track = iso_builder_track (builder, iso_builder_only_thread (builder),
                                       add_metric (builder, "cpu", ISO_EVIDENCE_SAMPLES));
  IsoStackId stacks[] = { add_call (builder, 0, "a"), add_call (builder, 0, "b") };

  for (IsoTime i = 0; i < 10000; i++)
    iso_track_add_timed (track, i * 1000, stacks[i % 2], 1000);

  g_autoptr (IsoProfile) profile = iso_builder_finish (builder, NULL);
  g_auto (View) view = view_of (profile);

  assert_at (&view, ISO_BAND_CHART, 2500, "Only some samples are drawn");
  view.picture.to = 10000;
  assert_at (&view, ISO_BAND_CHART, 2500, "a  ·  Duration ≈1.00 µs");
}

static void
test_boxes_follow_pixels_not_spans (void)
{
  g_autoptr (IsoBuilder) builder = iso_builder_new ();
  IsoLane *lane = iso_builder_add_lane (builder, iso_builder_only_thread (builder),
                                        add_metric (builder, "time", ISO_EVIDENCE_SPANS), 0);
  IsoStackId stacks[] = { add_call (builder, 0, "a"), add_call (builder, 0, "b"),
                          add_call (builder, 0, "c") };
  guint32 n_spans = 200000;
  guint32 n_covered = 0;

  for (guint32 i = 0; i < n_spans; i++)
    iso_lane_add (lane, 0, (IsoTime) i * 2000, (IsoTime) i * 2000 + 1000, stacks[i % 3], 0);

  g_autoptr (IsoProfile) profile = iso_builder_finish (builder, NULL);
  g_auto (View) view = view_of (profile);
  g_auto (IsoItems) items =
      iso_timeline_picture_items (&view.picture, band_of (&view, ISO_BAND_LANE), 0, 1);

  g_assert_cmpuint (items.len, <=, 500);
  for (gsize i = 0; i < items.len; i++) {
    g_assert_cmpuint (items.data[i].index, ==, n_covered);
    n_covered += items.data[i].count;
  }
  g_assert_cmpuint (n_covered, ==, n_spans);

  view.picture.from = 6000500;
  view.picture.to = 6004500;
  assert_level (&view, ISO_BAND_LANE, 0, "a 6000-6001;b 6002-6003;c 6004-6005;");
}

#define LONG_RUN 6000

/* Cuts a lane at random into spans up to five deep, some with no length. `innermost` gets the stack
 * of each nanosecond. */
static void
add_random_spans (GRand *random, IsoLane *lane, const IsoStackId stacks[2], IsoStackId *innermost)
{
  for (guint32 depth = 0; depth < 5 && depth <= lane->rows.len; depth++) {
    for (gsize i = 0; i < (depth > 0 ? lane->rows.data[depth - 1].start.len : 1); i++) {
      IsoTime now = depth > 0 ? lane->rows.data[depth - 1].start.data[i] : 0;
      IsoTime limit = depth > 0 ? lane->rows.data[depth - 1].end.data[i] : LONG_RUN;

      while ((now += g_rand_int_range (random, 0, 3)) < limit) {
        IsoTime end = now + g_rand_int_range (random, 0, 200 >> depth);
        IsoStackId stack = stacks[g_rand_boolean (random)];

        end = MIN (end, limit);
        iso_lane_add (lane, depth, now, end, stack, 0);
        for (; now < end; now++)
          innermost[now] = stack;
      }
    }
  }
}

static void
add_random_samples (GRand *random, IsoTrack *track, const IsoStackId stacks[2],
                    IsoStackId *innermost)
{
  for (IsoTime time = 0; time < LONG_RUN; time++) {
    if (g_rand_int_range (random, 0, 4) > 0) {
      innermost[time] = stacks[g_rand_boolean (random)];
      iso_track_add_timed (track, time, innermost[time], 1);
    }
  }
}

/* Wide steps skip whole batches, and narrow ones cut stretches. */
static void
test_any_steps_measure_a_long_thread (void)
{
  for (guint32 seed = 0; seed < 60; seed++) {
    g_autoptr (GRand) random = g_rand_new_with_seed (seed);
    g_autoptr (IsoBuilder) builder = iso_builder_new ();
    IsoThreadId thread = iso_builder_only_thread (builder);
    IsoMetricId metric =
        add_metric (builder, "time", seed % 3 ? ISO_EVIDENCE_SPANS : ISO_EVIDENCE_SAMPLES);
    IsoStackId stacks[] = { add_call (builder, 0, "a"), add_call (builder, 0, "b") };
    g_autofree IsoStackId *innermost = g_new0 (IsoStackId, LONG_RUN);

    /* A profile's times count from its first event. */
    iso_vector_push (&builder->profile->marks, (IsoMark){ 0, thread });
    if (seed % 3)
      add_random_spans (random, iso_builder_add_lane (builder, thread, metric, 0), stacks,
                        innermost);
    else
      add_random_samples (random, iso_builder_track (builder, thread, metric), stacks, innermost);

    g_autoptr (IsoProfile) profile = iso_builder_finish (builder, NULL);
    g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
    g_autoptr (IsoTimeline) timeline =
        iso_timeline_new (analysis, function_named (profile, "b"), NULL, NULL);
    int step = 1 << seed % 10;
    int from = g_rand_int_range (random, 0, 500);
    double costs[ISO_N_LAYERS][10];

    iso_timeline_measure (timeline, timeline->threads.data, from, step, 10, (double *) costs);
    for (int i = 0; i < 10; i++) {
      int all = 0, lit = 0;

      for (int time = from + i * step; time < from + (i + 1) * step; time++) {
        all += innermost[time] != 0;
        lit += innermost[time] == stacks[1];
      }
      g_assert_cmpfloat_with_epsilon (costs[ISO_LAYER_ALL][i], all, 1e-6);
      g_assert_cmpfloat_with_epsilon (costs[ISO_LAYER_LIT][i], lit, 1e-6);
    }
  }
}

static const char trace[] =
    "[{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"outer\",\"ts\":0,\"dur\":100,\"args\":{\"n\":7}}"
    ","
    " {\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"step\",\"ts\":10,\"dur\":10},"
    " {\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"step\",\"ts\":60,\"dur\":20},"
    " {\"ph\":\"X\",\"pid\":1,\"tid\":2,\"name\":\"step\",\"ts\":30,\"dur\":50},"
    " {\"ph\":\"i\",\"pid\":1,\"tid\":1,\"name\":\"ready\",\"ts\":50},"
    " {\"ph\":\"C\",\"pid\":1,\"name\":\"heap\",\"ts\":0,\"args\":{\"value\":5}},"
    " {\"ph\":\"C\",\"pid\":1,\"name\":\"heap\",\"ts\":70,\"args\":{\"value\":9}}]";

static void
test_each_band_tells_what_is_there (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text (trace);
  g_auto (View) view = view_of (profile);

  assert_at (&view, ISO_BAND_LANE, 5000, "outer  ·  Duration 100 µs");
  assert_at (&view, ISO_BAND_LANE, 5000, "Self 70.0 µs");
  assert_at (&view, ISO_BAND_LANE, 5000, "\"n\":7");
  assert_at (&view, ISO_BAND_MARKS, 50000, "ready");
  assert_at (&view, ISO_BAND_COUNTER, 60000, "Value 5  ·  Highest 9");
  assert_at (&view, ISO_BAND_COUNTER, 80000, "Value 9");
  assert_at (&view, ISO_BAND_THREAD, 80000, "Busy 100%  ·  Share of the whole run’s cost 66.7%");
  assert_at (&view, ISO_BAND_PROCESS, 80000, "Threads 2");
}

/* 200,000 samples in 4,096 steps, so that some batches lie within one step and others don't. */
static void
test_overview_has_each_layer_in_its_place (void)
{
  g_autoptr (IsoBuilder) builder = iso_builder_new ();
  IsoTrack *track = iso_builder_track (builder, iso_builder_only_thread (builder),
                                       add_metric (builder, "cpu", ISO_EVIDENCE_SAMPLES));
  IsoStackId stacks[] = { add_call (builder, 0, "a"), add_call (builder, 0, "b") };

  for (IsoTime time = 0; time < 200000; time++)
    iso_track_add_timed (track, time, stacks[time < 50000 && time % 2], 1);

  g_autoptr (IsoProfile) profile = iso_builder_finish (builder, NULL);
  g_autoptr (IsoSelection) selection = iso_selection_new (profile);

  for (int shown = true; shown >= false; shown--) {
    iso_selection_show_thread (selection, 0, shown);

    g_autoptr (IsoAnalysis) analysis = iso_analysis_new (profile, selection, NULL);
    g_autoptr (IsoTimeline) timeline =
        iso_timeline_new (analysis, function_named (profile, "b"), NULL, NULL);
    const IsoOverview *overview = &timeline->overview;

    g_assert_cmpfloat_with_epsilon (iso_overview_cost (overview, ISO_LAYER_ALL, 0, 0.5), 100000, 2);
    g_assert_cmpfloat_with_epsilon (iso_overview_cost (overview, ISO_LAYER_KEPT, 0, 0.5),
                                    shown * 100000, 2);
    g_assert_cmpfloat_with_epsilon (iso_overview_cost (overview, ISO_LAYER_LIT, 0.125, 1),
                                    shown * 12500, 2);
  }
}

static void
test_busy_share_is_of_the_threads_own_run (void)
{
  g_autoptr (IsoProfile) shorter = timed_profile ("span 1 0 10 work\n"),
                         longer = timed_profile ("span 1 0 40 work\n");
  g_autoptr (IsoBuilder) builder = iso_builder_new ();

  iso_builder_add_runs (builder, (IsoRunPart[]){ { shorter, 0 }, { longer, 1 } }, 2);

  g_autoptr (IsoProfile) profile = iso_builder_finish (builder, NULL);
  g_autoptr (IsoAnalysis) analysis = analyse (profile, "time");
  g_autoptr (IsoTimeline) timeline = iso_timeline_new (analysis, 0, NULL, NULL);

  g_assert_cmpuint (timeline->threads.len, ==, 2);
  for (gsize i = 0; i < 2; i++)
    g_assert_cmpfloat (iso_timeline_busy_share (timeline, &timeline->threads.data[i], 0, 40000000),
                       ==, 1);
}

static void
test_busy_share_is_of_the_range (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text (trace);
  g_auto (View) view = view_of (profile);
  const IsoThreadLine *second = &view.timeline->threads.data[1];
  g_autoptr (IsoSelection) selection = iso_selection_new (profile);

  g_assert_cmpstr (iso_busy_title (view.bands), ==, "Busy");
  g_assert_cmpstr (iso_caption_busy (view.bands, second).text, ==, "50.0%");
  selection->from = 20000;
  selection->to = 60000;

  g_autoptr (IsoBands) bands = iso_bands_new (view.timeline, selection, (bool[2]){ 0 }, font);

  g_assert_cmpstr (iso_busy_title (bands), ==, "Busy in range");
  g_assert_cmpstr (iso_caption_busy (bands, second).text, ==, "75.0%");
}

static void
test_instances_are_found_across_threads (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text (trace);
  g_auto (View) view = view_of (profile);
  g_autoptr (IsoSelection) selection = iso_selection_new (profile);
  IsoFunctionId step = function_named (profile, "step");
  IsoSpanRef span = ISO_NO_SPAN;
  static const IsoTime starts[] = { 10000, 30000, 60000 };

  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++) {
    span = iso_span_find_instance (view.timeline, selection, step, span, ISO_INSTANCE_NEXT);
    g_assert_cmpint (iso_span_get (profile, span).start, ==, starts[i]);
  }
  g_assert_false (iso_span_exists (
      iso_span_find_instance (view.timeline, selection, step, span, ISO_INSTANCE_NEXT)));
  span = iso_span_find_instance (view.timeline, selection, step, span, ISO_INSTANCE_PREVIOUS);
  g_assert_cmpint (iso_span_get (profile, span).start, ==, 30000);

  span = iso_span_find_instance (view.timeline, selection, step, span, ISO_INSTANCE_SLOWEST);
  g_assert_cmpint (iso_span_get (profile, span).start, ==, 30000);
  iso_selection_show_thread (selection, iso_span_get (profile, span).thread, false);
  span = iso_span_find_instance (view.timeline, selection, step, span, ISO_INSTANCE_SLOWEST);
  g_assert_cmpint (iso_span_get (profile, span).start, ==, 60000);
}

static void
test_moments_have_the_digits_that_matter (void)
{
  g_assert_cmpstr (iso_caption_moment (1204350000, 1e8).text, ==, "1.20 s");
  g_assert_cmpstr (iso_caption_moment (1204350000, 1e4).text, ==, "1.20435 s");
  g_assert_cmpstr (iso_caption_moment (2500, 1).text, ==, "2.500 µs");
  g_assert_cmpstr (iso_caption_moment (0, 1000).text, ==, "0 ns");
}

static void
test_even_samples_make_a_level_overview (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 0; i <= 10; i++)
    g_string_append_printf (text, "a 1 1.%03d: 1000000 cpu-clock:\n\t1 f (/a)\n\n", i);

  g_autoptr (IsoProfile) profile = profile_from_text (text->str);
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_autoptr (IsoTimeline) timeline = iso_timeline_new (analysis, 0, NULL, NULL);

  for (int i = 0; i < 100; i++)
    g_assert_cmpfloat_with_epsilon (
        iso_overview_cost (&timeline->overview, ISO_LAYER_ALL, i / 100.0, (i + 1) / 100.0), 100000,
        2000);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/timeline/random", test_activity_is_the_cost_of_random_profiles);
  g_test_add_func ("/timeline/long-thread", test_any_steps_measure_a_long_thread);
  g_test_add_func ("/timeline/overview", test_overview_has_each_layer_in_its_place);
  g_test_add_func ("/timeline/busy-in-own-run", test_busy_share_is_of_the_threads_own_run);
  g_test_add_func ("/timeline/busy", test_busy_share_is_of_the_range);
  g_test_add_func ("/timeline/flame-chart", test_samples_make_a_flame_chart);
  g_test_add_func ("/timeline/bridges", test_a_chart_bridges_starving_but_no_sleep);
  g_test_add_func ("/timeline/rows-of-one-time", test_rows_of_one_time_last_to_the_next);
  g_test_add_func ("/timeline/thinned", test_a_thinned_chart_claims_no_duration);
  g_test_add_func ("/timeline/folding", test_boxes_follow_pixels_not_spans);
  g_test_add_func ("/timeline/bands", test_each_band_tells_what_is_there);
  g_test_add_func ("/timeline/instances", test_instances_are_found_across_threads);
  g_test_add_func ("/timeline/moments", test_moments_have_the_digits_that_matter);
  g_test_add_func ("/timeline/even-samples-make-a-level-overview",
                   test_even_samples_make_a_level_overview);
  return g_test_run ();
}
