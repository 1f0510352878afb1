#include "support/programs.h"
#include "support/traces.h"

#define FILE_WITH(profiles)                                                                        \
  "{'shared':{'frames':[{'name':'a'},{'name':'b','file':'b.py','line':3},"                         \
  "{'name':'b','file':'b.py','line':9}]},'profiles':[" profiles "]}"

#define EVENTS                                                                                     \
  "'type':'evented','endValue':9,'events':[{'type':'O','frame':0,'at':0},"                         \
  "{'type':'O','frame':1,'at':1},{'type':'C','frame':1,'at':3.5},{'type':'C','frame':0,'at':4}]"

static void
test_units_of_time_add_up (void)
{
  g_autoptr (IsoProfile) profile = profile_from_json (
      FILE_WITH ("{'type':'sampled','name':'one','unit':'seconds','startValue':1,"
                 " 'samples':[[0,1],[0,2],[]],'weights':[0.1,0.2,1]},"
                 "{'type':'sampled','name':'two','unit':'microseconds','startValue':0,"
                 " 'samples':[[0]],'weights':[5]}"));

  assert_folded (profile, NULL, "[no stack] 1000000000\na 5000\na;b 300000000\n");
  g_assert_cmpuint (profile->threads.len, ==, 2);
  g_assert_cmpstr (iso_profile_string (profile, profile->threads.data[1].name), ==, "two");
  g_assert_cmpint (profile->tracks.data[0]->time.data[1], ==, 1100000000);
  g_assert_cmpuint (iso_stack_frame (profile, profile->tracks.data[0]->stack.data[1])->line, ==, 9);
}

static void
test_other_units_stay_apart (void)
{
  g_autoptr (IsoProfile) profile = profile_from_json (
      FILE_WITH ("{'type':'sampled','unit':'seconds','samples':[],'weights':[]},"
                 "{'type':'sampled','unit':'bytes','samples':[[0]],'weights':[64]},"
                 "{'type':'sampled','unit':'none','samples':[[1]],'weights':[0.25]}"));

  assert_folded (profile, NULL, "a 64\n");
  assert_folded (profile, "samples", "b 0.25\n");
}

static void
test_timed_events_are_spans (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_json (FILE_WITH ("{'unit':'microseconds'," EVENTS "}"));

  assert_text (lane_text (profile, 0), "a 0-4, a;b 1-3.5");
}

static void
test_other_events_are_weights (void)
{
  g_autoptr (IsoProfile) profile = profile_from_json (FILE_WITH ("{'unit':'none'," EVENTS "}"));

  assert_folded (profile, NULL, "a 1.5\na;b 2.5\n");
}

static void
test_what_is_missing_is_reported (void)
{
  g_autoptr (IsoProfile) profile = profile_from_json (
      FILE_WITH ("{'type':'sampled','unit':'none','samples':[[0,8],[0]],'weights':[2]}") " more");

  assert_folded (profile, NULL, "a;[unknown] 2\n");
  g_assert_nonnull (problem_with (profile, "1 sample names a function"));
  g_assert_nonnull (problem_with (profile, "1 sample or event is incomplete"));
  g_assert_nonnull (problem_with (profile, "no part of the profile"));
}

static void
test_a_stack_shares_only_whole_frames (void)
{
  g_autoptr (IsoProfile) profile = profile_from_json (
      FILE_WITH ("{'unit':'none','samples':[[0,1,0],[0,1],[0,1],[0,10,0],[0,10,0],[0,1,1],[]],"
                 "'weights':[1,2,4,8,16,32,64]}"));

  assert_folded (profile, NULL, "[no stack] 64\na;[unknown];a 24\na;b 6\na;b;a 1\na;b;b 32\n");
  g_assert_nonnull (problem_with (profile, "2 samples name"));
}

static void
test_the_active_profile_comes_first (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_file (test_file ("inputs", "speedscope", "mixed.speedscope.json"));

  g_assert_cmpstr (iso_metric_name (profile, profile->default_metric), ==, "time");
  assert_folded (profile, NULL, "main 2000000\nmain;parse 3000000\n");
}

static void
test_a_cut_leaves_what_is_whole (void)
{
  g_autoptr (IsoProfile) sampled =
      profile_from_json ("{'shared':{'frames':[{'name':'a'}]},'profiles':["
                         "{'unit':'none','samples':[[0],[0],[0]],'weights':[2,3,10");
  g_autoptr (IsoProfile) evented = profile_from_json (
      "{'shared':{'frames':[{'name':'a'},{'name':'b'}]},'profiles':["
      "{'unit':'microseconds','endValue':99,'events':[{'type':'O','frame':0,'at':0},"
      "{'type':'O','frame':1,'at':1},{'type':'C','frame':1,'at':3},{'type':'C','frame':0,'at':9");

  assert_folded (sampled, NULL, "a 5\n");
  g_assert_nonnull (problem_with (sampled, "cut off at byte"));
  assert_text (lane_text (evented, 0), "a 0-3, a;b 1-3");
  g_assert_null (try_profile_from_json (
      "{'profiles':[{'type':'sampled','unit':'none','samples':[[0]],'weights':[2]}],'sha", NULL));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/speedscope/units-of-time-add-up", test_units_of_time_add_up);
  g_test_add_func ("/speedscope/other-units-stay-apart", test_other_units_stay_apart);
  g_test_add_func ("/speedscope/timed-events-are-spans", test_timed_events_are_spans);
  g_test_add_func ("/speedscope/other-events-are-weights", test_other_events_are_weights);
  g_test_add_func ("/speedscope/what-is-missing-is-reported", test_what_is_missing_is_reported);
  g_test_add_func ("/speedscope/the-active-profile-comes-first",
                   test_the_active_profile_comes_first);
  g_test_add_func ("/speedscope/a-cut-leaves-what-is-whole", test_a_cut_leaves_what_is_whole);
  g_test_add_func ("/speedscope/a-stack-shares-only-whole-frames",
                   test_a_stack_shares_only_whole_frames);
  return g_test_run ();
}
