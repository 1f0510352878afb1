#include "base/error.h"
#include "import/format.h"
#include "support/programs.h"
#include "support/traces.h"

#define NODE(id, name, line, rest)                                                                 \
  "{'id':" #id ",'callFrame':{'functionName':'" name "','url':'file:///app/my%20main.js',"         \
  "'lineNumber':" #line ",'columnNumber':0}" rest "}"

#define NODES                                                                                      \
  "'nodes':[" NODE (3, "b", 9, ",'hitCount':7") "," NODE (                                         \
      1, "(root)", -1, ",'children':[2]") "," NODE (2, "a", 4, ",'children':[3],'hitCount':1") "]"

static void
test_a_sample_lasts_until_the_next (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_json ("{" NODES ",'startTime':100,'samples':[2,3,3],'timeDeltas':[50,1,3]}");
  const IsoFunction *a = &profile->functions.data[function_named (profile, "a")];

  assert_folded (profile, NULL, "a 1000\na;b 5000\n");
  g_assert_cmpuint (profile->metrics.len, ==, 1);
  g_assert_cmpstr (iso_file_path (profile, a->file), ==, "/app/my main.js");
  g_assert_cmpuint (a->line, ==, 5);
}

static void
test_time_may_step_back (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_json ("{'profile':{" NODES ",'samples':[2,2,3],'timeDeltas':[0,10,-4]}}");

  assert_folded (profile, NULL, "a 11000\na;b 4000\n");
}

static void
test_hits_stand_in_for_samples (void)
{
  g_autoptr (IsoProfile) profile = profile_from_json ("{" NODES "}");

  assert_folded (profile, "hits", "a 1\na;b 7\n");
}

static void
test_hits_have_lines (void)
{
  g_autoptr (IsoProfile) profile = profile_from_json ("{'nodes':[" NODE (
      1, "a", 4,
      ",'hitCount':5,'positionTicks':[{'line':8,'ticks':3}]") "],'samples':[1],'timeDeltas':[2]}");
  const IsoTrack *hits = profile->tracks.data[1];

  assert_folded (profile, NULL, "a 2000\n");
  assert_folded (profile, "hits", "a 5\n");
  g_assert_cmpuint (iso_stack_frame (profile, hits->stack.data[0])->line, ==, 8);
  g_assert_cmpint (hits->weight.data[0], ==, 3);
}

static void
test_namesakes_stay_apart (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_json ("{'nodes':[" NODE (1, "get", 0, ",'hitCount':1") "," NODE (
          2, "get", 7, ",'hitCount':2") "," NODE (3, "", 9, ",'hitCount':3") "]}");

  assert_folded (profile, NULL, "(anonymous):10:1 3\nget:1:1 1\nget:8:1 2\n");
}

static void
test_the_old_layout (void)
{
  g_autoptr (IsoProfile) profile = profile_from_json (
      "{'head':{'functionName':'(root)','id':1,'children':["
      "  {'functionName':'a','lineNumber':4,'id':2,'children':[{'functionName':'b','id':3}]}]},"
      " 'startTime':16,'samples':[3,2],'timestamps':[16000001,16000003]}");

  assert_folded (profile, NULL, "a 2000\na;b 2000\n");
  g_assert_cmpuint (profile->functions.data[function_named (profile, "a")].line, ==, 4);
}

static void
test_a_heap_profile (void)
{
  g_autoptr (IsoProfile) profile = profile_from_json (
      "{'head':{'callFrame':{'functionName':'(root)'},'selfSize':0,'id':1,'children':["
      "  {'callFrame':{'functionName':'a'},'selfSize':4096,'id':2,'children':[]}]},"
      " 'samples':[{'size':4096,'nodeId':2,'ordinal':1}]}");

  assert_folded (profile, "bytes", "a 4096\n");
  g_assert_cmpuint (profile->problems.len, ==, 0);
}

static void
test_nodes_in_a_circle (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_json ("{'nodes':[" NODE (1, "a", 0, ",'hitCount':1,'children':[2]") "," NODE (
          2, "b", 1, ",'hitCount':2,'children':[1]") "]}");

  g_assert_cmpint (profile->metrics.data[0].total, ==, 3);
}

