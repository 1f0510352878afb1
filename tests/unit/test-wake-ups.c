/* A thread that was woken is starved, not blocked, until it gets a processor. */

#include "import/events.h"
#include "import/perf/stream.h"

#include "support/findings.h"
#include "support/perf-writer.h"
#include "support/programs.h"

#define START (1000 * MS)
#define PREEMPTED (PERF_MISC_SWITCH_OUT | PERF_MISC_SWITCH_PREEMPTED)

typedef struct {
  PerfWriter writer;
  IsoRunDelayQueue delays;
  IsoPerfAttachment attachment;
} Recording;

static void
put_switch (Recording *recording, IsoTime time, guint16 misc)
{
  recording->writer.time = START + time;
  begin_record (&recording->writer, PERF_RECORD_SWITCH, misc);
  end_record (&recording->writer);
}

static void
put_wait (Recording *recording, IsoTime from, IsoTime to, guint16 misc)
{
  put_switch (recording, from, misc);
  put_switch (recording, to, 0);
}

static void
put_reading (Recording *recording, IsoTime time, IsoTime delay)
{
  iso_run_delay_queue_push (&recording->delays,
                            (IsoRunDelay){ START + time, delay, recording->writer.tid });
}

static void
begin (Recording *recording)
{
  *recording = (Recording){ perf_writer_new (
      USUAL_EVENT (.name = "cpu-clock", .type = PERF_TYPE_SOFTWARE)) };
  recording->writer.pipe = true;
  recording->writer.time = START;
  put_sample (&recording->writer, 1, 0x1100);
  put_switch (recording, 0, 0);
}

static IsoProfile *
finish (Recording *recording)
{
  g_autoptr (GBytes) bytes = perf_writer_finish (&recording->writer);
  g_autoptr (IsoPerfStream) stream = iso_perf_stream_new (&(IsoPerfStreamOptions){
      "perf", .run_delays = &recording->delays, .attachment = &recording->attachment });

  g_assert_true (iso_perf_stream_feed (stream, g_bytes_get_data (bytes, NULL),
                                       g_bytes_get_size (bytes), NULL));

  g_autoptr (IsoBuilder) builder = iso_perf_stream_end (stream, NULL);

  perf_writer_clear (&recording->writer);
  iso_run_delay_queue_clear (&recording->delays);
  iso_events_describe (builder);
  return iso_builder_finish (builder, NULL);
}

static IsoValue
total_in (const IsoProfile *profile, const char *metric)
{
  g_autoptr (IsoAnalysis) analysis = analyse (profile, metric);

  return iso_measure (analysis, &analysis->functions[function_named (profile, "[off-CPU]")],
                      ISO_SELF);
}

/* A hundred times it runs for 1 ms and is off its processor for 9, of which `delay` follows the
 * wake-up. It had been delayed for a minute before. */
static IsoProfile *
server_profile (IsoTime delay, bool has_readings)
{
  Recording recording;

  begin (&recording);
  for (IsoTime i = 0; i < 100; i++)
    put_wait (&recording, i * 10 * MS + MS, (i + 1) * 10 * MS, PERF_MISC_SWITCH_OUT);
  put_switch (&recording, 1001 * MS, PERF_MISC_SWITCH_OUT);
  for (IsoTime i = 0; has_readings && i <= 100; i += 4)
    put_reading (&recording, i * 10 * MS + MS / 2, 60000 * MS + i * delay);
  return finish (&recording);
}

static void
test_run_delay_is_starving (void)
{
  g_autoptr (IsoProfile) profile = server_profile (17 * MS / 2, true);
  g_autoptr (IsoFindings) findings = findings_of (profile);
  g_autofree char *text = iso_time_division_describe (&findings->time);

  assert_contains (text, "101 ms running, ≈850 ms starved, ≈50.0 ms blocked.");
  assert_findings (profile, "starved 0.89 0\n");
  assert_contains (findings->items.data[0].detail, "Other programs had the processors");
  g_assert_cmpint (total_in (profile, "off-cpu").low, ==, 900 * MS);
  g_assert_true (total_in (profile, "blocked").flags & ISO_VALUE_ESTIMATED);
  g_assert_false (total_in (profile, "off-cpu").flags & ISO_VALUE_ESTIMATED);
}

static void
test_starving_precedes_the_waits_that_it_outweighs (void)
{
  g_autoptr (IsoProfile) mostly = server_profile (7 * MS, true),
                         partly = server_profile (2 * MS, true);

  assert_findings (mostly, "starved 0.87 0\nwaiting 0.20 0\n");
  assert_findings (partly, "waiting 0.70 0\nstarved 0.66 0\n");
}

