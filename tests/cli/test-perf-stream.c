/* A perf recording that is read while it is written. */

#include "import/perf/stream.h"
#include "model/runs.h"
#include "support/inputs.h"
#include "support/perf-recordings.h"
#include "support/perf-writer.h"
#include "support/steps.h"

#define SECOND ((IsoTime) 1000000000)
#define KERNEL 0xffffffff81000000

static IsoProfile *
finish (IsoBuilder *builder)
{
  g_autoptr (GError) error = NULL;
  IsoProfile *profile = iso_builder_finish (builder, &error);

  g_assert_no_error (error);
  iso_builder_free (builder);
  return profile;
}

/* Among the snapshots. */
typedef struct {
  gsize n_stacks;
  gsize n_threads;
  gint64 n_waits;
} Largest;

/* In pieces of up to `most` bytes, with all the work between two that a live reader could do. */
static IsoProfile *
stream_in_pieces (GBytes *bytes, int most, IsoTime keep_last, Largest *largest)
{
  g_autoptr (IsoPerfStream) stream =
      iso_perf_stream_new (&(IsoPerfStreamOptions){ "stream", .keep_last = keep_last });
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);

  for (gsize at = 0, n; at < size; at += n) {
    n = g_rand_int_range (random, 1, most + 1);
    n = MIN (n, size - at);
    g_assert_true (iso_perf_stream_feed (stream, data + at, n, NULL));
    g_assert_true (iso_perf_stream_catch_up (stream, false, NULL));

    IsoBuilder *builder = iso_perf_stream_snapshot (stream);
    g_autoptr (IsoProfile) snapshot = builder != NULL ? finish (builder) : NULL;

    if (snapshot == NULL || largest == NULL)
      continue;

    IsoMetricId waits = iso_profile_find_metric (snapshot, "off-cpu");

    largest->n_stacks = MAX (largest->n_stacks, snapshot->stacks.parent.len);
    largest->n_threads = MAX (largest->n_threads, snapshot->threads.len);
    if (waits != ISO_NO_METRIC)
      largest->n_waits = MAX (largest->n_waits, snapshot->metrics.data[waits].n_samples);
  }
  return finish (iso_perf_stream_end (stream, NULL));
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

/* All that a profile says, without its ids. */
static char *
spell_out (const IsoProfile *profile)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);

  for (gsize i = 0; i < profile->tracks.len; i++) {
    const IsoTrack *track = profile->tracks.data[i];
    const IsoThread *thread = &profile->threads.data[track->thread];

    for (gsize j = 0; j < track->stack.len; j++) {
      GString *line = g_string_new (NULL);

      g_string_printf (line, "%" G_GINT64_FORMAT " %d %s %u %" G_GINT64_FORMAT, track->time.data[j],
                       (int) thread->tid, iso_profile_string (profile, thread->name), track->metric,
                       track->weight.data[j]);
      for (IsoStackId id = track->stack.data[j]; id != 0; id = profile->stacks.parent.data[id]) {
        const IsoFrame *frame = iso_stack_frame (profile, id);

        g_string_append_printf (line, " %s:%u@%" G_GUINT64_FORMAT,
                                iso_function_name (profile, frame->function), frame->line,
                                frame->address);
      }
      g_ptr_array_add (lines, g_string_free (line, FALSE));
    }
  }
  for (gsize i = 0; i < profile->problems.len; i++)
    g_ptr_array_add (lines, iso_problem_sentence (profile, &profile->problems.data[i]));
  g_ptr_array_add (lines, iso_profile_list_metrics (profile));
  g_ptr_array_add (lines, g_strdup (iso_profile_string (profile, profile->command)));
  g_ptr_array_sort (lines, compare_lines);
  g_ptr_array_add (lines, NULL);
  return g_strjoinv ("\n", (GStrv) lines->pdata);
}

