/* The files that hold a trace, and its events other than slices. */

#include "base/error.h"
#include "support/programs.h"
#include "support/traces.h"

#define EVENT_A "{'ph':'X','name':'a','ts':0,'dur':1}"
#define EVENT_B "{'ph':'X','name':'b','ts':1,'dur':2}"
#define BOTH "a 1000\nb 2000\n"

static void
test_every_wrapping_gives_the_same (void)
{
  static const char *const forms[] = {
    "[" EVENT_A "," EVENT_B "]",
    "[" EVENT_A ",\r\n" EVENT_B ",\r\n",
    "[{}," EVENT_A "," EVENT_B ",{}]",
    "\xef\xbb\xbf[INFO] tracing\n\n[" EVENT_A "," EVENT_B,
    "{'other':{'traceEvents':1},'traceEvents':[" EVENT_A "," EVENT_B "],'displayTimeUnit':'ns'}",
    "{'traceEvents':[" EVENT_A "]}\n{'traceEvents':[" EVENT_B "]}\n",
    "[{'ph':'X','name':'\\u0061','ts':'0','dur':'1','pid':null}," EVENT_B,
    "[" EVENT_A ",{'dur':2e0,'ts':1.0,'name':'b','ph':'X'}]",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++) {
    g_autoptr (IsoProfile) profile = profile_from_json (forms[i]);

    assert_folded (profile, NULL, BOTH);
    g_assert_cmpuint (profile->problems.len, ==, 0);
  }
}

static void
test_values_longer_than_the_buffer (void)
{
  g_autofree char *filler = g_strnfill (700000, 'x');
  g_autofree char *json = g_strdup_printf ("{'metadata':'%s','traceEvents':[{'ph':'X','name':'a','"
                                           "ts':0,'dur':1,'args':{'x':'%s'}}," EVENT_B "]}",
                                           filler, filler);
  g_autoptr (IsoProfile) profile = profile_from_json (json);

  assert_folded (profile, NULL, BOTH);
  g_assert_cmpuint (profile->problems.len, ==, 0);
}

static void
test_times_keep_their_nanoseconds (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_json ("[{'ph':'B','name':'a','ts':1700000000000000.001},"
                         " {'ph':'E','ts':1700000000000000.004}]");

  g_assert_cmpint (total_of (profile, "a"), ==, 3);
}

static void
test_a_cut_is_reported (void)
{
  static const char *const forms[] = {
    "[" EVENT_A "," EVENT_B ",{'ph':'X','na",
    "{'traceEvents':[" EVENT_A "," EVENT_B ",",
    "{'traceEvents':[" EVENT_A "," EVENT_B "],'samples",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++) {
    g_autoptr (IsoProfile) profile = profile_from_json (forms[i]);
    g_autofree char *message = g_strdup_printf ("cut off at byte %zu", strlen (forms[i]));

    assert_folded (profile, NULL, BOTH);
    g_assert_nonnull (problem_with (profile, message));
  }
}

static void
test_reading_goes_on_after_damage (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_json ("[" EVENT_A ",{'ph':#,'args':[{'x':1}]}," EVENT_B
                         ",{'ph':'X','name':'no time'},{'ph':'X','ts':1,'dur':-5}]");

  assert_folded (profile, NULL, BOTH);
  g_assert_nonnull (problem_with (profile, "26 bytes, the first at byte 38,"));
  g_assert_nonnull (problem_with (profile, "2 events lack"));
}

static void
test_other_json_is_refused (void)
{
  static const char *const forms[] = { "{'name':'a package'}", "[{'a':1}]", "{'traceEvents':[]}",
                                       "<!DOCTYPE html><p>Hello" };

  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++) {
    g_autoptr (GError) error = NULL;

    g_assert_null (try_profile_from_json (forms[i], &error));
    g_assert_error (error, ISO_ERROR, ISO_ERROR_UNRECOGNISED);
  }
}

static void
test_threads_may_be_words (void)
{
  g_autoptr (IsoProfile) profile = profile_from_json (
      "[{'ph':'X','name':'a','ts':0,'dur':1,'pid':'GPU','tid':'stream 7'},"
      " {'ph':'X','name':'a','ts':0,'dur':1,'pid':3,'tid':'4'},"
      " {'ph':'X','name':'a','ts':1,'dur':1,'pid':'3','tid':4},"
      " {'ph':'M','name':'thread_name','pid':3,'tid':5,'args':{'name':'idle'}}]");
  const IsoThread *threads = profile->threads.data;

  g_assert_cmpuint (profile->threads.len, ==, 2);
  g_assert_cmpstr (iso_profile_string (profile, threads[0].name), ==, "stream 7");
  g_assert_cmpstr (iso_profile_string (profile, threads[0].process_name), ==, "GPU");
  g_assert_cmpint (threads[1].tid, ==, 4);
}

