/* Findings on where elapsed time goes, in profiles small enough to work out by hand. */

#include "model/builder.h"
#include "query/clock/stints.h"

#include "support/findings.h"
#include "support/perf-writer.h"
#include "support/programs.h"

/* With 400 ms and 80 ms of work, an even split would save 160 ms. */
static void
test_imbalance (void)
{
  for (int from = 0; from <= 320; from += 320) {
    g_autoptr (GString) script = g_string_new (NULL);

    add_time (script, 2, 0, 401, SPAWNED ("work"));
    add_time (script, 3, from, 401, SPAWNED ("work"));

    g_autoptr (IsoProfile) profile = profile_from_text (script->str);

    assert_findings (profile, from == 0 ? "" : "imbalance 0.40 0\n");
  }
}

/* Both work for 480 ms, but most of the one's stacks don't reach their start. */
static void
test_cut_off_stacks_are_no_imbalance (void)
{
  g_autoptr (GString) script = g_string_new (NULL);

  add_time (script, 1, 0, 1, OWN ("main"));
  add_time (script, 2, 0, 401, SPAWNED ("work"));
  add_time (script, 3, 401, 481, SPAWNED ("work"));
  add_time (script, 2, 401, 481, SPAWNED ("work"));
  add_time (script, 3, 481, 881, OWN ("deep"));

  g_autoptr (IsoProfile) profile = profile_from_text (script->str);
  g_autoptr (IsoFindings) findings = findings_of (profile);

  for (gsize i = 0; i < findings->items.len; i++)
    g_assert_cmpint (findings->items.data[i].kind, !=, ISO_FINDING_IMBALANCE);
}

#define LZMA(name)                                                                                 \
  "\t1 " name " (/usr/lib/liblzma.so.5)\n" SYSTEM ("start_thread") SYSTEM ("clone3")

/* The same split among a library's workers, and between two of its threads that are no team. */
static void
test_imbalance_in_a_library (void)
{
  for (int alike = false; alike <= true; alike++) {
    g_autoptr (GString) script = g_string_new (NULL);

    add_time (script, 1, 0, 1, OWN ("main"));
    add_time (script, 2, 0, 401, LZMA ("worker_start"));
    add_time (script, 3, 320, 401, alike ? LZMA ("worker_start") : LZMA ("writer_start"));

    g_autoptr (IsoProfile) profile = profile_from_text (script->str);
    g_autoptr (IsoFindings) findings = findings_of (profile);

    assert_findings (profile, alike ? "imbalance 0.40 0\n" : "");
    if (alike)
      assert_contains (findings->items.data[0].detail, "The work is in liblzma.so.5.");
  }
}

static void
test_threads_that_start_alike_may_be_no_team (void)
{
  g_autoptr (GString) stages = g_string_new (NULL), pool = g_string_new (NULL);

  add_time (stages, 2, 0, 401, OWN ("write") SPAWNED ("launch"));
  add_time (stages, 3, 320, 401, OWN ("check") SPAWNED ("launch"));
  add_time (pool, 2, 0, 200, OWN ("check") SPAWNED ("launch"));
  add_time (pool, 2, 200, 401, OWN ("write") SPAWNED ("launch"));
  add_time (pool, 3, 320, 401, OWN ("check") SPAWNED ("launch"));

  g_autoptr (IsoProfile) of_stages = profile_from_text (stages->str),
                         of_pool = profile_from_text (pool->str);

  assert_findings (of_stages, "");
  assert_findings (of_pool, "imbalance 0.40 0\n");
}

static void
test_serial (void)
{
  g_autoptr (GString) script = g_string_new (NULL);

  add_time (script, 1, 0, 301, OWN ("main"));
  add_time (script, 2, 300, 501, SPAWNED ("work"));
  add_time (script, 3, 300, 501, SPAWNED ("work"));

  g_autoptr (IsoProfile) profile = profile_from_text (script->str);

  assert_findings (profile, "serial 0.60 0\n");
}