static void
test_a_stream_gives_the_profile_of_its_file (gconstpointer options)
{
  if (!can_record_with_perf ())
    return;
  must_run_line ("sh -c '%s -e cpu-clock -F 499 --no-buffering %s -o - -- sh -c \"./steps thread & "
                 "./steps child; wait\" > stream.data'",
                 perf_record (), (const char *) options);

  g_autoptr (GBytes) bytes = read_bytes ("stream.data");
  g_autoptr (IsoProfile) opened = profile_from_file ("stream.data");
  g_autoptr (IsoProfile) streamed =
      stream_in_pieces (bytes, (int) g_bytes_get_size (bytes) / 40, 0, NULL);
  g_autofree char *expected = spell_out (opened), *got = spell_out (streamed);

  g_assert_true (has_function (opened, "in_child"));
  g_assert_cmpstr (got, ==, expected);
}

static void
end_round (PerfWriter *writer)
{
  begin_record (writer, PERF_RECORD_FINISHED_ROUND, 0);
  end_record (writer);
}

static PerfWriter
start (void)
{
  PerfWriter writer = perf_writer_new (USUAL_EVENT ());

  writer.pipe = true;
  put_mapping (&writer, PERF_MODE_USER, 0x1000, 0x1000, 0, "/a");
  end_round (&writer);
  return writer;
}

static IsoProfile *
stream_bytewise (const PerfWriter *writer)
{
  g_autoptr (GBytes) bytes = perf_writer_finish (writer);

  return stream_in_pieces (bytes, 1, 0, NULL);
}

/* perf empties one processor's buffer after another, in its first round as in any other. */
static void
test_a_fork_may_follow_its_exec (void)
{
  g_auto (PerfWriter) writer = perf_writer_new (USUAL_EVENT ());

  writer.pipe = true;
  put_name (&writer, "shell", true);
  writer.pid = writer.tid = 2;
  writer.time = 2000;
  put_name (&writer, "child", true);
  writer.time = 3000;
  put_sample (&writer, 1, 0x1010);
  writer.pid = writer.tid = 1;
  writer.time = 1000;
  put_fork (&writer, 2, 2);
  end_round (&writer);
  writer.pid = writer.tid = 2;
  writer.time = 4000;
  put_sample (&writer, 1, 0x1010);

  g_autoptr (IsoProfile) profile = stream_bytewise (&writer);

  g_assert_cmpuint (profile->threads.len, ==, 1);
  g_assert_cmpstr (iso_profile_string (profile, profile->threads.data[0].name), ==, "child");
}

static void
test_a_mapping_may_come_a_round_late (void)
{
  g_auto (PerfWriter) writer = start ();

  writer.time = 1000;
  put_sample (&writer, 1, 0x1010);
  writer.time = 3000;
  put_sample (&writer, 2, 0x1010);
  end_round (&writer);
  writer.time = 2000;
  put_mapping (&writer, PERF_MODE_USER, 0x1000, 0x1000, 0, "/b");
  writer.time = 5000;
  put_mapping (&writer, PERF_MODE_USER, 0x1000, 0x1000, 0, "/d");
  end_round (&writer);
  writer.time = 4000;
  put_mapping (&writer, PERF_MODE_USER, 0x1000, 0x1000, 0, "/c");
  put_sample (&writer, 3, 0x1010);
  writer.time = 6000;
  put_sample (&writer, 4, 0x1010);

  g_autoptr (IsoProfile) profile = stream_bytewise (&writer);

  assert_samples (profile, "1 cycles 1 [a]\n1 cycles 2 [b]\n1 cycles 3 [c]\n1 cycles 4 [d]\n");
}

static void
test_a_user_stack_may_come_many_rounds_late (void)
{
  g_auto (PerfWriter) writer = start ();

  put_chain (&writer, 1, WORDS (PERF_CONTEXT_KERNEL, KERNEL, PERF_CONTEXT_USER_DEFERRED, 7));
  put_chain (&writer, 2, WORDS (PERF_CONTEXT_KERNEL, KERNEL, PERF_CONTEXT_USER_DEFERRED, 8));
  for (int i = 0; i < 4; i++)
    end_round (&writer);
  begin_record (&writer, PERF_RECORD_CALLCHAIN_DEFERRED, PERF_MODE_USER);
  put_words (&writer, 7, 1, 0x1010);
  end_record (&writer);

  g_autoptr (IsoProfile) profile = stream_bytewise (&writer);

  assert_samples (profile, "1 cycles 1 [a];[kernel]\n1 cycles 2 [truncated];[kernel]\n");
}