static void
test_counters_have_a_series_for_each_argument (void)
{
  g_autoptr (IsoProfile) profile =
      profile_from_json ("[{'ph':'C','name':'heap','pid':1,'ts':2,'args':{'used':'2.5','free':1}},"
                         " {'ph':'C','name':'heap','pid':1,'ts':1,'args':{'used':4,'free':NaN}}]");
  const IsoCounter *used = &profile->counters.data[0];

  g_assert_cmpuint (profile->counters.len, ==, 2);
  g_assert_cmpstr (iso_profile_string (profile, used->name), ==, "heap: used");
  g_assert_cmpmem (used->value.data, used->value.len * sizeof (double), ((double[]){ 4, 2.5 }),
                   2 * sizeof (double));
  g_assert_cmpuint (profile->counters.data[1].value.len, ==, 1);
}

static void
test_v8_chunks_in_any_order (void)
{
  g_autoptr (IsoProfile) profile = profile_from_json (
      "[{'ph':'P','name':'ProfileChunk','id':'0x1','pid':1,'tid':9,'ts':30,'args':{'data':{"
      "  'cpuProfile':{'samples':[2,7]},'timeDeltas':[5,1]}}},"
      " {'ph':'P','name':'ProfileChunk','id':'0x1','pid':1,'tid':9,'ts':20,'args':{'data':{"
      "  'cpuProfile':{'nodes':[{'id':1,'callFrame':{'functionName':'(root)'}},"
      "                         {'id':2,'parent':1,'callFrame':{'functionName':'a'}},"
      "                         {'id':3,'parent':2,'callFrame':{'functionName':'b'}}],"
      "                'samples':[2,3]},'timeDeltas':[1,3],'lines':[0,12]}}},"
      " {'ph':'P','name':'Profile','id':'0x1','pid':1,'tid':2,'ts':10,'args':{'data':{"
      "  'startTime':10}}}]");
  const IsoTrack *track = profile->tracks.data[0];

  assert_folded (profile, NULL, "[unknown] 3000\na 4000\na;b 5000\n");
  g_assert_cmpint (profile->threads.data[track->thread].tid, ==, 2);
  g_assert_cmpuint (iso_stack_frame (profile, track->stack.data[1])->line, ==, 12);
  g_assert_nonnull (problem_with (profile, "1 sample names a function"));
}

/* The file follows the source of SEAPI's exporter. */
static void
assert_is_seapi_example (const IsoProfile *profile)
{
  const IsoFunction *decode = &profile->functions.data[function_named (profile, "decode")];
  const IsoModule *domain = &profile->modules.data[decode->module];
  const IsoSpanRow *inner = &profile->lanes.data[1]->rows.data[1];

  assert_folded (profile, "time",
                 "func<0x4011a0> 20000\nload \"C:\\data\" 40000\nload \"C:\\data\";decode 60000\n");
  assert_folded (profile, "samples", "main;load(char const*) 1\n");
  g_assert_cmpuint (profile->problems.len, ==, 0);

  g_assert_cmpstr (iso_module_path (profile, decode->module), ==, "codec");
  g_assert_cmpint (domain->kind, ==, ISO_MODULE_CATEGORY);
  g_assert_cmpstr (iso_file_path (profile, decode->file), ==, "/src/codec.cpp");
  g_assert_cmpuint (iso_stack_frame (profile, inner->stack.data[0])->line, ==, 42);
  assert_contains (
      iso_profile_string (profile, profile->details.data[inner->detail.data[0]].arguments),
      "\"width\":640");

  g_assert_cmpuint (profile->threads.len, ==, 2);
  for (gsize i = 0; i < profile->threads.len; i++)
    g_assert_cmpstr (iso_profile_string (profile, profile->threads.data[i].name), ==,
                     profile->threads.data[i].tid == 11 ? "worker" : "<main>");
  assert_text (lane_text (profile, 2), "video 0-149");
  g_assert_cmpuint (profile->marks.len, ==, 1);
  g_assert_cmpuint (profile->links.len, ==, 1);
  g_assert_cmpstr (iso_profile_string (profile, profile->counters.data[0].name), ==, "queue");
  g_assert_cmpstr (iso_profile_string (profile, profile->facts.data[0].value), ==, "release");
}

