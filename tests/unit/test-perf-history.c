/* Which code and which thread a sample belongs to, as processes and mappings come and go. */

#include "import/perf/modules.h"
#include "query/threads.h"
#include "support/perf-recordings.h"
#include "support/perf-writer.h"
#include "support/profiles.h"

#define KERNEL 0xffffffff81000000
#define DRIVER 0xffffffffc0000000

static void
map (PerfWriter *writer, guint64 start, guint64 size, const char *path)
{
  put_mapping (writer, PERF_MODE_USER, start, size, 0, path);
}

static const IsoPerfMapping *
find_slowly (const IsoPerfAddressMap *map, guint64 address, IsoPerfMoment moment)
{
  for (gsize i = map->mappings.len; i-- > 0;) {
    const IsoPerfMapping *mapping = &map->mappings.data[i];

    if (mapping->from <= moment && mapping->start <= address && address < mapping->end)
      return mapping;
  }
  return NULL;
}

static void
test_address_map_equals_a_plain_search (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int n = 1; n < 40; n++) {
    IsoPerfAddressMap map = { 0 };

    for (int i = 0; i < n; i++) {
      guint64 start = g_rand_int_range (random, 1, 50);

      iso_vector_push (
          &map.mappings,
          (IsoPerfMapping){ start, start + g_rand_int_range (random, 1, 20), 0, i / 2 });
    }
    iso_perf_address_map_finish (&map);
    for (int i = 0; i < 72 * 22; i++) {
      IsoPerfPeriod valid = ISO_PERF_ALWAYS;
      const IsoPerfMapping *found = iso_perf_address_map_find (&map, i % 72, i / 72, &valid);

      g_assert_true (found == find_slowly (&map, i % 72, i / 72));
      g_assert_true (found == find_slowly (&map, i % 72, valid.from));
      g_assert_true (found == find_slowly (&map, i % 72, valid.until - 1));
    }
    iso_perf_address_map_clear (&map);
  }
}

static void
test_time_decides_whatever_the_order (void)
{
  g_auto (PerfWriter) writer = perf_writer_new (USUAL_EVENT ());

  writer.time = 400;
  put_sample (&writer, 2, 0x2100, 0x1100, 0x3100);
  writer.time = 200;
  put_sample (&writer, 1, 0x2100, 0x1100, 0x9100);
  writer.time = 300;
  map (&writer, 0x2000, 0x1000, "/nowhere/new");
  writer.time = 100;
  map (&writer, 0x1000, 0x3000, "/nowhere/old");

  g_autoptr (IsoProfile) profile = perf_writer_load (&writer);

  assert_samples (profile, "1 cycles 1 [unknown];[old];[old]\n1 cycles 2 [old];[old];[new]\n");
}

static void
test_order_decides_without_times (void)
{
  g_auto (PerfWriter) writer = perf_writer_new ((WrittenEvent){ .sample_type = USUAL_FIELDS });

  map (&writer, 0x1000, 0x1000, "/nowhere/old");
  put_fork (&writer, 2, 2);
  put_sample (&writer, 1, 0x1100);
  map (&writer, 0x1000, 0x1000, "/nowhere/new");
  put_sample (&writer, 1, 0x1100);

  g_autoptr (IsoProfile) profile = perf_writer_load (&writer);

  assert_samples (profile, "2 cycles 1 [old]\n2 cycles 1 [new]\n");
}