/* Of 500 ms, the first thread is alone for 200 ms on one line and 100 ms on another. */
static void
test_serial_work_on_several_lines (void)
{
  g_autoptr (GString) script = g_string_new (NULL);

  add_time (script, 1, 0, 200, OWN ("load") "  a.c:7\n");
  add_time (script, 1, 200, 301, OWN ("plan") "  a.c:9\n");
  add_time (script, 2, 300, 501, SPAWNED ("work"));
  add_time (script, 3, 300, 501, SPAWNED ("work"));

  g_autoptr (IsoProfile) profile = profile_from_text (script->str);
  g_autoptr (IsoFindings) findings = findings_of (profile);

  assert_findings (profile, "serial 0.60 7\n");
  g_assert_true (g_regex_match_simple ("(39|40)\\.\\d% of the elapsed time is at this line",
                                       findings->items.data[0].detail, 0, 0));
}

/* gcc and clang turn pow (x, 2) into a product from -O1 on. */
static void
test_optimising_comes_before_rewriting_pow (void)
{
  g_autoptr (GString) script = g_string_new (NULL);

  add_time (script, 1, 0, 200, "\t1 pow (/usr/lib/libm.so.6)\n" OWN ("main") "  a.c:7\n");

  g_autoptr (IsoProfile) profile = profile_from_text (script->str);

  for (int unoptimized = false; unoptimized <= true; unoptimized++) {
    for (IsoFrameId id = 1; id < profile->frames.len; id++)
      profile->frames.data[id].unoptimized = unoptimized && profile->frames.data[id].line == 7;

    g_autoptr (IsoFindings) findings = findings_of (profile);

    assert_contains (findings->items.data[0].advice, unoptimized ? "-O2 first" : "x * x");
  }
}

static void
test_outliers (void)
{
  g_autoptr (GString) trace = g_string_new ("[");
  int time = 0;

  for (int i = 0; i < 42; i++) {
    int length = i % 20 == 7 ? 30000 : 1000;

    g_string_append_printf (
        trace, "%s{\"ph\":\"X\",\"name\":\"frame\",\"pid\":1,\"tid\":1,\"ts\":%d,\"dur\":%d}",
        i > 0 ? "," : "", time, length);
    time += length;
  }
  g_string_append_c (trace, ']');

  g_autoptr (IsoProfile) profile = profile_from_text (trace->str);

  assert_findings (profile, "outliers 0.58 0\n");
}

static void
put_switch (PerfWriter *writer, guint32 tid, guint64 milliseconds, guint16 misc)
{
  writer->tid = tid;
  writer->time = 1000 + milliseconds * MS;
  begin_record (writer, PERF_RECORD_SWITCH, misc);
  end_record (writer);
}

/* One thread runs for 100 ms, is starved for 50, runs for 50, is blocked for 300 and runs for 100.
 * Another is blocked all along, and so no reason. */
static void
test_elapsed_time_is_divided (void)
{
  g_auto (PerfWriter) writer =
      perf_writer_new (USUAL_EVENT (.name = "cpu-clock", .type = PERF_TYPE_SOFTWARE));

  writer.time = 1000;
  put_sample (&writer, 1, 0x1100);
  put_switch (&writer, 1, 0, 0);
  put_switch (&writer, 2, 0, PERF_MISC_SWITCH_OUT);
  put_switch (&writer, 1, 100, PERF_MISC_SWITCH_OUT | PERF_MISC_SWITCH_PREEMPTED);
  put_switch (&writer, 1, 150, 0);
  put_switch (&writer, 1, 200, PERF_MISC_SWITCH_OUT);
  put_switch (&writer, 1, 500, 0);
  put_switch (&writer, 1, 600, PERF_MISC_SWITCH_OUT);

  g_autoptr (IsoProfile) profile = perf_writer_load (&writer);
  g_autoptr (IsoAnalysis) off_cpu = analyse (profile, "off-cpu");
  g_autoptr (IsoFindings) findings = findings_of (profile);
  IsoTimeDivision time = findings->time;

  g_assert_cmpint (time.parts[ISO_STATE_RUNNING].low, ==, 250 * MS);
  g_assert_cmpint (time.parts[ISO_STATE_STARVED].low, ==, 50 * MS);
  g_assert_cmpint (time.parts[ISO_STATE_BLOCKED].low, ==, 300 * MS);
  g_assert_cmpfloat_with_epsilon (time.busy_processors.low, 250.0 / 600, 1e-6);
  g_assert_cmpint (off_cpu->overall.total, ==, (50 + 300 + 600) * MS);
  g_assert_null (problem_with (profile, "no stack"));
  assert_findings (profile, "waiting 0.50 0\n");
}