static void
test_a_cut_is_refused_with_its_place (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (try_profile_from_json ("{'nodes':[{'callFrame':{'functionName':'a'", &error));
  g_assert_error (error, ISO_ERROR, ISO_ERROR_DAMAGED);
  assert_contains (error->message, "input: The JSON is cut off at byte 42");
}

/* The counts are those of the file's own arrays. */
static void
test_what_node_recorded (void)
{
  const char *path = test_file ("inputs", "cpuprofile", "node.cpuprofile");
  g_autoptr (IsoProfile) profile = profile_from_file (path);
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_autofree char *text = read_file (path);
  g_autoptr (json_object) json = parse_json (text);
  g_auto (IsoIds) ranked = iso_analysis_rank (analysis, false);

  g_assert_cmpint (analysis->overall.samples, ==,
                   (gint64) json_object_array_length (json_object_object_get (json, "samples")));
  g_assert_cmpstr (iso_function_name (profile, ranked.data[0]), ==, "fibonacci");
  for (gsize i = 0; i < ranked.len; i++)
    g_assert_cmpint (
        analysis->ownership->own_function[ranked.data[i]], ==,
        g_str_has_suffix (iso_file_path (profile, profile->functions.data[ranked.data[i]].file),
                          "/fibonacci.js"));
}