static void
test_fork_copies_and_exec_replaces (void)
{
  g_auto (PerfWriter) writer = perf_writer_new (USUAL_EVENT ());

  put_name (&writer, "shell", true);
  map (&writer, 0x1000, 0x1000, "/nowhere/shell");
  map (&writer, 0x7000, 0x1000, "[vdso]");
  put_fork (&writer, 2, 2);
  writer.pid = writer.tid = 1;
  map (&writer, 0x2000, 0x1000, "/nowhere/parents");
  writer.pid = writer.tid = 2;
  put_sample (&writer, 1, 0x1100, 0x2100);
  put_name (&writer, "tool", true);
  put_sample (&writer, 2, 0x1100);
  map (&writer, 0x3000, 0x1000, "/nowhere/tool");
  map (&writer, 0x7000, 0x1000, "[vdso]");
  put_fork (&writer, 2, 3);
  put_sample (&writer, 3, 0x3100, 0x1100);

  g_autoptr (IsoProfile) profile = perf_writer_load (&writer);

  assert_samples (
      profile, "2 cycles 2 [shell]\n3 cycles 3 [unknown];[tool]\n2 cycles 1 [unknown];[shell]\n");
  g_assert_cmpstr (iso_profile_string (profile, profile->threads.data[1].process_name), ==, "tool");
  g_assert_cmpstr (iso_profile_string (profile, profile->command), ==, "shell");
}

static void
test_reused_id_is_another_thread (void)
{
  g_auto (PerfWriter) writer = perf_writer_new (USUAL_EVENT ());

  for (int life = 0; life < 2; life++) {
    writer.pid = writer.tid = 1;
    put_fork (&writer, 2, 2);
    put_name (&writer, life == 0 ? "first" : "second", false);
    if (life == 0)
      map (&writer, 0x1000, 0x1000, "/nowhere/first");
    put_sample (&writer, 1, 0x1100);
  }

  g_autoptr (IsoProfile) profile = perf_writer_load (&writer);

  assert_samples (profile, "2 cycles 1 [first]\n2 cycles 1 [unknown]\n");
  g_assert_cmpfloat (problem_with (profile, "doesn’t say what code")->share, ==, 0.5);
  g_assert_cmpstr (iso_profile_string (profile, profile->threads.data[0].name), ==, "first");
  g_assert_cmpstr (iso_profile_string (profile, profile->threads.data[1].name), ==, "second");
}

static void
test_a_renamed_thread_is_counted_once (void)
{
  g_auto (PerfWriter) writer = perf_writer_new (USUAL_EVENT ());

  for (int i = 0; i < 2; i++) {
    put_name (&writer, i == 0 ? "taskset" : "app", true);
    put_sample (&writer, 1, 0x1100);
  }

  g_autoptr (IsoProfile) profile = perf_writer_load (&writer);
  g_autoptr (IsoSelection) all = iso_selection_new (profile);

  g_assert_cmpuint (profile->threads.len, ==, 2);
  g_assert_cmpuint (iso_count_threads (profile, all), ==, 1);
}

static void
put_switch (PerfWriter *writer, guint64 time, bool out)
{
  writer->time = time;
  begin_record (writer, PERF_RECORD_SWITCH, out ? PERF_MISC_SWITCH_OUT : 0);
  end_record (writer);
}

static void
test_waits_have_the_stack_of_their_switch (void)
{
  g_auto (PerfWriter) writer = perf_writer_new (USUAL_EVENT (.name = "sched:sched_switch"));

  map (&writer, 0x1000, 0x1000, "/nowhere/a");
  put_sample (&writer, 1, 0x1100);
  put_switch (&writer, 200, true);
  put_switch (&writer, 500, false);
  put_switch (&writer, 600, true);
  put_switch (&writer, 700, false);
  writer.tid = 2;
  put_switch (&writer, 650, true);

  g_autoptr (IsoProfile) profile = perf_writer_load (&writer);

  assert_samples (profile, "1 sched:sched_switch 1 [a]\n1 blocked 300 [a]\n1 blocked 100 "
                           "[off-CPU]\n2 blocked 50 [off-CPU]\n");
  g_assert_true (profile->metrics.data[1].flags & ISO_METRIC_WAITING);
  g_assert_nonnull (problem_with (profile, "33.3% of the off-CPU time has no stack"));
}

/* The tracepoint's fields: a type, flags, the waker, and the name and id of the thread that wakes.
 */