/* Four threads take turns on one processor, and a fifth never runs. */
static void
test_crowded_and_idle_threads (void)
{
  g_auto (PerfWriter) writer =
      perf_writer_new (USUAL_EVENT (.name = "cpu-clock", .type = PERF_TYPE_SOFTWARE));

  writer.time = 0;
  writer.tid = 5;
  put_name (&writer, "idle", false);
  writer.time = 1000;
  writer.tid = 1;
  put_sample (&writer, 1, 0x1100);
  for (guint32 turn = 0; turn < 40; turn++) {
    put_switch (&writer, 1 + turn % 4, (guint64) 10 * turn, 0);
    put_switch (&writer, 1 + turn % 4, (guint64) 10 * turn + 10,
                PERF_MISC_SWITCH_OUT | PERF_MISC_SWITCH_PREEMPTED);
  }

  g_autoptr (IsoProfile) profile = perf_writer_load (&writer);
  g_autoptr (IsoAnalysis) analysis = analyse (profile, "blocked");
  g_autoptr (IsoSourceFinder) finder = iso_source_finder_new (profile, NULL);
  g_autoptr (IsoFindings) findings = iso_findings_new (analysis, finder, NULL);

  g_assert_cmpint (profile->threads.len, ==, 5);
  g_assert_cmpint (analysis->overall.total, ==, 400 * MS);
  g_assert_cmpint (findings->items.len, ==, 1);
  g_assert_cmpstr (findings->items.data[0].detail, ==, "Up to 4 threads share 1 processor.");
}

static IsoTrack *
add_track (IsoBuilder *builder, const char *name, IsoEvent event, IsoMetricFlags flags)
{
  IsoMetricId id = iso_builder_metric (builder, iso_builder_string (builder, name),
                                       ISO_UNIT_NANOSECONDS, ISO_EVIDENCE_SAMPLES);

  builder->profile->metrics.data[id].event = event;
  builder->profile->metrics.data[id].flags = flags;
  return iso_builder_track (builder, 0, id);
}

static IsoStackId
stack_in (IsoBuilder *builder, const char *name)
{
  const char *path =
      g_str_has_prefix (name, "GOMP_") ? "/usr/lib/libgomp.so.1" : "/usr/lib/libc.so.6";
  IsoModuleId module =
      iso_builder_module (builder, iso_builder_string (builder, path), 0, ISO_MODULE_PLAIN);
  IsoFunctionId id = iso_builder_function (builder, iso_builder_string (builder, name), module, 0);

  return iso_builder_stack (builder, 0, iso_builder_frame (builder, (IsoFrame){ .function = id }));
}

/* One of two threads spins for the last 300 ms of a second, while the other works or is starved. */
static void
test_spinning_for_a_starved_thread (void)
{
  for (int starves = false; starves <= true; starves++) {
    g_autoptr (IsoBuilder) builder = iso_builder_new ();

    builder->keeps_times = true;
    iso_builder_thread (builder, (IsoThread){ 1, 1, .watched_to = 1000 * MS });

    IsoThreadId other = iso_builder_thread (builder, (IsoThread){ 1, 2, .watched_to = 1000 * MS });
    IsoTrack *running = add_track (builder, "cpu", ISO_EVENT_CPU_TIME, ISO_METRIC_BUSY_TIME);
    IsoTrack *starved = add_track (builder, "starved", ISO_EVENT_STARVED, ISO_METRIC_WAITING);
    IsoTrack *working = iso_builder_track (builder, other, running->metric);

    add_track (builder, "blocked", ISO_EVENT_BLOCKED, ISO_METRIC_WAITING);
    iso_track_add_timed (iso_builder_track (builder, other, starved->metric), 700 * MS, 0,
                         starves ? 300 * MS : 1);
    for (IsoTime time = 0; time < 1000 * MS; time += MS) {
      iso_track_add_timed (running, time,
                           stack_in (builder, time < 700 * MS ? "strlen" : "GOMP_barrier"), MS);
      if (time < 700 * MS || !starves)
        iso_track_add_timed (working, time, stack_in (builder, "strlen"), MS);
    }

    g_autoptr (IsoProfile) profile = iso_builder_finish (builder, NULL);
    g_autoptr (IsoFindings) findings = findings_of (profile);
    gsize i = 0;

    while (i < findings->items.len && findings->items.data[i].kind != ISO_FINDING_SPINNING)
      i++;
    g_assert_cmpuint (i, <, findings->items.len);
    assert_contains (findings->items.data[i].detail,
                     starves ? "for 17.6% of the CPU time, another" : "wait for work");
  }
}