static void
test_a_cut_leaves_what_is_whole (void)
{
  static const char *const cases[][2] = {
    { "{" NODES ",'samples':[2,3,3],'timeDeltas':[50,4,3", "a 4000\na;b 4000\n" },
    { "{'profile':{" NODES ",'samples':[2,3", "a 1\na;b 7\n" },
    { "{'nodes':[" NODE (1, "a", 0, ",'hitCount':2") ",{'id':2,'hitCount':1", "a 2\n" },
    { "{'head':{'callFrame':{'functionName':'a'},'selfSize':8,'children':["
      "{'callFrame':{'functionName':'b'},'selfSize':16},"
      "{'callFrame':{'functionName':'c'},'selfSize':3",
      "a 8\na;b 16\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (IsoProfile) profile = profile_from_json (cases[i][0]);

    assert_folded (profile, NULL, cases[i][1]);
    g_assert_nonnull (problem_with (profile, "cut off at byte"));
  }
}

static void
test_samples_with_no_times_are_hits (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_json ("{'nodes':[" NODE (1, "a", 0, "") "],'samples':[1,1,1]}");

  assert_folded (profile, "hits", "a 3\n");
}

static void
test_the_nodes_may_come_last (void)
{
  g_autofree char *padding = g_strnfill (ISO_HEAD_SIZE, ' ');
  g_autofree char *json =
      g_strdup_printf ("{'startTime':0,'samples':[2%s],'timeDeltas':[5],%s}", padding, NODES);
  g_autoptr (IsoProfile) profile = profile_from_json (json);

  assert_folded (profile, NULL, "a 5000\n");
}

#define PROFILE_EVENT(id, samples)                                                                 \
  "{'ph':'P','name':'ProfileChunk','pid':1,'tid':1,'ts':0,'id':" #id ",'args':{'data':{" NODES     \
  "," samples "}}}"

/* As in Node's trace, when --cpu-prof runs beside the category's own profiler. */
static void
test_two_profilers_count_time_once (void)
{
  g_autoptr (IsoProfile) profile = profile_from_json (
      "[" PROFILE_EVENT (1, "'samples':[3,3,3],'timeDeltas':[20,10,10]") "," PROFILE_EVENT (
          2, "'samples':[2,2,2],'timeDeltas':[10,10,10]") "]");

  assert_folded (profile, NULL, "a 30000\na;b 10000\n");
}

#define SPAN_OF(pid) "{'ph':'X','name':'Run','pid':" #pid ",'tid':1,'ts':0,'dur':90}"
#define SAMPLES PROFILE_EVENT (1, "'samples':[3,3],'timeDeltas':[20,10]")

static void
test_a_runtime_opens_on_its_samples (void)
{
  g_autoptr (IsoProfile) node = profile_from_json ("[" SPAN_OF (1) "," SAMPLES "]");
  g_autoptr (IsoProfile) browser =
      profile_from_json ("[" SPAN_OF (1) "," SPAN_OF (2) "," SAMPLES "]");

  g_assert_cmpstr (iso_metric_name (node, node->default_metric), ==, "sampled-time");
  g_assert_cmpstr (iso_metric_name (browser, browser->default_metric), ==, "time");
}

static void
test_call_frames_may_hold_braces (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_json ("{'nodes':[" NODE (1, "f}a", 0, ",'hitCount':1") "," NODE (
          900, "f}b", 0, ",'hitCount':2") "," NODE (3, "f}a", 0,
                                                    ",'hitCount':4,'parent':900") "]}");

  assert_folded (profile, NULL, "f}a 1\nf}b 2\nf}b;f}a 4\n");
}

static void
test_a_chunk_with_no_times_is_reported (void)
{
  g_autoptr (IsoProfile) profile = profile_from_json (
      "[{'ph':'P','name':'ProfileChunk','pid':1,'tid':1,'ts':0,'id':1,'args':{'data':{'samples':[2,"
      "2]}}},"
      "{'ph':'P','name':'ProfileChunk','pid':1,'tid':1,'ts':1,'id':1,'args':{'data':{"
      "'nodes':[" NODE (2, "a", 0, "") "],'samples':[2],'timeDeltas':[5]}}}]");

  assert_folded (profile, NULL, "a 5000\n");
  g_assert_nonnull (problem_with (profile, "2 JavaScript samples have no time"));
}

static void
test_a_script_without_its_address_is_not_the_runtime (void)
{
  g_autoptr (IsoProfile) profile = profile_from_json (
      "{'head':{'callFrame':{'functionName':'own','scriptId':'81','url':''},'selfSize':8,"
      "'children':[{'callFrame':{'functionName':'push','scriptId':'0','url':''},'selfSize':8}]}}");
  const IsoFunction *functions = profile->functions.data;

  g_assert_cmpuint (functions[function_named (profile, "own")].module, ==, 0);
  g_assert_cmpstr (iso_module_path (profile, functions[function_named (profile, "push")].module),
                   ==, "runtime");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cpuprofile/a-sample-lasts-until-the-next", test_a_sample_lasts_until_the_next);
  g_test_add_func ("/cpuprofile/time-may-step-back", test_time_may_step_back);
  g_test_add_func ("/cpuprofile/hits-stand-in-for-samples", test_hits_stand_in_for_samples);
  g_test_add_func ("/cpuprofile/hits-have-lines", test_hits_have_lines);
  g_test_add_func ("/cpuprofile/namesakes-stay-apart", test_namesakes_stay_apart);
  g_test_add_func ("/cpuprofile/the-old-layout", test_the_old_layout);
  g_test_add_func ("/cpuprofile/a-heap-profile", test_a_heap_profile);
  g_test_add_func ("/cpuprofile/nodes-in-a-circle", test_nodes_in_a_circle);
  g_test_add_func ("/cpuprofile/a-cut-is-refused-with-its-place",
                   test_a_cut_is_refused_with_its_place);
  g_test_add_func ("/cpuprofile/what-node-recorded", test_what_node_recorded);
  g_test_add_func ("/cpuprofile/a-cut-leaves-what-is-whole", test_a_cut_leaves_what_is_whole);
  g_test_add_func ("/cpuprofile/samples-with-no-times-are-hits",
                   test_samples_with_no_times_are_hits);
  g_test_add_func ("/cpuprofile/the-nodes-may-come-last", test_the_nodes_may_come_last);
  g_test_add_func ("/cpuprofile/two-profilers-count-time-once", test_two_profilers_count_time_once);
  g_test_add_func ("/cpuprofile/a-chunk-with-no-times-is-reported",
                   test_a_chunk_with_no_times_is_reported);
  g_test_add_func ("/cpuprofile/a-runtime-opens-on-its-samples",
                   test_a_runtime_opens_on_its_samples);
  g_test_add_func ("/cpuprofile/call-frames-may-hold-braces", test_call_frames_may_hold_braces);
  g_test_add_func ("/cpuprofile/a-script-without-its-address-is-not-the-runtime",
                   test_a_script_without_its_address_is_not_the_runtime);
  return g_test_run ();
}