static void
put_wake (PerfWriter *writer, guint64 time, guint32 waker, guint8 flags)
{
  guint32 woken = writer->tid;

  writer->time = time;
  writer->pid = writer->tid = waker;
  begin_sample (writer, PERF_MODE_KERNEL, KERNEL, 1);
  put_words (writer, 0);
  put_number (writer, 36, 4);
  put_number (writer, 0, 2);
  put_number (writer, flags, 2);
  put_number (writer, waker, 4);
  put_words (writer, 0, 0);
  put_number (writer, woken, 4);
  put_words (writer, 0);
  end_record (writer);
  writer->pid = writer->tid = woken;
}

static void
test_any_wake_ends_a_wait_but_only_a_thread_of_the_program_is_named (void)
{
  WrittenEvent waking = USUAL_EVENT (.name = "sched:sched_waking");

  waking.sample_type |= PERF_SAMPLE_RAW;

  g_auto (PerfWriter) writer = perf_writer_new (waking);
  const struct {
    guint32 waker;
    guint8 flags;
  } wakes[] = { { 1, 0x01 }, { 1, 0x09 }, { 1, 0x10 }, { 77, 0x01 } };

  put_name (&writer, "waker", false);
  put_fork (&writer, 2, 2);
  put_switch (&writer, writer.time - 10, false);
  for (guint64 i = 0; i < G_N_ELEMENTS (wakes); i++) {
    put_switch (&writer, 1000 * (i + 1), true);
    put_wake (&writer, 1000 * (i + 1) + 100, wakes[i].waker, wakes[i].flags);
    put_switch (&writer, 1000 * (i + 1) + 700, false);
  }

  g_autoptr (IsoProfile) profile = perf_writer_load (&writer);
  g_autoptr (IsoAnalysis) blocked = analyse (profile, "blocked"),
                          starved = analyse (profile, "starved");

  g_assert_cmpint (blocked->overall.total, ==, 4 * 100);
  g_assert_cmpint (starved->overall.total, ==, 4 * 600);
  g_assert_cmpuint (profile->wakes.len, ==, 1);
  g_assert_cmpuint (profile->threads.len, ==, 2);
}

/* Workers divide a long file by guessing where samples start, and each remembers the chains that it
 * has met. Here the callers look like the starts of samples, and a chain changes its meaning. */
static void
test_long_recording_is_read_whole (void)
{
  const guint64 decoy = PERF_RECORD_SAMPLE | (guint64) PERF_MODE_USER << 32 | (guint64) 72 << 48;
  g_auto (PerfWriter) writer = perf_writer_new (USUAL_EVENT ());
  gint64 n_old = 0, n_new = 0;

  map (&writer, 0x1000, 0x1000, "/nowhere/old");
  for (int i = 0; i < 110000; i++) {
    if (i == 80001)
      map (&writer, 0x1000, 0x1000, "/nowhere/new");
    if (i % 25000 == 24999)
      put_name (&writer, "program", false);
    put_sample (&writer, 1, 0x1100, decoy, decoy, decoy, decoy, decoy);
  }
  g_assert_cmpuint (writer.data->len, >, 10 << 20);

  g_autoptr (IsoProfile) profile = perf_writer_load (&writer);

  for (gsize i = 0; i < profile->tracks.len; i++) {
    const IsoIds *stacks = &profile->tracks.data[i]->stack;

    for (gsize j = 0; j < stacks->len; j++) {
      const char *leaf =
          iso_function_name (profile, iso_stack_frame (profile, stacks->data[j])->function);

      n_old += g_str_equal (leaf, "[old]");
      n_new += g_str_equal (leaf, "[new]");
    }
  }
  g_assert_cmpint (n_old, ==, 80001);
  g_assert_cmpint (n_new, ==, 29999);
}