/* Each second has a stack of its own, of which keeping all would take over a thousand rows. */
static void
test_keeping_the_end_takes_constant_room (void)
{
  g_auto (PerfWriter) writer = start ();
  Largest largest = { 0 };

  put_mapping (&writer, PERF_MODE_USER, 0x2000, 0x1000, 0, "/b");
  for (guint64 second = 0; second < 1024; second++) {
    guint64 chain[11] = { PERF_CONTEXT_USER };

    for (int bit = 0; bit < 10; bit++)
      chain[bit + 1] = second >> bit & 1 ? 0x2010 : 0x1010;
    writer.time = (second + 1) * SECOND;
    put_chain (&writer, second + 1, chain, G_N_ELEMENTS (chain));
    end_round (&writer);
  }

  g_autoptr (GBytes) bytes = perf_writer_finish (&writer);
  g_autoptr (IsoProfile) profile = stream_in_pieces (bytes, 200, 2 * SECOND, &largest);
  g_autofree char *samples = list_samples (profile);

  g_assert_cmpuint (largest.n_stacks, <, 60);
  g_assert_true (g_str_has_suffix (samples,
                                   "1 cycles 1022 [b];[b];[b];[b];[b];[b];[b];[b];[a];[b]\n"
                                   "1 cycles 1023 [b];[b];[b];[b];[b];[b];[b];[b];[b];[a]\n"
                                   "1 cycles 1024 [b];[b];[b];[b];[b];[b];[b];[b];[b];[b]\n"));
}

static void
put_switch (PerfWriter *writer, guint16 misc)
{
  begin_record (writer, PERF_RECORD_SWITCH, misc);
  end_record (writer);
}

static void
put_exit (PerfWriter *writer)
{
  begin_record (writer, PERF_RECORD_EXIT, 0);
  put_number (writer, writer->pid, 4);
  put_number (writer, 1, 4);
  put_number (writer, writer->tid, 4);
  put_number (writer, 1, 4);
  put_words (writer, writer->time);
  end_record (writer);
}

/* Each second, a server starts a process that works, waits for a millisecond and ends. */
static void
test_keeping_the_end_forgets_ended_processes (void)
{
  g_auto (PerfWriter) writer = start ();
  Largest largest = { 0 };

  put_name (&writer, "server", false);
  for (guint32 second = 1; second <= 300; second++) {
    writer.pid = writer.tid = 1;
    writer.time = second * SECOND;
    put_fork (&writer, 100 + second % 200, 100 + second % 200);
    put_switch (&writer, 0);
    put_mapping (&writer, PERF_MODE_USER, 0x2000, 0x1000, 0, second % 2 ? "/odd" : "/even");
    put_sample (&writer, second, 0x2010, 0x1010);
    put_switch (&writer, PERF_MISC_SWITCH_OUT);
    writer.time += SECOND / 1000 - 10;
    put_switch (&writer, 0);
    put_exit (&writer);
    end_round (&writer);
  }

  g_autoptr (GBytes) bytes = perf_writer_finish (&writer);
  g_autoptr (IsoProfile) profile = stream_in_pieces (bytes, 200, 2 * SECOND, &largest);
  g_autofree char *samples = list_samples (profile);

  g_assert_cmpuint (largest.n_threads, <, 10);
  assert_contains (samples, "199 cycles 299 [a];[odd]\n");
  assert_contains (samples, "200 cycles 300 [a];[even]\n");
  assert_contains (samples, "199 blocked 1000000 [off-CPU]\n");
  for (gsize i = 0; i < profile->threads.len; i++) {
    const IsoProcess *process = &profile->processes.data[profile->threads.data[i].process - 1];

    g_assert_cmpint (process->pid, ==, profile->threads.data[i].pid);
    g_assert_cmpint (profile->processes.data[process->parent - 1].pid, ==, 1);
    g_assert_cmpstr (iso_profile_string (profile, process->name), ==, "server");
  }
}