/* Ten requests, 200 ms apart. Each runs for 2 ms, is starved for a while, and syncs for 8 ms. */
static IsoProfile *
server_profile (IsoTime starving, const char *timer_wait, IsoTime round)
{
  g_autoptr (IsoBuilder) builder = iso_builder_new ();

  builder->keeps_times = true;
  iso_builder_thread (builder, (IsoThread){ 1, 1, .watched_to = 2000 * MS });

  IsoTrack *running = add_track (builder, "cpu", ISO_EVENT_CPU_TIME, ISO_METRIC_BUSY_TIME);
  IsoTrack *starved = add_track (builder, "starved", ISO_EVENT_STARVED, ISO_METRIC_WAITING);
  IsoTrack *blocked = add_track (builder, "blocked", ISO_EVENT_BLOCKED, ISO_METRIC_WAITING);

  for (IsoTime time = 0; time < 2000 * MS; time += 200 * MS) {
    iso_track_add_timed (running, time, stack_in (builder, "strlen"), 2 * MS);
    iso_track_add_timed (starved, time + MS, 0, starving);
    iso_track_add_timed (blocked, time + MS + starving, stack_in (builder, "fdatasync"), 8 * MS);
    iso_track_add_timed (blocked, time + 10 * MS + starving, stack_in (builder, "epoll_wait"),
                         190 * MS - starving);
  }
  if (timer_wait != NULL) {
    IsoThreadId timer = iso_builder_thread (builder, (IsoThread){ 1, 2, .watched_to = 2000 * MS });

    /* The eighth request comes in the middle of a round. */
    for (IsoTime time = 0; time < 2000 * MS; time += 70 * MS)
      iso_track_add_timed (iso_builder_track (builder, timer, blocked->metric), time + round / 2,
                           stack_in (builder, timer_wait), MIN (70 * MS, 2000 * MS - time) - round);
  }
  return iso_builder_finish (builder, NULL);
}

static void
test_idleness_hides_no_wait (void)
{
  g_autoptr (IsoProfile) calm = server_profile (0, NULL, 0),
                         busy = server_profile (10 * MS, NULL, 0);
  g_autoptr (IsoFindings) of_calm = findings_of (calm);

  assert_findings (calm, "waiting 0.95 0\nwaiting 0.04 0\n");
  g_assert_cmpstr (of_calm->items.data[1].detail, ==,
                   "Nothing runs for 80.0 ms, in 10 waits. That is 80.0% of the time in which the "
                   "program isn’t idle.");
  assert_findings (busy, "waiting 0.90 0\nstarved 0.83 0\nwaiting 0.04 0\n");

  g_autoptr (IsoAnalysis) evidence = iso_analysis_new (calm, of_calm->items.data[1].evidence, NULL);

  g_assert_cmpint (evidence->overall.total, ==, 80 * MS);
}