static void
write_kernel_recording (guint64 text_start)
{
  g_auto (PerfWriter) writer = perf_writer_new (USUAL_EVENT ());

  put_build_id (&writer, "[kernel.kallsyms]", "0123456789abcdef");
  put_mapping (&writer, PERF_MODE_KERNEL, text_start, 0x100000, text_start,
               "[kernel.kallsyms]_text");
  put_mapping (&writer, PERF_MODE_KERNEL, DRIVER, 0x1000, 0, "/lib/modules/6/snd-pcm.ko.xz");
  begin_record (&writer, PERF_RECORD_KSYMBOL, 0);
  put_words (&writer, DRIVER + 0x9000, 0x100);
  put_text (&writer, "bpf_prog_filter");
  end_record (&writer);
  put_chain (&writer, 1,
             WORDS (PERF_CONTEXT_KERNEL, DRIVER + 0x9010, DRIVER + 0x10, text_start + 0x210,
                    text_start + 0x200, text_start + 0x900));
  perf_writer_save (&writer);
}

static void
test_kernel_symbols_are_shifted (void)
{
  static const char listing[] = "ffffffff81000000 T _text\n"
                                "ffffffff81000100 T vfs_read\n"
                                "ffffffff81000200 t copy_page.constprop.0\n"
                                "ffffffff81000300 T _etext\n"
                                "ffffffffc0000000 t pcm_play\t[snd_pcm]\n";

  write_file ("kallsyms", listing);
  write_kernel_recording (KERNEL);

  g_autoptr (IsoProfile) same_boot =
      load_with ("perf.data", (IsoLoadOptions){ .kallsyms = "kallsyms" });
  g_autoptr (IsoProfile) other_kernel = profile_from_file ("perf.data");

  write_kernel_recording (KERNEL + 0x4000000);
  write_file (".debug/.build-id/01/23456789abcdef000000000000000000000000/kallsyms", listing);

  g_autoptr (IsoProfile) other_boot = profile_from_file ("perf.data");

  assert_samples (same_boot, "1 cycles 1 [kernel];vfs_read;copy_page;pcm_play;bpf_prog_filter\n");
  assert_samples (other_boot,
                  "1 cycles 1 [kernel];vfs_read;copy_page;[snd-pcm.ko.xz];bpf_prog_filter\n");
  assert_samples (other_kernel,
                  "1 cycles 1 [kernel];[kernel];[kernel];[snd-pcm.ko.xz];bpf_prog_filter\n");
  g_assert_nonnull (problem_with (other_kernel, "isn’t the one that is running"));
}

static void
test_kernel_image_and_driver_are_found_by_build_id (void)
{
  g_auto (PerfWriter) writer = perf_writer_new (USUAL_EVENT ());

  compile_workload (
      "gcc -g -static -nostdlib -Wl,--build-id=0xaabbccdd,--defsym=_text=plugin_step,-e,0",
      "plugin.c", "image");
  compile_workload ("gcc -r -nostdlib -DWORK=driver_work -Wl,--build-id=0xddeeff11", "plugin.c",
                    "driver.ko");
  must_run ("install", "-D", "image",
            ".debug/.build-id/aa/bbccdd00000000000000000000000000000000/elf");
  put_build_id (&writer, "[kernel.kallsyms]", "aabbccdd");
  put_build_id (&writer, "/nowhere/driver.ko", "ddeeff11");
  put_mapping (&writer, PERF_MODE_KERNEL, KERNEL, 0x1000, KERNEL, "[kernel.kallsyms]_text");
  put_mapping (&writer, PERF_MODE_KERNEL, DRIVER, 0x1000, 0, "/nowhere/driver.ko");
  put_chain (
      &writer, 1,
      WORDS (PERF_CONTEXT_KERNEL, DRIVER + address_of ("driver.ko", "driver_work"),
             KERNEL + address_of ("image", "plugin_work") - address_of ("image", "_text") + 1));

  g_autoptr (IsoProfile) profile = perf_writer_load (&writer);

  assert_samples (profile, "1 cycles 1 plugin_work;driver_work\n");
  g_assert_cmpuint (profile->functions.data[function_named (profile, "plugin_work")].file, !=, 0);
}

