/* Fresh recordings with -pg and with perf, against gprof and perf report. */

#include "native/demangle.h"
#include "support/name-sums.h"
#include "support/profiles.h"
#include "support/programs.h"

#include <glib/gstdio.h>

#define SOURCE test_file ("workloads", "calls.cpp")

/* Functions are aligned, so that no bin of the histogram is shared by two. */
static void
record_with_pg (void)
{
  if (g_file_test ("pg", G_FILE_TEST_EXISTS))
    return;
  g_assert_no_errno (g_mkdir ("pg", 0700));
  must_run ("c++", "-g", "-O1", "-fno-optimize-sibling-calls", "-falign-functions=32", "-pg",
            "-pthread", SOURCE, "-o", "pg/calls");
  must_run ("c++", "-pthread", SOURCE, "-o", "pg/other");
  must_run ("env", "-C", "pg", "./calls", "30000000");
}

static void
test_gmon_equals_gprof (void)
{
  static const char *const names[] = { "main", "ping", "pong", "void shapes::fill<1>(long)",
                                       "void shapes::fill<2>(long)" };
  static const gint64 calls[] = { 0, 3, 2, 3, 2 };

  record_with_pg ();

  g_autofree char *text = output_of ("gprof", "pg/calls", "pg/gmon.out");
  g_autoptr (IsoProfile) report = profile_from_text (text);
  g_autoptr (IsoProfile) raw = profile_from_file ("pg/gmon.out");
  g_autoptr (IsoAnalysis) from_report = analyse (report, NULL);
  g_autoptr (IsoAnalysis) from_raw = analyse (raw, NULL);

  g_assert_cmpint (raw->metrics.data[0].total, >, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++) {
    IsoFigures expected = figures_of (from_report, names[i]);
    IsoFigures actual = figures_of (from_raw, names[i]);
    /* gprof rounds to hundredths, and scales its samples by a little more or less than one. */
    double margin = 2e7 + (double) actual.total / 100;

    g_assert_cmpint (expected.calls, ==, calls[i]);
    g_assert_cmpint (actual.calls, ==, calls[i]);
    g_assert_cmpfloat_with_epsilon (actual.self, expected.self, margin);
    g_assert_cmpfloat_with_epsilon (actual.total, expected.total, margin);
  }
  g_assert_cmpuint (raw->problems.len + report->problems.len, ==, 0);
  g_assert_true (g_str_has_suffix (
      iso_file_path (raw, raw->functions.data[function_named (raw, "ping")].file), "calls.cpp"));
}

static void
test_gmon_needs_its_own_program (void)
{
  record_with_pg ();
  g_assert_no_errno (g_mkdir ("away", 0700));
  must_run ("cp", "pg/gmon.out", "pg/other", "away");

  g_auto (Outcome) alone = run (CLI, "report", "away/gmon.out");
  g_auto (Outcome) wrong = run (CLI, "report", "away/gmon.out", "--executable", "pg/other");

  g_assert_cmpint (alone.status, ==, 1);
  assert_contains (alone.err, "--executable");
  g_assert_cmpint (wrong.status, ==, 1);
  assert_contains (wrong.err, "don’t fit");

  must_run ("truncate", "--size=-3", "away/gmon.out");

  g_auto (Outcome) cut = run (CLI, "report", "away/gmon.out", "--executable", "pg/calls");

  g_assert_cmpint (cut.status, ==, 0);
  assert_contains (cut.out, "shapes::fill");
  assert_contains (cut.err, "cut off");
}

/* perf gives each address with no symbol a row of its own. */
static NameSums *
samples_by_report (void)
{
  g_autofree char *text =
      output_of ("perf", "report", "-i", "perf.data", "--stdio", "--no-children", "--no-inline",
                 "-g", "none", "-F", "sample,sym");
  g_autoptr (GRegex) row = g_regex_new ("^ *(\\d+) +\\[.\\] (.*?) *$", G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  NameSums *sums = name_sums_new ();

  for (g_regex_match (row, text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL)) {
    g_autofree char *count = g_match_info_fetch (match, 1);
    g_autofree char *symbol = g_match_info_fetch (match, 2);
    g_autofree char *name = iso_symbol_function_name (symbol);

    name_sums_add (sums, g_str_has_prefix (name, "0") ? "[unknown]" : name,
                   g_ascii_strtoll (count, NULL, 10));
  }
  return sums;
}

static void
assert_fields_equal_report (const char *fields, const char *stacks, NameSums *expected)
{
  g_autofree char *text = output_of ("perf", "script", "-i", "perf.data", "--header", "--no-inline",
                                     stacks, "-F", fields);
  g_autoptr (IsoProfile) profile = profile_from_text (text);
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_autoptr (NameSums) actual = name_sums_new ();
  guint n_threads = 0;

  for (IsoFunctionId id = 1; id < profile->functions.len; id++)
    name_sums_add (actual, iso_function_name (profile, id), analysis->functions[id].self_samples);
  assert_name_sums (actual, expected);
  g_assert_cmpuint (profile->problems.len, ==, 0);
  for (IsoThreadId id = 0; id < profile->threads.len; id++)
    n_threads += profile->threads.data[id].stage == 0;
  g_assert_cmpuint (n_threads, ==, strstr (fields, "tid") != NULL ? 2 : 1);
  g_assert_cmpint (analysis->overall.total, ==,
                   analysis->overall.samples * (strstr (fields, "period") != NULL ? 1000000 : 1));
}

static void
test_script_equals_report (void)
{
  static const char *const field_sets[] = {
    "comm,pid,tid,cpu,misc,time,period,event,ip,sym,symoff,dso",
    "comm,tid,time,ip,sym,dso,srcline",
    "comm,tid,event,ip,sym",
    "comm,period,event,ip,sym,dso",
    "tid,period,ip,sym",
    "ip,sym",
  };

  if (!can_record_with_perf ())
    return;
  must_run ("c++", "-g", "-pthread", SOURCE, "-o", "calls");
  must_run ("perf", "record", "-o", "perf.data", "--no-buildid-cache", "-e", "cpu-clock:u", "-F",
            "1000", "-g", "--user-callchains", "--sample-cpu", "./calls", "5000000", "thread");

  g_autoptr (NameSums) expected = samples_by_report ();

  for (gsize i = 0; i < G_N_ELEMENTS (field_sets); i++) {
    assert_fields_equal_report (field_sets[i], "--max-stack=127", expected);
    assert_fields_equal_report (field_sets[i], "--hide-call-graph", expected);
  }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/recorded/gmon-equals-gprof", test_gmon_equals_gprof);
  g_test_add_func ("/recorded/gmon-needs-its-own-program", test_gmon_needs_its_own_program);
  g_test_add_func ("/recorded/script-equals-report", test_script_equals_report);
  return g_test_run ();
}