/* It is watched for a second, and runs for 100 ms of that. */
static void
test_a_server_that_is_idle_at_both_ends (void)
{
  Recording recording;

  begin (&recording);
  put_switch (&recording, 100 * MS, PERF_MISC_SWITCH_OUT);
  recording.writer.time = 0;
  put_name (&recording.writer, "server", false);
  recording.attachment.from = START - 300 * MS;
  recording.attachment.to = START + 700 * MS;

  g_autoptr (IsoProfile) profile = finish (&recording);
  g_autoptr (IsoFindings) findings = findings_of (profile);

  g_assert_cmpint (profile->duration, ==, 1000 * MS);
  g_assert_cmpint (findings->time.parts[ISO_STATE_BLOCKED].low, ==, 900 * MS);
  assert_contains (findings->items.data[0].detail, "is at the recording’s start and end");
}

static void
test_prompt_wake_ups_leave_the_waits (void)
{
  g_autoptr (IsoProfile) profile = server_profile (MS / 100, true);
  g_autoptr (IsoFindings) findings = findings_of (profile);

  assert_findings (profile, "waiting 0.90 0\n");
  g_assert_cmpstr (findings->items.data[0].detail, ==, "Nothing runs for 899 ms, in 100 waits.");
  g_assert_false (findings->items.data[0].share.flags & ISO_VALUE_ESTIMATED);
}

static void
test_without_readings_the_split_is_unknown (void)
{
  g_autoptr (IsoProfile) profile = server_profile (0, false);
  g_autoptr (IsoFindings) findings = findings_of (profile);
  g_autofree char *text = iso_time_division_describe (&findings->time);

  assert_contains (text, "0 known to be starved, 900 ms blocked or waiting for a processor");
  assert_contains (findings->items.data[0].detail, "includes the wait for a processor");
}

/* Of 130, 50 were seen as pre-emption. The short wait has room for 9 of the other 80. */
static void
test_delay_is_shared_as_far_as_waits_have_room (void)
{
  Recording recording;

  begin (&recording);
  put_reading (&recording, 0, 7);
  put_wait (&recording, 100, 110, PERF_MISC_SWITCH_OUT);
  put_wait (&recording, 200, 250, PREEMPTED);
  put_wait (&recording, 300, 500, PERF_MISC_SWITCH_OUT);
  put_reading (&recording, 550, 137);
  put_wait (&recording, 600, 700, PERF_MISC_SWITCH_OUT);
  put_reading (&recording, 750, 167);
  put_switch (&recording, 800, PERF_MISC_SWITCH_OUT);

  g_autoptr (IsoProfile) profile = finish (&recording);
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_auto (IsoThreadStates) states = iso_thread_states_new (analysis);
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize i = 0; i < states.of_thread[0].len; i++) {
    IsoStateSpan span = states.of_thread[0].data[i];

    g_string_append_printf (text, "%c%d ", "RSB"[span.state], (int) (span.end - span.start));
  }
  g_assert_cmpstr (text->str, ==, "R100 B1 S9 R90 S50 R50 B129 S71 R100 B70 S30 R100 ");
}

/* The kernel counts part of a delay early when it moves a waiting thread to another processor. */
static void
test_a_new_thread_starts_from_nothing (void)
{
  Recording recording;

  begin (&recording);
  recording.writer.time = START + 100;
  put_fork (&recording.writer, 1, 2);
  put_switch (&recording, 140, 0);
  put_wait (&recording, 200, 400, PERF_MISC_SWITCH_OUT);
  put_reading (&recording, 390, 40 + 25);
  put_reading (&recording, 450, 40 + 60);
  put_switch (&recording, 500, PERF_MISC_SWITCH_OUT);

  g_autoptr (IsoProfile) profile = finish (&recording);

  g_assert_cmpint (total_in (profile, "starved").low, ==, 100);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/wake-ups/run-delay", test_run_delay_is_starving);
  g_test_add_func ("/wake-ups/prompt", test_prompt_wake_ups_leave_the_waits);
  g_test_add_func ("/wake-ups/unknown", test_without_readings_the_split_is_unknown);
  g_test_add_func ("/wake-ups/room", test_delay_is_shared_as_far_as_waits_have_room);
  g_test_add_func ("/wake-ups/new-thread", test_a_new_thread_starts_from_nothing);
  g_test_add_func ("/wake-ups/order", test_starving_precedes_the_waits_that_it_outweighs);
  g_test_add_func ("/wake-ups/idle-ends", test_a_server_that_is_idle_at_both_ends);
  return g_test_run ();
}