/* The recording doesn't state the limit, which is 127 unless it was raised. */
static void
test_chain_is_cut_only_at_the_limit (void)
{
  g_auto (PerfWriter) writer = perf_writer_new (USUAL_EVENT ());
  guint64 chain[1 + 128] = { PERF_CONTEXT_USER };

  for (gsize i = 1; i < G_N_ELEMENTS (chain); i++)
    chain[i] = 0x1100;
  map (&writer, 0x1000, 0x1000, "/nowhere/a");
  for (gsize depth = 126; depth <= 128; depth++)
    put_chain (&writer, depth == 127 ? 2 : 1, chain, 1 + depth);

  g_autoptr (IsoProfile) profile = perf_writer_load (&writer);

  g_assert_cmpuint (count_stacks (profile, "[truncated];*"), ==, 1);
  g_assert_cmpfloat (problem_with (profile, "perf_event_max_stack")->share, ==, 0.5);
}

static void
test_hidden_kernel_addresses_are_explained (void)
{
  g_auto (PerfWriter) writer = perf_writer_new (USUAL_EVENT ());

  put_mapping (&writer, PERF_MODE_KERNEL, 0, 0, 0, "[kernel.kallsyms]_text");
  put_chain (&writer, 1, WORDS (PERF_CONTEXT_KERNEL, KERNEL + 0x100));

  g_autoptr (IsoProfile) profile = perf_writer_load (&writer);

  assert_samples (profile, "1 cycles 1 [kernel]\n");
  g_assert_nonnull (problem_with (profile, "kptr_restrict"));
}

static void
test_perf_map_names_generated_code (void)
{
  g_auto (PerfWriter) writer = perf_writer_new (USUAL_EVENT ());

  write_file ("perf-1.map",
              "1000 100 LazyCompile:*old one.js:1\n0x1100 0x100 kept\n1000 80 JS:*new one.js:9\n");
  map (&writer, 0x1000, 0x1000, "//anon");
  put_sample (&writer, 1, 0x1010, 0x1110);
  put_sample (&writer, 3, 0x1090, 0x1f00);

  g_autoptr (IsoProfile) profile = perf_writer_load (&writer);

  assert_samples (profile, "1 cycles 1 kept;new\n1 cycles 3 [JIT];old\n");
  g_assert_cmpfloat (problem_with (profile, "several generated functions")->share, ==, 0.25);
}

static void
put_dump_record (PerfWriter *dump, guint64 time, guint64 start, guint64 code, const char *name)
{
  put_number (dump, name == NULL, 4);
  put_number (dump, 64, 4);
  put_words (dump, time, 1, start);
  if (name == NULL)
    put_words (dump, 0);
  put_words (dump, start, 0x100, code);
  if (name != NULL)
    put_text (dump, name);
}

static void
test_jitdump_follows_reuse_and_moves (void)
{
  g_auto (PerfWriter) writer = perf_writer_new (USUAL_EVENT (.clock = 1));
  g_auto (PerfWriter) dump = perf_writer_new (USUAL_EVENT ());

  put_words (&dump, 0x14a695444, 40, 0, 0, 0);
  put_dump_record (&dump, 100, 0x1000, 7, "early");
  put_dump_record (&dump, 300, 0x1200, 7, NULL);
  put_dump_record (&dump, 300, 0x1000, 8, "late");
  g_assert_true (
      g_file_set_contents ("jit-1.dump", (char *) dump.data->data, dump.data->len, NULL));
  writer.events.data[0].flags |= WRITTEN_CLOCK;
  map (&writer, 0x8000, 0x1000, "/nowhere/jit-1.dump");
  map (&writer, 0x1000, 0x1000, "//anon");
  put_sample (&writer, 1, 0x1010);
  writer.time = 400;
  put_sample (&writer, 1, 0x1010, 0x1210);

  g_autoptr (IsoProfile) profile = perf_writer_load (&writer);

  assert_samples (profile, "1 cycles 1 early\n1 cycles 1 early;late\n");
}