static void
test_a_snapshot_takes_an_event_that_comes_late (void)
{
  g_auto (PerfWriter) writer = start ();
  g_auto (PerfWriter) late = perf_writer_new ((WrittenEvent){ 0 });
  g_autoptr (IsoPerfStream) stream = iso_perf_stream_new (&(IsoPerfStreamOptions){ "stream" });

  put_sample (&writer, 7, 0x1100);
  put_switch (&writer, PERF_MISC_SWITCH_OUT);
  put_switch (&writer, 0);

  g_autoptr (GBytes) first = perf_writer_finish (&writer);

  g_assert_true (iso_perf_stream_feed (stream, g_bytes_get_data (first, NULL),
                                       g_bytes_get_size (first), NULL));
  g_assert_true (iso_perf_stream_catch_up (stream, true, NULL));

  /* An attribute of the oldest size, and its id. */
  begin_record (&late, PERF_RECORD_ATTR, 0);
  put_number (&late, PERF_TYPE_SOFTWARE, 4);
  put_number (&late, 64, 4);
  put_words (&late, PERF_SOFTWARE_TASK_CLOCK, 1, USUAL_FIELDS, 0, WRITTEN_TRAILERS, 0, 0, 2);
  end_record (&late);
  g_assert_true (iso_perf_stream_feed (stream, late.data->data, late.data->len, NULL));

  g_autoptr (IsoProfile) snapshot = finish (iso_perf_stream_snapshot (stream));
  g_autoptr (IsoAnalysis) analysis = analyse (snapshot, NULL);

  g_assert_cmpint (analysis->overall.total, ==, 7);
}

static guint
count_descriptors (void)
{
  g_autoptr (GDir) folder = g_dir_open ("/proc/self/fd", 0, NULL);
  guint n = 0;

  while (g_dir_read_name (folder) != NULL)
    n++;
  return n;
}

/* No process of this machine has such an id. */
static void
test_an_ended_process_keeps_no_perf_map_open (void)
{
  g_auto (PerfWriter) writer = start ();
  g_autofree char *root = g_get_current_dir ();
  IsoLoadOptions load = { .sysroot = root };
  g_autoptr (IsoPerfStream) stream =
      iso_perf_stream_new (&(IsoPerfStreamOptions){ "stream", &load });
  guint n_before = count_descriptors ();

  for (guint32 pid = 5000000; pid < 5000050; pid++) {
    g_autofree char *map = g_strdup_printf ("tmp/perf-%u.map", pid);

    write_file (map, "2000 100 generated\n");
    put_fork (&writer, pid, pid);
    put_mapping (&writer, PERF_MODE_USER, 0x2000, 0x1000, 0, "//anon");
    put_sample (&writer, 1, 0x2010);
    put_exit (&writer);
    end_round (&writer);
  }

  g_autoptr (GBytes) bytes = perf_writer_finish (&writer);
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);

  for (gsize at = 0; at < size; at += 200) {
    g_assert_true (iso_perf_stream_feed (stream, data + at, MIN (200, size - at), NULL));
    g_assert_true (iso_perf_stream_catch_up (stream, false, NULL));
  }
  g_assert_cmpuint (count_descriptors (), <, n_before + 10);

  g_autoptr (IsoProfile) profile = finish (iso_perf_stream_end (stream, NULL));

  g_assert_cmpuint (count_stacks (profile, "generated"), ==, 50);
}

/* Three threads switch at random. A record may be lost or come a round late, and an id be reused.
 */
static void
test_a_stream_has_the_waits_of_its_file (void)
{
  g_auto (PerfWriter) writer = start ();
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  bool running[3] = { 0 };
  Largest largest = { 0 };

  for (guint64 round = 1; round <= 100; round++) {
    for (guint64 i = 0; i < 30; i++) {
      guint32 thread = g_rand_int_range (random, 0, 3), luck = g_rand_int_range (random, 0, 100);
      guint16 out = PERF_MISC_SWITCH_OUT | (luck % 2 ? PERF_MISC_SWITCH_PREEMPTED : 0);

      writer.tid = 2 + thread;
      writer.time = (round - (luck < 4)) * SECOND + i * SECOND / 30 + luck + 1;
      if (luck == 10)
        put_exit (&writer);
      else if (luck == 11 || luck == 12)
        put_fork (&writer, 1, writer.tid);
      else if (luck > 90)
        put_sample (&writer, 1, 0x1010);
      else if (luck != 13)
        put_switch (&writer, running[thread] ? out : 0);
      running[thread] ^= luck <= 90;
    }
    end_round (&writer);
  }

  g_autoptr (GBytes) bytes = perf_writer_finish (&writer);
  g_autoptr (IsoProfile) opened = perf_writer_load (&writer);
  g_autoptr (IsoProfile) streamed = stream_in_pieces (bytes, 2000, 0, &largest);
  g_autofree char *expected = spell_out (opened), *got = spell_out (streamed);

  g_assert_cmpstr (got, ==, expected);
  g_assert_cmpint (largest.n_waits, >, 500);
}

