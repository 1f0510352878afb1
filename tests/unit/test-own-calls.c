#include "query/names/purposes.h"
#include "query/names/short-forms.h"
#include "query/tables/own-calls.h"
#include "support/profiles.h"
#include "support/programs.h"

/* "exp 30, main 5": the functions that have a self cost, in the order of the profile. */
static char *
list_costs (const IsoAnalysis *analysis)
{
  g_autofree IsoFigures *figures = iso_own_call_figures (analysis);
  GString *text = g_string_new (NULL);

  for (IsoFunctionId id = 1; id < analysis->profile->functions.len; id++) {
    if (figures[id].self != 0)
      g_string_append_printf (text, "%s %" G_GINT64_FORMAT "; ",
                              iso_function_name (analysis->profile, id), figures[id].self);
  }
  return g_string_free (text, false);
}

static void
test_stacks (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text (
      "a 1 1.0: 30 cycles:\n\t1 exp_inline (/usr/lib/libm.so)\n\t2 exp (/usr/lib/libm.so)\n"
      "\t3 fit (/home/ada/a)\n\t4 main (/home/ada/a)\n\n"
      "a 1 2.0: 20 cycles:\n\t5 compare (/home/ada/a)\n\t6 msort (/usr/lib/libc.so)\n"
      "\t7 qsort (/usr/lib/libc.so)\n\t4 main (/home/ada/a)\n\n"
      "a 1 3.0: 7 cycles:\n\t6 msort (/usr/lib/libc.so)\n\t7 qsort (/usr/lib/libc.so)\n\t4 main "
      "(/home/ada/a)\n\n"
      "a 2 4.0: 3 cycles:\n\t8 deflate_slow (/usr/lib/libz.so)\n\t9 deflate (/usr/lib/libz.so)\n"
      "\ta helper (/usr/lib/libc.so)\n\n");
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_autofree char *costs = list_costs (analysis);

  g_assert_cmpstr (costs, ==, "exp 30; qsort 7; compare 20; deflate 3; ");
  g_assert_cmpuint (iso_hottest_own_function (analysis), ==, function_named (profile, "fit"));
}

static void
test_calls_have_their_public_names (void)
{
  static const char *const cases[][4] = {
    { "__fopen_internal", "libc.so.6", "fopen", "for fopen" },
    { "__memmove_avx_unaligned_erms", "libc.so.6", "memmove", "for memmove" },
    { "__isoc99_sscanf", "libc.so.6", "sscanf", "for sscanf" },
    { "____strtol_l_internal", "libc.so.6", "strtol", "for strtol" },
    { "__pthread_clockjoin_ex", "libc.so.6", "pthread_join", "for pthread_join" },
    { "__cxa_atexit", "libc.so.6", "__cxa_atexit" },
    { "_parse_internal", "libmine.so", "_parse_internal" },
    { "_start", "ld-linux-x86-64.so.2", "[dynamic loader]", "dynamic loader" },
    { "_start", "app", "_start" },
    { "asm_exc_page_fault", "[kernel.kallsyms]", "[page faults]" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *text = g_strdup_printf ("a 1 1.0: 30 cycles:\n\t1 %s (%s%s)\n\n", cases[i][0],
                                             *cases[i][1] == '[' ? "" : "/usr/lib/", cases[i][1]);
    g_autoptr (IsoProfile) profile = profile_from_text (text);
    IsoFunctionId function = function_named (profile, cases[i][0]);

    g_assert_cmpstr (iso_name_of_call (profile, function), ==, cases[i][2]);
    g_assert_cmpstr (iso_function_tag (profile, function), ==, cases[i][3]);
  }
}

static void
test_unnamed_functions_without_own_code (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text (
      "a 1 1.0: 30 cycles:\n\t1 0x1 (/usr/lib/libdb.so)\n\t2 0x2 (/usr/lib/libdb.so)\n"
      "\t3 db_sort (/usr/lib/libdb.so)\n\n"
      "a 1 2.0: 5 cycles:\n\t4 0x4 (/usr/lib/libz.so)\n\t3 db_sort (/usr/lib/libdb.so)\n\n");
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_autofree char *costs = list_costs (analysis);

  g_assert_true (g_regex_match_simple ("^db_sort 30; \\S*0x4 5; $", costs, 0, 0));
}

/* qsort may call back, so it keeps its own 2, and is not given its callees'. */
static void
test_arcs (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text (
      "events: Ir\nob=/home/ada/a\nfn=main\n1 1\ncob=/usr/lib/libc.so\ncfn=qsort\ncalls=1 1\n1 "
      "27\ncfn=fit\ncalls=1 1\n1 34\n"
      "fn=fit\n1 4\ncob=/usr/lib/libm.so\ncfn=exp\ncalls=1 1\n1 30\n"
      "fn=compare\n1 20\n"
      "ob=/usr/lib/libm.so\nfn=exp\n1 5\ncfn=exp_inline\ncalls=1 1\n1 25\nfn=exp_inline\n1 25\n"
      "ob=/usr/lib/libc.so\nfn=qsort\n1 2\ncfn=memcpy\ncalls=1 1\n1 "
      "5\ncob=/home/ada/a\ncfn=compare\ncalls=1 1\n1 20\n"
      "fn=memcpy\n1 5\n");
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_autofree char *costs = list_costs (analysis);

  g_assert_cmpstr (costs, ==, "main 1; qsort 2; fit 4; exp 30; compare 20; memcpy 5; ");
  g_assert_cmpuint (iso_hottest_own_function (analysis), ==, function_named (profile, "fit"));
}

static void
test_short_forms_are_whole_words (void)
{
  static const char *const cases[][2] = {
    { "void a::b::Executor<int>::match(int)",
      "a::b::Executor<int>::match(int) | a::b::Executor<int>::match | a::b::Executor<…>::match | "
      "b::Executor<…>::match | Executor<…>::match | match" },
    { "cv::SmallFilter<float>::operator()(int) const",
      "cv::SmallFilter<float>::operator()(int) const | cv::SmallFilter<float>::operator() | "
      "cv::SmallFilter<…>::operator() | SmallFilter<…>::operator() | SmallFilter::operator()" },
    { "ns::run()::{lambda(int)#1}::operator()(int) const",
      "ns::run()::{lambda(int)#1}::operator()(int) const | ns::run::{lambda#1}::operator() | "
      "run::{lambda#1}::operator() | run::{lambda#1}" },
    { "ns::Key::operator<(ns::Key const&)",
      "ns::Key::operator<(ns::Key const&) | ns::Key::operator< | Key::operator<" },
    { "load the frame", "load the frame" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_auto (GStrv) forms = iso_name_short_forms (cases[i][0]);
    g_autofree char *joined = g_strjoinv (" | ", forms);

    g_assert_cmpstr (joined, ==, cases[i][1]);
  }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/own-calls/public-names", test_calls_have_their_public_names);
  g_test_add_func ("/own-calls/stacks", test_stacks);
  g_test_add_func ("/own-calls/arcs", test_arcs);
  g_test_add_func ("/own-calls/short-forms-are-whole-words", test_short_forms_are_whole_words);
  g_test_add_func ("/own-calls/unnamed", test_unnamed_functions_without_own_code);
  return g_test_run ();
}
