/* Files that take far more memory than their size suggests. Each is read by a process of its own,
 * since one that has freed memory can take more without growing. */

#include "support/profiles.h"
#include "support/programs.h"

#define N_REPEATS 2000000

static void
write_repeated (const char *before, const char *middle, const char *after)
{
  g_autoptr (GString) text =
      repeated_text ((const char *const[]){ before, middle, after }, N_REPEATS);

  g_assert_true (g_file_set_contents ("hungry", text->str, (gssize) text->len, NULL));
}

static Outcome
report_within (const char *mebibytes)
{
  g_autofree char *setting = g_strconcat ("ISOTHERM_MAX_MEMORY=", mebibytes, NULL);

  return run ("env", setting, "ISOTHERM_WORKERS=2", CLI, "report", "hungry");
}

#define PPROF_TABLES "\x0a\x04\x08\1\x10\1\x32\1f\x32\1f\x12\2\x10\1"

static void
test_each_kind_of_reader_stops_at_the_limit (void)
{
  static const char *const patterns[][3] = {
    { "", "a;b 1\nb;a 1\n", "" },
    { "[", "{\"ph\":\"i\",\"ts\":1},", "{\"ph\":\"X\",\"name\":\"a\",\"ts\":1,\"dur\":1}]" },
    { "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"a\"}}],\"samples\":[", "1,", "1]}" },
    { "{\"shared\":{\"frames\":[]},\"profiles\":[", "{},", "{}]}" },
    { PPROF_TABLES, "\x2a\2\x10\1", "" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (patterns); i++) {
    write_repeated (patterns[i][0], patterns[i][1], patterns[i][2]);

    g_auto (Outcome) outcome = report_within ("24");

    assert_contains (outcome.err, "hungry: reading it takes more than the limit of 24.0");
    g_assert_cmpstr (outcome.out, ==, "");
    g_assert_cmpint (outcome.status, ==, 1);
  }
}

static void
test_a_saved_profile_opens_with_a_higher_limit (void)
{
  write_repeated ("{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"a\"}}],\"samples\":[",
                  "1,", "1]}");
  must_run (CLI, "export", "hungry", "--to", "isotherm", "-o", "hungry.isotherm");
  must_run ("mv", "hungry.isotherm", "hungry");

  g_auto (Outcome) refused = report_within ("16");
  g_auto (Outcome) opened = report_within ("1000");

  assert_contains (refused.err, "set ISOTHERM_MAX_MEMORY to a higher limit");
  assert_contains (opened.out, "2.00 M");
}

/* A sanitizer needs terabytes of addresses, and holds on to what is freed. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED true
#else
#define SANITIZED false
#endif

#define run_capped(...) run ("sh", "-c", "ulimit -d 100000; exec \"$@\"", "sh", __VA_ARGS__)

static void
test_the_limit_follows_ulimit (void)
{
  write_repeated ("{\"shared\":{\"frames\":[]},\"profiles\":[", "{},", "{}]}");

  g_auto (Outcome) refused = run_capped (CLI, "report", "hungry");
  g_auto (Outcome) reckless =
      run_capped ("env", "ISOTHERM_MAX_MEMORY=9999", CLI, "report", "hungry");

  assert_contains (refused.err, "hungry: reading it takes more than the limit of");
  assert_contains (reckless.err, "for want of memory");
  g_assert_cmpint (reckless.status, ==, 1);
}

/* All of them decoded at once would take 250 MB. */
static void
test_pprof_samples_are_not_held (void)
{
  write_repeated (PPROF_TABLES, "\x12\2\x10\1", "");

  g_auto (Outcome) outcome = report_within ("80");

  assert_contains (outcome.out, "2.00 M");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/memory/each-kind-of-reader-stops-at-the-limit",
                   test_each_kind_of_reader_stops_at_the_limit);
  g_test_add_func ("/memory/a-saved-profile-opens-with-a-higher-limit",
                   test_a_saved_profile_opens_with_a_higher_limit);
  if (!SANITIZED) {
    g_test_add_func ("/memory/the-limit-follows-ulimit", test_the_limit_follows_ulimit);
    g_test_add_func ("/memory/pprof-samples-are-not-held", test_pprof_samples_are_not_held);
  }
  return g_test_run ();
}