/* A thread waits for the first quarter of each second. */
static void
test_keeping_the_end_keeps_its_waits (void)
{
  g_auto (PerfWriter) writer = start ();
  Largest largest = { 0 };

  for (guint64 second = 1; second <= 200; second++) {
    writer.time = second * SECOND;
    put_switch (&writer, PERF_MISC_SWITCH_OUT);
    writer.time = second * SECOND + SECOND / 4;
    put_switch (&writer, 0);
    put_sample (&writer, 1, 0x1010);
    end_round (&writer);
  }

  g_autoptr (GBytes) bytes = perf_writer_finish (&writer);
  g_autoptr (IsoProfile) all = stream_in_pieces (bytes, 100, 10 * SECOND, &largest);
  g_autoptr (IsoBuilder) builder = iso_builder_new ();

  iso_builder_add_runs (builder, &(IsoRunPart){ all, .last = 10 * SECOND }, 1);

  g_autoptr (IsoProfile) end = finish (g_steal_pointer (&builder));

  g_assert_cmpint (largest.n_waits, <, 20);
  g_assert_cmpint (end->metrics.data[iso_profile_find_metric (end, "blocked")].total, ==,
                   10 * SECOND / 4);
}

static void
test_a_stream_that_breaks_off_keeps_its_samples (void)
{
  g_auto (PerfWriter) writer = start ();

  put_sample (&writer, 1, 0x1010);
  put_sample (&writer, 2, 0x1010);

  g_autoptr (GBytes) whole = perf_writer_finish (&writer);
  g_autoptr (GBytes) cut = g_bytes_new_from_bytes (whole, 0, g_bytes_get_size (whole) - 8);
  g_autoptr (IsoProfile) profile = stream_in_pieces (cut, 50, 0, NULL);

  assert_samples (profile, "1 cycles 1 [a]\n");
  g_assert_nonnull (problem_with (profile, "cut off"));
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  build_steps ();
  g_test_add_data_func ("/perf-stream/same-as-file/dwarf", "--call-graph dwarf --switch-events",
                        test_a_stream_gives_the_profile_of_its_file);
  g_test_add_data_func ("/perf-stream/same-as-file/compressed", "-g -z -e page-faults",
                        test_a_stream_gives_the_profile_of_its_file);
  g_test_add_func ("/perf-stream/a-mapping-may-come-a-round-late",
                   test_a_mapping_may_come_a_round_late);
  g_test_add_func ("/perf-stream/a-user-stack-may-come-many-rounds-late",
                   test_a_user_stack_may_come_many_rounds_late);
  g_test_add_func ("/perf-stream/keeping-the-end-takes-constant-room",
                   test_keeping_the_end_takes_constant_room);
  g_test_add_func ("/perf-stream/a-stream-that-breaks-off-keeps-its-samples",
                   test_a_stream_that_breaks_off_keeps_its_samples);
  g_test_add_func ("/perf-stream/keeping-the-end-forgets-ended-processes",
                   test_keeping_the_end_forgets_ended_processes);
  g_test_add_func ("/perf-stream/keeping-the-end-keeps-its-waits",
                   test_keeping_the_end_keeps_its_waits);
  g_test_add_func ("/perf-stream/a-stream-has-the-waits-of-its-file",
                   test_a_stream_has_the_waits_of_its_file);
  g_test_add_func ("/perf-stream/an-ended-process-keeps-no-perf-map-open",
                   test_an_ended_process_keeps_no_perf_map_open);
  g_test_add_func ("/perf-stream/a-fork-may-follow-its-exec", test_a_fork_may_follow_its_exec);
  g_test_add_func ("/perf-stream/late-event", test_a_snapshot_takes_an_event_that_comes_late);
  return g_test_run ();
}