static void
test_seapi_json (void)
{
  g_autofree char *first = read_file (test_file ("inputs", "chrome-trace", "seapi-0.json"));
  g_autofree char *second = read_file (test_file ("inputs", "chrome-trace", "seapi-1.json"));
  g_autofree char *joined = g_strconcat (first, second, NULL);
  g_autoptr (IsoProfile) profile = profile_from_text (joined);

  assert_is_seapi_example (profile);
}

static void
test_seapi_zip (void)
{
  write_file ("seapi.ftrace", "# tracer: nop\n");
  must_run ("python3", "-m", "zipfile", "-c", "seapi.zip",
            test_file ("inputs", "chrome-trace", "seapi-0.json"), "seapi.ftrace",
            test_file ("inputs", "chrome-trace", "seapi-1.json"));

  g_autoptr (IsoProfile) profile = profile_from_file ("seapi.zip");

  assert_is_seapi_example (profile);
}

static void
append_element (GString *page, const char *path)
{
  g_autofree char *encoded = output_of ("sh", "-c", "gzip < \"$0\" | base64 -w 0", path);

  g_string_append_printf (page, "<script id=\"viewer-data\" type=\"text/plain\">\n%s\n</script>\n",
                          encoded);
}

static void
test_seapi_page (void)
{
  g_autoptr (GString) page = g_string_new ("<!DOCTYPE html>\n<html><script>\n");

  while (page->len < 600000)
    g_string_append (page, "document.querySelectorAll('#viewer-data');\n");
  g_string_append (page, "</script><body>\n");
  write_file ("seapi.ftrace", "# tracer: nop\n");
  append_element (page, test_file ("inputs", "chrome-trace", "seapi-0.json"));
  append_element (page, "seapi.ftrace");
  append_element (page, test_file ("inputs", "chrome-trace", "seapi-1.json"));

  g_autoptr (IsoProfile) profile = profile_from_text (page->str);

  assert_is_seapi_example (profile);
}

/* clang's own sums are the independent figures. It rounds each length to a microsecond. */
static void
test_clang_agrees_with_its_totals (void)
{
  write_file ("unit.c", "#include <stdio.h>\nint main (void) { return puts (\"\"); }\n");
  must_run ("clang", "-c", "-ftime-trace", "-ftime-trace-granularity=0", "unit.c");

  g_autoptr (IsoProfile) profile = profile_from_file ("unit.json");
  g_autofree char *text = read_file ("unit.json");
  g_autoptr (json_object) trace = parse_json (text);
  json_object *events = json_object_object_get (trace, "traceEvents");
  gint64 stated = 0;

  for (gsize i = 0; i < json_object_array_length (events); i++) {
    json_object *event = json_object_array_get_idx (events, i);

    if (g_str_equal (json_object_get_string (json_object_object_get (event, "name")),
                     "Total ExecuteCompiler"))
      stated = json_object_get_int64 (json_object_object_get (event, "dur")) * 1000;
  }
  g_assert_cmpint (stated, >, 0);
  g_assert_cmpint (ABS (profile->metrics.data[0].total - stated), <=, 2000);
  g_assert_cmpuint (profile->threads.len, ==, 1);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/chrome-trace/every-wrapping-gives-the-same",
                   test_every_wrapping_gives_the_same);
  g_test_add_func ("/chrome-trace/values-longer-than-the-buffer",
                   test_values_longer_than_the_buffer);
  g_test_add_func ("/chrome-trace/times-keep-their-nanoseconds", test_times_keep_their_nanoseconds);
  g_test_add_func ("/chrome-trace/a-cut-is-reported", test_a_cut_is_reported);
  g_test_add_func ("/chrome-trace/reading-goes-on-after-damage", test_reading_goes_on_after_damage);
  g_test_add_func ("/chrome-trace/other-json-is-refused", test_other_json_is_refused);
  g_test_add_func ("/chrome-trace/threads-may-be-words", test_threads_may_be_words);
  g_test_add_func ("/chrome-trace/counters-have-a-series-for-each-argument",
                   test_counters_have_a_series_for_each_argument);
  g_test_add_func ("/chrome-trace/v8-chunks-in-any-order", test_v8_chunks_in_any_order);
  g_test_add_func ("/chrome-trace/seapi-json", test_seapi_json);
  g_test_add_func ("/chrome-trace/seapi-zip", test_seapi_zip);
  g_test_add_func ("/chrome-trace/seapi-page", test_seapi_page);
  g_test_add_func ("/chrome-trace/clang-agrees-with-its-totals", test_clang_agrees_with_its_totals);
  return g_test_run ();
}