static void
test_jitdump_of_a_later_boot_is_not_used (void)
{
  g_autofree char *path = g_canonicalize_filename ("jit-2.dump", NULL);
  IsoPerfJitSearch search = { &(IsoSearch){ 0 }, G_MAXUINT32, path, .written_by = G_MAXINT64,
                              .same_host = true };

  write_file (path, "");

  IsoPerfJit *of_this_boot = iso_perf_jit_find (&search);

  g_assert_nonnull (of_this_boot);
  iso_perf_jit_free (of_this_boot);
  search.written_by = 1;
  g_assert_null (iso_perf_jit_find (&search));
}

static void
test_binary_overwritten_while_in_use_is_noticed (void)
{
  g_autofree char *path = g_canonicalize_filename ("program", NULL);
  IsoPerfModules modules = { .recorded_by = G_MAXINT64, .same_host = true };
  g_autoptr (GError) error = NULL;

  must_run ("sh", "-c", "cp /bin/true program && touch -d 2020-01-01 program");
  iso_perf_modules_init (&modules);
  iso_perf_modules_add (&modules, &(IsoPerfModule){ ISO_PERF_MODULE_FILE, path, "" });
  iso_perf_module_open (iso_vector_last (&modules.all), &modules, 0);
  g_assert_true (iso_perf_modules_check_files (&modules, NULL));
  must_run ("cp", "/bin/false", "program");
  g_assert_false (iso_perf_modules_check_files (&modules, &error));
  assert_contains (error->message, "changed while it was being read");
  iso_perf_modules_clear (&modules);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/perf-history/address-map-equals-a-plain-search",
                   test_address_map_equals_a_plain_search);
  g_test_add_func ("/perf-history/time-decides-whatever-the-order",
                   test_time_decides_whatever_the_order);
  g_test_add_func ("/perf-history/order-decides-without-times", test_order_decides_without_times);
  g_test_add_func ("/perf-history/fork-copies-and-exec-replaces",
                   test_fork_copies_and_exec_replaces);
  g_test_add_func ("/perf-history/reused-id-is-another-thread", test_reused_id_is_another_thread);
  g_test_add_func ("/perf-history/waits-have-the-stack-of-their-switch",
                   test_waits_have_the_stack_of_their_switch);
  g_test_add_func ("/perf-history/long-recording-is-read-whole", test_long_recording_is_read_whole);
  g_test_add_func ("/perf-history/kernel-symbols-are-shifted", test_kernel_symbols_are_shifted);
  g_test_add_func ("/perf-history/kernel-image-and-driver-are-found-by-build-id",
                   test_kernel_image_and_driver_are_found_by_build_id);
  g_test_add_func ("/perf-history/chain-is-cut-only-at-the-limit",
                   test_chain_is_cut_only_at_the_limit);
  g_test_add_func ("/perf-history/hidden-kernel-addresses-are-explained",
                   test_hidden_kernel_addresses_are_explained);
  g_test_add_func ("/perf-history/perf-map-names-generated-code",
                   test_perf_map_names_generated_code);
  g_test_add_func ("/perf-history/jitdump-follows-reuse-and-moves",
                   test_jitdump_follows_reuse_and_moves);
  g_test_add_func ("/perf-history/jitdump-of-a-later-boot-is-not-used",
                   test_jitdump_of_a_later_boot_is_not_used);
  g_test_add_func ("/perf-history/binary-overwritten-while-in-use-is-noticed",
                   test_binary_overwritten_while_in_use_is_noticed);
  g_test_add_func ("/perf-history/any-wake-ends-a-wait-but-only-a-thread-of-the-program-is-named",
                   test_any_wake_ends_a_wait_but_only_a_thread_of_the_program_is_named);
  g_test_add_func ("/perf-history/renamed-thread", test_a_renamed_thread_is_counted_once);
  return g_test_run ();
}
