/* Input at the stated limits and past them, small files that could cost much, and quiet cuts. */

#include "base/error.h"
#include "base/limits.h"
#include "import/json/scanner.h"
#include "support/programs.h"
#include "support/traces.h"

static void
assert_past_limit (const GString *text, const char *limit)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (try_profile_from_bytes (text->str, text->len, &error));
  g_assert_error (error, ISO_ERROR, ISO_ERROR_LIMIT);
  assert_contains (error->message, limit);
}

static void
test_stack_depth (void)
{
  /* Each has one frame besides those that are repeated. */
  static const char *const patterns[][3] = {
    { "", "a;", "a 1\n" },
    { "a 7 1.5: cycles:\n\t            11a9 f (/a)\n", "\t            11a9 f\n", "" },
    { "{\"shared\":{\"frames\":[{\"name\":\"a\"}]},\"profiles\":[{\"samples\":[[0", ",0",
      "]],\"weights\":[1]}]}" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (patterns); i++) {
    g_autoptr (GString) at = repeated_text (patterns[i], ISO_MAX_STACK_DEPTH - 1);
    g_autoptr (GString) past = repeated_text (patterns[i], ISO_MAX_STACK_DEPTH);
    g_autoptr (IsoProfile) profile = profile_from_text (at->str);

    g_assert_cmpuint (profile->stacks.parent.len, ==, 1 + ISO_MAX_STACK_DEPTH);
    assert_past_limit (past, "1000000 frames");
  }
}

static void
test_line_length (void)
{
  g_autoptr (GString) text = g_string_new ("a;b 1\n");

  g_string_set_size (text, text->len + ISO_MAX_LINE_BYTES);
  memset (text->str + 6, 'a', ISO_MAX_LINE_BYTES);
  assert_past_limit (text, "line at byte 6");
}

static void
test_json_nesting (void)
{
  for (gsize depth = ISO_MAX_JSON_DEPTH; depth <= ISO_MAX_JSON_DEPTH + 1; depth++) {
    g_autofree char *opening = g_strnfill (depth, '['), *closing = g_strnfill (depth, ']');
    g_autofree char *json = g_strdup_printf ("[{'ph':'X','name':'a','ts':0,'dur':1,'args':%s%s},"
                                             "{'ph':'X','name':'a','ts':1,'dur':2}]",
                                             opening, closing);
    g_autoptr (IsoProfile) profile = profile_from_json (json);
    bool past = depth > ISO_MAX_JSON_DEPTH;

    g_assert_cmpint (total_of (profile, "a"), ==, past ? 2000 : 3000);
    g_assert_cmpint (problem_with (profile, "4096 levels") != NULL, ==, past);
  }
}

static void
test_sums_do_not_wrap (void)
{
  static const char *const patterns[][3] = {
    { "events: Ir\nfn=a\n", "1 9223372036854775807\n", "1 5\n" },
    { "events: Ir\nfn=a\n1 1\n", "cfn=b\ncalls=18446744073709551615 1\n1 1\n", "" },
    { "", "a 7 1.5: 9223372036854775807 cycles:\n\t            11a9 f (/a)\n\n", "" },
    { "", "a;b 9223372036854775807\n", "a;b 5\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (patterns); i++) {
    g_autoptr (GString) text = repeated_text (patterns[i], 2);

    assert_past_limit (text, "2⁶¹");
  }
}

static void
test_series_do_not_repeat_a_long_name (void)
{
  g_autoptr (GString) json = repeated_text (
      (const char *const[]){ "[{'ph':'C','ts':0,'name':'", "n", "','args':{'a':1,'b':2}}]" },
      100000);
  g_autoptr (IsoProfile) profile = profile_from_json (json->str);
  const char *name = iso_profile_string (profile, profile->counters.data[1].name);

  g_assert_cmpstr (name + 999, ==, "n: b");
}

/* A location of 2,000 inlined calls, and 40 samples that each go through it some 100 times, below a
 * different number of calls of a missing one. */
static void
test_inlined_calls_do_not_multiply (void)
{
  g_autoptr (GString) file =
      repeated_text ((const char *const[]){ "\x0a\x04\x08\1\x10\1\x32\1f\x32\1f\x22\xc2\x3e\x08\1",
                                            "\x22\2\x08\1", "" },
                     2000);

  for (int sample = 0; sample < 40; sample++) {
    g_string_append (file, "\x12\x7c\x10\1\x0a\x78");
    for (int i = 0; i < 0x78; i++)
      g_string_append_c (file, i < 0x78 - sample ? 1 : 2);
  }
  assert_past_limit (file, "call paths");
}

static void
test_cuts_with_no_closing_mark (void)
{
  static const char *const cases[][2] = {
    { "events: Ir\nfn=a\n1 4\nfn=ma", "line 4" },
    { "cmd: ./a\nevents: Ir\nfl=a.c\nfn=a\n1 4\n", "cut off" },
    { "a 7 1.5: 4 cycles:\n\t            11a9 a (/a)\n\t   ", "line 3" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (IsoProfile) profile = profile_from_text (cases[i][0]);

    g_assert_cmpint (self_of (profile, "a"), ==, 4);
    g_assert_nonnull (problem_with (profile, cases[i][1]));
  }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/limits/stack-depth", test_stack_depth);
  g_test_add_func ("/limits/line-length", test_line_length);
  g_test_add_func ("/limits/json-nesting", test_json_nesting);
  g_test_add_func ("/limits/sums-do-not-wrap", test_sums_do_not_wrap);
  g_test_add_func ("/limits/series-do-not-repeat-a-long-name",
                   test_series_do_not_repeat_a_long_name);
  g_test_add_func ("/limits/inlined-calls-do-not-multiply", test_inlined_calls_do_not_multiply);
  g_test_add_func ("/limits/cuts-with-no-closing-mark", test_cuts_with_no_closing_mark);
  return g_test_run ();
}