/* The last of the ten waits for a request outlasts the recording, as the timer's does. */
static void
test_a_timer_thread_is_not_what_a_server_waits_for (void)
{
  g_autoptr (IsoProfile) profile = server_profile (0, "pthread_cond_timedwait", 1);
  g_autoptr (IsoFindings) findings = findings_of (profile);

  assert_findings (profile, "waiting 0.85 0\nwaiting 0.04 0\n");
  assert_contains (findings->items.data[0].headline, "waiting for input");
  assert_contains (findings->items.data[1].detail, "in 10 waits. That is 80.0% of the time");

  /* Its 29 rounds take half as long as the requests. */
  g_autoptr (IsoProfile) with_sleeper = server_profile (0, "usleep", MS / 3);
  g_autoptr (IsoProfile) with_waiter = server_profile (0, "pthread_cond_timedwait", MS / 3);

  assert_findings (with_sleeper, "waiting 0.85 0\nwaiting 0.04 0\n");
  assert_findings (with_waiter, "waiting 0.85 0\nwaiting 0.04 0\n");
}

static void
test_a_run_has_one_length (void)
{
  g_autoptr (IsoProfile) profile = server_profile (0, NULL, 0);

  profile->runs.data[0].elapsed = 2100 * MS;

  g_autoptr (IsoFindings) findings = findings_of (profile);
  g_autofree char *text = iso_time_division_describe (&findings->time);

  assert_contains (text,
                   "2.10 s elapsed: 20.0 ms running, 0 starved, 1.98 s blocked. The other 100 ms");
}

/* A thread is starved for 10 ms five times, with a turn on a processor after each. */
static IsoTime
time_with_work (IsoTime turn)
{
  IsoTime time = 0, sum = 0;
  IsoStackId stack = 0;
  IsoTrack track = { .time = { &time, 1 }, .stack = { &stack, 1 } };
  IsoStateSpan spans[10];
  IsoStints stints = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (spans); i++) {
    IsoTime start = i > 0 ? spans[i - 1].end : 0;

    spans[i] = i % 2 == 0 ? (IsoStateSpan){ start, start + 10 * MS, ISO_STATE_STARVED }
                          : (IsoStateSpan){ start, start + turn, ISO_STATE_RUNNING };
  }
  iso_stints_add (&stints, &track, (IsoIndexRange){ 0, 1 },
                  &(IsoStateSpans){ spans, G_N_ELEMENTS (spans) }, &(guint32){ ISO_NO_JOB });
  for (gsize i = 0; i < stints.len; i++)
    iso_stint_weigh (&stints.data[i], &sum);
  iso_vector_free (&stints);
  return sum;
}

static void
test_a_thread_that_yields_has_no_work (void)
{
  g_assert_cmpint (time_with_work (3 * MS), ==, 65 * MS);
  g_assert_cmpint (time_with_work (MS / 100), ==, 20 * MS + 5 * MS / 100);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/clock-findings/idleness", test_idleness_hides_no_wait);
  g_test_add_func ("/clock-findings/imbalance", test_imbalance);
  g_test_add_func ("/clock-findings/threads-that-start-alike",
                   test_threads_that_start_alike_may_be_no_team);
  g_test_add_func ("/clock-findings/timer-thread",
                   test_a_timer_thread_is_not_what_a_server_waits_for);
  g_test_add_func ("/clock-findings/imbalance-in-a-library", test_imbalance_in_a_library);
  g_test_add_func ("/clock-findings/serial", test_serial);
  g_test_add_func ("/clock-findings/a-run-has-one-length", test_a_run_has_one_length);
  g_test_add_func ("/clock-findings/a-thread-that-yields-has-no-work",
                   test_a_thread_that_yields_has_no_work);
  g_test_add_func ("/clock-findings/outliers", test_outliers);
  g_test_add_func ("/clock-findings/elapsed-time", test_elapsed_time_is_divided);
  g_test_add_func ("/clock-findings/crowded-and-idle-threads", test_crowded_and_idle_threads);

  g_test_add_func ("/clock-findings/serial-work-on-several-lines",
                   test_serial_work_on_several_lines);
  g_test_add_func ("/clock-findings/optimising-comes-before-rewriting-pow",
                   test_optimising_comes_before_rewriting_pow);
  g_test_add_func ("/clock-findings/spinning-for-a-starved-thread",
                   test_spinning_for_a_starved_thread);
  g_test_add_func ("/clock-findings/cut-off-stacks", test_cut_off_stacks_are_no_imbalance);
  return g_test_run ();
}
